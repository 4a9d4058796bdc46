/* Two widgets side by side, or one above the other where that would squeeze them. */
#pragma once

#include <gtk/gtk.h>

/* The layout manager of a widget with two children, either of which may be hidden. */
#define EMBER_TYPE_COLUMNS (ember_columns_get_type ())
G_DECLARE_FINAL_TYPE (EmberColumns, ember_columns, EMBER, COLUMNS, GtkLayoutManager)
