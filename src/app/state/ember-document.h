/* One open profile, and what its views share: the visible and selected ranges, the selection and the lit slices. */
#pragma once

#include "analysis/gates/ember-gates.h"
#include "app/state/ember-loader.h"
#include "render/ember-timeline.h"

typedef enum
{
  EMBER_CHANGED_PROFILE = 1 << 0,
  EMBER_CHANGED_VIEWPORT = 1 << 1,
  EMBER_CHANGED_RANGE = 1 << 2,
  EMBER_CHANGED_SELECTION = 1 << 3,
  EMBER_CHANGED_LIT = 1 << 4,
  EMBER_CHANGED_REVEAL = 1 << 5, /* the selected slice, or else the revealed track, should be scrolled to */
  EMBER_CHANGED_FRAME = 1 << 6,  /* the frames view should go to a frame */
  EMBER_CHANGED_TRACKS = 1 << 7,
  EMBER_CHANGED_BOOKMARKS = 1 << 8, /* one has come or gone */
  EMBER_CHANGED_NOTE = 1 << 9,
  EMBER_CHANGED_SCROLL = 1 << 10, /* the timeline should take the document's */
  EMBER_CHANGED_STEP = 1 << 11,   /* the viewport has gone to a step */
  EMBER_CHANGED_PLACE = 1 << 12,  /* the viewport is one of earlier, and so is a partner's */
  EMBER_CHANGED_MEMORY = 1 << 13, /* the point on a memory counter */
} EmberChanges;

typedef struct
{
  const EmberTrack *counter; /* NULL for no point */
  EmberRange time;           /* what a pixel covers */
} EmberMemoryPoint;

typedef enum
{
  EMBER_SHOW_IN_PLACE,
  EMBER_SHOW_IN_VIEW, /* pans, and zooms only as far as it takes to see it */
  EMBER_SHOW_FITTED,
} EmberShow;

#define EMBER_TYPE_DOCUMENT (ember_document_get_type ())
/* Signal: "changed" (EmberChanges). */
G_DECLARE_FINAL_TYPE (EmberDocument, ember_document, EMBER, DOCUMENT, GObject)

/* Takes @loader, and starts it unless the @profile is at hand. */
EmberDocument *ember_document_open (EmberLoader *loader, const EmberProfile *profile);
EmberLoader *ember_document_get_loader (EmberDocument *self);
/* Returns: (nullable): NULL until it has loaded */
const EmberProfile *ember_document_get_profile (EmberDocument *self);
/* Its size is for the view to fill in, and its scroll position is in units. */
EmberTimeline ember_document_get_timeline (EmberDocument *self);
/* Returns: what the viewport may show: the whole run, and with a linked document that one's too */
EmberRange ember_document_get_bounds (EmberDocument *self);
/* @bounds is EMBER_ALL_TIME for the run's own. */
void ember_document_set_bounds (EmberDocument *self, EmberRange bounds);

/* For a wheel, a drag or a key: the history takes a series of these as one move. */
void ember_document_set_viewport (EmberDocument *self, EmberViewport viewport);
void ember_document_jump (EmberDocument *self, EmberViewport viewport);
/* Goes back (@direction -1) or forward (1) through the viewports. */
void ember_document_travel (EmberDocument *self, int direction);
gboolean ember_document_can_travel (EmberDocument *self, int direction);
void ember_document_forget_history (EmberDocument *self);
/* Returns: the step that fills the view, from 1; or 0 */
guint ember_document_find_step (EmberDocument *self, guint *count);
/* Returns: FALSE if there is none in that @direction */
gboolean ember_document_go_to_step (EmberDocument *self, int direction);
void ember_document_set_scroll (EmberDocument *self, double units);
/* Call it after changing the layout. */
void ember_document_tracks_changed (EmberDocument *self);

/* Returns: its index */
guint ember_document_add_bookmark (EmberDocument *self, EmberRange time, const char *note);
void ember_document_set_note (EmberDocument *self, guint index, const char *note);
void ember_document_remove_bookmark (EmberDocument *self, guint index);
void ember_document_go_to_bookmark (EmberDocument *self, guint index);
/* @side is a group of a saved view. Restoring adds to the bookmarks that there are. */
void ember_document_save_view (EmberDocument *self, GKeyFile *view, const char *side);
void ember_document_restore_view (EmberDocument *self, GKeyFile *view, const char *side);

