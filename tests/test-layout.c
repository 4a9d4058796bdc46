/* What a timeline opens on, how two are paired, and saved views. All profiles here are synthetic. */
#include "analysis/ember-call-tree.h"
#include "ember-test-layout.h"
#include "ember-test-sketch.h"
#include "ember-test-trace.h"
#include "render/ember-activity.h"
#include "render/ember-saved-view.h"

#include <glib/gstdio.h>

#define HOST(category, name, thread, start, length)                                                                    \
  "{'ph':'X','cat':'" category "','name':'" name "','pid':50,'tid':" #thread ",'ts':" #start ",'dur':" #length "},"
#define GPU(category, name, stream, start, length)                                                                     \
  "{'ph':'X','cat':'" category "','name':'" name "','pid':0,'tid':" #stream ",'ts':" #start ",'dur':" #length          \
  ",'args':{'device':0,'stream':" #stream "}},"
#define WORK                                                                                                           \
  GPU ("kernel", "gemm", 7, 10, 10)                                                                                    \
  GPU ("kernel", "relu", 8, 15, 10)                                                                                    \
  GPU ("gpu_memcpy", "Memcpy HtoD", 7, 30, 5)                                                                          \
  GPU ("gpu_memcpy", "Memcpy DtoH", 7, 40, 5) GPU ("kernel", "ncclKernel_AllReduce", 9, 50, 5)
#define PYTHON                                                                                                         \
  HOST ("python_function", "runpy.py(1): run", 3, 1, 100)                                                              \
  HOST ("python_function", "train.py(1): main", 3, 1, 100)                                                             \
  HOST ("python_function", "nn.Module: Linear_0", 3, 2, 50)                                                            \
  HOST ("python_function", "linear.py(1): forward", 3, 3, 40) HOST ("cpu_op", "aten::mm", 3, 4, 30)

static EmberLayout *
lay_out (const char *events)
{
  g_autofree char *quoted = g_strdup_printf ("[%.*s]", (int) strlen (events) - 1, events),
                  *text = ember_test_requote (quoted);
  g_autoptr (EmberProfile) profile = ember_test_load (text);
  EmberLayout *layout = ember_layout_new (profile);

  ember_layout_set_unit (layout, 16);
  return layout;
}

static void
assert_bands (const EmberLayout *layout, const char *expected)
{
  g_autofree char *bands = ember_test_list_bands (layout);

  g_assert_cmpstr (bands, ==, expected);
}

static guint32
find_slice (const EmberProfile *profile, const char *name)
{
  for (guint32 id = 0; id < profile->n_slices; id++)
    if (g_str_equal (ember_profile_name (profile, ember_profile_slice (profile, id)->name), name))
      return id;
  g_error ("There is no %s", name);
}

static void
assert_place (const EmberLayout *layout, const char *name, const char *title, guint row)
{
  guint32 id = find_slice (layout->profile, name);
  const EmberBand *band = ember_layout_find_slice (layout, id);

  g_assert_cmpstr (band->lane->title, ==, title);
  g_assert_cmpuint (ember_layout_find_row (layout, band->lane, id), ==, row);
}

static void
test_merged_rows (void)
{
  g_autoptr (EmberLayout) layout = lay_out (WORK);

  assert_bands (layout, "GPU 0|Compute|Communication|Uploads|Downloads|Streams");
  assert_place (layout, "gemm", "Compute", 0);
  assert_place (layout, "relu", "Compute", 1);
  assert_place (layout, "ncclKernel_AllReduce", "Communication", 0);
  assert_place (layout, "Memcpy HtoD", "Uploads", 0);
  assert_place (layout, "Memcpy DtoH", "Downloads", 0);
}

static void
test_python_folds (void)
{
  g_autoptr (EmberLayout) layout = lay_out (PYTHON), plain = lay_out (HOST ("python_function", "a.py(1): f", 3, 1, 9));
  guint32 frame = find_slice (layout->profile, "linear.py(1): forward");

  assert_place (layout, "nn.Module: Linear_0", "Thread 3", 0);
  assert_place (layout, "aten::mm", "Thread 3", 1);
  g_assert_null (ember_layout_find_slice (layout, frame));
  ember_layout_expose (layout, layout->profile->tracks[0], frame);
  assert_place (layout, "aten::mm", "Thread 3", 4);
  assert_place (plain, "a.py(1): f", "Thread 3", 0);
}

