/* The kernels of a profile: a row for each name, launch shape and model of GPU, with what was measured inside it. */
#pragma once

#include "analysis/ember-metrics.h"
#include "analysis/kernels/ember-gauges.h"
#include "analysis/kernels/ember-occupancy.h"

typedef struct
{
  guint32 name;
  const EmberGroup *device; /* the first that it ran on, or NULL */
  const EmberDetail *launch;
  guint32 slice;       /* its longest, or EMBER_NONE */
  gint64 calls, total; /* absent where the file gives none */
  EmberOccupancy occupancy;
  EmberGauges gauges;
} EmberKernel;

typedef struct
{
  EmberProfile *profile;
  EmberKernel *rows; /* the costliest first */
  guint n_rows;
  gint64 total;
  gboolean mangled;
  /* For each of the profile's metrics and samples: its row, EMBER_EVERY_SHAPE, or EMBER_NONE if it was not chosen. */
  guint32 *metric_rows, *sample_rows;
} EmberKernels;

/* Of a figure that names only its kernel, and so stands for all rows of that name. */
#define EMBER_EVERY_SHAPE (EMBER_NONE - 1)

gboolean ember_profile_has_kernels (const EmberProfile *profile);
/* Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberKernels *ember_kernels_new (const EmberProfile *profile, const EmberFilter *filter, GCancellable *cancellable);
EmberKernels *ember_kernels_ref (const EmberKernels *self);
void ember_kernels_unref (EmberKernels *self);
/* Returns: the row that a slice has or would have, or EMBER_NONE */
guint ember_kernels_find_slice (const EmberKernels *self, guint32 slice_id);
/* Makes @filter choose the launches of @row. */
void ember_kernels_require (const EmberKernels *self, guint row, EmberFilter *filter);
EmberMetrics *ember_kernels_get_metrics (const EmberKernels *self, guint row, EmberMetricsDetail detail);

/* ember-source-lines.c */
/* A source line or, in a kernel with no line information, an instruction. */
typedef struct
{
  guint32 kernel, file, line, offset; /* as in a sample; the offset is EMBER_NONE for a line */
  gint64 samples;
  double share; /* of its kernel's */
  double stalls[EMBER_N_STALLS];
} EmberSourceLine;

/* @row is EMBER_NONE for all. Returns: (transfer full): EmberSourceLine, the most sampled first */
GArray *ember_kernels_list_lines (const EmberKernels *self, guint row);

/* Whether a figure of @kernel, which was given to the row @given, is one of @row's. */
static inline gboolean
ember_kernels_row_has (const EmberKernels *self, guint row, guint32 given, guint32 kernel)
{
  const guint32 *demangled = self->profile->demangled;

  return given == row || (given == EMBER_EVERY_SHAPE && demangled[kernel] == demangled[self->rows[row].name]);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberKernels, ember_kernels_unref)
