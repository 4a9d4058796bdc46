/* Metrics added up over launches, and `emberline-cli metrics`. */
#include "analysis/ember-metrics.h"
#include "ember-test.h"

/* Synthetic. Two launches and a summary of two more, on two devices; sm_efficiency has only instances. */
static const char log_text[] = "Device,Context,Stream,Kernel,Correlation_ID,ipc,ipc (0),sm_efficiency (0)\n"
                               "Model A (0),1,7,_Z4stepi,11,1,0.5,\n"
                               "Model A (0),1,7,other,12,9,,80\n"
                               "Model A (1),2,7,_Z4stepi,13,3,1.5,\n"
                               "Device,Kernel,Invocations,Metric Name,Min,Max,Avg\n"
                               "Model A (0),_Z4stepi,2,ipc,4,8,6\n"
                               "Start,Duration,Device,Context,Stream,Name\n"
                               "ns,ns,,,,\n"
                               "10,5,Model A (0),1,7,_Z4stepi [11]\n"
                               "50,5,Model A (1),2,7,_Z4stepi [13]\n";

typedef struct
{
  const char *name, *flag, *rows;
} Case;

#define OTHER "other,ipc,0,,,1,9,9,9\nother,sm_efficiency,0,,0,1,80,80,80\n"

static const Case cases[] = {
  { "/metrics/weighted-by-invocations", "--all", "step(int),ipc,,,,4,1,8,4\n" OTHER },
  { "/metrics/mangled", "--no-demangle", "_Z4stepi,ipc,,,,4,1,8,4\n" OTHER },
  { "/metrics/per-device", "--per-device",
    "step(int),ipc,0,,,3,1,8,4.333333333333333\nstep(int),ipc,1,,,1,3,3,3\n" OTHER },
  { "/metrics/per-instance", "--per-instance", "step(int),ipc,,,,4,1,8,4\nstep(int),ipc,,,0,2,0.5,1.5,1\n" OTHER },
  { "/metrics/per-launch", "--per-launch",
    "step(int),ipc,0,11,,1,1,1,1\nstep(int),ipc,1,13,,1,3,3,3\nstep(int),ipc,0,,,2,4,8,6\n"
    "other,ipc,0,12,,1,9,9,9\nother,sm_efficiency,0,12,0,1,80,80,80\n" },
  { "/metrics/filter-by-kernel", "--filter=OTHER", OTHER },
  { "/metrics/filter-by-metric", "--filter=sm_", "other,sm_efficiency,0,,0,1,80,80,80\n" },
  { "/metrics/filter-by-device", "--devices=1", "step(int),ipc,1,,,1,3,3,3\n" },
  { "/metrics/filter-by-time", "--to=20ns", "step(int),ipc,0,,,1,1,1,1\n" },
};

static void
test_command (gconstpointer data)
{
  const Case *row = data;
  g_auto (EmberRunResult) result =
      ember_test_cli (log_text, "metrics", "-", "--format=csv",
                      "--columns=kernel,name,device,launch,instance,invocations,min,max,avg", row->flag, NULL);

  g_assert_cmpint (result.status, ==, 0);
  g_assert_cmpstr (strchr (result.out, '\n') + 1, ==, row->rows);
}

static void
test_of_one (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (log_text);
  g_autoptr (EmberMetrics) launch = ember_metrics_of_launch (profile, 1);
  g_autoptr (EmberMetrics) kernel =
      ember_metrics_of_kernel (profile, profile->demangled[ember_profile_slice (profile, 1)->name]);

  g_assert_cmpuint (launch->n_rows, ==, 2);
  g_assert_cmpfloat (launch->rows[0].average, ==, 3);
  g_assert_cmpfloat (launch->rows[1].average, ==, 1.5);
  g_assert_cmpuint (kernel->n_rows, ==, 1);
  g_assert_cmpint (kernel->rows[0].invocations, ==, 4);
}

static void
test_spellings_of_one_kernel (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load ("Kernel,Invocations,Metric Name,Min,Max,Avg\n_Z4stepi,1,ipc,1,1,1\nstep(int),3,ipc,5,5,5\n");
  g_autoptr (EmberMetrics) metrics = ember_metrics_new (profile, NULL, EMBER_METRICS_PER_KERNEL);

  g_assert_cmpuint (metrics->n_rows, ==, 1);
  g_assert_cmpfloat (metrics->rows[0].average, ==, 4);
}

static void
test_launches_of_a_path (void)
{
  g_auto (EmberRunResult) run =
      ember_test_cli (log_text, "nvprof", "-i", "-", "--csv", "--metrics=ipc", "--kernels=::step:", NULL);

  ember_assert_contains (run.out, "\"Model A (0)\",\"step(int)\",3,\"ipc\"");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_command);
  g_test_add_func ("/metrics/spellings-of-one-kernel", test_spellings_of_one_kernel);
  g_test_add_func ("/metrics/launches-of-a-path", test_launches_of_a_path);
  g_test_add_func ("/metrics/of-one-launch-or-kernel", test_of_one);
  return g_test_run ();
}
