#include "app/pages/ember-page.h"
#include "app/views/ember-breakdown-view.h"
#include "app/widgets/ember-remarks.h"
#include "base/ember-escape.h"
#include "report/ember-info.h"

enum
{
  N_COSTLIEST = 10,
  MAX_TITLE_CHARS = 120,
  MAX_NOTE_CHARS = 800
};

G_DECLARE_FINAL_TYPE (EmberOverviewPage, ember_overview_page, EMBER, OVERVIEW_PAGE, EmberPage)

typedef struct
{
  EmberBreakdowns *breakdowns;
  EmberSummary *costliest;
} Survey;

struct _EmberOverviewPage
{
  EmberPage parent_instance;
  GtkBox *columns[2];
  Survey *survey;
};

G_DEFINE_FINAL_TYPE (EmberOverviewPage, ember_overview_page, EMBER_TYPE_PAGE)

static gpointer
take_survey (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;

  return g_memdup2 (&(Survey){ ember_breakdowns_new (request->profile, cancellable),
                               ember_summarize (request->profile, &request->query, cancellable) },
                    sizeof (Survey));
}

static void
free_survey (gpointer data)
{
  Survey *survey = data;

  g_clear_pointer (&survey->breakdowns, ember_breakdowns_free);
  g_clear_pointer (&survey->costliest, ember_summary_unref);
  g_free (survey);
}

static void
add_heading (GtkBox *column, const char *title)
{
  gtk_box_append (column, ember_label_new (title, MAX_TITLE_CHARS, "ember-heading"));
}

/* The sections of the GPUs come in the order of their breakdowns. */
static void
add_breakdown (GtkBox *column, guint gpu, gconstpointer data)
{
  const EmberBreakdowns *breakdowns = data;

  if (gpu < breakdowns->n_gpus)
    gtk_box_append (column, ember_breakdown_view_new (&breakdowns->gpus[gpu]));
}

static void
add_sections (GtkBox *column, const EmberBreakdowns *breakdowns, EmberInfoParts parts)
{
  g_autoptr (EmberTable) table = ember_info_table_new (breakdowns, parts);

  ember_box_append_sheet (column, table, parts == EMBER_INFO_GPUS ? add_breakdown : NULL, breakdowns);
}

static void
add_notes (GtkBox *column, const EmberProfile *profile)
{
  if (profile->n_notes > 0)
    add_heading (column, _ ("Notes"));
  for (guint i = 0; i < profile->n_notes; i++)
    {
      const EmberNote *note = &profile->notes[i];
      g_autofree char *message = ember_note_describe (note);
      g_autofree char *text = g_strconcat ("• ", profile->n_runs > 1 && note->file ? note->file : "",
                                           profile->n_runs > 1 && note->file ? ": " : "", message, NULL);

      gtk_box_append (column, ember_label_new (text, MAX_NOTE_CHARS, ember_note_is_loss (note) ? "error" : NULL));
    }
}

static void
add_remarks (EmberOverviewPage *self, GtkBox *column, EmberFigures figures)
{
  EmberDocument *document = ember_page_get_document (self);

  gtk_box_append (column, ember_remarks_new (figures, &document, 1));
}

static void
on_row_activated (EmberOverviewPage *self, GtkListBoxRow *row)
{
  const EmberSummary *costliest = self->survey->costliest;

  ember_document_light_row (ember_page_get_document (self), costliest,
                            &costliest->rows[gtk_list_box_row_get_index (row)], EMBER_SHOW_IN_PLACE);
}

