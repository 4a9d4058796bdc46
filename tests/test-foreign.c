/* Files that are known and not read: each is named, with the way to one that is. */
#include "ember-test-wire.h"

static const EmberImportCase binary_cases[] = {
  { "/foreign/pprof", "1{1:1 2:2} 2{1:1 2:10} 6'' 6'samples' 6'count'", "error: go tool pprof -raw 'input' |" },
  { "/foreign/pprof-from-go", "9:17 11{1:3 2:4} 1{1:1 2:2} 2{1:1}", "error: a pprof profile" },
  { "/foreign/fuchsia", "<10000446785416002100>", "error: traceconv json 'input'" },
  { "/foreign/memory-snapshot", "<8004950000000000000000> 1'segments'", "error: profile_memory=True" },
};

static const EmberImportCase text_cases[] = {
  { "/foreign/rocprofv3-json", "{\n \"rocprofiler-sdk-tool\": [{}]}", "error: --output-format rocpd" },
};

static const EmberImportCase database_cases[] = {
  { "/foreign/rpd", "CREATE TABLE rocpd_op (a); CREATE TABLE rocpd_api (a);", "error: rpd2tracing.py 'input'" },
  { "/foreign/rocprof", "CREATE TABLE KERN (a);", "error: the retired rocprof" },
  { "/foreign/rocprof-compute", "CREATE TABLE compute_kernel (a);", "error: rocprof-compute" },
  { "/foreign/later-rocpd",
    "CREATE TABLE rocpd_metadata_a AS SELECT 'schema_version' tag, '4' value; CREATE TABLE rocpd_kernel_dispatch_a (a);",
    "error: of schema 4" },
};

static void
test_database (gconstpointer data)
{
  const EmberImportCase *row = data;
  g_autofree char *path = ember_test_make_database (row->input), *bytes = NULL;
  gsize length;

  g_assert_true (g_file_get_contents (path, &bytes, &length, NULL));
  ember_test_check_import (row, bytes, length);
}

static void
test_our_export (void)
{
  g_autofree char *path = ember_test_path ("run.sqlite");
  g_auto (EmberRunResult) written =
      ember_test_cli ("[{\"ph\": \"X\", \"name\": \"a\", \"ts\": 1, \"dur\": 2}]", "export", "-", "-o", path, NULL);
  g_auto (EmberRunResult) opened = ember_test_cli (NULL, "info", path, NULL);

  g_assert_cmpint (written.status, ==, 0);
  g_assert_cmpint (opened.status, ==, 2);
  ember_assert_contains (opened.err, "own SQLite export");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_wire_cases (binary_cases, G_N_ELEMENTS (binary_cases));
  ember_test_add_import_cases (text_cases, G_N_ELEMENTS (text_cases));
  for (guint i = 0; i < G_N_ELEMENTS (database_cases); i++)
    g_test_add_data_func (database_cases[i].name, &database_cases[i], test_database);
  g_test_add_func ("/foreign/our-export", test_our_export);
  return g_test_run ();
}
