#include "query/ember-argument-paths.h"

#include "base/ember-parallel.h"
#include "base/ember-tokens.h"
#include "model/ember-kept.h"

enum
{
  N_PARTS = 16,
  MAX_PATHS = 2000, /* some producers use ids as keys */
  MAX_DEPTH = 4
};

typedef struct
{
  const EmberProfile *profile;
  EmberStrings *parts[N_PARTS];
} Listing;

static void
add_paths (EmberStrings *paths, const char *json, GString *path)
{
  const char *cursors[MAX_DEPTH] = { json };
  gsize prefixes[MAX_DEPTH] = { 0 };
  EmberToken key, value;

  for (int depth = 0; depth >= 0 && ember_strings_count (paths) < MAX_PATHS;)
    {
      if (!ember_json_next (&cursors[depth], &key, &value))
        {
          depth--;
          continue;
        }
      ember_token_append (&key, g_string_truncate (path, prefixes[depth]));
      if (value.type == EMBER_TOKEN_OTHER && *value.text == '{' && depth + 1 < MAX_DEPTH)
        {
          cursors[++depth] = value.text;
          prefixes[depth] = g_string_append_c (path, '.')->len;
        }
      else
        ember_strings_intern (paths, path->str, path->len);
    }
}

static void
list_part (guint part, gpointer data)
{
  Listing *self = data;
  g_autoptr (EmberArgsReader) reader = ember_args_reader_new (self->profile->args);
  g_autoptr (GString) path = g_string_new (NULL);
  guint64 count = ember_args_count (self->profile->args);

  self->parts[part] = ember_strings_new ();
  for (guint64 id = count * part / N_PARTS; id < count * (part + 1) / N_PARTS; id++)
    {
      const char *json = ember_args_reader_get (reader, (guint32) id);

      if (json)
        add_paths (self->parts[part], json, path);
    }
}

static int
compare_paths (gconstpointer one, gconstpointer other)
{
  return g_ascii_strcasecmp (*(const char *const *) one, *(const char *const *) other);
}

static gpointer
list_paths (const EmberProfile *profile, gconstpointer unused)
{
  Listing self = { profile };
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *paths = g_ptr_array_new ();

  ember_parallel_for (N_PARTS, list_part, &self);
  for (guint part = 0; part < N_PARTS; part++)
    {
      g_autoptr (EmberStrings) own = self.parts[part];

      for (guint32 id = 0; id < ember_strings_count (own) && paths->len < MAX_PATHS; id++)
        {
          const char *path = ember_strings_get (own, id);
          if (!*path || g_hash_table_contains (seen, path))
            continue;

          g_ptr_array_add (paths, g_strdup (path));
          g_hash_table_add (seen, paths->pdata[paths->len - 1]);
        }
    }
  g_ptr_array_sort (paths, compare_paths);
  g_ptr_array_add (paths, NULL);
  return g_ptr_array_free (paths, FALSE);
}

const char *const *
ember_get_argument_paths (const EmberProfile *profile)
{
  static const EmberKeptType type = { list_paths, (GDestroyNotify) g_strfreev };

  return ember_profile_keep (profile, &type, NULL);
}
