#include "base/ember-error.h"
#include "cli/ember-cli.h"
#include "report/nvprof/ember-nvprof.h"

#include <glib/gi18n.h>
#include <unistd.h>

static EmberNvprofOptions options;
static char *input, *unit, *demangling, *log_file, *devices, *kernels, *metrics, *events, *aggregate_mode,
    *directive_mode;
static gboolean every_summary, ignored;

#define TOGGLE(name, letter, variable, help)                                                                           \
  {                                                                                                                    \
    name, letter, 0, G_OPTION_ARG_NONE, &(variable), help, NULL                                                        \
  }
#define TEXT(name, letter, variable, help, value)                                                                      \
  {                                                                                                                    \
    name, letter, 0, G_OPTION_ARG_FILENAME, &(variable), help, value                                                   \
  }

static const GOptionEntry flags[] = {
  TEXT ("import-profile", 'i', input, N_ ("The profile to read"), "FILE"),
  TOGGLE ("print-summary", 's', every_summary, N_ ("Every summary; this is the default")),
  TOGGLE ("print-gpu-summary", 0, options.gpu_summary, N_ ("The summary of GPU work")),
  TOGGLE ("print-api-summary", 0, options.api_summary, N_ ("The summary of API calls")),
  TOGGLE ("print-openacc-summary", 0, options.directive_summary, N_ ("The summary of OpenACC and OpenMP")),
  TOGGLE ("print-openmp-summary", 0, options.directive_summary, N_ ("The summary of OpenACC and OpenMP")),
  TOGGLE ("print-summary-per-gpu", 0, options.per_gpu, N_ ("A summary for each GPU")),
  TOGGLE ("print-gpu-trace", 0, options.gpu_trace, N_ ("A row for each kernel and copy")),
  TOGGLE ("print-api-trace", 0, options.api_trace, N_ ("A row for each API call")),
  TOGGLE ("csv", 0, options.csv, N_ ("Write CSV")),
  TEXT ("normalized-time-unit", 'u', unit, N_ ("The unit of times"), "s|ms|us|ns|col|auto"),
  TEXT ("demangling", 0, demangling, N_ ("Demangle C++ names"), "on|off"),
  TEXT ("log-file", 0, log_file, N_ ("The file to write"), "OUT"),
  TEXT ("devices", 0, devices, N_ ("Keep the work of these GPUs"), "ID,…"),
  TEXT ("kernels", 0, kernels, N_ ("Keep these kernels"), "[CONTEXT:STREAM:]NAME[:INVOCATION]"),
  TEXT ("metrics", 'm', metrics, N_ ("Keep these metrics"), "NAME,…"),
  TEXT ("events", 'e', events, N_ ("Keep these event counters"), "NAME,…"),
  TEXT ("aggregate-mode", 0, aggregate_mode, N_ ("With off, show each instance of a metric"), "on|off"),
  TEXT ("openacc-summary-mode", 0, directive_mode, N_ ("Whether OpenACC times hold those of nested constructs"),
        "exclusive|inclusive"),
  { "quiet", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &ignored },
  { "force-overwrite", 'f', G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &ignored },
  { NULL },
};

/* Leaves @index as it is if the flag was not given. */
static gboolean
choose (const char *flag, const char *word, const char *choices, int *index, GError **error)
{
  g_auto (GStrv) names = g_strsplit (choices, "|", -1);

  for (int i = 0; word && names[i]; i++)
    if (g_ascii_strcasecmp (word, names[i]) == 0)
      {
        *index = i;
        return TRUE;
      }
  return !word || ember_fail (error, EMBER_ERROR_USAGE, _ ("%s takes %s, not “%s”"), flag, choices, word);
}

static gboolean
read_flags (EmberCli *cli, GError **error)
{
  int time_unit = EMBER_NVPROF_PER_VALUE;

  if (cli->n_files > 0)
    return ember_fail (
        error, EMBER_ERROR_USAGE,
        _ ("“%s” is not supported: Emberline only reads profiles, given with -i FILE, and cannot record a run"),
        cli->files[0]);
  if (!input)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("Usage: emberline-cli %s %s"), ember_command_nvprof.name,
                       ember_command_nvprof.operands);
  if ((options.gpu_trace || options.api_trace)
      && (every_summary || options.gpu_summary || options.api_summary || options.directive_summary || options.per_gpu))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("Ask for either summaries or traces"));
  if (!choose ("-u", unit, "ns|us|ms|s|col|auto", &time_unit, error)
      || !choose ("--demangling", demangling, "on|off", &options.mangled, error)
      || !choose ("--aggregate-mode", aggregate_mode, "on|off", &options.per_instance, error)
      || !choose ("--openacc-summary-mode", directive_mode, "exclusive|inclusive", &options.inclusive, error)
      || (devices && !g_str_equal (devices, "all") && !ember_cli_parse_devices (devices, &cli->filter, error)))
    return FALSE;
  if (every_summary)
    options.gpu_summary = options.api_summary = options.directive_summary = FALSE;
  options.unit = time_unit;
  options.devices = cli->filter.devices;
  options.kernels = kernels;
  options.metrics = metrics;
  options.events = events;
  return TRUE;
}

/* Returns: the last character of the placeholder whose letter is at @at, or NULL if it is not one of nvprof's */
static const char *
expand_placeholder (const char *at, GString *path)
{
  const char *close = *at == 'q' && at[1] == '{' ? strchr (at, '}') : NULL;
  g_autofree char *variable = close ? g_strndup (at + 2, (gsize) (close - at - 2)) : NULL;

  if (*at == '%' || *at == 'h')
    g_string_append (path, *at == 'h' ? g_get_host_name () : "%");
  else if (*at == 'p')
    ember_append_integer (path, getpid ());
  else if (variable && g_getenv (variable))
    g_string_append (path, g_getenv (variable));
  else
    return NULL;
  return close ? close : at;
}

static gboolean
open_log (EmberCli *cli, GError **error)
{
  g_autoptr (GString) path = g_string_new (NULL);

  if (!log_file || g_str_equal (log_file, "%1"))
    return TRUE;
  if (g_str_equal (log_file, "%2"))
    {
      ember_output_free (cli->output);
      cli->output = ember_output_new_for_stderr ();
      return TRUE;
    }
  for (const char *at = log_file; *at; at++)
    if (*at != '%')
      g_string_append_c (path, *at);
    else if (!(at = expand_placeholder (at + 1, path)))
      return ember_fail (error, EMBER_ERROR_USAGE, _ ("%s: This name has an unknown placeholder or an unset variable"),
                         log_file);
  return ember_cli_open_output (cli, path->str, (char *[]){ input, NULL }, error);
}

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberProfile) profile =
      read_flags (cli, error) && open_log (cli, error) ? ember_cli_load (cli, &input, 1, error) : NULL;

  if (profile && (options.gpu_trace || options.api_trace) && profile->n_slices == 0 && profile->n_totals > 0)
    ember_cli_say ("%s", _ ("This profile holds totals with no clock; “summary” shows them"));
  return profile && ember_nvprof_write (profile, &options, cli->output, error) ? EMBER_EXIT_OK : EMBER_EXIT_UNUSABLE;
}

const EmberCommand ember_command_nvprof = { "nvprof", "-i FILE", N_ ("nvprof’s own tables"), 0, 0, G_MAXUINT,
                                            run,      flags,     .takes_any_flag = TRUE };
