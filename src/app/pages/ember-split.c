#include "app/pages/ember-split.h"

#include "app/views/ember-timeline-view.h"

enum
{
  CHROME_HEIGHT = 47, /* what the header bar takes of the window */
  SPARE_ROWS = 6      /* for a short timeline's bar, and for the hover's card under it */
};

/* Saved when the pane goes out of sight, not on each pixel of a drag. */
static void
remember_share (GtkWidget *pane, const char *key)
{
  int size = gtk_widget_get_size (pane, gtk_orientable_get_orientation (GTK_ORIENTABLE (pane)));
  int position = gtk_paned_get_position (GTK_PANED (pane));
  GtkWidget *end = gtk_paned_get_end_child (GTK_PANED (pane));

  if (size > 0 && end && gtk_widget_get_visible (end) && !g_object_get_data (G_OBJECT (pane), "ember-fitted"))
    g_settings_set_double (ember_settings (), key, CLAMP ((double) position / size, 0.1, 0.95));
}

static void
place_divider (GtkWidget *pane, const char *key)
{
  GtkOrientation orientation = gtk_orientable_get_orientation (GTK_ORIENTABLE (pane));
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (pane)),
            *start = gtk_widget_get_last_child (gtk_paned_get_start_child (GTK_PANED (pane)));
  int sizes[2] = { gtk_widget_get_width (window), gtk_widget_get_height (window) };

  if (gtk_widget_get_size (pane, orientation) > 0)
    return;
  if (sizes[0] == 0)
    gtk_window_get_default_size (GTK_WINDOW (window), &sizes[0], &sizes[1]);
  sizes[GTK_ORIENTATION_VERTICAL] -= CHROME_HEIGHT;

  double usual = g_settings_get_double (ember_settings (), key) * sizes[orientation];
  double needed = EMBER_IS_TIMELINE_VIEW (start) ? ember_view_get_full_height (EMBER_VIEW (start))
                                                       + SPARE_ROWS * ember_view_get_unit (EMBER_VIEW (start))
                                                 : usual;
  gtk_paned_set_position (GTK_PANED (pane), (int) MIN (usual, needed));
  /* That height suits this profile, not the next. */
  g_object_set_data (G_OBJECT (pane), "ember-fitted", GINT_TO_POINTER (needed < usual));
}

GtkWidget *
ember_split_new (GtkOrientation orientation, GtkWidget *start, GtkWidget *end, const char *key)
{
  /* A thin handle takes the clicks of a margin around it, where the page tabs are. */
  GtkWidget *pane =
      g_object_new (GTK_TYPE_PANED, "orientation", orientation, "wide-handle", TRUE, "start-child", start, "end-child",
                    end, "shrink-start-child", FALSE, "shrink-end-child", FALSE, "vexpand", TRUE, NULL);

  g_object_connect (pane, "signal::map", place_divider, key, "signal::unmap", remember_share, key, NULL);
  return pane;
}
