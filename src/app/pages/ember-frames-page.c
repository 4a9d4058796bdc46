#include "analysis/frames/ember-pacing.h"
#include "app/pages/ember-page.h"
#include "app/pages/ember-stutters-pane.h"
#include "app/views/ember-frames-view.h"
#include "base/ember-escape.h"

#include <math.h>

enum
{
  MAX_CANDIDATES = 30,
  MAX_NAME_CHARS = 44
};

G_DECLARE_FINAL_TYPE (EmberFramesPage, ember_frames_page, EMBER, FRAMES_PAGE, EmberPage)

/* The profile's own sources come first in the list, then the repeating slices that could be frames. */
typedef struct
{
  EmberFrames *own, *chosen;
  GStrv candidates;
  GPtrArray *stutters; /* for each of the own sources, or for the first chosen one */
} Offer;

struct _EmberFramesPage
{
  EmberPage parent_instance;
  GtkDropDown *source, *measure;
  GtkBox *figures;
  EmberFramesView *view;
  EmberStuttersPane *pane;
  const EmberFrameSource *shown;
  Offer *offer;
  char *slice_name, *source_name;
  gboolean is_quiet;
};

G_DEFINE_FINAL_TYPE (EmberFramesPage, ember_frames_page, EMBER_TYPE_PAGE)

static void
free_offer (gpointer data)
{
  Offer *offer = data;

  g_clear_pointer (&offer->own, ember_frames_unref);
  g_clear_pointer (&offer->chosen, ember_frames_unref);
  g_strfreev (offer->candidates);
  g_ptr_array_unref (offer->stutters);
  g_free (offer);
}

/* The request's one glob, if it has any, is the chosen slice's name. */
static gpointer
find_frames (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;
  const EmberFilter *filter = &request->query.filter;
  Offer *offer = g_new0 (Offer, 1);

  offer->own = ember_frames_new (request->profile, NULL, NULL, EMBER_ALL_TIME, cancellable);
  offer->candidates = ember_frames_list_candidates (request->profile, MAX_CANDIDATES, cancellable);

  const char *name = filter->globs ? filter->globs[0] : NULL;
  if (!name && offer->own && offer->own->n_sources == 0 && offer->candidates)
    name = offer->candidates[0];
  offer->chosen = name ? ember_frames_new (request->profile, name, NULL, EMBER_ALL_TIME, cancellable) : NULL;
  /* After a reload the choice may no longer be among the likeliest. */
  if (name && offer->candidates && !g_strv_contains ((const char *const *) offer->candidates, name))
    {
      g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

      g_strv_builder_addv (names, (const char **) offer->candidates);
      g_strv_builder_add (names, name);
      g_strfreev (offer->candidates);
      offer->candidates = g_strv_builder_end (names);
    }

  const EmberFrames *frames = ember_frames_add_pacing (name ? offer->chosen : offer->own);
  offer->stutters = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  for (guint i = 0; frames && i < frames->n_sources && (i == 0 || !name); i++)
    g_ptr_array_add (offer->stutters, ember_find_stutters (&frames->sources[i], cancellable));
  return offer;
}

static void
add_figure (EmberFramesPage *self, const char *title, double value, EmberUnit unit)
{
  if (isfinite (value))
    gtk_box_append (self->figures, ember_figure_new (title, ember_format (value, unit).text));
}

