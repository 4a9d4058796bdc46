/* A rules file that is also edited elsewhere. */
#include "ember-drive.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define SLOW(limit) "[Slow]\nmeasure=total\nmatch=gemm\nat-most=" limit "\n"
#define FEW(limit) "[Few]\nmeasure=calls\nmatch=relu\nat-most=" limit "\n"
#define BOTH SLOW ("4ms") FEW ("10")
#define TYPO SLOW ("4ms") "[Few]\nmeasure=calls\nat-mots=1\n"

static void
open_with (const char *rules_path)
{
  g_autofree char *trace = ember_drive_write_trace ("trace.json", 10, 300);
  g_autoptr (GFile) file = g_file_new_for_path (trace), rules = g_file_new_for_path (rules_path);

  ember_window_open (ember_window, &file, 1, &(EmberOpenOptions){ .rules = rules });
  ember_drive_settle ();
  ember_drive_show_page ("Gates");
}

static char *
open_rules (const char *text)
{
  char *path = ember_drive_write ("gates.rules", text);

  open_with (path);
  return path;
}

static void
assert_holds (const char *path, const char *expected)
{
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, expected);
}

static void
await_verdicts (EmberOutcome expected, const char *rows)
{
  EmberOutcome worst = EMBER_OUTCOME_PASS;

  EMBER_WAIT_UNTIL (ember_tab_get_verdict (ember_drive_tab (), &worst) && worst == expected);
  ember_drive_settle ();
  g_assert_cmpstr (ember_drive_values ("verdict"), ==, rows);
  ember_drive_find_text (ember_drive_find (ember_window, "GtkNotebook"), ember_outcome_title (expected));
}

static void
press_on_gate (guint row, const char *keys)
{
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), row, "name"));
  ember_drive_keys (keys);
}

static void
test_undo_keeps_later_edits (void)
{
  static const char *const versions[] = { SLOW ("1ms"), TYPO };
  g_autofree char *path = open_rules (BOTH);

  for (guint i = 0; i < G_N_ELEMENTS (versions); i++)
    {
      press_on_gate (1, "Delete");
      assert_holds (path, SLOW ("4ms"));
      ember_drive_write_unnoticed (path, versions[i]);
      ember_drive_keys ("ctrl+z");
      assert_holds (path, versions[i]);
      g_assert_true (ember_drive_shows (i == 0 ? "changed elsewhere" : "at-mots"));
      ember_drive_write_unnoticed (path, BOTH);
      ember_drive_keys ("F5");
    }
}

static void
test_undo_keeps_earlier_edits (void)
{
  g_autofree char *path = open_rules (BOTH);

  ember_drive_write_unnoticed (path, SLOW ("1ms") FEW ("10"));
  press_on_gate (1, "Delete");
  assert_holds (path, SLOW ("1ms"));
  ember_drive_keys ("ctrl+z");
  assert_holds (path, SLOW ("1ms") FEW ("10"));
}

static void
test_undo_reads_a_file_again (void)
{
  g_autofree char *path = open_rules (BOTH);
  gpointer page = ember_drive_show_page ("Gates");

  ember_drive_activate (page, "gates.use-defaults", NULL);
  ember_drive_write_unnoticed (path, SLOW ("1ms"));
  ember_drive_activate (page, "gates.undo", NULL);
  await_verdicts (EMBER_OUTCOME_FAIL, "fail");
  assert_holds (path, SLOW ("1ms"));
}

static void
test_removal_keeps_a_changed_gate (void)
{
  g_autofree char *path = open_rules (BOTH);

  ember_drive_write_unnoticed (path, SLOW ("4ms") FEW ("3"));
  press_on_gate (1, "Delete");
  assert_holds (path, SLOW ("4ms") FEW ("3"));
  g_assert_true (ember_drive_shows ("“Few” was changed"));
}

/* Sets the first gate's limit to 5ms, while the file is changed to @meanwhile. Returns: (transfer full): the form's
 * complaint, or NULL if it saved */
static char *
edit_while_changed (const char *path, const char *meanwhile)
{
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 0, "name"));
  ember_drive_press (ember_window, "Edit Gate");

  GtkWidget *form = ember_drive_find_dialog ("EmberGateEditor");
  ember_drive_write_unnoticed (path, meanwhile);
  /* The window has the new version; the form does not. */
  ember_gatekeeper_reload (ember_tab_get_gates (ember_drive_tab ()));
  ember_drive_keys ("ctrl+a 5 m s");
  ember_drive_click (gtk_widget_get_template_child (form, G_OBJECT_TYPE (form), "save"));

  char *complaint = NULL;
  if (ember_drive_peek_dialog ())
    {
      complaint = g_strdup (
          gtk_label_get_text (GTK_LABEL (gtk_widget_get_template_child (form, G_OBJECT_TYPE (form), "problem"))));
      gtk_window_destroy (GTK_WINDOW (form));
    }
  ember_drive_focus (ember_window);
  return complaint;
}

