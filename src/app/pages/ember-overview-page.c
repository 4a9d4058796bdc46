/* The first page: where the time went, then findings, notes and facts. */
#include "app/pages/ember-explanation-pane.h"
#include "app/pages/ember-finding-list.h"
#include "app/pages/ember-page.h"
#include "app/widgets/ember-columns.h"
#include "base/ember-room.h"
#include "report/ember-explain-table.h"
#include "report/ember-findings-table.h"
#include "report/ember-info.h"

enum
{
  MAX_NOTE_CHARS = 800,
  N_COPIED_CAUSES = 5
};

G_DECLARE_FINAL_TYPE (EmberOverviewPage, ember_overview_page, EMBER, OVERVIEW_PAGE, EmberPage)

/* What does not follow the range. */
typedef struct
{
  EmberBreakdowns *breakdowns;
  EmberFindings *findings;
} Survey;

struct _EmberOverviewPage
{
  EmberPage parent_instance;
  GtkScrolledWindow *scroller;
  GtkBox *content, *notes, *facts[2];
  EmberExplanationPane *explanation;
  EmberFindingList *findings;
  EmberProfile *surveyed;
  gboolean wants_notes;
};

G_DEFINE_FINAL_TYPE (EmberOverviewPage, ember_overview_page, EMBER_TYPE_PAGE)

static gpointer
take_survey (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;
  const Survey survey = { ember_breakdowns_new (request->profile, cancellable),
                          request->option ? ember_findings_new (request->profile, cancellable) : NULL };

  return g_memdup2 (&survey, sizeof survey);
}

static void
free_survey (gpointer data)
{
  Survey *survey = data;

  g_clear_pointer (&survey->breakdowns, ember_breakdowns_free);
  g_clear_pointer (&survey->findings, ember_findings_unref);
  g_free (survey);
}

static void
list_facts (GtkBox *column, const EmberBreakdowns *breakdowns, EmberInfoParts parts)
{
  g_autoptr (EmberTable) table = ember_info_table_new (breakdowns, parts);

  ember_box_clear (column);
  ember_box_append_sheet (column, table, NULL, NULL);
}

static void
list_notes (GtkBox *box, const EmberProfile *profile)
{
  ember_box_clear (box);
  if (profile->n_notes > 0)
    gtk_box_append (box, ember_label_new (_ ("Notes"), 0, "ember-heading"));
  for (guint i = 0; i < profile->n_notes; i++)
    {
      const EmberNote *note = &profile->notes[i];
      g_autofree char *message = ember_note_describe (note);
      g_autofree char *text = g_strconcat ("• ", profile->n_runs > 1 && note->file ? note->file : "",
                                           profile->n_runs > 1 && note->file ? ": " : "", message, NULL);

      gtk_box_append (box, ember_label_new (text, MAX_NOTE_CHARS, ember_note_is_loss (note) ? "error" : NULL));
    }
}

static void
scroll_to_notes (GtkWidget *widget)
{
  EmberOverviewPage *self = EMBER_OVERVIEW_PAGE (widget);
  graphene_rect_t place;

  if (!self->wants_notes || self->surveyed != ember_page_get_profile (self))
    return;
  self->wants_notes = FALSE;
  if (gtk_widget_compute_bounds (GTK_WIDGET (self->notes), GTK_WIDGET (self->content), &place))
    gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), place.origin.y);
}

static void
show_notes (GtkWidget *widget, const char *action, GVariant *unused)
{
  EMBER_OVERVIEW_PAGE (widget)->wants_notes = TRUE;
  ember_after_frame (widget, scroll_to_notes);
}

static void
show_survey (gpointer owner, gpointer result, const GError *error)
{
  EmberOverviewPage *self = owner;
  Survey *survey = result;

  g_clear_pointer (&self->surveyed, ember_profile_unref);
  self->surveyed = ember_profile_ref (survey->breakdowns->profile);
  gtk_widget_set_visible (GTK_WIDGET (self->findings), FALSE);
  if (survey->findings)
    ember_finding_list_set (self->findings, survey->findings);
  list_notes (self->notes, self->surveyed);
  list_facts (self->facts[0], survey->breakdowns, EMBER_INFO_RUNS);
  list_facts (self->facts[1], survey->breakdowns, EMBER_INFO_GPUS);
  gtk_widget_set_visible (GTK_WIDGET (self->facts[1]), survey->breakdowns->n_gpus > 0);
  ember_after_frame (self, scroll_to_notes);
  free_survey (survey);
}

/* Findings are priced along the path. */
static gboolean
has_room (gpointer page)
{
  return ember_document_claim_room_for_path (ember_page_get_document (page));
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { take_survey, show_survey, ember_request_free, free_survey };
  EmberOverviewPage *self = EMBER_OVERVIEW_PAGE (page);

  ember_explanation_pane_refresh (self->explanation);
  if (self->surveyed != ember_page_get_profile (page))
    ember_page_start (page, &type, ember_request_new (ember_page_get_profile (page), NULL, has_room (page)));
}

