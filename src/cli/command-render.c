#include "base/ember-error.h"
#include "cli/ember-cli.h"
#include "render/ember-captures-paint.h"
#include "render/ember-flame.h"
#include "render/ember-frames-graph.h"
#include "render/ember-image.h"
#include "render/ember-saved-view.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MIN_SIZE = 100,
  FRAMES_HEIGHT = 420,
  MAX_FITTED_HEIGHT = 4000
};

/* Of the width. */
#define CURVES_SHARE 0.33

typedef enum
{
  TIMELINE,
  FLAME,
  FRAMES,
  N_VIEWS
} View;

/* With two files, each has its own timeline; their flame graphs are merged, and their frames overlaid. */
typedef struct
{
  View view;
  guint n_sides;
  EmberProfile *profiles[2];
  EmberCanvas *canvas;
  EmberTimeline timelines[2];
  EmberMatches *lit[2];
  GKeyFile *saved; /* or NULL */
  GArray *bookmarks[2];
  EmberCallTree *tree;
  GArray *captures;
} Picture;

static char *view_name, *saved_path;
static int width = 1600, height;
static gboolean is_dark, is_bottom_up, by_memory;

static const GOptionEntry flags[] = {
  { "view", 0, 0, G_OPTION_ARG_FILENAME, &view_name, N_ ("timeline, flame or frames"), "VIEW" },
  { "saved-view", 0, 0, G_OPTION_ARG_FILENAME, &saved_path, N_ ("Take the zoom, tracks and bookmarks from this file"),
    "FILE" },
  { "width", 0, 0, G_OPTION_ARG_INT, &width, N_ ("The width in pixels"), "N" },
  { "height", 0, 0, G_OPTION_ARG_INT, &height, N_ ("The height in pixels; by default, what it takes"), "N" },
  { "dark", 0, 0, G_OPTION_ARG_NONE, &is_dark, N_ ("Use the dark style"), NULL },
  { "bottom-up", 0, 0, G_OPTION_ARG_NONE, &is_bottom_up, N_ ("Start the flame graph from where the time is spent"),
    NULL },
  { "by-memory", 0, 0, G_OPTION_ARG_NONE, &by_memory, N_ ("Weigh the flame graph by memory, where ops have one"),
    NULL },
  { NULL }
};

static void
clear_picture (Picture *self)
{
  for (guint side = 0; side < 2; side++)
    {
      g_clear_pointer (&self->profiles[side], ember_profile_unref);
      g_clear_pointer (&self->timelines[side].layout, ember_layout_free);
      g_clear_pointer (&self->lit[side], ember_matches_free);
      g_clear_pointer (&self->bookmarks[side], g_array_unref);
    }
  g_clear_pointer (&self->captures, g_array_unref);
  g_clear_pointer (&self->saved, g_key_file_unref);
  g_clear_pointer (&self->tree, ember_call_tree_free);
  g_clear_pointer (&self->canvas, ember_canvas_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Picture, clear_picture)

static gboolean
parse_view (View *view, GError **error)
{
  static const char *const names[N_VIEWS] = { "timeline", "flame", "frames" };

  for (*view = 0; *view < N_VIEWS; ++*view)
    if (view_name && g_ascii_strcasecmp (view_name, names[*view]) == 0)
      return TRUE;
  return !view_name
         || ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown view “%s”; the valid ones are: %s"), view_name,
                        "timeline, flame, frames");
}

static View
choose_view (const Picture *self, const EmberCli *cli)
{
  const EmberProfile *first = self->profiles[0], *last = self->profiles[self->n_sides - 1];

  if (cli->frame || cli->source || cli->n_files > 2)
    return FRAMES;
  if (first->n_tracks > 0 && last->n_tracks > 0 && !is_bottom_up && !by_memory)
    return TIMELINE;
  return first->n_slices + first->n_totals == 0 && first->n_series > 0 ? FRAMES : FLAME;
}

static double
title_height (const Picture *self)
{
  return self->n_sides > 1 ? round (self->canvas->unit * 1.4) : 0;
}