static void
test_form_keeps_edits (void)
{
  static const struct
  {
    const char *meanwhile, *after, *complaint;
  } rows[] = {
    { "# Ours\n" SLOW ("4ms") FEW ("3"), "# Ours\n" SLOW ("5ms") FEW ("3"), NULL },
    { SLOW ("1ms") FEW ("10"), SLOW ("1ms") FEW ("10"), "“Slow” was changed" },
    { FEW ("10"), FEW ("10"), "“Slow” was changed" },
    { TYPO, TYPO, "at-mots" },
  };
  g_autofree char *path = open_rules (BOTH);

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autofree char *complaint = edit_while_changed (path, rows[i].meanwhile);

      assert_holds (path, rows[i].after);
      g_assert_true ((complaint != NULL) == (rows[i].complaint != NULL));
      if (complaint)
        ember_assert_contains (complaint, rows[i].complaint);
      ember_drive_write_unnoticed (path, BOTH);
      ember_drive_keys ("F5");
    }
}

static void
test_typo_is_no_pass (void)
{
  g_autofree char *path = open_rules (BOTH);

  await_verdicts (EMBER_OUTCOME_PASS, "pass,pass");
  g_free (ember_drive_write ("gates.rules", TYPO));
  await_verdicts (EMBER_OUTCOME_UNKNOWN, "unknown,unknown");
  g_assert_true (ember_drive_shows ("[Few] at-mots: Unknown key"));

  g_free (ember_drive_write ("gates.rules", BOTH));
  await_verdicts (EMBER_OUTCOME_PASS, "pass,pass");
  g_assert_false (ember_drive_shows ("at-mots"));

  g_assert_no_errno (g_unlink (path));
  await_verdicts (EMBER_OUTCOME_UNKNOWN, "unknown,unknown");
}

static void
test_typo_from_the_start (void)
{
  g_autofree char *path = open_rules (TYPO), *trace = ember_drive_path ("trace.json");

  await_verdicts (EMBER_OUTCOME_UNKNOWN, "");
  ember_drive_keys ("ctrl+w");
  ember_drive_open (NULL, trace);
  ember_drive_show_page ("Gates");
  await_verdicts (EMBER_OUTCOME_UNKNOWN, "");
  g_assert_true (ember_drive_shows ("at-mots"));

  ember_drive_write_unnoticed (path, SLOW ("1ms"));
  ember_drive_leave_and_return ();
  await_verdicts (EMBER_OUTCOME_FAIL, "fail");
}

static void
test_link_and_mode (void)
{
  g_autofree char *path = ember_drive_write ("real.rules", BOTH), *link = ember_drive_path ("link.rules");
  GStatBuf status;

  g_assert_no_errno (symlink ("real.rules", link));
  open_with (link);
  g_free (ember_drive_write ("real.rules", SLOW ("1ms") FEW ("10")));
  await_verdicts (EMBER_OUTCOME_FAIL, "fail,pass");

  g_assert_no_errno (g_chmod (path, 0440));
  press_on_gate (0, "Delete");
  assert_holds (path, SLOW ("1ms") FEW ("10"));
  g_assert_true (ember_drive_shows ("Permission denied"));

  g_assert_no_errno (g_chmod (path, 0660));
  press_on_gate (1, "Delete");
  assert_holds (path, SLOW ("1ms"));
  g_assert_true (g_file_test (link, G_FILE_TEST_IS_SYMLINK));
  g_assert_no_errno (g_stat (path, &status));
  g_assert_cmpuint (status.st_mode & 0777, ==, 0660);
}

static void
test_pipe_is_read_once (void)
{
  int ends[2];

  g_assert_no_errno (pipe (ends));
  g_assert_cmpint (write (ends[1], BOTH, strlen (BOTH)), ==, strlen (BOTH));
  close (ends[1]);

  g_autofree char *path = g_strdup_printf ("/dev/fd/%d", ends[0]);
  open_with (path);
  ember_drive_keys ("F5");
  await_verdicts (EMBER_OUTCOME_PASS, "pass,pass");
  close (ends[0]);
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/rules-file/undo-keeps-later-edits", test_undo_keeps_later_edits },
    { "/rules-file/undo-keeps-earlier-edits", test_undo_keeps_earlier_edits },
    { "/rules-file/undo-reads-a-file-again", test_undo_reads_a_file_again },
    { "/rules-file/removal-keeps-a-changed-gate", test_removal_keeps_a_changed_gate },
    { "/rules-file/form-keeps-edits", test_form_keeps_edits },
    { "/rules-file/typo-is-no-pass", test_typo_is_no_pass },
    { "/rules-file/typo-from-the-start", test_typo_from_the_start },
    { "/rules-file/link-and-mode", test_link_and_mode },
    { "/rules-file/pipe-is-read-once", test_pipe_is_read_once },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
