#include "app/pages/ember-stutters-pane.h"

#include "analysis/frames/ember-pacing.h"
#include "app/table/ember-table-view.h"
#include "app/views/ember-histogram-view.h"
#include "report/ember-frames-table.h"

enum
{
  WIDTH_OF_TIMES = 330,
  WIDTH_WITH_SLICES = 560
};

struct _EmberStuttersPane
{
  GtkBox parent_instance;
  EmberHistogramView *histogram;
  EmberTableView *table;
  GtkWidget *list;
  GArray *stutters;
  const EmberFrameSource *source; /* kept alive by the table */
};

G_DEFINE_FINAL_TYPE (EmberStuttersPane, ember_stutters_pane, GTK_TYPE_BOX)

static guint chosen_signal;

static void
show_histogram (EmberStuttersPane *self, const EmberFrameSource *source)
{
  g_autoptr (GArray) lengths = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (guint i = 0; source && source->origin != EMBER_FRAMES_SAMPLES && i < source->n_frames; i++)
    g_array_append_val (lengths, source->frames[i].length);
  ember_histogram_view_set (self->histogram, (EmberHistogram[]){ ember_histogram_make (lengths, NULL) });
}

void
ember_stutters_pane_set (EmberStuttersPane *self, EmberFrames *frames, const EmberFrameSource *source, GArray *stutters)
{
  EmberTable *table = ember_frame_list_new (frames, source, stutters);
  gboolean has_slices = source && source->track;

  g_clear_pointer (&self->stutters, g_array_unref);
  self->stutters = g_array_ref (stutters);
  self->source = source;
  show_histogram (self, source);
  ember_table_choose_columns (table, has_slices ? "start,frame_ms,bound,longer_slices" : "start,frame_ms,bound", NULL);
  ember_table_view_set_table (self->table, table, FALSE);
  gtk_widget_set_visible (self->list, stutters->len > 0);
  gtk_widget_set_size_request (self->list, has_slices ? WIDTH_WITH_SLICES : WIDTH_OF_TIMES, -1);
}

static void
decorate (gpointer owner, guint row, const EmberColumn *column, EmberCellStyle *style, GString *text)
{
  static const char *const words[] = { N_ ("Unknown"), N_ ("CPU"), N_ ("GPU"), N_ ("Display") };
  const EmberStuttersPane *self = owner;

  if (g_str_equal (column->field.id, "bound") && row < self->stutters->len)
    g_string_assign (text,
                     _ (words[self->source->pacing->bounds[g_array_index (self->stutters, EmberStutter, row).frame]]));
}

static void
on_row_chosen (EmberStuttersPane *self, guint row)
{
  g_signal_emit (self, chosen_signal, 0, &g_array_index (self->stutters, EmberStutter, row));
}

static void
ember_stutters_pane_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_STUTTERS_PANE (object)->stutters, g_array_unref);
  G_OBJECT_CLASS (ember_stutters_pane_parent_class)->finalize (object);
}

static void
ember_stutters_pane_class_init (EmberStuttersPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_stutters_pane_finalize;
  chosen_signal = g_signal_new ("stutter-chosen", EMBER_TYPE_STUTTERS_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
ember_stutters_pane_init (EmberStuttersPane *self)
{
  static const EmberTableHooks hooks = { decorate };

  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", FALSE, NULL);
  self->histogram = g_object_new (EMBER_TYPE_HISTOGRAM_VIEW, NULL);
  self->table = ember_table_view_new (_ ("Stutters"), &hooks, self);
  self->list = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
  gtk_box_append (GTK_BOX (self->list),
                  g_object_new (GTK_TYPE_LABEL, "label", _ ("Stutters"), "xalign", 0.0, "margin-start", 8, "margin-top",
                                4, "css-classes", (const char *[]){ "heading", NULL }, NULL));
  gtk_box_append (GTK_BOX (self->list), GTK_WIDGET (self->table));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->histogram));
  gtk_box_append (GTK_BOX (self), self->list);
  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
}
