/* What a slice belongs to. GPU work belongs to whatever the call that launched it does. Each relation is worked out for
 * all slices on first use, and kept. */
#pragma once

#include "model/ember-profile.h"

typedef enum
{
  EMBER_RELATION_OPERATOR, /* the innermost operator of a framework; an operator is its own */
  EMBER_RELATION_MODULE,   /* the innermost module; backward work takes its forward partner's */
  EMBER_RELATION_SOURCE,   /* the innermost Python function outside the framework */
  EMBER_RELATION_RANGE,    /* the innermost range; a helper thread takes that in which it is waited for */
  EMBER_RELATION_STEP,
  EMBER_N_RELATIONS
} EmberRelation;

/* Returns: (transfer none) (nullable): by slice id, the id of the related slice or EMBER_NONE; NULL if none has one */
const guint32 *ember_get_relation (const EmberProfile *profile, EmberRelation relation);
/* Returns: the id of the related slice, or EMBER_NONE */
guint32 ember_find_related (const EmberProfile *profile, EmberRelation relation, guint32 slice_id);
/* Returns: the name of its operator, which XLA states without recording a slice for it; or 0 */
guint32 ember_find_operator_name (const EmberProfile *profile, guint32 slice_id);
/* Whether the profile has any slice that others could have this relation to. It is cheap, and may err towards TRUE. */
gboolean ember_profile_has_relation (const EmberProfile *profile, EmberRelation relation);
/* Whether @name is a function of the user's or of a library's, and not the interpreter's or the framework's own. */
gboolean ember_name_is_source (const char *name);

/* Files of 2021 list steps and the optimizer among their operators. */
static inline gboolean
ember_slice_is_operator (const EmberSlice *slice)
{
  return (slice->flags & EMBER_FLAG_OPERATOR) && slice->purpose != EMBER_PURPOSE_STEP
         && slice->purpose != EMBER_PURPOSE_OPTIMIZER;
}

static inline gboolean
ember_slice_is_range (const EmberSlice *slice)
{
  return (slice->kind == EMBER_KIND_RANGE || (slice->flags & EMBER_FLAG_OPERATOR)) && !ember_slice_is_operator (slice);
}

/* Whether it is a node of the autograd engine. */
static inline gboolean
ember_slice_is_backward (const EmberSlice *slice)
{
  return slice->purpose == EMBER_PURPOSE_BACKWARD && (slice->flags & EMBER_FLAG_OPERATOR);
}

/* Returns: the id of the call that launched it, or EMBER_NONE */
static inline guint32
ember_slice_get_launch (const EmberSlice *slice)
{
  return ember_slice_is_launched (slice) ? slice->link : EMBER_NONE;
}

static inline gboolean
ember_track_is_on_host (const EmberTrack *track)
{
  return track->group->device == EMBER_ABSENT;
}
