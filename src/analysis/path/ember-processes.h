/* No edge leads from one process or run to another, so each that feeds a GPU has a path of its own. The run's path is
 * only that of the one which ends last. */
#pragma once

#include "analysis/path/ember-path.h"

typedef struct
{
  const EmberRun *run;
  gint64 process; /* that of its tracks */
  const EmberSegment *segments;
  guint n_segments;
} EmberProcessPath;

/* Returns: (transfer none): none if there is no GPU work with a clock */
const EmberProcessPath *ember_get_process_paths (const EmberProfile *profile, guint *count);
