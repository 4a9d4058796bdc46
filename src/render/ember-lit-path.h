/* The critical path, or one cause's stretches of it, indexed so that painting it costs by pixels and not by segments.
 */
#pragma once

#include "analysis/path/ember-path.h"

typedef struct
{
  EmberProfile *profile;
  const EmberCause *cause;      /* or NULL for the whole path */
  const EmberSegment *segments; /* of the whole path */
  guint n_segments;
  GArray *parts[EMBER_N_PATH_PARTS]; /* when each part is lit, as EmberSpan */
  GHashTable *tracks;                /* the same for each track and merged row that has any */
} EmberLitPath;

/* Call it from a job. */
EmberLitPath *ember_lit_path_new (const EmberProfile *profile, const EmberCause *cause);
void ember_lit_path_free (EmberLitPath *self);

/* Returns: (nullable): the lit segment at @time */
const EmberSegment *ember_lit_path_find (const EmberLitPath *self, gint64 time);
/* Returns: (nullable): the longest lit segment that overlaps @range */
const EmberSegment *ember_lit_path_find_longest (const EmberLitPath *self, EmberRange range);
/* Returns: (nullable): the lit segment after (@direction 1) or before (-1) the one at @time that is another slice's,
 * going round at the ends */
const EmberSegment *ember_lit_path_step (const EmberLitPath *self, gint64 time, int direction);
gint64 ember_lit_path_get_length (const EmberLitPath *self, EmberRange range);

static inline gboolean
ember_lit_path_holds (const EmberLitPath *self, const EmberSegment *segment)
{
  return !self->cause || segment->cause == self->cause;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberLitPath, ember_lit_path_free)
