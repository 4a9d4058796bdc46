/* Grouping, filtering and finding by fields and arguments. */
#include "ember-drive.h"

#include "app/pages/ember-page.h"
#include "app/pages/ember-panel.h"
#include "app/pages/ember-report-page.h"
#include "report/ember-summary-table.h"

/* A synthetic trace of two steps. In each, "aten::mm" launches 300 µs with one shape and 100 µs with another inside
 * the module Linear_0, "aten::relu" launches 50 µs, and no operator owns a copy of 20 µs. */
static char *
write_model_trace (const char *name, guint relu_us)
{
  const struct
  {
    const char *category, *name;
    guint start, duration, launch;
    const char *arguments;
  } events[] = {
    { "user_annotation", "ProfilerStep#%u", 0, 990 },
    { "python_function", "model.py(7): forward", 5, 400 },
    { "python_function", "nn.Module: Linear_0", 10, 200 },
    { "cpu_op", "aten::mm", 20, 40, 0, "\"Input Dims\": [[64, 32], [32, 8]]" },
    { "cuda_runtime", "cudaLaunchKernel", 30, 10, 1 },
    { "kernel", "gemm", 100, 300, 1, "\"tile\": \"wide\"" },
    { "cpu_op", "aten::mm", 70, 40, 0, "\"Input Dims\": [[4, 4], [4, 4]]" },
    { "cuda_runtime", "cudaLaunchKernel", 80, 10, 2 },
    { "kernel", "gemm", 400, 100, 2, "\"tile\": \"narrow\"" },
    { "cpu_op", "aten::relu", 300, 40 },
    { "cuda_runtime", "cudaLaunchKernel", 310, 10, 3 },
    { "kernel", "relu", 500, relu_us, 3 },
    { "user_annotation", "wait, op_id = %u", 600, 30 },
    { "gpu_memcpy", "Memcpy DtoH", 900, 20, 4 },
  };
  g_autoptr (GString) text = g_string_new ("{\"traceEvents\": [");

  for (guint step = 1; step <= 2; step++)
    for (guint i = 0; i < G_N_ELEMENTS (events); i++)
      {
        gboolean is_on_gpu = g_str_equal (events[i].category, "kernel") || g_str_has_prefix (events[i].category, "gpu");
        g_autoptr (GString) label = g_string_new (events[i].name);

        g_string_replace (label, "%u", step == 1 ? "1" : "2", 1);
        g_string_append_printf (text, "{\"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s\", \"ts\": %u, \"dur\": %u, %s",
                                events[i].category, label->str, step * 1000 + events[i].start, events[i].duration,
                                is_on_gpu ? "\"pid\": 0, \"tid\": 7, \"args\": {\"device\": 0, \"stream\": 7, "
                                          : "\"pid\": 99, \"tid\": 99, \"args\": {");
        if (events[i].launch)
          g_string_append_printf (text, "\"correlation\": %u, ", step * 10 + events[i].launch);
        g_string_append_printf (text, "%s}},\n", events[i].arguments ? events[i].arguments : "\"plain\": true");
      }
  return ember_drive_write (name, g_string_append (g_string_truncate (text, text->len - 2), "]}")->str);
}

static void
open_model (void)
{
  g_autofree char *path = write_model_trace ("model.json", 50);

  ember_drive_open (NULL, path);
}

static GtkEditable *
focus_filter (void)
{
  GtkEditable *entry = ember_drive_find (ember_drive_find (ember_window, "EmberQueryBar"), "GtkSearchEntry");

  ember_drive_click (entry);
  ember_drive_keys ("ctrl+a");
  return entry;
}

static void
assert_cell (guint row, const char *id, const char *text)
{
  gtk_test_accessible_assert_property (GTK_ACCESSIBLE (ember_drive_find_cell (ember_drive_table (), row, id)),
                                       GTK_ACCESSIBLE_PROPERTY_LABEL, text);
}

