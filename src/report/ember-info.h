/* What a profile is and holds: `emberline-cli info`, and the window's overview. */
#pragma once

#include "analysis/ember-breakdown.h"
#include "report/ember-table.h"

enum
{
  EMBER_INFO_SECTION,
  EMBER_INFO_LABEL,
  EMBER_INFO_VALUE
};

typedef enum
{
  EMBER_INFO_RUNS = 1 << 0, /* format, header facts, counts, span */
  EMBER_INFO_GPUS = 1 << 1, /* a section for each GPU, with its breakdown */
  EMBER_INFO_NOTES = 1 << 2,
  EMBER_INFO_ALL = 7
} EmberInfoParts;

/* Returns: (transfer full): lines of translated, unescaped text in the three columns above, section by section */
EmberTable *ember_info_table_new (const EmberBreakdowns *breakdowns, EmberInfoParts parts);
void ember_info_write (const EmberBreakdowns *breakdowns, const EmberWriteOptions *options, EmberOutput *output);
/* Appends the JSON form, which has numbers where the table has text. */
void ember_info_append_json (const EmberBreakdowns *breakdowns, GString *out);
/* Returns: the slices, and the calls that totals stand for */
gint64 ember_info_count_events (const EmberProfile *profile);
/* Returns: the first of @run's facts, which lie together; @end is set to just after the last */
const EmberFact *ember_info_find_facts (const EmberProfile *profile, const EmberRun *run, const EmberFact **end);