static void
test_bootstrap (void)
{
  g_autoptr (EmberLayout) layout = lay_out (PYTHON);
  EmberFilter filter = EMBER_FILTER_INIT;
  g_autoptr (EmberCallTree) tree = ember_call_tree_new (layout->profile, &filter, 0, NULL);

  /* main() has time of its own. */
  g_assert_cmpstr (ember_call_tree_name (tree, tree->nodes[0].first_child), ==, "train.py(1): main");
  g_assert_cmpfloat (tree->nodes[0].total[0], ==, 100000);
  filter.skips_bootstrap = TRUE;

  /* Where only the operator weighs, every frame is shared. */
  g_auto (EmberFilter) operators = EMBER_FILTER_INIT;
  ember_filter_set_text (&operators, "aten", FALSE, NULL);

  g_autoptr (EmberCallTree) narrow = ember_call_tree_new (layout->profile, &operators, 0, NULL);
  g_assert_cmpuint (narrow->depth, ==, 2);
  g_assert_true (g_str_has_prefix (ember_call_tree_name (narrow, narrow->nodes[0].first_child), "nn.Module"));

  g_autoptr (EmberMatcher) matcher = ember_matcher_new (layout->profile, &filter);
  for (guint32 id = 0; id < layout->profile->n_slices; id++)
    g_assert_cmpint (ember_matcher_accepts (matcher, (EmberItem[]){ ember_item_of_id (layout->profile, id) }), ==,
                     id != find_slice (layout->profile, "runpy.py(1): run"));
}

static void
test_quiet_tracks (void)
{
  g_autoptr (GString) events = g_string_new (HOST ("cpu_op", "blip", 4, 5, 1) HOST (
      "cpu_op", "long", 5, 5,
      900) "{'ph':'X','cat':'Trace','name':'PyTorch Profiler (0)','pid':'Spans','tid':'PyTorch Profiler','ts':1,'dur':999},");

  for (guint i = 0; i < 200; i++)
    g_string_append_printf (events, "{'ph':'X','name':'f','pid':50,'tid':3,'ts':%u,'dur':4},", 1 + 5 * i);

  g_autoptr (EmberLayout) layout = lay_out (events->str);
  assert_bands (layout, "Process 50|Thread 3|Thread 5|Quiet tracks|Spans");
}

static void
test_work (void)
{
  static const struct
  {
    const char *sketch;
    EmberRange work;
  } cases[] = {
    { "api 0 9000 cudaFree|kernel 9000 100 a|kernel 9110 100 a", { 9000, 9210 } },
    { "api 0 9000 cudaFree|kernel 500 1 warm_up|kernel 9000 100 a|memcpy 9105 1 back", { 9000, 9106 } },
    { "api 0 100 cudaFree|kernel 100 100 a", { 0, 0 } },
    { "range 0 9200 ProfilerStep#1|kernel 9000 100 a", { 0, 0 } },
    { "op 0 9000 a", { 0, 0 } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (EmberProfile) profile = ember_test_sketch (cases[i].sketch);
      EmberRange expected = cases[i].work.end ? cases[i].work : EMBER_ALL_TIME;

      g_assert_cmpint (ember_get_activity (profile)->work.start, ==, expected.start);
      g_assert_cmpint (ember_get_activity (profile)->work.end, ==, expected.end);
    }
}

static void
test_outline (void)
{
  g_autoptr (EmberLayout) layout = lay_out (PYTHON);
  EmberLane *lane = ember_test_find_band (layout, "Thread 3")->lane;
  EmberLaneState state = { .is_collapsed = TRUE, .shows_python = TRUE, .scale = 1, .keeps_outline = TRUE };

  ember_layout_set_state (layout, lane, state);
  g_assert_cmpuint (ember_layout_find_lane (layout, lane)->n_rows, ==, 2);
  g_assert_cmpfloat (ember_layout_find_lane (layout, lane)->row_height, ==, layout->unit);
  ember_layout_toggle_collapsed (layout, lane);
  g_assert_cmpuint (ember_layout_find_lane (layout, lane)->n_rows, ==, 5);
}

static void
test_pairing (void)
{
  g_autoptr (EmberLayout) base =
      lay_out (GPU ("kernel", "a", 7, 1, 9) GPU ("gpu_memcpy", "Memcpy HtoD", 7, 20, 5) HOST ("cpu_op", "f", 3, 1, 9));
  g_autoptr (EmberLayout) next = lay_out (GPU ("kernel", "a", 7, 1, 9) GPU ("kernel", "b", 8, 2, 9) GPU (
      "gpu_memcpy", "Memcpy DtoH", 7, 20, 5) HOST ("cpu_op", "f", 4, 1, 9));

  ember_layout_pair (base, next);
  assert_bands (base, "GPU 0|Compute|Uploads|(Downloads)|Streams|Process 50|Thread 3");
  ember_layout_toggle_collapsed (next, ember_test_find_band (next, "Streams")->lane);
  assert_bands (next, "GPU 0|Compute|(Uploads)|Downloads|Streams|Stream 7|Stream 8|Process 50|Thread 4");
  g_assert_cmpuint (ember_layout_count_bands (base), ==, ember_layout_count_bands (next));
  for (guint i = 0; i < ember_layout_count_bands (base); i++)
    g_assert_cmpfloat (ember_layout_get_band (base, i)->y, ==, ember_layout_get_band (next, i)->y);
  ember_layout_unpair (base);
  assert_bands (base, "GPU 0|Compute|Uploads|Streams|Stream 7|Process 50|Thread 3");
}

/* The file is as version 1 wrote it. It must not be changed to suit the code. */
static void
test_stored_view (void)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "views", "version-1.emberview", NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GKeyFile) view = ember_saved_view_read (path, &error), again = ember_saved_view_new ();
  g_autoptr (EmberLayout) layout = lay_out (WORK PYTHON);
  g_autoptr (GArray) bookmarks = ember_bookmarks_new ();
  EmberTimeline timeline = { layout, .bookmarks = bookmarks };
  const EmberRange bounds = { 0, layout->profile->span };

  g_assert_no_error (error);
  for (guint round = 0; round < 2; round++)
    {
      ember_saved_view_apply (round ? again : view, EMBER_VIEW_PROFILE, &timeline, bounds);
      ember_saved_view_add_bookmarks (round ? again : view, EMBER_VIEW_PROFILE, bookmarks);
      assert_bands (layout,
                    "Downloads|Process 50|Thread 3|GPU 0|Compute|Communication|Streams|Stream 7|Stream 8|Stream 9");
      assert_place (layout, "aten::mm", "Thread 3", 4);
      g_assert_cmpfloat (ember_test_find_band (layout, "Compute")->row_height, ==, 34);
      g_assert_cmpint (timeline.viewport.start, ==, -500);
      g_assert_cmpfloat (timeline.viewport.length, ==, 60500);
      g_assert_cmpint (timeline.range.end, ==, 19000);
      g_assert_cmpfloat (layout->names_width, ==, 14);
      g_assert_cmpuint (bookmarks->len, ==, 2);
      g_assert_cmpstr (g_array_index (bookmarks, EmberBookmark, 1).note, ==, "after the run;\n= é");
      ember_saved_view_put (again, EMBER_VIEW_PROFILE, &timeline, bounds);
    }
}

