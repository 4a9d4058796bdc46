/* The Kernels and Memory pages, and the roofline. All inputs are synthetic. */
#include "app/views/ember-roofline-view.h"
#include "ember-drive.h"
#include "ember-test-allocations.h"
#include "ember-test-trace.h"

static const char measured[] =
    "ID,Process Name,Host Name,Kernel Name,Block Size,Grid Size,Device,CC,Metric Name,Metric Unit,Metric Value\n"
    "0,a,h,slow,256,800,0,8.0,Duration,us,90\n"
    "0,a,h,slow,256,800,0,8.0,Memory Throughput,%,85\n"
    "0,a,h,slow,256,800,0,8.0,Compute (SM) Throughput,%,20\n"
    "0,a,h,slow,256,800,0,8.0,Registers Per Thread,,128\n"
    "0,a,h,slow,256,800,0,8.0,Static Shared Memory Per Block,byte/block,0\n"
    "0,a,h,slow,256,800,0,8.0,dram_utilization,level,8\n"
    "1,a,h,quick,256,800,0,8.0,Duration,us,10\n";

static gpointer
open_page (const char *text)
{
  g_autofree char *path = ember_drive_write ("profile", text);

  ember_drive_open (NULL, path);
  return ember_drive_show_page ("Kernels");
}

static void
test_only_metrics (void)
{
  g_autofree char *path = ember_drive_write ("profile", "ID,Process Name,Host Name,Kernel Name,Metric Name,Metric Unit,"
                                                        "Metric Value\n0,a,h,slow,Memory Throughput,%,85\n");

  ember_drive_open (NULL, path);
  ember_drive_find (ember_window, "EmberKernelsPage");
  g_assert_false (ember_drive_shows ("Flame Graph"));
}

static void
test_sheet (void)
{
  gpointer page = open_page (measured);

  ember_drive_find_text (page, "Bound by memory.");
  ember_drive_find_text (page, "Registers limit occupancy to 25.0%.");
  g_assert_true (ember_drive_shows ("At most 80 registers"));
  g_assert_true (ember_drive_shows ("keeps a unit busy already"));
  ember_drive_click (ember_drive_find_cell (ember_drive_find (page, "EmberTableView"), 1, "total"));
  EMBER_WAIT_UNTIL (ember_drive_shows ("What bounds it is unknown"));
  g_assert_true (ember_drive_shows ("lacks this kernel’s block size, registers or shared memory"));
}

static void
test_metrics (void)
{
  gpointer pane = ember_drive_find (open_page (measured), "EmberKernelPane");

  ember_drive_press (pane, "Metrics");

  EmberTableView *table = ember_drive_find (pane, "EmberTableView");
  g_assert_cmpstr (ember_drive_column (table, "topic"), ==, "Utilization,Utilization,Utilization,Launch,Launch,Launch");
  ember_drive_click (ember_drive_find (pane, "GtkSearchEntry"));
  ember_drive_type ("own memory");
  EMBER_WAIT_UNTIL (g_str_equal (ember_drive_column (table, "name"), "dram_utilization"));
}

static void
test_rocm (void)
{
  open_page (
      "{\"deviceProperties\":[{\"id\":0,\"name\":\"AMD Model\",\"warpSize\":64}],\"traceEvents\":["
      "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"k\",\"pid\":0,\"tid\":1,\"ts\":1,\"dur\":5,\"args\":{\"device\":0}}]}");
  EMBER_WAIT_UNTIL (ember_drive_shows ("NVIDIA GPUs only"));
  g_assert_false (ember_drive_shows ("nvprof"));
}

static void
test_from_the_details (void)
{
  g_autofree char *path = ember_drive_write (
      "counted.json",
      "[{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"k\",\"pid\":0,\"tid\":1,\"ts\":1,\"dur\":5,\"args\":{\"device\":0}},"
      "{\"ph\":\"X\",\"cat\":\"cuda_profiler_range\",\"name\":\"k\",\"pid\":0,\"tid\":0,\"ts\":1,\"dur\":5,\"args\":{\"dram__bytes.sum\":64}}]");
  guint32 kernel = 0;

  ember_drive_open (NULL, path);
  while (ember_profile_slice (ember_drive_timeline ().layout->profile, kernel)->kind != EMBER_KIND_KERNEL)
    kernel++;
  ember_document_select (ember_drive_document (1), kernel, EMBER_SHOW_IN_PLACE);
  ember_drive_settle ();
  ember_drive_press (ember_window, "Look Inside the Kernel");
  ember_drive_find (ember_window, "EmberKernelPane");
}