static void
show_figures (EmberFramesPage *self, const EmberFrameSource *source)
{
  gboolean is_sampled = source && source->origin == EMBER_FRAMES_SAMPLES;

  gtk_widget_set_visible (GTK_WIDGET (self->measure), source && !is_sampled && source->origin != EMBER_FRAMES_STEPS);
  ember_box_clear (self->figures);
  if (!source)
    return;
  if (source->origin == EMBER_FRAMES_STEPS)
    {
      add_figure (self, _ ("Steps"), source->n_frames, EMBER_UNIT_COUNT);
      add_figure (self, _ ("Mean"), source->mean_ms, EMBER_UNIT_MILLISECONDS);
      add_figure (self, _ ("Slowest"), source->frames[source->slowest].ms, EMBER_UNIT_MILLISECONDS);
      return;
    }
  add_figure (self, _ ("Average"), source->average_fps, EMBER_UNIT_FPS);
  add_figure (self, is_sampled ? _ ("Lowest sample") : _ ("1% low"), is_sampled ? source->min_fps : source->low1_fps,
              EMBER_UNIT_FPS);
  add_figure (self, _ ("p99"), source->p99_ms, EMBER_UNIT_MILLISECONDS);
  add_figure (self, _ ("Stutters"), ember_value_to_double (ember_integer (source->stutters)), EMBER_UNIT_COUNT);
  add_figure (self, is_sampled ? _ ("Samples") : _ ("Frames"), source->n_frames, EMBER_UNIT_COUNT);
  if (source->pacing->bound != EMBER_FRAME_BOUND_UNKNOWN)
    gtk_box_append (self->figures,
                    g_object_new (GTK_TYPE_LABEL, "label", ember_frame_bound_title (source->pacing->bound),
                                  "css-classes", (const char *[]){ "ember-figure", NULL }, NULL));
}

static void
follow (EmberPage *page, guint changes)
{
  EmberRange frame =
      ember_page_is_busy (page) ? EMBER_ALL_TIME : ember_document_take_frame (ember_page_get_document (page));

  if (!ember_range_is_all (frame))
    ember_frames_view_go_to (EMBER_FRAMES_PAGE (page)->view, frame);
}

static void
show_offer (gpointer owner, gpointer result, const GError *error)
{
  EmberFramesPage *self = owner;
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  Offer *offer = result;
  guint selected = 0;

  g_clear_pointer (&self->offer, free_offer);
  self->offer = offer;
  for (guint i = 0; i < offer->own->n_sources; i++)
    {
      gtk_string_list_take (names, ember_visible_text (offer->own->sources[i].name, MAX_NAME_CHARS));
      selected = g_strcmp0 (offer->own->sources[i].name, self->source_name) == 0 ? i : selected;
    }
  for (guint i = 0; offer->candidates[i]; i++)
    {
      gtk_string_list_take (names, ember_visible_text (offer->candidates[i], MAX_NAME_CHARS));
      selected = g_strcmp0 (offer->candidates[i], self->slice_name) == 0 ? offer->own->n_sources + i : selected;
    }
  self->is_quiet = TRUE;
  gtk_drop_down_set_model (self->source, G_LIST_MODEL (names));
  gtk_drop_down_set_selected (self->source, selected);
  self->is_quiet = FALSE;

  EmberFrames *frames = offer->chosen ? offer->chosen : offer->own;
  guint index = offer->chosen ? 0 : selected;
  ember_frames_view_set (self->view, frames, index, NULL);
  self->shown = index < frames->n_sources ? &frames->sources[index] : NULL;
  show_figures (self, self->shown);

  g_autoptr (GArray) none = g_array_new (FALSE, FALSE, sizeof (EmberStutter));
  ember_stutters_pane_set (self->pane, frames, self->shown, self->shown ? offer->stutters->pdata[index] : none);
  follow (owner, 0);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { find_frames, show_offer, ember_request_free, free_offer };
  char *names[] = { EMBER_FRAMES_PAGE (page)->slice_name, NULL };

  ember_page_start (
      page, &type,
      ember_request_new (ember_page_get_profile (page), &(EmberQuery){ .filter.globs = names[0] ? names : NULL }, 0));
}

static void
forget_choice (EmberFramesPage *self)
{
  g_clear_pointer (&self->slice_name, g_free);
  g_clear_pointer (&self->source_name, g_free);
}

static void
on_source_chosen (EmberFramesPage *self)
{
  guint index = gtk_drop_down_get_selected (self->source);

  if (self->is_quiet || !self->offer || index == GTK_INVALID_LIST_POSITION)
    return;
  forget_choice (self);
  if (index < self->offer->own->n_sources)
    self->source_name = g_strdup (self->offer->own->sources[index].name);
  else
    self->slice_name = g_strdup (self->offer->candidates[index - self->offer->own->n_sources]);
  ember_page_invalidate (self);
}

