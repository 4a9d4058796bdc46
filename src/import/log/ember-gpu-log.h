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

/* The rows of a summary whose shares should add up to 100%. Times are nanoseconds, with rounding allowed for. */
typedef struct
{
  guint64 line; /* of the first, or 0 */
  double sum, slack;
  double most_time, least_whole, least_whole_if_truncated;
  gboolean has_fraction, has_bad_row;
} EmberShares;

/* What the lines so far promise. A line is 0 where nothing is owed. */
typedef struct
{
  EmberShares shares, mixed_shares; /* of the current group; of all rows that may be of several processes */
  GString *type, *header;           /* the last of each */
  guint64 title_line, header_line;  /* rows must follow */
  guint64 unclosed_line;            /* a legend or a border must follow */
  guint64 last_row_line;
} EmberCutSigns;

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
  gboolean is_error_open; /* its words start on the next line */
  EmberCutSigns evidence;
} EmberGpuLog;

/* These add the current row of the sheet, unless it turns out to be bad. */
void ember_gpu_log_add_summary (EmberGpuLog *self);
void ember_gpu_log_add_paging (EmberGpuLog *self);
void ember_gpu_log_add_trace (EmberGpuLog *self);
void ember_gpu_log_add_metrics (EmberGpuLog *self);
void ember_gpu_log_add_metric_trace (EmberGpuLog *self);

/* ember-gpu-cuts.c */
gboolean ember_gpu_log_is_row_cut (EmberGpuLog *self, const EmberLine *line);
void ember_gpu_log_watch_header (EmberGpuLog *self, const EmberLine *line);
void ember_gpu_log_watch_row (EmberGpuLog *self);
/* For a line that is no row or header. Returns: whether it is what is left of one, and was noted */
gboolean ember_gpu_log_watch_other_line (EmberGpuLog *self, const EmberLine *line);
/* These note the rows that a table, or the whole log, still owes at its end. */
void ember_gpu_log_check_table (EmberGpuLog *self);
void ember_gpu_log_check_end (EmberGpuLog *self);

/* A launcher that tags lines may also mix those of several processes. */
static inline gboolean
ember_gpu_log_may_be_mixed (const EmberGpuLog *self)
{
  return self->margin && strpbrk (self->margin, "0123456789");
}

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
