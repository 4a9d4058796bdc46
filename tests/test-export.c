/* An exported trace must import back to what it was made from. */
#include "ember-test-events.h"
#include "ember-test-job.h"
#include "ember-test-sketch.h"
#include "query/ember-arguments.h"
#include "report/ember-export.h"
#include "report/ember-summary-table.h"

static char *
summarize (const EmberProfile *profile)
{
  EmberQuery query = { { .kinds = EMBER_KINDS_EVERY, .range = EMBER_ALL_TIME },
                       { &ember_field_kind, &ember_field_name },
                       2,
                       &ember_field_name };
  g_autoptr (EmberSummary) summary = ember_summarize (profile, &query, NULL);
  g_autoptr (EmberTable) table = ember_summary_table_new (summary, FALSE);
  GString *text = g_string_new (NULL);
  gint64 launch_delays = 0, time_by_device = 0;

  /* An export is one file, whatever it was made from. */
  g_assert_true (ember_table_choose_columns (table, "kind,name,share,total,self,calls,mean,min,median,p95,max", NULL));
  ember_table_append_json (table, text);
  for (guint32 id = 0; id < profile->n_slices; id++)
    {
      const EmberSlice *slice = ember_profile_slice (profile, id);

      time_by_device += slice->duration * ember_or_zero (ember_profile_track_of (profile, id)->group->device);
      if (ember_kind_is_gpu_work (slice->kind) && slice->link != EMBER_NONE)
        launch_delays += slice->start - ember_profile_slice (profile, slice->link)->start;
    }
  g_string_append_printf (text, "span %s, delays %s, devices %s", ember_format_count (profile->span).text,
                          ember_format_count (launch_delays).text, ember_format_count (time_by_device).text);
  return g_string_free (text, FALSE);
}

static EmberProfile *
round_trip (const EmberProfile *profile, char **json)
{
  g_autoptr (EmberOutput) output = ember_output_new ();

  g_assert_true (ember_export_trace (profile, EMBER_ALL_TIME, output, NULL, NULL));
  json_object_unref (ember_test_parse_json (output->text->str));

  EmberProfile *copy = ember_test_load (output->text->str);
  g_autofree char *before = summarize (profile), *after = summarize (copy);
  g_assert_cmpstr (after, ==, before);
  if (json)
    *json = g_strdup (output->text->str);
  return copy;
}

static void
test_every_kind (void)
{
  g_autoptr (EmberProfile) profile = ember_test_sketch (
      "overview 1 900 all|range 2 500 step|op 3 100 a\"b|launched 5 20 7 _Z1kv|memcpy 30 1 copy|memset 40 3 set|wait 950 9 sync|paging 960 2 fault|"
      "op 970 - open|mark 7 0 now|counter 1,7 level|gpu 3 Other|kernel 25 5 k");
  g_autoptr (EmberProfile) copy = round_trip (profile, NULL);
  const EmberGroup *last = copy->groups[copy->n_groups - 1];

  g_assert_cmpstr (ember_profile_string (copy, last->name), ==, "Other");
  g_assert_cmpint (last->device, ==, 3);
}

static void
test_arguments_flows_and_async (void)
{
  g_autofree char *
      text = ember_test_requote (
         "[{'ph':'B','name':'a','pid':1,'tid':1,'ts':1,'args':{'n':[1, 2]}},{'ph':'E','pid':1,'tid':1,'ts':5,'args':{'result':'ok'}},"
         "{'ph':'X','name':'b','pid':1,'tid':2,'ts':7,'dur':1},{'ph':'s','id':4,'pid':1,'tid':1,'ts':2},{'ph':'f','bp':'e','id':4,'pid':1,'tid':2,'ts':7},"
         "{'ph':'b','cat':'net','name':'get','id':1,'pid':1,'ts':1},{'ph':'b','cat':'net','name':'get','id':1,'pid':1,'ts':2},{'ph':'b','cat':'net','name':'get','id':2,'pid':1,'ts':3},"
         "{'ph':'e','cat':'net','name':'get','id':1,'pid':1,'ts':4},{'ph':'e','cat':'net','name':'get','id':1,'pid':1,'ts':6},{'ph':'e','cat':'net','name':'get','id':2,'pid':1,'ts':9},"
         "{'ph':'C','name':'heap','pid':1,'ts':3,'args':{'value':0.1}}]"),
     *json = NULL;
  g_autoptr (EmberProfile) profile = ember_test_load (text);
  g_autoptr (EmberProfile) copy = round_trip (profile, &json);

  ember_assert_contains (json, "\"args\": {\"n\":[1, 2], \"result\":\"ok\"}");
  ember_assert_contains (json, "{\"value\": 0.1}");
  g_assert_cmpuint (copy->n_flows, ==, 1);
  g_assert_cmpuint (copy->n_tracks, ==, profile->n_tracks);
}

