#pragma once

#include "analysis/ember-metrics.h"
#include "report/ember-table.h"

enum
{
  EMBER_DETAILS_SECTION,
  EMBER_DETAILS_LABEL,
  EMBER_DETAILS_VALUE
};

/* Returns: (transfer full): all that is known of one slice, as lines of unescaped text in the three columns above.
 * The first section has no title. */
EmberTable *ember_details_table_new (const EmberProfile *profile, guint32 slice_id);
/* Returns: (transfer full): the name and those lines, for the clipboard */
char *ember_details_to_text (const EmberProfile *profile, guint32 slice_id);
