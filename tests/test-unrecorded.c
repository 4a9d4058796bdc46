/* A launch with no record on the GPU is a loss, unless something explains it. */
#include "ember-test-events.h"

#define LAUNCH(ts, id) CALL (1, "cudaLaunchKernel", ts, id)
#define RECORDED(ts, id) LAUNCH (ts, id) WORK (0, "k", ts, id, "")
#define SYNC(ts) CALL (1, "cudaDeviceSynchronize", ts, 90)
#define BEGIN(ts) CALL (1, "cudaStreamBeginCapture", ts, 91)
#define END(ts) CALL (1, "cudaStreamEndCapture", ts, 92)
#define TWO_RANKS PROCESS (1, "rank 0: a") PROCESS (0, "rank 0: b") PROCESS (3, "rank 1: a") PROCESS (4, "rank 1: b")
#define OTHER_RECORDED(ts, id) CALL (3, "cudaLaunchKernel", ts, id) WORK (4, "k", ts, id, "")

typedef struct
{
  const char *name, *events;
  guint64 n_missing;
} Case;

/* clang-format off */
static const Case cases[] = {
  { "/unrecorded/none", RECORDED (10, 1) RECORDED (20, 2) SYNC (30), 0 },
  { "/unrecorded/at-the-start", LAUNCH (10, 1) LAUNCH (20, 2) RECORDED (30, 3), 2 },
  { "/unrecorded/in-the-middle", RECORDED (10, 1) LAUNCH (20, 2) RECORDED (30, 3), 1 },
  { "/unrecorded/all", LAUNCH (10, 1) LAUNCH (20, 2), 2 },
  { "/unrecorded/graph", CALL (1, "cudaGraphLaunch", 10, 1) RECORDED (20, 2), 1 },
  { "/unrecorded/end/excused", RECORDED (10, 1) SYNC (15) LAUNCH (20, 2) LAUNCH (30, 3), 0 },
  { "/unrecorded/end/waited-for", RECORDED (10, 1) LAUNCH (20, 2) SYNC (25) LAUNCH (30, 3), 1 },
  { "/unrecorded/end/a-small-remainder",
    RECORDED (1, 1) RECORDED (2, 2) RECORDED (3, 3) RECORDED (4, 4) RECORDED (5, 5) RECORDED (6, 6) RECORDED (7, 7)
    RECORDED (8, 8) RECORDED (9, 9) LAUNCH (20, 10) SYNC (25), 0 },
  { "/unrecorded/end/wait-may-be-for-another-gpu", RECORDED (10, 1) WORK (5, "k", 11, 8, "") LAUNCH (20, 2) SYNC (25), 0 },
  { "/unrecorded/end/behind-a-backlog",
    LAUNCH (10, 1) WORK (0, "k", 50, 1, "") LAUNCH (20, 2) LAUNCH (30, 3) WORK (0, "k", 32, 3, ",'stream':8"), 0 },
  { "/unrecorded/capture/whole", BEGIN (5) LAUNCH (10, 1) END (15) LAUNCH (20, 2) RECORDED (30, 3) SYNC (40), 1 },
  { "/unrecorded/capture/begun-earlier", LAUNCH (10, 1) END (15) RECORDED (30, 3), 0 },
  { "/unrecorded/driver-call-has-the-work",
    ON (1, 2, "cudaLaunchKernel", 9, 3, ",'cat':'cuda_runtime','args':{'correlation':1}") CALL (1, "cuLaunchKernel", 10, 2)
    WORK (0, "k", 15, 2, "") RECORDED (20, 3), 0 },
  { "/unrecorded/kernel-with-no-id", LAUNCH (10, 1) ON (0, 7, "k", 12, 1, ",'cat':'kernel'") RECORDED (20, 2), 0 },
  { "/unrecorded/kernel-with-no-time", LAUNCH (10, 1) "{'ph':'X','cat':'kernel','name':'k','pid':0,'tid':7,'dur':1}," RECORDED (20, 2), 0 },
  { "/unrecorded/range-profiler/all-measured", LAUNCH (10, 1) ON (0, 0, "k", 12, 5, ",'cat':'cuda_profiler_range'"), 0 },
  { "/unrecorded/range-profiler/one-dropped",
    LAUNCH (10, 1) LAUNCH (20, 2) ON (0, 0, "k", 12, 5, ",'cat':'cuda_profiler_range'"), 1 },
  { "/unrecorded/ranks/each-has-its-end", TWO_RANKS RECORDED (10, 1) LAUNCH (20, 2) OTHER_RECORDED (30, 1), 0 },
  { "/unrecorded/ranks/each-has-its-captures",
    TWO_RANKS BEGIN (5) END (15) CALL (3, "cudaLaunchKernel", 10, 1) OTHER_RECORDED (30, 2), 1 },
};
/* clang-format on */

static void
test_case (gconstpointer data)
{
  const Case *row = data;
  g_autofree char *text = g_strdelimit (g_strdup_printf (TRACE ("%s"), row->events), "'", '"');
  g_autoptr (EmberProfile) profile = ember_test_load (text);
  guint64 n_missing = 0;

  for (guint i = 0; i < profile->n_notes; i++)
    n_missing += profile->notes[i].kind == EMBER_NOTE_MISSING_GPU_WORK ? profile->notes[i].count : 0;
  g_assert_cmpuint (n_missing, ==, row->n_missing);
  g_assert_cmpint (ember_profile_lost_data (profile), ==, row->n_missing > 0);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_case);
  return g_test_run ();
}
