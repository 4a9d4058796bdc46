/* What a change would gain. The run is replayed with other durations and with each recorded delay kept, so the gain
 * respects overlap, and with no change it is zero. A replay is one pass over the run: call from a job.
 *
 *   g_autoptr (EmberWhatIf) what_if = ember_what_if_new (profile, EMBER_ALL_TIME);
 *   ember_what_if_scale (what_if, 0.5);
 *   ember_what_if_add_slice (what_if, id, EMBER_REACH_ALL);
 *   gint64 gain = ember_what_if_predict (what_if).gain; */
#pragma once

#include "analysis/path/ember-path.h"

/* One thread at a time may use it. It must not outlive its profile. */
typedef struct _EmberWhatIf EmberWhatIf;

/* What changes with a slice of the host. GPU work is always just itself. */
typedef enum
{
  EMBER_REACH_HOST = 1 << 0,     /* its time on the host, and that of the helper thread which it waits for */
  EMBER_REACH_LAUNCHED = 1 << 1, /* the GPU work launched inside it */
  EMBER_REACH_WAIT = 1 << 2,     /* with a factor of 0, a call that waits for the GPU no longer does */
  /* As a person means it: an operator or a range with its GPU work; a call with its wait, but without its work. */
  EMBER_REACH_ALL = 1 << 3,
} EmberReach;

typedef struct
{
  gint64 window;       /* the predicted length of the range */
  gint64 gain;         /* negative for a loss */
  gint64 step;         /* the predicted median of the steps in the range, or absent */
  gint64 process_gain; /* the most that any one process or run gains, whether or not it ends last */
} EmberPrediction;

/* Only what lies in @range changes. */
EmberWhatIf *ember_what_if_new (const EmberProfile *profile, EmberRange range);
void ember_what_if_free (EmberWhatIf *self);

/* What is added from now on takes @factor times as long: 0.5 is twice as fast, and 0, which holds until this is called,
 * is gone. Time that is added twice under one call counts once; under two calls, the factors multiply. */
void ember_what_if_scale (EmberWhatIf *self, double factor);
void ember_what_if_add_slice (EmberWhatIf *self, guint32 slice_id, EmberReach reach);
/* Adds what @thread does in @time, but not its waits. */
void ember_what_if_add_time (EmberWhatIf *self, const EmberTrack *thread, EmberRange time);
/* Adds all such time, also where it is not on the path. */
void ember_what_if_add_cause (EmberWhatIf *self, const EmberCause *cause);
/* @target is "gpu", "host", or a glob that matches a name, a short name or a cause's name whole.
 * Returns: FALSE if the profile has no such name */
gboolean ember_what_if_add_target (EmberWhatIf *self, const char *target);

EmberPrediction ember_what_if_predict (EmberWhatIf *self);
/* Quicker, since it leaves the step absent. */
EmberPrediction ember_what_if_predict_gains (EmberWhatIf *self);

/* Returns: the most that mending @cause within @range can gain: the gain if it were gone */
gint64 ember_cause_predict_gain (const EmberProfile *profile, const EmberCause *cause, EmberRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberWhatIf, ember_what_if_free)
