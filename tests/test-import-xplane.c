/* XPlane files, all synthetic. ember-test-wire.h explains the notation, and ember-xplane*.c the field numbers. */
#include "ember-test-wire.h"

#define EVENT(type, offset, duration, stats) " 4{1:" #type " 2:" #offset " 3:" #duration " " stats "}"
#define TYPE(id, fields) " 4{1:" #id " 2{" fields "}}"
#define STAT(id, name) " 5{1:" #id " 2{2'" name "'}}"
#define STATS                                                                                                          \
  STAT (1, "correlation_id")                                                                                           \
  STAT (2, "kernel_details") STAT (3, "memcpy_details") STAT (4, "hlo_op") STAT (5, "step_num")

#define TENSORFLOW                                                                                                     \
  "1{2'/host:CPU' 3{1:9 2'main/9' 3:1000" EVENT (1, 0, 90000, "4{1:5 4:12}") EVENT (2, 10000, 30000, "")               \
      EVENT (3, 20000, 5000, "4{1:1 4:7} 4{1:2 5'regs:17179869185'}")                                                  \
          EVENT (4, 50000, 5000, "4{1:1 4:8} 4{1:3 5'size:0 async:1'}") " 4{1:5 2:60000}}" TYPE (1, "2'train'")        \
              TYPE (2, "2'dense/x:MatMul' 4'MatMul'") TYPE (3, "2'gemm'") TYPE (4, "2'MemcpyD2H'") TYPE (5, "2'note'") \
                  STATS                                                                                                \
      "}"                                                                                                              \
      "1{2'/device:GPU:1' 3{1:7 2'Stream #7(Compute)' 3:1030" EVENT (1, 0, 20000, "4{1:1 4:7} 4{1:2 7:6}") EVENT (     \
          2, 30000, 10000,                                                                                             \
          "4{1:1 4:8} 4{1:3 5'size:64 dest:0'} 4{1:4 5'copy.3'}") "}"                                                  \
                                                                  " 3{1:-5 2'XLA Ops' 3:1030" EVENT (                  \
                                                                      3, 0, 20000,                                     \
                                                                      "") "}" TYPE (1,                                 \
                                                                                    "2'gemm'") TYPE (2,                \
                                                                                                     "2'MemcpyD2H'")   \
                                                                      TYPE (3, "2'dot.1'") STATS STAT (                \
                                                                          6,                                           \
                                                                          " regs:38 shm:16 grid:160,1,1 block:32,4,1") "} 4'worker-0'"

#define TPU                                                                                                            \
  "1{2'/host:metadata' 3{2'never read'" EVENT (                                                                        \
      1, 0, 1, "") "}}"                                                                                                \
                   "1{2'/device:TPU:0' 3{1:3 2'XLA Ops'" EVENT (1, 1400, 9000, "") EVENT (2, 1400, 1400, "")           \
                       EVENT (3, 2800, 7600, "") "}"                                                                   \
                                                 " 3{1:9 2'_counters_' 4{1:4 2:2000 4{1:6 2~2.5}}}" TYPE (             \
                                                     1, "2'%while = …' 4'while'")                                      \
                                                     TYPE (2, "2'%fusion.1 = f32[] …' 4'fusion.1' 5{1:6 4:99}")        \
                                                         TYPE (3, "2'all-reduce'") TYPE (4, "2'power'")                \
                                                             STAT (6, "flops")                                         \
                                                                 STAT (7, "device_type_string") " 6{1:7 5'TPU v9'}}"

#define HOST "1{2'/host:CPU' 3{1:9 2'main'" EVENT (1, 1000, 2000, "") "}" TYPE (1, "2'work'") "}"
#define HOST_DUMP "[/host:CPU / main]\n op work 0+2\n"

