#include "app/views/ember-flame-view.h"

#include "base/ember-escape.h"

enum
{
  MAX_HOVER_CHARS = 160
};

struct _EmberFlameView
{
  EmberView parent_instance;
  EmberCallTree *tree;
  guint32 zoomed, focused;
  guint8 *found, *lit;
  EmberFlameView *twin; /* weak */
};

G_DEFINE_FINAL_TYPE (EmberFlameView, ember_flame_view, EMBER_TYPE_VIEW)

static guint activated_signal, chosen_signal;

/* A zoom to a path that only one side has leaves the other further out, and then each fills its own width. */
static double
get_twin_weight (EmberFlameView *self)
{
  const EmberCallTree *other = self->twin ? self->twin->tree : NULL;

  return self->tree && other && other->unit == self->tree->unit
                 && other->nodes[self->twin->zoomed].depth == self->tree->nodes[self->zoomed].depth
             ? ember_node_width (&other->nodes[self->twin->zoomed])
             : 0;
}

EmberFlame
ember_flame_view_get_flame (EmberFlameView *self)
{
  EmberView *view = EMBER_VIEW (self);

  return (EmberFlame){ self->tree,
                       gtk_widget_get_width (GTK_WIDGET (self)),
                       ember_view_get_unit (view),
                       ember_view_get_scroll (view),
                       self->zoomed,
                       self->focused,
                       self->found ? self->found : self->lit,
                       get_twin_weight (self) };
}

static EmberFlame
flame_of (gpointer view)
{
  return ember_flame_view_get_flame (view);
}

static void
paint (EmberView *view, EmberCanvas *canvas)
{
  EmberFlame flame = flame_of (view);

  if (flame.tree)
    ember_flame_paint (&flame, canvas);
}

static double
get_full_height (EmberView *view)
{
  EmberFlame flame = flame_of (view);

  return flame.tree ? ember_flame_full_height (&flame) : 0;
}

static char *
describe_node (const EmberFlame *flame, guint32 index)
{
  const EmberNode *node = &flame->tree->nodes[index];
  g_autofree char *name = ember_visible_text (ember_call_tree_name (flame->tree, index), MAX_HOVER_CHARS);
  g_autofree char *cost = ember_flame_describe (flame, index);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s\n%s", name, cost);
  if (flame->tree->n_sides == 1 && node->self[0] != node->total[0])
    g_string_append_printf (text, "\n%s: %s", _ ("Self"), ember_format (node->self[0], flame->tree->unit).text);
  if (flame->tree->n_sides == 1 && node->calls > 0)
    g_string_append_printf (text, "\n%s: %s", _ ("Calls"), ember_format_count (node->calls).text);
  return g_string_free (text, FALSE);
}

static char *
describe (EmberView *view, double x, double y, EmberRect *outline)
{
  EmberFlame flame = flame_of (view);
  guint32 node = flame.tree ? ember_flame_hit (&flame, x, y) : EMBER_NONE;

  if (node == EMBER_NONE)
    return NULL;
  *outline = ember_flame_locate (&flame, node);
  return describe_node (&flame, node);
}

static guint32
find_same_path (const EmberCallTree *tree, const EmberCallTree *old, guint32 old_node)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  guint32 node = 0;

  for (; old_node != 0; old_node = old->nodes[old_node].parent)
    g_ptr_array_add (names, (char *) ember_call_tree_name (old, old_node));
  for (guint i = names->len; i-- > 0;)
    {
      guint32 child = tree->nodes[node].first_child;

      while (child != EMBER_NONE && !g_str_equal (ember_call_tree_name (tree, child), names->pdata[i]))
        child = tree->nodes[child].next_sibling;
      if (child == EMBER_NONE)
        break;
      node = child;
    }
  return node;
}

static void
zoom_to (EmberFlameView *self, guint32 node)
{
  self->zoomed = node;
  ember_view_repaint (EMBER_VIEW (self));
  if (!self->twin || !self->twin->tree)
    return;
  self->twin->zoomed = find_same_path (self->twin->tree, self->tree, node);
  ember_view_repaint (EMBER_VIEW (self->twin));
}

static void
click (EmberView *view, int count, double x, double y)
{
  EmberFlameView *self = EMBER_FLAME_VIEW (view);
  EmberFlame flame = flame_of (view);
  guint32 node = flame.tree ? ember_flame_hit (&flame, x, y) : EMBER_NONE;

  /* The first click of two has zoomed, and moved what is under the pointer. */
  if (count > 1 && flame.tree)
    g_signal_emit (self, activated_signal, 0, &self->tree->nodes[self->zoomed]);
  else if (node != EMBER_NONE)
    {
      self->focused = EMBER_NONE;
      zoom_to (self, node);
      g_signal_emit (self, chosen_signal, 0, node);
    }
}

