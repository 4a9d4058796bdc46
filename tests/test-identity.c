/* Whose GPU, thread and correlation id is whose. */
#include "ember-test-events.h"

#define ON_GPU_0 ",'device':0"
#define LABEL(pid, text) "{'ph':'M','name':'process_labels','pid':" #pid ",'args':{'labels':'" text "'}},"
#define TWO_RANKS                                                                                                      \
  CALL (10, "go", 0, 1) WORK (11, "a", 2, 1, ON_GPU_0) CALL (20, "go", 1, 1) WORK (21, "b", 3, 1, ON_GPU_0)
#define FIRST_CALL " / Thread 2]\n api go 0+1000 corr=1 link=2000\n"
#define FIRST_WORK "GPU 0 / Stream 7]\n kernel a 2000+1000 corr=1 link=0\n"
#define SECOND_CALL " / Thread 2]\n api go 1000+1000 corr=1 link=3000\n"
#define SECOND_WORK "GPU 0 / Stream 7]\n kernel b 3000+1000 corr=1 link=1000\n"

/* clang-format off */
static const EmberImportCase cases[] = {
  { "/identity/ranks/by-name",
    TRACE (TWO_RANKS PROCESS (10, "RANK 0 - CPU") PROCESS (11, "RANK 0 - GPU") PROCESS (20, "RANK 1 - CPU") PROCESS (21, "RANK 1 - GPU")),
    "[Rank 0 · CPU" FIRST_CALL "[Rank 0 · " FIRST_WORK "[Rank 1 · CPU" SECOND_CALL "[Rank 1 · " SECOND_WORK },
  { "/identity/ranks/by-pid",
    TRACE (CALL ("[TP00] 9", "go", 0, 1) WORK ("[TP00] 0", "a", 2, 1, "") CALL ("[TP01] 9", "go", 1, 1) WORK ("[TP01] 0", "b", 3, 1, "")),
    "[Rank 0 · Process 9" FIRST_CALL "[Rank 0 · " FIRST_WORK "[Rank 1 · Process 9" SECOND_CALL "[Rank 1 · " SECOND_WORK },
  { "/identity/ranks/by-argument-in-order-of-number",
    TRACE (WORK (5, "a", 0, 1, ",'device':3,'rank':10") WORK (6, "b", 0, 1, ",'device':3,'rank':2")),
    "[Rank 2 · GPU 3 / Stream 7]\n kernel b 0+1000 corr=1\n[Rank 10 · GPU 3 / Stream 7]\n kernel a 0+1000 corr=1\n" },
  { "/identity/hosts/by-tag",
    TRACE (CALL ("[east] 9", "go", 0, 1) WORK ("[east] 0", "a", 2, 1, "") CALL ("[west] 9", "go", 1, 1) WORK ("[west] 0", "b", 3, 1, "")),
    "[east · Process 9" FIRST_CALL "[east · " FIRST_WORK "[west · Process 9" SECOND_CALL "[west · " SECOND_WORK },
  { "/identity/hosts/by-repeated-ids", TRACE (TWO_RANKS),
    "[pid 10 · Process 10" FIRST_CALL "[pid 10 · " FIRST_WORK "[pid 20 · Process 20" SECOND_CALL "[pid 20 · " SECOND_WORK },
  { "/identity/hosts/export-of-version-1",
    TRACE (CALL (10, "go", 0, 1) WORK (11, "a", 2, 1, ON_GPU_0) PROCESS (10, "python · 1: a.json") PROCESS (11, "GPU 0 · 1: a.json")
           CALL (20, "go", 1, 1) WORK (21, "b", 3, 1, ON_GPU_0) PROCESS (20, "python · 2: b.json") PROCESS (21, "GPU 0 · 2: b.json")),
    "[1: a.json · python" FIRST_CALL "[1: a.json · " FIRST_WORK "[2: b.json · python" SECOND_CALL "[2: b.json · " SECOND_WORK },

  { "/identity/low-pid/operators",
    TRACE (ON (1, 2, "op", 0, 1, ",'cat':'cpu_op'") ON (0, 7, "k", 1, 1, ",'cat':'kernel'") LABEL (1, "CPU") LABEL (0, "GPU 0") LABEL (1, "GPU 1")),
    MAIN " op op 0+1000\n[GPU 0 / Stream 7]\n kernel k 1000+1000\n" },
  { "/identity/low-pid/calls-alone", TRACE (CALL (1, "go", 0, 1) WORK (0, "a", 2, 1, "") LABEL (0, "GPU 0") LABEL (1, "GPU 1")),
    "[Process 1" FIRST_CALL "[" FIRST_WORK },
  { "/identity/low-pid/that-of-its-gpu", TRACE (CALL (0, "go", 0, 1) WORK (0, "a", 2, 1, "") LABEL (0, "GPU 0")),
    "[Process 0" FIRST_CALL "[" FIRST_WORK },

  { "/identity/correlation/64-bits",
    TRACE (CALL (1, "go", 0, 5) CALL (1, "go", 1, 4294967301) WORK (0, "wide", 2, 4294967301, "") WORK (0, "narrow", 3, 5, "")),
    MAIN " api go 0+1000 corr=5 link=3000\n api go 1000+1000 corr=4294967301 link=2000\n"
    "[GPU 0 / Stream 7]\n kernel wide 2000+1000 corr=4294967301 link=1000\n kernel narrow 3000+1000 corr=5 link=0\n" },

  { "/identity/properties/only-gpu-of-rocm",
    "{'deviceProperties':[{'id':0,'name':'Toy'}],'traceEvents':"
    TRACE (WORK (2, "k", 0, 1, ",'device':2") EVENT ("i", "[memory]", 0, ",'args':{'Total Allocated':8,'Device Type':1,'Device Id':0}")) "}",
    MAIN " mark [memory] 0+0\n[GPU 2: Toy / Stream 7]\n kernel k 0+1000 corr=1\n[GPU 2: Toy / Allocated memory] 0:8\n" },
  { "/identity/properties/not-guessed",
    "{'deviceProperties':[{'id':0,'name':'Small'},{'id':1,'name':'Large'}],'traceEvents':" TRACE (WORK (2, "k", 0, 1, "")) "}",
    "[GPU 2 / Stream 7]\n kernel k 0+1000 corr=1\n" },
};
/* clang-format on */