static void
test_presets (void)
{
  static const struct
  {
    const char *view, *column, *values, *totals;
  } views[] = {
    { "By Module", "module", "Linear_0,–", "800.0 µs,140.0 µs" },
    { "By Phase", "phase", "forward,other,–", "800.0 µs,100.0 µs,40.00 µs" },
    { "By Source", "source", "model.py(7): forward,–", "900.0 µs,40.00 µs" },
    { "By Operator and Shape", "shape", "[[64, 32], [32, 8]],[[4, 4], [4, 4]],–,–",
      "600.0 µs,200.0 µs,100.0 µs,40.00 µs" },
    { "By Operator", "operator", "aten::mm,aten::relu,–", "800.0 µs,100.0 µs,40.00 µs" },
  };

  open_model ();
  for (guint i = 0; i < G_N_ELEMENTS (views); i++)
    {
      ember_drive_choose_view (views[i].view);
      g_assert_cmpstr (ember_drive_values (views[i].column), ==, views[i].values);
      g_assert_cmpstr (ember_drive_values ("total"), ==, views[i].totals);
    }
  assert_cell (2, "operator", "(no operator)");
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 0, "calls"));
  g_assert_cmpstr (ember_document_get_lit_title (ember_drive_document (1)), ==, "aten::mm");
  g_assert_cmpuint (ember_drive_timeline ().lit->ids->len, ==, 4);
  ember_drive_keys ("e");
  assert_cell (1, "operator", "at 100 µs on Stream 7");
}

static void
test_only_suitable_presets (void)
{
  ember_drive_open_trace (2);
  ember_drive_press (ember_window, "GPU Activities");
  ember_drive_find_text (ember_window, "By Operator");
  g_assert_false (ember_drive_shows ("By Module"));
  g_assert_false (ember_drive_shows ("Ranges"));
  ember_drive_keys ("Escape");
}

static void
test_host_rows (void)
{
  open_model ();
  ember_drive_choose_view ("Ranges");
  g_assert_cmpstr (ember_drive_values ("name"), ==, "ProfilerStep,wait");
  g_assert_cmpstr (ember_drive_values ("gpu"), ==, "900.0 µs,0 ns");
  ember_drive_find_text (ember_drive_table (), "GPU time");
  ember_drive_find_text (ember_drive_table (), "Name");
  ember_drive_choose_view ("Hotspots");
  ember_assert_contains (ember_drive_values ("name"), ",wait,");
}

static void
test_group_by_argument (void)
{
  open_model ();
  ember_drive_press (ember_window, "Then group by: Name");
  ember_drive_press (ember_window, "No Subgroups");
  ember_drive_press (ember_window, "Group by: Kind");
  g_assert_false (ember_drive_shows ("Start"));
  ember_drive_type ("til");
  ember_drive_keys ("Return");
  g_assert_cmpstr (ember_drive_values ("arg:tile"), ==, "wide,narrow,–");

  /* The focus is back on the button. */
  ember_drive_keys ("space");
  ember_drive_type ("arg:Input Dims.0.0");
  ember_drive_keys ("Return");
  g_assert_cmpstr (ember_drive_values ("arg:Input Dims.0.0"), ==, "64,4,–");
}

static void
test_conditions (void)
{
  open_model ();
  focus_filter ();
  ember_drive_type ("gem; duration<200us");
  EMBER_WAIT_UNTIL (g_str_equal (ember_drive_values ("total"), "200.0 µs"));
  ember_drive_type ("x");
  EMBER_WAIT_UNTIL (ember_drive_shows ("“200usx” is no number")
                    && g_str_equal (ember_drive_values ("total"), "800.0 µs"));
  focus_filter ();
  ember_drive_type ("durtion>1");
  EMBER_WAIT_UNTIL (ember_drive_shows ("“durtion” is no field"));
  g_assert_false (ember_drive_shows ("is no number"));
  focus_filter ();
  ember_drive_type ("kind=api");
  EMBER_WAIT_UNTIL (g_str_equal (ember_drive_values ("name"), "cudaLaunchKernel"));
}

static void
test_completion (void)
{
  open_model ();

  GtkEditable *entry = focus_filter ();
  ember_drive_type ("oper");
  ember_drive_keys ("Tab");
  g_assert_cmpstr (gtk_editable_get_text (entry), ==, "operator=");
  ember_drive_keys ("Down Return");
  g_assert_cmpstr (gtk_editable_get_text (entry), ==, "operator=aten::mm");
  g_assert_null (ember_find_widget (GTK_WIDGET (ember_window), GTK_TYPE_POPOVER));
  ember_drive_type ("; til");
  ember_drive_press (ember_window, "arg:tile");
  ember_drive_press (ember_window, "narrow");
  g_assert_cmpstr (gtk_editable_get_text (entry), ==, "operator=aten::mm; arg:tile=narrow");
  EMBER_WAIT_UNTIL (g_str_equal (ember_drive_values ("total"), "200.0 µs"));

  ember_drive_type (";");
  ember_drive_keys ("Down");
  ember_drive_find_text (ember_window, "module");
  ember_drive_keys ("Escape");
  g_assert_null (ember_find_widget (GTK_WIDGET (ember_window), GTK_TYPE_POPOVER));
}