static EmberProfile *
load_two (const char *one, const char *other)
{
  g_autofree char *first_text = ember_test_requote (one), *second_text = ember_test_requote (other);
  g_autoptr (GBytes) first = g_bytes_new (first_text, strlen (first_text));
  g_autoptr (GBytes) second = g_bytes_new (second_text, strlen (second_text));

  return ember_load ((EmberSource[]){ { "a", NULL, first }, { "b", NULL, second } }, 2, NULL, NULL, NULL);
}

/* Both runs use correlation id 1. */
static void
test_runs_keep_their_launches (void)
{
  g_autofree char *one = ember_test_job ("1 0 cuda_runtime 0 5 1 launch; 1 0 kernel 10 5 1 k"),
                  *other = ember_test_job ("1 0 cpu_op 0 90 0 op; 1 0 cuda_runtime 30 5 1 launch; 1 0 kernel 70 5 1 k");
  g_autoptr (EmberProfile) profile = load_two (one, other);

  ember_profile_unref (round_trip (profile, NULL));
}

#define RANK(rank, events) "{'distributedInfo':{'rank':" #rank "},'traceEvents':" TRACE (events) "}"
#define LAUNCH_AND_WAIT                                                                                                \
  CALL (1, "cudaLaunchKernel", 0, 1)                                                                                   \
  WORK (0, "k", 1, 1, "")                                                                                              \
  CALL (1, "cudaEventRecord", 2, 2)                                                                                    \
  ON (0, 7, "Event Sync", 3, 1, ",'cat':'cuda_sync','args':{'wait_on_cuda_event_record_corr_id':2}")

static void
test_ranks_keep_their_gpus_and_waits (void)
{
  static const char *const labels[] = { "Rank 4 · Process 1", "Rank 4 · GPU 0", "Rank 9 · Process 1",
                                        "Rank 9 · GPU 0" };
  g_autoptr (EmberProfile) profile = load_two (RANK (4, LAUNCH_AND_WAIT), RANK (9, LAUNCH_AND_WAIT));
  g_autoptr (EmberProfile) copy = round_trip (profile, NULL);
  g_autoptr (EmberArguments) arguments = ember_arguments_new (copy);
  const guint32 per_rank = 4;

  g_assert_cmpuint (copy->n_groups, ==, G_N_ELEMENTS (labels));
  for (guint i = 0; i < copy->n_groups; i++)
    {
      g_autofree char *label = ember_profile_describe_group (copy, copy->groups[i]);

      g_assert_cmpstr (label, ==, labels[i]);
    }
  for (guint32 first = 0; first < copy->n_slices; first += per_rank)
    {
      const EmberSlice *record = ember_profile_slice (copy, first + 1), *wait = ember_profile_slice (copy, first + 3);

      g_assert_cmpuint (ember_profile_slice (copy, first + 2)->link, ==, first);
      g_assert_cmpint (ember_arguments_get_integer (arguments, wait, "wait_on_cuda_event_record_corr_id"), ==,
                       record->correlation);
    }
}