static void
apply_saved_view (Picture *self, const EmberCli *cli, EmberRange bounds)
{
  for (guint side = self->n_sides; side-- > 0;)
    {
      const char *group = side + 1 == self->n_sides ? EMBER_VIEW_PROFILE : EMBER_VIEW_BASE;
      EmberTimeline *timeline = &self->timelines[side];
      const EmberViewport asked = timeline->viewport;

      timeline->bookmarks = self->bookmarks[side] = ember_bookmarks_new ();
      ember_saved_view_add_bookmarks (self->saved, group, self->bookmarks[side]);
      ember_saved_view_apply (self->saved, group, timeline, bounds);
      timeline->scroll *= height ? self->canvas->unit : 0;
      if (!ember_range_is_all (cli->filter.range))
        timeline->viewport = asked;
    }
  /* Two timelines are on one scale, also by the view of a single profile. */
  if (self->n_sides > 1 && !g_key_file_has_key (self->saved, EMBER_VIEW_BASE, "From", NULL))
    self->timelines[0].viewport = self->timelines[1].viewport;
}

/* Pictures with no time axis of their own show the saved range. */
static void
take_saved_range (Picture *self, EmberCli *cli)
{
  const EmberRange range = { ember_saved_view_get_time (self->saved, EMBER_VIEW_PROFILE, "RangeFrom"),
                             ember_saved_view_get_time (self->saved, EMBER_VIEW_PROFILE, "RangeTo") };

  if (ember_range_is_all (cli->filter.range) && range.start != EMBER_ABSENT && range.start < range.end)
    cli->filter.range = range;
}

/* Each of these returns the height that the picture takes, or 0 with an error. */
static double
prepare_timelines (Picture *self, const EmberCli *cli, GError **error)
{
  const EmberFilter *filter = &cli->filter;
  const EmberRange one = self->profiles[0]->extent, other = self->profiles[self->n_sides - 1]->extent;
  gint64 first = MIN (one.start, other.start), last = MAX (one.end, other.end);
  EmberRange range = { CLAMP (filter->range.start, first, last), CLAMP (filter->range.end, first, last) };

  for (guint side = 0; side < self->n_sides; side++)
    {
      if (self->profiles[side]->n_tracks == 0)
        return ember_fail (error, EMBER_ERROR_USAGE, _ ("%s: It has no clock, and so no timeline; try --view flame"),
                           cli->files[side]);

      self->lit[side] = ember_filter_narrows (filter) ? ember_matches_new (self->profiles[side], filter, NULL) : NULL;
      self->timelines[side] =
          (EmberTimeline){ ember_layout_new (self->profiles[side]),
                           ember_viewport_fit (range, ember_range_is_all (filter->range) ? EMBER_RUN_MARGIN : 0),
                           width,
                           0,
                           0,
                           EMBER_ALL_TIME,
                           EMBER_NONE,
                           self->lit[side] };
      ember_layout_set_unit (self->timelines[side].layout, self->canvas->unit);
    }
  if (self->n_sides > 1)
    ember_layout_pair (self->timelines[0].layout, self->timelines[1].layout);
  if (self->saved)
    apply_saved_view (self, cli, (EmberRange){ first, MAX (last, first + 1) });
  return (ember_timeline_full_height (self->timelines) + title_height (self)) * self->n_sides;
}

static EmberFlame
get_flame (const Picture *self)
{
  return (EmberFlame){ self->tree, width, self->canvas->unit, .focused = EMBER_NONE };
}

static double
prepare_flame (Picture *self, const EmberCli *cli, GError **error)
{
  EmberTreeFlags tree_flags = (is_bottom_up ? EMBER_TREE_BOTTOM_UP : 0) | (by_memory ? EMBER_TREE_BY_MEMORY : 0);

  if (self->n_sides == 1)
    self->tree = ember_call_tree_new (self->profiles[0], &cli->filter, tree_flags, NULL);
  else
    {
      const EmberCompareOptions options = { { &self->profiles[0], &self->profiles[1] },
                                            { 1, 1 },
                                            { cli->filter.range, cli->filter.range } };
      g_autoptr (EmberComparison) comparison = ember_compare (&options, NULL);

      self->tree = ember_call_tree_new_for_comparison (comparison, &cli->filter, tree_flags, NULL);
    }
  for (guint side = 0; side < self->n_sides; side++)
    ember_cli_check_range (cli, self->profiles[side]);
  if (ember_node_width (self->tree->nodes) == 0)
    ember_cli_say ("%s", by_memory ? _ ("The flame graph is empty: nothing that was chosen has a memory to weigh")
                                   : _ ("The flame graph is empty: nothing that was chosen takes any time"));
  return ember_flame_full_height ((EmberFlame[]){ get_flame (self) });
}

