/* A call tree as a flame graph, with its root on top. */
#pragma once

#include "analysis/ember-call-tree.h"
#include "render/ember-canvas.h"

typedef struct
{
  const EmberCallTree *tree;
  double width, unit, scroll;
  guint32 zoomed;      /* the node that fills the width */
  guint32 focused;     /* outlined, or EMBER_NONE */
  const guint8 *found; /* if not NULL, the nodes that are not dimmed */
  double whole;        /* the weight that fills the width, if that is more than the zoomed node's */
} EmberFlame;

double ember_flame_full_height (const EmberFlame *self);
EmberRect ember_flame_locate (const EmberFlame *self, guint32 node);
/* Returns: a node, or EMBER_NONE */
guint32 ember_flame_hit (const EmberFlame *self, double x, double y);
/* Returns: (transfer full): "12.3 ms, 41.0%", or both sides and their change */
char *ember_flame_describe (const EmberFlame *self, guint32 node);
void ember_flame_paint (const EmberFlame *self, EmberCanvas *canvas);
