/* "Group by This" and "Filter by This", for a value in the details. */
#pragma once

#include "app/widgets/ember-ui.h"

/* @details is the details table of a slice of @kind. Returns: (nullable): a button, if @row shows a field's value */
GtkWidget *ember_value_menu_new (const EmberTable *details, guint row, gpointer kind);
