/* Nsight Compute's text and CSV. All inputs are synthetic. */
#include "ember-test-commands.h"

#define TITLES                                                                                                         \
  "\"ID\",\"Process ID\",\"Process Name\",\"Host Name\",\"Kernel Name\",\"Context\",\"Stream\",\"Block Size\",\"Grid Size\",\"Device\",\"CC\","
#define LAUNCH(id)                                                                                                     \
  "\"" #id "\",\"9\",\"app\",\"host\",\"k(int, int)\",\"1\",\"7\",\"(64, 2, 1)\",\"(10, 1, 1)\",\"0\",\"8.0\","
#define DETAILS                                                                                                        \
  "==PROF== Connected\nown output\n" TITLES                                                                            \
  "\"Section Name\",\"Metric Name\",\"Metric Unit\",\"Metric Value\",\"Rule Name\",\"Rule Type\"\n"
#define ROW(id, section, name, unit, value) LAUNCH (id) "\"" section "\",\"" name "\",\"" unit "\",\"" value "\",\n"
#define ONE(unit, value) DETAILS ROW (0, "S", "m", unit, value)
#define TWO_NAMESAKES(percent)                                                                                         \
  DETAILS ROW (0, "A", "Memory Throughput", "%", percent) ROW (0, "B", "Memory Throughput", "Gbyte/s", "2.50")
#define RULE "    ------------------------------- ----------- ------------\n"
#define TEXT_START                                                                                                     \
  "[9] app@host\n  k(int, int) (10, 1, 1)x(64, 2, 1), Context 1, Stream 7, Device 0, CC 8.0\n    Section: S\n" RULE    \
  "    Metric Name                     Metric Unit Metric Value\n" RULE
#define VALUES "metrics --columns=avg,unit"
#define SHAPES "kernels --columns=name,grid,block,registers,shared_memory,calls,total,occupancy"

static const char details[] =
    DETAILS ROW (0, "S", "Duration", "us", "5.18") ROW (0, "L", "Registers Per Thread", "register/thread", "64")
        ROW (0, "L", "Static Shared Memory Per Block", "Kbyte/block", "32.77")
            ROW (0, "L", "Cache", "", "CachePreferNone")
                LAUNCH (0) "\"S\",\"\",\"\",\"\",\"Advice\",\"OPT\"\n" ROW (1, "S", "Duration", "ms", "1.50")
                    ROW (1, "L", "Registers Per Thread", "register/thread", "64")
                        ROW (1, "L", "Static Shared Memory Per Block", "byte/block", "32,768");

static const char raw[] =
    TITLES "\"gpu__time_duration.sum\",\"device__attribute_display_name\",\"x.sum\"\n"
           "\"\",\"\",\"\",\"\",\"\",\"\",\"\",\"\",\"\",\"\",\"\",\"usecond\",\"\",\"Mbyte\"\n" LAUNCH (
               0) "\"5.184000\",\"Model\",\"n/a\"\n" LAUNCH (1) "\"2.000000\",\"Model\",\"1.500000\"\n";

static const char text[] = TEXT_START "    Duration                                 us         5.18\n"
                                      "    Registers Per Thread                                  64\n"
                                      "    Static Shared Memory Per Block   byte/block            0\n" RULE
                                      "    OPT   Advice that is wrapped, and ends in a number    12\n";

static const char text_2022[] =
    "[9] app@host\n  k(int, int), 2022-Jun-08 16:31:17, Context 1, Stream 7\n    Section: S\n" RULE
    "    x.sum                                sector      524,288\n" RULE;

#define SUMMARY_RULE "    ----------- ----------- ------- ------- -------\n"
static const char summary[] =
    "[9] app@host\n  k(int, int) (10, 1, 1)x(64, 2, 1), Device 0, CC 8.0, Invocations 14\n" SUMMARY_RULE
    "    Metric Name Metric Unit Minimum Maximum Average\n" SUMMARY_RULE
    "    Duration             us    1.00    4.00    2.00\n" SUMMARY_RULE;

