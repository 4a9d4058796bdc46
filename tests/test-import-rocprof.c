/* rocprofv3's database and CSV files, all synthetic. */
#include "ember-test.h"

#define CALLS_HEADER                                                                                                   \
  "\"Domain\",\"Function\",\"Process_Id\",\"Thread_Id\",\"Correlation_Id\",\"Start_Timestamp\",\"End_Timestamp\"\n"
#define CALLS CALLS_HEADER "\"HIP_RUNTIME_API_EXT\",\"hipLaunchKernel\",7,8,\"1\",110,120\n"
#define KERNELS                                                                                                        \
  "Kind,Agent_Id,Queue_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp,Group_Segment_Size,"                \
  "Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z\n"                           \
  "KERNEL_DISPATCH,Agent 2,1,\"add(int, int)\",1,130,160,0,8,8,1,16,24,1\n"
#define STATS "Name,Calls,TotalDurationNs,MinNs,MaxNs\n\"add(int, int)\",1,30,30,30\n"
#define AGENTS "Node_Id,Logical_Node_Id,Agent_Type,Cu_Count,Product_Name\n0,0,CPU,4,A CPU\n2,2,GPU,8,Model C\n"
#define FREE CALLS_HEADER "HIP_RUNTIME_API,hipFree,7,8,1,110,120\n"
#define FREE_DUMP "[Process 7 / Thread 8]\n api hipFree 0+10 corr=1\n"
#define LAUNCH_DUMP "[Process 7 / Thread 8]\n api hipLaunchKernel 0+10 corr=1 link=20\n"
#define KERNEL_DUMP " kernel add(int, int) 20+30 corr=1 grid=2x3x1 block=8x8x1 ssmem=0 link=0\n"

static const EmberImportCase cases[] = {
  { "/rocprof/csv/joined", CALLS KERNELS, LAUNCH_DUMP "[GPU 2 / Queue 1]\n" KERNEL_DUMP },
  { "/rocprof/csv/markers",
    CALLS_HEADER
    "MARKER_CORE_API,now,7,8,1,110,110\nMARKER_CORE_API,across,7,0,2,100,200\nMARKER_CORE_API,hipMemcpy,7,8,3,120,130\n",
    "[Process 7 / Thread 8]\n  mark now 10+0\n range hipMemcpy 20+10\n[Process 7 / ROCTx ranges]\n range across 0+100\n" },
  { "/rocprof/csv/copies-belong-to-the-gpu",
    "Guid,Kind,Direction,Stream_Id,Source_Agent_Id,Destination_Agent_Id,Correlation_Id,Start_Timestamp,End_Timestamp\n"
    "a,MEMORY_COPY,MEMORY_COPY_HOST_TO_DEVICE,3,0,4,1,10,20\na,MEMORY_COPY,MEMORY_COPY_DEVICE_TO_HOST,0,4,0,2,30,40\n",
    "[GPU 4 / Stream 3]\n memcpy MEMORY_COPY_HOST_TO_DEVICE 0+10 corr=1\n[GPU 4 / Copies]\n memcpy MEMORY_COPY_DEVICE_TO_HOST 20+10 corr=2\n" },
  { "/rocprof/csv/stats", STATS "hipFree,2,10,4,6\n",
    "kernel add(int, int) calls=1 total=30\napi hipFree calls=2 total=10 min=4 max=6\n" },
  { "/rocprof/csv/saved-by-a-spreadsheet",
    "My run\n\ndomain;function;process id;thread id;correlation id;start timestamp;end timestamp\n;;;;;;\n"
    "HIP_RUNTIME_API;hipFree;7;8;1;1.000.110;1.000.120\nTotal;;;;;;\n",
    FREE_DUMP },
  { "/rocprof/csv/rounded-timestamp", CALLS_HEADER "HIP_RUNTIME_API,hipFree,7,8,1,3.27E+12,3.27E+12\n",
    "error: is rounded" },
  { "/rocprof/csv/exponents", CALLS_HEADER "HIP_RUNTIME_API,hipFree,7,8,1,3.27000000011E+12,3.27000000012E+12\n",
    FREE_DUMP },
  { "/rocprof/csv/bad-row", FREE "HIP_RUNTIME_API,hipFree,7,8,2,soon,later\n", FREE_DUMP "note bad-row x1\n" },
  { "/rocprof/csv/cut-in-a-time", FREE "HIP_RUNTIME_API,hipFree,7,8,2,130,14", FREE_DUMP "note cut x1\n" },
  { "/rocprof/csv/no-function", "Domain,Correlation_Id,Start_Timestamp,End_Timestamp\nHIP_RUNTIME_API,1,2,3\n",
    "error: lacks the column “Function”" },
  { "/rocprof/csv/no-kernel-name", "Agent_Id,Correlation_Id,Start_Timestamp,End_Timestamp,Grid_Size_X\n2,1,2,3,64\n",
    "error: lacks the column “Kernel_Name”" },
  { "/rocprof/csv/no-source",
    "Direction,Correlation_Id,Start_Timestamp,End_Timestamp\nMEMORY_COPY_DEVICE_TO_HOST,1,2,3\n",
    "error: lacks the column “Source_Agent_Id”" },
  { "/rocprof/csv/counters", "Correlation_Id,Agent_Id,Counter_Name,Start_Timestamp\n1,2,SQ_WAVES,5\n",
    "note skipped x1: a table of counters or allocations\nnote empty x1\n" },
};

