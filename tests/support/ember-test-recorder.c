#include "ember-test-recorder.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

#define TABLE "CUPTI_ACTIVITY_KIND_"
#define TIME "%" G_GINT64_FORMAT
/* Profilers take a time of zero for a lost one. */
#define ORIGIN 1000000

enum
{
  N_EVENTS = 8,
  PID = 9,
  NSIGHT_PID = PID << 24
};

struct _EmberRecorder
{
  EmberDialect dialect;
  gboolean has_sync_records;
  GString *text; /* JSON with ' for ", or SQL */
  guint last_id; /* of calls, strings and ranges */
  struct
  {
    guint call, stream;
  } events[N_EVENTS];
};

typedef struct
{
  const char *function;
  guint cbid, sync_type;
  const char *sync_kind;
} Function;

static const Function functions[] = {
  { "LaunchKernel", 211 },
  { "GraphLaunch", 311 },
  { "Malloc", 20 },
  { "Free", 22 },
  { "HostAlloc", 27 },
  { "StreamCreate", 129 },
  { "Memcpy", 31 },
  { "MemcpyAsync", 41 },
  { "EventRecord", 135 },
  { "EventQuery", 138 },
  { "EventSynchronize", 137, 1, "Event Sync" },
  { "StreamWaitEvent", 147, 2, "Stream Wait Event" },
  { "StreamSynchronize", 131, 3, "Stream Sync" },
  { "DeviceSynchronize", 165, 4, "Context Sync" },
};

typedef struct
{
  const char *name, *kineto_name;
  guint kind;
  EmberMemory source, target;
} Copy;

static const Copy copies[] = {
  { "upload", "Memcpy HtoD (Pageable -> Device)", 1, EMBER_MEMORY_PAGEABLE, EMBER_MEMORY_DEVICE },
  { "download", "Memcpy DtoH (Device -> Pageable)", 2, EMBER_MEMORY_DEVICE, EMBER_MEMORY_PAGEABLE },
  { "pinned", "Memcpy HtoD (Pinned -> Device)", 1, EMBER_MEMORY_PINNED, EMBER_MEMORY_DEVICE },
};

const char *
ember_dialect_get_name (EmberDialect dialect)
{
  return (const char *[]){ "pytorch", "pytorch-rocm", "nvprof", "nsight" }[dialect];
}

EmberRecorder *
ember_recorder_new (EmberDialect dialect, gboolean has_sync_records)
{
  static const char *const heads[EMBER_N_DIALECTS] = {
    "{'traceEvents':[",
    "{'traceEvents':[",
    "CREATE TABLE Version (version); CREATE TABLE StringTable (_id_ INTEGER PRIMARY KEY, value);"
    "CREATE TABLE " TABLE "RUNTIME (start, end, correlationId, cbid, processId, threadId);"
    "CREATE TABLE " TABLE "MARKER (flags, timestamp, id, objectId, name);"
    "CREATE TABLE " TABLE "KERNEL (start, end, correlationId, streamId, deviceId, contextId, unused, name);"
    "CREATE TABLE " TABLE
    "MEMCPY (start, end, correlationId, streamId, deviceId, contextId, unused, copyKind, srcKind, dstKind);"
    "CREATE TABLE " TABLE
    "SYNCHRONIZATION (start, end, correlationId, streamId, unused, contextId, unused2, type, cudaEventId);"
    "CREATE TABLE " TABLE "CUDA_EVENT (correlationId, streamId, eventId, unused);",
    "CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);"
    "CREATE TABLE " TABLE "RUNTIME (start, end, correlationId, nameId, globalTid);"
    "CREATE TABLE NVTX_EVENTS (start, end, eventType, textId, globalTid);"
    "CREATE TABLE " TABLE "KERNEL (start, end, correlationId, streamId, deviceId, contextId, globalPid, demangledName);"
    "CREATE TABLE " TABLE
    "MEMCPY (start, end, correlationId, streamId, deviceId, contextId, globalPid, copyKind, srcKind, dstKind);"
    "CREATE TABLE " TABLE
    "SYNCHRONIZATION (start, end, correlationId, streamId, deviceId, contextId, globalPid, syncType, eventId);"
    "CREATE TABLE " TABLE "CUDA_EVENT (correlationId, streamId, eventId, globalPid);",
  };
  const EmberRecorder self = { dialect, has_sync_records && dialect != EMBER_AS_PYTORCH_ROCM,
                               g_string_new (heads[dialect]) };

  return g_memdup2 (&self, sizeof self);
}

void
ember_recorder_free (EmberRecorder *self)
{
  g_string_free (self->text, TRUE);
  g_free (self);
}

static gboolean
is_database (const EmberRecorder *self)
{
  return self->dialect >= EMBER_AS_NVPROF;
}

