/* An importer's remarks stand beside the figures that they bear on, and beside no others. */
#include "ember-drive.h"

#define SLICE(name, start, duration)                                                                                   \
  "{\"ph\":\"X\",\"name\":\"" name "\",\"pid\":1,\"tid\":1,\"ts\":" #start ",\"dur\":" #duration "}"
#define SOUND "[" SLICE ("a", 1, 9) "," SLICE ("a", 20, 9) "]"
#define OVERLAPPING "[" SLICE ("a", 1000, 9000) "," SLICE ("a", 5000, 9000) "]"
#define OVERLAP "overlaps another"

static gboolean
remarks_on (gpointer page, const char *part)
{
  g_autoptr (GPtrArray) remarks = ember_drive_list (page, "EmberRemarks");

  for (guint i = 0; i < remarks->len; i++)
    if (strstr (gtk_label_get_text (ember_drive_find (remarks->pdata[i], "GtkLabel")), part))
      return TRUE;
  return FALSE;
}

static void
test_costs (void)
{
  static const char *const pages[] = { "Summary", "Flame Graph", "Overview" };
  g_autofree char *path = ember_drive_write ("trace.json", OVERLAPPING);

  ember_drive_open (NULL, path);
  g_assert_false (remarks_on (ember_drive_show_page ("Frames"), OVERLAP));
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    g_assert_true (remarks_on (ember_drive_show_page (pages[i]), OVERLAP));

  ember_drive_write_unnoticed (path, SOUND);
  ember_drive_keys ("F5");
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    g_assert_false (remarks_on (ember_drive_show_page (pages[i]), ""));
}

static void
test_comparison (void)
{
  g_autofree char *base = ember_drive_write ("base.json", OVERLAPPING), *next = ember_drive_write ("next.json", SOUND);

  ember_drive_open (base, next);
  g_assert_true (remarks_on (ember_drive_show_page ("Changes"), "base.json: A slice " OVERLAP));
  g_assert_true (remarks_on (ember_drive_show_page ("Flame Graph"), "base.json: A slice " OVERLAP));
  g_assert_false (remarks_on (ember_window, "next.json"));
}

static void
test_gpu (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (
      "[{\"ph\":\"X\",\"cat\":\"gpu_memcpy\",\"name\":\"copy\",\"pid\":0,\"tid\":7,\"ts\":1,\"dur\":9},"
      "{\"ph\":\"X\",\"cat\":\"cuda_profiler_range\",\"name\":\"k\",\"pid\":0,\"tid\":0,\"ts\":1,\"dur\":90}]");
  GPtrArray *documents = ember_documents_new ();

  g_ptr_array_add (documents, ember_document_open (ember_loader_new_for_text (""), profile));
  ember_window_add_tab (ember_window, ember_tab_new (NULL, documents));

  g_assert_true (remarks_on (ember_drive_show_page ("Overview"), "range profiler"));
}

/* Opens @text, alone and then against itself, and looks for @part on the page called @title. Alone, the page may
 * be the picture above the panel, of @page_type. */
static void
check_alone_and_compared (const char *text, const char *page_type, const char *title, const char *part)
{
  g_autofree char *path = ember_drive_write ("profile.csv", text);
  const char *own_title = g_str_equal (title, "Metrics") ? "Kernels" : title;

  ember_drive_open (NULL, path);
  g_assert_true (
      remarks_on (page_type ? ember_drive_find (ember_window, page_type) : ember_drive_show_page (own_title), part));
  ember_drive_open (path, path);
  g_assert_true (remarks_on (g_str_equal (title, "Frames") ? ember_drive_find (ember_window, "EmberFramesChangePage")
                                                           : ember_drive_show_page (title),
                             part));
}

static void
test_frames (void)
{
  check_alone_and_compared ("os,cpu,gpu,ram,kernel,driver,cpuscheduler\na,b,c,1,d,e,f\nfps,frametime,elapsed\n"
                            "100,10,100000000\n90,11.1,200000000\n80,12.5,300000000\n100,10,400000000\n",
                            "EmberFramesPage", "Frames", "samples, not every frame");
}

static void
test_metrics (void)
{
  check_alone_and_compared ("==1== Metric result:\nInvocations Metric Name Metric Description Min Max Avg\n"
                            "Device \"Model (0)\"\n    Kernel: add(float*)\n"
                            "  2  gld_efficiency  Load Efficiency  10.00%  30.00%  20.00%\n"
                            "  2  ipc  Executed IPC  <OVERFLOW>  <OVERFLOW>  <OVERFLOW>\n",
                            NULL, "Metrics", "overflowed");
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/remarks/costs", test_costs },   { "/remarks/comparison", test_comparison }, { "/remarks/gpu", test_gpu },
    { "/remarks/frames", test_frames }, { "/remarks/metrics", test_metrics },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
