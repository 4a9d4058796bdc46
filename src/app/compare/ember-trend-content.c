#include "app/compare/ember-trend-content.h"

#include "app/views/ember-trend-view.h"
#include "app/widgets/ember-gates-ui.h"
#include "app/widgets/ember-toolbar.h"
#include "base/ember-escape.h"
#include "report/ember-trend-table.h"

enum
{
  MAX_REMARKS = 3,
  MAX_REMARK_CHARS = 300
};

struct _EmberTrendContent
{
  EmberContent parent_instance;
  EmberRunFolder *folder;
  EmberGatekeeper *gates;
  GtkLabel *sentence, *rules_name;
  GtkEditable *filter;
  GtkBox *remarks;
  EmberTrendView *view;
};

G_DEFINE_FINAL_TYPE (EmberTrendContent, ember_trend_content, EMBER_TYPE_CONTENT)

static guint chosen_signal;

static void
show_rows (EmberTrendContent *self)
{
  ember_trend_view_set (self->view, ember_run_folder_get_history (self->folder), gtk_editable_get_text (self->filter));
}

static void
show_history (EmberTrendContent *self)
{
  const EmberHistory *history = ember_run_folder_get_history (self->folder);
  GFile *rules = ember_gatekeeper_get_file (self->gates);
  g_autofree char *sentence = ember_history_describe (history), *base = rules ? g_file_get_basename (rules) : NULL,
                  *name = base ? g_filename_display_name (base) : g_strdup (_ ("Default gates"));

  gtk_label_set_text (self->sentence, sentence);
  gtk_label_set_text (self->rules_name, name);
  ember_box_clear (self->remarks);
  for (guint i = 0; i < MIN (history->remarks->len, MAX_REMARKS); i++)
    {
      g_autofree char *visible = ember_visible_text (history->remarks->pdata[i], MAX_REMARK_CHARS),
                      *line = i + 1 == MAX_REMARKS ? ember_name_several (visible, history->remarks->len - i)
                                                   : g_strdup (visible);

      gtk_box_append (self->remarks, ember_line_label_new (line, "dim-label"));
    }
  show_rows (self);
}

/* Up to @count runs from @first on, or back from there, that did not lose data and lie in the same level. */
static GArray *
pick_runs (const EmberHistory *history, const EmberHistoryRow *row, guint first, int direction, guint count)
{
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint run = first; run < history->runs->len && runs->len < count; run += (guint) direction)
    {
      for (guint i = 0; row && run != first && i < row->shifts.n_shifts; i++)
        if (row->shifts.starts[i] == (direction > 0 ? run : run + 1))
          return runs;
      if (count == 1 || !ember_history_get_run (history, run)->lost_data)
        g_array_append_val (runs, run);
    }
  return runs;
}

/* Around a change, each side has enough runs to cover their noise. */
static void
on_chosen (EmberTrendContent *self, const EmberHistoryRow *row, guint run)
{
  const EmberHistory *history = ember_run_folder_get_history (self->folder);
  gboolean has_changed = row && row->change_at != EMBER_NONE;
  guint count = has_changed ? EMBER_MIN_SAMPLES : 1,
        first = has_changed ? row->change_at : MIN (run, history->runs->len - 1);
  g_autoptr (GArray) before = pick_runs (history, row, first - 1, -1, row ? count : 0);
  g_autoptr (GArray) after = pick_runs (history, row, first, 1, count);

  g_signal_emit (self, chosen_signal, 0, ember_run_folder_open (self->folder, before),
                 ember_run_folder_open (self->folder, after));
}

static void
open_rules (GtkWidget *widget, GFile *const *files, guint n_files, gpointer unused)
{
  ember_gates_open (widget, EMBER_TREND_CONTENT (widget)->gates, files[0]);
}

static void
choose_rules (EmberTrendContent *self)
{
  ember_choose_to_open (GTK_WIDGET (self), _ ("Open Rules"), FALSE, open_rules, NULL);
}

static void
copy_markdown (EmberTrendContent *self)
{
  const EmberHistory *history = ember_run_folder_get_history (self->folder);
  const EmberWriteOptions options = { EMBER_STYLE_MARKDOWN };
  g_autoptr (EmberTable) table = ember_trend_table_new (history, TRUE);
  g_autoptr (EmberOutput) output = ember_output_new ();

  ember_trend_write_head (history, &options, output);
  ember_table_write (table, &options, output);
  ember_copy_text (GTK_WIDGET (self), output->text->str);
}

GtkWidget *
ember_trend_content_new (EmberRunFolder *folder, EmberGatekeeper *gates)
{
  EmberTrendContent *self = g_object_new (EMBER_TYPE_TREND_CONTENT, NULL);
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "css-classes",
                              (const char *[]){ "view", NULL }, NULL);

  self->folder = g_object_ref (folder);
  self->gates = g_object_ref (gates);
  self->sentence = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0,
                                 "margin-start", 12, "margin-end", 12, "margin-top", 12, "margin-bottom", 6,
                                 "css-classes", (const char *[]){ "heading", NULL }, NULL);
  self->remarks = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "margin-start", 12, NULL);
  self->filter = GTK_EDITABLE (ember_search_entry_new (_ ("Filter"), G_CALLBACK (show_rows), self));
  self->rules_name = ember_toolbar_label_new ();
  self->view = g_object_new (EMBER_TYPE_TREND_VIEW, NULL);
  gtk_box_append (box, GTK_WIDGET (self->sentence));
  gtk_box_append (box, GTK_WIDGET (self->remarks));

  GtkBox *toolbar = ember_toolbar_append_to (box);
  gtk_box_append (toolbar, GTK_WIDGET (self->filter));
  ember_toolbar_add_gap (toolbar);
  gtk_box_append (toolbar, GTK_WIDGET (self->rules_name));
  gtk_box_append (toolbar, ember_button_new (NULL, _ ("Open Rules…"), G_CALLBACK (choose_rules), self));
  ember_toolbar_pin (toolbar,
                     ember_button_new ("edit-copy-symbolic", _ ("Copy as Markdown"), G_CALLBACK (copy_markdown), self));
  gtk_box_append (box, GTK_WIDGET (self->view));
  ember_content_arrange (EMBER_CONTENT (self), NULL, GTK_WIDGET (box), NULL, NULL);
  g_signal_connect_swapped (self->view, "chosen", G_CALLBACK (on_chosen), self);
  g_signal_connect_object (folder, "loaded", G_CALLBACK (show_history), self, G_CONNECT_SWAPPED);
  show_history (self);
  return GTK_WIDGET (self);
}

static GtkWidget *
get_picture (EmberContent *content)
{
  return GTK_WIDGET (EMBER_TREND_CONTENT (content)->view);
}

static void
ember_trend_content_finalize (GObject *object)
{
  g_clear_object (&EMBER_TREND_CONTENT (object)->folder);
  g_clear_object (&EMBER_TREND_CONTENT (object)->gates);
  G_OBJECT_CLASS (ember_trend_content_parent_class)->finalize (object);
}

static void
ember_trend_content_class_init (EmberTrendContentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_trend_content_finalize;
  EMBER_CONTENT_CLASS (klass)->get_picture = get_picture;
  chosen_signal = g_signal_new ("runs-chosen", EMBER_TYPE_TREND_CONTENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_POINTER);
}

static void
ember_trend_content_init (EmberTrendContent *self)
{
}
