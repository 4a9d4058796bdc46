/* Writes down a synthetic run of one process and one GPU as each profiler would. Times are nanoseconds. */
#pragma once

#include "ember-test.h"

typedef enum
{
  EMBER_AS_PYTORCH,
  EMBER_AS_PYTORCH_ROCM, /* has no sync records */
  EMBER_AS_NVPROF,
  EMBER_AS_NSIGHT,
  EMBER_N_DIALECTS
} EmberDialect;

typedef struct _EmberRecorder EmberRecorder;

const char *ember_dialect_get_name (EmberDialect dialect);

EmberRecorder *ember_recorder_new (EmberDialect dialect, gboolean has_sync_records);
/* An operator if its name has "::" in it, a frame of Python if it has ".py(", and otherwise a range. */
void ember_recorder_add_host (EmberRecorder *self, guint thread, EmberRange time, const char *name);
/* @function is a call of the runtime without its prefix, such as "LaunchKernel". @stream is what a wait or an event's
 * record is about, and @event what is recorded or waited for. Returns: its correlation id */
guint ember_recorder_add_call (EmberRecorder *self, guint thread, EmberRange time, const char *function, guint stream,
                               guint event);
/* A kernel, unless it is called "upload", "download" (both pageable) or "pinned". @call may be 0. */
void ember_recorder_add_work (EmberRecorder *self, guint call, guint stream, EmberRange time, const char *name);
void ember_recorder_free (EmberRecorder *self);
/* Frees @self. Returns: (transfer full) */
EmberProfile *ember_recorder_finish (EmberRecorder *self);

/* @script holds records with ; between them. Times are microseconds, and a call's thread is that named last.
 *
 *   thread 2
 *   host START END name
 *   call START END Function [STREAM [EVENT]]
 *   work START END STREAM name        launched by the call before it
 *   lone START END STREAM name        with no launch
 *   kernel CALL START END STREAM name a launch of 2 µs at CALL, and its work */
EmberProfile *ember_test_record (EmberDialect dialect, gboolean has_sync_records, const char *script);
