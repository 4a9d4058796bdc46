/* What is needed while a graph's causes are being named. */
#pragma once

#include "analysis/path/ember-graph.h"

/* How much of one thread the slices of one family of names cover. */
typedef struct
{
  const EmberLane *lane;
  gint64 time, time_in_steps, until;
  gboolean launches, wraps, wraps_elsewhere, is_particular;
} EmberCoverage;

typedef struct
{
  EmberGraph *graph;
  guint32 *causes;     /* by name and part; 0 until it is known */
  GHashTable *spelled; /* from a part and a spelling to a cause */
  guint32 *families;   /* by name; 0 until it is known. Names that differ only in their digits are one family. */
  EmberStrings *family_names;
  GArray *coverage;           /* by family */
  GPtrArray *overhead_tracks; /* made on first use */
  GHashTable *more_wrappers;  /* or NULL */
  GHashTable *numbered;       /* see ember_find_numbered_ranges() */
} EmberNaming;

/* Time that is put down to another cause than the slices of its thread give. */
typedef struct
{
  EmberRange time;
  guint32 cause, slice;
} EmberOverlay;

/* Until when a thread may be starting up a GPU. */
typedef struct
{
  const EmberProfile *profile;
  gint64 first_kernel, first_work;
} EmberStartUp;

/* Returns: the index of the cause that has the name of @slice */
guint32 ember_naming_get_cause (EmberNaming *self, const EmberSlice *slice, EmberPathPart part);
/* Returns: the index of the host cause "NAME (@source)" */
guint32 ember_naming_get_uncovered_cause (EmberNaming *self, guint32 name, const char *source);
/* ember-stretches.c */
void ember_naming_add_stretches (EmberNaming *self, EmberLane *lane);
GArray *ember_stretches_new (void);
void ember_stretches_begin (GArray *stretches, EmberStretch stretch);
/* ember-numbered.c */
/* Returns: @name without its run-time values. PyTorch puts what matters after a #, so such a name stays whole. */
const char *ember_spell_host_name (const EmberProfile *profile, guint32 name);
/* Returns: (transfer full): from a spelling such as "load 7" to that of its series, "load *" */
GHashTable *ember_find_numbered_ranges (const EmberProfile *profile);
/* ember-start-up.c */
EmberStartUp ember_find_start_up (const EmberGraph *graph, const EmberLane *lane);
gboolean ember_start_up_holds (const EmberStartUp *self, const EmberSlice *call);
/* ember-overlays.c */
void ember_naming_add_overlays (EmberNaming *self, EmberLane *lane);
void ember_lane_lay_over (EmberLane *lane, GArray *overlays);
/* ember-uncovered.c */
void ember_naming_add_uncovered (EmberNaming *self, EmberLane *lane);
/* Returns: the "f" of Python's "a.py(7): f" or "$a.py:7 f", or else all of @name */
const char *ember_frame_get_function (const char *name);
