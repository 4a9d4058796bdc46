/* Setting, saving and losing gates. */
#include "ember-drive.h"

static void
assert_verdict (const char *rules, EmberOutcome outcome, const char *word, int status)
{
  g_autofree char *path = ember_drive_path ("trace.json");
  g_auto (EmberRunResult) judged = ember_test_cli (NULL, "gate", path, "--rules", rules, "--format", "csv", NULL);
  EmberOutcome worst = EMBER_OUTCOME_UNKNOWN;

  g_assert_true (ember_gatekeeper_get_worst (ember_tab_get_gates (ember_drive_tab ()), &worst));
  g_assert_cmpint (worst, ==, outcome);
  g_assert_cmpstr (ember_drive_values ("verdict"), ==, word);
  g_assert_cmpint (judged.status, ==, status);
  ember_assert_contains (judged.out, word);
}

static void
fill_in (GtkWidget *editor, const char *field, const char *text)
{
  ember_drive_click (gtk_widget_get_template_child (editor, G_OBJECT_TYPE (editor), field));
  ember_drive_keys ("ctrl+a");
  ember_drive_type (text);
}

static void
submit (void)
{
  ember_drive_keys ("Return");
  EMBER_WAIT_UNTIL (!ember_drive_peek_dialog ());
  ember_drive_focus (ember_window);
}

/* The trace's GPU mostly idles, and the default gate would stay beside a new one. */
static void
open_without_gates (void)
{
  ember_drive_open_trace (10);
  ember_drive_show_page ("Gates");
  g_assert_cmpstr (ember_drive_values ("verdict"), ==, "warn");
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 0, "name"));
  ember_drive_keys ("Delete");
}

static void
test_gate (void)
{
  g_autofree char *rules = ember_drive_path ("budget.rules");

  open_without_gates ();
  ember_drive_press (ember_drive_show_page ("Gates"), "Add Gate…");

  GtkWidget *editor = ember_drive_find_dialog ("EmberGateEditor");
  fill_in (editor, "name", "Matrix budget");
  fill_in (editor, "match", "gemm");
  fill_in (editor, "limit", "2.9 ms");
  submit ();
  ember_drive_press (ember_window, "Save Rules…");
  ember_drive_choose (rules);
  assert_verdict (rules, EMBER_OUTCOME_FAIL, "fail", 1);

  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 0, "verdict"));
  g_assert_cmpuint (ember_drive_timeline ().lit->ids->len, ==, 10);
  ember_drive_press (ember_window, "Edit Gate");
  fill_in (ember_drive_find_dialog ("EmberGateEditor"), "limit", "3 ms");
  submit ();
  assert_verdict (rules, EMBER_OUTCOME_PASS, "pass", 0);
}

static gboolean
is_marked (GtkWidget *editor, const char *field)
{
  return gtk_widget_has_css_class (GTK_WIDGET (gtk_widget_get_template_child (editor, G_OBJECT_TYPE (editor), field)),
                                   "error");
}

static void
test_form_points_at_the_fault (void)
{
  ember_drive_open_trace (10);
  ember_drive_press (ember_drive_show_page ("Gates"), "Add Gate…");

  GtkWidget *editor = ember_drive_find_dialog ("EmberGateEditor");
  fill_in (editor, "limit", "3");
  ember_drive_find_text (editor, "“3” needs a unit, as in 3ms");
  g_assert_true (is_marked (editor, "limit"));

  fill_in (editor, "limit", "3ms");
  fill_in (editor, "kind", "kernle");
  g_assert_false (is_marked (editor, "limit"));
  g_assert_true (is_marked (editor, "kind"));
  gtk_window_destroy (GTK_WINDOW (editor));
}

