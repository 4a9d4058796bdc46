/* Call trees, and the flame graph's geometry. */
#include "ember-test-sketch.h"
#include "render/ember-flame.h"

typedef struct
{
  const char *name, *sketch;
  EmberTreeFlags flags;
  const char *tree;
} Case;

#define SCENE                                                                                                          \
  "{\"ops\": [" EMBER_TEST_OP (1, "a", "Merge", 0.000000005, 100) ", " EMBER_TEST_OP (                                 \
      2, "a", "Prune", 0.000000002, 700) ", " EMBER_TEST_OP (3, "b", "Merge", 0.000000001, 900) "]}"

static const Case cases[] = {
  { "/tree/merged-by-path", "op 0 10 a|op 1 2 b|op 4 3 b|op 20 30 b", 0, "b 30, a 10 (b 5)" },
  { "/tree/recursion", "op 0 10 a|op 1 8 a|op 2 6 a", 0, "a 10 (a 8 (a 6))" },
  { "/tree/recursion-bottom-up", "op 0 10 a|op 1 8 a|op 2 6 a", EMBER_TREE_BOTTOM_UP, "a 10 (a 8 (a 6))" },
  { "/tree/bottom-up", "op 0 10 a|op 1 6 x|op 20 10 b|op 21 9 x", EMBER_TREE_BOTTOM_UP, "x 15 (b 9, a 6), a 4, b 1" },
  { "/tree/gpu-work-under-its-operator",
    "[{\"ph\":\"X\",\"cat\":\"cpu_op\",\"name\":\"conv\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":0.01},"
    "{\"ph\":\"X\",\"cat\":\"cuda_runtime\",\"name\":\"launch\",\"pid\":1,\"tid\":1,\"ts\":1.002,\"dur\":0.003,\"args\":{\"correlation\":4}},"
    "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"gemm\",\"pid\":0,\"tid\":7,\"ts\":2,\"dur\":0.1,\"args\":{\"correlation\":4,\"device\":0,\"stream\":7}}]",
    0, "conv 110 (gemm 100, launch 3)" },
  { "/tree/summary-by-kind", "sum kernel 3 50 a|sum kernel 1 70 b|sum api 2 9 c", 0,
    "kernel 120 (b 70, a 50), api 9 (c 9)" },
  { "/tree/folded", "#main;a 2\nmain;b 5\nmain 1\n", 0, "main 8 (b 5, a 2)" },
  { "/tree/katana-by-time", SCENE, 0, "Group 8 (a 7 (Merge (op1) 5, Prune (op2) 2), b 1 (Merge (op3) 1))" },
  { "/tree/katana-by-memory", SCENE, EMBER_TREE_BY_MEMORY,
    "Group 1700 (b 900 (Merge (op3) 900), a 800 (Prune (op2) 700, Merge (op1) 100))" },
};

static EmberCallTree *
grow (const char *sketch, EmberTreeFlags flags)
{
  g_autoptr (EmberProfile) profile = ember_test_sketch (sketch);

  return ember_call_tree_new (profile, &EMBER_FILTER_INIT, flags, NULL);
}

static void
dump_children (const EmberCallTree *tree, guint32 parent, GString *text)
{
  for (guint32 node = tree->nodes[parent].first_child; node != EMBER_NONE; node = tree->nodes[node].next_sibling)
    {
      g_string_append_printf (text, "%s %.0f", ember_call_tree_name (tree, node), tree->nodes[node].total[0]);
      if (tree->nodes[node].first_child != EMBER_NONE)
        {
          dump_children (tree, node, g_string_append (text, " ("));
          g_string_append_c (text, ')');
        }
      g_string_append (text, tree->nodes[node].next_sibling != EMBER_NONE ? ", " : "");
    }
}

static void
test_case (gconstpointer data)
{
  const Case *row = data;
  g_autoptr (EmberCallTree) tree = grow (row->sketch, row->flags);
  g_autoptr (GString) text = g_string_new (NULL);

  dump_children (tree, 0, text);
  g_assert_cmpstr (text->str, ==, row->tree);
}

static void
test_range (void)
{
  g_autoptr (EmberProfile) profile = ember_test_sketch ("op 0 100 a|op 10 30 b|op 70 10 c");
  g_autoptr (EmberCallTree) tree =
      ember_call_tree_new (profile, &(EmberFilter){ .kinds = EMBER_KINDS_DEFAULT, .range = { 30, 60 } }, 0, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  dump_children (tree, 0, text);
  g_assert_cmpstr (text->str, ==, "a 30 (b 10)");
}

static void
test_deep (void)
{
  enum
  {
    DEPTH = 10000
  };
  g_autoptr (GString) sketch = g_string_new (NULL);

  for (guint i = 0; i < DEPTH; i++)
    g_string_append_printf (sketch, "%sop %u %u %s", i ? "|" : "", i, 2 * (DEPTH - i), i % 2 ? "odd" : "even");
  for (EmberTreeFlags flags = 0; flags <= EMBER_TREE_BOTTOM_UP; flags++)
    {
      g_autoptr (EmberCallTree) tree = grow (sketch->str, flags);
      double share = 0;

      g_assert_cmpfloat (tree->nodes[0].total[0], ==, 2 * DEPTH);
      g_assert_true (flags || tree->depth == DEPTH);
      g_free (ember_call_tree_search (tree, "EVEN", &share));
      g_assert_cmpfloat_with_epsilon (share, 1, 1e-9);
    }
}

/* In a real trace, both ways up: the whole is the same, children lie inside their parent, and each is hit where it is
 * drawn. */
static void
test_geometry (void)
{
  g_autofree char *path = ember_test_example_path ("train-base.json.gz");
  g_autoptr (EmberProfile) profile = ember_test_load_file (path);
  double wholes[2];

  for (EmberTreeFlags flags = 0; flags <= EMBER_TREE_BOTTOM_UP; flags++)
    {
      g_autoptr (EmberCallTree) tree = ember_call_tree_new (profile, &EMBER_FILTER_INIT, flags, NULL);
      const EmberFlame flame = { tree, 1000, 16, .focused = EMBER_NONE };

      wholes[flags] = tree->nodes[0].total[0];
      for (guint32 node = 1; node < tree->n_nodes; node++)
        {
          EmberRect place = ember_flame_locate (&flame, node),
                    parent = ember_flame_locate (&flame, tree->nodes[node].parent);
          if (place.width < 2)
            continue;

          g_assert_cmpfloat (place.x, >=, parent.x - 1e-6);
          g_assert_cmpfloat (place.x + place.width, <=, parent.x + parent.width + 1e-6);
          g_assert_cmpuint (ember_flame_hit (&flame, place.x + place.width / 2, place.y + place.height / 2), ==, node);
          g_assert_cmpfloat_with_epsilon (
              ember_flame_locate (&(EmberFlame){ tree, 1000, 16, .zoomed = node }, node).width,
              ember_flame_locate (&flame, 0).width, 1e-6);
        }
    }
  g_assert_cmpfloat (wholes[0], >, 0);
  g_assert_cmpfloat (wholes[0], ==, wholes[1]);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_case);
  g_test_add_func ("/tree/clipped-to-a-range", test_range);
  g_test_add_func ("/tree/deep", test_deep);
  g_test_add_func ("/tree/geometry", test_geometry);
  return g_test_run ();
}
