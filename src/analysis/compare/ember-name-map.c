/* Matching goes in rounds, from the strictest. A round gives names a key, and joins the unmatched names that share
 * one if both sides are among them. */
#include "analysis/compare/ember-name-map.h"

#include "analysis/compare/ember-spelling.h"
#include "model/ember-names.h"

/* One name of one kind, on either side or both. */
typedef struct
{
  const char *name, *short_name;
  EmberKind kind;
  gboolean is_record;
  guint holders[2]; /* how many profiles of each side have it */
  guint64 runs[2];  /* those profiles, a bit each; from the 65th on they share bits */
  guint last_holder;
  guint32 class; /* EMBER_NONE while it is unmatched */
} Entry;

typedef struct
{
  guint32 entry, next;
} Link;

struct _EmberNameMap
{
  GPtrArray *profiles[2];
  EmberStrings *keys; /* a kind's byte and a name; entry N has id N + 1 */
  GArray *entries, *classes, *links;
  GPtrArray *lookups[2]; /* for each profile: by slot, the first link of the entries that use it, or 0 */
  gboolean *used_pairs;
};

static Entry *
entry_at (const EmberNameMap *self, guint32 index)
{
  return &g_array_index (self->entries, Entry, index);
}

static EmberNameClass *
class_at (const EmberNameMap *self, guint32 index)
{
  return &g_array_index (self->classes, EmberNameClass, index);
}

/* A name's slot is its string id. Records may share a name and differ in all else, so each has a slot after those. */
static guint32
get_record_slot (const EmberProfile *profile, const EmberTotal *record)
{
  return ember_strings_count (profile->strings) + (guint32) (record - profile->totals);
}

static const Entry *
find_entry (const EmberNameMap *self, const guint32 *lookup, EmberKind kind, guint32 slot)
{
  for (guint32 at = lookup[slot]; at != 0; at = g_array_index (self->links, Link, at).next)
    {
      const Entry *entry = entry_at (self, g_array_index (self->links, Link, at).entry);

      if (entry->kind == kind)
        return entry;
    }
  return NULL;
}

static guint32
intern_with_kind (EmberStrings *strings, EmberKind kind, const char *text)
{
  g_autofree char *key = g_strconcat ((char[]){ (char) ('a' + kind), '\0' }, text, NULL);

  return ember_strings_intern (strings, key, strlen (key)) - 1;
}

static void
add_name (EmberNameMap *self, guint side, EmberKind kind, guint32 name, const EmberTotal *record)
{
  guint index = self->lookups[side]->len - 1, holder = index * 2 + side + 1;
  guint32 *lookup = self->lookups[side]->pdata[index];
  const EmberProfile *profile = self->profiles[side]->pdata[index];
  guint32 slot = record ? get_record_slot (profile, record) : name;
  if (find_entry (self, lookup, kind, slot))
    return;

  g_autofree char *record_name = record ? g_strdup_printf ("%s › %s", ember_profile_string (profile, record->owner),
                                                           ember_profile_string (profile, record->type))
                                        : NULL;
  const Link link = { intern_with_kind (self->keys, kind, record ? record_name : ember_profile_name (profile, name)),
                      lookup[slot] };
  if (link.entry == self->entries->len)
    {
      const char *kept = ember_strings_get (self->keys, link.entry + 1) + 1;

      g_array_append_vals (self->entries,
                           &(Entry){ kept, record ? kept : ember_profile_short_name (profile, name), kind,
                                     record != NULL, .class = EMBER_NONE },
                           1);
    }

  Entry *entry = entry_at (self, link.entry);
  entry->holders[side] += entry->last_holder != holder;
  entry->runs[side] |= G_GUINT64_CONSTANT (1) << index % 64;
  entry->last_holder = holder;
  lookup[slot] = self->links->len;
  g_array_append_val (self->links, link);
}

