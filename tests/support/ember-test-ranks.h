/* Simulates a synthetic training job, and records each rank as PyTorch would. */
#pragma once

#include "analysis/ranks/ember-ranks.h"
#include "ember-test.h"

enum
{
  EMBER_TEST_MAX_RANKS = 32,
  EMBER_TEST_LAYERS = 3
};

typedef enum
{
  EMBER_TEST_HEALTHY,
  EMBER_TEST_SLOW_INPUT,  /* in load_batch */
  EMBER_TEST_SLOW_KERNEL, /* in gemm */
  EMBER_TEST_UNEVEN,      /* a different rank is slow in each step */
} EmberTestAilment;

/* Ranks are numbered with @tensor varying fastest, and @data slowest. */
typedef struct
{
  guint32 seed;
  guint data, tensor, stages; /* the sizes of each sort of group; 0 is 1 */
  guint n_steps;
  EmberTestAilment ailment;
  guint slow_rank;
  gboolean has_sequence, lacks_steps;
  gboolean overlaps;                    /* gradients are reduced beside compute */
  gint64 offsets[EMBER_TEST_MAX_RANKS]; /* of the clocks */
  double drifts[EMBER_TEST_MAX_RANKS];
  guint first_steps[EMBER_TEST_MAX_RANKS]; /* where each starts to record */
} EmberTestJob;

guint ember_test_job_count_ranks (const EmberTestJob *self);
/* Returns: (transfer full): the text of each rank's trace */
GStrv ember_test_job_record (const EmberTestJob *job);
/* Writes rank0.json and so on. Returns: (transfer full): the folder, which is @name in the test's own */
char *ember_test_job_write (const EmberTestJob *self, const char *name);
/* Digests each of @traces apart. */
EmberRanks *ember_test_analyse_ranks (char *const *traces);
/* Loads them as one profile, and aligns it. */
EmberProfile *ember_test_load_ranks (char *const *traces);