static guint32
find_neighbour (const EmberFlameView *self, gboolean across, int direction)
{
  const EmberNode *nodes = self->tree->nodes, *at = &nodes[self->focused];
  guint32 before = at->parent == EMBER_NONE ? EMBER_NONE : nodes[at->parent].first_child;

  if (across)
    return direction > 0 ? at->first_child : at->parent;
  if (direction > 0)
    return at->next_sibling;
  while (before != EMBER_NONE && nodes[before].next_sibling != self->focused)
    before = nodes[before].next_sibling;
  return before;
}

static void
go (GtkWidget *widget, const char *action, GVariant *direction)
{
  EmberFlameView *self = EMBER_FLAME_VIEW (widget);
  if (!self->tree)
    return;

  guint32 next = self->focused == EMBER_NONE
                     ? self->zoomed
                     : find_neighbour (self, g_str_equal (action, "flame.across"), g_variant_get_int32 (direction));
  if (next == EMBER_NONE)
    return;
  self->focused = next;
  zoom_to (self, self->tree->nodes[next].depth <= self->tree->nodes[self->zoomed].depth ? next : self->zoomed);

  EmberFlame flame = flame_of (self);
  g_autofree char *text = describe_node (&flame, next);
  ember_view_announce (EMBER_VIEW (self), text);
  ember_view_scroll_to (EMBER_VIEW (self), ember_flame_locate (&flame, next), 0);
  g_signal_emit (self, chosen_signal, 0, next);
}

static void
zoom_in (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberFlameView *self = EMBER_FLAME_VIEW (widget);

  if (self->focused == self->zoomed)
    g_signal_emit (self, activated_signal, 0, &self->tree->nodes[self->zoomed]);
  else if (self->focused != EMBER_NONE)
    zoom_to (self, self->focused);
}

static void
show_all (GtkWidget *widget, const char *action, GVariant *unused)
{
  EMBER_FLAME_VIEW (widget)->focused = EMBER_NONE;
  zoom_to (EMBER_FLAME_VIEW (widget), 0);
  g_signal_emit (widget, chosen_signal, 0, 0);
}

void
ember_flame_view_set_tree (EmberFlameView *self, EmberCallTree *tree)
{
  g_autoptr (EmberCallTree) old = self->tree;

  self->tree = tree;
  self->focused = EMBER_NONE;
  g_clear_pointer (&self->found, g_free);
  g_clear_pointer (&self->lit, g_free);
  zoom_to (self, find_same_path (tree, old, self->zoomed));
}

void
ember_flame_view_pair (EmberFlameView *self, EmberFlameView *other)
{
  g_set_weak_pointer (&self->twin, other);
  g_set_weak_pointer (&other->twin, self);
}

double
ember_flame_view_search (EmberFlameView *self, const char *text)
{
  double share = 0;

  g_free (self->found);
  self->found = self->tree && *text ? ember_call_tree_search (self->tree, text, &share) : NULL;
  ember_view_repaint (EMBER_VIEW (self));
  return share;
}

void
ember_flame_view_light (EmberFlameView *self, guint8 *lit)
{
  g_free (self->lit);
  self->lit = lit;
  ember_view_repaint (EMBER_VIEW (self));
}

static void
ember_flame_view_finalize (GObject *object)
{
  g_clear_weak_pointer (&EMBER_FLAME_VIEW (object)->twin);
  g_free (EMBER_FLAME_VIEW (object)->lit);
  g_clear_pointer (&EMBER_FLAME_VIEW (object)->tree, ember_call_tree_free);
  g_free (EMBER_FLAME_VIEW (object)->found);
  G_OBJECT_CLASS (ember_flame_view_parent_class)->finalize (object);
}

static void
ember_flame_view_class_init (EmberFlameViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  EmberViewClass *view_class = EMBER_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_flame_view_finalize;
  view_class->paint = paint;
  view_class->describe = describe;
  view_class->get_full_height = get_full_height;
  view_class->click = click;
  activated_signal = g_signal_new ("node-activated", EMBER_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_POINTER);
  chosen_signal = g_signal_new ("node-chosen", EMBER_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_install_action (widget_class, "flame.beside", "i", go);
  gtk_widget_class_install_action (widget_class, "flame.across", "i", go);
  gtk_widget_class_install_action (widget_class, "flame.zoom-in", NULL, zoom_in);
  gtk_widget_class_install_action (widget_class, "view.show-all", NULL, show_all);
  ember_bind_keys (widget_class, "Left", "flame.beside", g_variant_new_int32 (-1));
  ember_bind_keys (widget_class, "Right", "flame.beside", g_variant_new_int32 (1));
  ember_bind_keys (widget_class, "Up", "flame.across", g_variant_new_int32 (-1));
  ember_bind_keys (widget_class, "Down", "flame.across", g_variant_new_int32 (1));
  ember_bind_keys (widget_class, "Return|KP_Enter|f|plus|w", "flame.zoom-in", NULL);
  ember_bind_keys (widget_class, "Escape|0|KP_0", "view.show-all", NULL);
}

static void
ember_flame_view_init (EmberFlameView *self)
{
  self->focused = EMBER_NONE;
  gtk_widget_set_size_request (GTK_WIDGET (self), 200, 80);
  ember_set_accessible_name (self, _ ("Flame Graph"));
}