static void
test_edited_view (void)
{
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL), *path = g_build_filename (folder, "v.emberview", NULL);

  g_assert_true (g_file_set_contents (
      path, "[Emberline View]\nVersion=1 \n[Profile]\nFiles=A.json; \nFrom=2us\t\nZoom=Times \nMerged=True\n", -1,
      NULL));

  g_autoptr (GKeyFile) view = ember_saved_view_read (path, NULL);
  g_assert_nonnull (view);

  g_auto (GStrv) files = g_key_file_get_string_list (view, EMBER_VIEW_PROFILE, "Files", NULL, NULL);
  g_assert_cmpstrv (files, ((const char *[]){ "A.json", NULL }));
  g_assert_cmpint (ember_saved_view_get_time (view, EMBER_VIEW_PROFILE, "From"), ==, 2000);
  g_assert_true (g_key_file_get_boolean (view, EMBER_VIEW_PROFILE, "Merged", NULL));
  g_assert_no_errno (g_unlink (path));
  g_assert_no_errno (g_rmdir (folder));
}

static void
test_damaged_views (void)
{
#define NOTE "[Profile Bookmark 1]\nFrom=5ns\nNote=keep me\n"
  static const char *const cases[][2] = {
    { "[Emberline View]\nVersion=2\n" NOTE, "newer Emberline" },
    { NOTE, "no saved view" },
    { "[Emberline View]\nVersion=1\n\xff\xfe\n" NOTE, "neither a [group]" },
    { "[Emberline View]\nVersion=1\n[Profile]\nFrom=soon\n" NOTE, "“From” under [Profile]" },
    { "[Emberline View]\nVersion=1\n[Profile Track 1]\nHeight=nan\n" NOTE, "“Height”" },
    { "[Emberline View]\nVersion=1\n[Profile]\nZoom=in\n" NOTE, "first, whole, times" },
  };
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL), *path = g_build_filename (folder, "v.emberview", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GArray) bookmarks = ember_bookmarks_new ();

      g_assert_true (g_file_set_contents (path, cases[i][0], -1, NULL));
      g_assert_null (ember_saved_view_read (path, &error));
      ember_assert_contains (error->message, cases[i][1]);

      g_autoptr (GKeyFile) rest = ember_saved_view_salvage (path);
      ember_saved_view_add_bookmarks (rest, EMBER_VIEW_PROFILE, bookmarks);
      g_assert_cmpuint (ember_bookmarks_find (bookmarks, (EmberRange){ 5, 5 }, "keep me"), ==, 0);
    }
  g_assert_no_errno (g_unlink (path));
  g_assert_no_errno (g_rmdir (folder));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/layout/merged-rows", test_merged_rows);
  g_test_add_func ("/layout/python-folds", test_python_folds);
  g_test_add_func ("/layout/bootstrap", test_bootstrap);
  g_test_add_func ("/layout/quiet-tracks", test_quiet_tracks);
  g_test_add_func ("/layout/work", test_work);
  g_test_add_func ("/layout/outline", test_outline);
  g_test_add_func ("/layout/pairing", test_pairing);
  g_test_add_func ("/saved-view/version-1", test_stored_view);
  g_test_add_func ("/saved-view/edited", test_edited_view);
  g_test_add_func ("/saved-view/damaged", test_damaged_views);
  return g_test_run ();
}