/* The two sides of a comparison share their history, and leave each other room for the path's strip. */
void ember_document_set_partners (EmberDocument *first, EmberDocument *second);
/* @slice_id may be EMBER_NONE. */
void ember_document_mark_counterpart (EmberDocument *self, guint32 slice_id);

void ember_document_set_range (EmberDocument *self, EmberRange range);
/* @slice_id may be EMBER_NONE. */
void ember_document_select (EmberDocument *self, guint32 slice_id, EmberShow show);
/* For EMBER_CHANGED_REVEAL. */
const EmberTrack *ember_document_get_revealed_track (EmberDocument *self);
/* @slices are the ids of one collective's calls, at least two. It joins them, selects the first, and puts the tracks of
 * that rank above those of the second. */
void ember_document_show_collective (EmberDocument *self, GArray *slices);
/* From a launch to its work, or back. Returns: whether there was anywhere to go */
gboolean ember_document_follow_link (EmberDocument *self);
/* From a launch or its work to the slice that the launch is made in. */
gboolean ember_document_go_to_operator (EmberDocument *self);

/* Lights what @filter chooses, or nothing if it is NULL. Then, unless @show is in place, goes to the longest.
 * Otherwise a lone match is selected, and a selected slice that is no match is let go. */
void ember_document_light (EmberDocument *self, const EmberFilter *filter, const char *title, EmberShow show);
/* Lights what has the words of @typed in its name or arguments, and meets its conditions; @typed is also the title.
 * A wrong condition sets @error, and then nothing is found. */
void ember_document_search (EmberDocument *self, const char *typed, GError **error);
void ember_document_light_row (EmberDocument *self, const EmberSummary *summary, const EmberRow *row, EmberShow show);
/* @name is the id of one of the profile's strings. */
void ember_document_light_name (EmberDocument *self, guint32 name, EmberShow show);
/* Lights the slices of a @node in the call tree that @filter and @tree_flags make. */
void ember_document_light_bar (EmberDocument *self, const EmberFilter *filter, guint tree_flags, guint32 node,
                               const char *title);
const char *ember_document_get_lit_title (EmberDocument *self);
/* Returns: the title of what is lit or about to be */
const char *ember_document_get_asked_title (EmberDocument *self);
/* Returns: what is lit, while anything is */
const EmberFilter *ember_document_get_lit_filter (EmberDocument *self);
/* Returns: (transfer full): "12 calls", or "3 of 12" if one of them is selected; "" if nothing is lit */
char *ember_document_describe_matches (EmberDocument *self);
void ember_document_step (EmberDocument *self, int direction);

/* Claims the memory that the critical path takes. Ask before any job that may work it out. */
gboolean ember_document_claim_room_for_path (EmberDocument *self);
/* Lights the critical path in place of any slices. With a @cause, it lights only that, and goes to its longest stretch
 * in the range. ember_document_step() goes along it, and ember_document_light() ends it. */
void ember_document_light_path (EmberDocument *self, const EmberCause *cause);
void ember_document_toggle_path (EmberDocument *self);
gboolean ember_document_shows_whole_path (EmberDocument *self);
/* Selects the slice of @segment, which may be NULL, and shows its time and track. */
void ember_document_go_to_segment (EmberDocument *self, const EmberSegment *segment, EmberShow show);
/* Selects the idle time of @device around @time in place of any slice, once it is known what it waited for. */
void ember_document_select_gap (EmberDocument *self, const EmberGroup *device, gint64 time);
/* Returns: (nullable) */
const EmberExplanation *ember_document_get_gap (EmberDocument *self);

/* Goes to the slice, rows or frame that a gate is about, if it is a verdict on this profile. */
void ember_document_show_verdict (EmberDocument *self, const EmberVerdict *verdict);
/* Returns: the frame that was pointed at, once; then EMBER_ALL_TIME */
EmberRange ember_document_take_frame (EmberDocument *self);

/* A new range or profile ends it. */
void ember_document_point_at_memory (EmberDocument *self, EmberMemoryPoint point);
EmberMemoryPoint ember_document_get_memory_point (EmberDocument *self);

/* Arrays of documents are the runs of a side. Each of these returns: (transfer full) */
GPtrArray *ember_documents_new (void);
/* Returns: EmberProfile, each with a reference */
GPtrArray *ember_documents_get_profiles (const GPtrArray *documents);
char *ember_documents_describe (const GPtrArray *documents);
