/* The tree of what a timeline can show, as it is when a profile is first opened. */
#pragma once

#include "model/ember-profile.h"

typedef enum
{
  EMBER_LANE_HEADER, /* of a process or GPU */
  EMBER_LANE_MERGED, /* one sort of a GPU's work */
  EMBER_LANE_TRACK,
  EMBER_LANE_FOLD /* holds a GPU's streams, or a process's quiet tracks */
} EmberLaneType;

/* What the user can change. */
typedef struct
{
  gboolean is_collapsed, is_pinned, is_hidden, shows_python;
  double scale;           /* of its rows' height */
  gboolean keeps_outline; /* collapsed, it shows its first rows at full height, and not many thin ones */
} EmberLaneState;

typedef struct _EmberLane EmberLane;

struct _EmberLane
{
  EmberLaneType type;
  char *key; /* "GPU 0/Stream 7": unique, untranslated, and the same in a rerun */
  char *title;
  const EmberGroup *group;
  const EmberTrack *track;   /* or NULL */
  const EmberTrack *excerpt; /* or NULL: see ember-excerpts.h */
  EmberLane *parent;
  GPtrArray *children; /* in the order shown */
  guint first_place;   /* among its siblings */
  EmberLaneState state, first_state;
  EmberLane *twin;   /* on the other side of a comparison, or NULL */
  gboolean is_ghost; /* empty: it keeps the place of a twin that only the other side has */
};

/* Returns: (transfer full): a root, whose children are the headers */
EmberLane *ember_lanes_new (const EmberProfile *profile);
/* Takes @key and @title. */
EmberLane *ember_lane_add (EmberLane *parent, EmberLaneType type, char *key, char *title, const EmberGroup *group);
void ember_lane_free (EmberLane *self);
/* Returns: (transfer container): all below @self, from the top */
GPtrArray *ember_lane_list (const EmberLane *self);
/* Returns: (nullable): the track or excerpt that it shows now */
const EmberTrack *ember_lane_get_drawn (const EmberLane *self);
gboolean ember_lane_is_thread (const EmberLane *self);

static inline gboolean
ember_lane_holds_lanes (const EmberLane *self)
{
  return self->type == EMBER_LANE_HEADER || self->type == EMBER_LANE_FOLD;
}
