/* Plants a slow rank and clock offsets in synthetic jobs, and expects both back. */
#include "analysis/ranks/ember-profile-ranks.h"
#include "analysis/ranks/ember-ranks-words.h"
#include "ember-test-ranks.h"

/* The simulator staggers a collective's ends by up to 4 µs, and a chain of groups adds that up. */
#define TOLERANCE (12 * EMBER_MICROSECOND)

static const struct
{
  const char *name;
  EmberTestJob job;
} shapes[] = {
  { "pair", { .data = 2 } },
  { "one-group", { .data = 8 } },
  { "overlapped", { .data = 4, .overlaps = TRUE } },
  { "two-sorts-of-group", { .data = 4, .tensor = 2 } },
  { "pipeline", { .data = 3, .stages = 3 } },
  { "three-sorts-of-group", { .data = 3, .tensor = 2, .stages = 2 } },
};

static guint
count_rounds (void)
{
  return g_test_thorough () ? 500 : 12;
}

static EmberTestJob
draw_job (const EmberTestJob *shape, EmberTestAilment ailment)
{
  static const int scales[] = { 0, 300, 20000, 30000000 };
  EmberTestJob job = *shape;
  int scale = scales[g_test_rand_int_range (0, G_N_ELEMENTS (scales))];
  guint count = ember_test_job_count_ranks (shape);

  job.seed = (guint32) g_test_rand_int ();
  job.ailment = ailment;
  job.slow_rank = (guint) g_test_rand_int_range (0, (int) count);
  job.has_sequence = g_test_rand_bit ();
  job.lacks_steps = g_test_rand_int_range (0, 4) == 0;
  job.n_steps = (guint) g_test_rand_int_range (job.lacks_steps ? 12 : 6, 16);
  for (guint rank = 0; rank < count; rank++)
    job.offsets[rank] = g_test_rand_int_range (-scale, scale + 1) * EMBER_MICROSECOND;
  job.first_steps[g_test_rand_int_range (0, (int) count)] = (guint) g_test_rand_int_range (0, 3);
  return job;
}

/* Stages share only sends and receives, so no collective links their clocks. */
static void
assert_offsets (const EmberTestJob *planted, const EmberRanks *job)
{
  guint tensor = MAX (planted->tensor, 1), stages = MAX (planted->stages, 1);

  for (guint rank = 0; rank < job->n_ranks; rank++)
    if (rank / tensor % stages > 0)
      g_assert_cmpint (job->ranks[rank].clock_offset, ==, EMBER_ABSENT);
    else
      g_assert_cmpint (ABS (job->ranks[rank].clock_offset - (planted->offsets[rank] - planted->offsets[0])), <=,
                       TOLERANCE);
}

static EmberRanks *
analyse (const EmberTestJob *planted)
{
  g_auto (GStrv) traces = ember_test_job_record (planted);
  EmberRanks *job = ember_test_analyse_ranks (traces);
  g_autofree char *sentence = ember_ranks_describe (job);

  g_test_message ("seed %u, ailment %d of rank %u, %u steps, marked %d, numbered %d: %s", planted->seed,
                  planted->ailment, planted->slow_rank, planted->n_steps, !planted->lacks_steps, planted->has_sequence,
                  sentence);
  assert_offsets (planted, job);
  return job;
}

static void
test_slow_rank (gconstpointer shape)
{
  for (guint round = 0; round < count_rounds (); round++)
    {
      const EmberTestJob planted = draw_job (shape, round % 2 ? EMBER_TEST_SLOW_INPUT : EMBER_TEST_SLOW_KERNEL);
      guint stage = planted.slow_rank / MAX (planted.tensor, 1) % MAX (planted.stages, 1);
      g_autoptr (EmberRanks) job = analyse (&planted);

      /* A later stage loads its batch while it would wait for the earlier ones anyway. */
      if (stage > 0 && planted.ailment == EMBER_TEST_SLOW_INPUT && job->straggler == EMBER_NONE)
        continue;
      g_assert_cmpuint (job->straggler, ==, planted.slow_rank);
      g_assert_nonnull (ember_ranks_get_cause (job));
      g_assert_cmpstr (ember_ranks_get_cause (job)->name, ==, round % 2 ? "load_batch" : "gemm");
      for (guint rank = 0; rank < job->n_ranks; rank++)
        g_assert_cmpint (job->ranks[rank].is_late, ==, rank == planted.slow_rank);
    }
}

