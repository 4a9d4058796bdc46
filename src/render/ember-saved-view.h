/* A saved view: a key file that says how a profile, or each side of a comparison, is looked at. It names tracks by
 * name and places by time, so it also suits a rerun. docs/output.md describes it. */
#pragma once

#include "render/ember-timeline.h"

#define EMBER_VIEW_SUFFIX ".emberview"
/* Groups. The first two are the sides; a profile on its own is the second. */
#define EMBER_VIEW_BASE "Base"
#define EMBER_VIEW_PROFILE "Profile"
#define EMBER_VIEW_PANEL "Panel"
#define EMBER_VIEW_COMPARISON "Comparison"

GKeyFile *ember_saved_view_new (void);
/* Every key that is known has been checked, so what reads the result needs no errors. Returns: (nullable) */
GKeyFile *ember_saved_view_read (const char *path, GError **error);
/* Returns: (transfer full): the groups of a damaged file that can still be read, which may be none */
GKeyFile *ember_saved_view_salvage (const char *path);

/* Stores the zoom, range, selection, tracks and bookmarks. @timeline's scroll is in units, not in pixels. */
void ember_saved_view_put (GKeyFile *view, const char *side, const EmberTimeline *timeline, EmberRange bounds);
/* Sets all of that but the bookmarks, if @view has that @side. Tracks that the profile lacks are passed over. */
void ember_saved_view_apply (GKeyFile *view, const char *side, EmberTimeline *timeline, EmberRange bounds);
void ember_saved_view_add_bookmarks (GKeyFile *view, const char *side, GArray *bookmarks);
/* Returns: absent if there is no such key */
gint64 ember_saved_view_get_time (GKeyFile *view, const char *group, const char *key);
void ember_saved_view_set_time (GKeyFile *view, const char *group, const char *key, gint64 time);

/* Returns: what a timeline opens on: the work where set-up dwarfs it, or else all of @bounds */
EmberViewport ember_first_viewport (const EmberProfile *profile, EmberRange bounds);
