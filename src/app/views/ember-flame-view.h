#pragma once

#include "app/views/ember-view.h"
#include "render/ember-flame.h"

#define EMBER_TYPE_FLAME_VIEW (ember_flame_view_get_type ())
/* Signals: "node-chosen" (guint node), on a click or an arrow key; "node-activated" (const EmberNode *). */
G_DECLARE_FINAL_TYPE (EmberFlameView, ember_flame_view, EMBER, FLAME_VIEW, EmberView)

/* Takes @tree. The zoom stays where the new tree has the same path. */
void ember_flame_view_set_tree (EmberFlameView *self, EmberCallTree *tree);
/* Returns: the share of the whole that matches */
double ember_flame_view_search (EmberFlameView *self, const char *text);
/* Takes @lit, a flag for each node or NULL. All else is dimmed, unless there is a search. */
void ember_flame_view_light (EmberFlameView *self, guint8 *lit);
EmberFlame ember_flame_view_get_flame (EmberFlameView *self);
/* From then on both have one scale, where their units agree, and zoom to the same path. */
void ember_flame_view_pair (EmberFlameView *self, EmberFlameView *other);
