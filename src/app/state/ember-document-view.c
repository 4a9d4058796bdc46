/* Where the user has been and what they have marked: history, steps, bookmarks, and the view as it is saved. */
#include "app/state/ember-document-private.h"
#include "query/relations/ember-steps.h"
#include "render/ember-saved-view.h"

enum
{
  MAX_HISTORY = 200,
  GESTURE_GAP = 700 * 1000 /* µs: moves that follow each other within this are one */
};

/* Where a step that was gone to begins. The view may be much longer than it, for the other side's. */
#define STEP_PLACE (EMBER_STEP_MARGIN / (1 + 2 * EMBER_STEP_MARGIN))

/* The two sides of a comparison share the history of the first. */
static EmberHistory *
history_of (EmberDocument *self)
{
  return self->partner && self->is_second ? &self->partner->history : &self->history;
}

static EmberPlace
get_place (EmberDocument *self)
{
  EmberPlace place = { 0 };

  place.viewports[self->is_second] = self->timeline.viewport;
  place.viewports[!self->is_second] = (self->partner ? self->partner : self)->timeline.viewport;
  return place;
}

void
ember_document_forget_history (EmberDocument *self)
{
  EmberHistory *history = history_of (self);

  g_array_set_size (history->past, 0);
  g_array_set_size (history->future, 0);
  history->present = get_place (self);
  history->glided_at = 0;
  ember_document_announce (self, EMBER_CHANGED_TRACKS);
}

static gboolean
has_moved (EmberPlace from, EmberPlace to)
{
  for (guint side = 0; side < 2; side++)
    if (from.viewports[side].start != to.viewports[side].start
        || from.viewports[side].length != to.viewports[side].length)
      return TRUE;
  return FALSE;
}

void
ember_document_begin_move (EmberDocument *self, gboolean glides)
{
  EmberHistory *history = history_of (self);
  gint64 now = g_get_monotonic_time ();

  if (history->depth++ > 0 || !has_moved (history->present, get_place (self)))
    return;
  if (!glides || history->glided_at == 0 || now - history->glided_at > GESTURE_GAP)
    g_array_append_val (history->past, history->present);
  if (history->past->len > MAX_HISTORY)
    g_array_remove_index (history->past, 0);
  g_array_set_size (history->future, 0);
  history->glided_at = glides ? now : 0;
}

void
ember_document_end_move (EmberDocument *self)
{
  history_of (self)->depth--;
  history_of (self)->present = get_place (self);
}

gboolean
ember_document_can_travel (EmberDocument *self, int direction)
{
  return (direction < 0 ? history_of (self)->past : history_of (self)->future)->len > 0;
}

void
ember_document_travel (EmberDocument *self, int direction)
{
  EmberHistory *history = history_of (self);
  GArray *from = direction < 0 ? history->past : history->future;
  if (from->len == 0)
    return;

  const EmberPlace place = g_array_index (from, EmberPlace, from->len - 1);
  g_array_set_size (from, from->len - 1);
  g_array_append_val (direction < 0 ? history->future : history->past, history->present);
  history->glided_at = 0;
  history->depth++;
  self->timeline.viewport = place.viewports[self->is_second];
  if (self->partner)
    {
      self->partner->timeline.viewport = place.viewports[!self->is_second];
      ember_document_announce (self->partner, EMBER_CHANGED_VIEWPORT | EMBER_CHANGED_PLACE);
    }
  ember_document_announce (self, EMBER_CHANGED_VIEWPORT | EMBER_CHANGED_PLACE);
  ember_document_end_move (self);
}

void
ember_document_jump (EmberDocument *self, EmberViewport viewport)
{
  self->timeline.viewport = viewport;
  ember_document_announce (self, EMBER_CHANGED_VIEWPORT);
}

void
ember_document_set_partners (EmberDocument *first, EmberDocument *second)
{
  g_set_weak_pointer (&first->partner, second);
  g_set_weak_pointer (&second->partner, first);
  first->is_second = FALSE;
  second->is_second = TRUE;
}

void
ember_document_mark_counterpart (EmberDocument *self, guint32 slice_id)
{
  self->timeline.counterpart = slice_id + 1;
  ember_document_announce (self, EMBER_CHANGED_TRACKS);
}

