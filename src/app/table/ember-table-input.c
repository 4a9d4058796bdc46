/* A table view's keys, clicks and context menu. */
#include "app/table/ember-table-view-private.h"

/* GTK would give it to the first widget of the page. */
static void
restore_focus (EmberTableView *self)
{
  if (self->focus_before_menu && gtk_widget_get_mapped (self->focus_before_menu))
    gtk_widget_grab_focus (self->focus_before_menu);
}

static void
show_menu (EmberTableView *self, double x, double y)
{
  g_set_weak_pointer (&self->focus_before_menu, gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self))));
  if (!self->context_menu)
    {
      self->context_menu = gtk_popover_menu_new_from_model (G_MENU_MODEL (self->menu));
      gtk_popover_set_has_arrow (GTK_POPOVER (self->context_menu), FALSE);
      gtk_widget_set_halign (self->context_menu, GTK_ALIGN_START);
      gtk_widget_set_parent (self->context_menu, GTK_WIDGET (self));
      g_signal_connect_object (self->context_menu, "hide", G_CALLBACK (restore_focus), self,
                               G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    }
  gtk_popover_set_pointing_to (GTK_POPOVER (self->context_menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->context_menu));
}

static void
on_pressed (EmberTableView *self, int count, double x, double y, GtkGestureSingle *gesture)
{
  GtkWidget *picked = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  GtkWidget *cell = picked && !EMBER_IS_CELL_WIDGET (picked) ? gtk_widget_get_first_child (picked) : picked;
  graphene_point_t point;
  if (!cell || !EMBER_IS_CELL_WIDGET (cell)
      || !gtk_widget_compute_point (GTK_WIDGET (self), cell, &GRAPHENE_POINT_INIT ((float) x, (float) y), &point))
    return;

  guint position = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (cell), "ember-position"));
  gboolean opens_menu = gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_SECONDARY;
  if (!opens_menu && !ember_cell_widget_has_expander_at (EMBER_CELL_WIDGET (cell), point.x))
    return;

  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  /* A cell sits in GTK's own, and that in its row. */
  gtk_widget_grab_focus (gtk_widget_get_parent (gtk_widget_get_parent (cell)));
  if (opens_menu && !gtk_selection_model_is_selected (self->selection, position))
    gtk_selection_model_select_item (self->selection, position, TRUE);
  if (opens_menu)
    show_menu (self, x, y);
  else
    g_signal_emit_by_name (self, "row-toggled", ember_table_view_row_at (self, position));
}

static void
open_menu (GtkWidget *widget, const char *action, GVariant *unused)
{
  show_menu (EMBER_TABLE_VIEW (widget), gtk_widget_get_width (widget) / 3.0, 0);
}

static void
toggle (GtkWidget *widget, const char *action, GVariant *unused)
{
  guint row = ember_table_view_get_selected (EMBER_TABLE_VIEW (widget));

  if (row != EMBER_NONE)
    g_signal_emit_by_name (widget, "row-toggled", row);
}

/* Headers take no focus in GTK 4.8, so the keyboard sorts by stepping through the columns. */
static void
step_order (GtkWidget *widget, const char *action, GVariant *reverses)
{
  EmberTableView *self = EMBER_TABLE_VIEW (widget);
  guint count = self->columns->len;

  ember_table_view_read_order (self);
  for (guint step = 0,
             first = self->sort_column + !(g_variant_get_boolean (reverses) && self->sort_column != EMBER_NONE);
       step < count; step++)
    if (self->columns->pdata[(first + step) % count])
      {
        gtk_column_view_sort_by_column (self->view, self->columns->pdata[(first + step) % count],
                                        g_variant_get_boolean (reverses) && !self->sort_reverse ? GTK_SORT_DESCENDING
                                                                                                : GTK_SORT_ASCENDING);
        return;
      }
}

void
ember_table_view_install_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "rows.menu", NULL, open_menu);
  gtk_widget_class_install_action (widget_class, "rows.toggle", NULL, toggle);
  gtk_widget_class_install_action (widget_class, "rows.sort", "b", step_order);
  ember_bind_keys (widget_class, "Menu|<Shift>F10", "rows.menu", NULL);
  ember_bind_keys (widget_class, "e", "rows.toggle", NULL);
  ember_bind_keys (widget_class, "o", "rows.sort", g_variant_new_boolean (FALSE));
  ember_bind_keys (widget_class, "r", "rows.sort", g_variant_new_boolean (TRUE));
  ember_bind_keys (widget_class, "<Control>c", "table.copy", g_variant_new_uint32 (0));
}

static gboolean
release_wheel (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  EMBER_TABLE_VIEW (widget)->awaits_layout = FALSE;
  return G_SOURCE_REMOVE;
}

/* New rows have no height until they are laid out, and GTK warns if it is to scroll to one of them. */
void
ember_table_view_hold_wheel (EmberTableView *self)
{
  if (!self->awaits_layout)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), release_wheel, NULL, NULL);
  self->awaits_layout = TRUE;
}

static gboolean
on_wheel (EmberTableView *self)
{
  return self->awaits_layout;
}

void
ember_table_view_accept_clicks (EmberTableView *self)
{
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *wheel = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);

  gtk_event_controller_set_propagation_phase (wheel, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (wheel, "scroll", G_CALLBACK (on_wheel), self);
  gtk_widget_add_controller (GTK_WIDGET (self), wheel);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}
