/* Which lanes of a timeline are where: their order and heights, and what is collapsed, pinned or hidden. */
#pragma once

#include "render/ember-lanes.h"

/* A lane that is in sight. */
typedef struct
{
  EmberLane *lane;
  const EmberGroup *group;
  const EmberTrack *track; /* the profile's, or NULL */
  const EmberTrack *drawn; /* that, or an excerpt; or NULL */
  gboolean is_collapsed, is_pinned;
  double y, height;
  double padding, row_height; /* rows start @padding below @y */
  guint n_rows;               /* that are drawn */
} EmberBand;

/* How a name is painted. */
typedef struct
{
  guint8 tint;  /* plus one; 0 until it is known */
  guint8 shade; /* or 0 for its kind's */
} EmberPaint;

typedef struct _EmberLayout EmberLayout;

struct _EmberLayout
{
  EmberProfile *profile;
  EmberLane *root;
  EmberLane *cursor;         /* the lane that the keys act on, or NULL */
  GArray *pinned, *scrolled; /* EmberBand, from the top */
  double unit, pinned_height, scrolled_height;
  double names_width;  /* in units; 0 until the user has set it */
  char *filter;        /* of the lanes' titles; may be empty */
  gboolean is_settled; /* it was fitted to a screen, or set as the user left it */
  EmberPaint *paints;  /* by name */
  EmberLayout *twin;   /* or NULL. Whatever is done to one is done to both. */
  EmberGroup no_group; /* of ghosts */
};

EmberLayout *ember_layout_new (const EmberProfile *profile);
void ember_layout_free (EmberLayout *self);
void ember_layout_set_unit (EmberLayout *self, double unit);
/* Call it after changing lanes directly. */
void ember_layout_arrange (EmberLayout *self);
/* Unless it is settled, collapses GPUs, or moves a process up, until @height holds a GPU and a thread. */
void ember_layout_fit (EmberLayout *self, double height);
/* Goes back to how it was first opened. */
void ember_layout_reset (EmberLayout *self);

void ember_layout_set_state (EmberLayout *self, EmberLane *lane, EmberLaneState state);
void ember_layout_toggle_collapsed (EmberLayout *self, EmberLane *lane);
void ember_layout_toggle_pinned (EmberLayout *self, EmberLane *lane);
void ember_layout_set_height (EmberLayout *self, EmberLane *lane, double height);
/* Puts @lane just before or after @sibling. */
void ember_layout_move (EmberLayout *self, EmberLane *lane, EmberLane *sibling, gboolean is_after);
void ember_layout_set_cursor (EmberLayout *self, EmberLane *lane);
void ember_layout_set_filter (EmberLayout *self, const char *text);
void ember_layout_set_names_width (EmberLayout *self, double units);
/* Returns: the pixels that names take of a timeline of that @width */
double ember_layout_get_names_width (const EmberLayout *self, double width);
guint ember_layout_count_hidden (const EmberLayout *self);
void ember_layout_show_hidden (EmberLayout *self);
/* Undoes whatever hides a slice of @track, or with EMBER_NONE the track. Returns: its band */
const EmberBand *ember_layout_expose (EmberLayout *self, const EmberTrack *track, guint32 slice_id);

/* Each returns: (nullable): NULL if that is out of sight */
const EmberBand *ember_layout_find_lane (const EmberLayout *self, const EmberLane *lane);
const EmberBand *ember_layout_find (const EmberLayout *self, const EmberTrack *track);
const EmberBand *ember_layout_find_header (const EmberLayout *self, const EmberGroup *group);
/* Of two bands that show it, this is the cursor's or else the upper. */
const EmberBand *ember_layout_find_slice (const EmberLayout *self, guint32 slice_id);
/* The band of the slice, which may be EMBER_NONE, or else of its @track, or else their header. */
const EmberBand *ember_layout_find_place (const EmberLayout *self, const EmberTrack *track, guint32 slice_id);
/* Returns: the slice's row in @lane, or EMBER_NONE */
guint32 ember_layout_find_row (const EmberLayout *self, const EmberLane *lane, guint32 slice_id);

/* These count the pinned bands, then the others. */
guint ember_layout_count_bands (const EmberLayout *self);
const EmberBand *ember_layout_get_band (const EmberLayout *self, guint index);
/* Returns: the index of the first of @bands that ends below @y */
guint ember_bands_seek (const GArray *bands, double y);

/* Puts matching lanes on the same line, with a ghost for each that one side lacks. @other takes on @self's order and
 * states. */
void ember_layout_pair (EmberLayout *self, EmberLayout *other);
void ember_layout_unpair (EmberLayout *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberLayout, ember_layout_free)
