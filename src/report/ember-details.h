#pragma once

#include "analysis/ember-metrics.h"
#include "report/ember-table.h"

enum
{
  EMBER_DETAILS_SECTION,
  EMBER_DETAILS_LABEL,
  EMBER_DETAILS_VALUE,
  EMBER_DETAILS_FIELD,    /* the id of the field that the line shows, or "" */
  EMBER_DETAILS_CONDITION /* and the condition that holds for its value */
};

/* What a slice belongs to, and its GPU time, are there only @with_relations: the first such table of a profile takes a
 * pass over it. Returns: (transfer full): all that is known of one slice, as lines of unescaped text in the columns
 * above. The first section has no title. */
EmberTable *ember_details_table_new (const EmberProfile *profile, guint32 slice_id, gboolean with_relations);
/* Makes that pass. */
void ember_details_prepare (const EmberProfile *profile, guint32 slice_id);
/* Returns: (transfer full): the name and those lines, for the clipboard */
char *ember_details_to_text (const EmberProfile *profile, guint32 slice_id);
