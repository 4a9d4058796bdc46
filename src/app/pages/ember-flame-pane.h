/* A flame graph under its controls: direction, weight and search. */
#pragma once

#include "app/views/ember-flame-view.h"

#define EMBER_TYPE_FLAME_PANE (ember_flame_pane_get_type ())
/* Signal: "changed", when it needs another tree. */
G_DECLARE_FINAL_TYPE (EmberFlamePane, ember_flame_pane, EMBER, FLAME_PANE, GtkBox)

/* Offers the weights that @profile has. */
EmberFlamePane *ember_flame_pane_new (const EmberProfile *profile);
EmberTreeFlags ember_flame_pane_get_flags (EmberFlamePane *self);
/* Returns: the kinds that weigh */
guint ember_flame_pane_get_kinds (EmberFlamePane *self);
EmberFlameView *ember_flame_pane_get_view (EmberFlamePane *self);
/* Takes @tree. */
void ember_flame_pane_set_tree (EmberFlamePane *self, EmberCallTree *tree);
/* Moves the controls of @self to @toolbar, from where they work both. */
void ember_flame_pane_pair (EmberFlamePane *self, EmberFlamePane *other, GtkBox *toolbar);