static void
test_form_titles_a_foreign_field (void)
{
  g_autofree char *rules = ember_drive_write ("share.rules", "[Share]\nmeasure=share\neach=name\nat-most=50%\n");

  ember_drive_open_example (NULL, "katana-scene.json");
  ember_drive_press (ember_drive_show_page ("Gates"), "Open Rules…");
  ember_drive_choose (rules);
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 0, "verdict"));
  ember_drive_press (ember_window, "Edit Gate");

  GtkWidget *editor = ember_drive_find_dialog ("EmberGateEditor");
  ember_drive_find_text (editor, "Judge each: Name");
  gtk_window_destroy (GTK_WINDOW (editor));
}

static void
set_budget (const char *limit)
{
  ember_drive_keys ("ctrl+2");
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 0, "calls"));
  ember_drive_keys ("ctrl+b");

  GtkWidget *editor = ember_drive_find_dialog ("EmberGateEditor");
  fill_in (editor, "limit", limit);
  ember_assert_contains (
      gtk_label_get_text (GTK_LABEL (gtk_widget_get_template_child (editor, G_OBJECT_TYPE (editor), "preview"))),
      "3.000 ms");
  submit ();
}

static void
test_budget_is_not_lost (void)
{
  open_without_gates ();
  set_budget ("1 ms");
  g_assert_cmpstr (ember_drive_values ("verdict"), ==, "fail");

  for (int n_tabs = 1; n_tabs >= 0; n_tabs--)
    {
      ember_drive_keys ("ctrl+w");
      ember_drive_press (ember_drive_find_dialog ("AdwMessageDialog"), n_tabs ? "Cancel" : "Discard");
      ember_drive_focus (ember_window);
      g_assert_cmpint (ember_drive_count_tabs (), ==, n_tabs);
    }
}

static void
test_second_budget_edits_the_first (void)
{
  open_without_gates ();
  set_budget ("1 ms");
  set_budget ("5 ms");
  g_assert_cmpstr (ember_drive_values ("verdict"), ==, "pass");
}

static void
test_saved_on_closing_and_found_again (void)
{
  g_autofree char *rules = ember_drive_path ("budget.rules"), *path = ember_drive_path ("trace.json");

  open_without_gates ();
  set_budget ("1 ms");
  ember_drive_keys ("ctrl+w");

  GtkWindow *question = ember_drive_find_dialog ("AdwMessageDialog");
  ember_drive_press (question, "Save Rules…");
  ember_drive_choose (rules);
  EMBER_WAIT_UNTIL (ember_drive_count_tabs () == 0);
  ember_drive_open (NULL, path);
  ember_drive_show_page ("Gates");
  assert_verdict (rules, EMBER_OUTCOME_FAIL, "fail", 1);

  ember_drive_press (ember_window, "Table Menu");
  ember_drive_press (ember_window, "Use the Default Gates");
  ember_drive_keys ("ctrl+w");
  ember_drive_open (NULL, path);
  g_assert_false (ember_gatekeeper_has_own_rules (ember_tab_get_gates (ember_drive_tab ())));
}

static const char two_gates[] =
    "# Ours\n[Slow]\nmeasure=total\nmatch=gemm\nat-most=4ms\n\n# Theirs\n[Few]\nmeasure=calls\nmatch=relu\nat-most=10\n";

static char *
open_with_rules (void)
{
  char *rules = ember_drive_write ("two.rules", two_gates);

  ember_drive_open_trace (10);
  ember_drive_press (ember_drive_show_page ("Gates"), "Open Rules…");
  ember_drive_choose (rules);
  g_assert_cmpstr (ember_drive_values ("name"), ==, "Slow,Few");
  return rules;
}

static void
test_removal_is_undone (void)
{
  g_autofree char *rules = open_with_rules ();

  for (guint by_key = 0; by_key < 2; by_key++)
    {
      g_autofree char *text = NULL;

      ember_drive_click (ember_drive_find_cell (ember_drive_table (), 1, "name"));
      ember_drive_keys ("Delete");
      g_assert_cmpstr (ember_drive_values ("name"), ==, "Slow");
      if (by_key)
        ember_drive_keys ("ctrl+z");
      else
        ember_drive_press (ember_window, "Undo");
      g_assert_cmpstr (ember_drive_values ("name"), ==, "Slow,Few");
      g_assert_true (g_file_get_contents (rules, &text, NULL, NULL));
      g_assert_cmpstr (text, ==, two_gates);
    }
}

