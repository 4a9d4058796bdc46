/* What is particular to Katana in comparisons and tables. The profiles are synthetic. */
#include "ember-test.h"

#define OP(id, node, seconds, memory)                                                                                  \
  "{\"opId\": " #id ", \"opType\": \"T\", \"nodeName\": \"" node "\", \"cpuTime\": " #seconds                          \
  ", \"memoryUsed\": " #memory "}"
#define LINKS "link_link_link_link_link_link_link_link_link_link_"
#define CHAIN "first_" LINKS LINKS "last"

static void
test_memory (void)
{
  g_autofree char *before = ember_test_write ("a.json", "{\"ops\": [" OP (1, "slow", 1, 1024) "," OP (
                                                            2, "big", 1, 1024) "," OP (3, "less", 1, 2048) "]}"),
                  *after = ember_test_write ("b.json", "{\"ops\": [" OP (1, "slow", 9, 1024) "," OP (
                                                           2, "big", 1, 4096) "," OP (3, "less", 1, 1024) "]}");
  g_auto (EmberRunResult) by_memory =
      ember_test_cli (NULL, "compare", before, after, "--group-by", "nodeName", "--sort-by", "memoryUsed", "--format",
                      "csv", "--columns", "nodeName,contribution", NULL);
  g_auto (EmberRunResult) back = ember_test_cli (NULL, "compare", after, before, NULL);
  g_auto (EmberRunResult) same = ember_test_cli (NULL, "compare", after, after, NULL);

  g_assert_cmpstr (by_memory.out, ==, "nodeName,contribution\nbig,0.75\nless,0.25\nslow,0\n");
  ember_assert_contains (by_memory.err, "Memory grew by 2.00 KiB, most in “big” (+3.00 KiB)\n");
  ember_assert_contains (back.out, "Memory fell by 2.00 KiB, most in “big” (-3.00 KiB)\n");
  g_assert_null (strstr (same.out, "most in"));
}

static void
test_chains (void)
{
  g_autofree char *path = ember_test_write ("a.json", "{\"ops\": [" OP (1, CHAIN, 1, 1) "]}");

  for (const char *const *command = (const char *[]){ "summary", "hotspots", "compare", NULL }; *command; command++)
    {
      const char *other = g_str_equal (*command, "compare") ? path : NULL;
      g_auto (EmberRunResult) text = ember_test_cli (NULL, *command, path, other, NULL);
      g_auto (EmberRunResult) json = ember_test_cli (NULL, *command, "--format", "json", path, other, NULL);

      ember_assert_contains (text.out, "first_link_link_link_link_link…");
      ember_assert_contains (text.out, "link_last");
      ember_assert_contains (json.out, CHAIN);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/katana/memory", test_memory);
  g_test_add_func ("/katana/chains", test_chains);
  return g_test_run ();
}
