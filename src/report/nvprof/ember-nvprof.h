/* nvprof's own tables, for scripts that were written against its import mode. They are never translated. */
#pragma once

#include "query/ember-filter.h"
#include "report/ember-output.h"

typedef enum
{
  EMBER_NVPROF_NS,
  EMBER_NVPROF_US,
  EMBER_NVPROF_MS,
  EMBER_NVPROF_S,
  EMBER_NVPROF_PER_COLUMN,
  EMBER_NVPROF_PER_VALUE
} EmberNvprofUnit;

typedef struct
{
  gboolean gpu_trace, api_trace;
  gboolean gpu_summary, api_summary, directive_summary; /* with none of these five, every summary */
  gboolean per_gpu, csv, mangled, per_instance, inclusive;
  EmberNvprofUnit unit;
  GArray *devices;              /* of gint64, or NULL for all */
  const char *kernels;          /* "NAME" or "CONTEXT:STREAM:NAME:INVOCATION", or NULL */
  const char *metrics, *events; /* "a,b" or "all"; with neither, all of both */
} EmberNvprofOptions;

/* Fails only for a bad @kernels. */
gboolean ember_nvprof_write (const EmberProfile *profile, const EmberNvprofOptions *options, EmberOutput *output,
                             GError **error);
