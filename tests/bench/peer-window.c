/* An empty libadwaita window. It ends at its first frame, or with an argument measures its frame rate. */
#include "pace.h"

#include <unistd.h>

/* GTK draws only what has changed, so each frame gets another colour. */
static void
recolor (gpointer picture, double progress)
{
  GtkSnapshot *snapshot = gtk_snapshot_new ();

  gtk_snapshot_append_color (snapshot, &(GdkRGBA){ (float) progress, 0, 0, 1 },
                             &GRAPHENE_RECT_INIT (0, 0, FULL_WIDTH, FULL_HEIGHT));

  g_autoptr (GdkPaintable) color = gtk_snapshot_free_to_paintable (snapshot, NULL);
  gtk_picture_set_paintable (picture, color);
}

int
main (int argc, char **argv)
{
  g_autoptr (AdwApplication) application = adw_application_new (NULL, G_APPLICATION_DEFAULT_FLAGS);

  g_application_register (G_APPLICATION (application), NULL, NULL);

  GtkWidget *window = adw_application_window_new (GTK_APPLICATION (application)), *picture = gtk_picture_new ();
  adw_application_window_set_content (ADW_APPLICATION_WINDOW (window), picture);
  gtk_window_set_default_size (GTK_WINDOW (window), FULL_WIDTH, FULL_HEIGHT);
  gtk_window_present (GTK_WINDOW (window));
  await_frame (window);
  if (argc > 1)
    print_pace (window, recolor, picture);
  _exit (fflush (stdout));
}
