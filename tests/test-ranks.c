/* Digests, what each producer says of a collective, and the commands that take a job. */
#include "analysis/ranks/ember-path-waits.h"
#include "analysis/ranks/ember-profile-ranks.h"
#include "analysis/ranks/ember-ranks-words.h"
#include "base/ember-error.h"
#include "ember-test-commands.h"
#include "ember-test-ranks.h"

#include <glib/gstdio.h>

static const EmberTestJob slow = { 1, 4, .n_steps = 4, EMBER_TEST_SLOW_INPUT, 2 };

/* Quotes are written as apostrophes. A call lasts from 10 µs to 110 µs on the first of four ranks, and from 90 µs on
 * the others. */
typedef struct
{
  const char *name;
  const char *range, *range_args; /* around the launch */
  const char *kernel, *kernel_args;
  const char *row; /* kind, bytes, transfer, bus bandwidth */
} Spelling;

static const Spelling spellings[] = {
  { "arguments", "x", "", "ncclDevKernel_Generic",
    ",'Collective name':'allreduce','In msg nelems':5000,'dtype':'Float','Group size':4",
    "all_reduce,20000,20000,1.5" },
  { "gather-by-output", "x", "", "ncclDevKernel_Generic",
    ",'Collective name':'_allgather_base','In msg nelems':2500,'Out msg nelems':10000,'dtype':'BFloat16'",
    "all_gather,20000,20000,0.75" },
  { "scatter-by-input", "x", "", "ncclDevKernel_Generic",
    ",'Collective name':'_reduce_scatter_base','In msg nelems':2500,'Out msg nelems':625,'dtype':'Long'",
    "reduce_scatter,20000,20000,0.75" },
  { "old-all-to-all", "nccl:all_to_all", "'Input Dims':[[50,100]],'Input type':['float']", "ncclKernel_SendRecv_RING",
    "", "all_to_all,20000,20000,0.75" },
  { "old-gather", "nccl:_all_gather_base", "'Input Dims':[[5000]],'Input type':['signed char']",
    "ncclKernel_SendRecv_RING", "", "all_gather,20000,20000,0.75" },
  { "nvtx", "ncclAllReduce", "'Message size [bytes]':20000,'No. of ranks':4", "ncclDevKernel_AllReduce_Sum", "",
    "all_reduce,20000,20000,1.5" },
  { "kernel-alone", "x", "", "ncclAllReduceRingLLKernel_sum_f32", "", "all_reduce,,20000," },
  { "broadcast", "nccl:broadcast", "'Input Dims':[[5000]],'Input type':['int']", "ncclKernel_Broadcast", "",
    "broadcast,20000,20000,1" },
  { "send", "nccl:send 0->1", "", "ncclKernel_SendRecv_RING", "", NULL },
};

static void
test_spelling (gconstpointer data)
{
  const Spelling *row = data;
  g_autoptr (GString) trace = g_string_new ("[");

  for (int rank = 0; rank < 4; rank++)
    g_string_append_printf (
        trace,
        "%s{'ph':'X','cat':'user_annotation','name':'%s','pid':10%d,'tid':1,'ts':1,'dur':5,'args':{%s}},"
        "{'ph':'X','cat':'cuda_runtime','name':'cudaLaunchKernel','pid':10%d,'tid':1,'ts':2,'dur':2,'args':{'correlation':1%d,'rank':%d}},"
        "{'ph':'X','cat':'kernel','name':'%s','pid':%d,'tid':7,'ts':%d,'dur':%d,'args':{'correlation':1%d,'device':%d,'stream':7,'rank':%d%s}}",
        rank ? "," : "", row->range, rank, row->range_args, rank, rank, rank, row->kernel, rank, rank ? 90 : 10,
        rank ? 20 : 100, rank, rank, rank, row->kernel_args);
  g_strdelimit (g_string_append_c (trace, ']')->str, "'", '"');

  g_auto (EmberRunResult) run = ember_test_cli (trace->str, "ranks", "-", "--collectives", "--format", "csv",
                                                "--columns", "kind,bytes,transfer,bus_gbps", NULL);
  g_autofree char *expected = g_strconcat ("kind,bytes,transfer_ns,bus_gbps\n", row->row, "\n", NULL);
  g_assert_cmpstr (run.out, ==, expected);
}

