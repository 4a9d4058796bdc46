#include "app/state/ember-job.h"
#include "app/table/ember-table-view-private.h"

enum
{
  /* Telling the view that more rows than this went takes longer than giving it a new model. */
  MAX_REMOVED_ROWS = 20000,
  /* GTK makes widgets for about this many rows at once, however few are in sight. */
  HELD_ROWS = 200,
  ROWS_PER_FRAME = 16
};
enum
{
  CHOSEN,
  TOGGLED,
  SORTED,
  N_SIGNALS
};

typedef struct
{
  EmberTable *table;
  guint column;
  gboolean reverse;
} Sorting;

G_DEFINE_FINAL_TYPE (EmberTableView, ember_table_view, GTK_TYPE_BOX)

static guint signals[N_SIGNALS];

EmberTable *
ember_table_view_get_table (EmberTableView *self)
{
  return self->table;
}

guint
ember_table_view_get_selected (EmberTableView *self)
{
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);

  if (self->owed_row != EMBER_NONE)
    return self->owed_row;
  return gtk_bitset_get_size (selected) == 1 ? ember_table_view_row_at (self, gtk_bitset_get_minimum (selected))
                                             : EMBER_NONE;
}

gboolean
ember_table_view_get_selected_pair (EmberTableView *self, guint *rows)
{
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);

  for (guint i = 0; i < 2 && gtk_bitset_get_size (selected) == 2; i++)
    rows[i] = ember_table_view_row_at (self, gtk_bitset_get_nth (selected, i));
  return gtk_bitset_get_size (selected) == 2;
}

static void
on_selection_changed (EmberTableView *self)
{
  self->owed_row = self->is_quiet ? self->owed_row : EMBER_NONE;

  guint row = ember_table_view_get_selected (self);
  if (!self->is_quiet && row != EMBER_NONE)
    g_signal_emit (self, signals[CHOSEN], 0, row, FALSE);
}

static void
on_activate (EmberTableView *self, guint position)
{
  g_signal_emit (self, signals[CHOSEN], 0, ember_table_view_row_at (self, position), TRUE);
}

static void
replace_model (EmberTableView *self, guint count)
{
  g_autoptr (GtkSelectionModel) selection = NULL;

  self->rows = ember_row_list_new ();
  ember_row_list_resize (self->rows, count);
  selection = self->selection = GTK_SELECTION_MODEL (gtk_multi_selection_new (G_LIST_MODEL (self->rows)));
  g_signal_connect_object (selection, "selection-changed", G_CALLBACK (on_selection_changed), self, G_CONNECT_SWAPPED);
  gtk_column_view_set_model (self->view, selection);
}

/* Returns: (nullable): the column view's inner list. In GTK 4.8 only that can be told to scroll. */
static GtkWidget *
find_list (EmberTableView *self)
{
  GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->view));

  while (child && !GTK_IS_LIST_VIEW (child))
    child = gtk_widget_get_next_sibling (child);
  return child;
}

static void
scroll_to (EmberTableView *self, guint position)
{
  if (find_list (self) && position < g_list_model_get_n_items (G_LIST_MODEL (self->rows)))
    gtk_widget_activate_action (find_list (self), "list.scroll-to-item", "u", position);
}

void
ember_table_view_select (EmberTableView *self, guint row)
{
  guint count = self->table ? ember_table_count_rows (self->table) : 0,
        position = self->sorted && row != EMBER_NONE ? 0 : row;

  while (position < count && ember_table_view_row_at (self, position) != row)
    position++;
  self->is_quiet = TRUE;
  self->owed_row =
      position < count && position >= g_list_model_get_n_items (G_LIST_MODEL (self->rows)) ? row : EMBER_NONE;
  if (position < count && self->owed_row == EMBER_NONE)
    gtk_selection_model_select_item (self->selection, position, TRUE);
  else
    gtk_selection_model_unselect_all (self->selection);
  self->is_quiet = FALSE;
  scroll_to (self, position);
  ember_table_view_name_rows (self);
}

static gpointer
sort (gpointer input, GCancellable *cancellable, GError **error)
{
  const Sorting *sorting = input;
  EmberTable *sorted = ember_table_subset_new (sorting->table, NULL, NULL);

  ember_table_sort (sorted, sorting->column, sorting->reverse);
  return sorted;
}

static void
show_sorted (gpointer owner, gpointer sorted, const GError *error)
{
  EmberTableView *self = owner;

  ember_table_view_select (self, EMBER_NONE);
  g_clear_pointer (&self->sorted, ember_table_unref);
  self->sorted = sorted;
  ember_table_view_refill_cells (self);
  scroll_to (self, 0);
}

static void
free_sorting (gpointer sorting)
{
  ember_table_unref (((Sorting *) sorting)->table);
  g_free (sorting);
}

