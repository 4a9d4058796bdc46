/* The row of controls above a page or a picture. */
#pragma once

#include "app/widgets/ember-ui.h"

/* Returns: a row for controls, which scrolls if the window is too narrow for it */
GtkBox *ember_toolbar_append_to (gpointer box);
/* Adds @widget at the end, where it stays in sight when the rest scrolls. */
void ember_toolbar_pin (GtkBox *toolbar, GtkWidget *widget);
/* Adds an empty stretch, so that what follows sits at the end. */
void ember_toolbar_add_gap (GtkBox *toolbar);

/* Returns: a dim label that gives way when room is short */
GtkLabel *ember_toolbar_label_new (void);
GtkWidget *ember_search_entry_new (const char *placeholder, GCallback changed, gpointer owner);
