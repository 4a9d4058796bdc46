/* Fields that are read from arguments. A column is filled on first use, on every core, and kept. */
#include "base/ember-parallel.h"
#include "model/ember-kept.h"
#include "model/ember-names.h"
#include "query/ember-arguments.h"
#include "query/ember-dictionary.h"
#include "query/ember-fields.h"
#include "query/relations/ember-relations.h"

#include <glib/gi18n.h>
#include <pthread.h>

enum
{
  N_PARTS = 32
};

/* How PyTorch's NVTX ranges give the shapes of an operator. */
#define SIZES_LABEL ", sizes = "

typedef struct
{
  EmberStrings *values;
  guint32 *of_args, *of_names; /* codes among the values */
  const guint32 *operators;
} Column;

typedef struct
{
  const EmberProfile *profile;
  const char *path;
  gboolean is_of_inputs; /* then most texts need no parsing */
  Column *column;
  EmberStrings *parts[N_PARTS]; /* each has codes of its own at first */
} Filling;

static const char *
get_path (const EmberField *field)
{
  if (field == &ember_field_shape)
    return "Input Dims";
  return field == &ember_field_dtype ? "Input type" : field->info.id + strlen (EMBER_ARGUMENT_PREFIX);
}

static gboolean
is_of_inputs (const EmberField *field)
{
  return field == &ember_field_shape || field == &ember_field_dtype
         || g_str_equal (get_path (field), EMBER_INPUT_VALUES);
}

static guint32
get_first_id (const Filling *self, guint part)
{
  return (guint32) ((guint64) ember_args_count (self->profile->args) * part / N_PARTS);
}

static void
fill_part (guint part, gpointer data)
{
  Filling *self = data;
  g_autoptr (EmberArgsReader) reader = ember_args_reader_new (self->profile->args);
  g_autoptr (GString) text = g_string_new (NULL);
  EmberToken token;

  self->parts[part] = ember_strings_new ();
  for (guint32 id = get_first_id (self, part), end = get_first_id (self, part + 1); id < end; id++)
    {
      const char *json = ember_args_reader_get (reader, id);

      if (json && (!self->is_of_inputs || strstr (json, "Input")) && ember_find_argument (json, self->path, &token))
        self->column->of_args[id] = ember_dictionary_add (self->parts[part], ember_token_to_value (&token, text));
    }
}

static void
merge_part (Filling *self, guint part)
{
  g_autoptr (EmberStrings) own = g_steal_pointer (&self->parts[part]);
  g_autofree guint32 *codes = g_new (guint32, ember_strings_count (own));
  guint32 *of_args = self->column->of_args;

  for (guint32 code = 0; code < ember_strings_count (own); code++)
    codes[code] = ember_dictionary_add (self->column->values, ember_dictionary_get (own, code));
  for (guint32 id = get_first_id (self, part), end = get_first_id (self, part + 1); id < end; id++)
    of_args[id] = codes[of_args[id]];
}

static EmberValue
read_sizes (const char *name, GString *text)
{
  const char *label = strstr (name, SIZES_LABEL "[");
  if (!label)
    return ember_text (NULL);

  const char *at = label + strlen (SIZES_LABEL);
  int depth = 0;
  g_string_truncate (text, 0);
  do
    {
      depth += (*at == '[') - (*at == ']');
      g_string_append_c (text, *at++);
    }
  while (*at && depth > 0);
  return ember_text (text->str);
}

static EmberValue
read_label (const EmberField *field, const char *name, GString *text)
{
  double number;

  if (field == &ember_field_shape)
    return read_sizes (name, text);
  return ember_real (ember_name_find_value (name, get_path (field), &number) ? number : NAN);
}