static void
on_measure_chosen (EmberFramesPage *self)
{
  ember_frames_view_show_fps (self->view, gtk_drop_down_get_selected (self->measure) == 1);
}

static void
on_frame_chosen (EmberFramesPage *self, const EmberFrame *frame)
{
  if (frame->slice == EMBER_NONE || self->offer->own->profile != ember_page_get_profile (self))
    return;
  ember_document_select (ember_page_get_document (self), frame->slice, EMBER_SHOW_IN_VIEW);
  ember_document_set_viewport (
      ember_page_get_document (self),
      ember_viewport_fit ((EmberRange){ frame->start, frame->start + frame->length }, EMBER_SLICE_MARGIN));
}

/* On the timeline, the frame is shown with the slice that overran most. */
static void
on_stutter_chosen (EmberFramesPage *self, const EmberStutter *stutter)
{
  EmberFrame frame = self->shown->frames[stutter->frame];

  ember_frames_view_go_to (self->view, (EmberRange){ frame.start, frame.start + frame.length });
  frame.slice = stutter->n_overruns > 0 ? stutter->overruns[0].slice : frame.slice;
  on_frame_chosen (self, &frame);
}

static void
save_image (EmberFramesPage *self)
{
  ember_view_save_image (EMBER_VIEW (self->view), NULL);
}

static void
build (EmberPage *page)
{
  EmberFramesPage *self = EMBER_FRAMES_PAGE (page);
  GtkBox *toolbar = ember_toolbar_append_to (page), *row = g_object_new (GTK_TYPE_BOX, NULL);

  self->view = g_object_new (EMBER_TYPE_FRAMES_VIEW, NULL);
  self->pane = g_object_new (EMBER_TYPE_STUTTERS_PANE, NULL);
  self->source = GTK_DROP_DOWN (
      ember_drop_down_new (_ ("Take Frames From"), (const char *[]){ NULL }, G_CALLBACK (on_source_chosen), self));
  self->measure = GTK_DROP_DOWN (ember_drop_down_new (_ ("Measure"), (const char *[]){ _ ("Frame time"), "FPS", NULL },
                                                      G_CALLBACK (on_measure_chosen), self));
  self->figures = g_object_new (GTK_TYPE_BOX, "spacing", 16, "margin-start", 10, "hexpand", TRUE, NULL);
  g_settings_bind (ember_settings (), "frames-measure", self->measure, "selected",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES);
  gtk_box_append (toolbar, GTK_WIDGET (self->source));
  gtk_box_append (toolbar, GTK_WIDGET (self->measure));
  gtk_box_append (toolbar, GTK_WIDGET (self->figures));
  gtk_box_append (toolbar,
                  ember_button_new ("document-save-symbolic", _ ("Save Image…"), G_CALLBACK (save_image), self));
  gtk_box_append (row, GTK_WIDGET (self->view));
  gtk_box_append (row, GTK_WIDGET (self->pane));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (row));
  g_signal_connect_swapped (self->pane, "stutter-chosen", G_CALLBACK (on_stutter_chosen), self);
  g_signal_connect_swapped (self->view, "frame-chosen", G_CALLBACK (on_frame_chosen), self);
}

static gboolean
suits (const EmberProfile *profile)
{
  return profile->n_series > 0
         || (profile->n_slices > 0
             && (profile->kinds & (EMBER_KINDS (EMBER_KIND_RANGE) | EMBER_KINDS (EMBER_KIND_OP))));
}

static void
ember_frames_page_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_FRAMES_PAGE (object)->offer, free_offer);
  forget_choice (EMBER_FRAMES_PAGE (object));
  G_OBJECT_CLASS (ember_frames_page_parent_class)->finalize (object);
}

static void
ember_frames_page_class_init (EmberFramesPageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_frames_page_finalize;
  ember_page_class_define (klass,
                           &(EmberPageSpec){ "frames", N_ ("Frames"), 0, suits, build, refresh, follow,
                                             .figures = EMBER_FIGURES_FRAMES, .get_title = ember_profile_name_frames });
}

static void
ember_frames_page_init (EmberFramesPage *self)
{
}
