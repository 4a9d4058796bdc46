/* Shows an EmberTable of any length: sorts, hides columns, copies and saves. Rows are numbered as in that table. */
#pragma once

#include "app/table/ember-cell-widget.h"
#include "app/table/ember-table-export.h"

#define EMBER_TYPE_TABLE_VIEW (ember_table_view_get_type ())
/* Signals: "row-chosen" (guint row, gboolean is_activated), on selecting or activating one; "row-toggled" (guint row);
 * "sorted" (guint key, gboolean reverse). */
G_DECLARE_FINAL_TYPE (EmberTableView, ember_table_view, EMBER, TABLE_VIEW, GtkBox)

typedef struct
{
  /* May change a cell's style, and replace its text. */
  void (*decorate) (gpointer owner, guint row, const EmberColumn *column, EmberCellStyle *style, GString *text);
  EmberRemake (*get_remake) (gpointer owner);
  gboolean owner_sorts;    /* on "sorted" */
  const char *settings_id; /* under which the choice of columns is remembered */
  /* Whether a row only details the one above, and so stays out of a copy of the whole table. */
  gboolean (*is_detail) (gpointer owner, guint row);
  /* The ids of columns to leave out, in that order: the minor ones while names are cut, then others to fit at all. */
  const char *const *minor, *const *gives_way;
} EmberTableHooks;

/* @hooks is static. */
EmberTableView *ember_table_view_new (const char *name, const EmberTableHooks *hooks, gpointer owner);
/* Takes @table. With @keep_place, the scroll position and the selection stay. */
void ember_table_view_set_table (EmberTableView *self, EmberTable *table, gboolean keep_place);
/* Returns: (transfer none) (nullable) */
EmberTable *ember_table_view_get_table (EmberTableView *self);
/* Shows the arrow of an order that the owner made. */
void ember_table_view_show_order (EmberTableView *self, guint key, gboolean reverse);
/* Returns: the one selected row, or EMBER_NONE */
guint ember_table_view_get_selected (EmberTableView *self);
/* Returns: whether exactly two rows are selected, which go to @rows */
gboolean ember_table_view_get_selected_pair (EmberTableView *self, guint *rows);
/* Selects @row, or nothing, and scrolls to it, without a signal. */
void ember_table_view_select (EmberTableView *self, guint row);
/* Says why there may be nothing to show. @reason may be NULL. */
void ember_table_view_explain_nothing (EmberTableView *self, const char *reason);
/* Shows the extra column with @id, which is static, from the next table on, as if the user had ticked it. */
void ember_table_view_choose_column (EmberTableView *self, const char *id);
/* Returns: (transfer container): the ids of the columns that the user has asked for */
GPtrArray *ember_table_view_list_chosen (EmberTableView *self);
/* Puts an item for the selected row at the top of the menu. */
void ember_table_view_add_menu_item (EmberTableView *self, const char *label, const char *action);
GtkWidget *ember_table_view_new_menu_button (EmberTableView *self);