static gpointer
fill_column (const EmberProfile *profile, gconstpointer field)
{
  guint32 n_names = ember_strings_count (profile->strings);
  Column column = { ember_strings_new (), g_new0 (guint32, ember_args_count (profile->args) + 1),
                    g_new0 (guint32, n_names), ember_get_relation (profile, EMBER_RELATION_OPERATOR) };
  Filling filling = { profile, get_path (field), is_of_inputs (field), &column };
  g_autoptr (GString) text = g_string_new (NULL);

  ember_parallel_for (N_PARTS, fill_part, &filling);
  for (guint part = 0; part < N_PARTS; part++)
    merge_part (&filling, part);
  for (guint32 name = 0; name < n_names; name++)
    column.of_names[name] =
        ember_dictionary_add (column.values, read_label (field, ember_profile_string (profile, name), text));
  return g_memdup2 (&column, sizeof column);
}

static void
free_column (gpointer data)
{
  Column *column = data;

  ember_strings_free (column->values);
  g_free (column->of_args);
  g_free (column->of_names);
  g_free (column);
}

static gconstpointer
prepare (const EmberField *field, const EmberProfile *profile)
{
  static const EmberKeptType type = { fill_column, free_column };

  return ember_profile_keep (profile, &type, field);
}

static guint32
get_own_code (const EmberReader *reader, const EmberSlice *slice)
{
  const Column *column = reader->data;
  guint32 code = column->of_args[reader->profile->details[slice->detail].end_args];

  if (!code)
    code = column->of_args[slice->args];
  return code ? code : column->of_names[slice->name];
}

static guint32
get_code_of (const EmberReader *reader, guint32 slice_id)
{
  return slice_id == EMBER_NONE ? 0 : get_own_code (reader, ember_profile_slice (reader->profile, slice_id));
}

static gint64
get_operators_key (const EmberReader *reader, const EmberItem *item)
{
  const Column *column = reader->data;
  guint32 code = item->slice && column->operators ? get_code_of (reader, column->operators[item->id]) : 0;

  return code ? (gint64) code : EMBER_ABSENT;
}

static gint64
get_nearest_key (const EmberReader *reader, const EmberItem *item)
{
  guint32 code =
      item->slice ? get_own_code (reader, item->slice) : ((const Column *) reader->data)->of_names[item->name];

  if (!code && item->slice)
    code = get_code_of (reader, ember_slice_get_launch (item->slice));
  return code ? (gint64) code : get_operators_key (reader, item);
}

static EmberValue
get_value (const EmberReader *reader, gint64 key)
{
  return ember_dictionary_get (((const Column *) reader->data)->values, (guint32) key);
}

static gboolean
has_operators (const EmberField *field, const EmberProfile *profile)
{
  return ember_profile_has_relation (profile, EMBER_RELATION_OPERATOR);
}

#define TEXT EMBER_UNIT_NONE, EMBER_SENSE_TEXT

const EmberField ember_field_shape = {
  { N_ ("shape"), N_ ("Shape"), TEXT }, EMBER_SCOPE_EVENT, get_operators_key, get_value, prepare, has_operators
};
const EmberField ember_field_dtype = {
  { "dtype", N_ ("Data types"), TEXT }, EMBER_SCOPE_EVENT, get_operators_key, get_value, prepare, has_operators
};

const EmberField *
ember_field_for_argument (const char *path)
{
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static GHashTable *fields;

  pthread_mutex_lock (&lock);
  if (!fields)
    fields = g_hash_table_new (g_str_hash, g_str_equal);

  EmberField *field = g_hash_table_lookup (fields, path);
  if (!field)
    {
      const char *id = g_strconcat (EMBER_ARGUMENT_PREFIX, path, NULL), *own_path = id + strlen (EMBER_ARGUMENT_PREFIX);

      field = g_new (EmberField, 1);
      *field = (EmberField){ { id, own_path, TEXT }, EMBER_SCOPE_EVENT, get_nearest_key, get_value, prepare };
      g_hash_table_insert (fields, (gpointer) own_path, field);
    }
  pthread_mutex_unlock (&lock);
  return field;
}

gboolean
ember_field_is_argument (const EmberField *field)
{
  return field->get_key == get_nearest_key;
}
