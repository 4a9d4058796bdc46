#include "app/shell/ember-discard.h"

#include "app/widgets/ember-gates-ui.h"

typedef void (*Proceed) (EmberTab *tab);

static void
save_and_proceed (GtkWidget *tab, GFile *const *files, guint n_files, gpointer proceed)
{
  g_autoptr (GError) error = NULL;

  if (ember_gatekeeper_save_as (ember_tab_get_gates (EMBER_TAB (tab)), files[0], &error))
    ((Proceed) proceed) (EMBER_TAB (tab));
  else
    ember_show_error (tab, error->message);
}

static void
on_answer (EmberTab *tab, const char *response, GObject *dialog)
{
  gpointer proceed = g_object_get_data (dialog, "proceed");

  if (g_str_equal (response, "save"))
    ember_choose_to_save (GTK_WIDGET (tab), _ ("Save Rules"), EMBER_RULES_FILE_NAME, save_and_proceed, proceed);
  else if (g_str_equal (response, "discard"))
    {
      ember_gatekeeper_use_defaults (ember_tab_get_gates (tab));
      ((Proceed) proceed) (tab);
    }
}

void
ember_ask_to_discard (EmberTab *tab, Proceed proceed)
{
  g_autofree char *title = ember_tab_get_title (tab);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (tab))), _ ("Save the Gates?"), NULL));

  adw_message_dialog_format_body (dialog, _ ("The gates of “%s” are not in a rules file yet."), title);
  adw_message_dialog_add_responses (dialog, "cancel", _ ("Cancel"), "discard", _ ("Discard"), "save", _ ("Save Rules…"),
                                    NULL);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  g_object_set_data (G_OBJECT (dialog), "proceed", (gpointer) proceed);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_answer), tab, G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}
