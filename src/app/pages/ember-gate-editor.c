#include "app/pages/ember-gate-editor.h"

#include "app/widgets/ember-completer.h"
#include "app/widgets/ember-field-button.h"
#include "app/widgets/ember-gates-ui.h"
#include "base/ember-escape.h"

#include <math.h>

enum
{
  AT_MOST,
  AT_LEAST
};

struct _EmberGateEditor
{
  AdwWindow parent_instance;
  /* owned by the template */
  GtkEditable *name, *value_name, *limit, *fail_limit, *match, *kind, *where, *frame, *source;
  GtkDropDown *measure, *direction;
  EmberFieldButton *each;
  EmberCompleter *completer;
  GtkLabel *band_label, *preview, *problem;
  GtkWidget *save, *row_keys, *frame_keys;

  EmberGatekeeper *gates;
  EmberProfile *profile;
  GtkWidget *parent;
  char *old_each;   /* as the file spells it */
  EmberRules *seen; /* the rules when the form was opened */
  char *old_name;
  GCancellable *trial;
  gboolean is_quiet;
};

typedef struct
{
  EmberProfile *profile;
  EmberRules *rules;
} Trial;

typedef struct
{
  EmberSummary *summary;
  const EmberRow *row;
} Budgeting;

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
                                              [EMBER_KEY_WHERE] = self->where,
                                              [EMBER_KEY_FRAME] = self->frame,
                                              [EMBER_KEY_SOURCE] = self->source };

  entries[is_upper (self) ? EMBER_KEY_AT_MOST : EMBER_KEY_AT_LEAST] = self->limit;
  entries[is_upper (self) ? EMBER_KEY_FAIL_ABOVE : EMBER_KEY_FAIL_BELOW] = self->fail_limit;
  return entries[key];
}

/* Returns: (nullable) */
static const EmberField *
parse_each (const char *text)
{
  return text ? ember_field_parse (text, EMBER_FIELDS_OF_EVENTS, NULL) : NULL;
}

static const char *
spell_each (EmberGateEditor *self)
{
  const EmberField *field = ember_field_button_get (self->each);

  if (field == parse_each (self->old_each))
    return self->old_each;
  return field ? field->info.id : NULL;
}

