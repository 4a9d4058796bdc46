/* A summary whose groups open to their members: finer groups, or at last the longest single calls. */
#pragma once

#include "query/ember-query.h"

typedef struct
{
  EmberSummary *summary; /* of the row, or for a call of its group */
  const EmberRow *row;
  guint32 call; /* a slice's id, or EMBER_NONE for a group */
  guint depth;
  gboolean is_open;
} EmberOutlineLine;

/* Never changes, so another thread may write its table while the next is shown. */
typedef struct
{
  GArray *lines;
  GPtrArray *summaries;
} EmberOutline;

EmberOutline *ember_outline_new (EmberSummary *summary);
/* Returns: (transfer full) (nullable): @self with the line at @index opened or closed; NULL if it was cancelled */
EmberOutline *ember_outline_toggle (const EmberOutline *self, guint index, GCancellable *cancellable);
EmberOutline *ember_outline_ref (EmberOutline *self);
void ember_outline_unref (EmberOutline *self);
/* Returns: (transfer none): the summary of the outermost groups */
const EmberSummary *ember_outline_get_summary (const EmberOutline *self);
EmberValue ember_outline_get (const EmberOutline *self, guint index, const EmberField *field);
gboolean ember_outline_line_can_open (const EmberOutlineLine *line);
/* Returns: (transfer full): what tells a member from the others of its group */
char *ember_outline_line_describe (const EmberOutlineLine *line);
