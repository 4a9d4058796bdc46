#include "app/pages/ember-gate-editor.h"

#include "model/ember-escape.h"

enum
{
  AT_MOST,
  AT_LEAST
};

struct _EmberGateEditor
{
  AdwWindow parent_instance;
  /* owned by the template */
  GtkEditable *name, *value_name, *limit, *fail_limit, *match, *kind, *each, *frame, *source;
  GtkDropDown *measure, *direction;
  GtkLabel *problem;
  GtkWidget *save, *row_keys, *frame_keys;

  EmberGatekeeper *gates;
  GtkWidget *parent;
  char *old_name;
  gboolean is_quiet;
};

G_DEFINE_FINAL_TYPE (EmberGateEditor, ember_gate_editor, ADW_TYPE_WINDOW)

static gboolean
is_upper (EmberGateEditor *self)
{
  return gtk_drop_down_get_selected (self->direction) == AT_MOST;
}

/* Returns: (nullable): the entry that holds @key as the form now stands */
static GtkEditable *
entry_for (EmberGateEditor *self, EmberRuleKey key)
{
  GtkEditable *entries[EMBER_N_RULE_KEYS] = { [EMBER_KEY_MATCH] = self->match,
                                              [EMBER_KEY_KIND] = self->kind,
                                              [EMBER_KEY_EACH] = self->each,
                                              [EMBER_KEY_FRAME] = self->frame,
                                              [EMBER_KEY_SOURCE] = self->source };

  entries[is_upper (self) ? EMBER_KEY_AT_MOST : EMBER_KEY_AT_LEAST] = self->limit;
  entries[is_upper (self) ? EMBER_KEY_FAIL_ABOVE : EMBER_KEY_FAIL_BELOW] = self->fail_limit;
  return entries[key];
}

static EmberRule *
read_rule (EmberGateEditor *self)
{
  EmberMeasure measure = gtk_drop_down_get_selected (self->measure);
  const EmberMeasureInfo *info = ember_measure_info (measure);
  g_autofree char *measure_text =
      g_strjoin (":", info->id, info->takes_name ? gtk_editable_get_text (self->value_name) : NULL, NULL);
  EmberRule *rule = ember_rule_new (gtk_editable_get_text (self->name));

  ember_rule_set (rule, EMBER_KEY_MEASURE, measure_text);
  for (EmberRuleKey key = 0; key < EMBER_N_RULE_KEYS; key++)
    if (entry_for (self, key) && ember_measure_takes_key (measure, key))
      ember_rule_set (rule, key, gtk_editable_get_text (entry_for (self, key)));
  return rule;
}

static void
show_problem (EmberGateEditor *self, const GError *error)
{
  g_autofree char *message = ember_visible_text (error ? error->message : "", 400);

  gtk_label_set_text (self->problem, message);
}

/* An empty form is not scolded: a problem is named once there is a limit to judge it by. */
static void
check (EmberGateEditor *self)
{
  if (self->is_quiet)
    return;

  g_autoptr (EmberRule) rule = read_rule (self);
  g_autoptr (GError) error = NULL;
  gtk_widget_set_sensitive (self->save, ember_rule_check (rule, NULL, &error));
  show_problem (self, *gtk_editable_get_text (self->limit) ? error : NULL);
}

static void
on_measure_chosen (EmberGateEditor *self)
{
  if (!self->gates)
    return;

  const EmberMeasureInfo *info = ember_measure_info (gtk_drop_down_get_selected (self->measure));
  gtk_widget_set_visible (GTK_WIDGET (self->value_name), info->takes_name);
  gtk_widget_set_visible (self->row_keys, !info->uses_frames);
  gtk_widget_set_visible (self->frame_keys, info->uses_frames);
  gtk_entry_set_placeholder_text (GTK_ENTRY (self->limit), info->example);
  gtk_drop_down_set_selected (self->direction, info->wants_more ? AT_LEAST : AT_MOST);
  check (self);
}