static void
find (const char *typed)
{
  ember_drive_keys ("ctrl+f");
  ember_drive_type (typed);
  EMBER_WAIT_UNTIL (g_strcmp0 (ember_document_get_lit_title (ember_drive_document (1)), typed) == 0);
}

static void
test_find (void)
{
  open_model ();
  find ("NARROW");
  g_assert_cmpuint (ember_drive_timeline ().lit->ids->len, ==, 2);
  find ("[64, 32]; step=2");
  g_assert_cmpuint (ember_drive_timeline ().lit->ids->len, ==, 1);
  find ("phase=sideways");
  g_assert_true (ember_drive_shows ("phase is never “sideways”"));

  ember_drive_keys ("Return l");
  g_assert_true (ember_document_shows_whole_path (ember_drive_document (1)));
}

/* The line may be scrolled out of sight, so this goes by the keys. */
static void
use_value (const char *label, const char *item)
{
  g_autofree char *name = g_strconcat ("Group or filter by ", label, NULL);

  gtk_widget_grab_focus (ember_drive_find_text (ember_window, name));
  ember_drive_keys ("space");
  ember_drive_press (ember_window, item);
}

static void
test_details (void)
{
  static const char *const values[] = { "aten::mm",       "[[4, 4], [4, 4]]", "Linear_0", "model.py(7): forward",
                                        "ProfilerStep#1", "forward" };

  open_model ();
  ember_drive_choose_view ("All");
  ember_drive_show_page ("Overview");
  find ("narrow");
  ember_drive_keys ("Return");
  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    ember_drive_find_text (ember_drive_find (ember_window, "EmberDetailsPane"), values[i]);
  use_value ("Module", "Group by This");
  g_assert_cmpstr (ember_drive_values ("module"), ==, "Linear_0,–");
  use_value ("Shape", "Filter by This");
  g_assert_cmpstr (ember_drive_values ("total"), ==, "200.0 µs");

  /* An operator is no GPU work, so the view turns to its class. */
  ember_drive_press (ember_window, "Go to Operator");
  use_value ("Input Dims", "Filter by This");
  ember_drive_find_text (ember_window, "View: Host Operations");
  g_assert_cmpstr (ember_drive_values ("total"), ==, "80.00 µs");

  ember_drive_show_page ("Events");
  use_value ("Step", "Filter by This");
  g_assert_cmpuint (ember_table_count_rows (ember_table_view_get_table (ember_drive_table ())), ==, 13);
}

static void
test_event_columns (void)
{
  open_model ();
  ember_drive_show_page ("Events");
  ember_drive_press (ember_window, "Add Column");
  ember_drive_type ("module");
  ember_drive_keys ("Return");
  ember_drive_press (ember_window, "Add Column");
  ember_drive_type ("tile");
  ember_drive_keys ("Return");
  focus_filter ();
  ember_drive_type ("kind=kernel; step=1");
  EMBER_WAIT_UNTIL (g_str_equal (ember_drive_values ("arg:tile"), "wide,narrow,–"));
  assert_cell (0, "module", "Linear_0");

  ember_drive_keys ("ctrl+w");
  open_model ();
  ember_drive_find_text (ember_drive_table (), "Module");
  g_assert_false (ember_drive_shows ("tile"));
}

static void
test_changes (void)
{
  g_autofree char *base = write_model_trace ("base.json", 50), *next = write_model_trace ("next.json", 250);

  ember_drive_open (base, next);
  ember_drive_show_page ("Changes");
  ember_drive_choose_view ("By Operator");
  g_assert_true (g_str_has_prefix (ember_drive_values ("operator"), "aten::relu,"));
  focus_filter ();
  ember_drive_type ("module=Linear_0");
  EMBER_WAIT_UNTIL (g_str_equal (ember_drive_values ("operator"), "aten::mm"));
}

static const EmberRule *
save_gate (gpointer editor, const char *name)
{
  ember_drive_press (editor, "Save");
  EMBER_WAIT_UNTIL (!ember_drive_peek_dialog ());
  ember_drive_focus (ember_window);
  return ember_gatekeeper_find_rule (ember_tab_get_gates (ember_drive_tab ()), name);
}

