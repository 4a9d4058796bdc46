#include "render/ember-flame.h"

#include "base/ember-escape.h"
#include <glib/gi18n.h>
#include <math.h>

/* A longer name of a record lists a chain, and is cut in the middle, to no fewer characters than these. */
#define LONGEST_PLAIN_NAME 40
#define LEAST_ENDS 12

enum
{
  MARGIN = 6,
  ROOMY_DEPTH = 6
};

/* A change of this share or more gets the full colour. */
#define FULL_CHANGE 0.5

static double
row_height (const EmberFlame *self)
{
  return round (self->unit * (self->tree->depth <= ROOMY_DEPTH ? 1.7 : 1.15));
}

/* The legend takes the first row. */
static double
top_of (const EmberFlame *self, guint depth)
{
  return round (self->unit * 1.5) + depth * row_height (self) - round (self->scroll);
}

double
ember_flame_full_height (const EmberFlame *self)
{
  return top_of (self, self->tree->depth + 1) + round (self->scroll) + MARGIN;
}

EmberRect
ember_flame_locate (const EmberFlame *self, guint32 node)
{
  const EmberNode *zoomed = &self->tree->nodes[self->zoomed], *at = &self->tree->nodes[node];
  double whole = MAX (ember_node_width (zoomed), self->whole),
         scale = whole > 0 ? (self->width - 2 * MARGIN) / whole : 0, room = ember_node_width (zoomed) * scale;
  double left = CLAMP ((at->left - zoomed->left) * scale, 0, room),
         right = CLAMP ((at->left + ember_node_width (at) - zoomed->left) * scale, 0, room);

  return (EmberRect){ MARGIN + left, top_of (self, at->depth), right - left, row_height (self) - 1 };
}

guint32
ember_flame_hit (const EmberFlame *self, double x, double y)
{
  for (guint32 node = 0; node != EMBER_NONE;)
    {
      EmberRect place = ember_flame_locate (self, node);

      if (x < place.x || y < place.y)
        break;
      if (x >= place.x + place.width)
        node = self->tree->nodes[node].next_sibling;
      else if (y > place.y + place.height)
        node = self->tree->nodes[node].first_child;
      else
        return node;
    }
  return EMBER_NONE;
}

char *
ember_flame_describe (const EmberFlame *self, guint32 node)
{
  const EmberCallTree *tree = self->tree;
  const double *total = tree->nodes[node].total;
  EmberText first = ember_format (total[0], tree->unit);

  if (tree->n_sides == 1)
    return g_strdup_printf ("%s, %s", first.text,
                            ember_format (total[0] / tree->nodes[0].total[0], EMBER_UNIT_SHARE).text);
  return g_strdup_printf ("%s → %s, %s", first.text, ember_format (total[1], tree->unit).text,
                          total[0] == 0   ? _ ("added")
                          : total[1] == 0 ? _ ("removed")
                                          : ember_format (total[1] / total[0] - 1, EMBER_UNIT_CHANGE).text);
}

static EmberColor
color_change (const EmberTheme *theme, double before, double after)
{
  double change = (after - before) / MAX (before, after);

  return ember_color_mix (theme->neutral, change > 0 ? theme->worse : theme->better, fabs (change) / FULL_CHANGE);
}

static EmberColor
color_bound (const EmberTheme *theme, guint flags)
{
  return ember_color_mix (flags & EMBER_FLAG_CPU_BOUND ? theme->worse : theme->better, theme->background, 0.3);
}

static guint
shade_of (const EmberNode *node)
{
  return node->flags & EMBER_FLAG_COMMUNICATION ? EMBER_SHADE_COMMUNICATION : node->kind;
}

static EmberColor
color_node (const EmberFlame *self, const EmberTheme *theme, guint32 index)
{
  const EmberNode *node = &self->tree->nodes[index];

  if (self->tree->n_sides > 1)
    return color_change (theme, node->total[0], node->total[1]);
  if (node->flags & (EMBER_FLAG_CPU_BOUND | EMBER_FLAG_IO_BOUND))
    return color_bound (theme, node->flags);
  return index == 0 ? theme->neutral
                    : theme->palette[shade_of (node)][ember_tint_of (ember_call_tree_name (self->tree, index))];
}