static void
test_nobody (gconstpointer shape)
{
  for (guint round = 0; round < count_rounds (); round++)
    {
      const EmberTestJob planted = draw_job (shape, round % 2 ? EMBER_TEST_HEALTHY : EMBER_TEST_UNEVEN);
      g_autoptr (EmberRanks) job = analyse (&planted);

      g_assert_cmpuint (job->straggler, ==, EMBER_NONE);
    }
}

static void
test_offset_changes_no_wait (void)
{
  EmberTestJob planted = { 1, 4, 2, .n_steps = 5, EMBER_TEST_SLOW_INPUT, 3 };
  g_autoptr (EmberRanks) before = analyse (&planted);

  planted.offsets[5] = 7777777;

  g_autoptr (EmberRanks) after = analyse (&planted);
  g_assert_cmpuint (after->n_collectives, ==, (guint64) 5 * (4 * EMBER_TEST_LAYERS + 2));
  for (guint rank = 0; rank < after->n_ranks; rank++)
    {
      g_assert_cmpint (after->ranks[rank].wait, ==, before->ranks[rank].wait);
      g_assert_cmpint (after->ranks[rank].clock_offset - before->ranks[rank].clock_offset, ==, planted.offsets[rank]);
    }
}

static void
test_drift (void)
{
  const EmberTestJob planted = { 1, 2, .n_steps = 400, .drifts = { 0, 200e-6 } };
  g_auto (GStrv) traces = ember_test_job_record (&planted);
  g_autoptr (EmberRanks) job = ember_test_analyse_ranks (traces);

  g_assert_cmpuint (job->n_unmatched, ==, 0);
  g_assert_cmpfloat_with_epsilon (job->ranks[1].clock_drift, 200e-6, 5e-6);
}

static void
test_timelines_align (void)
{
  for (guint round = 0; round < count_rounds (); round++)
    {
      const EmberTestJob planted = draw_job (&shapes[3].job, EMBER_TEST_SLOW_INPUT);
      g_auto (GStrv) traces = ember_test_job_record (&planted);
      g_autoptr (EmberProfile) profile = ember_test_load_ranks (traces);
      const EmberRanks *job = ember_get_ranks (profile);

      assert_offsets (&planted, job);
      g_assert_cmpuint (job->straggler, ==, planted.slow_rank);
      g_assert_cmpint (profile->span, <, EMBER_SECOND);
      for (const EmberCollective *self = job->collectives; self < job->collectives + job->n_collectives; self++)
        {
          const EmberSlice *first = ember_profile_slice (profile, ember_ranks_get_call (job, self->members[0])->slice);
          const EmberSlice *second = ember_profile_slice (profile, ember_ranks_get_call (job, self->members[1])->slice);

          /* An offset of up to 50 µs is left alone, on either. */
          g_assert_cmpint (ABS (ember_slice_end (first) - ember_slice_end (second)), <, 110 * EMBER_MICROSECOND);
        }
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autofree char *slow = g_strconcat ("/ranks/slow-rank/", shapes[i].name, NULL);
      g_autofree char *nobody = g_strconcat ("/ranks/nobody/", shapes[i].name, NULL);

      g_test_add_data_func (slow, &shapes[i].job, test_slow_rank);
      g_test_add_data_func (nobody, &shapes[i].job, test_nobody);
    }
  g_test_add_func ("/ranks/offset-changes-no-wait", test_offset_changes_no_wait);
  g_test_add_func ("/ranks/drift", test_drift);
  g_test_add_func ("/ranks/timelines-align", test_timelines_align);
  return g_test_run ();
}