static EmberRule *
read_rule (EmberGateEditor *self)
{
  EmberMeasure measure = gtk_drop_down_get_selected (self->measure);
  const EmberMeasureInfo *info = ember_measure_info (measure);
  g_autofree char *measure_text =
      g_strjoin (":", info->id, info->takes_name ? gtk_editable_get_text (self->value_name) : NULL, NULL);
  EmberRule *rule =
      ember_rule_new (*gtk_editable_get_text (self->name) ? gtk_editable_get_text (self->name) : info->title);

  if (ember_measure_takes_key (measure, EMBER_KEY_EACH))
    ember_rule_set (rule, EMBER_KEY_EACH, spell_each (self));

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

static gpointer
run_trial (gpointer input, GCancellable *cancellable, GError **error)
{
  Trial *trial = input;

  return ember_gates_judge (trial->rules, &trial->profile, 1, NULL, 0, cancellable);
}

static void
free_trial (gpointer data)
{
  Trial *trial = data;

  ember_profile_unref (trial->profile);
  ember_rules_free (trial->rules);
  g_free (trial);
}

static void
show_trial (gpointer owner, gpointer result, const GError *error)
{
  EmberGateEditor *self = owner;
  g_autoptr (GPtrArray) verdicts = result;
  const EmberVerdict *verdict = verdicts->pdata[0];
  gboolean is_judged = *gtk_editable_get_text (self->limit) || isnan (verdict->value);
  g_autoptr (GString) text = g_string_new (NULL);

  if (isnan (verdict->value))
    g_string_assign (text, verdict->reason);
  else
    g_string_printf (text, _ ("In this profile: %s"), ember_verdict_format_value (verdict).text);
  if (is_judged && !isnan (verdict->value))
    g_string_append_printf (text, "  ·  %s", ember_outcome_title (verdict->outcome));
  if (verdict->subject)
    ember_append_visible (g_string_append (text, "  ·  "), verdict->subject);

  g_autofree char *visible = ember_visible_text (text->str, 0);
  gtk_label_set_text (self->preview, visible);
  gtk_widget_set_css_classes (GTK_WIDGET (self->preview),
                              (const char *[]){ is_judged ? ember_outcome_css_class (verdict->outcome) : NULL, NULL });
}

/* The value is shown before there is a limit, as that is what a limit is chosen by. */
static void
start_trial (EmberGateEditor *self)
{
  static const EmberJobType type = { run_trial, show_trial, free_trial, (GDestroyNotify) g_ptr_array_unref };
  EmberMeasure measure = gtk_drop_down_get_selected (self->measure);
  g_autoptr (EmberRule) rule = read_rule (self);
  g_autoptr (EmberRules) rules = ember_rules_new ();

  if (!*gtk_editable_get_text (self->limit))
    ember_rule_set (rule, is_upper (self) ? EMBER_KEY_AT_MOST : EMBER_KEY_AT_LEAST,
                    ember_measure_info (measure)->example);
  ember_job_cancel (&self->trial);
  if (measure != EMBER_MEASURE_CHANGE && ember_rules_put (rules, EMBER_NONE, rule, NULL))
    ember_job_start (
        &self->trial, &type, self,
        g_memdup2 (&(Trial){ ember_profile_ref (self->profile), g_steal_pointer (&rules) }, sizeof (Trial)));
  else
    gtk_label_set_text (self->preview, "");
}

/* @culprit may be NULL. */
static void
mark_entry (EmberGateEditor *self, const GtkEditable *culprit)
{
  GtkEditable *entries[] = { self->name, self->value_name, self->limit, self->fail_limit, self->match,
                             self->kind, self->where,      self->frame, self->source };

  for (guint i = 0; i < G_N_ELEMENTS (entries); i++)
    {
      ember_set_css_class (GTK_WIDGET (entries[i]), "error", entries[i] == culprit);
      gtk_accessible_update_state (GTK_ACCESSIBLE (entries[i]), GTK_ACCESSIBLE_STATE_INVALID,
                                   entries[i] == culprit ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE,
                                   -1);
    }
}

static GtkEditable *
find_culprit (EmberGateEditor *self, EmberRuleKey key)
{
  if (key == EMBER_N_RULE_KEYS)
    return self->name;
  return key == EMBER_KEY_MEASURE ? self->value_name : entry_for (self, key);
}

/* An empty form is not scolded: a problem is named once there is a limit to judge it by. */
static void
check (EmberGateEditor *self)
{
  if (self->is_quiet)
    return;

  g_autoptr (EmberRule) rule = read_rule (self);
  g_autoptr (GError) error = NULL;
  EmberRuleKey culprit = EMBER_N_RULE_KEYS;
  gtk_widget_set_sensitive (self->save, ember_rule_check_keys (rule, &culprit, &error));
  if (!*gtk_editable_get_text (self->limit))
    g_clear_error (&error);
  show_problem (self, error);
  mark_entry (self, error ? find_culprit (self, culprit) : NULL);
  gtk_label_set_text (self->band_label, is_upper (self) ? _ ("Fail above") : _ ("Fail below"));
  start_trial (self);
}

static void
on_measure_chosen (EmberGateEditor *self)
{
  if (!self->gates)
    return;

  const EmberMeasureInfo *info = ember_measure_info (gtk_drop_down_get_selected (self->measure));
  gtk_widget_set_visible (GTK_WIDGET (self->value_name), info->takes_name);
  gtk_widget_set_visible (self->row_keys, !info->uses_frames && !info->is_of_run);
  gtk_widget_set_visible (self->frame_keys, info->uses_frames);
  gtk_entry_set_placeholder_text (GTK_ENTRY (self->name), info->title);
  gtk_entry_set_placeholder_text (GTK_ENTRY (self->limit), info->example);
  gtk_drop_down_set_selected (self->direction, info->wants_more ? AT_LEAST : AT_MOST);
  check (self);
}

static void
on_save (EmberGateEditor *self)
{
  g_autoptr (EmberRule) rule = read_rule (self);
  g_autoptr (GError) error = NULL;

  if (!ember_gatekeeper_edit (self->gates, self->seen, self->old_name, rule, &error))
    {
      show_problem (self, error);
      return;
    }
  if (self->parent)
    gtk_widget_activate_action (self->parent, "content.show-page", "s", "gates");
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
  self->old_each = g_strdup (rule->values[EMBER_KEY_EACH]);
  ember_field_button_set (self->each, parse_each (self->old_each));
  gtk_editable_set_text (self->name, rule->name);
  gtk_editable_set_text (self->value_name, value_name);
  for (EmberRuleKey key = 0; key < EMBER_N_RULE_KEYS; key++)
    if (entry_for (self, key) && rule->values[key])
      gtk_editable_set_text (entry_for (self, key), rule->values[key]);
}

void
ember_gate_editor_show (EmberPage *page, const EmberRule *rule, gboolean is_new)
{
  GtkWidget *parent = GTK_WIDGET (page);
  EmberGateEditor *self = g_object_new (EMBER_TYPE_GATE_EDITOR, "transient-for", gtk_widget_get_root (parent), "title",
                                        is_new ? _ ("Add Gate") : _ ("Edit Gate"), NULL);

  self->gates = g_object_ref (ember_page_get_gates (page));
  self->profile = ember_profile_ref (ember_page_get_profile (page));
  self->seen = ember_gatekeeper_copy_rules (self->gates);
  self->old_name = is_new ? NULL : g_strdup (rule->name);
  g_set_weak_pointer (&self->parent, parent);
  ember_field_button_offer (self->each, ember_page_get_document (page), _ ("Judge each"), _ ("All together"),
                            EMBER_FIELD_BUTTON_OPTIONAL | EMBER_FIELD_BUTTON_WHOLE_NAMES);
  ember_completer_start (self->completer, ember_page_get_document (page));
  fill (self, rule);
  self->is_quiet = FALSE;
  check (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (*rule->name ? self->limit : self->name));
}

static gpointer
make_budget (gpointer input, GCancellable *cancellable, GError **error)
{
  const Budgeting *asked = input;

  return ember_rule_new_budget (asked->summary, asked->row);
}

static void
show_budget (gpointer page, gpointer result, const GError *error)
{
  g_autoptr (EmberRule) rule = result;
  const EmberRule *known = ember_gatekeeper_find_rule (ember_page_get_gates (page), rule->name);

  if (gtk_widget_get_mapped (page))
    ember_gate_editor_show (page, known ? known : rule, !known);
}

static void
free_budgeting (gpointer asked)
{
  ember_summary_unref (((Budgeting *) asked)->summary);
  g_free (asked);
}

void
ember_gate_editor_offer_budget (EmberPage *page, EmberSummary *summary, const EmberRow *row)
{
  static const EmberJobType type = { make_budget, show_budget, free_budgeting, (GDestroyNotify) ember_rule_free };

  if (row)
    ember_job_start (ember_job_slot_of (page, "ember-budget"), &type, page,
                     g_memdup2 (&(Budgeting){ ember_summary_ref (summary), row }, sizeof (Budgeting)));
  else
    ember_toast (GTK_WIDGET (page), _ ("Select a row first"));
}

static void
ember_gate_editor_dispose (GObject *object)
{
  EmberGateEditor *self = EMBER_GATE_EDITOR (object);

  self->is_quiet = TRUE;
  ember_job_cancel (&self->trial);
  g_clear_object (&self->gates);
  g_clear_pointer (&self->profile, ember_profile_unref);
  g_clear_pointer (&self->old_each, g_free);
  g_clear_weak_pointer (&self->parent);
  g_clear_pointer (&self->seen, ember_rules_free);
  g_clear_pointer (&self->old_name, g_free);
  G_OBJECT_CLASS (ember_gate_editor_parent_class)->dispose (object);
}

static void
ember_gate_editor_class_init (EmberGateEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_gate_editor_dispose;
  g_type_ensure (EMBER_TYPE_COMPLETER);
  g_type_ensure (EMBER_TYPE_FIELD_BUTTON);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCES "ember-gate-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, name);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, value_name);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, limit);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, fail_limit);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, match);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, kind);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, each);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, where);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, completer);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, frame);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, source);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, measure);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, direction);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, band_label);
  gtk_widget_class_bind_template_child (widget_class, EmberGateEditor, preview);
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
  ember_prepare_window (self);
  for (EmberMeasure measure = 0; measure < EMBER_N_MEASURES; measure++)
    gtk_string_list_append (measures, _ (ember_measure_info (measure)->title));
  gtk_drop_down_set_model (self->measure, G_LIST_MODEL (measures));
}
