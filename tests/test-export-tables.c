/* Exports for SQL, and exports of a range. */
#include "ember-test-events.h"

#include <sqlite3.h>

static int
append_row (void *text, int count, char **cells, char **names)
{
  for (int i = 0; i < count; i++)
    g_string_append_printf (text, "%s%s", cells[i] ? cells[i] : "", i + 1 < count ? "," : "\n");
  return 0;
}

static void
assert_query (const char *path, const char *sql, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);
  sqlite3 *database = NULL;

  g_assert_cmpint (sqlite3_open_v2 (path, &database, SQLITE_OPEN_READONLY, NULL), ==, SQLITE_OK);
  if (sqlite3_exec (database, sql, append_row, text, NULL) != SQLITE_OK)
    g_error ("%s: %s", sql, sqlite3_errmsg (database));
  sqlite3_close (database);
  g_assert_cmpstr (text->str, ==, expected);
}

static char *export(const char *input, const char *file, const char *name, const char *from, const char *to)
{
  char *path = ember_test_path (name);
  g_auto (EmberRunResult) result = ember_test_cli (input, "export", file, "-o", path, from, to, NULL);

  g_assert_cmpint (result.status, ==, 0);
  return path;
}

static void
test_events (void)
{
  g_autofree char *plain = ember_test_requote (
      TRACE (EVENT ("B", "a^); DROP TABLE events; --", 1, ",'cat':'cpu_op','args':{'n':1}")
                 CALL (1, "cudaLaunchKernel", 2, 5) EVENT ("E", "", 9, ",'args':{'m':[2]}")
                     WORK (0, "k", 20, 5, ",'grid':[4,1,1]") EVENT ("C", "level", 3, ",'args':{'value':1.5}")));

  g_autofree char *path = export(g_strdelimit (plain, "^", '\''), "-", "out.SQLite", NULL, NULL);
  assert_query (path, "PRAGMA user_version; PRAGMA integrity_check", "1\nok\n");
  assert_query (path, "SELECT operator, grid, start_ns, duration_ns FROM events WHERE kind = 'kernel'",
                "a'); DROP TABLE events; --,[4, 1, 1],19000,1000\n");
  assert_query (
      path,
      "SELECT op.gpu_ns, op.self_ns, op.args ->> 'n', op.args ->> '$.m[0]' FROM events AS work JOIN events AS call ON call.id = work.launch JOIN events AS op ON op.id = call.parent",
      "1000,7000,1,2\n");
  assert_query (path, "SELECT time_ns, value FROM counters", "2000,1.5\n");
}

static void
test_totals_and_losses (void)
{
  g_autofree char *scene = ember_test_example_path ("katana-scene.json");
  g_autofree char *path = export(NULL, scene, "scene.sqlite", NULL, NULL);
  g_auto (EmberRunResult) summary =
      ember_test_cli (NULL, "summary", scene, "--group-by=opType", "--columns=opType,total", "--format=csv", NULL);
  g_autofree char *cut = ember_test_requote ("{'traceEvents':[" SLICE ("a", 1, 2) "{'ph':'X','na");
  g_autofree char *cut_path = export(cut, "-", "cut.sqlite", NULL, NULL);

  assert_query (path, "SELECT opType, sum(total_ns) FROM totals GROUP BY 1 ORDER BY 2 DESC",
                strchr (summary.out, '\n') + 1);
  assert_query (cut_path, "SELECT max(lost) FROM notes", "1\n");
}

/* Either export of a range adds up to the summary of that range, and what it leaves out is no loss. */
static void
test_range (void)
{
  g_autofree char *example = ember_test_example_path ("train-slow.json.gz");
  g_autofree char *trace = export(NULL, example, "part.json", "--from=50ms", "--to=120ms");
  g_autofree char *tables = export(NULL, example, "part.sqlite", "--from=50ms", "--to=120ms");
  g_auto (EmberRunResult) expected =
      ember_test_cli (NULL, "summary", example, "--from=50ms", "--to=120ms", "--group-by=kind", "--sort-by=kind",
                      "--columns=kind,calls,total,self", "--format=csv", NULL);
  g_auto (EmberRunResult) again = ember_test_cli (NULL, "summary", trace, "--group-by=kind", "--sort-by=kind",
                                                  "--columns=kind,calls,total,self", "--format=csv", NULL);

  ember_assert_contains (expected.out, "\nkernel,");
  g_assert_cmpstr (again.out, ==, expected.out);
  g_assert_cmpstr (again.err, ==, "");
  assert_query (
      tables,
      "SELECT kind, count(*), sum(duration_ns), sum(self_ns) FROM events WHERE kind NOT IN ('overview', 'mark') GROUP BY 1",
      strchr (expected.out, '\n') + 1);
  assert_query (tables, "SELECT count(*) FROM events WHERE launch NOT IN (SELECT id FROM events)", "0\n");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/export-tables/events", test_events);
  g_test_add_func ("/export-tables/totals-and-losses", test_totals_and_losses);
  g_test_add_func ("/export-tables/range", test_range);
  return g_test_run ();
}
