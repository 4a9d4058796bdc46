/* A log is any text. Each line is offered to the readers in turn until one takes it, so a profile may follow
 * megabytes of other output, and one log may hold several kinds. */
#pragma once

#include "import/ember-lines.h"

typedef struct
{
  EmberBuilder *builder;
  const EmberLine *line; /* NULL while finishing */
  gboolean is_claimed;
  guint64 unread_table_line; /* of the first header that was almost one of ours, or 0 */
  gsize pending_bytes;       /* what the readers hold back */
  GError *error;             /* the first reason why the file cannot be used */
} EmberLog;

typedef struct
{
  gpointer (*start) (EmberLog *log);
  gboolean (*take) (gpointer reader, const EmberLine *line);
  /* Adds what was held back, and frees @reader. */
  void (*finish) (gpointer reader);
} EmberLogReader;

/* Says that the text is a profile. The first @format holds. */
void ember_log_claim (EmberLog *self, const char *format);
/* Stops the reading. @message takes the line's number (%lu), then @cell (%s). */
void ember_log_refuse (EmberLog *self, const char *message, const char *cell);

extern const EmberLogReader ember_perf_reader, ember_gpu_log_reader, ember_frames_reader, ember_ncu_csv_reader,
    ember_ncu_text_reader, ember_pc_sampling_reader;