/* Two processes with a GPU each, and no numbers. The second computes for longer in each of twelve rounds. */
static void
test_nsight_export (void)
{
  g_autofree char *path = ember_test_write_input (
      "export",
      "CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);"
      "INSERT INTO StringIds VALUES (1, 'cudaLaunchKernel'), (2, 'ncclDevKernel_AllReduce_Sum_f32'), (3, 'gemm');"
      "CREATE TABLE rounds AS WITH RECURSIVE r(i) AS (SELECT 1 UNION SELECT i + 1 FROM r WHERE i < 12)"
      "  SELECT i, i * 1000000 AS t, p, p << 24 AS pid FROM r, (SELECT 1 AS p UNION SELECT 2);"
      "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME AS"
      "  SELECT t + 10 AS start, t + 20 AS end, 0 AS eventClass, pid | 5 AS globalTid, i AS correlationId, 1 AS nameId FROM rounds;"
      "CREATE TABLE NVTX_EVENTS AS SELECT t AS start, t + 30 AS end, 59 AS eventType, 'ncclAllReduce' AS text,"
      "  pid | 5 AS globalTid, '{\"Message size [bytes]\": 50000}' AS jsonText FROM rounds;"
      "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId, globalPid, shortName, demangledName);"
      "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL SELECT t + p * 400000, t + 900000, p, 7, i, pid, 2, 2 FROM rounds;"
      "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL SELECT t + 100, t + p * 400000, p, 7, NULL, pid, 3, 3 FROM rounds;");
  g_auto (EmberRunResult) run = ember_test_cli (NULL, "ranks", path, "--format", "json", NULL);

  ember_assert_contains (run.out, "\"straggler\": 1, \"cause\": \"gemm\"");
  ember_assert_contains (run.out, "\"bytes\": 50000, \"wait_ns\": 400000, \"transfer_ns\": 100000, \"last_rank\": 1");
}

static EmberRanks *
analyse_edited (guint rank, const char *pattern, const char *replacement, gboolean has_sequence)
{
  EmberTestJob planted = slow;
  planted.has_sequence = has_sequence;

  g_auto (GStrv) traces = ember_test_job_record (&planted);
  g_autofree char *whole = traces[rank];
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);
  traces[rank] = g_regex_replace (regex, whole, -1, 0, replacement, 0, NULL);
  g_assert_cmpstr (traces[rank], !=, whole);
  return ember_test_analyse_ranks (traces);
}

static void
test_matches_are_verified (void)
{
  /* The second collective has the correlation id 8. */
  static const char *const edits[][2] = {
    { ",\n.*ncclDevKernel.*\"correlation\":8,[^}]*}}", "" },
    { "(\"correlation\":8,.*nelems\":)", "\\g<1>1" },
    { "(\"correlation\":8,.*)allreduce", "\\1all_gather" },
    { "\"ts\":1000(.*\"correlation\":8,)", "\"ts\":1009\\1" },
  };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (edits); i++)
    {
      g_autoptr (EmberRanks) job = analyse_edited (1, edits[i / 2][0], edits[i / 2][1], i % 2 == 1);

      g_assert_cmpuint (job->n_collectives, ==, 3);
      g_assert_cmpuint (job->n_unmatched, ==, i < 2 ? 3 : 4);
      g_assert_cmpuint (job->straggler, ==, 2);
    }
}

static void
test_stranger (void)
{
  g_autoptr (EmberRanks) job = analyse_edited (0, "nelems\":", "nelems\":9", FALSE);
  g_auto (GStrv) caveats = ember_ranks_list_caveats (job);

  g_assert_cmpuint (job->n_collectives, ==, 4);
  g_assert_true (g_strv_contains ((const char *const *) caveats, "Rank 0 shares no collective with the others."));
}

static GBytes *
make_digest (void)
{
  g_auto (GStrv) traces = ember_test_job_record (&slow);
  g_autoptr (EmberProfile) profile = ember_test_load (traces[0]);
  g_autoptr (EmberDigest) digest = ember_digest_new (profile, "trace", EMBER_DIGEST_WHOLE);
  GString *text = g_string_new (NULL);

  ember_digest_append (digest, text);
  return g_string_free_to_bytes (text);
}

static void
assert_refused (const void *text, gsize size, int code)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, size);
  g_autoptr (GError) error = NULL;

  g_assert_null (ember_digest_parse (bytes, &error));
  g_assert_error (error, EMBER_ERROR, code);
}

static void
test_damaged_digest (void)
{
  gsize size, version = strlen (EMBER_DIGEST_MAGIC);
  g_autofree char *text = g_bytes_unref_to_data (make_digest (), &size);

  for (gsize i = 0; i < size; i++)
    {
      assert_refused (text, i, EMBER_ERROR_DAMAGED);
      text[i] ^= 2;
      assert_refused (text, size, i == version || i == version + 1 ? EMBER_ERROR_UNSUPPORTED : EMBER_ERROR_DAMAGED);
      text[i] ^= 2;
    }
}

