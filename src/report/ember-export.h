/* A profile in a format that other programs read. */
#pragma once

#include "model/ember-profile.h"
#include "report/ember-output.h"

/* Events are clipped to @range, so that their times add up to what a summary of that range shows. It fails if the
 * profile has nothing that the format holds, or is cancelled; a failed write shows in ember_output_finish(). */
typedef gboolean EmberExportFunc (const EmberProfile *profile, EmberRange range, EmberOutput *output,
                                  GCancellable *cancellable, GError **error);

/* Chrome trace JSON, which imports back to the same totals. */
EmberExportFunc ember_export_trace;
/* The tables of docs/output.md. */
EmberExportFunc ember_export_sqlite;

/* Returns: the one for a file of this name */
EmberExportFunc *ember_export_choose (const char *path);