static void
test_files_of_one_run (void)
{
  static const char *const files[][2] = { { "7_hip_api_trace.csv", CALLS },
                                          { "7_kernel_stats.csv", STATS },
                                          { "7_kernel_trace.csv", KERNELS },
                                          { "7_agent_info.csv", AGENTS },
                                          { "9_kernel_trace.csv", KERNELS } };
  g_autoptr (GPtrArray) contents = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  EmberSource sources[G_N_ELEMENTS (files)];

  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_ptr_array_add (contents, g_bytes_new_static (files[i][1], strlen (files[i][1])));
      sources[i] = (EmberSource){ files[i][0], .bytes = contents->pdata[i] };
    }

  g_autoptr (EmberProfile) one = ember_load (sources, G_N_ELEMENTS (files) - 1, NULL, NULL, NULL);
  g_autoptr (EmberProfile) two = ember_load (sources, G_N_ELEMENTS (files), NULL, NULL, NULL);
  g_autofree char *dump = ember_test_dump (one);
  g_assert_cmpstr (dump, ==, LAUNCH_DUMP "[GPU 0: Model C / Queue 1]\n" KERNEL_DUMP);
  g_assert_cmpuint (one->n_runs, ==, 1);
  g_assert_cmpuint (two->n_runs, ==, 2);
}

static void
test_a_side_of_several_files (void)
{
  g_autofree char *calls = ember_test_write ("7_hip_api_trace.csv", CALLS),
                  *kernels = ember_test_write ("7_kernel_trace.csv", KERNELS);
  g_autofree char *joined = ember_test_write ("joined.csv", CALLS KERNELS);
  g_auto (EmberRunResult) result = ember_test_cli (NULL, "compare", calls, kernels, joined, NULL);

  g_assert_cmpint (result.status, ==, 0);
  ember_assert_contains (result.out, "The time stays the same: 50 ns before, 50 ns after");
}

static void
test_gate_judges_the_run (void)
{
  g_autofree char *calls = ember_test_write ("7_hip_api_trace.csv", CALLS),
                  *kernels = ember_test_write ("7_kernel_trace.csv", KERNELS);
  g_autofree char *rules = ember_test_write ("rules.ini", "[Add]\nmeasure=total\nkind=kernel\nat-most=1ms\n");
  g_auto (EmberRunResult) result =
      ember_test_cli (NULL, "gate", calls, kernels, "--rules", rules, "--format", "json", NULL);
  g_autoptr (JsonObject) answer = ember_test_parse_json (result.out);

  g_assert_cmpint (result.status, ==, 0);
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (answer, "rows")), ==, 1);
}

static void
test_database (void)
{
  g_autofree char *path = ember_test_make_database ("rocpd.sql");
  g_autoptr (EmberProfile) profile = ember_test_load_file (path);
  g_autofree char *dump = ember_test_dump (profile);

  g_assert_cmpstr (dump, ==,
                   "Command: /opt/heat -n 4\n[heat (70) / Thread 71]\n range solve \"A\" 0+100\n"
                   "  api hipLaunchKernel 10+10 corr=5 link=30\n   mark ready 90+0\n[GPU 1: Model C / Stream 2]\n"
                   " kernel add() 30+30 corr=5 grid=3x1x1 block=64x1x1 regs=12 ssmem=256 link=10\n"
                   " memcpy MEMORY_COPY_HOST_TO_DEVICE 70+10 bytes=4096\nnote skipped x1: rocpd_pmc_event_a\n");
  g_assert_cmpstr (ember_test_get_args (profile, "hipLaunchKernel"), ==, "{\"stream\":\"0x0\",\"sharedMemBytes\":0}");
  g_assert_cmpint (profile->groups[1]->multiprocessors, ==, 8);
  for (guint32 id = 0; id < ember_strings_count (profile->strings); id++)
    g_assert_null (strstr (ember_profile_string (profile, id), "secret"));
}

/* Each recording has its own strings and ids. */
static void
test_merged_database (void)
{
  g_autofree char *sql = NULL;

  g_assert_true (
      g_file_get_contents (g_test_get_filename (G_TEST_DIST, "fixtures", "rocpd.sql", NULL), &sql, NULL, NULL));

  g_autoptr (GString) both = g_string_new (sql);
  g_string_replace (both, "_a ", "_b ", 0);
  g_string_replace (both, "VIEW rocpd_metadata", "VIEW unused", 0);
  g_string_replace (both, "(1, 70,", "(1, 80,", 0);
  g_string_replace (both, "hipLaunchKernel", "hipModuleLaunchKernel", 0);

  g_autofree char *path = ember_test_make_database (g_string_prepend (both, sql)->str);
  g_autoptr (EmberProfile) profile = ember_test_load_file (path);
  g_assert_cmpuint (profile->n_tracks, ==, 4);
  for (guint i = 0; i < 2; i++)
    g_assert_cmpstr (
        ember_profile_name (profile, ember_profile_slice (profile, profile->tracks[2 + i]->slices[0].link)->name), ==,
        i ? "hipModuleLaunchKernel" : "hipLaunchKernel");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_import_cases (cases, G_N_ELEMENTS (cases));
  g_test_add_func ("/rocprof/csv/files-of-one-run", test_files_of_one_run);
  g_test_add_func ("/rocprof/csv/a-side-of-several-files", test_a_side_of_several_files);
  g_test_add_func ("/rocprof/csv/gate-judges-the-run", test_gate_judges_the_run);
  g_test_add_func ("/rocprof/database", test_database);
  g_test_add_func ("/rocprof/merged-database", test_merged_database);
  return g_test_run ();
}
