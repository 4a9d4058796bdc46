/* emberline-cli render. */
#include "ember-test.h"
#include "render/ember-theme.h"

#include <cairo.h>
#include <math.h>

enum
{
  WIDTH = 640,
  HEIGHT = 300,
  MAX_PAGE = 1 << 20,
  SLACK = 3 /* pixels: edges are rounded, and bars have a gap between them */
};

typedef struct
{
  const char *name, *text, *flag;
  double least_width; /* of its widest bar */
} Picture;

#define AWKWARD "<b>&amp; ]]> (\\\\) %s \\u001b[31m \\u202e \\n 한"
#define TRACE                                                                                                          \
  "[{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":1,\"args\":{\"name\":\"" AWKWARD                          \
  "\"}},{\"ph\":\"X\",\"name\":\"" AWKWARD                                                                             \
  "\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":9},{\"ph\":\"X\",\"name\":\"\xff\",\"pid\":1,\"tid\":1,\"ts\":2,\"dur\":3},{\"ph\":\"C\",\"name\":\"c\",\"pid\":1,\"ts\":2,\"args\":{\"v\":1e300}}]"
#define FRAMES "Application,TimeInSeconds,MsBetweenPresents\n<b>,0.01,16\n<b>,0.09,80\n<b>,0.1,10\n"

static const Picture pictures[] = {
  { "/render/timeline", TRACE, "--view=timeline", 400 },
  { "/render/flame", TRACE, "--view=flame", 400 },
  { "/render/bottom-up", TRACE, "--bottom-up", 400 },
  { "/render/no-clock", "main;<b> 3\nmain;a&b 1\n", "--dark", 400 },
  { "/render/frames", FRAMES, "--view=frames", 250 }, /* the curves of two captures take a third of the width */
  { "/render/one-instant", "[{\"ph\":\"i\",\"name\":\"a\",\"pid\":1,\"tid\":1,\"ts\":7}]", "--dark", 1 },
};

/* A stretch of one colour. */
typedef struct
{
  EmberColor color;
  double left, top, width;
} Bar;

static GArray *
read_png (const char *path)
{
  cairo_surface_t *image = cairo_image_surface_create_from_png (path);
  GArray *bars = g_array_new (FALSE, FALSE, sizeof (Bar));

  g_assert_cmpint (cairo_image_surface_get_width (image), ==, WIDTH);
  g_assert_cmpint (cairo_image_surface_get_height (image), ==, HEIGHT);
  for (guint y = 0; y < HEIGHT; y++)
    {
      const guint32 *row = (const guint32 *) cairo_image_surface_get_data (image) + (gsize) y * WIDTH;

      for (guint left = 0, end = 0; left < WIDTH; left = end)
        {
          while (end < WIDTH && row[end] == row[left])
            end++;
          g_array_append_vals (bars, &(Bar){ row[left] & 0xffffff, left, y, end - left }, 1);
        }
    }
  cairo_surface_destroy (image);
  return bars;
}

/* Returns: (transfer full): the drawing commands of a PDF's first page */
static char *
inflate_page (const char *bytes, gsize length)
{
  g_autoptr (GZlibDecompressor) zlib = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
  const char *start = (const char *) memmem (bytes, length, "stream\n", strlen ("stream\n")) + strlen ("stream\n");
  char *page = g_malloc0 (MAX_PAGE + 1);
  gsize n_read = 0, n_written = 0;

  g_assert_cmpint (g_converter_convert (G_CONVERTER (zlib), start, length - (gsize) (start - bytes), page, MAX_PAGE,
                                        G_CONVERTER_NO_FLAGS, &n_read, &n_written, NULL),
                   ==, G_CONVERTER_FINISHED);
  return page;
}

static double
fetch_number (const GMatchInfo *match, const char *name)
{
  g_autofree char *text = g_match_info_fetch_named (match, name);

  return g_ascii_strtod (text, NULL);
}

/* The first rectangle that is filled after each change of colour. */
static GArray *
read_vectors (const char *path)
{
  static const char svg[] =
      "rgb\\((?<r>[\\d.]+)%, ?(?<g>[\\d.]+)%, ?(?<b>[\\d.]+)%\\)[^>]* d=\"M (?<x>\\S+) (?<y>\\S+) L (?<end>\\S+)";
  static const char pdf[] =
      "(?<r>\\S+) (?<g>\\S+) (?<b>\\S+) rg\\s+(/\\w+ gs\\s+)?(?<x>\\S+) (?<y>\\S+) (?<width>\\S+) \\S+ re";
  gboolean is_svg = g_str_has_suffix (path, ".svg");
  g_autoptr (GRegex) pattern = g_regex_new (is_svg ? svg : pdf, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *bytes = NULL;
  GArray *bars = g_array_new (FALSE, FALSE, sizeof (Bar));
  gsize length = 0;

  g_assert_true (g_file_get_contents (path, &bytes, &length, NULL));

  g_autofree char *text = is_svg ? g_strdup (bytes) : inflate_page (bytes, length);
  for (g_regex_match (pattern, text, 0, &match); g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      Bar bar = { 0, fetch_number (match, "x"), fetch_number (match, "y") };

      for (const char *const *part = (const char *const[]){ "r", "g", "b", NULL }; *part; part++)
        bar.color = bar.color << 8 | (EmberColor) lround (fetch_number (match, *part) * (is_svg ? 2.55 : 255));
      bar.width = is_svg ? fetch_number (match, "end") - bar.left : fetch_number (match, "width");
      g_array_append_val (bars, bar);
    }
  return bars;
}

static GArray *
read_bars (const char *path)
{
  return g_str_has_suffix (path, ".png") ? read_png (path) : read_vectors (path);
}

/* Returns: a bar of no width if none has @color */
static Bar
find_widest (const GArray *bars, EmberColor color)
{
  Bar widest = { color };

  for (guint i = 0; i < bars->len; i++)
    if (g_array_index (bars, Bar, i).color == color && g_array_index (bars, Bar, i).width > widest.width)
      widest = g_array_index (bars, Bar, i);
  return widest;
}

/* Whatever the names, the data is drawn: in a kind's colours, or those of frames or of no change. */
static void
check_png (const char *path, const Picture *row)
{
  g_autoptr (GArray) bars = read_png (path);
  EmberTheme theme;

  ember_theme_init (&theme, g_str_equal (row->flag, "--dark"), FALSE);

  double widest = MAX (find_widest (bars, theme.better).width, find_widest (bars, theme.neutral).width);
  for (guint kind = 0; kind < EMBER_N_KINDS; kind++)
    for (guint tint = 0; tint < EMBER_N_TINTS; tint++)
      widest = MAX (widest, find_widest (bars, theme.palette[kind][tint]).width);
  g_assert_cmpfloat (widest, >=, row->least_width);
}

/* Both must be vectors, not a picture in a wrapper. */
static void
check_vectors (const char *path)
{
  g_autofree char *text = NULL;
  gsize length = 0;

  g_assert_true (g_file_get_contents (path, &text, &length, NULL));
  if (g_str_has_suffix (path, ".svg"))
    {
      g_autoptr (GMarkupParseContext) parser = g_markup_parse_context_new (&(GMarkupParser){ NULL }, 0, NULL, NULL);

      g_assert_true (g_markup_parse_context_parse (parser, text, (gssize) length, NULL)
                     && g_markup_parse_context_end_parse (parser, NULL));
      ember_assert_contains (text, "<path");
      g_assert_null (strstr (text, "<image"));
    }
  else
    {
      g_assert_true (g_str_has_prefix (text, "%PDF-") && g_str_has_prefix (text + length - 6, "%%EOF"));
      g_assert_null (memmem (text, length, "/Subtype /Image", strlen ("/Subtype /Image")));
    }
}

static void
test_picture (gconstpointer data)
{
  static const char *const names[] = { "out.png", "out.svg", "out.PDF" };
  const Picture *row = data;
  g_autofree char *input = ember_test_write ("<input> & more", row->text);

  for (guint i = 0; i < 2 * G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = ember_test_path (names[i / 2]);
      g_auto (EmberRunResult) run = ember_test_cli (NULL, "render", "-o", path, "--width=640", "--height=300",
                                                    row->flag, input, i % 2 ? input : NULL, NULL);

      g_assert_null (strstr (run.err, "WARNING"));
      g_assert_null (strstr (run.err, "CRITICAL"));
      g_assert_cmpint (run.status, ==, 0);
      if (g_str_has_suffix (path, ".png"))
        check_png (path, row);
      else
        check_vectors (path);
    }
}

static GArray *
render (const char *text, const char *flag, const char *name)
{
  g_autofree char *input = ember_test_write ("input", text), *path = ember_test_path (name);
  g_auto (EmberRunResult) run =
      ember_test_cli (NULL, "render", "-o", path, "--width=640", "--height=300", flag, input, NULL);

  g_assert_cmpint (run.status, ==, 0);
  return read_bars (path);
}

/* Whether something dark is written on the first letters' worth of @bar. */
static gboolean
has_label (const GArray *pixels, Bar bar)
{
  for (guint i = 0; i < pixels->len; i++)
    {
      Bar dot = g_array_index (pixels, Bar, i);

      if (ember_color_ink (dot.color) == 0xffffff && dot.left > bar.left && dot.left < bar.left + 30
          && dot.top > bar.top && dot.top < bar.top + 18)
        return TRUE;
    }
  return FALSE;
}

static void
test_bars (gconstpointer flag)
{
  static const char *const names[] = { "out.png", "out.svg", "out.pdf" };
  static const char trace[] =
      "[{\"ph\":\"X\",\"cat\":\"cpu_op\",\"name\":\"forward\",\"pid\":90,\"tid\":1,\"ts\":1000,\"dur\":600},"
      "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"gemm\",\"pid\":0,\"tid\":7,\"ts\":1100,\"dur\":300,\"args\":{\"device\":0,\"stream\":7}},"
      "{\"ph\":\"X\",\"cat\":\"gpu_memcpy\",\"name\":\"copy\",\"pid\":0,\"tid\":7,\"ts\":1500,\"dur\":100,\"args\":{\"device\":0,\"stream\":7}}]";
  EmberTheme theme;

  ember_theme_init (&theme, FALSE, FALSE);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GArray) bars = render (trace, flag, names[i]);
      Bar op = find_widest (bars, theme.palette[EMBER_KIND_OP][ember_tint_of ("forward")]);
      Bar kernel = find_widest (bars, theme.palette[EMBER_KIND_KERNEL][ember_tint_of ("gemm")]);
      Bar copy = find_widest (bars, theme.palette[EMBER_KIND_MEMCPY][ember_tint_of ("copy")]);
      double per_us = op.width / 600;
      gboolean is_timeline = g_str_equal (flag, "--view=timeline");

      g_assert_cmpfloat (op.width, >, WIDTH / 2.0);
      g_assert_cmpfloat_with_epsilon (kernel.width, 300 * per_us, SLACK);
      g_assert_cmpfloat_with_epsilon (copy.width, 100 * per_us, SLACK);
      /* A flame graph sets them side by side, the costliest first. */
      g_assert_cmpfloat_with_epsilon (kernel.left - op.left, (is_timeline ? 100 : 600) * per_us, SLACK);
      g_assert_cmpfloat_with_epsilon (copy.left - op.left, (is_timeline ? 500 : 900) * per_us, SLACK);
      g_assert_true ((copy.top != kernel.top) == is_timeline);
      g_assert_true ((op.top != kernel.top) == is_timeline);
      if (g_str_has_suffix (names[i], ".png"))
        g_assert_true (has_label (bars, op));
    }
}

