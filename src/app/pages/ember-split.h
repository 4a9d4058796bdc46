#pragma once

#include "app/widgets/ember-ui.h"

/* Returns: a pane whose divider starts, and is remembered, at the share in the setting @key of the window's size.
 * A timeline as @start takes no more than its tracks need. */
GtkWidget *ember_split_new (GtkOrientation orientation, GtkWidget *start, GtkWidget *end, const char *key);
