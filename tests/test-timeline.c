/* The timeline without a window: its viewport, layout, hit testing and pixels, and what a selection shows. */
#include "ember-test-sketch.h"
#include "render/ember-saved-view.h"
#include "report/ember-details.h"

#include <math.h>

enum
{
  WIDTH = 1000,
  HEIGHT = 500,
  UNIT = 16
};

/* Three years in, a double cannot tell one nanosecond from the next. */
static void
test_zoom (void)
{
  const EmberRange bounds = { 0, 100000000000000000 };
  EmberViewport viewport = ember_viewport_fit ((EmberRange){ bounds.end - 9000001, bounds.end - 8000000 }, 0);
  gint64 time = viewport.start + 333333;
  double anchor = ember_viewport_place (&viewport, time);

  for (guint i = 0; i < 100; i++)
    {
      ember_viewport_zoom (&viewport, anchor, 1.3, bounds);
      g_assert_cmpfloat_with_epsilon (ember_viewport_place (&viewport, time), anchor, 1e-6);
    }
  g_assert_cmpfloat (viewport.length, <, 100);
  g_assert_cmpfloat_with_epsilon (ember_viewport_place (&viewport, time + 1) - anchor, 1 / viewport.length, 1e-6);

  for (guint i = 0; i < 1000; i++)
    ember_viewport_pan (&viewport, 0.001);
  g_assert_cmpfloat_with_epsilon (ember_viewport_place (&viewport, time), anchor - 1, 1e-6);
  ember_viewport_zoom (&viewport, anchor, 1e-30, bounds);
  g_assert_cmpfloat (viewport.length, ==, ember_viewport_fit (bounds, EMBER_RUN_MARGIN).length);
}

static void
test_clamp (void)
{
  for (int direction = -1; direction <= 1; direction += 2)
    {
      EmberViewport viewport = ember_viewport_fit ((EmberRange){ 400, 500 }, 0);

      ember_viewport_pan (&viewport, direction * 1e6);
      ember_viewport_clamp (&viewport, (EmberRange){ 0, 1000 });
      g_assert_cmpint (ember_viewport_range (&viewport).start, <, 1000);
      g_assert_cmpint (ember_viewport_range (&viewport).end, >, 0);
    }
}

static EmberLayout *
lay_out (const char *sketch)
{
  g_autoptr (EmberProfile) profile = ember_test_sketch (sketch);
  EmberLayout *layout = ember_layout_new (profile);

  ember_layout_set_unit (layout, UNIT);
  return layout;
}

static EmberTimeline
show_all (EmberLayout *layout)
{
  return (EmberTimeline){ layout,    ember_viewport_fit ((EmberRange){ 0, layout->profile->span }, EMBER_RUN_MARGIN),
                          WIDTH,     HEIGHT,
                          0,         EMBER_ALL_TIME,
                          EMBER_NONE };
}

static EmberRect
locate (const EmberTimeline *timeline, guint32 slice)
{
  EmberRect place = { 0 };

  g_assert_true (ember_timeline_locate (timeline, slice, &place));
  return place;
}

static void
assert_all_are_hit (EmberLayout *layout)
{
  EmberTimeline timeline = show_all (layout);

  for (guint32 slice = 0; slice < layout->profile->n_slices; slice++)
    {
      EmberRect place = locate (&timeline, slice);

      g_assert_cmpuint (ember_timeline_hit (&timeline, place.x + place.width / 2, place.y + place.height / 2).slice, ==,
                        slice);
    }
}

#define MIXED                                                                                                          \
  "op 0 900000 outer|op 1000 300000 inner|op 2000 1 thin|op 800000 200000 overlaps|kernel 100000 50000 gemm|memcpy 500000 90000 copy"

