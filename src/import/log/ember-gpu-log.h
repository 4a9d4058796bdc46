/* What nvprof prints, and the reports of `nsys stats`, whose tables mean the same. */
#pragma once

#include "import/log/ember-sheet.h"

typedef enum
{
  EMBER_SECTION_UNKNOWN, /* the lines that would tell are missing */
  EMBER_SECTION_GPU,
  EMBER_SECTION_API,
  EMBER_SECTION_DIRECTIVES,
  EMBER_SECTION_RANGES,
} EmberSection;

typedef struct
{
  EmberLog *log;
  EmberBuilder *builder;
  EmberSheet *sheet;  /* the table that rows belong to, or NULL */
  GPtrArray *guesses; /* of EmberSheet: the layouts to try on rows whose header is missing */
  gboolean is_guessed, is_skipping, in_nvtx, in_events;
  EmberSection section;
  EmberGroup *device; /* from a "Device" line */
  guint32 kernel;     /* from a "Kernel:" line */
  guint32 n_launches;

  /* Of the current run. */
  gboolean has_result;
  guint traced_kinds;
  GArray *totals;
  EmberStrings *listed;    /* the rows of nsys's summaries */
  guint32 n_listed_before; /* by earlier tables */
  GHashTable *open_ranges; /* by name: a GArray of starts */
  GHashTable *devices;     /* by name and context */
  guint n_devices;
  struct
  {
    char name[64];
    gint64 context;
    EmberGroup *device;
  } last;

  char *margin; /* what a launcher or a logger puts before every line, or NULL */
  char *command, *first_error;
  gboolean is_nvprof, is_nsys, has_exited;
  guint64 skipped_line; /* the header or rule of the last table that is not read */
  GArray *early_skips;  /* of EmberLine, with its own text: such tables before anything showed whose log this is */
  GString *message;     /* a warning, which may go on in the next line */
  guint64 message_line;
} EmberGpuLog;

/* These add the current row of the sheet, unless it turns out to be bad. */
void ember_gpu_log_add_summary (EmberGpuLog *self);
void ember_gpu_log_add_paging (EmberGpuLog *self);
void ember_gpu_log_add_trace (EmberGpuLog *self);
void ember_gpu_log_add_metrics (EmberGpuLog *self);
void ember_gpu_log_add_metric_trace (EmberGpuLog *self);

/* Takes "Total CPU Page faults: 154". */
gboolean ember_gpu_log_take_fault_count (EmberGpuLog *self, const char *text);
/* Takes a line that nvprof marks as its own. */
gboolean ember_gpu_log_take_prefixed (EmberGpuLog *self, const EmberLine *line);
gboolean ember_gpu_log_continue_message (EmberGpuLog *self, const EmberLine *line);
void ember_gpu_log_end_message (EmberGpuLog *self);
/* Takes 'Device "Tesla T4 (0)"'. */
gboolean ember_gpu_log_take_device (EmberGpuLog *self, const char *text);
void ember_gpu_log_end_table (EmberGpuLog *self);
void ember_gpu_log_end_run (EmberGpuLog *self);
void ember_gpu_log_end_summaries (EmberGpuLog *self);
void ember_gpu_log_end_ranges (EmberGpuLog *self);

/* Returns: (nullable): the GPU of "Tesla T4 (0)". If @name was cut before its number, each context is a GPU. */
EmberGroup *ember_gpu_log_get_device (EmberGpuLog *self, const char *name, gint64 context);
/* Returns: the kind that a name shows by itself, or else @otherwise */
EmberKind ember_gpu_log_kind_of (const char *name, EmberKind otherwise);
gboolean ember_gpu_log_is_cuda_call (const char *name);
