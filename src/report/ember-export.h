/* A profile as Chrome trace JSON, which imports back to the same totals. */
#pragma once

#include "model/ember-profile.h"
#include "report/ember-output.h"

/* Streams. Fails if it has no clock or is cancelled; a failed write shows in ember_output_finish(). */
gboolean ember_export (const EmberProfile *profile, EmberOutput *output, GCancellable *cancellable, GError **error);
