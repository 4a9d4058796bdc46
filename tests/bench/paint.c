/* Paints the timelines of two files in turn at 1920×1080, over a sweep. Prints the p99 of each in milliseconds. */
#include "import/ember-load.h"
#include "render/ember-excerpts.h"
#include "render/ember-timeline.h"
#include "sweep.h"

#include <stdio.h>
#include <time.h>

enum
{
  WIDTH = 1920,
  HEIGHT = 1080,
  N_FRAMES = 1000
};

/* The thread's own clock: at p99, the wall's would measure other programs. */
static double
read_clock_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static double
time_frame (EmberLayout *layout, EmberCanvas *canvas, cairo_surface_t *surface, double progress)
{
  double started = read_clock_ms ();

  ember_layout_set_unit (layout, canvas->unit);
  ember_canvas_begin (canvas, surface, (EmberRect){ 0, 0, WIDTH, HEIGHT });
  ember_timeline_paint (
      &(EmberTimeline){ layout, sweep (layout->profile->span, progress), WIDTH, HEIGHT, 0, EMBER_ALL_TIME, EMBER_NONE },
      canvas);
  ember_canvas_end (canvas);
  return read_clock_ms () - started;
}

static EmberLayout *
load (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberProfile) profile = ember_load (&(EmberSource){ .name = path, .file = file }, 1, NULL, NULL, &error);

  g_assert_no_error (error);
  ember_excerpts_prepare (profile);
  return ember_layout_new (profile);
}

static int
compare_times (const void *one, const void *other)
{
  return EMBER_COMPARE (*(const double *) one, *(const double *) other);
}

int
main (int argc, char **argv)
{
  static double times[2][N_FRAMES];

  g_assert_cmpint (argc, ==, 3);

  g_autoptr (EmberLayout) first = load (argv[1]), second = load (argv[2]);
  g_autoptr (EmberCanvas) first_canvas = ember_canvas_new (), second_canvas = ember_canvas_new ();
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  PangoFontDescription *font = pango_font_description_from_string ("Sans 12px");

  ember_canvas_set_style (first_canvas, font, FALSE, FALSE);
  ember_canvas_set_style (second_canvas, font, FALSE, FALSE);
  for (guint i = 0; i < N_FRAMES; i++)
    {
      times[0][i] = time_frame (first, first_canvas, surface, (double) i / N_FRAMES);
      times[1][i] = time_frame (second, second_canvas, surface, (double) i / N_FRAMES);
    }
  for (guint i = 0; i < 2; i++)
    {
      qsort (times[i], N_FRAMES, sizeof (double), compare_times);
      printf ("%f\n", times[i][N_FRAMES * 99 / 100 - 1]);
    }
  pango_font_description_free (font);
  cairo_surface_destroy (surface);
  return 0;
}