/* Frames of 20, 80 and 40 ms. The line on top of each is as long and as high as its time. */
static void
test_frame_bars (void)
{
  g_autoptr (GArray) bars = render ("Application,TimeInSeconds,MsBetweenPresents\na,0.02,20\na,0.1,80\na,0.14,40\n",
                                    "--view=frames", "out.png");
  EmberTheme theme;
  Bar before = { 0 }, after = { 0 };

  ember_theme_init (&theme, FALSE, FALSE);

  Bar slow = find_widest (bars, theme.better);
  for (guint i = 0; i < bars->len; i++)
    {
      Bar bar = g_array_index (bars, Bar, i), *side = bar.left < slow.left ? &before : &after;

      if (bar.color == theme.better && bar.left != slow.left && bar.width > side->width)
        *side = bar;
    }
  g_assert_cmpfloat (slow.width, >, WIDTH / 3.0);
  g_assert_cmpfloat_with_epsilon (before.width, slow.width / 4, SLACK);
  g_assert_cmpfloat_with_epsilon (after.width, slow.width / 2, SLACK);
  g_assert_cmpfloat (after.top - slow.top, >, HEIGHT / 4.0);
  g_assert_cmpfloat_with_epsilon (before.top - slow.top, (after.top - slow.top) * 60 / 40, SLACK);
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *text, *output, *flag, *message;
  } refusals[] = {
    { TRACE, "out.png", "--view=pie", "timeline, flame, frames" },
    { TRACE, "out.png", "--width=5", "--width" },
    { TRACE, "out.png", "--height=99999", "--height" },
    { TRACE, "out.png", "--view=frames", "No frames" },
    { "main;a 3\n", "out.png", "--view=timeline", "--view flame" },
    { TRACE, "out.jpg", "--dark", "png" },
    { "Nothing to see\n", "out.png", "--dark", "input" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (refusals); i++)
    {
      g_autofree char *input = ember_test_write ("input", refusals[i].text),
                      *path = ember_test_write (refusals[i].output, "earlier"), *kept = NULL;
      g_auto (EmberRunResult) run = ember_test_cli (NULL, "render", input, "-o", path, refusals[i].flag, NULL);

      g_assert_cmpint (run.status, ==, 2);
      ember_assert_contains (run.err, refusals[i].message);
      g_assert_true (g_file_get_contents (path, &kept, NULL, NULL));
      g_assert_cmpstr (kept, ==, "earlier");
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (pictures); i++)
    g_test_add_data_func (pictures[i].name, &pictures[i], test_picture);
  g_test_add_data_func ("/render/timeline-bars", "--view=timeline", test_bars);
  g_test_add_data_func ("/render/flame-bars", "--view=flame", test_bars);
  g_test_add_func ("/render/frame-bars", test_frame_bars);
  g_test_add_func ("/render/refusals", test_refusals);
  return g_test_run ();
}
