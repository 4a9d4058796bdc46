/* Importers' names for tracks and processes are data, the same in every locale. People see them translated. */
#pragma once

#include "model/ember-profile.h"

/* Both return: (transfer full) */
char *ember_profile_get_track_title (const EmberProfile *self, const EmberTrack *track);
char *ember_profile_get_group_title (const EmberProfile *self, const EmberGroup *group);