static void
test_hit (void)
{
  g_autoptr (EmberLayout) layout = lay_out (MIXED);
  EmberTimeline timeline = show_all (layout);
  EmberTimelineAreas areas = ember_timeline_areas (&timeline);
  double y = locate (&timeline, 0).y + 1;

  assert_all_are_hit (layout);
  g_assert_cmpint (ember_timeline_hit (&timeline, 500, areas.overview.y + 1).part, ==, EMBER_AT_OVERVIEW);
  g_assert_cmpint (ember_timeline_hit (&timeline, 500, areas.ruler.y + 1).part, ==, EMBER_AT_RULER);
  g_assert_cmpint (ember_timeline_hit (&timeline, 20, y).part, ==, EMBER_AT_NAME);
  g_assert_cmpuint (ember_timeline_hit (&timeline, WIDTH - 1, y).slice, ==, EMBER_NONE);
  g_assert_null (ember_timeline_hit (&timeline, 500, HEIGHT - 1).band);
}

static void
inherit (EmberLayout *layout, EmberLayout *old)
{
  g_autoptr (GKeyFile) view = ember_saved_view_new ();
  const EmberRange bounds = { 0, old->profile->span };

  ember_layout_set_unit (layout, UNIT);
  ember_saved_view_put (view, EMBER_VIEW_PROFILE, (EmberTimeline[]){ show_all (old) }, bounds);
  ember_saved_view_apply (view, EMBER_VIEW_PROFILE, (EmberTimeline[]){ show_all (layout) }, bounds);
}

static void
test_collapse_and_pin (void)
{
  g_autoptr (EmberLayout) layout = lay_out (MIXED), reloaded = lay_out (MIXED);
  const EmberTrack *last = g_array_index (layout->scrolled, EmberBand, layout->scrolled->len - 1).track;
  double height = layout->scrolled_height;

  ember_layout_toggle_collapsed (layout, ember_layout_find (layout, last)->lane->parent);
  g_assert_null (ember_layout_find (layout, last));
  ember_layout_expose (layout, last, EMBER_NONE);
  g_assert_cmpfloat (layout->scrolled_height, ==, height);

  ember_layout_toggle_pinned (layout, ember_layout_find (layout, last)->lane);
  g_assert_cmpfloat (layout->pinned_height + layout->scrolled_height, ==, height);
  assert_all_are_hit (layout);

  EmberTimeline timeline = show_all (layout);
  double y = locate (&timeline, last->first_id).y;
  timeline.scroll = 30;
  g_assert_cmpfloat (locate (&timeline, last->first_id).y, ==, y);

  ember_layout_toggle_collapsed (layout, ember_layout_find (layout, last)->lane);
  g_assert_cmpfloat (layout->pinned_height + layout->scrolled_height, <, height);
  inherit (reloaded, layout);
  g_assert_cmpfloat (reloaded->pinned_height, ==, layout->pinned_height);
}

static void
test_pins_stay_in_their_process (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (
      "[{\"ph\": \"X\", \"ts\": 1, \"dur\": 1, \"pid\": 1, \"tid\": 5}, {\"ph\": \"X\", \"ts\": 1, \"dur\": 1, \"pid\": 2, \"tid\": 5}]");
  g_autoptr (EmberLayout) layout = ember_layout_new (profile), reloaded = ember_layout_new (profile);

  ember_layout_set_unit (layout, 16);
  ember_layout_toggle_pinned (layout, ember_layout_find (layout, profile->tracks[0])->lane);
  inherit (reloaded, layout);
  g_assert_true (ember_layout_find (reloaded, profile->tracks[0])->is_pinned);
  g_assert_false (ember_layout_find (reloaded, profile->tracks[1])->is_pinned);
}

static EmberCanvas *
make_canvas (EmberLayout *layout)
{
  EmberCanvas *canvas = ember_canvas_new ();
  PangoFontDescription *font = pango_font_description_from_string ("Sans 12px");

  ember_canvas_set_style (canvas, font, FALSE, FALSE);
  pango_font_description_free (font);
  ember_layout_set_unit (layout, canvas->unit);
  return canvas;
}

/* Returns: (transfer full): the device pixels of the picture at the height @y */
static guint32 *
paint_line (const EmberTimeline *timeline, EmberCanvas *canvas, int scale, double y)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH * scale, HEIGHT * scale);
  gsize stride = (gsize) cairo_image_surface_get_stride (surface);

  cairo_surface_set_device_scale (surface, scale, scale);
  ember_canvas_begin (canvas, surface, (EmberRect){ 0, 0, WIDTH, HEIGHT });
  ember_timeline_paint (timeline, canvas);
  ember_canvas_end (canvas);

  guint32 *line = g_memdup2 (cairo_image_surface_get_data (surface) + lround (y * scale) * stride, stride);
  cairo_surface_destroy (surface);
  return line;
}