static const EmberImportCase cases[] = {
  { "/xplane/gpu", TENSORFLOW,
    "Host: worker-0\n[/host:CPU / main/9]\n range train 0+90 count=12\n  op MatMul 10+30\n   api gemm 20+5 corr=7 link=30\n"
    "  api MemcpyD2H 50+5 corr=8 link=60\n    mark note 60+0\n"
    "[GPU 1 / Stream #7(Compute)]\n kernel gemm 30+20 corr=7 grid=160x1x1 block=32x4x1 regs=38 ssmem=16 link=20\n"
    " memcpy MemcpyD2H 60+10 corr=8 bytes=64 link=50\n[GPU 1 / XLA Ops]\n overview dot.1 30+20\n" },
  { "/xplane/tpu", TPU,
    "[GPU 0: TPU v9 / XLA Ops]\n kernel fusion.1 0+2\n kernel all-reduce 2+7 communication\n"
    "[GPU 0: TPU v9 / XLA loops]\n overview while 0+9\n[GPU 0: TPU v9 / power] 1:2.5\n" },
  { "/xplane/rubbish-details",
    "1{2'/device:GPU:0' 3{1:1 2'Stream #1'" EVENT (
        1, 0, 1000, "4{1:2 5'regs:2191500840 static_shared:32462 dynamic_shared:8 grid:2,1,1'}") "}" TYPE (1, "2'k'")
        STATS "}",
    "[GPU 0 / Stream #1]\n kernel k 0+1 grid=2x1x1 dsmem=8\n" },
  { "/xplane/zeros-left-out", "1{2'/host:CPU' 3{2'main' 4{3:2000}} 4{2{2'work'}}}", HOST_DUMP },
  { "/xplane/summed-events", "1{2'/host:CPU' 3{2'main' 4{3:9000 5:3}} 4{2{2'work'}}}", "op work calls=3 total=9\n" },
  { "/xplane/handed-over",
    "1{2'/host:CPU' 3{1:1 2'a'" EVENT (1, 0, 2000, "4{1:1 3:5}") "} 3{1:2 2'b'" EVENT (
        2, 3000, 2000, "4{1:2 3:5}") "}" TYPE (1, "2'post'") TYPE (2, "2'run'") STAT (1, "_p") STAT (2, "_c") "}",
    "[/host:CPU / a]\n op post 0+2\n[/host:CPU / b]\n op run 3+2\nflow post > run\n" },
  { "/xplane/messages", HOST "3'Old driver' 3'12 events were dropped'",
    HOST_DUMP "note profiler-message x1: Old driver\nnote profiler-loss x1: 12 events were dropped\n" },
  { "/xplane/cut-before-the-names",
    HOST "<0a7f> 2'/device:GPU:0' <1a7f> 1:1 2'Stream #1'" EVENT (1, 1000, 5000, "") "<2210>",
    HOST_DUMP "[GPU 0 / Stream #1]\n kernel [unnamed] 0+5\nnote cut x1\n" },
  { "/xplane/damaged-line", HOST "1{2'/device:GPU:0' 3{<ff>}}", HOST_DUMP "note bad-event x1: /device:GPU:0\n" },
};

static char *
summarize (const char *wire, const char *field)
{
  g_autoptr (GString) bytes = ember_test_wire (wire);
  g_autofree char *path = ember_test_path ("run.xplane.pb");
  g_autofree char *columns = g_strconcat ("name,", field, NULL);

  g_assert_true (g_file_set_contents (path, bytes->str, (gssize) bytes->len, NULL));

  g_auto (EmberRunResult) result =
      ember_test_cli (NULL, "events", path, "--kind", "kernel,memcpy", "--columns", columns, "--format", "csv", NULL);
  g_assert_cmpint (result.status, ==, 0);
  g_string_assign (bytes, strchr (result.out, '\n') + 1);
  g_string_replace (bytes, "\r", "", 0);
  return g_strdup (bytes->str);
}

static void
test_fields (void)
{
  static const char *const rows[][3] = {
    { TENSORFLOW, "operator", "gemm,MatMul\nMemcpyD2H,copy.3\n" },
    { TENSORFLOW, "step", "gemm,12\nMemcpyD2H,12\n" },
    { TPU, "operator", "fusion.1,fusion.1\nall-reduce,all-reduce\n" },
    { TPU, "arg:flops", "fusion.1,99\nall-reduce,\n" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autofree char *table = summarize (rows[i][0], rows[i][1]);

      g_assert_cmpstr (table, ==, rows[i][2]);
    }
}

static void
test_calls_named_after_their_work (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_wire (TENSORFLOW);

  g_assert_cmpint (profile->tracks[0]->slices[2].purpose, ==, EMBER_PURPOSE_LAUNCH);
  g_assert_cmpint (profile->tracks[0]->slices[3].purpose, ==, EMBER_PURPOSE_ASYNC_COPY);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_wire_cases (cases, G_N_ELEMENTS (cases));
  g_test_add_func ("/xplane/fields", test_fields);
  g_test_add_func ("/xplane/calls-named-after-their-work", test_calls_named_after_their_work);
  return g_test_run ();
}
