#pragma once

#include "analysis/ember-hotspots.h"
#include "report/ember-table.h"

/* A row for each hotspot, in the same order. */
EmberTable *ember_hotspots_table_new (const EmberHotspots *hotspots);
/* The same rows for a document: hotspot, wall ms, CPU ms, category, effect on 60 FPS, priority. */
EmberTable *ember_hotspot_document_table_new (const EmberHotspots *hotspots);
/* Each scenario's total against its budget: those of @verdicts that set an upper limit to `total`. */
EmberTable *ember_scenarios_table_new (const GPtrArray *verdicts);
/* Both tables, as Markdown. @verdicts may be NULL. */
void ember_baseline_write (const EmberHotspots *hotspots, const GPtrArray *verdicts, EmberOutput *output);