/* A slice a millionth of a pixel wide still leaves a mark, at either density. */
static void
test_thin_slices_show (void)
{
  g_autoptr (EmberLayout) layout = lay_out ("kernel 0 1 a|kernel 400000000 1 a|kernel 1000000000 1 a");
  g_autoptr (EmberCanvas) canvas = make_canvas (layout);

  for (int scale = 1; scale <= 2; scale++)
    {
      EmberTimeline timeline = show_all (layout);
      EmberRect place = locate (&timeline, 1);
      g_autofree guint32 *line = paint_line (&timeline, canvas, scale, place.y + place.height / 2);
      guint marked = 0;

      for (long x = lround ((place.x - 20) * scale); x < lround ((place.x + 20) * scale); x++)
        {
          EmberColor color = line[x] & 0xffffff;

          marked += color != canvas->theme.background && color != canvas->theme.grid;
        }
      g_assert_cmpuint (marked, >=, 1);
      g_assert_cmpuint (marked, <=, 4);
    }
}

static void
test_overview_dims_both_sides_alike (void)
{
  g_autoptr (EmberLayout) layout = lay_out ("op 0 1024000 a");
  g_autoptr (EmberCanvas) canvas = make_canvas (layout);
  EmberTimeline timeline = show_all (layout);

  timeline.viewport = (EmberViewport){ 500000, 0, 24000 };

  EmberRect window = ember_timeline_overview_window (&timeline);
  g_autofree guint32 *line = paint_line (&timeline, canvas, 1, window.y + window.height / 2);
  guint32 before = line[lround (window.x) - 20], after = line[lround (window.x + window.width) + 20];

  g_assert_cmphex (before, ==, after);
  g_assert_cmphex (before & 0xffffff, !=, canvas->theme.gutter);
}

/* From many pixels to a nanosecond to many nanoseconds in a pixel. */
static void
test_busy_strip_follows_the_work (void)
{
  g_autoptr (EmberLayout) layout = lay_out ("kernel 0 5000 a|kernel 5007 4993 a|kernel 20000 9000 a");
  g_autoptr (EmberCanvas) canvas = make_canvas (layout);
  const EmberBand *header = ember_layout_find_header (layout, layout->profile->groups[0]);
  EmberTimeline timeline = show_all (layout);
  EmberRect area = ember_timeline_areas (&timeline).scrolled;

  for (int half = 10; half < 20000; half += half / 2)
    {
      timeline.viewport = (EmberViewport){ 5003 - half, 0.4, 2 * half };

      g_autofree guint32 *line = paint_line (&timeline, canvas, 1, area.y + header->y + header->height / 2);
      for (int x = (int) area.x; x < area.x + area.width; x++)
        {
          EmberRange near = { ember_viewport_time_at (&timeline.viewport, (x - 2 - area.x) / area.width) - 1,
                              ember_viewport_time_at (&timeline.viewport, (x + 3 - area.x) / area.width) + 1 };
          gint64 busy = ember_spans_length_within (header->group->busy, near);

          if (busy == 0 || busy == near.end - near.start)
            g_assert_cmphex (line[x] & 0xffffff, ==, busy ? canvas->theme.accent : canvas->theme.header);
        }
    }
}

static void
test_matches (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_sketch ("op 0 5 hit|op 10 5 other|op 40 9 hit|kernel 20 5 hit|kernel 40 2 Hit");
  g_auto (EmberFilter) filter = EMBER_FILTER_INIT;
  static const gint64 starts[] = { 0, 20, 40, 40 };

  ember_filter_set_text (&filter, "hit", FALSE, NULL);

  g_autoptr (EmberMatches) matches = ember_matches_new (profile, &filter, NULL);
  guint32 at = ember_matches_step (matches, EMBER_NONE, 0, 1);
  g_assert_cmpint (ember_profile_slice (profile, matches->longest)->duration, ==, 9);
  for (guint i = 0; i < 2 * G_N_ELEMENTS (starts); i++)
    {
      guint32 next = ember_matches_step (matches, at, 0, 1);

      g_assert_cmpuint (ember_matches_rank (matches, at), ==, i % G_N_ELEMENTS (starts));
      g_assert_cmpint (ember_profile_slice (profile, at)->start, ==, starts[i % G_N_ELEMENTS (starts)]);
      g_assert_cmpuint (ember_matches_step (matches, next, 0, -1), ==, at);
      at = next;
    }
  g_assert_cmpint (ember_profile_slice (profile, ember_matches_step (matches, EMBER_NONE, 30, -1))->start, ==, 20);
}

