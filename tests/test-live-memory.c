/* `emberline-cli memory`, its flame bars, and memory in a comparison. All inputs are synthetic. */
#include "analysis/memory/ember-memory-tree.h"
#include "ember-test-allocations.h"
#include "ember-test-commands.h"

static const char trace[] = EMBER_TEST_ALLOCATIONS (500, 1700), grown[] = EMBER_TEST_ALLOCATIONS (900, 2100);

static const char old_trace[] =
    "{'traceEvents':[{'ph':'i','name':'[memory]','pid':9,'tid':9,'ts':1,'args':{'Device Type':0,'Device Id':-1,'Bytes':40}},"
    "{'ph':'i','name':'[memory]','pid':9,'tid':9,'ts':2,'args':{'Device Type':0,'Device Id':-1,'Bytes':-8}}]}";

/* A block from before the recording is freed first. The last block is pinned, and so the host's. */
static const char nsight[] =
    "CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value); INSERT INTO StringIds VALUES (1, 'cudaMalloc_v3020');"
    "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, correlationId, globalTid, nameId);"
    "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (20, 30, 1, 16777221, 1), (60, 70, 2, 16777221, 1);"
    "CREATE TABLE NVTX_EVENTS (start, end, eventType, globalTid, text); INSERT INTO NVTX_EVENTS VALUES (10, 40, 59, 16777221, 'load');"
    "CREATE TABLE CUDA_GPU_MEMORY_USAGE_EVENTS (start, globalPid, deviceId, address, bytes, memKind, memoryOperationType, correlationId);"
    "INSERT INTO CUDA_GPU_MEMORY_USAGE_EVENTS VALUES (15, 16777216, 0, 900, 999, 2, 1, 8), (25, 16777216, 0, 100, 64, 2, 0, 1),"
    " (65, 16777216, 0, 200, 16, 2, 0, 2), (80, 16777216, 0, 100, 64, 2, 1, 3), (90, 16777216, 0, 300, 8, 1, 0, 4);";

static const EmberCommandCase cases[] = {
  { "/live-memory/outermost-operator", trace, "memory --columns=device,operator,blocks,bytes",
    "0,aten::add,1,500\n0,aten::linear,1,300\n" },
  { "/live-memory/devices", trace, "memory --format=json",
    "~\"peak\": 1700, \"peak_ns\": 45000, \"reserved\": 4000, \"before_trace\": 1000, \"earlier_bytes\": 900, \"live_blocks\": 2, \"live_bytes\": 800" },
  { "/live-memory/at", trace, "memory --at=20us --columns=operator,blocks,bytes", "aten::linear,2,500\n" },
  { "/live-memory/at-the-start", trace, "memory --at=1us --format=json", "~\"peak\": 1000" },
  { "/live-memory/in-range", trace, "memory --from=26us --to=40us --format=json", "~\"peak\": 1300" },
  { "/live-memory/by-module", trace, "memory --group-by=module,range --columns=module,range,bytes",
    ",,500\nLinear_0,forward,300\n" },
  { "/live-memory/filter", trace, "memory --filter=linear --columns=bytes", "300\n" },
  { "/live-memory/other-device", trace, "memory --devices=1", "" },
  { "/live-memory/bad-time", trace, "memory --at=soon", "~--at takes a time" },
  { "/live-memory/no-addresses", old_trace, "memory --format=json",
    "~\"peak\": 40, \"peak_ns\": 0, \"reserved\": null, \"before_trace\": null" },
  { "/live-memory/nsight", nsight, "memory --columns=device,range,bytes", "0,load,64\n0,,16\n,,8\n" },
  { "/live-memory/nsight-peak", nsight, "memory --format=json",
    "~\"peak\": 80, \"peak_ns\": 55, \"reserved\": null, \"before_trace\": null" },
  { "/live-memory/none", "a;b 1\n", "memory", "~profile_memory=True" },
};

static void
test_tree (void)
{
  g_autofree char *path = ember_test_write_input ("trace.json", trace);
  g_autoptr (EmberProfile) profile = ember_test_load_file (path);
  const EmberSnapshot peak = ember_pool_find_peak (ember_get_pools (profile)->pdata[0], EMBER_ALL_TIME);
  g_autoptr (EmberCallTree) tree = ember_snapshot_make_tree (profile, &peak);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 i = 0; i < tree->n_nodes; i++)
    g_string_append_printf (text, "%u %s %.0f|", tree->nodes[i].depth, ember_call_tree_name (tree, i),
                            tree->nodes[i].total[0]);
  g_assert_cmpstr (
      text->str, ==,
      "0 All 1700|1 From before the trace 900|1 forward 300|2 Linear 300|3 aten::linear 300|1 aten::add 500|");
  g_assert_nonnull (peak.pool->counter);
}

static void
test_comparison (void)
{
  g_autofree char *base = ember_test_write_input ("base.json", trace),
                  *new = ember_test_write_input ("new.json", grown);
  g_auto (EmberRunResult) changed = ember_test_cli (NULL, "compare", base, new, "--format=json", NULL);
  g_auto (EmberRunResult) same = ember_test_cli (NULL, "compare", base, base, NULL);

  ember_assert_contains (changed.out, "Peak memory grew by 400 B; “aten::add” grew most, by 400 B");
  ember_assert_contains (changed.out, "\"base_bytes\": 500, \"new_bytes\": 900, \"delta_bytes\": 400");
  g_assert_null (strstr (same.out, "eak"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_command_cases (cases, G_N_ELEMENTS (cases));
  g_test_add_func ("/live-memory/tree", test_tree);
  g_test_add_func ("/live-memory/comparison", test_comparison);
  return g_test_run ();
}
