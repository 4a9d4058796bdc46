/* The verdicts, and the buttons that add, edit, open and save gates. */
#include "app/pages/ember-gate-editor.h"
#include "app/pages/ember-page.h"
#include "app/table/ember-table-view.h"
#include "app/widgets/ember-gates-ui.h"
#include "report/ember-gates-table.h"

G_DECLARE_FINAL_TYPE (EmberGatesPage, ember_gates_page, EMBER, GATES_PAGE, EmberPage)

struct _EmberGatesPage
{
  EmberPage parent_instance;
  EmberTableView *table;
  GtkLabel *origin;
  GtkWidget *save;
};

G_DEFINE_FINAL_TYPE (EmberGatesPage, ember_gates_page, EMBER_TYPE_PAGE)

static guint chosen_signal;

static const EmberVerdict *
verdict_at (gpointer self, guint row)
{
  return ember_gatekeeper_get_listing (ember_page_get_gates (self))->pdata[row];
}

static void
decorate (gpointer owner, guint row, const EmberColumn *column, EmberCellStyle *style, GString *text)
{
  if (!g_str_equal (column->field.id, "verdict"))
    return;

  EmberOutcome outcome = verdict_at (owner, row)->outcome;
  g_string_assign (text, ember_outcome_title (outcome));
  style->icon_name = ember_outcome_icon (outcome);
  style->css_class = ember_outcome_css_class (outcome);
}

static EmberRemake
get_remake (gpointer owner)
{
  return ember_gatekeeper_get_remake (ember_page_get_gates (owner));
}

static void
show_verdicts (EmberGatesPage *self)
{
  EmberGatekeeper *gates = ember_page_get_gates (self);
  GFile *file = ember_gatekeeper_get_file (gates);
  g_autofree char *name = file ? g_file_get_basename (file) : NULL;
  g_autofree char *display_name = name ? g_filename_display_name (name) : NULL;
  gboolean is_unsaved = ember_gatekeeper_is_unsaved (gates);
  const char *no_file = is_unsaved ? _ ("Not saved yet") : _ ("Default gates");

  if (ember_gatekeeper_get_listing (gates))
    ember_table_view_set_table (self->table, ember_gates_table_new (ember_gatekeeper_get_listing (gates), TRUE), FALSE);
  gtk_label_set_text (self->origin, file ? display_name : no_file);
  ember_set_css_class (self->save, "suggested-action", is_unsaved);
}

static const EmberRule *
get_selected_rule (EmberGatesPage *self)
{
  guint row = ember_table_view_get_selected (self->table);
  const EmberRule *rule =
      row == EMBER_NONE ? NULL : ember_gatekeeper_find_rule (ember_page_get_gates (self), verdict_at (self, row)->name);

  if (!rule)
    ember_toast (GTK_WIDGET (self), _ ("Select a row first"));
  return rule;
}

static void
add_gate (EmberGatesPage *self)
{
  g_autoptr (EmberRule) rule = ember_rule_new ("");

  ember_gate_editor_show (EMBER_PAGE (self), rule, TRUE);
}

static void
edit_gate (EmberGatesPage *self)
{
  const EmberRule *rule = get_selected_rule (self);

  if (rule)
    ember_gate_editor_show (EMBER_PAGE (self), rule, FALSE);
}

static void
remove_gate (GtkWidget *widget, const char *action, GVariant *unused)
{
  const EmberRule *rule = get_selected_rule (EMBER_GATES_PAGE (widget));

  if (rule)
    ember_gates_remove (widget, ember_page_get_gates (widget), rule->name);
}

static void
on_remove_clicked (GtkWidget *widget)
{
  remove_gate (widget, NULL, NULL);
}

static void
undo (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_gates_undo (widget, ember_page_get_gates (widget));
}

static void
use_defaults (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_gates_use_defaults (widget, ember_page_get_gates (widget));
}

static void
open_chosen (GtkWidget *widget, GFile *const *files, guint n_files, gpointer unused)
{
  ember_gates_open (widget, ember_page_get_gates (widget), files[0]);
}

static void
save_chosen (GtkWidget *widget, GFile *const *files, guint n_files, gpointer unused)
{
  g_autoptr (GError) error = NULL;

  if (!ember_gatekeeper_save_as (ember_page_get_gates (widget), files[0], &error))
    ember_show_error (widget, error->message);
}

static void
open_rules (GtkWidget *widget)
{
  ember_choose_to_open (widget, _ ("Open Rules"), FALSE, open_chosen, NULL);
}

static void
save_rules (GtkWidget *widget)
{
  ember_choose_to_save (widget, _ ("Save Rules"), EMBER_RULES_FILE_NAME, save_chosen, NULL);
}

static void
on_row_chosen (EmberGatesPage *self, guint row, gboolean is_activated)
{
  if (is_activated)
    edit_gate (self);
  else
    {
      ember_document_show_verdict (ember_page_get_document (self), verdict_at (self, row));
      g_signal_emit (self, chosen_signal, 0, verdict_at (self, row));
    }
}

static void
build (EmberPage *page)
{
  static const EmberTableHooks hooks = { decorate, get_remake };
  EmberGatesPage *self = EMBER_GATES_PAGE (page);
  GtkBox *toolbar = ember_toolbar_append_to (self);

  self->table = ember_table_view_new (_ ("Gates"), &hooks, self);
  self->origin = ember_toolbar_label_new ();
  self->save = ember_button_new (NULL, _ ("Save Rules…"), G_CALLBACK (save_rules), self);
  ember_table_view_add_menu_item (self->table, _ ("Remove Gate"), "gates.remove");
  ember_table_view_add_menu_item (self->table, _ ("Use the Default Gates"), "gates.use-defaults");
  gtk_box_append (toolbar, ember_button_new (NULL, _ ("Add Gate…"), G_CALLBACK (add_gate), self));
  gtk_box_append (toolbar, ember_button_new ("document-edit-symbolic", _ ("Edit Gate"), G_CALLBACK (edit_gate), self));
  gtk_box_append (toolbar,
                  ember_button_new ("user-trash-symbolic", _ ("Remove Gate"), G_CALLBACK (on_remove_clicked), self));
  ember_toolbar_add_gap (toolbar);
  gtk_box_append (toolbar, GTK_WIDGET (self->origin));
  gtk_box_append (toolbar, ember_button_new (NULL, _ ("Open Rules…"), G_CALLBACK (open_rules), self));
  gtk_box_append (toolbar, self->save);
  ember_toolbar_pin (toolbar, ember_table_view_new_menu_button (self->table));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->table));
  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
  g_signal_connect_object (ember_page_get_gates (self), "changed", G_CALLBACK (show_verdicts), self, G_CONNECT_SWAPPED);
  show_verdicts (self);
}

static void
ember_gates_page_class_init (EmberGatesPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  ember_page_class_define (klass, &(EmberPageSpec){ "gates", N_ ("Gates"), 0, NULL, build });
  /* For the other side of a comparison. */
  chosen_signal = g_signal_new ("verdict-chosen", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_install_action (widget_class, "gates.remove", NULL, remove_gate);
  gtk_widget_class_install_action (widget_class, "gates.undo", NULL, undo);
  gtk_widget_class_install_action (widget_class, "gates.use-defaults", NULL, use_defaults);
  ember_bind_keys (widget_class, "Delete", "gates.remove", NULL);
  ember_bind_keys (widget_class, "<Control>z", "gates.undo", NULL);
}

static void
ember_gates_page_init (EmberGatesPage *self)
{
}
