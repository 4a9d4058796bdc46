/* Saving what views show as an image. */
#include "app/views/ember-view.h"
#include "render/ember-image.h"
#include "report/ember-output.h"

static void
paint_image (cairo_surface_t *surface, double width, double height, gpointer data)
{
  EmberView **views = data;

  for (guint i = 0; i < 2 && views[i]; i++)
    ember_view_paint_for_file (views[i], surface, i * gtk_widget_get_height (GTK_WIDGET (views[0])));
}

static void
save_image (GtkWidget *widget, GFile *const *files, guint n_files, gpointer below)
{
  g_autoptr (GError) error = NULL;
  const char *path = g_file_peek_path (files[0]);
  int height = gtk_widget_get_height (widget) + (below ? gtk_widget_get_height (below) : 0);
  EmberImageFormat format = EMBER_IMAGE_PNG;
  g_autoptr (EmberOutput) output =
      ember_image_format_for (path, &format, &error) ? ember_output_new_for_file (path, &error) : NULL;

  if (output
      && ember_image_write (format, gtk_widget_get_width (widget), height, gtk_widget_get_scale_factor (widget),
                            paint_image, (gpointer[]){ widget, below }, output->text, &error)
      && ember_output_finish (output, &error))
    ember_toast (widget, _ ("Saved"));
  else
    ember_show_error (widget, error->message);
}

void
ember_view_save_image (EmberView *self, EmberView *below)
{
  ember_choose_to_save (GTK_WIDGET (self), _ ("Save Image as PNG, SVG or PDF"), "profile.png", save_image, below);
}
