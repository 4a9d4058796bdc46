#pragma once

#include <gtk/gtk.h>

/* GTK 4.8 has screen readers call the buttons of its own widgets "GtkToggleButton" or "GtkImage". This names each
 * such button of @window as it takes the focus. */
void ember_name_focused_buttons (gpointer window);