static void
start_sorting (EmberTableView *self)
{
  static const EmberJobType type = { sort, show_sorted, free_sorting, (GDestroyNotify) ember_table_unref };

  ember_job_start (
      &self->sorting, &type, self,
      g_memdup2 (&(Sorting){ ember_table_ref (self->table), self->sort_column, self->sort_reverse }, sizeof (Sorting)));
}

static void
on_header_clicked (EmberTableView *self)
{
  if (self->is_quiet || !self->table)
    return;
  ember_table_view_queue_fit (self);
  ember_table_view_read_order (self);
  if (self->sort_column == EMBER_NONE)
    return;
  if (self->hooks->owner_sorts)
    g_signal_emit (self, signals[SORTED], 0, ember_table_get_column (self->table, self->sort_column)->key,
                   self->sort_reverse);
  else
    start_sorting (self);
}

void
ember_table_view_show_order (EmberTableView *self, guint key, gboolean reverse)
{
  guint column = 0;

  while (column < self->columns->len && ember_table_get_column (self->table, column)->key != key)
    column++;
  self->is_quiet = TRUE;
  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  if (column < self->columns->len && self->columns->pdata[column])
    gtk_column_view_sort_by_column (self->view, self->columns->pdata[column],
                                    reverse ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  self->is_quiet = FALSE;
}

/* Returns: whether there are more to add */
static gboolean
add_rows (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  EmberTableView *self = EMBER_TABLE_VIEW (widget);
  guint count = ember_table_count_rows (self->table), shown = g_list_model_get_n_items (G_LIST_MODEL (self->rows));

  shown = shown > HELD_ROWS ? count : MIN (shown + ROWS_PER_FRAME, count);
  ember_row_list_resize (self->rows, shown);
  self->growing = shown < count ? self->growing : 0;
  if (self->owed_row != EMBER_NONE && shown == count)
    ember_table_view_select (self, self->owed_row);
  return shown < count;
}

void
ember_table_view_set_table (EmberTableView *self, EmberTable *table, gboolean keep_place)
{
  guint count = ember_table_count_rows (table), old_count = g_list_model_get_n_items (G_LIST_MODEL (self->rows));

  ember_job_cancel (&self->sorting);
  g_clear_pointer (&self->sorted, ember_table_unref);
  g_clear_pointer (&self->table, ember_table_unref);
  ember_table_view_hold_wheel (self);
  self->is_quiet = TRUE;
  if (old_count > count + MAX_REMOVED_ROWS)
    replace_model (self, 0);
  else
    ember_row_list_resize (self->rows, MIN (count, old_count));
  self->owed_row = EMBER_NONE;
  if (!keep_place)
    gtk_selection_model_unselect_all (self->selection);
  self->table = table;
  ember_table_view_update_columns (self);
  ember_table_view_refill_cells (self);
  if (self->growing)
    gtk_widget_remove_tick_callback (GTK_WIDGET (self), self->growing);
  self->growing = add_rows (GTK_WIDGET (self), NULL, NULL)
                      ? gtk_widget_add_tick_callback (GTK_WIDGET (self), add_rows, NULL, NULL)
                      : 0;
  self->is_quiet = FALSE;

  gtk_widget_set_visible (GTK_WIDGET (self->placeholder), count == 0);
  if (!keep_place)
    scroll_to (self, 0);
  if (self->sort_column != EMBER_NONE && !self->hooks->owner_sorts)
    start_sorting (self);
}

/* Several selected rows are written alone; one, or none, stands for the whole table. */
static EmberExport
get_export (GtkWidget *widget)
{
  EmberTableView *self = EMBER_TABLE_VIEW (widget);
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);
  gboolean is_part = gtk_bitset_get_size (selected) > 1;
  if (!self->table)
    return (EmberExport){ NULL };

  EmberExport export = { ember_table_ref (self->table),
                         is_part || self->sorted || self->hooks->is_detail ? g_array_new (FALSE, FALSE, sizeof (guint))
                                                                           : NULL,
                         g_array_new (FALSE, FALSE, sizeof (gboolean)) };
  for (guint position = 0; export.rows && position < ember_table_count_rows (self->table); position++)
    if (is_part ? gtk_bitset_contains (selected, position)
                : !self->hooks->is_detail
                      || !self->hooks->is_detail (self->owner, ember_table_view_row_at (self, position)))
      g_array_append_vals (export.rows, (guint[]){ ember_table_view_row_at (self, position) }, 1);
  for (guint i = 0; i < self->columns->len; i++)
    g_array_append_vals (export.hidden, (gboolean[]){ self->columns->pdata[i] == NULL }, 1);
  if (self->hooks->get_remake)
    export.remake = self->hooks->get_remake (self->owner);
  return export;
}

void
ember_table_view_explain_nothing (EmberTableView *self, const char *reason)
{
  g_autofree char *text = g_strjoin ("\n", _ ("Nothing to show"), reason, NULL);

  gtk_label_set_text (self->placeholder, text);
}

void
ember_table_view_add_menu_item (EmberTableView *self, const char *label, const char *action)
{
  g_menu_append (self->row_menu, label, action);
}