static EmberProfile *
load (const char *trace)
{
  g_autofree char *text = ember_test_requote (trace);

  return ember_test_load (text);
}

static void
test_threads_of_one_name (void)
{
  g_autoptr (EmberProfile) profile =
      load (TRACE (THREAD (1, 5, "worker") THREAD (1, 6, "worker") ON (1, 5, "a", 0, 1, "") ON (1, 6, "a", 0, 1, "")));

  g_assert_cmpuint (profile->n_tracks, ==, 2);
  g_assert_cmpint (profile->tracks[0]->thread, ==, 5);
  g_assert_cmpint (profile->tracks[1]->thread, ==, 6);
}

/* clang-format off */
static const struct
{
  const char *trace, *labels;
} namesakes[] = {
  { TRACE (THREAD (1, 5, "worker") THREAD (1, 6, "worker") THREAD (1, 7, "writer")
           ON (1, 5, "a", 0, 1, "") ON (1, 6, "a", 0, 1, "") ON (1, 7, "a", 0, 1, "")),
    "worker (pid 1 · tid 5);worker (pid 1 · tid 6);writer;" },
  { TRACE (ON (1, 5, "a", 0, 1, "") ON (2, 5, "a", 0, 1, "")), "Thread 5 (pid 1 · tid 5);Thread 5 (pid 2 · tid 5);" },
  { TRACE (THREAD (1, 'x', "worker") THREAD (1, 'y', "worker") ON (1, 'x', "a", 0, 1, "") ON (1, 'y', "a", 0, 1, "")),
    "worker (pid 1);worker (pid 1) #2;" },
};
/* clang-format on */

static void
test_namesakes_have_labels (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (namesakes); i++)
    {
      g_autoptr (EmberProfile) profile = load (namesakes[i].trace);
      g_autoptr (GString) labels = g_string_new (NULL);

      for (guint t = 0; t < profile->n_tracks; t++)
        g_string_append_printf (labels, "%s;", ember_profile_string (profile, profile->tracks[t]->label));
      g_assert_cmpstr (labels->str, ==, namesakes[i].labels);
    }
}

static void
test_launch_knows_all_its_work (void)
{
  static const char *const expected[] = { "first", "second", "third" };
  g_autoptr (EmberProfile) profile = load (TRACE (CALL (1, "cudaGraphLaunch", 0, 1) WORK (0, "third", 4, 1, "") WORK (
      0, "first", 2, 1, "") WORK (0, "other", 5, 2, "") WORK (0, "second", 3, 1, ",'stream':9")));
  g_autoptr (GArray) launched = ember_profile_list_launched (profile, 0);

  g_assert_cmpuint (launched->len, ==, G_N_ELEMENTS (expected));
  for (guint i = 0; i < launched->len; i++)
    {
      const EmberSlice *work = ember_profile_slice (profile, g_array_index (launched, guint32, i));

      g_assert_cmpstr (ember_profile_name (profile, work->name), ==, expected[i]);
      g_assert_cmpuint (work->link, ==, 0);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_trace_cases (cases, G_N_ELEMENTS (cases));
  g_test_add_func ("/identity/threads-of-one-name", test_threads_of_one_name);
  g_test_add_func ("/identity/namesakes-have-labels", test_namesakes_have_labels);
  g_test_add_func ("/identity/launch-knows-all-its-work", test_launch_knows_all_its_work);
  return g_test_run ();
}
