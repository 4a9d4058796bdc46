/* Times that the user has marked, with their notes. */
#pragma once

#include "base/ember-spans.h"

typedef struct
{
  EmberRange time; /* empty for an instant */
  char *note;
} EmberBookmark;

/* Returns: (transfer full): an array of EmberBookmark, which stays in the order of time */
GArray *ember_bookmarks_new (void);
/* Adds one unless it is there already, with the same note. Returns: its index */
guint ember_bookmarks_add (GArray *bookmarks, EmberRange time, const char *note);
/* Returns: its index, or G_MAXUINT */
guint ember_bookmarks_find (const GArray *bookmarks, EmberRange time, const char *note);
void ember_bookmarks_add_all (GArray *bookmarks, const GArray *others);
/* Returns: (transfer full): "12.5 ms", or "12.5 ms – 14 ms" */
char *ember_bookmark_describe_time (const EmberBookmark *self);
