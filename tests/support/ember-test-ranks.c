#include "ember-test-ranks.h"

#include "analysis/ranks/ember-profile-ranks.h"

#define US EMBER_MICROSECOND

enum
{
  COMPUTE_STREAM = 7,
  TENSOR_STREAM = 20,
  DATA_STREAM = 21,
  STAGE_STREAM = 22
};

typedef struct
{
  GString *text;
  gint64 now, reduced; /* when its last gradients are */
  gint64 step_start;
  guint correlation;
} Rank;

typedef struct
{
  const EmberTestJob *job;
  guint tensor, stages, data, count;
  GRand *random;
  guint step, slow_rank, sequence;
  Rank ranks[EMBER_TEST_MAX_RANKS];
} Simulation;

guint
ember_test_job_count_ranks (const EmberTestJob *self)
{
  return MAX (self->data, 1) * MAX (self->tensor, 1) * MAX (self->stages, 1);
}

static gint64
vary (Simulation *self, gint64 usual)
{
  return (gint64) ((double) usual * g_rand_double_range (self->random, 0.94, 1.06));
}

static void
record (Simulation *self, guint rank, const char *category, const char *name, guint stream, EmberRange time,
        const char *args)
{
  gint64 start = 100 * EMBER_SECOND + time.start + self->job->offsets[rank]
                 + (gint64) (self->job->drifts[rank] * (double) time.start);
  gint64 length = time.end - time.start;

  if (self->step >= self->job->first_steps[rank])
    g_string_append_printf (
        self->ranks[rank].text,
        ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"pid\":%d,\"tid\":%u,\"ts\":%ld.%03ld,\"dur\":%ld.%03ld,\"args\":{%s}}",
        category, name, stream ? 0 : 100, stream ? stream : 100, (long) start / 1000, (long) start % 1000,
        (long) length / 1000, (long) length % 1000, args);
}

static void
launch (Simulation *self, guint rank, const char *name, guint stream, EmberRange time, const char *more)
{
  Rank *own = &self->ranks[rank];
  g_autofree char *call = g_strdup_printf ("\"correlation\":%u", ++own->correlation);
  g_autofree char *args = g_strdup_printf ("%s,\"device\":0,\"stream\":%u%s", call, stream, more);

  record (self, rank, "cuda_runtime", "cudaLaunchKernel", 0, (EmberRange){ own->now, own->now + 5 * US }, call);
  record (self, rank, "kernel", name, stream, time, args);
  own->now += 5 * US;
}

static void
wait_until (Simulation *self, guint rank, gint64 time)
{
  Rank *own = &self->ranks[rank];

  time = MAX (time, own->now) + 3 * US;
  record (self, rank, "cuda_runtime", "cudaDeviceSynchronize", 0, (EmberRange){ own->now, time }, "");
  own->now = time;
}

static void
compute (Simulation *self, guint rank, guint stage)
{
  gboolean is_slow = self->job->ailment == EMBER_TEST_SLOW_KERNEL && rank == self->slow_rank;
  /* A later stage has more to do, which is nobody's fault. */
  gint64 start = self->ranks[rank].now + 8 * US,
         end = start + vary (self, (2000 + 400 * stage) * US) * (is_slow ? 2 : 1);

  launch (self, rank, "gemm", COMPUTE_STREAM, (EmberRange){ start, end }, "");
  if (self->job->overlaps)
    self->ranks[rank].now = end;
  else
    wait_until (self, rank, end);
}

static void
exchange (Simulation *self, guint first, guint stride, guint count, guint stream, guint elements)
{
  gboolean is_async = self->job->overlaps && stream == DATA_STREAM;
  g_autoptr (GString) args = g_string_new (NULL);
  gint64 last = 0;

  if (count < 2)
    return;
  g_string_printf (
      args,
      ",\"Collective name\":\"%s\",\"In msg nelems\":%u,\"dtype\":\"Float\",\"Group size\":%u,\"Process Group Name\":\"%u-%u\"",
      stream == STAGE_STREAM ? "send" : "allreduce", elements, count, stream, first);
  if (self->job->has_sequence)
    g_string_append_printf (args, ",\"Seq\":%u", self->sequence++);
  for (guint rank = first; rank < first + count * stride; rank += stride)
    last = MAX (last, MAX (self->ranks[rank].now + 8 * US, self->ranks[rank].reduced));
  for (guint rank = first; rank < first + count * stride; rank += stride)
    {
      Rank *own = &self->ranks[rank];
      const EmberRange time = { MAX (own->now + 8 * US, own->reduced),
                                last + 200 * US + g_rand_int_range (self->random, 0, 4000) };

      launch (self, rank, "ncclDevKernel_Generic", stream, time, args->str);
      if (is_async)
        own->reduced = time.end;
      else
        wait_until (self, rank, time.end);
    }
}

