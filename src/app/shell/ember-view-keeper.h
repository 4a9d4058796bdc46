/* Keeps a tab's view from one opening to the next, and saves and opens view files. */
#pragma once

#include "app/shell/ember-tab.h"

/* For a tab that is in a window. It lasts as long as @tab. */
void ember_view_keeper_attach (EmberTab *tab);
/* Applies @view now, or once @tab has loaded. */
void ember_view_keeper_apply (EmberTab *tab, GKeyFile *view);
void ember_view_keeper_save_as (EmberTab *tab, GFile *file, GError **error);

gboolean ember_file_is_view (GFile *file);
/* Returns: (nullable) */
GKeyFile *ember_view_file_read (GFile *file, GError **error);
/* Looks beside @file first. Returns: (transfer full) (nullable): the GFile of each profile of @side; there may be none
 */
GPtrArray *ember_view_file_find_profiles (GFile *file, GKeyFile *view, const char *side, GError **error);