static void
test_histogram (void)
{
  static const gint64 spreads[] = { 1, 50, 1000000000 };

  for (guint i = 0; i < G_N_ELEMENTS (spreads); i++)
    {
      g_autoptr (GArray) set = g_array_new (FALSE, FALSE, sizeof (gint64)),
                         none = g_array_new (FALSE, FALSE, sizeof (gint64));
      guint counted = 0;

      for (guint n = 0; n < 500; n++)
        g_array_append_vals (set, &(gint64){ 100 + (gint64) (pow (g_test_rand_double (), 6) * (double) spreads[i]) },
                             1);

      EmberHistogram histogram = ember_histogram_make (set, none);
      g_assert_cmpint (histogram.is_logarithmic, ==, i == 2);
      for (guint bin = 0; bin < EMBER_HISTOGRAM_BINS && i > 0; bin++)
        {
          double edge = ember_histogram_edge (&histogram, bin + 1);
          guint below = 0, not_above = 0;

          for (guint n = 0; n < set->len; n++)
            {
              below += (double) g_array_index (set, gint64, n) < edge - 0.01;
              not_above += (double) g_array_index (set, gint64, n) <= edge + 0.01;
            }
          counted += histogram.counts[0][bin];
          g_assert_true (counted >= below && counted <= not_above);
        }
      g_assert_cmpuint (i ? counted : histogram.counts[0][EMBER_HISTOGRAM_BINS / 2], ==, set->len);
    }
}

static void
test_details (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (
      "[{\"ph\":\"X\",\"cat\":\"cuda_runtime\",\"name\":\"launch\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":1,\"args\":{\"correlation\":4}},"
      "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"_Z4gemmPf\",\"pid\":0,\"tid\":7,\"ts\":5,\"dur\":2,\"args\":{\"correlation\":4,\"device\":0,"
      "\"stream\":7,\"grid\":[8,4,1],\"block\":[128,1,1],\"registers per thread\":32,\"note\":\"a\\u001b[2Jb\"}}]");
  guint32 kernel = ember_profile_slice (profile, 0)->kind == EMBER_KIND_KERNEL ? 0 : 1;
  g_autofree char *text = ember_details_to_text (profile, kernel), *launch = ember_details_to_text (profile, !kernel);
  static const char *const parts[] = { "gemm(float*)\n",       "Duration: 2",     "Grid: 8 × 4 × 1\n",
                                       "Block: 128 × 1 × 1\n", "Registers: 32\n", "Launched by: launch\n",
                                       "Queued for: 3",        "note: a" };

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    ember_assert_contains (text, parts[i]);
  g_assert_null (strchr (text, '\033'));
  g_assert_null (strstr (text, "Throughput"));
  ember_assert_contains (launch, "Launches: gemm\n");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/viewport/zoom", test_zoom);
  g_test_add_func ("/viewport/clamp", test_clamp);
  g_test_add_func ("/timeline/hit", test_hit);
  g_test_add_func ("/timeline/collapse-and-pin", test_collapse_and_pin);
  g_test_add_func ("/timeline/thin-slices-show", test_thin_slices_show);
  g_test_add_func ("/timeline/overview-dimming", test_overview_dims_both_sides_alike);
  g_test_add_func ("/timeline/busy-strip", test_busy_strip_follows_the_work);
  g_test_add_func ("/selection/matches", test_matches);
  g_test_add_func ("/selection/histogram", test_histogram);
  g_test_add_func ("/selection/details", test_details);
  g_test_add_func ("/timeline/pins-stay-in-their-process", test_pins_stay_in_their_process);
  return g_test_run ();
}
