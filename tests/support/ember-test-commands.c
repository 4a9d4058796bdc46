#include "ember-test-commands.h"

#include "ember-test-trace.h"

#include <sqlite3.h>

char *
ember_test_write_input (const char *name, const char *input)
{
  g_autofree char *text = *input == '{' ? ember_test_requote (input) : g_strdup (input);
  sqlite3 *database = NULL;

  if (!g_str_has_prefix (input, "CREATE"))
    return ember_test_write (name, text);

  char *path = ember_test_path (name);
  g_assert_cmpint (sqlite3_open (path, &database), ==, SQLITE_OK);
  g_assert_cmpint (sqlite3_exec (database, "PRAGMA synchronous = OFF", NULL, NULL, NULL), ==, SQLITE_OK);
  if (sqlite3_exec (database, input, NULL, NULL, NULL) != SQLITE_OK)
    g_error ("%s", sqlite3_errmsg (database));
  sqlite3_close (database);
  return path;
}

static void
run_case (gconstpointer data)
{
  const EmberCommandCase *row = data;
  g_autofree char *path = ember_test_write_input ("profile", row->input);
  g_auto (GStrv) given = g_strsplit (row->command, " ", -1);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add_many (builder, given[0], path, "--format=csv", NULL);
  g_strv_builder_addv (builder, (const char **) given + 1);

  g_auto (GStrv) words = g_strv_builder_end (builder);
  g_auto (EmberRunResult) result = ember_test_cli_words (NULL, (const char *const *) words);
  g_autofree char *all = g_strconcat (result.out, result.err, NULL);
  if (*row->rows == '~')
    {
      ember_assert_contains (all, row->rows + 1);
      return;
    }
  g_assert_cmpint (result.status, ==, 0);
  g_assert_cmpstr (strchr (result.out, '\n') + 1, ==, row->rows);
}

void
ember_test_add_command_cases (const EmberCommandCase *cases, guint count)
{
  for (guint i = 0; i < count; i++)
    g_test_add_data_func (cases[i].name, &cases[i], run_case);
}
