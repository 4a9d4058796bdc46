/* `emberline-cli kernels`, and the advice of the rules about kernels. All inputs are synthetic. */
#include "ember-test-commands.h"
#include "report/ember-details.h"

#define KERNEL(name, start, duration, grid, args)                                                                      \
  "{'ph':'X','cat':'kernel','name':'" name "','pid':0,'tid':7,'ts':" #start ",'dur':" #duration                        \
  ",'args':{'device':0,'stream':7,'grid':[" #grid ",1,1]," args "}}"
#define SMALL "'block':[128,1,1],'registers per thread':32,'shared memory':0"
#define LARGE "'block':[384,1,1],'registers per thread':168,'shared memory':200000,'est. achieved occupancy %':0"
#define TRACE(device)                                                                                                  \
  "{'deviceProperties':[{'id':0,'numSms':100," device                                                                  \
  "}],'traceEvents':[" KERNEL ("gemm", 10, 50, 100, LARGE) "," KERNEL ("add", 100, 10, 400, SMALL) "," KERNEL (        \
      "add", 200, 10, 400, SMALL) "," KERNEL ("add", 300, 5, 1600, SMALL) "]}"
#define HOPPER "'name':'Model','computeMajor':9,'computeMinor':0"
#define OCCUPANCY "kernels --columns=name,calls,total,resident_blocks,occupancy,limiter,grid_occupancy"

/* Two launches of one kernel. Metric 1002 is a percentage. */
static const char database[] =
    "CREATE TABLE Version (version); CREATE TABLE StringTable (_id_ INTEGER PRIMARY KEY, value);"
    "INSERT INTO StringTable VALUES (1, 'Model'), (2, '_Z4stepi'), (3, '/src/step.cu');"
    "CREATE TABLE CUPTI_ACTIVITY_KIND_DEVICE (id, name, numMultiprocessors, computeCapabilityMajor, computeCapabilityMinor,"
    " maxWarpsPerMultiprocessor, maxBlocksPerMultiprocessor, maxRegistersPerMultiprocessor, maxSharedMemoryPerMultiprocessor);"
    "INSERT INTO CUPTI_ACTIVITY_KIND_DEVICE VALUES (0, 1, 10, 7, 0, 64, 32, 65536, 65536);"
    "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId, name, gridX, blockX,"
    " registersPerThread, staticSharedMemory, dynamicSharedMemory);"
    "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (100, 400, 0, 7, 1, 2, 80, 128, 32, 8192, 8192), (500, 600, 0, 7, 2, 2, 80, 64, 32, 0, 0);"
    "CREATE TABLE CUPTI_ACTIVITY_KIND_SOURCE_LOCATOR (id, lineNumber, fileName);"
    "INSERT INTO CUPTI_ACTIVITY_KIND_SOURCE_LOCATOR VALUES (5, 43, 3), (6, 43, 3), (7, 9, 3);"
    "CREATE TABLE CUPTI_ACTIVITY_KIND_PC_SAMPLING (correlationId, sourceLocatorId, pcOffset, stallReason, samples);"
    "INSERT INTO CUPTI_ACTIVITY_KIND_PC_SAMPLING VALUES (1, 5, 0, 4, 50), (1, 6, 16, 3, 10), (1, 7, 32, 1, 25), (1, 7, 32, 6, 5),"
    " (2, 0, 48, 8, 10);";

static const char sampling_log[] = "======== PC SAMPLING SUMMARY:\nstep(int)\n"
                                   "     PC   INVALID   NONE  INST_FETCH  MEM_DEP  TOTAL\n"
                                   "    0x8         0      1           2        0      3\n"
                                   "   0x10         0      0           0        9      9\n"
                                   "  Total         0      1           2        9     12\nTotal Samples: 12\n";

static const char trace_log[] =
    "Start,Duration,Grid X,Grid Y,Grid Z,Block X,Block Y,Block Z,Registers Per Thread,Static SMem,Dynamic SMem,Device,Context,Stream,Name\n"
    "ns,ns,,,,,,,,B,B,,,,\n10,5,9,1,1,32,1,1,16,0,0,Tesla T4 (0),1,7,step [1]\n";

static const char counters[] =
    "{'traceEvents':[{'ph':'X','cat':'cuda_profiler_range','name':'k','pid':0,'tid':0,'ts':1,'dur':5,"
    "'args':{'smsp__inst.sum':6,'dram__bytes.sum':64,'queued':3}},"
    "{'ph':'X','cat':'cuda_profiler_range','name':'k','pid':0,'tid':0,'ts':6,'dur':5,'args':{'smsp__inst.sum':2}}]}";

/* A raw page of Nsight Compute, of one launch on 100 multiprocessors. */
#define STALL(reason) "smsp__average_warps_issue_stalled_" reason "_per_issue_active.ratio,"
#define MEASURED(grid, registers, shared, achieved, compute, memory)                                                                               \
  "ID,Process Name,Host Name,Kernel Name,Block Size,Grid Size,Device,CC,gpu__time_duration.sum,device__attribute_multiprocessor_count," STALL (    \
      "barrier") STALL ("wait") STALL ("selected") STALL ("membar") STALL ("drain")                                                                \
      STALL (                                                                                                                                      \
          "long_scoreboard") "launch__registers_per_thread,launch__shared_mem_per_block_static,sm__warps_active.avg.pct_of_peak_sustained_active," \
                             "sm__throughput.avg.pct_of_peak_sustained_elapsed,gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed\n" \
                             ",,,,,,,,us,,,,,,,,,byte/block,%,%,%\n"                                                                               \
                             "0,app,host,k,256," #grid ",0,8.0,100,100,5,1,1,1,0,2," #registers "," #shared                                        \
                             "," #achieved "," #compute "," #memory "\n"
