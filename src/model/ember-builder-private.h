/* The builder's state, and the steps of ember_builder_finish(). */
#pragma once

#include "model/ember-builder.h"

typedef struct
{
  EmberTrack *track;
  gint64 time;
  guint64 id;
  EmberFlowFlags flags;
} EmberFlowPoint;

struct _EmberBuilder
{
  EmberProfile *profile;
  EmberRun *run;
  const char *file; /* that notes are about */
  GPtrArray *runs, *groups, *tracks;
  EmberStrings *keys; /* of groups, tracks and notes */
  GPtrArray *keyed;   /* by key id */
  GArray *details, *stack_frames, *totals, *metrics, *pc_samples, *series, *flow_points, *facts, *notes;
  guint32 recent_details[1 << 12]; /* by hash */
  guint64 n_records;
  double sample_sum;
  guint64 n_doubtful; /* slices that may turn out untimed, and become totals */
};

/* Turns slices with no usable start into totals. Returns: (transfer full): for each run, what to add to its times */
gint64 *ember_builder_settle_clocks (EmberBuilder *self);
/* Sorts the slices and gives each its parent, self time and row. Returns: how many overlap without nesting */
guint ember_track_nest (EmberTrack *track);
/* Gives each track its label. The tracks must be arranged. */
void ember_builder_label_namesakes (EmberBuilder *self);
/* Joins launches to their work, and resolves the other flows. */
void ember_profile_link (EmberProfile *profile, GArray *flow_points, const gint64 *shifts);
/* Returns: how often @kind was noted of the current file, with no detail */
guint64 ember_builder_count_notes (EmberBuilder *self, EmberNoteKind kind);
/* Notes the launches whose work was dropped. The profile's tracks must be linked. */
void ember_builder_note_unrecorded (EmberBuilder *self);

/* Remembers what each name means. Several threads may use it at once, but no string may be added meanwhile. */
typedef struct _EmberMeanings EmberMeanings;

EmberMeanings *ember_meanings_new (const EmberProfile *profile, EmberClassifyFunc classify);
void ember_meanings_free (EmberMeanings *self);
/* Also adds @shift to each start, which saves a pass over the slices. */
void ember_meanings_settle_track (EmberMeanings *self, EmberTrack *track, gint64 shift);
void ember_meanings_settle_total (EmberMeanings *self, EmberTotal *total);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberMeanings, ember_meanings_free)