static void
paint_node (const EmberFlame *self, EmberCanvas *canvas, guint32 index, EmberRect place)
{
  gboolean is_dimmed =
      self->found ? !self->found[index] : self->tree->nodes[index].depth < self->tree->nodes[self->zoomed].depth;
  EmberColor fill = ember_color_mix (color_node (self, &canvas->theme, index), canvas->theme.background,
                                     is_dimmed ? canvas->theme.dimming : 0);
  EmberColor ink = is_dimmed ? canvas->theme.dim_text : ember_color_ink (fill);
  EmberRect text = { place.x + 5, place.y, place.width - 9, place.height };

  place.width -= place.width > 3;
  ember_canvas_fill (canvas, place, fill);
  if (text.width < canvas->unit)
    return;

  const char *name = ember_call_tree_name (self->tree, index);
  /* A character is at most about half as wide as a row is high. */
  g_autofree char *ends = self->tree->schema && strlen (name) > LONGEST_PLAIN_NAME
                              ? ember_visible_ends (name, (glong) MAX (text.width / canvas->unit * 1.8, LEAST_ENDS))
                              : NULL;
  double used = ember_canvas_text (canvas, text, ends ? ends : name, ink, 0) + canvas->unit / 2;
  g_autofree char *cost = ember_flame_describe (self, index);
  if (text.width - used > canvas->unit * 3 && ember_canvas_measure (canvas, cost, 0) <= text.width - used)
    ember_canvas_text (canvas, (EmberRect){ text.x + used, text.y, text.width - used, text.height }, cost,
                       ember_color_mix (ink, fill, 0.25), 0);
}

static void
paint_legend (const EmberFlame *self, EmberCanvas *canvas, guint shades, guint flags)
{
  const EmberTheme *theme = &canvas->theme;
  EmberRect room = { MARGIN, -round (self->scroll), canvas->width, round (self->unit * 1.5) };

  if (self->tree->n_sides > 1)
    {
      ember_canvas_key (canvas, &room, theme->worse, _ ("More than before"));
      ember_canvas_key (canvas, &room, theme->neutral, _ ("The same"));
      ember_canvas_key (canvas, &room, theme->better, _ ("Less than before"));
    }
  else if (flags & (EMBER_FLAG_CPU_BOUND | EMBER_FLAG_IO_BOUND))
    {
      ember_canvas_key (canvas, &room, color_bound (theme, EMBER_FLAG_CPU_BOUND), _ ("CPU-bound"));
      ember_canvas_key (canvas, &room, color_bound (theme, EMBER_FLAG_IO_BOUND), _ ("I/O-bound"));
    }
  else if (self->tree->unit == EMBER_UNIT_COUNT)
    ember_canvas_key (canvas, &room, theme->palette[EMBER_KIND_OP][EMBER_N_TINTS / 2 + 2], _ ("Samples"));
  else
    {
      const EmberSchema *schema = self->tree->schema;
      const EmberField *levels[EMBER_N_KINDS] = { [EMBER_KIND_API] = schema ? schema->family : NULL,
                                                  [EMBER_KIND_RANGE] = schema ? schema->owner : NULL,
                                                  [EMBER_KIND_OP] = schema ? schema->type : NULL };

      for (EmberKind kind = 0; kind < EMBER_KIND_OVERVIEW; kind++)
        if (shades & EMBER_KINDS (kind))
          ember_canvas_key (canvas, &room, theme->palette[kind][EMBER_N_TINTS / 2 + 2],
                            levels[kind] ? _ (levels[kind]->info.title) : ember_kind_name (kind));
      if (shades & EMBER_KINDS (EMBER_SHADE_COMMUNICATION))
        ember_canvas_key (canvas, &room, theme->palette[EMBER_SHADE_COMMUNICATION][EMBER_N_TINTS / 2 + 2],
                          _ ("communication"));
    }
}

void
ember_flame_paint (const EmberFlame *self, EmberCanvas *canvas)
{
  const EmberNode *nodes = self->tree->nodes;
  guint shades = 0, flags = 0;

  if (ember_node_width (nodes) <= 0)
    {
      ember_canvas_text (canvas, (EmberRect){ 0, 0, canvas->width, canvas->height }, _ ("Nothing to show"),
                         canvas->theme.dim_text, EMBER_TEXT_CENTER);
      return;
    }
  /* Depth first, without recursion. Siblings are sorted, so the first that is too thin ends their walk. */
  for (guint32 node = 0; node != EMBER_NONE;)
    {
      EmberRect place = ember_flame_locate (self, node);
      gboolean is_visible = place.width >= 0.3 && place.y < canvas->height;

      if (is_visible && place.y + place.height > 0)
        paint_node (self, canvas, node, place);
      shades |= is_visible ? EMBER_KINDS (shade_of (&nodes[node])) : 0;
      flags |= nodes[node].flags;
      if (is_visible && nodes[node].first_child != EMBER_NONE)
        {
          node = nodes[node].first_child;
          continue;
        }
      if (!is_visible && nodes[node].depth > nodes[self->zoomed].depth)
        node = nodes[node].parent;
      while (node != EMBER_NONE && nodes[node].next_sibling == EMBER_NONE)
        node = nodes[node].parent;
      if (node != EMBER_NONE)
        node = nodes[node].next_sibling;
    }
  paint_legend (self, canvas, shades, flags);
  if (self->focused != EMBER_NONE)
    ember_canvas_outline (canvas, ember_flame_locate (self, self->focused), canvas->theme.text, 2);
}
