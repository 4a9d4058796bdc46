/* nvprof and Nsight Systems databases, made here from the SQL in fixtures/. */
#include "ember-test.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

#define NVPROF_TABLES "CREATE TABLE Version (version); CREATE TABLE StringTable (_id_ INTEGER PRIMARY KEY, value);"
#define NSYS_TABLES "CREATE TABLE StringIds (id, value);"
#define NSYS_GPUS                                                                                                      \
  NSYS_TABLES "CREATE TABLE TARGET_INFO_CUDA_DEVICE (gpuId, cudaId, pid); CREATE TABLE TARGET_INFO_GPU (id, name);"    \
              "INSERT INTO TARGET_INFO_GPU VALUES (0, 'Small'), (3, 'Large');"
#define MEMSETS                                                                                                        \
  "CREATE TABLE CUPTI_ACTIVITY_KIND_MEMSET (start, end, deviceId, globalPid);"                                         \
  "INSERT INTO CUPTI_ACTIVITY_KIND_MEMSET VALUES "
#define CALLS_TABLE "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (cbid, start, end, processId, threadId);"
#define MANY_CALLS                                                                                                     \
  NVPROF_TABLES CALLS_TABLE "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 20000)"             \
                            "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME SELECT 211, i * 10, i * 10 + 5, 1, 1 FROM n;"

enum
{
  N_CALLS = 20000,
  PAGE_SIZE = 4096
};