#define ADVICE "findings --columns=advice"

static const EmberCommandCase cases[] = {
  /* 400 blocks on 100 multiprocessors are 4 of the 16 that fit. */
  { "/kernels/by-shape", TRACE (HOPPER), OCCUPANCY,
    "gemm,1,50000,1,0.1875,registers,0.1875\nadd,2,20000,16,1,warps,0.25\nadd,1,5000,16,1,warps,1\n" },
  { "/kernels/filter", TRACE (HOPPER), "kernels --columns=name,calls --from=150us", "add,1\nadd,1\n" },
  { "/kernels/rocm", TRACE ("'name':'Model','computeMajor':9,'computeMinor':0,'warpSize':64"), OCCUPANCY " -l 1",
    "gemm,1,50000,,,,\n" },
  { "/kernels/unknown-model", TRACE ("'name':'Model'"), OCCUPANCY " -l 1", "gemm,1,50000,,,,\n" },
  { "/kernels/known-model", trace_log, OCCUPANCY, "step,1,5,16,0.5,blocks,0.5\n" },
  { "/kernels/database", database, "kernels --columns=shared_memory,resident_blocks,limiter,stall",
    "16384,4,shared memory,memory dependency\n0,32,warps,pipe busy\n" },
  { "/kernels/lines", database, "kernels --lines",
    "step(int),/src/step.cu,43,,60,0.6,memory dependency\nstep(int),/src/step.cu,9,,30,0.3,synchronization\nstep(int),,,0x30,10,0.1,pipe busy\n" },
  { "/kernels/lines-in-range", database, "kernels --lines --from=350ns --columns=offset,share", "0x30,1\n" },
  { "/kernels/lines-of-a-log", sampling_log, "kernels --lines",
    "step(int),,,0x10,9,0.75,memory dependency\nstep(int),,,0x8,3,0.25,instruction fetch\n" },
  { "/kernels/no-lines", trace_log, "kernels --lines --format=table", "~There are no samples" },
  { "/kernels/counters-are-metrics", counters, "metrics --columns=name,invocations,avg,unit",
    "smsp__inst.sum,2,4,\ndram__bytes.sum,1,64,byte\n" },
  { "/kernels/only-metrics", counters, "kernels --columns=name,calls,total", "k,2,\n" },
  { "/kernels/bound", MEASURED (800, 32, 0, 90, 20, 85), "kernels --columns=bound,achieved_occupancy,stall",
    "memory,0.9,synchronization\n" },
  { "/kernels/advice/stall", MEASURED (800, 32, 0, 90, 20, 30), ADVICE,
    "~The main stall, at 60.0%, is “synchronization”. Use fewer barriers" },
  { "/kernels/advice/registers", MEASURED (800, 128, 0, 24, 20, 30), ADVICE,
    "~At most 80 registers a thread, down from 128, would raise occupancy to 37.5%." },
  { "/kernels/advice/shared-memory", MEASURED (800, 32, 65536, 24, 20, 30), ADVICE,
    "~At most 53.62 KiB of shared memory a block, down from 64.00 KiB" },
  { "/kernels/advice/grid", MEASURED (100, 32, 0, 12, 20, 30), ADVICE, "~a grid of 100 fills only 12.5%" },
  { "/kernels/advice/uneven", MEASURED (800, 32, 0, 20, 20, 30), ADVICE,
    "~The launch allows 100.0%, so warps end early" },
};

static void
test_export_keeps_the_device (void)
{
  g_autofree char *trace = ember_test_write_input ("trace.json", TRACE (HOPPER)), *copy = ember_test_path ("copy.json");
  g_auto (EmberRunResult) export = ember_test_cli (NULL, "export", trace, "-o", copy, NULL);
  g_auto (EmberRunResult) before = ember_test_cli (NULL, "kernels", trace, NULL);
  g_auto (EmberRunResult) after = ember_test_cli (NULL, "kernels", copy, NULL);

  g_assert_cmpint (export.status, ==, 0);
  g_assert_cmpstr (after.out, ==, before.out);
}

static void
test_hottest_line_in_details (void)
{
  g_autofree char *path = ember_test_make_database (database);
  g_autoptr (EmberProfile) profile = ember_test_load_file (path);
  g_autofree char *sampled = ember_details_to_text (profile, 0), *without_lines = ember_details_to_text (profile, 1);

  ember_assert_contains (sampled, "Hottest line: step.cu:43 (");
  g_assert_null (strstr (without_lines, "Hottest line"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_command_cases (cases, G_N_ELEMENTS (cases));
  g_test_add_func ("/kernels/export-keeps-the-device", test_export_keeps_the_device);
  g_test_add_func ("/kernels/hottest-line-in-details", test_hottest_line_in_details);
  return g_test_run ();
}
