/* What it would gain if something were twice as fast, or gone. Every row, slice and bar is asked about through this. */
#pragma once

#include "analysis/path/ember-path.h"
#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_WHAT_IF_TABLE (ember_what_if_table_get_type ())
G_DECLARE_FINAL_TYPE (EmberWhatIfTable, ember_what_if_table, EMBER, WHAT_IF_TABLE, GtkGrid)

/* A cause, or else slices. With neither, or in a profile with no path, the table hides. */
typedef struct
{
  const EmberProfile *profile;
  const EmberCause *cause;
  GArray *ids; /* guint32; it must not change afterwards */
  EmberRange range;
} EmberSubject;

void ember_what_if_table_ask (EmberWhatIfTable *self, EmberSubject subject);