static const EmberFrameSource *
get_source (const Picture *self, guint index)
{
  return index < self->captures->len ? g_array_index (self->captures, EmberCapture, index).source : NULL;
}

static double
prepare_frames (Picture *self, const EmberCli *cli, GError **error)
{
  self->captures = ember_captures_new ();
  for (guint i = 0; i < cli->n_files; i++)
    {
      g_autoptr (EmberProfile) profile =
          i < self->n_sides ? ember_profile_ref (self->profiles[i]) : ember_cli_load (cli, cli->files + i, 1, error);
      if (!profile)
        return 0;

      ember_captures_add (self->captures, ember_frames_new (profile, cli->frame, cli->source, cli->filter.range, NULL));
      if (!get_source (self, i))
        return ember_fail (error, EMBER_ERROR_USAGE, "%s: %s", cli->files[i], _ ("No frames were found"));
    }

  const EmberFramesGraph graph = { { get_source (self, 0) }, .unit = self->canvas->unit };
  return MAX (FRAMES_HEIGHT, cli->n_files > 1 ? ember_capture_bars_height (self->captures, graph.unit)
                                              : ember_frames_graph_full_height (&graph));
}

static void
paint_frames (Picture *self, cairo_surface_t *surface, double full_width, double full_height)
{
  EmberCanvas *canvas = self->canvas;
  gboolean has_curves = self->captures->len > 1 && ember_captures_have_curves (self->captures);
  EmberRect area = { 0, 0, has_curves ? round (full_width * (1 - CURVES_SHARE)) : full_width, full_height };
  EmberFramesGraph graph = {
    { get_source (self, 0), get_source (self, 1) }, .width = area.width, full_height, canvas->unit, FALSE, EMBER_NONE
  };

  graph.viewport = ember_viewport_fit (ember_frames_graph_bounds (&graph), EMBER_RUN_MARGIN);
  ember_canvas_begin (canvas, surface, area);
  if (self->captures->len > 2)
    ember_paint_capture_bars (canvas, self->captures, area);
  else
    ember_frames_graph_paint (&graph, canvas);
  ember_canvas_end (canvas);
  if (!has_curves)
    return;
  ember_canvas_begin (canvas, surface, (EmberRect){ area.width, 0, full_width - area.width, full_height });
  ember_paint_percentiles (canvas, self->captures, (EmberRect){ 0, 0, canvas->width, canvas->height });
  ember_canvas_end (canvas);
}

static void
paint_timeline (Picture *self, guint side, cairo_surface_t *surface, EmberRect area)
{
  EmberCanvas *canvas = self->canvas;
  double top = title_height (self);

  if (top > 0)
    {
      g_autofree char *title =
          g_strdup_printf ("%s: %s", side ? _ ("After") : _ ("Before"), self->profiles[side]->runs[0]->file);

      ember_canvas_begin (canvas, surface, (EmberRect){ 0, area.y, area.width, top });
      ember_canvas_text (canvas, (EmberRect){ 8, 0, area.width, top }, title, canvas->theme.text, EMBER_TEXT_BOLD);
      ember_canvas_end (canvas);
    }
  self->timelines[side].height = area.height - top;
  ember_layout_fit (self->timelines[side].layout, ember_timeline_areas (&self->timelines[side]).scrolled.height);
  ember_canvas_begin (canvas, surface, (EmberRect){ 0, area.y + top, area.width, area.height - top });
  ember_timeline_paint (&self->timelines[side], canvas);
  ember_canvas_end (canvas);
}