static void
test_unreadable_rerun_is_no_pass (void)
{
  EmberOutcome worst = EMBER_OUTCOME_FAIL;

  g_free (open_with_rules ());
  g_assert_true (ember_tab_get_verdict (ember_drive_tab (), &worst));
  g_assert_cmpint (worst, ==, EMBER_OUTCOME_PASS);
  g_free (ember_drive_write ("trace.json", "Traceback (most recent call last):\n"));
  EMBER_WAIT_UNTIL (ember_drive_shows ("This is the previous run"));
  g_assert_true (ember_tab_get_verdict (ember_drive_tab (), &worst));
  g_assert_cmpint (worst, ==, EMBER_OUTCOME_UNKNOWN);

  g_free (ember_drive_write_trace ("trace.json", 20, 300));
  EMBER_WAIT_UNTIL (ember_tab_get_verdict (ember_drive_tab (), &worst) && worst == EMBER_OUTCOME_FAIL);
  g_assert_false (ember_drive_shows ("This is the previous run"));
}

static void
test_comparison_inherits (void)
{
  g_autofree char *slow = ember_drive_write_trace ("slow.json", 10, 450);

  open_without_gates ();
  set_budget ("4 ms");
  ember_drive_open (NULL, slow);
  ember_drive_keys ("ctrl+d");
  ember_drive_press (ember_drive_find_dialog ("EmberCompareDialog"), "Compare");
  ember_drive_focus (ember_window);
  ember_drive_show_page ("Gates");
  g_assert_cmpstr (ember_drive_values ("file"), ==, "trace.json,slow.json");
  ember_drive_find_text (ember_drive_table (), "File");
  g_assert_cmpstr (ember_drive_values ("verdict"), ==, "pass,fail");
  ember_drive_press (ember_window, "Table Menu");
  ember_drive_press (ember_window, "Copy as CSV");

  g_autofree char *csv = ember_drive_read_clipboard ();
  ember_assert_contains (csv, "\npass,gemm,3000000,");
  ember_assert_contains (csv, "\nfail,gemm,4500000,");
}

static void
test_wide_letters_fit (void)
{
  const char *wide = "WWWWWWWWWWWWWWW";
  g_autofree char *text = g_strdup_printf ("[iiiiiiiiiiiiiiii]\nmeasure=total\nat-most=1s\n"
                                           "[%s]\nmeasure=total\nat-most=1s\n",
                                           wide);
  g_autofree char *rules = ember_drive_write ("letters.rules", text);
  int needed = 0;

  ember_drive_open_trace (2);
  ember_drive_press (ember_drive_show_page ("Gates"), "Open Rules…");
  ember_drive_choose (rules);

  GtkWidget *cell = ember_drive_find_cell (ember_drive_table (), 1, "name");
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (cell, wide);
  pango_layout_get_pixel_size (layout, &needed, NULL);
  g_assert_cmpint (gtk_widget_get_width (cell), >=, needed);
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/gates/as-on-the-command-line", test_gate },
    { "/gates/form-points-at-the-fault", test_form_points_at_the_fault },
    { "/gates/form-titles-a-foreign-field", test_form_titles_a_foreign_field },
    { "/gates/budget-is-not-lost", test_budget_is_not_lost },
    { "/gates/second-budget-edits-the-first", test_second_budget_edits_the_first },
    { "/gates/saved-on-closing-and-found-again", test_saved_on_closing_and_found_again },
    { "/gates/removal-is-undone", test_removal_is_undone },
    { "/gates/unreadable-rerun-is-no-pass", test_unreadable_rerun_is_no_pass },
    { "/gates/comparison-inherits", test_comparison_inherits },
    { "/gates/wide-letters-fit", test_wide_letters_fit },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
