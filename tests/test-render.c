/* emberline-cli render. */
#include "ember-test.h"

#include <cairo.h>

typedef struct
{
  const char *name, *text, *flag;
} Picture;

#define AWKWARD "<b>&amp; ]]> (\\\\) %s \\u001b[31m \\u202e \\n 한"
#define TRACE                                                                                                          \
  "[{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":1,\"args\":{\"name\":\"" AWKWARD                          \
  "\"}},{\"ph\":\"X\",\"name\":\"" AWKWARD                                                                             \
  "\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":9},{\"ph\":\"X\",\"name\":\"\xff\",\"pid\":1,\"tid\":1,\"ts\":2,\"dur\":3},{\"ph\":\"C\",\"name\":\"c\",\"pid\":1,\"ts\":2,\"args\":{\"v\":1e300}}]"
#define FRAMES "Application,TimeInSeconds,MsBetweenPresents\n<b>,0.01,16\n<b>,0.09,80\n<b>,0.1,10\n"

static const Picture pictures[] = {
  { "/render/timeline", TRACE, "--view=timeline" },
  { "/render/flame", TRACE, "--view=flame" },
  { "/render/bottom-up", TRACE, "--bottom-up" },
  { "/render/no-clock", "main;<b> 3\nmain;a&b 1\n", "--dark" },
  { "/render/frames", FRAMES, "--view=frames" },
  { "/render/one-instant", "[{\"ph\":\"i\",\"name\":\"a\",\"pid\":1,\"tid\":1,\"ts\":7}]", "--dark" },
};

static void
check_png (const char *path)
{
  cairo_surface_t *image = cairo_image_surface_create_from_png (path);
  g_autoptr (GHashTable) colors = g_hash_table_new (NULL, NULL);

  g_assert_cmpint (cairo_image_surface_get_width (image), ==, 640);
  g_assert_cmpint (cairo_image_surface_get_height (image), ==, 300);
  for (guint i = 0; i < 640 * 300; i++)
    g_hash_table_add (colors, GUINT_TO_POINTER (((guint32 *) cairo_image_surface_get_data (image))[i]));
  g_assert_cmpuint (g_hash_table_size (colors), >, 3);
  cairo_surface_destroy (image);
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
      (i < 2 ? check_png : check_vectors) (path);
    }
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
  g_test_add_func ("/render/refusals", test_refusals);
  return g_test_run ();
}