static void
paint (cairo_surface_t *surface, double full_width, double full_height, gpointer data)
{
  Picture *self = data;

  for (guint side = 0; self->view == TIMELINE && side < self->n_sides; side++)
    paint_timeline (self, side, surface,
                    (EmberRect){ 0, side * floor (full_height / 2), full_width, ceil (full_height / self->n_sides) });
  if (self->view == FRAMES)
    paint_frames (self, surface, full_width, full_height);
  if (self->view != FLAME)
    return;

  ember_canvas_begin (self->canvas, surface, (EmberRect){ 0, 0, full_width, full_height });
  ember_flame_paint ((EmberFlame[]){ get_flame (self) }, self->canvas);
  ember_canvas_end (self->canvas);
}

static gboolean
is_size (int size)
{
  return size >= MIN_SIZE && size <= EMBER_MAX_IMAGE_SIZE;
}

static void
name_unused_flags (const EmberCli *cli, View view)
{
  ember_cli_say_if_unused (cli->filter.mangled, "--no-demangle");
  ember_cli_say_if_unused (view != FLAME && is_bottom_up, "--bottom-up");
  ember_cli_say_if_unused (view != FLAME && by_memory, "--by-memory");
  ember_cli_say_if_unused (view != FRAMES && cli->frame, "--frame");
  ember_cli_say_if_unused (view != FRAMES && cli->source, "--source");
  if (view == FRAMES && ember_filter_narrows (&cli->filter))
    ember_cli_say ("%s", _ ("Frames are chosen only by --frame, --source, --from and --to"));
}

static EmberExit
run (EmberCli *cli, GError **error)
{
  static double (*const prepare[N_VIEWS]) (Picture *, const EmberCli *, GError **) = { prepare_timelines, prepare_flame,
                                                                                       prepare_frames };
  g_auto (Picture) picture = { .n_sides = MIN (cli->n_files, 2) };
  EmberImageFormat format = EMBER_IMAGE_PNG;

  if (!is_size (width) || (height != 0 && !is_size (height)))
    {
      ember_fail (error, EMBER_ERROR_USAGE, _ ("--width and --height take %d to %d pixels"), MIN_SIZE,
                  EMBER_MAX_IMAGE_SIZE);
      return EMBER_EXIT_UNUSABLE;
    }
  if (!parse_view (&picture.view, error) || !ember_image_format_for (cli->output_path, &format, error))
    return EMBER_EXIT_UNUSABLE;
  if (cli->n_files > 2 && picture.view < FRAMES)
    {
      ember_fail (error, EMBER_ERROR_USAGE, _ ("Only frames can be drawn for more than two files"));
      return EMBER_EXIT_UNUSABLE;
    }
  if (saved_path && !(picture.saved = ember_saved_view_read (saved_path, error)))
    return EMBER_EXIT_UNUSABLE;
  g_assert (picture.n_sides == 1 || picture.n_sides == 2);
  for (guint side = 0; side < picture.n_sides; side++)
    if (!(picture.profiles[side] = ember_cli_load (cli, cli->files + side, 1, error)))
      return EMBER_EXIT_UNUSABLE;

  picture.view = picture.view == N_VIEWS ? choose_view (&picture, cli) : picture.view;
  name_unused_flags (cli, picture.view);
  if (picture.saved && picture.view != TIMELINE)
    take_saved_range (&picture, cli);
  picture.canvas = ember_canvas_new ();
  ember_canvas_set_style (picture.canvas, NULL, is_dark, FALSE);

  double needed = prepare[picture.view](&picture, cli, error);
  return needed > 0
                 && ember_image_write (format, width,
                                       height ? height : (int) CLAMP (ceil (needed), MIN_SIZE, MAX_FITTED_HEIGHT), 1,
                                       paint, &picture, cli->output->text, error)
             ? EMBER_EXIT_OK
             : EMBER_EXIT_UNUSABLE;
}

const EmberCommand ember_command_render = { "render",
                                            "FILE [NEW…] -o OUT.png|svg|pdf",
                                            N_ ("Draw a timeline, flame graph or frames"),
                                            EMBER_FLAGS_OUTPUT | EMBER_FLAGS_FILTER | EMBER_FLAGS_FRAMES,
                                            1,
                                            G_MAXUINT,
                                            run,
                                            flags };
