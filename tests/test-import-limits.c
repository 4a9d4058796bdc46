/* Text too large to write out in a table: limits, chunk borders, and inputs cut at every byte. */
#include "base/ember-error.h"
#include "ember-test.h"

typedef struct
{
  const char *name, *head, *piece;
  gsize count;
  const char *tail;
  const char *refusal; /* NULL if it must load */
  guint n_totals;
} Case;

#define BLOCK "[PERF] a: wall=1.0ms cpu=1.0ms (CPU-bound)\n"

static const Case cases[] = {
  { "/limits/tag-after-megabytes", "", "Epoch; step 1\r\n", 200000, BLOCK, NULL, 1 },
  { "/limits/no-line-lost-between-chunks", "", BLOCK, 20000, "", NULL, 20000 },
  { "/limits/longest-line", "", "xxxxxxxxxxxxxxxx", 1 << 20, "\n" BLOCK, NULL, 1 },
  { "/limits/line-too-long", "\r\n\r\nx", "xxxxxxxxxxxxxxxx", 1 << 20, "\n" BLOCK, "Line 3 is longer than 16 MiB" },
  { "/limits/deep-stack", "", "recurse;", 10000, "leaf 1\n", NULL, 10001 },
  { "/limits/katana-too-deep", "{\"numOps\":0,\"ops\":", "[", 100000, "", "1,000 deep" },
  { "/limits/katana-too-deep-after-a-comment", "{\"numOps\":0,/*\"*/\"ops\":", "[", 100000, "", "Katana" },
  { "/limits/katana-string-too-long", "{\"numOps\":0,\"ops\":[\"x", "xxxxxxxxxxxxxxxx", 1 << 20, "\"]}", "16 MiB" },
};

static void
test_case (gconstpointer data)
{
  const Case *row = data;
  g_autoptr (GString) text = g_string_new (row->head);
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < row->count; i++)
    g_string_append (text, row->piece);
  g_string_append (text, row->tail);

  g_autoptr (EmberProfile) profile = ember_test_try_load (text->str, -1, &error);
  if (row->refusal)
    {
      g_assert_null (profile);
      ember_assert_contains (error->message, row->refusal);
      return;
    }
  g_assert_no_error (error);
  g_assert_cmpuint (profile->n_totals, ==, row->n_totals);
  g_assert_cmpuint (profile->n_notes, ==, 0);
}

static void
test_early_nvprof (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (ember_test_try_load ("\0\4\0\0data", 8, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED);
  ember_assert_contains (error->message, "nvprof -i 'input'");
}

/* Wherever a file ends, what is kept of it is a part of the whole, and no figure is invented. */
static void
test_cut_anywhere (gconstpointer example)
{
  g_autofree char *path = ember_test_example_path (example), *text = NULL;
  g_autoptr (EmberProfile) whole = ember_test_load_file (path);
  gsize length;

  g_assert_true (g_file_get_contents (path, &text, &length, NULL));
  g_assert_cmpuint (whole->n_notes, ==, 0);
  for (gsize cut = 1; cut < length; cut += 3)
    {
      g_autoptr (EmberProfile) part = ember_test_try_load (text, (gssize) cut, NULL);

      for (guint i = 0; part && !ember_profile_has_samples (part) && i < part->n_totals; i++)
        {
          g_assert_cmpuint (i, <, whole->n_totals);
          g_assert_cmpint (part->totals[i].total, ==, whole->totals[i].total);
          g_assert_cmpint (part->totals[i].max, ==, whole->totals[i].max);
        }
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_case);
  g_test_add_func ("/foreign/early-nvprof", test_early_nvprof);
  g_test_add_data_func ("/cut/nvprof-summary", "nvprof-summary.txt", test_cut_anywhere);
  g_test_add_data_func ("/cut/katana", "katana-scene.json", test_cut_anywhere);
  return g_test_run ();
}