static const EmberCommandCase cases[] = {
  /* 32768 + 1024 bytes fit 167936 four times: 16 of 64 warps. */
  { "/ncu/details", details, SHAPES, "\"k(int, int)\",10 1 1,64 2 1,64,32768,2,1505180,0.25\n" },
  { "/ncu/raw", raw, "metrics --columns=name,invocations,min,max",
    "gpu__time_duration.sum,2,2000,5184\nx.sum,1,1500000,1500000\n" },
  { "/ncu/raw-names-the-gpu", raw, "kernels --columns=model,total", "Model,7184\n" },
  { "/ncu/raw-columns-moved",
    "gpu__time_duration.sum,Kernel Name,Host Name,Process Name,ID\nusecond,,,,\n5.5,k,h,a,0\n",
    "summary --columns=calls,total", "1,5500\n" },
  { "/ncu/raw-in-capitals", "ID,PROCESS NAME,HOST NAME,KERNEL NAME,GPU__TIME_DURATION.SUM\n,,,,usecond\n0,a,h,k,5.5\n",
    "summary --columns=calls,total", "1,5500\n" },
  { "/ncu/raw-row-above-the-units",
    "ID,Process Name,Host Name,Kernel Name,gpu__time_duration.sum\n,,,,-\n,,,,usecond\n,,,,\n0,a,h,k,5.5\n",
    "summary --columns=calls,total", "1,5500\n" },
  { "/ncu/text", text, SHAPES, "\"k(int, int)\",10 1 1,64 2 1,64,0,1,5180,0.5\n" },
  { "/ncu/advice-is-no-metric", text, "metrics --columns=avg", "5180\n64\n0\n" },
  { "/ncu/text-2022", text_2022, VALUES, "524288,sector\n" },
  { "/ncu/no-duration", text_2022, "summary --columns=calls,total", "1,\n" },
  { "/ncu/summary", summary, "summary --columns=calls,total,min,max", "14,28000,1000,4000\n" },
  { "/ncu/unit/rate", ONE ("Gbyte/second", "1.33"), VALUES, "1330000000,B/s\n" },
  { "/ncu/unit/divisor", ONE ("sector/us", "2.50"), VALUES, "2500000,sector/s\n" },
  { "/ncu/unit/clock", ONE ("cycle/nsecond", "1.41"), VALUES, "1410000000,hz\n" },
  { "/ncu/unit/scaled-divisor", ONE ("%/Kbyte", "500"), VALUES, "0.5,%/byte\n" },
  { "/ncu/number/groups", ONE ("", "4,963,609.19"), VALUES, "4963609.19,\n" },
  { "/ncu/number/decimal-comma", ONE ("", "524.288") ROW (0, "S", "n", "", "5,18"), VALUES, "524288,\n5.18,\n" },
  { "/ncu/number/saved-again", "ID,Process Name,Host Name,Kernel Name,Metric Name,Metric Value\n0,a,h,k,m,5.184\n",
    VALUES, "5.184,\n" },
  { "/ncu/number/ambiguous", "ID;Process Name;Host Name;Kernel Name;Metric Name;Metric Value\n0;a;h;k;m;5,184\n",
    VALUES, "~On line 2, “5,184” could have a decimal mark" },
  { "/ncu/namesakes", TWO_NAMESAKES ("40"), "metrics --columns=section,avg", "A,40\nB,2500000000\n" },
  { "/ncu/no-names", "ID,Process Name,Host Name,Kernel Name,Metric Unit,Metric Value\n0,a,h,k,us,5\n", "info",
    "~lacks a column of names" },
  { "/ncu/cut-csv", ONE ("", "1") LAUNCH (0) "\"S\",\"n\",\"\",\"12", "info", "~cut" },
  { "/ncu/cut-text", TEXT_START "    Duration                                 us         5.18\n", "info", "~cut" },
  { "/ncu/refused-counters", "==PROF== Connected\n==ERROR== ERR_NVGPUCTRPERM - no permission\n", "info",
    "~ERR_NVGPUCTRPERM" },
};

/* A full raw page has a header that is longer than what the formats are told apart by. */
static void
test_wide_header_with_semicolons (void)
{
  g_autoptr (GString) file = g_string_new ("ID;Process Name;Host Name;Kernel Name");

  for (guint i = 0; i < 1500; i++)
    g_string_append_printf (file, ";sm__throughput_%u.avg.pct_of_peak_sustained_elapsed", i);

  g_autoptr (EmberProfile) profile = ember_test_load (g_string_append (file, "\n0;a;h;k;55\n")->str);
  g_assert_cmpstr (profile->runs[0]->format, ==, "ncu");
  g_assert_cmpuint (profile->n_metrics, ==, 1);
}

static void
test_report_file (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (ember_test_try_load ("NVR\0\2\0\0\0\10\7", 10, &error));
  ember_assert_contains (error->message, "--csv --page raw");
}

static void
test_gate_and_comparison (void)
{
  g_autofree char *base = ember_test_write ("base.csv", TWO_NAMESAKES ("40")),
                  *new = ember_test_write ("new.csv", TWO_NAMESAKES ("60"));
  g_autofree char *rules = ember_test_write ("rules", "[share]\nmeasure=metric:Memory Throughput\nat-most=50%\n"
                                                      "[rate]\nmeasure=metric:Memory Throughput\nat-least=2GB/s\n");
  g_auto (EmberRunResult) gate =
      ember_test_cli (NULL, "gate", new, "--rules", rules, "--format=csv", "--columns=value", NULL);
  g_auto (EmberRunResult) comparison = ember_test_cli (NULL, "compare", base, new, NULL);

  g_assert_cmpstr (gate.out, ==, "value\n60\n2500000000\n");
  g_assert_cmpint (gate.status, ==, 1);
  ember_assert_contains (comparison.out, "+50.0%");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_command_cases (cases, G_N_ELEMENTS (cases));
  g_test_add_func ("/ncu/report-file", test_report_file);
  g_test_add_func ("/ncu/gate-and-comparison", test_gate_and_comparison);
  g_test_add_func ("/ncu/wide-header-with-semicolons", test_wide_header_with_semicolons);
  return g_test_run ();
}
