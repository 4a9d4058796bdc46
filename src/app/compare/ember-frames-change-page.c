/* The frames of two runs overlaid, or bars for more, beside the percentile curves of all. */
#include "app/compare/ember-compare-page.h"
#include "app/views/ember-captures-view.h"
#include "app/views/ember-frames-view.h"

G_DECLARE_FINAL_TYPE (EmberFramesChangePage, ember_frames_change_page, EMBER, FRAMES_CHANGE_PAGE, EmberPage)

struct _EmberFramesChangePage
{
  EmberPage parent_instance;
  EmberFramesView *view;
  EmberCapturesView *bars, *curves;
};

G_DEFINE_FINAL_TYPE (EmberFramesChangePage, ember_frames_change_page, EMBER_TYPE_PAGE)

/* The view's own frames, which can be selected, are those of the base. */
static EmberDocument *
get_base (EmberPage *page)
{
  return ember_pairing_get_document (ember_compare_page_get_pairing (page), 0);
}

static void
follow (EmberPage *page)
{
  EmberRange frame = ember_page_is_busy (page) ? EMBER_ALL_TIME : ember_document_take_frame (get_base (page));

  if (!ember_range_is_all (frame))
    ember_frames_view_go_to (EMBER_FRAMES_CHANGE_PAGE (page)->view, frame);
}

static void
show_frames (gpointer owner, gpointer result, const GError *error)
{
  EmberFramesChangePage *self = owner;
  g_autoptr (GArray) captures = result;
  const EmberCapture *all = (const EmberCapture *) captures->data;

  gtk_widget_set_visible (GTK_WIDGET (self->view), captures->len == 2);
  ember_frames_view_set (self->view, all[0].frames, 0, all[1].frames);
  ember_captures_view_set (self->bars, captures);
  ember_captures_view_set (self->curves, captures);
  follow (owner);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = EMBER_CAPTURES_JOB (show_frames);

  ember_compare_page_find_captures (page, &type);
}

static void
build (EmberPage *page)
{
  EmberFramesChangePage *self = EMBER_FRAMES_CHANGE_PAGE (page);
  GtkBox *row = g_object_new (GTK_TYPE_BOX, "vexpand", TRUE, NULL);

  self->view = g_object_new (EMBER_TYPE_FRAMES_VIEW, NULL);
  self->bars = ember_captures_view_new (TRUE);
  self->curves = ember_captures_view_new (FALSE);
  gtk_box_append (row, GTK_WIDGET (self->view));
  gtk_box_append (row, GTK_WIDGET (self->bars));
  gtk_box_append (row, GTK_WIDGET (self->curves));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (row));
  g_signal_connect_object (get_base (page), "changed", G_CALLBACK (follow), page, G_CONNECT_SWAPPED);
}

static gboolean
suits (const EmberProfile *profile)
{
  return profile->n_series > 0 || ember_profile_names_steps (profile);
}

static void
ember_frames_change_page_class_init (EmberFramesChangePageClass *klass)
{
  ember_page_class_define (klass,
                           &(EmberPageSpec){ "frames", N_ ("Frames"), 0, suits, build, refresh,
                                             .figures = EMBER_FIGURES_FRAMES, .get_title = ember_profile_name_frames });
}

static void
ember_frames_change_page_init (EmberFramesChangePage *self)
{
}
