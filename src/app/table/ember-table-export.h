/* Copying and saving tables as CSV, Markdown and JSON, off the main thread. */
#pragma once

#include "app/widgets/ember-ui.h"
#include "report/ember-table.h"

/* All is owned, and all but @table may be empty. */
typedef struct
{
  EmberTable *table;
  GArray *rows;   /* guint, in the order to write */
  GArray *hidden; /* a gboolean for each column: whether Markdown leaves it out */
  EmberRemake remake;
} EmberExport;

/* Returns: a @table of NULL if there is nothing yet */
typedef EmberExport (*EmberExportFunc) (GtkWidget *widget);

/* Adds the actions "copy" and "save" to @actions, which belongs to @widget under the prefix "table". */
void ember_table_export_add_actions (GActionMap *actions, GtkWidget *widget, EmberExportFunc get_export);
/* Returns: (transfer full) */
GMenu *ember_table_export_menu_new (void);
GtkWidget *ember_table_menu_button_new (GMenu *menu);
