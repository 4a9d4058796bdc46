/* The figures of a row. ember-summary.c works them out. */
#include "query/ember-fields.h"
#include "query/relations/ember-launched.h"

#include <glib/gi18n.h>

static gboolean
has_launches (const EmberField *field, const EmberProfile *profile)
{
  return ember_profile_has_launches (profile);
}

#define FIGURE(name) EMBER_SCOPE_ROW, .aggregate = EMBER_AGGREGATE_##name

const EmberField ember_field_share = { { "share", N_ ("Share"), EMBER_UNIT_SHARE }, FIGURE (SHARE) };
const EmberField ember_field_total = { { "total_ns", N_ ("Total"), EMBER_UNIT_NANOSECONDS }, FIGURE (TOTAL) };
const EmberField ember_field_self = { { "self_ns", N_ ("Self"), EMBER_UNIT_NANOSECONDS }, FIGURE (SELF) };
const EmberField ember_field_calls = { { "calls", N_ ("Calls"), EMBER_UNIT_COUNT }, FIGURE (CALLS) };
const EmberField ember_field_mean = { { "mean_ns", N_ ("Mean"), EMBER_UNIT_NANOSECONDS }, FIGURE (MEAN) };
const EmberField ember_field_min = { { "min_ns", N_ ("Min"), EMBER_UNIT_NANOSECONDS }, FIGURE (MIN) };
const EmberField ember_field_median = { { "median_ns", N_ ("Median"), EMBER_UNIT_NANOSECONDS }, FIGURE (MEDIAN) };
const EmberField ember_field_p95 = { { "p95_ns", N_ ("p95"), EMBER_UNIT_NANOSECONDS }, FIGURE (P95) };
const EmberField ember_field_max = { { "max_ns", N_ ("Max"), EMBER_UNIT_NANOSECONDS }, FIGURE (MAX) };
const EmberField ember_field_cpu = { { "cpu_ns", N_ ("CPU"), EMBER_UNIT_NANOSECONDS }, FIGURE (CPU) };
const EmberField ember_field_bound = { { "bound", N_ ("Bound"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, FIGURE (BOUND) };
const EmberField ember_field_samples = { { "samples", N_ ("Samples"), EMBER_UNIT_COUNT }, FIGURE (SAMPLES) };
const EmberField ember_field_self_samples = { { "self_samples", N_ ("Self samples"), EMBER_UNIT_COUNT },
                                              FIGURE (SELF_SAMPLES) };
const EmberField ember_field_memory_share = { { "memory_share", N_ ("Share of memory"), EMBER_UNIT_SHARE },
                                              FIGURE (MEMORY_SHARE) };
const EmberField ember_field_gpu = { { "gpu_ns", N_ ("GPU time"), EMBER_UNIT_NANOSECONDS },
                                     FIGURE (GPU),
                                     .applies = has_launches };
