/* The two pictures of a comparison, side by side or stacked. Timelines share a scale, and move together. */
#pragma once

#include "app/pages/ember-page.h"

#define EMBER_TYPE_SIDES (ember_sides_get_type ())
G_DECLARE_FINAL_TYPE (EmberSides, ember_sides, EMBER, SIDES, GtkBox)

/* @sides are two arrays of EmberDocument; the first run of each is shown. */
EmberSides *ember_sides_new (GPtrArray *const *sides, EmberGatekeeper *gates);
/* Returns: (nullable): NULL if that side has nothing to draw */
EmberView *ember_sides_get_view (EmberSides *self, guint side);
/* Unless the sides move apart. Each has a selected slice. */
void ember_sides_align_at_selection (EmberSides *self);
/* @sides are the groups of a saved view. The second restores the documents too. */
void ember_sides_save_view (EmberSides *self, GKeyFile *view, const char *const *sides);
void ember_sides_restore_view (EmberSides *self, GKeyFile *view, const char *const *sides);