static guint
add_string (EmberRecorder *self, const char *text)
{
  g_string_append_printf (self->text, "INSERT INTO %s VALUES (%u, '%s');",
                          self->dialect == EMBER_AS_NVPROF ? "StringTable" : "StringIds", ++self->last_id, text);
  return self->last_id;
}

static void
begin_row (EmberRecorder *self, const char *table, EmberRange time)
{
  g_string_append_printf (self->text, "INSERT INTO %s VALUES (" TIME ", " TIME ", ", table, ORIGIN + time.start,
                          ORIGIN + time.end);
}

static void
begin_gpu_row (EmberRecorder *self, const char *table, EmberRange time, guint call, int stream)
{
  begin_row (self, table, time);
  g_string_append_printf (self->text, "%u, %d, 0, 1, %d, ", call, stream, NSIGHT_PID);
}

/* Leaves its arguments open. */
static void
begin_event (EmberRecorder *self, const char *category, const char *name, int pid, int tid, EmberRange time)
{
  g_string_append_printf (
      self->text, "{'ph':'X','cat':'%s','name':'%s','pid':%d,'tid':%d,'ts':" TIME "e-3,'dur':" TIME "e-3,'args':{",
      category, name, pid, tid, ORIGIN + time.start, time.end - time.start);
}

void
ember_recorder_add_host (EmberRecorder *self, guint thread, EmberRange time, const char *name)
{
  guint id = is_database (self) ? add_string (self, name) : 0;

  if (self->dialect == EMBER_AS_NVPROF)
    for (guint is_end = 0; is_end < 2; is_end++)
      g_string_append_printf (self->text,
                              "INSERT INTO " TABLE "MARKER VALUES (%u, " TIME ", %u, x'%02x000000%02x000000', %u);",
                              2 + 2 * is_end, ORIGIN + (is_end ? time.end : time.start), id, PID, thread, id);
  else if (self->dialect == EMBER_AS_NSIGHT)
    {
      begin_row (self, "NVTX_EVENTS", time);
      g_string_append_printf (self->text, "59, %u, %u);", id, NSIGHT_PID + thread);
    }
  else
    {
      begin_event (self,
                   strstr (name, "::")     ? "cpu_op"
                   : strstr (name, ".py(") ? "python_function"
                                           : "user_annotation",
                   name, PID, (int) thread, time);
      g_string_append (self->text, "}},\n");
    }
}

static void
add_sync_record (EmberRecorder *self, const Function *function, EmberRange time, guint call, guint stream, guint event)
{
  int own_stream = g_str_has_prefix (function->function, "Stream") ? (int) stream : -1;

  if (is_database (self))
    {
      begin_gpu_row (self, TABLE "SYNCHRONIZATION", time, call, own_stream);
      g_string_append_printf (self->text, "%u, %d);", function->sync_type,
                              strstr (function->function, "Event") ? (int) event : -1);
      return;
    }
  begin_event (self, "cuda_sync", function->sync_kind, 0, own_stream, time);
  if (strstr (function->function, "Event"))
    g_string_append_printf (self->text, "'wait_on_stream':%u,'wait_on_cuda_event_record_corr_id':%u,",
                            self->events[event].stream, self->events[event].call);
  g_string_append_printf (self->text, "'cuda_sync_kind':'%s','stream':%d,'correlation':%u,'device':0}},\n",
                          function->sync_kind, own_stream, call);
}

static const Function *
find_function (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (functions); i++)
    if (g_str_equal (functions[i].function, name))
      return &functions[i];
  g_error ("No call is named %s", name);
}

guint
ember_recorder_add_call (EmberRecorder *self, guint thread, EmberRange time, const char *function, guint stream,
                         guint event)
{
  const Function *known = find_function (function);
  g_autofree char *name = g_strconcat (self->dialect == EMBER_AS_PYTORCH_ROCM ? "hip" : "cuda", function, NULL);
  guint call = self->dialect == EMBER_AS_NSIGHT ? add_string (self, name) : ++self->last_id;

  if (is_database (self))
    begin_row (self, TABLE "RUNTIME", time);
  else
    begin_event (self, "cuda_runtime", name, PID, (int) thread, time);
  if (self->dialect == EMBER_AS_NVPROF)
    g_string_append_printf (self->text, "%u, %u, %d, %u);", call, known->cbid, PID, thread);
  else if (self->dialect == EMBER_AS_NSIGHT)
    g_string_append_printf (self->text, "%u, %u, %u);", call, call, NSIGHT_PID + thread);
  else
    g_string_append_printf (self->text, "'correlation':%u}},\n", call);
  if (self->has_sync_records && known->sync_kind)
    add_sync_record (self, known, time, call, stream, event);
  if (!g_str_equal (function, "EventRecord"))
    return call;
  self->events[event].call = call;
  self->events[event].stream = stream;
  if (self->has_sync_records && is_database (self))
    g_string_append_printf (self->text, "INSERT INTO " TABLE "CUDA_EVENT VALUES (%u, %u, %u, %d);", call, stream, event,
                            NSIGHT_PID);
  return call;
}