/* A checksum does not make its contents sound. */
static void
test_unsound_digest (void)
{
  static const char *const calls[] = { "(0, 5, 0, 8, 0, 1, 2, 4294967295, 0, 0, 0)",
                                       "(0, 5, 0, 8, 0, 0, 2, 0, 0, 0, 0)",
                                       "(6, 5, 0, 8, 0, 0, 2, 4294967295, 0, 0, 0)",
                                       "(0, 5, 0, 8, 0, 0, 2, 4294967295, 0, 99, 0)",
                                       "(0, 5, 0, 8, 0, 0, 2, 4294967295, 0, 0, 0)" };

  for (guint i = 0; i < G_N_ELEMENTS (calls); i++)
    {
      g_autofree char *text = g_strdup_printf ("(b'a', false, [''], [(0, 2, 0, 0, 9, 0, 1, [%s], [], [])])", calls[i]);
      g_autoptr (GVariant) stored = g_variant_parse (G_VARIANT_TYPE (EMBER_DIGEST_TYPE), text, NULL, NULL, NULL);
      g_autoptr (EmberDigest) digest = ember_digest_unpack (stored, NULL);

      g_assert_cmpint (digest != NULL, ==, i + 1 == G_N_ELEMENTS (calls));
    }
}

static void
test_digests_give_the_same (void)
{
  g_autofree char *folder = ember_test_job_write (&slow, "job"), *digests = ember_test_path ("digests");

  g_mkdir (digests, 0700);
  for (int rank = 0; rank < 4; rank++)
    {
      g_autofree char *in = g_strdup_printf ("%s/rank%d.json", folder, rank),
                      *out = g_strdup_printf ("%s/%d", digests, 9 - rank);
      g_auto (EmberRunResult) run = ember_test_cli (NULL, "digest", in, "-o", out, NULL);
      g_auto (EmberRunResult) other = ember_test_cli (NULL, "info", out, NULL);

      g_assert_cmpint (run.status, ==, 0);
      ember_assert_contains (other.err, "It is a rank’s digest");
    }

  g_auto (EmberRunResult) direct = ember_test_cli (NULL, "ranks", folder, "--format", "json", NULL);
  g_auto (EmberRunResult) digested = ember_test_cli (NULL, "ranks", digests, "--format", "json", NULL);
  ember_assert_contains (direct.out, "\"straggler\": 2, \"cause\": \"load_batch\"");
  g_assert_cmpstr (digested.out, ==, direct.out);
}

static void
test_rank_twice (void)
{
  g_autofree char *one = ember_test_job_write (&slow, "one"), *other = ember_test_job_write (&slow, "other");
  g_auto (EmberRunResult) run = ember_test_cli (NULL, "ranks", one, other, NULL);

  g_assert_cmpint (run.status, ==, 2);
  ember_assert_contains (run.err, "Rank 0 is in both");
}

static void
assert_gate (const char *folder, const char *rules, int status, const char *part)
{
  g_autofree char *path = ember_test_write ("job.rules", rules);
  g_auto (EmberRunResult) run = ember_test_cli (NULL, "gate", folder, "--rules", path, "--format", "csv", NULL);

  ember_assert_contains (status == 2 ? run.err : run.out, part);
  g_assert_cmpint (run.status, ==, status);
}

#define GATE "[Waits]\nmeasure=rank-wait\n"

static void
test_gates (void)
{
  g_autofree char *folder = ember_test_job_write (&slow, "job"), *last = g_build_filename (folder, "rank3.json", NULL);

  /* Three ranks of four wait 4 ms of a step of 11 ms. */
  assert_gate (folder, GATE "at-most=30%\n", 0, "pass");
  assert_gate (folder, GATE "each=rank\nat-most=30%\n", 1, "rank 2 is the straggler");
  assert_gate (folder, GATE "each=name\nat-most=30%\n", 2, "only be judged for each rank");
  assert_gate (folder, GATE "at-most=90%\n[Input]\nmeasure=mean\nmatch=load_batch\neach=rank\nat-most=2ms\n", 1,
               "rank2.json");
  g_assert_true (g_file_set_contents (last, "nothing of use", -1, NULL));
  assert_gate (folder, GATE "at-most=90%\n", 3, "rank3.json");
  g_unlink (last);
  assert_gate (folder, GATE "at-most=90%\n", 3, "Some ranks are missing");
}

static void
test_unreadable_file (void)
{
  g_autofree char *folder = ember_test_job_write (&slow, "job"),
                  *bad = ember_test_write ("job/rank1.json", "nothing of use");
  g_auto (EmberRunResult) run = ember_test_cli (NULL, "ranks", folder, NULL);

  g_assert_cmpint (run.status, ==, 3);
  ember_assert_contains (run.err, bad);
  ember_assert_contains (run.out, "Rank 2 is the straggler");
  ember_assert_contains (run.out, "Rank 1 is missing");
}