static void
add_profile (EmberNameMap *self, guint side, const EmberProfile *profile, GCancellable *cancellable)
{
  g_ptr_array_add (self->lookups[side],
                   g_new0 (guint32, (gsize) ember_strings_count (profile->strings) + profile->n_totals));
  for (guint i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    for (guint j = 0; j < profile->tracks[i]->n_slices; j++)
      add_name (self, side, profile->tracks[i]->slices[j].kind, profile->tracks[i]->slices[j].name, NULL);
  for (guint i = 0; i < profile->n_totals; i++)
    {
      const EmberTotal *total = &profile->totals[i];

      add_name (self, side, total->kind, total->name, total->record != EMBER_ABSENT ? total : NULL);
    }
  for (guint i = 0; i < profile->n_metrics; i++)
    add_name (self, side, EMBER_KIND_KERNEL, profile->metrics[i].kernel, NULL);
}

static guint32
add_class (EmberNameMap *self, EmberMatch match)
{
  g_array_append_vals (self->classes, &(EmberNameClass){ .match = match }, 1);
  return self->classes->len - 1;
}

static void
join (EmberNameMap *self, Entry *entry, guint32 index)
{
  EmberNameClass *class = class_at (self, index);

  entry->class = index;
  if (!class->short_name)
    {
      class->short_name = entry->short_name;
      class->kind = entry->kind;
    }
  for (guint side = 0; side < 2; side++)
    if (entry->holders[side] > 0)
      {
        const char *common = entry->kind == EMBER_KIND_MEMCPY ? ember_name_of_copy (ember_name_copy_kind (entry->name))
                                                              : entry->short_name;

        class->short_names[side] = class->names[side] ? common : entry->short_name;
        class->names[side] = class->names[side] ? common : entry->name;
      }
}

static gboolean
is_called (const Entry *entry, guint side, const char *name, gboolean by_short_name)
{
  return entry->class == EMBER_NONE && entry->holders[side] > 0
         && g_str_equal (by_short_name ? entry->short_name : entry->name, name);
}

static gboolean
has_name (const EmberNameMap *self, guint side, const char *name, gboolean by_short_name)
{
  for (guint i = 0; i < self->entries->len; i++)
    if (is_called (entry_at (self, i), side, name, by_short_name))
      return TRUE;
  return FALSE;
}

static gboolean
match_pair (EmberNameMap *self, const EmberPair *pair)
{
  gboolean is_short[2];

  for (guint side = 0; side < 2; side++)
    {
      is_short[side] = !has_name (self, side, pair->names[side], FALSE);
      if (is_short[side] && !has_name (self, side, pair->names[side], TRUE))
        return FALSE;
    }

  guint32 class = add_class (self, EMBER_MATCH_PAIRED);
  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < self->entries->len; i++)
      if (is_called (entry_at (self, i), side, pair->names[side], is_short[side]))
        join (self, entry_at (self, i), class);
  return TRUE;
}

/* Whether its name may hold run-time values. */
static gboolean
is_label (const Entry *entry)
{
  return !entry->is_record && !ember_kind_is_gpu_work (entry->kind)
         && (!strchr (entry->name, '<') || strstr (entry->name, " at 0x")) && strpbrk (entry->name, "0123456789")
         && !g_str_equal (entry->name, entry->short_name);
}

typedef struct
{
  guint unmatched[2]; /* names on each side */
  guint64 runs[2];
  gboolean has_rivals; /* one run has two of its names */
  guint32 class;
} Bucket;

