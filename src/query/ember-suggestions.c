#include "query/ember-suggestions.h"

#include "model/ember-kept.h"
#include "query/ember-argument-paths.h"
#include "query/ember-filter.h"

#include <glib/gi18n.h>

enum
{
  MAX_VALUES = 2000,
  MAX_SUGGESTIONS = 100,
  FEW_FIELDS = 12,     /* they need no headings */
  MIN_INNER_MATCH = 3, /* fewer letters must start an argument's path, or every word would bring up a list */
  MAX_SECTION_FIELDS = 10
};

static const struct
{
  const char *title;
  const EmberField *fields[MAX_SECTION_FIELDS];
} sections[] = {
  { N_ ("What it is"),
    { &ember_field_stem, &ember_field_name, &ember_field_short_name, &ember_field_kind, &ember_field_category } },
  { N_ ("What it belongs to"),
    { &ember_field_operator, &ember_field_shape, &ember_field_dtype, &ember_field_module, &ember_field_module_type,
      &ember_field_source, &ember_field_range, &ember_field_phase, &ember_field_step } },
  { N_ ("Where it ran"),
    { &ember_field_device, &ember_field_stream, &ember_field_thread, &ember_field_track, &ember_field_process,
      &ember_field_rank, &ember_field_host, &ember_field_run, &ember_field_file } },
  { N_ ("Launches and copies"),
    { &ember_field_grid, &ember_field_block, &ember_field_registers, &ember_field_static_smem,
      &ember_field_dynamic_smem, &ember_field_bytes, &ember_field_src_memory, &ember_field_dst_memory } },
};

static void
clear_suggestion (gpointer data)
{
  EmberSuggestion *self = data;

  g_free (self->label);
  g_free (self->hint);
  g_free (self->text);
}

/* Returns: (transfer full): an empty array of EmberSuggestion */
static GArray *
new_suggestions (void)
{
  GArray *self = g_array_new (FALSE, FALSE, sizeof (EmberSuggestion));

  g_array_set_clear_func (self, clear_suggestion);
  return self;
}

/* Copies the texts. */
static void
suggest (GArray *self, const char *section, const char *label, const char *hint, const char *text)
{
  if (self->len < MAX_SUGGESTIONS)
    g_array_append_vals (self, &(EmberSuggestion){ section, g_strdup (label), g_strdup (hint), g_strdup (text) }, 1);
}

/* Returns: where @text holds @part in any case, or -1 */
static gssize
find_part (const char *text, const char *part)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *folded_text = g_utf8_casefold (valid, -1), *folded_part = g_utf8_casefold (part, -1);
  const char *found = strstr (folded_text, folded_part);

  return found ? found - folded_text : -1;
}

const char *
ember_field_get_label (const EmberField *field, gboolean whole_names)
{
  if (field == &ember_field_stem)
    return _ ("Name");
  if (field == &ember_field_name && !whole_names)
    return _ ("Full name");
  return ember_field_is_argument (field) ? field->info.title : _ (field->info.title);
}

/* Nearly every event has a value of its own in these. */
static gboolean
tells_events_apart (const EmberField *field)
{
  return field == &ember_field_start || field == &ember_field_duration || field == &ember_field_correlation
         || field == &ember_field_throughput;
}

static void
add_field (GArray *self, const char *section, const EmberField *field, const char *typed, gboolean whole_names)
{
  const char *label = ember_field_get_label (field, whole_names);

  if (!tells_events_apart (field) && !(whole_names && field == &ember_field_stem)
      && (find_part (label, typed) >= 0 || find_part (field->info.id, typed) >= 0))
    suggest (self, section, label, NULL, field->info.id);
}

static const char *
skip_argument_prefix (const char *typed)
{
  gsize length = strlen (EMBER_ARGUMENT_PREFIX);

  return g_ascii_strncasecmp (typed, EMBER_ARGUMENT_PREFIX, length) == 0 ? typed + length : typed;
}

static void
add_argument (GArray *self, const char *path)
{
  g_autofree char *id = g_strconcat (EMBER_ARGUMENT_PREFIX, path, NULL);

  suggest (self, N_ ("Arguments"), path, NULL, id);
}

GArray *
ember_suggest_fields (const EmberProfile *profile, const char *const *arguments, const char *typed,
                      gboolean whole_names)
{
  g_autoptr (GPtrArray) fields = ember_fields_list (profile, EMBER_FIELDS_OF_EVENTS);
  GArray *self = new_suggestions ();
  gboolean has_headings = fields->len > FEW_FIELDS;
  const char *path = skip_argument_prefix (typed);

  for (guint i = 0; i < G_N_ELEMENTS (sections) && !ember_profile_get_schema (profile); i++)
    for (const EmberField *const *field = sections[i].fields; *field; field++)
      if (g_ptr_array_remove (fields, (gpointer) *field))
        add_field (self, has_headings ? sections[i].title : NULL, *field, typed, whole_names);
  for (guint i = 0; i < fields->len; i++)
    add_field (self, has_headings ? N_ ("Other") : NULL, fields->pdata[i], typed, whole_names);

  for (const char *const *known = arguments; known && *known; known++)
    if (find_part (*known, path) >= 0)
      add_argument (self, *known);
  /* No list has the items of an array, or the values in a label. */
  if (path != typed && path[strspn (path, " ")] && !(arguments && g_strv_contains (arguments, path)))
    add_argument (self, path);
  return self;
}

