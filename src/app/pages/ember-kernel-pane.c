#include "app/pages/ember-kernel-pane.h"

#include "app/pages/ember-kernel-sheet.h"
#include "app/state/ember-job.h"
#include "app/table/ember-table-view.h"
#include "app/widgets/ember-toolbar.h"
#include "base/ember-escape.h"
#include "report/ember-kernel-tables.h"

enum
{
  MAX_NAME_CHARS = 600
};

typedef struct
{
  EmberKernels *kernels;
  guint row;
  EmberMetricsDetail detail;
  char *text;
} Question;

typedef struct
{
  GArray *lines;
  EmberTable *metrics;
  gboolean has_metrics; /* whatever the search */
} Answer;

struct _EmberKernelPane
{
  GtkBox parent_instance;
  EmberKernels *kernels;
  guint row;
  GtkLabel *name;
  GtkWidget *switcher, *search, *options;
  GtkToggleButton *shows_metrics, *per_launch, *per_instance;
  GtkStack *stack;
  GtkBox *sheet;
  EmberTableView *metrics;
};

G_DEFINE_FINAL_TYPE (EmberKernelPane, ember_kernel_pane, GTK_TYPE_BOX)

static gpointer
answer (gpointer input, GCancellable *cancellable, GError **error)
{
  const Question *question = input;
  EmberMetrics *metrics = ember_kernels_get_metrics (question->kernels, question->row, question->detail);
  Answer *result = g_new (Answer, 1);

  result->has_metrics = metrics->n_rows > 0;
  result->lines = ember_kernels_list_lines (question->kernels, question->row);
  result->metrics = ember_kernel_metrics_table_new (metrics, question->text);
  return result;
}

static void
free_question (gpointer data)
{
  ember_kernels_unref (((Question *) data)->kernels);
  g_free (((Question *) data)->text);
  g_free (data);
}

static void
free_answer (gpointer data)
{
  g_array_unref (((Answer *) data)->lines);
  ember_table_unref (((Answer *) data)->metrics);
  g_free (data);
}

static void
show_view (EmberKernelPane *self)
{
  gboolean shows_metrics =
      gtk_widget_get_visible (self->switcher) && gtk_toggle_button_get_active (self->shows_metrics);

  gtk_stack_set_visible_child_name (self->stack, shows_metrics ? "metrics" : "sheet");
  gtk_widget_set_visible (self->options, shows_metrics);
}

static void
show_answer (gpointer owner, gpointer data, const GError *error)
{
  EmberKernelPane *self = owner;
  Answer *result = data;

  ember_box_clear (self->sheet);
  gtk_box_append (self->sheet, ember_kernel_sheet_new (self->kernels, self->row, result->lines));
  ember_table_view_set_table (self->metrics, ember_table_ref (result->metrics), FALSE);
  gtk_widget_set_visible (self->switcher, result->has_metrics);
  show_view (self);
  free_answer (result);
}

static void
ask (EmberKernelPane *self)
{
  static const EmberJobType type = { answer, show_answer, free_question, free_answer };
  if (!self->kernels || self->row == EMBER_NONE)
    return;

  const Question question = { ember_kernels_ref (self->kernels), self->row,
                              (gtk_toggle_button_get_active (self->per_launch) ? EMBER_METRICS_PER_LAUNCH : 0)
                                  | (gtk_toggle_button_get_active (self->per_instance) ? EMBER_METRICS_PER_INSTANCE
                                                                                       : 0),
                              g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->search))) };
  ember_job_start (ember_job_slot_of (self, "job"), &type, self, g_memdup2 (&question, sizeof question));
}

