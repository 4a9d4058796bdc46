/* Telling the user something and asking for files, from any widget in the window or in one of its dialogs. */
#pragma once

#include <adwaita.h>

/* Both take plain text. A toast passes; an error stays until it is dismissed. */
void ember_toast (GtkWidget *widget, const char *text);
void ember_show_error (GtkWidget *widget, const char *text);

/* Takes @toast. */
void ember_show_toast (GtkWidget *widget, AdwToast *toast);
void ember_copy_text (GtkWidget *widget, const char *text);

/* Called unless the user cancels or @widget goes first. */
typedef void (*EmberChosenFunc) (GtkWidget *widget, GFile *const *files, guint n_files, gpointer data);

void ember_choose_to_open (GtkWidget *widget, const char *title, gboolean several, EmberChosenFunc chosen,
                           gpointer data);
void ember_choose_folder (GtkWidget *widget, const char *title, EmberChosenFunc chosen, gpointer data);
/* Refuses a file that is open as a profile. */
void ember_choose_to_save (GtkWidget *widget, const char *title, const char *name, EmberChosenFunc chosen,
                           gpointer data);
