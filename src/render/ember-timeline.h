/* The timeline as a picture: its geometry, what lies under a point, and its painter. */
#pragma once

#include "analysis/ember-matches.h"
#include "render/ember-layout.h"
#include "render/ember-ruler.h"

typedef struct
{
  EmberLayout *layout;
  EmberViewport viewport;
  double width, height, scroll;
  EmberRange range;        /* selected, or EMBER_ALL_TIME */
  guint32 selected;        /* a slice's id, or EMBER_NONE */
  const EmberMatches *lit; /* if not NULL, all else is dimmed */
  const char *hint;        /* for the corner beside the ruler, or NULL */
} EmberTimeline;

/* Track names lie to the left of these. */
typedef struct
{
  EmberRect overview, ruler, pinned, scrolled;
} EmberTimelineAreas;

typedef enum
{
  EMBER_AT_NOTHING,
  EMBER_AT_OVERVIEW,
  EMBER_AT_RULER,
  EMBER_AT_NAME,
  EMBER_AT_PIN,
  EMBER_AT_TRACK
} EmberTimelinePart;

typedef struct
{
  EmberTimelinePart part;
  const EmberBand *band; /* or NULL */
  guint32 slice;         /* an id, or EMBER_NONE */
} EmberHit;

EmberTimelineAreas ember_timeline_areas (const EmberTimeline *self);
EmberHit ember_timeline_hit (const EmberTimeline *self, double x, double y);
/* Returns: FALSE if the slice's group is collapsed */
gboolean ember_timeline_locate (const EmberTimeline *self, guint32 slice_id, EmberRect *place);
/* Returns: the part of the overview strip that stands for the visible range */
EmberRect ember_timeline_overview_window (const EmberTimeline *self);
/* Returns: the height that shows every track */
double ember_timeline_full_height (const EmberTimeline *self);

void ember_timeline_paint (const EmberTimeline *self, EmberCanvas *canvas);
/* The content of one band, whose top is at @top. Only what is inside @area is painted. */
void ember_timeline_paint_band (const EmberTimeline *self, EmberCanvas *canvas, const EmberBand *band, double top,
                                EmberRect area);