void
ember_kernel_pane_show (EmberKernelPane *self, const EmberKernels *kernels, guint row)
{
  g_autoptr (EmberKernels) old = g_steal_pointer (&self->kernels);
  g_autofree char *name = ember_visible_text (
      row != EMBER_NONE ? ember_profile_name (kernels->profile, kernels->rows[row].name) : _ ("No kernel matches"),
      MAX_NAME_CHARS);

  ember_job_cancel (ember_job_slot_of (self, "job"));
  self->kernels = ember_kernels_ref (kernels);
  self->row = row;
  gtk_label_set_text (self->name, name);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), name);
  ask (self);
  if (row != EMBER_NONE)
    return;
  ember_box_clear (self->sheet);
  gtk_widget_set_visible (self->switcher, FALSE);
  show_view (self);
}

static void
decorate (gpointer owner, guint row, const EmberColumn *column, EmberCellStyle *style, GString *text)
{
  ember_kernel_metrics_table_format (ember_table_view_get_table (EMBER_KERNEL_PANE (owner)->metrics), row, column,
                                     text);
}

static GtkToggleButton *
add_toggle (EmberKernelPane *self, GtkWidget *box, const char *label, GCallback toggled)
{
  GtkWidget *button = gtk_toggle_button_new_with_label (label);

  g_signal_connect_object (button, "toggled", toggled, self, G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (box), button);
  return GTK_TOGGLE_BUTTON (button);
}

static void
add_toolbar (EmberKernelPane *self)
{
  GtkBox *toolbar = ember_toolbar_append_to (self);

  self->switcher =
      g_object_new (GTK_TYPE_BOX, "visible", FALSE, "css-classes", (const char *[]){ "linked", NULL }, NULL);
  self->options = g_object_new (GTK_TYPE_BOX, "visible", FALSE, "spacing", 6, NULL);
  self->search = ember_search_entry_new (_ ("Find Metrics"), G_CALLBACK (ask), self);
  self->name = ember_toolbar_label_new ();
  g_object_set (self->name, "css-classes", (const char *[]){ "ember-figure", NULL }, "hexpand", TRUE, "xalign", 0.0,
                NULL);
  gtk_box_append (GTK_BOX (self->options), self->search);
  self->per_launch = add_toggle (self, self->options, _ ("Per Launch"), G_CALLBACK (ask));
  self->per_instance = add_toggle (self, self->options, _ ("Per Instance"), G_CALLBACK (ask));
  gtk_box_append (GTK_BOX (self->options), ember_table_view_new_menu_button (self->metrics));

  GtkToggleButton *shows_sheet = add_toggle (self, self->switcher, _ ("Analysis"), G_CALLBACK (show_view));
  self->shows_metrics = add_toggle (self, self->switcher, _ ("Metrics"), G_CALLBACK (show_view));
  gtk_toggle_button_set_group (self->shows_metrics, shows_sheet);
  gtk_toggle_button_set_active (shows_sheet, TRUE);
  gtk_box_append (toolbar, self->switcher);
  gtk_box_append (toolbar, GTK_WIDGET (self->name));
  gtk_box_append (toolbar, self->options);
}

static void
ember_kernel_pane_dispose (GObject *object)
{
  ember_job_cancel (ember_job_slot_of (object, "job"));
  g_clear_pointer (&EMBER_KERNEL_PANE (object)->kernels, ember_kernels_unref);
  G_OBJECT_CLASS (ember_kernel_pane_parent_class)->dispose (object);
}

static void
ember_kernel_pane_class_init (EmberKernelPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ember_kernel_pane_dispose;
}

static void
ember_kernel_pane_init (EmberKernelPane *self)
{
  static const EmberTableHooks hooks = { decorate, .settings_id = "kernel-metrics" };

  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE, NULL);
  self->sheet = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  self->metrics = ember_table_view_new (_ ("Metrics"), &hooks, self);
  self->stack = g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, "hhomogeneous", FALSE, NULL);
  gtk_stack_add_named (self->stack, ember_scroller_new (GTK_WIDGET (self->sheet)), "sheet");
  gtk_stack_add_named (self->stack, GTK_WIDGET (self->metrics), "metrics");
  add_toolbar (self);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->stack));
}