/* As in an Nsight Systems export of two ranks on one GPU. */
static void
test_shared_gpu_keeps_its_launches (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new ();

  ember_builder_begin_run (builder, "job", "nsys-db");
  for (gint64 rank = 0; rank < 2; rank++)
    {
      EmberGroup *process = ember_builder_get_process (builder, rank);
      EmberTrack *thread = ember_builder_get_track (builder, process, EMBER_TRACK_THREAD, 1);
      EmberTrack *stream =
          ember_builder_get_track (builder, ember_builder_get_device (builder, 0), EMBER_TRACK_STREAM, rank);
      guint32 name = ember_builder_intern (builder, "a", -1);

      process->rank = thread->process = stream->process = rank;
      ember_builder_add_slice (builder, thread, EMBER_KIND_API, name, 10 + rank, 1)->correlation = 1;
      ember_builder_add_slice (builder, stream, EMBER_KIND_KERNEL, name, 20 + rank, 1)->correlation = 1;
    }

  g_autoptr (EmberProfile) profile = ember_builder_finish (builder, ember_producers_classify);
  g_autoptr (EmberProfile) copy = round_trip (profile, NULL);
  g_assert_cmpuint (ember_profile_slice (copy, 2)->link, ==, 0);
  g_assert_cmpuint (ember_profile_slice (copy, 3)->link, ==, 1);
}

/* Also through a second export, and counted once. What was only mended is gone. */
static void
test_losses_stay (void)
{
  g_autofree char *text =
      ember_test_requote ("[" CALL (1, "cudaLaunchKernel", 0, 1) EVENT ("E", "", 1, "") "{'ph':'X','na");
  g_autoptr (EmberProfile) profile = ember_test_load (text);
  g_autoptr (EmberProfile) copy = round_trip (profile, NULL);
  g_autoptr (EmberProfile) second = round_trip (copy, NULL);
  g_autofree char *dump = ember_test_dump (second);

  g_assert_cmpstr (strstr (dump, "note "), ==, "note cut x1\nnote missing-gpu-work x1\n");
}

static void
test_unknown_loss_is_a_loss (void)
{
  g_autofree char *text = ember_test_requote (
      "{'emberline':{'version':9,'notes':[{'kind':'new','lost':true}]},'traceEvents':" TRACE (SLICE ("a", 0, 1)) "}");
  g_autoptr (EmberProfile) profile = ember_test_load (text);

  g_assert_true (ember_profile_lost_data (profile));
}

static void
test_example_through_gzip (void)
{
  g_autofree char *example = ember_test_example_path ("train-slow.json.gz"), *path = ember_test_path ("copy.json.gz");
  g_auto (EmberRunResult) run = ember_test_cli (NULL, "export", example, "-o", path, NULL);
  g_autoptr (EmberProfile) profile = ember_test_load_file (example);
  g_autoptr (EmberProfile) copy = ember_test_load_file (path);
  g_autofree char *before = summarize (profile), *after = summarize (copy);

  g_assert_cmpint (run.status, ==, 0);
  g_assert_cmpuint (copy->n_tracks, ==, profile->n_tracks);
  g_assert_cmpstr (after, ==, before);
}

static void
test_value_is_no_key (void)
{
  g_autofree char *job = ember_test_job ("1 0 gpu_memcpy 0 5 0 Memcpy HtoD|'size':64,'unit':'bytes'"), *json = NULL;
  g_autoptr (EmberProfile) profile = ember_test_load (job);

  ember_profile_unref (round_trip (profile, &json));
  ember_assert_contains (json, "\"bytes\": 64");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/export/every-kind", test_every_kind);
  g_test_add_func ("/export/arguments-flows-and-async", test_arguments_flows_and_async);
  g_test_add_func ("/export/runs-keep-their-launches", test_runs_keep_their_launches);
  g_test_add_func ("/export/ranks-keep-their-gpus-and-waits", test_ranks_keep_their_gpus_and_waits);
  g_test_add_func ("/export/shared-gpu-keeps-its-launches", test_shared_gpu_keeps_its_launches);
  g_test_add_func ("/export/losses-stay", test_losses_stay);
  g_test_add_func ("/export/unknown-loss-is-a-loss", test_unknown_loss_is_a_loss);
  g_test_add_func ("/export/value-is-no-key", test_value_is_no_key);
  g_test_add_func ("/export/example-through-gzip", test_example_through_gzip);
  return g_test_run ();
}