static void
on_save (EmberGateEditor *self)
{
  g_autoptr (EmberRule) rule = read_rule (self);
  g_autoptr (GError) error = NULL;

  if (!ember_gatekeeper_edit (self->gates, self->old_name, rule, &error))
    {
      show_problem (self, error);
      return;
    }
  if (self->parent)
    gtk_widget_activate_action (self->parent, "panel.show", "s", "gates");
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
fill (EmberGateEditor *self, const EmberRule *rule)
{
  const char *value_name = "";
  EmberMeasure measure = ember_measure_parse (rule->values[EMBER_KEY_MEASURE], &value_name);

  gtk_drop_down_set_selected (self->measure, measure < EMBER_N_MEASURES ? measure : EMBER_MEASURE_TOTAL);
  on_measure_chosen (self);
  if (rule->values[EMBER_KEY_AT_MOST] || rule->values[EMBER_KEY_AT_LEAST])
    gtk_drop_down_set_selected (self->direction, rule->values[EMBER_KEY_AT_MOST] ? AT_MOST : AT_LEAST);
  gtk_editable_set_text (self->name, rule->name);
  gtk_editable_set_text (self->value_name, value_name);
  for (EmberRuleKey key = 0; key < EMBER_N_RULE_KEYS; key++)
    if (entry_for (self, key) && rule->values[key])
      gtk_editable_set_text (entry_for (self, key), rule->values[key]);
}

void
ember_gate_editor_show (GtkWidget *parent, EmberGatekeeper *gates, const EmberRule *rule, gboolean is_new)
{
  EmberGateEditor *self = g_object_new (EMBER_TYPE_GATE_EDITOR, "transient-for", gtk_widget_get_root (parent), "title",
                                        is_new ? _ ("Add Gate") : _ ("Edit Gate"), NULL);

  self->gates = g_object_ref (gates);
  self->old_name = is_new ? NULL : g_strdup (rule->name);
  g_set_weak_pointer (&self->parent, parent);
  fill (self, rule);
  self->is_quiet = FALSE;
  check (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (*rule->name ? self->limit : self->name));
}

void
ember_gate_editor_offer_budget (GtkWidget *parent, EmberGatekeeper *gates, const EmberSummary *summary,
                                const EmberRow *row)
{
  g_autoptr (EmberRule) rule = row ? ember_rule_new_budget (summary, row) : NULL;

  if (rule)
    ember_gate_editor_show (parent, gates, rule, TRUE);
  else
    ember_toast (parent, _ ("Select a row first"));
}

static void
ember_gate_editor_dispose (GObject *object)
{
  EmberGateEditor *self = EMBER_GATE_EDITOR (object);

  self->is_quiet = TRUE;
  g_clear_object (&self->gates);
  g_clear_weak_pointer (&self->parent);
  g_clear_pointer (&self->old_name, g_free);
  G_OBJECT_CLASS (ember_gate_editor_parent_class)->dispose (object);
}

static void
ember_gate_editor_class_init (EmberGateEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_gate_editor_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCES "ember-gate-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, name);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, value_name);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, limit);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, fail_limit);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, match);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, kind);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, each);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, frame);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, source);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, measure);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, direction);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, problem);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, save);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, row_keys);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, frame_keys);
  gtk_widget_class_bind_template_callback (widget_class, check);
  gtk_widget_class_bind_template_callback (widget_class, on_measure_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_save);
  ember_bind_keys (widget_class, "Escape", "window.close", NULL);
}

static void
ember_gate_editor_init (EmberGateEditor *self)
{
  g_autoptr (GtkStringList) measures = gtk_string_list_new (NULL);

  self->is_quiet = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
  for (EmberMeasure measure = 0; measure < EMBER_N_MEASURES; measure++)
    gtk_string_list_append (measures, _ (ember_measure_info (measure)->title));
  gtk_drop_down_set_model (self->measure, G_LIST_MODEL (measures));
}
