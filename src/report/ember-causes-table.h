/* Why a comparison changed, for people and for programs. */
#pragma once

#include "analysis/compare/ember-cause-changes.h"
#include "report/ember-table.h"

/* A row for each cause. */
EmberTable *ember_causes_table_new (const EmberCauses *causes);
/* The first few, and a row for all others. */
EmberTable *ember_leading_causes_table_new (const EmberCauses *causes);
/* Appends JSON members, each followed by a comma. */
void ember_causes_append_json (const EmberCauses *causes, GString *out);

/* These are translated plain text with names from the file in it. Each returns: (transfer full) */
/* "The run takes 35 ms longer (+28.1%): 160 ms instead of 125 ms. The chief cause is “upload” (+25 ms)." */
char *ember_causes_describe (const EmberCauses *causes);
/* Returns: (nullable): why the windows are not the headline's times, if they are not */
char *ember_causes_describe_windows (const EmberCauses *causes);
/* Its name and, on further lines, its figures. */
char *ember_cause_change_describe (const EmberCauses *causes, guint index);
char *ember_finding_change_describe (const EmberFindingChange *change);
/* Writes the sentence, the leading causes and the findings, as text or Markdown. */
void ember_causes_write (const EmberCauses *causes, const EmberWriteOptions *options, EmberOutput *output);
