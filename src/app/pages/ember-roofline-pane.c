#include "app/pages/ember-roofline-pane.h"

#include "app/views/ember-roofline-view.h"
#include "report/ember-operators-report.h"

enum
{
  PICTURE_WIDTH = 380,
  PEAK_CHARS = 12
};

typedef struct
{
  EmberRequest *request;
  EmberRates peaks;
} Question;

struct _EmberRooflinePane
{
  GtkBox parent_instance;
  EmberPage *page;
  EmberTableView *table;
  EmberRooflineView *picture;
  GtkWidget *remark;
  GtkEditable *tflops, *gbps;
  GCancellable *job;
};

G_DEFINE_FINAL_TYPE (EmberRooflinePane, ember_roofline_pane, GTK_TYPE_BOX)

static gpointer
answer (gpointer input, GCancellable *cancellable, GError **error)
{
  const Question *question = input;
  const EmberQuery *query = &question->request->query;
  g_autoptr (EmberOperators) operators =
      ember_operators_new (question->request->profile, &query->filter, question->peaks, cancellable);
  EmberTable *table = operators ? ember_operators_table_new (operators) : NULL;

  if (table && query->limit)
    ember_table_limit (table, query->limit);
  return table;
}

static void
free_question (gpointer data)
{
  ember_request_free (((Question *) data)->request);
  g_free (data);
}

static void
show_table (gpointer owner, gpointer table, const GError *error)
{
  EmberRooflinePane *self = owner;
  g_autofree char *remark = ember_operators_describe (ember_table_get_data (table));

  g_object_set (self->remark, "label", remark, "tooltip-text", remark, NULL);
  ember_roofline_view_set (self->picture, ember_table_get_data (table));
  ember_table_view_set_table (self->table, table, FALSE);
}

static double
read_peak (GtkEditable *entry)
{
  double peak = ember_value_read_number (ember_text (gtk_editable_get_text (entry)));

  ember_set_css_class (entry, "error", *gtk_editable_get_text (entry) && !(peak > 0));
  return peak > 0 ? peak : NAN;
}

void
ember_roofline_pane_show (EmberRooflinePane *self, const EmberQuery *query)
{
  static const EmberJobType type = { answer, show_table, free_question, (GDestroyNotify) ember_table_unref };
  const Question question = { ember_request_new (ember_page_get_profile (self->page), query, 0),
                              { read_peak (self->tflops), read_peak (self->gbps) } };

  ember_job_start (&self->job, &type, self, g_memdup2 (&question, sizeof question));
}

static void
on_row_chosen (EmberRooflinePane *self, guint row, gboolean is_activated)
{
  const EmberOperators *operators = ember_table_get_data (ember_table_view_get_table (self->table));
  g_auto (EmberFilter) members = EMBER_FILTER_INIT;
  if (operators->profile != ember_page_get_profile (self->page))
    return;

  g_autofree char *title = g_strjoin (" ", operators->rows[row].name, operators->rows[row].shape, NULL);
  ember_roofline_view_select (self->picture, row);
  ember_operators_require (operators, row, &members);
  ember_document_light (ember_page_get_document (self->page), &members, title,
                        is_activated ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_PLACE);
}

static void
on_dot_chosen (EmberRooflinePane *self, guint row, gboolean is_activated)
{
  ember_table_view_select (self->table, row);
  on_row_chosen (self, row, is_activated);
}

EmberTableView *
ember_roofline_pane_get_table (EmberRooflinePane *self)
{
  return self->table;
}

/* Inputs that are no tensors only lengthen a shape. */
static void
decorate (gpointer owner, guint row, const EmberColumn *column, EmberCellStyle *style, GString *text)
{
  if (g_str_equal (column->field.id, "shape"))
    g_string_replace (text, ", []", "", 0);
}

static GtkEditable *
add_peak (EmberRooflinePane *self, GtkBox *foot, const char *title)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", title, "width-chars", PEAK_CHARS,
                                   "max-width-chars", PEAK_CHARS, "input-purpose", GTK_INPUT_PURPOSE_NUMBER, NULL);

  ember_set_tooltip (entry, title);
  g_signal_connect_object (entry, "changed", G_CALLBACK (ember_page_invalidate), self->page, G_CONNECT_SWAPPED);
  gtk_box_append (foot, entry);
  return GTK_EDITABLE (entry);
}

EmberRooflinePane *
ember_roofline_pane_new (EmberPage *page)
{
  static const char *const minor[] = { "gbps", "bound", "calls", "type", NULL };
  static const char *const gives_way[] = { "gpu_ns", "efficiency", NULL };
  static const EmberTableHooks hooks = { decorate, .settings_id = "operators", .minor = minor, .gives_way = gives_way };
  EmberRooflinePane *self = g_object_new (EMBER_TYPE_ROOFLINE_PANE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  GtkBox *foot =
      g_object_new (GTK_TYPE_BOX, "spacing", 6, "css-classes", (const char *[]){ "ember-totals", NULL }, NULL);

  self->page = page;
  self->table = ember_table_view_new (_ ("Operators"), &hooks, self);
  self->picture = g_object_new (EMBER_TYPE_ROOFLINE_VIEW, NULL);
  self->remark = ember_line_label_new ("", "dim-label");
  gtk_widget_set_hexpand (self->remark, TRUE);
  gtk_box_append (foot, self->remark);
  self->tflops = add_peak (self, foot, _ ("Peak TFLOP/s"));
  self->gbps = add_peak (self, foot, _ ("Peak GB/s"));
  gtk_box_append (GTK_BOX (self), g_object_new (GTK_TYPE_PANED, "start-child", self->picture, "end-child", self->table,
                                                "position", PICTURE_WIDTH, "shrink-start-child", FALSE,
                                                "shrink-end-child", FALSE, "vexpand", TRUE, NULL));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (foot));
  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
  g_signal_connect_swapped (self->picture, "row-chosen", G_CALLBACK (on_dot_chosen), self);
  return self;
}

static void
ember_roofline_pane_dispose (GObject *object)
{
  ember_job_cancel (&EMBER_ROOFLINE_PANE (object)->job);
  G_OBJECT_CLASS (ember_roofline_pane_parent_class)->dispose (object);
}

static void
ember_roofline_pane_class_init (EmberRooflinePaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ember_roofline_pane_dispose;
}

static void
ember_roofline_pane_init (EmberRooflinePane *self)
{
}
