/* OS calls, CPU samples, GPU metrics, graph nodes and MPI calls, from the synthetic fixtures/nsys-system.sql. */
#include "analysis/ember-call-tree.h"
#include "ember-test.h"
#include "model/ember-index.h"

static EmberProfile *
load (void)
{
  g_autofree char *path = ember_test_make_database ("nsys-system.sql");

  return ember_test_load_file (path);
}

static void
test_import (void)
{
  g_autoptr (EmberProfile) profile = load ();
  g_autofree char *dump = ember_test_dump (profile);

  g_assert_cmpstr (
      dump, ==,
      "[Process 1 / worker (5)]\n api cudaGraphLaunch 0+10 corr=1 link=20\n  mark Graph Node Creation 5+0\n"
      " range MPI_Waitall 900+100 communication\n"
      "[Process 1 / OS calls: worker (5)]\n os read -500+100\n os read 100+200\n"
      "[Process 1 / Samples: worker (5)]\n sample parse 400+0\n sample parse 500+0\n sample [libz.so] 600+0\n"
      " sample main 700+0\n[GPU 0 / Stream 7]\n kernel add 20+10 corr=1 link=0\n"
      "[GPU 0 / SM Active] -100:0 1500:80\n");
  g_assert_cmpstr (ember_test_get_args (profile, "add"), ==, "{\"graph node id\":4294967297}");
  g_assert_cmpint (profile->span, ==, 1000);
  g_assert_cmpint (profile->extent.start, ==, -500);
  g_assert_cmpint (profile->extent.end, ==, 1500);
}

static const struct
{
  const char *name, *words, *rows;
} commands[] = {
  { "/nsys-system/left-out-by-default", "summary --columns name", "MPI_Waitall add cudaGraphLaunch " },
  { "/nsys-system/os-calls", "summary --kind os --columns name,calls,total_ns", "read,2,300 " },
  { "/nsys-system/recursion-counts-once", "summary --kind sample --columns name,samples,self_samples",
    "main,4,1 parse,3,2 [libz.so],1,1 " },
  { "/nsys-system/samples-of-a-range",
    "summary --kind sample --from 550ns --filter main --columns name,samples,self_samples", "main,2,1 " },
  { "/nsys-system/samples-by-thread", "summary --kind sample --group-by thread --columns samples,self_samples",
    "4,4 " },
  { "/nsys-system/path", "explain --columns name,path_ns --limit 3",
    "parse (sampled),300 (outside every recorded call),290 read (OS call),200 " },
};

static void
test_command (gconstpointer data)
{
  g_autofree char *path = ember_test_make_database ("nsys-system.sql");
  g_autofree char *line = g_strconcat (commands[GPOINTER_TO_UINT (data)].words, " --format csv FILE", NULL);
  g_auto (GStrv) words = g_strsplit (line, " ", -1);
  char **last = &words[g_strv_length (words) - 1];

  g_free (*last);
  *last = g_steal_pointer (&path);

  g_auto (EmberRunResult) result = ember_test_cli_words (NULL, (const char *const *) words);
  g_assert_cmpstr (result.err, ==, "");

  g_autoptr (GString) rows = g_string_new (strchr (result.out, '\n') + 1);
  g_string_replace (rows, "\r", "", 0);
  g_assert_cmpstr (g_strdelimit (rows->str, "\n", ' '), ==, commands[GPOINTER_TO_UINT (data)].rows);
}

static void
test_flame_of_a_range (void)
{
  g_autoptr (EmberProfile) profile = load ();
  const EmberFilter filter = { EMBER_KINDS (EMBER_KIND_SAMPLE), .range = { 450, 650 } };
  g_autoptr (EmberCallTree) tree = ember_call_tree_new (profile, &filter, 0, NULL);
  g_autoptr (GString) bars = g_string_new (NULL);

  for (guint i = 1; i < tree->n_nodes; i++)
    g_string_append_printf (bars, "%u:%s=%g ", tree->nodes[i].depth, ember_call_tree_name (tree, i),
                            tree->nodes[i].total[0]);
  g_assert_cmpstr (bars->str, ==, "1:main=2 2:parse=2 3:parse=1 3:[libz.so]=1 ");
  g_assert_cmpint (tree->unit, ==, EMBER_UNIT_COUNT);
}

static void
test_samples_compare_as_counts (void)
{
  g_autofree char *path = ember_test_make_database ("nsys-system.sql");
  g_auto (EmberRunResult) result =
      ember_test_cli (NULL, "compare", path, path, "--kind", "sample", "--filter", "parse", NULL);
  const char *row = strstr (result.out, "\nsample ");

  g_assert_nonnull (row);
  ember_assert_contains (row, " 2 ");
  g_assert_null (strstr (row, " ns"));
}

static void
test_drawn_before_zero (void)
{
  g_autoptr (EmberProfile) profile = load ();
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (EmberBlock));

  ember_track_get_blocks (profile->tracks[1], 0, (EmberRange){ -1000, -100 }, 4, blocks);
  g_assert_cmpuint (blocks->len, ==, 1);
  g_assert_cmpint (g_array_index (blocks, EmberBlock, 0).start, ==, -500);
}

static void
test_nothing_but_os_calls (void)
{
  g_autofree char *path = ember_test_make_database (
      "CREATE TABLE StringIds AS SELECT 1 id, 'read' value;"
      "CREATE TABLE OSRT_API AS SELECT 500 start, 700 \"end\", 27 eventClass, 5 globalTid, 1 nameId;");
  g_autoptr (EmberProfile) profile = ember_test_load_file (path);
  g_auto (EmberRunResult) explained = ember_test_cli (NULL, "explain", path, NULL);
  g_auto (EmberRunResult) summed = ember_test_cli (NULL, "summary", path, NULL);

  g_assert_cmpint (profile->span, ==, 200);
  g_assert_cmpuint (profile->n_notes, ==, 0);
  ember_assert_contains (explained.out, "“read” takes 100%");
  ember_assert_contains (summed.err, "--kind os");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/nsys-system/import", test_import);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    g_test_add_data_func (commands[i].name, GUINT_TO_POINTER (i), test_command);
  g_test_add_func ("/nsys-system/flame-of-a-range", test_flame_of_a_range);
  g_test_add_func ("/nsys-system/samples-compare-as-counts", test_samples_compare_as_counts);
  g_test_add_func ("/nsys-system/drawn-before-zero", test_drawn_before_zero);
  g_test_add_func ("/nsys-system/nothing-but-os-calls", test_nothing_but_os_calls);
  return g_test_run ();
}