static void
run_stage (Simulation *self, guint stage)
{
  guint replica = self->tensor * self->stages, base = stage * self->tensor;

  for (guint layer = 0; layer < EMBER_TEST_LAYERS; layer++)
    {
      for (guint first = base; first < self->count; first += replica)
        {
          for (guint rank = first; rank < first + self->tensor; rank++)
            compute (self, rank, stage);
          exchange (self, first, 1, self->tensor, TENSOR_STREAM, 1024);
        }
      for (guint first = base; self->job->overlaps && first < base + self->tensor; first++)
        exchange (self, first, replica, self->data, DATA_STREAM, 1 << 20);
    }
  for (guint rank = 0; stage + 1 < self->stages && rank < self->count; rank++)
    if (rank % replica / self->tensor == stage)
      exchange (self, rank, self->tensor, 2, STAGE_STREAM, 256);
}

static void
run_step (Simulation *self)
{
  const EmberTestJob *job = self->job;
  g_autofree char *name = g_strdup_printf ("ProfilerStep#%u", self->step + 1);

  self->slow_rank =
      job->ailment == EMBER_TEST_UNEVEN ? (self->step + job->seed) % MAX (self->count, 1) : job->slow_rank;
  for (guint rank = 0; rank < self->count; rank++)
    {
      Rank *own = &self->ranks[rank];
      gboolean is_slow =
          rank == self->slow_rank && (job->ailment == EMBER_TEST_SLOW_INPUT || job->ailment == EMBER_TEST_UNEVEN);

      own->step_start = own->now;
      own->now += vary (self, 1000 * US) + (is_slow ? 4000 * US : 0);
      record (self, rank, "user_annotation", "load_batch", 0, (EmberRange){ own->step_start + US, own->now }, "");
    }
  for (guint stage = 0; stage < self->stages; stage++)
    run_stage (self, stage);
  for (guint first = 0; !job->overlaps && first < self->tensor * self->stages; first++)
    exchange (self, first, self->tensor * self->stages, self->data, DATA_STREAM, 1 << 20);
  for (guint rank = 0; rank < self->count; rank++)
    {
      wait_until (self, rank, self->ranks[rank].reduced);
      self->ranks[rank].now += US;
      if (!job->lacks_steps)
        record (self, rank, "user_annotation", name, 0,
                (EmberRange){ self->ranks[rank].step_start, self->ranks[rank].now }, "");
    }
}

GStrv
ember_test_job_record (const EmberTestJob *job)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (job->seed);
  Simulation self = {
    job, MAX (job->tensor, 1), MAX (job->stages, 1), MAX (job->data, 1), ember_test_job_count_ranks (job), random
  };
  GStrv traces = g_new0 (char *, self.count + 1);

  g_assert_cmpuint (self.count, <=, EMBER_TEST_MAX_RANKS);
  for (guint rank = 0; rank < self.count; rank++)
    g_string_printf (
        self.ranks[rank].text = g_string_new (NULL),
        "{\"baseTimeNanoseconds\":1700000000000000000,\"distributedInfo\":{\"rank\":%u,\"world_size\":%u},"
        "\"traceEvents\":[{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":100,\"args\":{\"name\":\"python\"}}",
        rank, self.count);
  for (; self.step < job->n_steps; self.step++)
    run_step (&self);
  for (guint rank = 0; rank < self.count; rank++)
    traces[rank] = g_string_free (g_string_append (self.ranks[rank].text, "]}\n"), FALSE);
  return traces;
}

char *
ember_test_job_write (const EmberTestJob *self, const char *name)
{
  g_auto (GStrv) traces = ember_test_job_record (self);
  char *folder = ember_test_path (name);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  for (guint rank = 0; traces[rank]; rank++)
    {
      g_autofree char *path = g_strdup_printf ("%s/rank%u.json", folder, rank);

      g_assert_true (g_file_set_contents_full (path, traces[rank], -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    }
  return folder;
}

EmberRanks *
ember_test_analyse_ranks (char *const *traces)
{
  GPtrArray *digests = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_digest_free);
  g_autoptr (GError) error = NULL;

  for (; *traces; traces++)
    {
      g_autoptr (EmberProfile) profile = ember_test_load (*traces);

      g_ptr_array_add (digests, ember_digest_new (profile, "trace", EMBER_DIGEST_WHOLE));
    }

  EmberRanks *job = ember_ranks_new (digests, NULL, &error);
  g_assert_no_error (error);
  return job;
}

EmberProfile *
ember_test_load_ranks (char *const *traces)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  EmberSource sources[EMBER_TEST_MAX_RANKS];

  for (guint i = 0; traces[i]; i++)
    {
      sources[i] = (EmberSource){ "trace", NULL, g_bytes_new (traces[i], strlen (traces[i])) };
      g_ptr_array_add (texts, sources[i].bytes);
    }

  EmberProfile *profile = ember_load (sources, texts->len, NULL, NULL, NULL);
  g_assert_nonnull (profile);
  ember_align_ranks (profile);
  return profile;
}