/* An input is SQL, or the name of a file of it. */
static const EmberImportCase cases[] = {
  { "/database/nvprof", "nvprof.sql",
    "Command: /opt/bin/heat -n 4\n"
    "[heat (9) / worker]\n"
    " range solve 0+160\n"
    "  api cudaLaunchKernel 101+20 corr=1 link=200\n"
    "  api [runtime call 9999] 130+1 corr=3\n"
    "  api cuMemAlloc 140+10 corr=2\n"
    "   mark ready 170+0\n"
    " op acc_wait@heat.c:69 200+10 exclusive\n"
    " op omp_wait_barrier 220+10 exclusive\n"
    "[heat (9) / NVTX ranges]\n"
    " range handed over 10+490\n"
    "[GPU 0: Model A / Unified memory]\n"
    " paging [Unified Memory CPU page faults] 280+0 count=1\n"
    "[GPU 1: Model A / Stream 7]\n"
    " kernel step(float*, int) 200+100 corr=1 grid=4x2x1 block=32x1x1 regs=16 ssmem=0 dsmem=64 ctx=2 link=101\n"
    " memcpy [CUDA memcpy HtoD] 400+50 ctx=2 bytes=5000000000 from=Pageable to=Device\n"
    "[GPU 1: Model A / Stream 8]\n"
    " memset [CUDA memset] 460+10 ctx=2 bytes=8\n"
    "[GPU 1: Model A / Device waits]\n"
    " wait Context Sync 480+10 ctx=2\n"
    "[GPU 1: Model A / Unified memory]\n"
    " paging [Unified Memory Memcpy HtoD] 240+10 bytes=4096\n"
    " paging [Unified Memory GPU page faults] 260+10 count=12\n"
    "kernel step(float*, int) untimed device=1 calls=1\n"
    "metric branch_efficiency of step(float*, int) 1x 50/50/50% device=1 launch=1\n"
    "metric branch_efficiency of step(float*, int) 1x 100/100/100% device=1 launch=5\n"
    "metric l1_shared_utilization of step(float*, int) 1x 3/3/3level device=1 launch=1\n"
    "metric 7 of step(float*, int) 1x 42/42/42 device=1 launch=1\n"
    "metric branch_efficiency of step(float*, int) 1x 25/25/25% device=1 launch=1 instance=3\n"
    "event elapsed_cycles_sm of step(float*, int) 1x 900/900/900 device=1 launch=1\n"
    "note stray-end x1\n"
    "note invalid-metric x1\n"
    "note untimed x1\n" },
  { "/database/nsys", "nsys.sql",
    "Nsight Systems: 2024.1\n"
    "[rank (1) / main (5)]\n"
    " range step 0+50\n"
    "  api cudaLaunchKernel 10+10 corr=1 link=100\n"
    "   mark done 60+0\n"
    "[rank (1) / NVTX ranges]\n"
    " range load 5+395\n"
    "[Process 2 / copier]\n"
    " api cuMemcpyDtoHAsync_v2 30+10 corr=1 link=110\n"
    "[GPU 0: Model B / Stream 7]\n"
    " kernel add<int>(int *) 100+100 corr=1 link=10\n"
    "[GPU 0: Model B / Stream 7 (process 2)]\n"
    " memcpy [CUDA memcpy DtoH] 110+10 corr=1 bytes=64 from=Device to=Pageable link=30\n"
    "[GPU 0: Model B / Unified memory]\n"
    " paging [Unified Memory Memcpy HtoD] 300+10 bytes=4096\n"
    "note skipped x1: VULKAN_API\n" },
  { "/database/wait-follows-its-context",
    "CREATE TABLE StringIds (id, value);"
    "CREATE TABLE CUPTI_ACTIVITY_KIND_MEMSET AS SELECT 5 start, 6 \"end\", 1 deviceId, 2 contextId, 15 streamId;"
    "CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION AS"
    " SELECT 7 start, 8 \"end\", 0 deviceId, 2 contextId, 15 streamId;",
    "[GPU 1 / Stream 15]\n memset [CUDA memset] 0+1 ctx=2\n[GPU 1 / Stream 15 waits]\n wait Sync 2+1 ctx=2\n" },
  { "/database/nsys-gpus/keep-their-ordinal",
    NSYS_GPUS "INSERT INTO TARGET_INFO_CUDA_DEVICE VALUES (3, 0, 1);" MEMSETS "(1, 2, 0, 1 << 24);",
    "[GPU 0: Large / Device]\n memset [CUDA memset] 0+1\n" },
  { "/database/nsys-gpus/one-for-each-rank",
    NSYS_GPUS
    "INSERT INTO TARGET_INFO_CUDA_DEVICE VALUES (0, 0, 1), (3, 0, 2);"
    "CREATE TABLE MPI_RANKS (globalTid, rank); INSERT INTO MPI_RANKS VALUES (1 << 24, 0), (2 << 24, 1);" MEMSETS
    "(1, 2, 0, 1 << 24), (1, 3, 0, 2 << 24);",
    "[Rank 0 · GPU 0: Small / Device]\n memset [CUDA memset] 0+1\n"
    "[Rank 1 · GPU 3: Large / Device]\n memset [CUDA memset] 0+2\n" },
  { "/database/nsys-diagnostics",
    NSYS_TABLES "CREATE TABLE DIAGNOSTIC_EVENT (severity, text); INSERT INTO DIAGNOSTIC_EVENT VALUES (1, 'Started.'),"
                " (2, 'No NVTX events collected.'), (3, 'Flush failed' || char (10) || 'at 0x1'), (2, 'Old driver');",
    "note profiler-message x1: Flush failed\nnote profiler-message x1: Old driver\nnote empty x1\n" },
  { "/database/unread-tables",
    NSYS_TABLES
    "CREATE TABLE VULKAN_API AS SELECT 1; CREATE TABLE \"a \"\"b\" AS SELECT 1; CREATE TABLE DX12_API (start);"
    "CREATE TABLE ENUM_COLOURS AS SELECT 1;",
    "note skipped x1: VULKAN_API, a \"b\nnote empty x1\n" },
  { "/database/failed-launch-is-no-loss",
    NVPROF_TABLES
    "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (cbid, start, end, correlationId, returnValue, processId, threadId);"
    "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (211, 1, 2, 1, 9, 1, 1), (211, 3, 4, 2, 0, 1, 1);",
    "[Process 1 / Thread 1]\n api cudaLaunchKernel 0+1 corr=1\n api cudaLaunchKernel 2+1 corr=2\n"
    "note missing-gpu-work x1\n" },
  { "/database/empty", NVPROF_TABLES, "note empty x1\n" },
  { "/database/write-ahead-log", "PRAGMA journal_mode = WAL;" NVPROF_TABLES, "note empty x1\n" },
  { "/database/unrelated", "CREATE TABLE notes (text);", "error: not one from nvprof, Nsight Systems or rocprofv3" },
  { "/database/view-is-not-run",
    NVPROF_TABLES "CREATE VIEW CUPTI_ACTIVITY_KIND_RUNTIME AS WITH RECURSIVE n (start) AS"
                  " (SELECT 1 UNION ALL SELECT start + 1 FROM n) SELECT start FROM n;",
    "note empty x1\n" },
  { "/database/generated-column-is-not-run",
    NVPROF_TABLES "CREATE TABLE CUPTI_ACTIVITY_KIND_MEMSET (start, end, bytes AS (start * 2));"
                  "INSERT INTO CUPTI_ACTIVITY_KIND_MEMSET VALUES (1, 3);",
    "[GPU 0 / Device]\n memset [CUDA memset] 0+2\n" },
  { "/database/absurd-times",
    NVPROF_TABLES CALLS_TABLE "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES"
                              " (211, -9223372036854775807, 9223372036854775807, 1, 1), (211, 'soon', 1e300, 1, 1);",
    "api cudaLaunchKernel untimed calls=1\n"
    "api cudaLaunchKernel untimed calls=1\n"
    "note untimed x2\n" },
};

