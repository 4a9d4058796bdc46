/* The document's lit path, and the idle gap that was asked about. */
#include "app/state/ember-document-private.h"
#include "app/state/ember-job.h"

typedef struct
{
  EmberProfile *profile;
  const EmberCause *cause;
  const EmberGroup *device;
  gint64 time;
} Question;

static void
free_question (gpointer question)
{
  ember_profile_unref (((Question *) question)->profile);
  g_free (question);
}

gboolean
ember_document_claim_room_for_path (EmberDocument *self)
{
  return ember_path_claim_room (ember_document_get_profile (self), NULL);
}

static void
ask (EmberDocument *self, GCancellable **slot, const EmberJobType *type, Question question)
{
  if (!ember_document_claim_room_for_path (self))
    return;
  question.profile = ember_profile_ref (ember_document_get_profile (self));
  ember_job_start (slot, type, self, g_memdup2 (&question, sizeof question));
}

void
ember_document_go_to_segment (EmberDocument *self, const EmberSegment *segment, EmberShow show)
{
  self->stretch = self->path && segment ? ember_lit_path_find (self->path, segment->time.start) : NULL;
  if (!segment)
    return;
  self->timeline.selected = segment->slice;
  self->revealed = segment->track;
  if (show == EMBER_SHOW_FITTED)
    self->timeline.viewport = ember_viewport_fit (segment->time, EMBER_SLICE_MARGIN);
  else if (show == EMBER_SHOW_IN_VIEW)
    ember_document_bring_into_view (self, segment->time);
  ember_document_announce (self, EMBER_CHANGED_SELECTION | EMBER_CHANGED_VIEWPORT | EMBER_CHANGED_REVEAL);
}

void
ember_document_step_along_path (EmberDocument *self, int direction)
{
  gint64 time = self->stretch ? self->stretch->time.start
                              : ember_viewport_time_at (&self->timeline.viewport, direction > 0 ? 0 : 1);

  ember_document_go_to_segment (self, ember_lit_path_step (self->path, time, direction), EMBER_SHOW_IN_VIEW);
}

static gpointer
index_path (gpointer input, GCancellable *cancellable, GError **error)
{
  const Question *question = input;

  return ember_lit_path_new (question->profile, question->cause);
}

static void
show_path (gpointer owner, gpointer result, const GError *error)
{
  EmberDocument *self = owner;

  ember_document_set_lit (self, NULL, result);
  ember_document_announce (self, EMBER_CHANGED_LIT);
  if (!self->path->cause)
    return;
  ember_document_set_gap (self, NULL);
  ember_document_go_to_segment (self, ember_lit_path_find_longest (self->path, self->timeline.range),
                                EMBER_SHOW_IN_VIEW);
}

void
ember_document_light_path (EmberDocument *self, const EmberCause *cause)
{
  static const EmberJobType type = { index_path, show_path, free_question, (GDestroyNotify) ember_lit_path_free };

  g_clear_pointer (&self->next_lit_title, g_free);
  ask (self, &self->lighting, &type, (Question){ .cause = cause });
}

gboolean
ember_document_shows_whole_path (EmberDocument *self)
{
  return self->path && !self->path->cause;
}

void
ember_document_toggle_path (EmberDocument *self)
{
  if (ember_document_shows_whole_path (self))
    ember_document_light (self, NULL, NULL, EMBER_SHOW_IN_PLACE);
  else if (ember_profile_has_path (ember_document_get_profile (self)))
    ember_document_light_path (self, NULL);
}

void
ember_document_set_gap (EmberDocument *self, EmberExplanation *gap)
{
  ember_job_cancel (&self->explaining);
  g_clear_pointer (&self->gap, ember_explanation_free);
  self->gap = gap;
  self->timeline.gap = gap ? gap->window : (EmberRange){ 0, 0 };
}

static gpointer
explain_gap (gpointer input, GCancellable *cancellable, GError **error)
{
  const Question *question = input;

  return ember_explain_gap (question->profile, question->device, question->time);
}

static void
show_gap (gpointer owner, gpointer gap, const GError *error)
{
  EmberDocument *self = owner;

  ember_document_set_gap (self, gap);
  self->timeline.gap_device = self->next_gap_device;
  ember_document_announce (self, EMBER_CHANGED_SELECTION);
}

void
ember_document_select_gap (EmberDocument *self, const EmberGroup *device, gint64 time)
{
  static const EmberJobType type = { explain_gap, show_gap, free_question, (GDestroyNotify) ember_explanation_free };

  if (!ember_document_shows_whole_path (self))
    ember_document_light (self, NULL, NULL, EMBER_SHOW_IN_PLACE);
  self->timeline.selected = EMBER_NONE;
  self->next_gap_device = device;
  ask (self, &self->explaining, &type, (Question){ .device = device, .time = time });
}

const EmberExplanation *
ember_document_get_gap (EmberDocument *self)
{
  return self->gap;
}