void
ember_recorder_add_work (EmberRecorder *self, guint call, guint stream, EmberRange time, const char *name)
{
  const Copy *copy = NULL;

  call = call ? call : ++self->last_id;
  for (guint i = 0; i < G_N_ELEMENTS (copies); i++)
    copy = g_str_equal (copies[i].name, name) ? &copies[i] : copy;
  if (!is_database (self))
    {
      begin_event (self, copy ? "gpu_memcpy" : "kernel", copy ? copy->kineto_name : name, 0, (int) stream, time);
      g_string_append_printf (self->text, "'device':0,'stream':%u,'correlation':%u}},\n", stream, call);
    }
  else if (copy)
    {
      /* Nsight Systems counts from "pageable". */
      guint first = self->dialect == EMBER_AS_NSIGHT;

      begin_gpu_row (self, TABLE "MEMCPY", time, call, (int) stream);
      g_string_append_printf (self->text, "%u, %u, %u);", copy->kind, copy->source - first, copy->target - first);
    }
  else
    {
      guint id = add_string (self, name);

      begin_gpu_row (self, TABLE "KERNEL", time, call, (int) stream);
      g_string_append_printf (self->text, "%u);", id);
    }
}

EmberProfile *
ember_recorder_finish (EmberRecorder *self)
{
  g_autofree EmberRecorder *owned = self;
  g_autoptr (GString) text = owned->text;

  if (!is_database (owned))
    return ember_test_load (
        g_strdelimit (g_string_append (g_string_truncate (text, text->len - 2), "]}")->str, "'", '"'));

  g_autofree char *path = ember_test_path ("run.sqlite");
  sqlite3 *sqlite;
  g_remove (path);
  g_assert_cmpint (sqlite3_open (path, &sqlite), ==, SQLITE_OK);
  g_string_append (g_string_prepend (text, "PRAGMA synchronous = OFF; BEGIN;"), "COMMIT;");
  g_assert_cmpint (sqlite3_exec (sqlite, text->str, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (sqlite);
  return ember_test_load_file (path);
}

static gint64
take_number (char **text)
{
  return g_ascii_strtoll (*text, text, 10);
}

static EmberRange
take_time (char **text)
{
  gint64 start = take_number (text) * EMBER_MICROSECOND;

  return (EmberRange){ start, take_number (text) * EMBER_MICROSECOND };
}

static guint
add_scripted_call (EmberRecorder *self, guint thread, char *rest)
{
  const EmberRange time = take_time (&rest);
  g_autofree char *function = g_strndup (rest + 1, strcspn (rest + 1, " "));

  rest += 1 + strlen (function);

  guint stream = (guint) take_number (&rest);
  return ember_recorder_add_call (self, thread, time, function, stream, (guint) take_number (&rest));
}

static void
add_scripted_work (EmberRecorder *self, guint call, char *rest)
{
  const EmberRange time = take_time (&rest);
  guint stream = (guint) take_number (&rest);

  ember_recorder_add_work (self, call, stream, time, rest + 1);
}

EmberProfile *
ember_test_record (EmberDialect dialect, gboolean has_sync_records, const char *script)
{
  EmberRecorder *self = ember_recorder_new (dialect, has_sync_records);
  g_auto (GStrv) records = g_strsplit (script, ";", -1);
  guint thread = 1, call = 0;

  for (char **record = records; *record; record++)
    {
      char *rest = strchr (g_strstrip (*record), ' ');

      if (g_str_has_prefix (*record, "thread"))
        thread = (guint) take_number (&rest);
      else if (g_str_has_prefix (*record, "call"))
        call = add_scripted_call (self, thread, rest);
      else if (g_str_has_prefix (*record, "host"))
        {
          const EmberRange time = take_time (&rest);

          ember_recorder_add_host (self, thread, time, rest + 1);
        }
      else if (g_str_has_prefix (*record, "kernel"))
        {
          gint64 start = take_number (&rest) * EMBER_MICROSECOND;

          call = ember_recorder_add_call (self, thread, (EmberRange){ start, start + 2 * EMBER_MICROSECOND },
                                          "LaunchKernel", 0, 0);
          add_scripted_work (self, call, rest);
        }
      else
        add_scripted_work (self, g_str_has_prefix (*record, "work") ? call : 0, rest);
    }
  return ember_recorder_finish (self);
}