static GString *
read_file (const char *path)
{
  g_autofree char *bytes = NULL;
  gsize length;

  g_assert_true (g_file_get_contents (path, &bytes, &length, NULL));
  return g_string_new_len (bytes, (gssize) length);
}

static void
check_source (const EmberSource *source, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberProfile) profile = ember_load (source, 1, NULL, NULL, &error);
  g_autofree char *dump = profile ? ember_test_dump (profile) : NULL;

  if (profile)
    g_assert_cmpstr (dump, ==, expected);
  else
    ember_assert_contains (error->message, expected + strlen ("error: "));
}

static void
test_case (gconstpointer data)
{
  const EmberImportCase *row = data;
  g_autofree char *path = ember_test_make_database (row->input);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GString) before = read_file (path);
  g_autoptr (GBytes) gzipped = ember_test_gzip (before->str, before->len);

  check_source (&(EmberSource){ "file", .file = file }, row->dump);
  check_source (&(EmberSource){ "gzipped", .bytes = gzipped }, row->dump);

  g_autoptr (GString) after = read_file (path);
  g_autoptr (GDir) folder = g_dir_open (g_get_home_dir (), 0, NULL);
  g_assert_true (g_string_equal (before, after));
  g_assert_nonnull (g_dir_read_name (folder));
  g_assert_null (g_dir_read_name (folder));
}

static void
check_partial (const char *path, const GString *bytes)
{
  g_assert_true (g_file_set_contents (path, bytes->str, (gssize) bytes->len, NULL));

  g_autoptr (EmberProfile) profile = ember_test_load_file (path);
  g_assert_true (ember_profile_lost_data (profile));
  g_assert_cmpuint (profile->n_slices, >, N_CALLS / 3);
  g_assert_cmpuint (profile->n_slices, <, N_CALLS);
  for (guint32 id = 0; id < profile->n_slices; id++)
    g_assert_cmpint (ember_profile_slice (profile, id)->start, ==, (gint64) id * 10);
}

static void
test_damage_keeps_the_rest (void)
{
  g_autofree char *path = ember_test_make_database (MANY_CALLS);
  g_autoptr (EmberProfile) whole = ember_test_load_file (path);
  g_autoptr (GString) bytes = read_file (path);
  g_autoptr (GString) cut = g_string_new_len (bytes->str, (gssize) bytes->len / 2 + 7);

  g_assert_cmpuint (whole->n_slices, ==, N_CALLS);
  g_assert_false (ember_profile_lost_data (whole));
  check_partial (path, cut);
  memset (bytes->str + bytes->len / PAGE_SIZE / 2 * PAGE_SIZE, 0xff, PAGE_SIZE);
  check_partial (path, bytes);
}

/* Threads take turns at 1024 rows. All calls start at once, so only the order of reading decides the order of the
 * track. */
static void
test_rows_keep_their_order (gconstpointer count)
{
  g_autofree char *sql = g_strdup_printf (
      NVPROF_TABLES "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, correlationId PRIMARY KEY) WITHOUT ROWID;"
                    "WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT %u)"
                    "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME SELECT 10, 20, i FROM n;",
      GPOINTER_TO_UINT (count));
  g_autofree char *path = ember_test_make_database (sql);
  g_autoptr (EmberProfile) profile = ember_test_load_file (path);

  g_assert_false (ember_profile_lost_data (profile));
  g_assert_cmpuint (profile->n_slices, ==, GPOINTER_TO_UINT (count));
  for (guint32 id = 0; id < profile->n_slices; id++)
    g_assert_cmpuint (ember_profile_slice (profile, id)->correlation, ==, id);
}

/* @expected has an entry for each slice, NULL for one with no arguments. */
static void
check_arguments (const char *sql, const char *const *expected, guint count)
{
  g_autofree char *path = ember_test_make_database (sql);
  g_autoptr (EmberProfile) profile = ember_test_load_file (path);
  g_autoptr (EmberArgsReader) reader = ember_args_reader_new (profile->args);

  g_assert_cmpuint (profile->n_notes, ==, 0);
  g_assert_cmpuint (profile->n_slices, ==, count);
  for (guint32 id = 0; id < count; id++)
    g_assert_cmpstr (ember_args_reader_get (reader, ember_profile_slice (profile, id)->args), ==, expected[id]);
}

