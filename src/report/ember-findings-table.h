#pragma once

#include "analysis/findings/ember-findings.h"
#include "report/ember-table.h"

/* A row's source row is its index among the findings. */
EmberTable *ember_findings_table_new (EmberFindings *findings);
EmberTable *ember_unchecked_table_new (const EmberFindings *findings);
/* Appends a paragraph for each row of @table, which is too wordy for columns in a terminal. */
void ember_findings_append_text (const EmberTable *table, guint width, GString *out);
/* Appends the titles of the rules that lacked their data, those with one reason together. */
void ember_findings_append_unchecked (const EmberFindings *findings, gboolean is_markdown, GString *out);
