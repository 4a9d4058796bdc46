#pragma once

#include "app/table/ember-row-list.h"
#include "app/table/ember-table-view.h"

struct _EmberTableView
{
  GtkBox parent_instance;
  const EmberTableHooks *hooks;
  gpointer owner;
  GtkColumnView *view;
  GtkLabel *placeholder;
  GtkSelectionModel *selection;
  EmberRowList *rows;
  EmberTable *table;
  EmberTable *sorted;   /* reads @table in the order shown; NULL if that is its own */
  GHashTable *bound;    /* the GtkListItems that show a row */
  GPtrArray *columns;   /* a GtkColumnViewColumn for each of the table's, or NULL while it is hidden */
  GArray *column_specs; /* EmberColumn */
  GHashTable *choices;  /* by column id: whether the user wants it shown */
  GSimpleActionGroup *actions;
  GMenu *menu, *row_menu, *column_menu;
  GtkWidget *context_menu, *focus_before_menu;
  GCancellable *sorting;
  guint sort_column;
  int room_for_names;     /* the pixels that wide columns could use beyond their least width */
  guint growing, fitting; /* tick callbacks, or 0 */
  guint owed_row;         /* selected, but not added yet; or EMBER_NONE */
  gboolean sort_reverse, is_quiet, awaits_layout;
};

static inline guint
ember_table_view_row_at (const EmberTableView *self, guint position)
{
  return self->sorted ? ember_table_get_source_row (self->sorted, position) : position;
}

/* Makes the view's columns match the table's. */
void ember_table_view_update_columns (EmberTableView *self);
/* Before the next frame, lets columns give way or come back. */
void ember_table_view_queue_fit (EmberTableView *self);
void ember_table_view_refill_cells (EmberTableView *self);
/* Gives the focused and the selected rows their text as their name: those are what a screen reader speaks. */
void ember_table_view_name_rows (EmberTableView *self);
/* Sets @sort_column and @sort_reverse from the header that was clicked. */
void ember_table_view_read_order (EmberTableView *self);
void ember_table_view_load_choices (EmberTableView *self);

void ember_table_view_install_actions (GtkWidgetClass *widget_class);
void ember_table_view_accept_clicks (EmberTableView *self);
/* Has it ignore the wheel until the next frame. */
void ember_table_view_hold_wheel (EmberTableView *self);
