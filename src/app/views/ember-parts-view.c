#include "app/views/ember-parts-view.h"

#include "render/ember-parts.h"

struct _EmberPartsView
{
  EmberView parent_instance;
  gint64 parts[EMBER_N_PATH_PARTS];
};

G_DEFINE_FINAL_TYPE (EmberPartsView, ember_parts_view, EMBER_TYPE_VIEW)

static guint chosen_signal;

static char *
describe_part (const gint64 *parts, EmberPathPart part)
{
  gint64 sum = 0;

  for (EmberPathPart other = 0; other < EMBER_N_PATH_PARTS; other++)
    sum = ember_add (sum, parts[other]);
  return g_strdup_printf ("%s: %s (%s)", ember_path_part_get_title (part), ember_format_time (parts[part]).text,
                          ember_format_share (parts[part], sum).text);
}

char *
ember_parts_describe (const gint64 *parts)
{
  GString *text = g_string_new (NULL);

  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    if (parts[part] > 0)
      {
        g_autofree char *line = describe_part (parts, part);

        g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", line);
      }
  return g_string_free (text, FALSE);
}

static void
paint (EmberView *view, EmberCanvas *canvas)
{
  ember_parts_paint (EMBER_PARTS_VIEW (view)->parts, canvas);
}

static double
get_fixed_height (EmberView *view)
{
  return ember_view_get_unit (view) * EMBER_PARTS_ROWS;
}

/* Returns: EMBER_N_PATH_PARTS off the bar */
static EmberPathPart
find_part (EmberView *view, double x, double y, EmberRect *place)
{
  const EmberRect bar = ember_parts_get_bar (gtk_widget_get_width (GTK_WIDGET (view)), ember_view_get_unit (view));
  EmberPathPart part = ember_parts_hit (EMBER_PARTS_VIEW (view)->parts, bar, x);

  if (!ember_rect_contains (bar, x, y))
    return EMBER_N_PATH_PARTS;
  *place = ember_parts_locate (EMBER_PARTS_VIEW (view)->parts, bar, part);
  return part;
}

static char *
describe (EmberView *view, double x, double y, EmberRect *outline)
{
  static const char *const meanings[EMBER_N_PATH_PARTS] = {
    N_ ("Kernels on a GPU"),
    N_ ("Collectives and other traffic between GPUs"),
    N_ ("Copies and memsets"),
    N_ ("Work on the CPU"),
    N_ ("Launch delays, gaps between GPU work, and returns from waits"),
  };
  EmberPathPart part = find_part (view, x, y, outline);
  g_autofree char *title = part < EMBER_N_PATH_PARTS ? describe_part (EMBER_PARTS_VIEW (view)->parts, part) : NULL;

  return title ? g_strjoin ("\n", title, _ (meanings[part]), NULL) : NULL;
}

static void
click (EmberView *view, int count, double x, double y)
{
  EmberPathPart part = find_part (view, x, y, &(EmberRect){ 0 });

  if (part < EMBER_N_PATH_PARTS)
    g_signal_emit (view, chosen_signal, 0, part);
}

void
ember_parts_view_set (EmberPartsView *self, const gint64 *parts)
{
  g_autofree char *text = ember_parts_describe (parts);

  memcpy (self->parts, parts, sizeof self->parts);
  ember_set_accessible_name (self, text);
  gtk_widget_set_visible (GTK_WIDGET (self), *text != '\0');
  ember_view_repaint (EMBER_VIEW (self));
}

static void
ember_parts_view_class_init (EmberPartsViewClass *klass)
{
  EmberViewClass *view_class = EMBER_VIEW_CLASS (klass);

  view_class->paint = paint;
  view_class->describe = describe;
  view_class->click = click;
  view_class->get_fixed_height = get_fixed_height;
  chosen_signal = g_signal_new ("part-chosen", EMBER_TYPE_PARTS_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ember_parts_view_init (EmberPartsView *self)
{
  g_object_set (self, "focusable", FALSE, "vexpand", FALSE, "visible", FALSE, NULL);
}