static void
test_path_is_split (void)
{
  EmberTestJob planted = slow;
  /* The path is that of the rank which ends last. */
  g_auto (GStrv) traces = ember_test_job_record (&planted);
  g_autoptr (GString) first = g_string_new (traces[0]);

  g_string_insert (
      first, (gssize) first->len - 3,
      ",{\"ph\":\"X\",\"cat\":\"cpu_op\",\"name\":\"save\",\"pid\":100,\"tid\":100,\"ts\":100050000,\"dur\":9}");
  g_free (traces[0]);
  traces[0] = g_strdup (first->str);

  g_autoptr (EmberProfile) profile = ember_test_load_ranks (traces);
  g_autoptr (EmberExplanation) explanation = ember_explain (profile, EMBER_ALL_TIME, EMBER_ROWS_BY_CAUSE);
  g_autoptr (EmberPathWaits) split = ember_path_waits_new (explanation);
  g_autofree char *sentence = ember_explanation_describe_waits (explanation);
  g_assert_cmpuint (split->n_waits, ==, 1);
  g_assert_cmpint (split->waits->rank, ==, 2);
  g_assert_cmpfloat_with_epsilon ((double) split->transfer, 4 * 202e3, 10e3);
  g_assert_cmpint (split->waits->time + split->transfer, ==, explanation->parts[EMBER_PATH_COMMUNICATION]);
  ember_assert_contains (sentence, "is waiting for rank 2. Rank 2 is the straggler");
}

static void
test_shared_finding (void)
{
  g_autofree char *folder = ember_test_job_write (&slow, "job");
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  for (int rank = 0; rank < 4; rank++)
    g_ptr_array_add (paths, g_strdup_printf ("%s/rank%d.json", folder, rank));

  g_auto (EmberRunResult) run =
      ember_test_cli (NULL, "findings", paths->pdata[0], paths->pdata[1], paths->pdata[2], paths->pdata[3], "--format",
                      "csv", "--columns", "subject,ranks,worst_rank,advice", NULL);
  ember_assert_contains (run.out, "\nload_batch,4,2,");
  ember_assert_contains (run.out, "Speed up rank 2");
}

static void
test_repeats_are_no_job (void)
{
  g_auto (GStrv) traces = ember_test_job_record (&slow);
  g_autoptr (EmberProfile) profile = ember_test_load_ranks ((char *[]){ traces[0], traces[0], NULL });

  g_assert_false (ember_profile_has_ranks (profile));
}

static void
test_stray_run (void)
{
#define RUN(start)                                                                                                               \
  "{\"baseTimeNanoseconds\":1700000000000000000,\"traceEvents\":[{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"tid\":1,\"ts\":" start \
  ",\"dur\":50}]}"
  g_autoptr (EmberProfile) profile = ember_test_load_ranks ((char *[]){ RUN ("9000"), RUN ("10"), RUN ("30"), NULL });

  g_assert_cmpint (profile->tracks[0]->slices->start, ==, 0);
  g_assert_cmpint (profile->tracks[1]->slices->start, ==, 0);
  g_assert_cmpint (profile->tracks[2]->slices->start, ==, 20 * EMBER_MICROSECOND);
  g_assert_cmpuint (profile->n_notes, ==, 1);
  g_assert_cmpint (profile->notes->kind, ==, EMBER_NOTE_STRAY_RUN);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (spellings); i++)
    {
      g_autofree char *name = g_strconcat ("/ranks/spelling/", spellings[i].name, NULL);

      g_test_add_data_func (name, &spellings[i], test_spelling);
    }
  g_test_add_func ("/ranks/matches-are-verified", test_matches_are_verified);
  g_test_add_func ("/ranks/nsight-export", test_nsight_export);
  g_test_add_func ("/ranks/stranger", test_stranger);
  g_test_add_func ("/ranks/damaged-digest", test_damaged_digest);
  g_test_add_func ("/ranks/unsound-digest", test_unsound_digest);
  g_test_add_func ("/ranks/digests-give-the-same", test_digests_give_the_same);
  g_test_add_func ("/ranks/rank-twice", test_rank_twice);
  g_test_add_func ("/ranks/gates", test_gates);
  g_test_add_func ("/ranks/unreadable-file", test_unreadable_file);
  g_test_add_func ("/ranks/path-is-split", test_path_is_split);
  g_test_add_func ("/ranks/shared-finding", test_shared_finding);
  g_test_add_func ("/ranks/repeats-are-no-job", test_repeats_are_no_job);
  g_test_add_func ("/ranks/stray-run", test_stray_run);
  return g_test_run ();
}