static void
test_timeline (void)
{
  ember_drive_open_trace (3);

  EmberTableView *list = ember_drive_find (ember_drive_show_page ("Kernels"), "EmberTableView");
  g_assert_cmpstr (ember_drive_column (list, "short_name"), ==, "gemm,relu");
  ember_drive_at (ember_drive_find_cell (list, 1, "total"), 8, 8, "click --repeat 2 --delay 20 1");
  EMBER_WAIT_UNTIL (ember_drive_timeline ().lit);
  g_assert_cmpuint (ember_drive_timeline ().lit->ids->len, ==, 3);
  ember_document_select (ember_drive_document (1), ember_drive_timeline ().selected - 1, EMBER_SHOW_IN_PLACE);
  g_assert_cmpuint (ember_table_view_get_selected (list), ==, 0);
}

static void
test_stored_page (void)
{
  g_settings_set_string (ember_settings (), "panel-page", "metrics");
  ember_drive_open_trace (1);
  g_assert_true (gtk_widget_get_mapped (ember_drive_find (ember_window, "EmberKernelsPage")));
}

static void
open_allocations (void)
{
  g_autofree char *text = ember_test_requote (EMBER_TEST_ALLOCATIONS (500, 1700));
  g_autofree char *path = ember_drive_write ("trace.json", text);

  ember_drive_open (NULL, path);
}

static void
test_roofline (void)
{
  EmberRect dot;

  open_allocations ();
  ember_drive_show_page ("Summary");
  ember_drive_choose_view ("Roofline");
  g_assert_true (ember_drive_shows ("the best that this profile reached"));

  EmberRooflineView *picture = ember_drive_find (ember_window, "EmberRooflineView");
  const EmberRoofline roofline = ember_roofline_view_get_roofline (picture);
  g_assert_true (ember_roofline_locate (&roofline, 0, &dot));
  ember_drive_at (picture, dot.x + dot.width / 2, dot.y + dot.height / 2, "click 1");
  g_assert_cmpstr (ember_document_get_lit_title (ember_drive_document (1)), ==, "aten::mm [[10, 1000], [1000, 1000]]");
  g_assert_cmpuint (ember_drive_timeline ().lit->ids->len, ==, 2);
  ember_drive_press (ember_window, "Peak TFLOP/s");
  ember_drive_type ("1000");
  EMBER_WAIT_UNTIL (ember_drive_shows ("arithmetic was given"));
}

static void
test_memory (void)
{
  open_allocations ();
  ember_document_set_viewport (ember_drive_document (1), ember_viewport_fit ((EmberRange){ 0, 100000 }, 0));
  ember_drive_settle ();

  const EmberTimeline timeline = ember_drive_timeline ();
  const EmberProfile *profile = ember_document_get_profile (ember_drive_document (1));
  const EmberTrack *counter = profile->tracks[profile->n_tracks - 1];
  const EmberRect band = ember_timeline_locate_band (&timeline, ember_layout_find (timeline.layout, counter));
  g_assert_true (counter->counts_bytes);
  ember_drive_at (ember_drive_find (ember_window, "EmberTimelineView"),
                  ember_x_of (&timeline.viewport, ember_timeline_areas (&timeline).ruler, 20000),
                  band.y + band.height / 2, "click 1");

  gpointer page = ember_drive_find (ember_window, "EmberMemoryPage");
  EmberTableView *table = ember_drive_find (page, "EmberTableView");
  ember_drive_find_text (page, "1.46 KiB");
  g_assert_cmpstr (ember_drive_column (table, "operator"), ==, "aten::linear");
  ember_drive_press (page, "Back to the Peak");
  g_assert_cmpstr (ember_drive_column (table, "operator"), ==, "aten::add,aten::linear");
  ember_drive_click (ember_drive_find_cell (table, 0, "blocks"));
  g_assert_cmpstr (ember_profile_name (profile, ember_profile_slice (profile, ember_drive_timeline ().selected)->name),
                   ==, "aten::add");
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/kernels/from-the-details", test_from_the_details },
    { "/kernels/sheet", test_sheet },
    { "/kernels/only-metrics", test_only_metrics },
    { "/kernels/metrics", test_metrics },
    { "/kernels/rocm", test_rocm },
    { "/kernels/timeline", test_timeline },
    { "/kernels/stored-page", test_stored_page },
    { "/kernels/roofline", test_roofline },
    { "/kernels/memory", test_memory },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
