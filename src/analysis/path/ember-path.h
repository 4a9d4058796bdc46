/* Where the time went: the chain of work and waits that set the length of a run. Every instant of the window belongs to
 * one segment of this path, so parts and rows add up exactly, in any range.
 *
 * The path is worked out on first use and kept with the profile. That takes a while, so call from a job; any thread
 * may. ember-what-if.h predicts the gain of a change, and ember-sentence.h puts the result into words. */
#pragma once

#include "model/ember-profile.h"

/* The first three are those of EmberPart. */
typedef enum
{
  EMBER_PATH_COMPUTE,
  EMBER_PATH_COMMUNICATION,
  EMBER_PATH_COPIES,
  EMBER_PATH_HOST,
  EMBER_PATH_LATENCY,
  EMBER_N_PATH_PARTS
} EmberPathPart;

typedef enum
{
  /* Emberline names these. */
  EMBER_CAUSE_OUTSIDE,      /* host time outside every recorded call */
  EMBER_CAUSE_LOADING,      /* of modules of kernels */
  EMBER_CAUSE_START_UP,     /* slow calls before the first kernel, which load the driver and create contexts */
  EMBER_CAUSE_OVERHEAD,     /* the profiler's own */
  EMBER_CAUSE_LAUNCH_DELAY, /* from a call to the start of its work */
  EMBER_CAUSE_GAP,          /* from the end of GPU work to the start of what waited for it */
  EMBER_CAUSE_RETURN,       /* from the end of GPU work to the return of the call that waited for it */
  EMBER_CAUSE_UNEXPLAINED,  /* GPU work starts late, and the file does not say why */
  /* The profile names these. */
  EMBER_CAUSE_WORK, /* a kernel, copy or memset */
  EMBER_CAUSE_HOST, /* the outermost range, operator, function or call that is particular to the time */
} EmberCauseType;

/* What time is put down to. It lives as long as its profile, which has one for each part and name. */
typedef struct
{
  EmberCauseType type;
  EmberPathPart part;
  /* Never translated, and free of addresses and the numbers of modules: with @part, it matches the same cause in
   * another profile. Show ember_cause_get_title(). */
  const char *name;
  const char *brief; /* the same for a sentence: no signature and no folders */
  guint index;       /* among the profile's causes */
} EmberCause;

typedef struct
{
  EmberRange time;
  const EmberCause *cause;
  const EmberTrack *track; /* a thread or a stream */
  /* The id of the slice that names it, which may be longer than it, or EMBER_NONE. Of latency: the work that starts or
   * the call that returns at its end. */
  guint32 slice;
  gboolean is_inferred; /* the path came to this track by a wait that the file does not record */
} EmberSegment;

typedef void (*EmberSegmentFunc) (const EmberSegment *segment, gpointer data);

/* A step lasts as long as its range on the host, unless the path runs on through GPU work that it launched: then it
 * ends with that work, and the next one starts no earlier. */
typedef struct
{
  guint32 slice;
  EmberRange time;
  gint64 parts[EMBER_N_PATH_PARTS];
} EmberPathStep;

typedef struct
{
  const EmberCause *cause;
  const char *operator_name; /* with EMBER_ROWS_BY_OPERATOR, of GPU work that has one; else NULL */
  gint64 time, inferred;     /* on the path; and how much of that is inferred */
  EmberSegment longest;      /* where to show it */
} EmberPathRow;

typedef enum
{
  EMBER_ROWS_BY_CAUSE,
  EMBER_ROWS_BY_OPERATOR, /* GPU work has a row for each operator that launched it */
} EmberPathRows;

typedef struct
{
  EmberProfile *profile;
  EmberRange window; /* what was asked for, cut to the first and last slice that is no overview; it may be empty */
  gint64 parts[EMBER_N_PATH_PARTS];
  EmberPathPart bound; /* the largest part */
  EmberPathRow *rows;  /* largest first */
  guint n_rows;
  const EmberPathStep *steps; /* those that lie wholly in the window */
  guint n_steps;
  gint64 step; /* their median length, or absent */
} EmberExplanation;

/* Whether it has a thread or a stream with a slice that lasts. This is cheap. Without one, there are no segments,
 * explanations are empty, and no change gains anything. */
gboolean ember_profile_has_path (const EmberProfile *profile);
/* Call it before the first use of the path. It is cheap, and may be tried again once there is more room. */
gboolean ember_path_claim_room (const EmberProfile *profile, GError **error);
/* Returns: (transfer none): the segments that overlap @range, uncut and in time order */
const EmberSegment *ember_path_get_segments (const EmberProfile *profile, EmberRange range, guint *count);

/* Adds up the run's path within @range, which may be EMBER_ALL_TIME. */
EmberExplanation *ember_explain (const EmberProfile *profile, EmberRange range, EmberPathRows rows);
/* The same over those steps of @whole that take from half to twice the median, which leaves out set-up and warm-up.
 * The window runs from the first to the last of them, and so may be longer than the sum of the parts. */
EmberExplanation *ember_explain_usual_steps (const EmberExplanation *whole, EmberPathRows rows);
/* What a GPU that is idle at @time waited for, whether or not the gap is on the run's path. The window is the gap.
 * Returns: (nullable): NULL if @device is busy then, or has no more work */
EmberExplanation *ember_explain_gap (const EmberProfile *profile, const EmberGroup *device, gint64 time);
void ember_explanation_free (EmberExplanation *self);
/* Returns: the sum of its parts, which is also that of its rows */
gint64 ember_explanation_get_length (const EmberExplanation *self);

/* Returns: (nullable): one of the causes that Emberline names; NULL unless ember_profile_has_path() */
const EmberCause *ember_path_get_own_cause (const EmberProfile *profile, EmberCauseType type);
const char *ember_path_part_get_id (EmberPathPart part);
/* These two are translated. */
const char *ember_path_part_get_title (EmberPathPart part);
const char *ember_cause_get_title (const EmberCause *self);

static inline gboolean
ember_path_row_is_inferred (const EmberPathRow *row)
{
  return row->inferred > row->time / 2;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberExplanation, ember_explanation_free)