GtkWidget *
ember_table_view_new_menu_button (EmberTableView *self)
{
  GtkWidget *button = ember_table_menu_button_new (self->menu);

  gtk_widget_insert_action_group (button, "table", G_ACTION_GROUP (self->actions));
  return button;
}

EmberTableView *
ember_table_view_new (const char *name, const EmberTableHooks *hooks, gpointer owner)
{
  EmberTableView *self = g_object_new (EMBER_TYPE_TABLE_VIEW, NULL);

  self->hooks = hooks;
  self->owner = owner;
  if (self->hooks->settings_id)
    ember_table_view_load_choices (self);
  if (self->hooks->gives_way)
    g_signal_connect_object (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->view)), "changed",
                             G_CALLBACK (ember_table_view_queue_fit), self, G_CONNECT_SWAPPED);
  ember_set_accessible_name (self->view, name);
  if (find_list (self))
    ember_set_accessible_name (find_list (self), name);
  return self;
}

static void
ember_table_view_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ember_table_view_parent_class)->root (widget);
  g_signal_connect_object (gtk_widget_get_root (widget), "notify::focus-widget",
                           G_CALLBACK (ember_table_view_name_rows), widget, G_CONNECT_SWAPPED);
}

static void
ember_table_view_dispose (GObject *object)
{
  EmberTableView *self = EMBER_TABLE_VIEW (object);

  ember_job_cancel (&self->sorting);
  g_clear_weak_pointer (&self->focus_before_menu);
  g_clear_pointer (&self->context_menu, gtk_widget_unparent);
  g_clear_pointer (&self->sorted, ember_table_unref);
  g_clear_pointer (&self->table, ember_table_unref);
  self->is_quiet = TRUE;
  G_OBJECT_CLASS (ember_table_view_parent_class)->dispose (object);
}

static void
ember_table_view_finalize (GObject *object)
{
  EmberTableView *self = EMBER_TABLE_VIEW (object);
  gpointer objects[] = { self->actions, self->menu, self->row_menu, self->column_menu };

  for (guint i = 0; i < G_N_ELEMENTS (objects); i++)
    g_object_unref (objects[i]);
  g_hash_table_unref (self->bound);
  g_hash_table_unref (self->choices);
  g_ptr_array_unref (self->columns);
  g_array_unref (self->column_specs);
  G_OBJECT_CLASS (ember_table_view_parent_class)->finalize (object);
}

static void
ember_table_view_class_init (EmberTableViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_table_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_table_view_finalize;
  signals[CHOSEN] = g_signal_new ("row-chosen", EMBER_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_BOOLEAN);
  signals[TOGGLED] = g_signal_new ("row-toggled", EMBER_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[SORTED] = g_signal_new ("sorted", EMBER_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                  2, G_TYPE_UINT, G_TYPE_BOOLEAN);
  widget_class->root = ember_table_view_root;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BOX_LAYOUT);
  ember_table_view_install_actions (widget_class);
}

static void
ember_table_view_init (EmberTableView *self)
{
  GtkWidget *overlay = gtk_overlay_new ();

  self->sort_column = EMBER_NONE;
  self->bound = g_hash_table_new (NULL, NULL);
  self->choices = g_hash_table_new (g_str_hash, g_str_equal);
  self->owed_row = EMBER_NONE;
  self->columns = g_ptr_array_new ();
  self->column_specs = g_array_new (FALSE, FALSE, sizeof (EmberColumn));
  self->view = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);
  self->placeholder = g_object_new (GTK_TYPE_LABEL, "label", _ ("Nothing to show"), "visible", FALSE, "can-target",
                                    FALSE, "wrap", TRUE, "justify", GTK_JUSTIFY_CENTER, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->placeholder), "dim-label");
  gtk_widget_add_css_class (GTK_WIDGET (self->view), "ember-table");
  gtk_overlay_set_child (GTK_OVERLAY (overlay), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "hexpand",
                                                              TRUE, "vexpand", TRUE, NULL));
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), GTK_WIDGET (self->placeholder));
  gtk_box_append (GTK_BOX (self), overlay);
  replace_model (self, 0);
  g_signal_connect_object (self->view, "activate", G_CALLBACK (on_activate), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_column_view_get_sorter (self->view), "changed", G_CALLBACK (on_header_clicked), self,
                           G_CONNECT_SWAPPED);

  self->actions = g_simple_action_group_new ();
  self->menu = ember_table_export_menu_new ();
  self->row_menu = g_menu_new ();
  self->column_menu = g_menu_new ();
  g_menu_prepend_section (self->menu, NULL, G_MENU_MODEL (self->row_menu));
  g_menu_append_submenu (self->menu, _ ("Columns"), G_MENU_MODEL (self->column_menu));
  ember_table_export_add_actions (G_ACTION_MAP (self->actions), GTK_WIDGET (self), get_export);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "table", G_ACTION_GROUP (self->actions));

  ember_table_view_accept_clicks (self);
}
