#include "app/views/ember-steps-view.h"

#include "app/views/ember-parts-view.h"
#include "base/ember-escape.h"
#include "render/ember-parts.h"

enum
{
  MAX_NAME_CHARS = 60
};

struct _EmberStepsView
{
  EmberView parent_instance;
  EmberDocument *document;
  EmberExplanation *run;
};

G_DEFINE_FINAL_TYPE (EmberStepsView, ember_steps_view, EMBER_TYPE_VIEW)

static EmberStepChart
chart_of (gpointer view)
{
  EmberStepsView *self = view;

  return (EmberStepChart){ self->run, gtk_widget_get_width (view), ember_view_get_unit (view),
                           ember_document_get_timeline (self->document).range };
}

static void
paint (EmberView *view, EmberCanvas *canvas)
{
  const EmberStepChart chart = chart_of (view);

  ember_step_chart_paint (&chart, canvas);
}

static double
get_fixed_height (EmberView *view)
{
  const EmberStepChart chart = chart_of (view);

  return chart.run ? ember_step_chart_get_height (&chart) : 0;
}

static char *
describe_step (const EmberStepChart *chart, guint index)
{
  const EmberPathStep *step = &chart->run->steps[index];
  g_autofree char *name = ember_visible_text (ember_step_chart_get_name (chart, index), MAX_NAME_CHARS);
  g_autofree char *parts = ember_parts_describe (step->parts);

  return g_strdup_printf ("%s: %s\n%s", name, ember_format_time (step->time.end - step->time.start).text, parts);
}

static guint
find_step_at (EmberView *view, double x, double y)
{
  const EmberStepChart chart = chart_of (view);

  return ember_step_chart_hit (&chart, x, y);
}

/* The view is too low for a card, so its tooltip has the figures. */
static char *
describe (EmberView *view, double x, double y, EmberRect *outline)
{
  const EmberStepChart chart = chart_of (view);
  guint step = find_step_at (view, x, y);

  if (step != EMBER_NONE)
    *outline = ember_step_chart_locate (&chart, step);
  return NULL;
}

static gboolean
fill_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const EmberStepChart chart = chart_of (widget);
  guint step = find_step_at (EMBER_VIEW (widget), x, y);
  g_autofree char *text = step == EMBER_NONE ? NULL : describe_step (&chart, step);

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

/* Returns: the step that is the range, or EMBER_NONE */
static guint
find_chosen (const EmberStepChart *chart)
{
  for (guint i = 0; i < chart->run->n_steps; i++)
    if (chart->run->steps[i].time.start == chart->range.start && chart->run->steps[i].time.end == chart->range.end)
      return i;
  return EMBER_NONE;
}

/* With EMBER_NONE, it goes back to the whole run. */
static void
choose (EmberStepsView *self, guint step)
{
  const EmberStepChart chart = chart_of (self);
  if (self->run->profile != ember_document_get_profile (self->document))
    return;

  g_autofree char *text = step == EMBER_NONE ? g_strdup ("") : describe_step (&chart, step);
  ember_document_set_range (self->document, step == EMBER_NONE ? EMBER_ALL_TIME : self->run->steps[step].time);
  ember_document_set_viewport (
      self->document,
      ember_viewport_fit (step == EMBER_NONE ? ember_document_get_bounds (self->document) : self->run->steps[step].time,
                          EMBER_RUN_MARGIN));
  ember_view_announce (EMBER_VIEW (self), text);
}

static void
click (EmberView *view, int count, double x, double y)
{
  const EmberStepChart chart = chart_of (view);
  guint step = find_step_at (view, x, y);

  if (step != EMBER_NONE)
    choose (EMBER_STEPS_VIEW (view), count == 1 && step == find_chosen (&chart) ? EMBER_NONE : step);
}

static void
go (GtkWidget *widget, const char *action, GVariant *direction)
{
  const EmberStepChart chart = chart_of (widget);
  gint64 chosen = find_chosen (&chart), last = chart.run->n_steps - 1, offset = g_variant_get_int32 (direction);
  gint64 next = chosen != EMBER_NONE ? chosen + offset : offset > 0 ? 0 : last;

  choose (EMBER_STEPS_VIEW (widget), (guint) CLAMP (next, 0, last));
}

static void
clear (GtkWidget *widget, const char *action, GVariant *unused)
{
  choose (EMBER_STEPS_VIEW (widget), EMBER_NONE);
}

static void
on_changed (EmberView *view, guint changes)
{
  if (changes & EMBER_CHANGED_RANGE)
    ember_view_repaint (view);
}

EmberStepsView *
ember_steps_view_new (EmberDocument *document)
{
  EmberStepsView *self =
      g_object_new (EMBER_TYPE_STEPS_VIEW, "vexpand", FALSE, "visible", FALSE, "has-tooltip", TRUE, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  return self;
}

void
ember_steps_view_set (EmberStepsView *self, EmberExplanation *run)
{
  g_clear_pointer (&self->run, ember_explanation_free);
  self->run = run;
  gtk_widget_set_visible (GTK_WIDGET (self), run->n_steps > 0);
  gtk_widget_queue_resize (GTK_WIDGET (self));
  ember_view_repaint (EMBER_VIEW (self));
}

static void
ember_steps_view_finalize (GObject *object)
{
  g_clear_object (&EMBER_STEPS_VIEW (object)->document);
  g_clear_pointer (&EMBER_STEPS_VIEW (object)->run, ember_explanation_free);
  G_OBJECT_CLASS (ember_steps_view_parent_class)->finalize (object);
}

static void
ember_steps_view_class_init (EmberStepsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  EmberViewClass *view_class = EMBER_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_steps_view_finalize;
  widget_class->query_tooltip = fill_tooltip;
  view_class->paint = paint;
  view_class->describe = describe;
  view_class->click = click;
  view_class->get_fixed_height = get_fixed_height;
  gtk_widget_class_install_action (widget_class, "steps.go", "i", go);
  gtk_widget_class_install_action (widget_class, "steps.clear", NULL, clear);
  ember_bind_keys (widget_class, "Left|Up", "steps.go", g_variant_new_int32 (-1));
  ember_bind_keys (widget_class, "Right|Down", "steps.go", g_variant_new_int32 (1));
  ember_bind_keys (widget_class, "Escape", "steps.clear", NULL);
}

static void
ember_steps_view_init (EmberStepsView *self)
{
  ember_set_accessible_name (self, _ ("Steps"));
}