static void
test_arguments (void)
{
  static const char *const expected[] = { "{\"domain\":\"a \\\"b\\\"\"}",
                                          "{\"src device\":0,\"src context\":1,\"dst device\":2,\"dst context\":3}",
                                          "{\"address\":\"0x1000\",\"pc\":\"0xff\"}" };

  check_arguments (NVPROF_TABLES "INSERT INTO StringTable VALUES (1, 'a \"b\"');"
                                 "CREATE TABLE CUPTI_ACTIVITY_KIND_MARKER AS SELECT 1 flags, 5 timestamp, 1 domain;"
                                 "CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY2 AS SELECT 5 start, 6 \"end\", 0 srcDeviceId,"
                                 " 1 srcContextId, 2 dstDeviceId, 3 dstContextId;"
                                 "CREATE TABLE CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER AS"
                                 " SELECT 3 counterKind, 255 value, 5 start, 4096 address;",
                   expected, G_N_ELEMENTS (expected));
}

/* Each process numbers its own domains, and each domain has its own stack of ranges. */
static void
test_nvtx_domains (void)
{
  static const char *const expected[] = { NULL, "{\"domain\":\"NCCL\"}", "{\"domain\":\"loader\"}" };

  check_arguments (NSYS_TABLES "CREATE TABLE NVTX_EVENTS (start, end, eventType, text, globalTid, domainId);"
                               "INSERT INTO NVTX_EVENTS VALUES (1, NULL, 75, 'NCCL', 1 << 24, 1),"
                               " (1, NULL, 75, 'loader', 2 << 24, 1), (2, 9, 59, 'a', 1 << 24, 0),"
                               " (3, 4, 59, 'b', 1 << 24, 1), (3, 4, 59, 'c', 2 << 24, 1);",
                   expected, G_N_ELEMENTS (expected));
}

static void
test_wait_names_the_latest_record (void)
{
  static const char *const expected[] = { "{\"wait_on_stream\":8,\"wait_on_cuda_event_record_corr_id\":4}", NULL };

  check_arguments (NSYS_TABLES "CREATE TABLE CUPTI_ACTIVITY_KIND_CUDA_EVENT (eventId, correlationId, streamId);"
                               "INSERT INTO CUPTI_ACTIVITY_KIND_CUDA_EVENT VALUES (1, 2, 7), (1, 6, 9), (1, 4, 8);"
                               "CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION (start, end, eventId, correlationId);"
                               "INSERT INTO CUPTI_ACTIVITY_KIND_SYNCHRONIZATION VALUES (1, 2, 1, 5), (3, 4, 2, 7);",
                   expected, G_N_ELEMENTS (expected));
}

/* SQLite keeps it beside the file that a link leads to. */
static void
test_journal (gconstpointer suffix)
{
  g_autofree char *path = ember_test_make_database (NVPROF_TABLES), *journal = g_strconcat (path, suffix, NULL);
  g_autofree char *link = ember_test_path ("latest");

  g_assert_no_errno (symlink (path, link));
  for (gssize size = 0; size < 2; size++)
    {
      g_assert_true (g_file_set_contents (journal, "x", size, NULL));

      g_autoptr (EmberProfile) profile = ember_test_load_file (link);
      g_autoptr (GString) left = read_file (journal);
      g_assert_cmpint (ember_profile_lost_data (profile), ==, size > 0);
      g_assert_cmpint (profile->notes[0].kind, ==, size > 0 ? EMBER_NOTE_JOURNAL : EMBER_NOTE_EMPTY);
      g_assert_cmpuint (left->len, ==, size);
    }
}

static void
test_header_alone (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (ember_test_try_load ("SQLite format 3", 16, &error));
  ember_assert_contains (error->message, "The database is damaged");
}

static void
cancel (double fraction, gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
}

static void
test_cancel (void)
{
  g_autofree char *path = ember_test_make_database (MANY_CALLS);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_assert_null (ember_load (&(EmberSource){ "file", .file = file }, 1,
                             &(EmberLoadOptions){ .progress = cancel, .progress_data = cancellable }, cancellable,
                             &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_case);
  g_test_add_func ("/database/damage-keeps-the-rest", test_damage_keeps_the_rest);
  g_test_add_data_func ("/database/order/one-turn", GUINT_TO_POINTER (1024), test_rows_keep_their_order);
  g_test_add_data_func ("/database/order/into-the-second-turn", GUINT_TO_POINTER (1025), test_rows_keep_their_order);
  g_test_add_data_func ("/database/order/many-turns", GUINT_TO_POINTER (20 * 1024), test_rows_keep_their_order);
  g_test_add_func ("/database/arguments", test_arguments);
  g_test_add_func ("/database/nvtx-domains", test_nvtx_domains);
  g_test_add_func ("/database/wait-names-the-latest-record", test_wait_names_the_latest_record);
  g_test_add_data_func ("/database/beside/wal", "-wal", test_journal);
  g_test_add_data_func ("/database/beside/journal", "-journal", test_journal);
  g_test_add_func ("/database/header-alone", test_header_alone);
  g_test_add_func ("/database/cancel", test_cancel);
  return g_test_run ();
}
