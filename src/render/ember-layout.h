/* Which tracks of a timeline are where: their order, heights, and what is collapsed or pinned. */
#pragma once

#include "model/ember-profile.h"

#define EMBER_ACTIVITY_BINS 1024

/* A track, or the header of a group. */
typedef struct
{
  const EmberGroup *group;
  const EmberTrack *track; /* NULL for a header */
  guint index;             /* of the track; for a header, of its first */
  gboolean is_collapsed, is_pinned;
  double y, height;
  double padding, row_height; /* rows start @padding below @y */
  guint n_rows;               /* that are drawn */
} EmberBand;

typedef struct
{
  EmberProfile *profile;
  GArray *pinned, *scrolled; /* EmberBand, from the top */
  double unit, pinned_height, scrolled_height;
  float cpu_activity[EMBER_ACTIVITY_BINS], gpu_activity[EMBER_ACTIVITY_BINS]; /* 0 to 1, over the whole run */
  guint8 *states;                                                             /* by track */
  guint8 *tints; /* by name, plus one; 0 until it is known */
} EmberLayout;

EmberLayout *ember_layout_new (const EmberProfile *profile);
void ember_layout_free (EmberLayout *self);
void ember_layout_set_unit (EmberLayout *self, double unit);
/* Takes over what is collapsed and pinned, for the tracks of the same name in the same run and group. */
void ember_layout_inherit (EmberLayout *self, const EmberLayout *old);
void ember_layout_toggle_collapsed (EmberLayout *self, const EmberBand *band);
void ember_layout_toggle_pinned (EmberLayout *self, const EmberTrack *track);
/* Expands whatever hides @track. */
void ember_layout_expose (EmberLayout *self, const EmberTrack *track);
/* Returns: (nullable): NULL if its group is collapsed */
const EmberBand *ember_layout_find (const EmberLayout *self, const EmberTrack *track);
const EmberBand *ember_layout_find_header (const EmberLayout *self, const EmberGroup *group);
/* Returns: the band of @track, or the header that hides it */
const EmberBand *ember_layout_find_place (const EmberLayout *self, const EmberTrack *track);
/* These count the pinned bands, then the others. */
guint ember_layout_count_bands (const EmberLayout *self);
const EmberBand *ember_layout_get_band (const EmberLayout *self, guint index);
/* Returns: the index of the first of @bands that ends below @y */
guint ember_bands_seek (const GArray *bands, double y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberLayout, ember_layout_free)
