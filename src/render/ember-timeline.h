/* The timeline as a picture: its geometry, what lies under a point, and its painter. */
#pragma once

#include "analysis/ember-matches.h"
#include "render/ember-bookmarks.h"
#include "render/ember-layout.h"
#include "render/ember-lit-path.h"
#include "render/ember-ruler.h"

typedef struct
{
  EmberLayout *layout;
  EmberViewport viewport;
  double width, height, scroll;
  EmberRange range;         /* selected, or EMBER_ALL_TIME */
  guint32 selected;         /* a slice's id, or EMBER_NONE */
  const EmberMatches *lit;  /* if not NULL, all else is dimmed */
  const char *hint;         /* for the corner beside the ruler, or NULL */
  const EmberLitPath *path; /* if not NULL, it has a strip of its own, and all else is dimmed */
  const EmberGroup *gap_device;
  EmberRange gap;          /* a GPU's idle time that is selected, or empty */
  guint32 counterpart;     /* of the slice that is selected on the other side: its id plus one, or 0 */
  const GArray *bookmarks; /* EmberBookmark, or NULL */
  const char *caption;     /* of a side, on the overview strip; or NULL */
  gboolean hides_names;    /* as it stands beside a timeline that shows them */
  gboolean keeps_path_row; /* as the one beside it has one */
  gboolean shows_cursor;
  double drop_line;     /* where a track that is being dragged would go, or 0 */
  const GArray *joined; /* the slices of one collective, the last to arrive first; or NULL */
} EmberTimeline;

/* Track names lie to the left of these. */
typedef struct
{
  EmberRect overview, ruler, path, pinned, scrolled;
} EmberTimelineAreas;

typedef enum
{
  EMBER_AT_NOTHING,
  EMBER_AT_OVERVIEW,
  EMBER_AT_RULER,
  EMBER_AT_PATH,
  EMBER_AT_NAME,
  EMBER_AT_PIN,
  EMBER_AT_NAMES_EDGE,
  EMBER_AT_BAND_EDGE, /* its lower one, under its name */
  EMBER_AT_TRACK
} EmberTimelinePart;

typedef struct
{
  EmberTimelinePart part;
  const EmberBand *band;         /* or NULL */
  guint32 slice;                 /* an id, or EMBER_NONE */
  const EmberSegment *segment;   /* in the path's strip; or NULL */
  EmberRange gap;                /* the idle time of the band's GPU, if more work follows; or empty */
  const EmberBookmark *bookmark; /* on the ruler; or NULL */
} EmberHit;

EmberTimelineAreas ember_timeline_areas (const EmberTimeline *self);
EmberHit ember_timeline_hit (const EmberTimeline *self, double x, double y);
/* Returns: the idle time before span @next of @device's work. Before the first, it starts with the run's work. */
EmberRange ember_timeline_get_gap (const EmberTimeline *self, const EmberGroup *device, guint next);
/* Returns: the time at @x, or at the nearer edge of the view */
gint64 ember_timeline_time_at (const EmberTimeline *self, double x);
/* Returns: FALSE if the slice is not on @band */
gboolean ember_timeline_locate_on (const EmberTimeline *self, const EmberBand *band, guint32 slice_id,
                                   EmberRect *place);
/* Returns: FALSE if the slice is folded away */
gboolean ember_timeline_locate (const EmberTimeline *self, guint32 slice_id, EmberRect *place);
EmberRect ember_timeline_locate_band (const EmberTimeline *self, const EmberBand *band);
/* Returns: the part of the overview strip that stands for the visible range */
EmberRect ember_timeline_overview_window (const EmberTimeline *self);
/* Returns: the height that shows every track */
double ember_timeline_full_height (const EmberTimeline *self);

void ember_timeline_paint (const EmberTimeline *self, EmberCanvas *canvas);
/* The content of one band, whose top is at @top. Only what is inside @area is painted. */
void ember_timeline_paint_band (const EmberTimeline *self, EmberCanvas *canvas, const EmberBand *band, double top,
                                EmberRect area);
/* Dims what is off the path on a track that fills @area. */
void ember_timeline_paint_path_on_band (const EmberTimeline *self, EmberCanvas *canvas, const EmberBand *band,
                                        EmberRect area);
/* The path's strip, and its lines from track to track. */
void ember_timeline_paint_path (const EmberTimeline *self, EmberCanvas *canvas);
/* The selection, its arrows and its counterpart. */
void ember_timeline_paint_selection (const EmberTimeline *self, EmberCanvas *canvas);
void ember_timeline_paint_bookmarks (const EmberTimeline *self, EmberCanvas *canvas);
void ember_timeline_paint_gap (const EmberTimeline *self, EmberCanvas *canvas);
