#include "app/pages/ember-gates-pane.h"

#include "app/pages/ember-gate-editor.h"
#include "app/pages/ember-page.h"
#include "app/table/ember-table-view.h"
#include "report/ember-gates-table.h"

struct _EmberGatesPane
{
  GtkBox parent_instance;
  EmberGatekeeper *gates, *base;
  EmberTableView *table;
  GtkLabel *origin;
  GtkWidget *save;
  GPtrArray *shown; /* EmberVerdict; it keeps the arrays that own them alive through @owners */
  GPtrArray *owners;
};

G_DEFINE_FINAL_TYPE (EmberGatesPane, ember_gates_pane, GTK_TYPE_BOX)

static guint chosen_signal;

static void
decorate (gpointer owner, guint row, const EmberColumn *column, gboolean is_first, EmberCellStyle *style, GString *text)
{
  const EmberVerdict *verdict = EMBER_GATES_PANE (owner)->shown->pdata[row];

  if (!g_str_equal (column->field.id, "verdict"))
    return;
  g_string_assign (text, ember_outcome_title (verdict->outcome));
  style->icon_name = ember_outcome_icon (verdict->outcome);
  style->css_class = ember_outcome_css_class (verdict->outcome);
}

static EmberRemake
get_remake (gpointer owner)
{
  return ember_gatekeeper_get_remake (EMBER_GATES_PANE (owner)->gates);
}

static int
compare_by_rule (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE ((*(EmberVerdict *const *) a)->rule, (*(EmberVerdict *const *) b)->rule);
}

static void
gather (EmberGatesPane *self, EmberGatekeeper *gates)
{
  GPtrArray *verdicts = gates ? ember_gatekeeper_get_verdicts (gates) : NULL;

  if (verdicts)
    g_ptr_array_add (self->owners, g_ptr_array_ref (verdicts));
  for (guint i = 0; verdicts && i < verdicts->len; i++)
    /* The base has nothing to have changed from. */
    if (gates == self->gates || ((EmberVerdict *) verdicts->pdata[i])->measure != EMBER_MEASURE_CHANGE)
      g_ptr_array_add (self->shown, verdicts->pdata[i]);
}

