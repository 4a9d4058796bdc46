#include "report/ember-brief-names.h"

#include "model/ember-names.h"

static char *
shorten (const char *name)
{
  GString *text = g_string_new (NULL);

  ember_name_shorten (name, text);
  return g_string_free (text, FALSE);
}

static char *
drop_parameters (const char *name)
{
  const char *start = name + (g_str_has_prefix (name, "void ") ? strlen ("void ") : 0), *end = start + strlen (start);

  for (int depth = 0; end > start && (depth > 0 || end[-1] == ')'); end--)
    depth += (end[-1] == ')') - (end[-1] == '(');
  return end > start ? g_strndup (start, (gsize) (end - start)) : g_strdup (name);
}

/* A label's values are worth reading, and so are both names of a row that matched two. */
static gboolean
is_signature (const char *name)
{
  if (!strpbrk (name, "(<") || strstr (name, "→") || (strchr (name, '=') && !strchr (name, '<')))
    return FALSE;

  g_autofree char *short_name = shorten (name);
  return !strchr (short_name, ' ');
}

/* Gives the signatures that have no brief name yet the one that @abridge makes, if no other name gives the same. */
static void
abridge_where_unique (GHashTable *briefs, char *(*abridge) (const char *name))
{
  g_autoptr (GHashTable) bearers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL); /* NULL for several */
  GHashTableIter iter;
  gpointer name, brief;

  for (g_hash_table_iter_init (&iter, briefs); g_hash_table_iter_next (&iter, &name, NULL);)
    {
      brief = abridge (name);
      g_hash_table_insert (bearers, brief, g_hash_table_contains (bearers, brief) ? NULL : name);
    }
  for (g_hash_table_iter_init (&iter, bearers); g_hash_table_iter_next (&iter, &brief, &name);)
    if (name && !g_hash_table_lookup (briefs, name) && is_signature (name))
      g_hash_table_insert (briefs, g_strdup (name), g_strdup (brief));
}

GHashTable *
ember_table_find_brief_names (const EmberTable *table)
{
  GHashTable *briefs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  for (guint column = 0; column < ember_table_count_columns (table); column++)
    {
      if ((ember_table_get_column (table, column)->flags & (EMBER_COLUMN_WIDE | EMBER_COLUMN_EXTRA))
          != EMBER_COLUMN_WIDE)
        continue;
      for (guint row = 0; row < ember_table_count_rows (table); row++)
        {
          EmberValue cell = ember_table_get (table, row, column);

          if (cell.type == EMBER_VALUE_TEXT && !g_hash_table_contains (briefs, cell.text))
            g_hash_table_insert (briefs, g_strdup (cell.text), NULL);
        }
    }
  abridge_where_unique (briefs, shorten);
  abridge_where_unique (briefs, drop_parameters);
  return briefs;
}
