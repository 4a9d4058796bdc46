/* The frames of both sides, overlaid. */
#include "app/compare/ember-compare-page.h"
#include "app/views/ember-frames-view.h"

G_DECLARE_FINAL_TYPE (EmberFramesChangePage, ember_frames_change_page, EMBER, FRAMES_CHANGE_PAGE, EmberPage)

struct _EmberFramesChangePage
{
  EmberPage parent_instance;
  EmberFramesView *view;
};

G_DEFINE_FINAL_TYPE (EmberFramesChangePage, ember_frames_change_page, EMBER_TYPE_PAGE)

static gpointer
find_frames (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberComparison *comparison = input;
  GPtrArray *both = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_frames_unref);

  for (guint side = 0; side < 2; side++)
    {
      EmberFrames *frames =
          ember_frames_new (comparison->profiles[side]->pdata[0], NULL, NULL, comparison->ranges[side], cancellable);

      if (frames)
        g_ptr_array_add (both, frames);
    }
  return both;
}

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
  g_autoptr (GPtrArray) both = result;

  ember_frames_view_set (EMBER_FRAMES_CHANGE_PAGE (owner)->view, both->pdata[0], 0, both->pdata[1]);
  follow (owner);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { find_frames, show_frames, (GDestroyNotify) ember_comparison_unref,
                                     (GDestroyNotify) g_ptr_array_unref };
  EmberComparison *comparison = ember_pairing_get_comparison (ember_compare_page_get_pairing (page));

  if (comparison)
    ember_page_start (page, &type, ember_comparison_ref (comparison));
}

static void
build (EmberPage *page)
{
  EMBER_FRAMES_CHANGE_PAGE (page)->view = g_object_new (EMBER_TYPE_FRAMES_VIEW, NULL);
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (EMBER_FRAMES_CHANGE_PAGE (page)->view));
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
  ember_page_class_define (
      klass, &(EmberPageSpec){ "frames", N_ ("Frames"), 0, suits, build, refresh, .figures = EMBER_FIGURES_FRAMES });
}

static void
ember_frames_change_page_init (EmberFramesChangePage *self)
{
}