static gpointer
find_path (gpointer input, GCancellable *cancellable, GError **error)
{
  guint count;

  ember_path_get_segments (((const EmberRequest *) input)->profile, EMBER_ALL_TIME, &count);
  return NULL;
}

static void
ignore_result (gpointer owner, gpointer result, const GError *error)
{
}

/* The page waits for the tab's first picture. Meanwhile another core can find the path, which the profile keeps. */
static void
ember_overview_page_map (GtkWidget *widget)
{
  static const EmberJobType type = { find_path, ignore_result, ember_request_free };

  if (!EMBER_OVERVIEW_PAGE (widget)->content && has_room (widget))
    ember_page_start (widget, &type, ember_request_new (ember_page_get_profile (widget), NULL, 0));
  GTK_WIDGET_CLASS (ember_overview_page_parent_class)->map (widget);
}

static gpointer
write_markdown (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;
  const EmberWriteOptions options = { EMBER_STYLE_MARKDOWN, TRUE };
  g_autoptr (EmberExplanation) explanation =
      ember_explain (request->profile, request->query.filter.range, EMBER_ROWS_BY_CAUSE);
  g_autoptr (EmberTable) causes = ember_explain_table_new (explanation, N_COPIED_CAUSES);
  g_autoptr (EmberFindings) findings = ember_findings_new (request->profile, NULL);
  g_autoptr (EmberBreakdowns) breakdowns = ember_breakdowns_new (request->profile, NULL);
  g_autoptr (EmberTable) found = ember_findings_table_new (findings),
                         facts = ember_info_table_new (breakdowns, EMBER_INFO_ALL);
  g_autoptr (EmberOutput) output = ember_output_new ();

  ember_explain_append_text (explanation, NULL, TRUE, output->text);
  g_string_truncate (output->text, output->text->len - 1);
  ember_table_limit (causes, N_COPIED_CAUSES);
  ember_table_write_below (causes, &options, output);
  ember_table_write_below (found, &options, output);
  ember_table_write_below (facts, &options, output);
  return g_strdup (output->text->str);
}

static void
copy_markdown (gpointer owner, gpointer result, const GError *error)
{
  g_autofree char *text = result;

  ember_copy_text (owner, text);
}

static void
copy (GtkWidget *widget, const char *action, GVariant *unused)
{
  static const EmberJobType type = { write_markdown, copy_markdown, ember_request_free, g_free };

  if (!has_room (widget))
    ember_toast (widget, ember_room_describe_lack ());
  else
    ember_job_start (
        ember_job_slot_of (widget, "ember-copy"), &type, widget,
        ember_request_new (ember_page_get_profile (widget), &(EmberQuery){ ember_page_get_filter (widget) }, 0));
}

static GtkBox *
append_column (GtkBox *parent)
{
  GtkBox *column = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 3, NULL);

  gtk_box_append (parent, GTK_WIDGET (column));
  return column;
}

static void
build (EmberPage *page)
{
  EmberOverviewPage *self = EMBER_OVERVIEW_PAGE (page);
  GtkBox *facts = g_object_new (GTK_TYPE_BOX, "layout-manager", g_object_new (EMBER_TYPE_COLUMNS, NULL), NULL);

  self->content = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "css-classes",
                                (const char *[]){ "ember-sheet", NULL }, NULL);
  self->explanation = ember_explanation_pane_new (ember_page_get_document (page));
  self->findings = ember_finding_list_new (ember_page_get_document (page));
  gtk_box_append (self->content, GTK_WIDGET (self->explanation));
  gtk_box_append (self->content, GTK_WIDGET (self->findings));
  self->notes = append_column (self->content);
  gtk_box_append (self->content, GTK_WIDGET (facts));
  self->facts[0] = append_column (facts);
  self->facts[1] = append_column (facts);
  self->scroller = GTK_SCROLLED_WINDOW (ember_scroller_new (GTK_WIDGET (self->content)));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->scroller));
}

static void
ember_overview_page_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_OVERVIEW_PAGE (object)->surveyed, ember_profile_unref);
  G_OBJECT_CLASS (ember_overview_page_parent_class)->finalize (object);
}

static void
ember_overview_page_class_init (EmberOverviewPageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_overview_page_finalize;
  GTK_WIDGET_CLASS (klass)->map = ember_overview_page_map;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "page.copy", NULL, copy);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "page.show-notes", NULL, show_notes);
  ember_bind_keys (GTK_WIDGET_CLASS (klass), "<Control>c", "page.copy", NULL);
  ember_page_class_define (klass, &(EmberPageSpec){ "overview", N_ ("Overview"), EMBER_CHANGED_RANGE, NULL, build,
                                                    refresh, .figures = EMBER_FIGURES_COSTS | EMBER_FIGURES_GPU });
}

static void
ember_overview_page_init (EmberOverviewPage *self)
{
}