static void
show_verdicts (EmberGatesPane *self)
{
  GFile *file = ember_gatekeeper_get_file (self->gates);
  g_autofree char *name = file ? g_file_get_basename (file) : NULL;
  g_autofree char *display_name = name ? g_filename_display_name (name) : NULL;
  gboolean is_unsaved = ember_gatekeeper_is_unsaved (self->gates);

  g_ptr_array_set_size (self->shown, 0);
  g_ptr_array_set_size (self->owners, 0);
  gather (self, self->base);
  gather (self, self->gates);
  g_ptr_array_sort (self->shown, compare_by_rule);
  ember_table_view_set_table (self->table, ember_gates_table_new (self->shown, TRUE), FALSE);
  gtk_label_set_text (self->origin, file ? display_name : is_unsaved ? _ ("Not saved yet") : _ ("Default gates"));
  (is_unsaved ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (self->save, "suggested-action");
}

static const EmberRule *
get_selected_rule (EmberGatesPane *self)
{
  guint row = ember_table_view_get_selected (self->table);
  const EmberRules *rules = ember_gatekeeper_get_rules (self->gates);

  for (guint i = 0; row != EMBER_NONE && rules && i < ember_rules_count (rules); i++)
    if (i == ((EmberVerdict *) self->shown->pdata[row])->rule && ember_gatekeeper_is_current (self->gates))
      return ember_rules_get (rules, i);
  ember_toast (GTK_WIDGET (self), _ ("Select a row first"));
  return NULL;
}

static void
add_gate (EmberGatesPane *self)
{
  g_autoptr (EmberRule) rule = ember_rule_new ("");

  ember_gate_editor_show (GTK_WIDGET (self), self->gates, rule, TRUE);
}

static void
edit_gate (EmberGatesPane *self)
{
  const EmberRule *rule = get_selected_rule (self);

  if (rule)
    ember_gate_editor_show (GTK_WIDGET (self), self->gates, rule, FALSE);
}

static void
remove_gate (EmberGatesPane *self)
{
  const EmberRule *rule = get_selected_rule (self);
  g_autoptr (GError) error = NULL;

  if (rule && !ember_gatekeeper_edit (self->gates, rule->name, NULL, &error))
    ember_show_error (GTK_WIDGET (self), error->message);
}

static void
use_file (GtkWidget *widget, GFile *const *files, guint n_files, gpointer saves)
{
  g_autoptr (GError) error = NULL;

  if (!(saves ? ember_gatekeeper_save_as : ember_gatekeeper_open) (EMBER_GATES_PANE (widget)->gates, files[0], &error))
    ember_show_error (widget, error->message);
}

static void
open_rules (GtkWidget *widget)
{
  ember_choose_to_open (widget, _ ("Open Rules"), FALSE, use_file, GINT_TO_POINTER (FALSE));
}

static void
save_rules (GtkWidget *widget)
{
  ember_choose_to_save (widget, _ ("Save Rules"), "gates.rules", use_file, GINT_TO_POINTER (TRUE));
}

static void
on_row_selected (EmberGatesPane *self, guint row)
{
  g_signal_emit (self, chosen_signal, 0, self->shown->pdata[row]);
}

GtkWidget *
ember_gates_pane_new (EmberGatekeeper *gates, EmberGatekeeper *base)
{
  static const EmberTableHooks hooks = { decorate, get_remake };
  EmberGatesPane *self = g_object_new (EMBER_TYPE_GATES_PANE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  GtkBox *toolbar = ember_toolbar_append_to (self);

  self->gates = g_object_ref (gates);
  g_set_object (&self->base, base);
  self->table = ember_table_view_new (_ ("Gates"), &hooks, self);
  self->origin = ember_toolbar_label_new ();
  self->save = ember_button_new (NULL, _ ("Save Rules…"), G_CALLBACK (save_rules), self);
  gtk_box_append (toolbar, ember_button_new (NULL, _ ("Add Gate…"), G_CALLBACK (add_gate), self));
  gtk_box_append (toolbar, ember_button_new ("document-edit-symbolic", _ ("Edit Gate"), G_CALLBACK (edit_gate), self));
  gtk_box_append (toolbar, ember_button_new ("user-trash-symbolic", _ ("Remove Gate"), G_CALLBACK (remove_gate), self));
  ember_toolbar_add_gap (toolbar);
  gtk_box_append (toolbar, GTK_WIDGET (self->origin));
  gtk_box_append (toolbar, ember_button_new (NULL, _ ("Open Rules…"), G_CALLBACK (open_rules), self));
  gtk_box_append (toolbar, self->save);
  gtk_box_append (toolbar, ember_table_view_new_menu_button (self->table));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->table));
  g_object_connect (self->table, "swapped-signal::row-selected", on_row_selected, self, "swapped-signal::row-activated",
                    edit_gate, self, NULL);
  g_signal_connect_object (gates, "changed", G_CALLBACK (show_verdicts), self, G_CONNECT_SWAPPED);
  if (base)
    g_signal_connect_object (base, "changed", G_CALLBACK (show_verdicts), self, G_CONNECT_SWAPPED);
  show_verdicts (self);
  return GTK_WIDGET (self);
}

static void
ember_gates_pane_finalize (GObject *object)
{
  EmberGatesPane *self = EMBER_GATES_PANE (object);

  g_clear_object (&self->gates);
  g_clear_object (&self->base);
  g_ptr_array_unref (self->shown);
  g_ptr_array_unref (self->owners);
  G_OBJECT_CLASS (ember_gates_pane_parent_class)->finalize (object);
}

static void
ember_gates_pane_class_init (EmberGatesPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_gates_pane_finalize;
  chosen_signal = g_signal_new ("verdict-chosen", EMBER_TYPE_GATES_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
ember_gates_pane_init (EmberGatesPane *self)
{
  self->shown = g_ptr_array_new ();
  self->owners = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
}