static void
add_costliest (EmberOverviewPage *self, GtkBox *column, const EmberSummary *summary)
{
  const EmberFieldInfo *cost = ember_field_info (summary->query.sort_by);
  g_autofree char *title = g_strdup_printf ("%s (%s)", _ ("Costliest"), _ (cost->title));
  GtkListBox *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  for (const EmberRow *row = summary->rows; row < summary->rows + summary->n_rows; row++)
    {
      g_autofree char *name = ember_summary_describe (summary, row);
      g_autofree char *visible = ember_visible_text (name, MAX_TITLE_CHARS);
      GtkBox *line = g_object_new (GTK_TYPE_BOX, "spacing", 12, NULL);
      EmberText value =
          ember_format (ember_value_to_double (ember_summary_get (summary, row, summary->query.sort_by)), cost->unit);

      gtk_box_append (line, g_object_new (GTK_TYPE_LABEL, "label", value.text, "width-chars", 9, "xalign", 1.0,
                                          "css-classes", (const char *[]){ "numeric", NULL }, NULL));
      gtk_box_append (
          line, g_object_new (GTK_TYPE_LABEL, "label", visible, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
      gtk_list_box_append (list, GTK_WIDGET (line));

      g_autofree char *spoken = g_strdup_printf ("%s, %s", visible, value.text);
      ember_set_accessible_name (gtk_widget_get_parent (GTK_WIDGET (line)), spoken);
    }
  ember_set_accessible_name (list, title);
  g_signal_connect_swapped (list, "row-activated", G_CALLBACK (on_row_activated), self);
  add_heading (column, title);
  gtk_box_append (column, GTK_WIDGET (list));
  add_remarks (self, column, EMBER_FIGURES_COSTS);
}

static void
show_survey (gpointer owner, gpointer result, const GError *error)
{
  EmberOverviewPage *self = owner;
  Survey *survey = result;

  g_clear_pointer (&self->survey, free_survey);
  self->survey = survey;
  ember_box_clear (self->columns[0]);
  ember_box_clear (self->columns[1]);
  add_notes (self->columns[0], survey->breakdowns->profile);
  add_sections (self->columns[0], survey->breakdowns, EMBER_INFO_RUNS);
  if (survey->breakdowns->n_gpus > 0)
    add_remarks (self, self->columns[1], EMBER_FIGURES_GPU);
  add_sections (self->columns[1], survey->breakdowns, EMBER_INFO_GPUS);
  /* With no GPU the right column would stay empty. */
  if (survey->costliest->n_rows > 0)
    add_costliest (self, self->columns[survey->breakdowns->n_gpus > 0 ? 0 : 1], survey->costliest);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { take_survey, show_survey, ember_request_free, free_survey };
  const EmberProfile *profile = ember_page_get_profile (page);
  EmberQuery query = { EMBER_FILTER_INIT,
                       { EMBER_FIELD_KIND, EMBER_FIELD_SHORT_NAME },
                       2,
                       ember_profile_has_samples (profile) ? EMBER_FIELD_SELF_SAMPLES : EMBER_FIELD_SELF,
                       .limit = N_COSTLIEST };

  if (ember_profile_has_ops (profile))
    query = (EmberQuery){ EMBER_FILTER_INIT,
                          { EMBER_FIELD_NODE_NAME, EMBER_FIELD_OP_TYPE, EMBER_FIELD_OP_ID },
                          3,
                          EMBER_FIELD_CPU_TIME,
                          .limit = N_COSTLIEST };
  ember_page_start (page, &type, ember_request_new (profile, &query, 0));
}

static void
copy (GtkWidget *widget, const char *action, GVariant *unused)
{
  const Survey *survey = EMBER_OVERVIEW_PAGE (widget)->survey;
  g_autoptr (EmberTable) table = survey ? ember_info_table_new (survey->breakdowns, EMBER_INFO_ALL) : NULL;
  g_autoptr (EmberOutput) output = ember_output_new ();

  if (!table)
    return;
  ember_table_write (table, &(EmberWriteOptions){ EMBER_STYLE_MARKDOWN, TRUE }, output);
  ember_copy_text (widget, output->text->str);
}

static void
build (EmberPage *page)
{
  GtkGrid *content = g_object_new (GTK_TYPE_GRID, "column-spacing", 28, "column-homogeneous", TRUE, "css-classes",
                                   (const char *[]){ "ember-sheet", NULL }, NULL);

  for (guint i = 0; i < 2; i++)
    {
      EMBER_OVERVIEW_PAGE (page)->columns[i] =
          g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 3, NULL);
      gtk_grid_attach (content, GTK_WIDGET (EMBER_OVERVIEW_PAGE (page)->columns[i]), (int) i, 0, 1, 1);
    }
  gtk_box_append (GTK_BOX (page), ember_scroller_new (GTK_WIDGET (content)));
}

static void
ember_overview_page_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_OVERVIEW_PAGE (object)->survey, free_survey);
  G_OBJECT_CLASS (ember_overview_page_parent_class)->finalize (object);
}

static void
ember_overview_page_class_init (EmberOverviewPageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_overview_page_finalize;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "page.copy", NULL, copy);
  ember_bind_keys (GTK_WIDGET_CLASS (klass), "<Control>c", "page.copy", NULL);
  ember_page_class_define (klass, &(EmberPageSpec){ "overview", N_ ("Overview"), 0, NULL, build, refresh });
}

static void
ember_overview_page_init (EmberOverviewPage *self)
{
}
