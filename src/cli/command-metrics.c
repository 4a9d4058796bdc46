#include "cli/ember-cli.h"
#include "report/ember-metrics-table.h"

#include <glib/gi18n.h>

static gboolean per_device, per_launch, per_instance;

static const GOptionEntry flags[] = {
  { "per-device", 0, 0, G_OPTION_ARG_NONE, &per_device, N_ ("Keep devices apart") },
  { "per-launch", 0, 0, G_OPTION_ARG_NONE, &per_launch, N_ ("Keep launches apart") },
  { "per-instance", 0, 0, G_OPTION_ARG_NONE, &per_instance, N_ ("Add the value of each hardware instance") },
  { NULL }
};

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberProfile) profile = ember_cli_load (cli, cli->files, cli->n_files, error);
  EmberMetricsDetail detail = (per_device ? EMBER_METRICS_PER_DEVICE : 0) | (per_launch ? EMBER_METRICS_PER_LAUNCH : 0)
                              | (per_instance ? EMBER_METRICS_PER_INSTANCE : 0);

  if (!profile)
    return EMBER_EXIT_UNUSABLE;
  if (profile->n_metrics == 0)
    ember_cli_say ("%s", _ ("The profile holds no metrics; nvprof records them with --metrics or --events"));
  else
    ember_cli_check_range (cli, profile);

  g_autoptr (EmberTable) table = ember_metrics_table_new (ember_metrics_new (profile, &cli->filter, detail));
  return ember_cli_print (cli, table, error);
}

const EmberCommand ember_command_metrics = {
  "metrics", "FILE…", N_ ("GPU metrics and event counters"), EMBER_FLAGS_TABLE | EMBER_FLAGS_FILTER, 1, G_MAXUINT,
  run,       flags
};