guint
ember_document_find_step (EmberDocument *self, guint *count)
{
  const EmberStep *steps = ember_get_steps (ember_document_get_profile (self), NULL, count);
  const EmberViewport *viewport = &self->timeline.viewport;
  gint64 middle = ember_viewport_time_at (viewport, 0.5);

  for (guint i = 0; i < *count && steps[i].time.start <= middle; i++)
    if (ABS (steps[i].time.start - ember_viewport_time_at (viewport, STEP_PLACE)) <= 2
        || (middle < steps[i].time.end
            && viewport->length < (double) (steps[i].time.end - steps[i].time.start) * (1 + 2 * EMBER_STEP_MARGIN)))
      return i + 1;
  return 0;
}

gboolean
ember_document_go_to_step (EmberDocument *self, int direction)
{
  guint count = 0, here = ember_document_find_step (self, &count), next = here > 0 ? here + (guint) direction : 0;
  const EmberStep *steps = ember_get_steps (ember_document_get_profile (self), NULL, &count);
  const EmberRange view = ember_viewport_range (&self->timeline.viewport);

  /* From a view of several, to the first or the last of them. */
  for (guint i = 0; here == 0 && i < count; i++)
    if (direction > 0 ? next == 0 && steps[i].time.end > view.start : steps[i].time.start < view.end)
      next = i + 1;
  if (next == 0 || next > count)
    return FALSE;
  self->timeline.viewport = ember_viewport_fit (steps[next - 1].time, EMBER_STEP_MARGIN);
  ember_document_announce (self, EMBER_CHANGED_VIEWPORT | EMBER_CHANGED_STEP);
  return TRUE;
}

guint
ember_document_add_bookmark (EmberDocument *self, EmberRange time, const char *note)
{
  guint index = ember_bookmarks_add (self->bookmarks, time, note);

  ember_document_announce (self, EMBER_CHANGED_BOOKMARKS);
  return index;
}

void
ember_document_set_note (EmberDocument *self, guint index, const char *note)
{
  g_free (g_array_index (self->bookmarks, EmberBookmark, index).note);
  g_array_index (self->bookmarks, EmberBookmark, index).note = g_strdup (note);
  ember_document_announce (self, EMBER_CHANGED_NOTE);
}

void
ember_document_remove_bookmark (EmberDocument *self, guint index)
{
  g_array_remove_index (self->bookmarks, index);
  ember_document_announce (self, EMBER_CHANGED_BOOKMARKS);
}

void
ember_document_go_to_bookmark (EmberDocument *self, guint index)
{
  const EmberRange time = g_array_index (self->bookmarks, EmberBookmark, index).time;
  EmberViewport viewport = self->timeline.viewport;

  if (time.end > time.start)
    viewport = ember_viewport_fit (time, EMBER_SLICE_MARGIN);
  else
    ember_viewport_pan (&viewport, ember_viewport_place (&viewport, time.start) - 0.5);
  ember_document_jump (self, viewport);
}

void
ember_document_set_scroll (EmberDocument *self, double units)
{
  self->timeline.scroll = units;
}

void
ember_document_save_view (EmberDocument *self, GKeyFile *view, const char *side)
{
  ember_saved_view_put (view, side, &self->timeline, ember_document_get_bounds (self));
  if (ember_document_shows_whole_path (self))
    g_key_file_set_boolean (view, side, "Path", TRUE);
}

void
ember_document_restore_view (EmberDocument *self, GKeyFile *view, const char *side)
{
  guint32 selected = self->timeline.selected;

  ember_saved_view_apply (view, side, &self->timeline, ember_document_get_bounds (self));
  ember_saved_view_add_bookmarks (view, side, self->bookmarks);
  ember_document_announce (self, EMBER_CHANGED_VIEWPORT | EMBER_CHANGED_RANGE | EMBER_CHANGED_TRACKS
                                     | EMBER_CHANGED_SCROLL | EMBER_CHANGED_BOOKMARKS);
  if (self->timeline.selected != selected)
    ember_document_select (self, self->timeline.selected, EMBER_SHOW_IN_PLACE);
  if (g_key_file_get_boolean (view, side, "Path", NULL) != ember_document_shows_whole_path (self))
    ember_document_toggle_path (self);
}

void
ember_document_tracks_changed (EmberDocument *self)
{
  ember_document_announce (self, EMBER_CHANGED_TRACKS);
  if (self->partner)
    ember_document_announce (self->partner, EMBER_CHANGED_TRACKS);
}