/* Takes @keys, which holds a text or NULL for each entry. */
static void
match_keys (EmberNameMap *self, GPtrArray *keys, EmberMatch match, gboolean one_to_one, gboolean among_all)
{
  g_autoptr (EmberStrings) ids = ember_strings_new ();
  g_autofree Bucket *buckets = g_new0 (Bucket, keys->len);
  g_autofree guint32 *places = g_new0 (guint32, keys->len);

  for (guint i = 0; i < keys->len; i++)
    {
      const Entry *entry = entry_at (self, i);
      if (!keys->pdata[i])
        continue;

      Bucket *bucket = &buckets[places[i] = intern_with_kind (ids, entry->kind, keys->pdata[i])];
      bucket->class = EMBER_NONE;
      for (guint side = 0; side < 2; side++)
        {
          guint64 runs = among_all || entry->class == EMBER_NONE ? entry->runs[side] : 0;

          bucket->has_rivals |= (bucket->runs[side] & runs) != 0;
          bucket->runs[side] |= runs;
          bucket->unmatched[side] += entry->holders[side] > 0 && entry->class == EMBER_NONE;
        }
    }
  for (guint i = 0; i < keys->len; i++)
    {
      Bucket *bucket = &buckets[places[i]];

      if (!keys->pdata[i] || entry_at (self, i)->class != EMBER_NONE || !bucket->unmatched[0] || !bucket->unmatched[1]
          || (one_to_one && bucket->has_rivals))
        continue;
      if (bucket->class == EMBER_NONE)
        bucket->class = add_class (self, match);
      join (self, entry_at (self, i), bucket->class);
    }
  g_ptr_array_unref (keys);
}

static void
match_exactly (EmberNameMap *self, gboolean takes_labels)
{
  for (guint i = 0; i < self->entries->len; i++)
    {
      Entry *entry = entry_at (self, i);
      gboolean is_everywhere =
          entry->holders[0] == self->profiles[0]->len && entry->holders[1] == self->profiles[1]->len;

      if (entry->class == EMBER_NONE && entry->holders[0] && entry->holders[1]
          && (!is_label (entry) || (takes_labels && is_everywhere)))
        join (self, entry, add_class (self, EMBER_MATCH_EXACT));
    }
}

/* A value that tells two unmatched labels of one run apart, and is there on both sides, is part of their identity:
 * "refine step=5 n=812" goes with "refine step=5 n=907". So labels are tried with their first value, then with none. */
static void
match_labels (EmberNameMap *self, gboolean keep_first_value)
{
  GPtrArray *keys = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->entries->len; i++)
    {
      const Entry *entry = entry_at (self, i);
      const char *equals = strchr (entry->name, '='), *value = equals ? equals + 1 + strspn (equals + 1, " ") : "";
      gboolean takes_part =
          entry->class == EMBER_NONE && is_label (entry) && (!keep_first_value || strchr (value, '='));

      g_ptr_array_add (keys, takes_part
                                 ? g_strdup_printf ("%s\n%.*s", entry->short_name,
                                                    keep_first_value ? (int) strspn (value, "-0123456789.") : 0, value)
                                 : NULL);
    }
  match_keys (self, keys, EMBER_MATCH_LOOSE, FALSE, FALSE);
}

static void
match_spellings (EmberNameMap *self, GCancellable *cancellable)
{
  g_autoptr (EmberSpeller) speller = ember_speller_new ();

  for (EmberSpelling spelling = 0; spelling < EMBER_N_SPELLINGS && !g_cancellable_is_cancelled (cancellable);
       spelling++)
    {
      GPtrArray *keys = g_ptr_array_new_with_free_func (g_free);
      /* A short name is ambiguous even if its other bearers have found their match. */
      gboolean among_all = spelling >= EMBER_SPELL_SHORT;

      for (guint i = 0; i < self->entries->len; i++)
        {
          const Entry *entry = entry_at (self, i);

          g_ptr_array_add (keys, !entry->is_record && (among_all || entry->class == EMBER_NONE) ? ember_speller_spell (
                                     speller, spelling, entry->kind, entry->name, entry->short_name)
                                                                                                : NULL);
        }
      match_keys (self, keys, among_all ? EMBER_MATCH_LOOSE : EMBER_MATCH_SPELLING, spelling != EMBER_SPELL_WHOLE,
                  among_all);
    }
}