static void
test_budget (void)
{
  open_model ();
  ember_drive_choose_view ("By Operator");
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 0, "calls"));
  ember_drive_keys ("ctrl+b");

  const EmberRule *rule = save_gate (ember_drive_find_dialog ("EmberGateEditor"), "aten::mm");
  g_assert_cmpstr (rule->values[EMBER_KEY_WHERE], ==, "operator=aten::mm");
  g_assert_cmpstr (rule->values[EMBER_KEY_AT_MOST], ==, "880.0 µs");

  ember_drive_show_page ("Summary");
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 0, "calls"));
  ember_drive_keys ("ctrl+b");

  gpointer editor = ember_drive_find_dialog ("EmberGateEditor");
  ember_drive_press (editor, "All together");
  ember_drive_type ("tile");
  ember_drive_keys ("Return");
  ember_drive_find_text (editor, "In this profile: 600.0 µs  ·  Pass  ·  wide");
  rule = save_gate (editor, "aten::mm");
  g_assert_cmpstr (rule->values[EMBER_KEY_WHERE], ==, "operator=aten::mm");
  g_assert_cmpstr (rule->values[EMBER_KEY_EACH], ==, "arg:tile");
}

static void
test_steps (void)
{
  g_settings_set_uint (ember_settings (), "frames-measure", 1);
  open_model ();

  gpointer page = ember_drive_show_page ("Steps");
  ember_drive_find_text (page, "Slowest");
  g_assert_false (ember_drive_shows ("FPS"));
  g_assert_false (ember_drive_shows ("Frames"));
}

static EmberTable *
list_kernels (const EmberProfile *profile, const EmberQuery *asked, const EmberReportOptions *options,
              GCancellable *cancellable)
{
  EmberQuery query = {
    asked->filter, { options->switches ? &ember_field_shape : &ember_field_name }, 1, &ember_field_total
  };

  query.filter.kinds = EMBER_KINDS (EMBER_KIND_KERNEL);

  g_autoptr (EmberSummary) summary = ember_summarize (profile, &query, cancellable);
  return summary ? ember_summary_table_new (summary, FALSE) : NULL;
}

static char *
choose_kernels (const EmberTable *table, guint row, EmberFilter *members)
{
  const EmberSummary *summary = ember_table_get_data (table);

  *members = ember_summary_get_members (summary, &summary->rows[row]);
  return ember_summary_describe (summary, &summary->rows[row]);
}

/* A descriptor is all that a plain page takes. */
static void
test_report_page (void)
{
  static const EmberReport report = { "trial",          "",
                                      list_kernels,     .switches = { { "shapes", "Split by shape", "Shapes" } },
                                      .title = "Trial", .choose_members = choose_kernels };

  open_model ();

  EmberGatekeeper *gates = ember_page_get_gates (ember_drive_show_page ("Summary"));
  ember_panel_add_page (ember_drive_find (ember_window, "EmberPanel"),
                        ember_page_new (ember_report_page_get_type_for (&report), ember_drive_document (1), gates));

  GtkWidget *page = ember_drive_show_page ("Trial");
  g_assert_cmpstr (ember_drive_values ("total"), ==, "800.0 µs,100.0 µs");
  ember_drive_press (page, "Shapes");
  g_assert_cmpstr (ember_drive_values ("total"), ==, "600.0 µs,200.0 µs,100.0 µs");
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 1, "calls"));
  g_assert_cmpstr (ember_document_get_lit_title (ember_drive_document (1)), ==, "[[4, 4], [4, 4]]");
  ember_drive_click (ember_drive_find (page, "GtkSearchEntry"));
  ember_drive_type ("relu");
  EMBER_WAIT_UNTIL (g_str_equal (ember_drive_values ("total"), "100.0 µs"));
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/fields/presets", test_presets },
    { "/fields/only-suitable-presets", test_only_suitable_presets },
    { "/fields/host-rows", test_host_rows },
    { "/fields/group-by-argument", test_group_by_argument },
    { "/fields/conditions", test_conditions },
    { "/fields/completion", test_completion },
    { "/fields/find", test_find },
    { "/fields/details", test_details },
    { "/fields/event-columns", test_event_columns },
    { "/fields/changes", test_changes },
    { "/fields/budget", test_budget },
    { "/fields/steps", test_steps },
    { "/fields/report-page", test_report_page },
  };

  /* A cell's text is read from its accessible name, which GTK keeps only with a backend. */
  g_setenv ("GTK_A11Y", "test", TRUE);
  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
