/* EmberNesting agrees with a walk up the parents, in whatever order the stacks of a file branch. */
#include "ember-test.h"
#include "query/ember-nesting.h"

static EmberProfile *
load_random_stacks (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint line = 0; line < 300; line++)
    {
      for (int depth = g_test_rand_int_range (1, 12); depth > 0; depth--)
        g_string_append_printf (text, "f%d;", g_test_rand_int_range (0, 4));
      g_string_append (text, "leaf 1\n");
    }
  return ember_test_load (text->str);
}

static void
test_against_walking (void)
{
  g_autoptr (EmberProfile) profile = load_random_stacks ();
  g_autoptr (EmberNesting) nesting = ember_nesting_new (profile);
  g_autofree gboolean *is_matched = g_new0 (gboolean, profile->n_totals);
  const EmberTotal *totals = profile->totals;

  for (guint i = 0; i < profile->n_totals; i++)
    {
      const EmberItem item = ember_item_of_total (profile, i);
      gboolean is_outermost = TRUE;

      is_matched[i] = g_test_rand_bit ();
      for (guint32 at = totals[i].parent; at != EMBER_NONE; at = totals[at].parent)
        is_outermost &= !is_matched[at] || totals[at].name != totals[i].name;
      if (is_matched[i])
        g_assert_cmpint (ember_nesting_enter (nesting, &item, totals[i].name), ==, is_outermost);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/nesting/against-walking", test_against_walking);
  return g_test_run ();
}