static void
suggest_names (GArray *self, const EmberProfile *profile, const char *typed)
{
  g_autoptr (GPtrArray) fields = ember_fields_list (profile, EMBER_FIELDS_OF_EVENTS);
  const char *path = skip_argument_prefix (typed);
  gboolean wants_all = find_part (EMBER_ARGUMENT_PREFIX, typed) == 0;

  for (guint i = 0; i < fields->len; i++)
    {
      const EmberField *field = fields->pdata[i];
      const char *id = field->info.id;
      gboolean is_amount = field->info.unit != EMBER_UNIT_NONE;
      g_autofree char *name = g_strndup (id, strlen (id) - (g_str_has_suffix (id, "_ns") ? strlen ("_ns") : 0));
      g_autofree char *text = g_strconcat (name, is_amount ? ">" : "=", NULL);

      if (find_part (name, typed) == 0)
        suggest (self, NULL, name, _ (field->info.title), text);
    }
  for (const char *const *known = ember_get_argument_paths (profile); *known; known++)
    {
      g_autofree char *id = g_strconcat (EMBER_ARGUMENT_PREFIX, *known, NULL), *text = g_strconcat (id, "=", NULL);
      gssize place = find_part (*known, path);

      if ((wants_all || place == 0 || (place > 0 && (path != typed || strlen (path) >= MIN_INNER_MATCH)))
          && !strpbrk (*known, "=!<>~;\""))
        suggest (self, NULL, id, NULL, text);
    }
}

typedef struct
{
  EmberValue value;
  gint64 gpu_time;
  guint count;
} Tally;

typedef struct
{
  EmberReader reader;
  EmberStrings *keys;
  GArray *tallies; /* by a key's id, less 1 */
} Tallying;

static void
tally (const EmberItem *item, gpointer data)
{
  Tallying *self = data;
  gint64 key = self->tallies->len > MAX_VALUES ? EMBER_ABSENT : ember_reader_get_key (&self->reader, item);
  if (key == EMBER_ABSENT)
    return;

  guint32 place = ember_strings_intern (self->keys, &key, sizeof key) - 1;
  if (place == self->tallies->len)
    g_array_append_vals (self->tallies, &(Tally){ ember_reader_decode (&self->reader, key) }, 1);

  Tally *found = &g_array_index (self->tallies, Tally, place);
  found->count++;
  if (ember_kind_is_gpu_work (item->kind))
    found->gpu_time = ember_add (found->gpu_time, item->duration);
}

/* Numbers go in their own order, and texts by their GPU time and then by how common they are. */
static int
compare_tallies (gconstpointer a, gconstpointer b)
{
  const Tally *one = a, *other = b;

  if (one->value.type != other->value.type)
    return EMBER_COMPARE (one->value.type, other->value.type);
  if (one->value.type == EMBER_VALUE_TEXT && one->gpu_time != other->gpu_time)
    return EMBER_COMPARE (other->gpu_time, one->gpu_time);
  return one->value.type == EMBER_VALUE_TEXT && one->count != other->count
             ? EMBER_COMPARE (other->count, one->count)
             : ember_value_compare (one->value, other->value);
}

/* Returns: a Tally for each of the field's values; none if it has too many */
static gpointer
tally_values (const EmberProfile *profile, gconstpointer field)
{
  const EmberFilter all = { .kinds = EMBER_KINDS_EVERY, .range = EMBER_ALL_TIME };
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, &all);
  g_autoptr (EmberStrings) keys = ember_strings_new ();
  Tallying self = { ember_reader_make (field, profile, FALSE), keys, g_array_new (FALSE, FALSE, sizeof (Tally)) };

  ember_matcher_foreach (matcher, tally, &self, NULL);
  if (self.tallies->len > MAX_VALUES)
    g_array_set_size (self.tallies, 0);
  g_array_sort (self.tallies, compare_tallies);
  return self.tallies;
}

static void
suggest_values (GArray *self, const EmberProfile *profile, const char *part, gsize name_length)
{
  static const EmberKeptType type = { tally_values, (GDestroyNotify) g_array_unref };
  g_autofree char *name = g_strstrip (g_strndup (part, name_length));
  const EmberField *field = ember_field_parse (name, EMBER_FIELDS_OF_EVENTS, NULL);
  gsize sign_length = strspn (part + name_length, "=!");
  const char *typed = part + name_length + sign_length;
  if (!field || tells_events_apart (field) || sign_length == 0 || *typed == '~')
    return;

  const GArray *tallies = ember_profile_keep (profile, &type, field);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  typed += strspn (typed, " ");
  for (guint i = 0; i < tallies->len && self->len < MAX_SUGGESTIONS; i++)
    {
      g_autofree char *condition = ember_condition_spell (field, g_array_index (tallies, Tally, i).value);
      const char *value = condition + strlen (field->info.id) + strlen ("=");
      g_autofree char *text = g_strdup_printf ("%.*s%s", (int) (name_length + sign_length), part, value);

      /* Two ranks each have a device 0. */
      if (find_part (value, typed) >= 0 && g_hash_table_add (seen, g_strdup (value)))
        suggest (self, NULL, value, NULL, text);
    }
  if (self->len == 1 && g_str_equal (g_array_index (self, EmberSuggestion, 0).label, typed))
    g_array_set_size (self, 0);
}

GArray *
ember_suggest_condition (const EmberProfile *profile, const char *part)
{
  GArray *self = new_suggestions ();
  gsize name_length = strcspn (part, "=!<>~");

  if (part[name_length])
    suggest_values (self, profile, part, name_length);
  else
    suggest_names (self, profile, part);
  return self;
}
