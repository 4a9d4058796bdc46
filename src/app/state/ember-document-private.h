/* What the files of the document share. */
#pragma once

#include "app/state/ember-document.h"

typedef struct
{
  EmberViewport viewports[2];
} EmberPlace;

typedef struct
{
  GArray *past, *future; /* EmberPlace, the nearest last */
  EmberPlace present;
  gint64 glided_at; /* when the last move was, if it may go on; or 0 */
  guint depth;      /* a move that another brings about is part of that one */
} EmberHistory;

struct _EmberDocument
{
  GObject parent_instance;
  EmberLoader *loader;
  EmberTimeline timeline;
  EmberRange bounds, frame;
  EmberMemoryPoint memory_point;
  EmberMatches *lit;
  EmberFilter lit_filter;
  char *lit_title, *next_lit_title;
  EmberShow show_when_lit;
  GCancellable *lighting, *explaining;
  EmberLitPath *path;
  const EmberSegment *stretch; /* of the path: the one that was last gone to, or NULL */
  const EmberTrack *revealed;
  GArray *joined;
  EmberExplanation *gap;
  const EmberGroup *next_gap_device;
  GArray *bookmarks;
  EmberHistory history;
  EmberDocument *partner; /* weak */
  gboolean is_second;
};

void ember_document_announce (EmberDocument *self, guint changes);
/* Around the announcement of a new viewport. */
void ember_document_begin_move (EmberDocument *self, gboolean glides);
void ember_document_end_move (EmberDocument *self);
/* Pans, and zooms only as far as it takes to see @time. */
void ember_document_bring_into_view (EmberDocument *self, EmberRange time);
/* These take what they are given, which may be NULL, and announce nothing. Slices and the path are never both lit. */
void ember_document_set_lit (EmberDocument *self, EmberMatches *matches, EmberLitPath *path);
void ember_document_set_gap (EmberDocument *self, EmberExplanation *gap);
void ember_document_step_along_path (EmberDocument *self, int direction);
