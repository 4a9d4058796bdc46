#include "app/widgets/ember-gates-ui.h"

static const struct
{
  const char *icon, *css_class;
} looks[] = {
  [EMBER_OUTCOME_PASS] = { "ember-pass-symbolic", "success" },
  [EMBER_OUTCOME_WARN] = { "ember-warn-symbolic", "warning" },
  [EMBER_OUTCOME_UNKNOWN] = { "ember-unknown-symbolic", "accent" },
  [EMBER_OUTCOME_FAIL] = { "ember-fail-symbolic", "error" },
};

const char *
ember_outcome_icon (EmberOutcome outcome)
{
  return looks[outcome].icon;
}

const char *
ember_outcome_css_class (EmberOutcome outcome)
{
  return looks[outcome].css_class;
}

void
ember_gates_undo (GtkWidget *widget, EmberGatekeeper *gates)
{
  g_autoptr (GError) error = NULL;

  if (!ember_gatekeeper_undo (gates, &error))
    ember_show_error (widget, error->message);
}

static void
on_undo_clicked (EmberGatekeeper *gates, GObject *toast)
{
  ember_gates_undo (g_object_get_data (toast, "window"), gates);
}

static void
offer_undo (GtkWidget *widget, EmberGatekeeper *gates, const char *text)
{
  AdwToast *toast = g_object_new (ADW_TYPE_TOAST, "title", text, "button-label", _ ("Undo"), NULL);

  g_object_set_data (G_OBJECT (toast), "window", gtk_widget_get_root (widget));
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (on_undo_clicked), gates, G_CONNECT_SWAPPED);
  ember_show_toast (widget, toast);
}

void
ember_gates_open (GtkWidget *widget, EmberGatekeeper *gates, GFile *file)
{
  gboolean was_unsaved = ember_gatekeeper_is_unsaved (gates);
  g_autoptr (GError) error = NULL;

  if (!ember_gatekeeper_open (gates, file, &error))
    ember_show_error (widget, error->message);
  else if (was_unsaved)
    offer_undo (widget, gates, _ ("Unsaved gates replaced"));
}

void
ember_gates_follow (GtkWidget *widget, EmberGatekeeper *gates, GFile *file)
{
  gboolean was_unsaved = ember_gatekeeper_is_unsaved (gates);

  ember_gatekeeper_follow (gates, file);
  if (was_unsaved)
    offer_undo (widget, gates, _ ("Unsaved gates replaced"));
}

void
ember_gates_remove (GtkWidget *widget, EmberGatekeeper *gates, const char *name)
{
  g_autoptr (EmberRules) seen = ember_gatekeeper_copy_rules (gates);
  g_autofree char *kept_name = g_strdup (name); /* @name may lie in rules that are about to be read again */
  g_autoptr (GError) error = NULL;

  if (ember_gatekeeper_edit (gates, seen, kept_name, NULL, &error))
    offer_undo (widget, gates, _ ("Gate removed"));
  else
    ember_show_error (widget, error->message);
}

void
ember_gates_use_defaults (GtkWidget *widget, EmberGatekeeper *gates)
{
  gboolean was_unsaved = ember_gatekeeper_is_unsaved (gates);

  ember_gatekeeper_use_defaults (gates);
  if (was_unsaved)
    offer_undo (widget, gates, _ ("Unsaved gates replaced"));
}