static void
label_class (EmberNameClass *class)
{
  gboolean moves_bytes = class->kind == EMBER_KIND_MEMCPY || class->kind == EMBER_KIND_MEMSET;
  if (class->match < EMBER_MATCH_SPELLING || (class->match == EMBER_MATCH_SPELLING && !moves_bytes))
    return;

  /* "Memcpy HtoD (Pinned -> Device)" */
  const char *before = strchr (class->names[EMBER_BASE], '('), *after = strchr (class->names[EMBER_NEW], '(');
  class->changes_memory = moves_bytes && before && after && !g_str_equal (before, after);
  if (class->changes_memory && class->match == EMBER_MATCH_SPELLING)
    class->match = EMBER_MATCH_LOOSE;
  class->label = ember_name_show_change (class->names[EMBER_BASE], class->names[EMBER_NEW]);
  class->short_label = ember_name_show_change (class->short_names[EMBER_BASE], class->short_names[EMBER_NEW]);
}

EmberNameMap *
ember_name_map_new (GPtrArray *const *profiles, const EmberPair *pairs, guint n_pairs, gboolean merge_runs,
                    GCancellable *cancellable)
{
  EmberNameMap *self = g_new0 (EmberNameMap, 1);

  self->keys = ember_strings_new ();
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  self->classes = g_array_new (FALSE, FALSE, sizeof (EmberNameClass));
  self->links = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Link)), 1);
  self->used_pairs = g_new0 (gboolean, n_pairs);
  for (guint side = 0; side < 2; side++)
    {
      self->profiles[side] = profiles[side];
      self->lookups[side] = g_ptr_array_new_with_free_func (g_free);
      for (guint i = 0; i < profiles[side]->len; i++)
        add_profile (self, side, profiles[side]->pdata[i], cancellable);
    }

  for (guint i = 0; i < n_pairs; i++)
    self->used_pairs[i] = match_pair (self, &pairs[i]);
  /* A label that only some runs share does so by chance, and must not be torn from the other runs' labels. */
  match_exactly (self, !merge_runs);
  if (!merge_runs && profiles[0]->len == 1 && profiles[1]->len == 1)
    match_labels (self, TRUE);
  match_labels (self, FALSE);
  match_spellings (self, cancellable);
  for (guint i = 0; i < self->entries->len; i++)
    if (entry_at (self, i)->class == EMBER_NONE)
      join (self, entry_at (self, i), add_class (self, EMBER_MATCH_NONE));
  for (guint i = 0; i < self->classes->len; i++)
    label_class (class_at (self, i));
  return self;
}

void
ember_name_map_free (EmberNameMap *self)
{
  for (guint i = 0; i < self->classes->len; i++)
    {
      g_free (class_at (self, i)->label);
      g_free (class_at (self, i)->short_label);
    }
  ember_strings_free (self->keys);
  g_array_unref (self->entries);
  g_array_unref (self->classes);
  g_array_unref (self->links);
  g_ptr_array_unref (self->lookups[EMBER_BASE]);
  g_ptr_array_unref (self->lookups[EMBER_NEW]);
  g_free (self->used_pairs);
  g_free (self);
}

const EmberNameClass *
ember_name_map_find (const EmberNameMap *self, guint side, guint index, EmberKind kind, guint32 name)
{
  const Entry *entry = find_entry (self, self->lookups[side]->pdata[index], kind, name);

  return entry ? class_at (self, entry->class) : NULL;
}

const EmberNameClass *
ember_name_map_find_item (const EmberNameMap *self, guint side, guint index, const EmberItem *item)
{
  return ember_name_map_find (
      self, side, index, item->kind,
      ember_item_is_record (item) ? get_record_slot (self->profiles[side]->pdata[index], item->total) : item->name);
}

gboolean
ember_name_map_used_pair (const EmberNameMap *self, guint index)
{
  return self->used_pairs[index];
}
