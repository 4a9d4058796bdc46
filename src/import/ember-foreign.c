/* Files that people expect to open here, and that only their own tools can read. Each is named, with what to do. */
#include "base/ember-error.h"
#include "import/ember-lines.h"

#include <glib/gi18n.h>

typedef enum
{
  NOT_FOREIGN,
  NSIGHT_REPORT,
  NSIGHT_COMPUTE_REPORT,
  VISUAL_PROFILER_SESSION,
  EARLY_NVPROF,
  DIGEST,
  MANGOHUD_SUMMARY
} Foreign;

static Foreign
identify (const EmberInput *input)
{
  const char *text = input->head + strspn (input->head, " \t\r\n\"");

  /* Both .qdrep and .nsys-rep start with the name of the product that Nsight Systems grew out of. */
  if (ember_after (input->head, "NVIDIA Tegra Profiler Report"))
    return NSIGHT_REPORT;
  if (input->head_length >= 4 && memcmp (input->head, "NVR\0", 4) == 0)
    return NSIGHT_COMPUTE_REPORT;
  if (ember_after (input->head, "Emberline digest "))
    return DIGEST;
  if (*text == '<' && strstr (text, "<session"))
    return VISUAL_PROFILER_SESSION;
  if (input->head_length >= 4 && memcmp (input->head, "\0\4\0\0", 4) == 0)
    return EARLY_NVPROF;
  return ember_after (text, "0.1% Min FPS") ? MANGOHUD_SUMMARY : NOT_FOREIGN;
}

static gboolean
sniff (const EmberInput *input)
{
  return identify (input) != NOT_FOREIGN;
}

static gboolean
refuse (EmberInput *input, EmberBuilder *builder, GError **error)
{
  g_autofree char *file = g_shell_quote (input->name);

  switch (identify (input))
    {
    case NSIGHT_REPORT:
      return ember_fail (
          error, EMBER_ERROR_UNSUPPORTED,
          _ ("It is an Nsight Systems report, a closed format. Open the .sqlite file that this command writes: nsys export --type sqlite %s"),
          file);
    case NSIGHT_COMPUTE_REPORT:
      return ember_fail (
          error, EMBER_ERROR_UNSUPPORTED,
          _ ("It is an Nsight Compute report. Open the file that this command writes, which needs no GPU: ncu --import %s --csv --page raw > report.csv"),
          file);
    case VISUAL_PROFILER_SESSION:
      return ember_fail (
          error, EMBER_ERROR_UNSUPPORTED,
          _ ("It is a Visual Profiler XML session, which holds no timings. Open the files that it lists, or record again with nvprof -o"));
    case DIGEST:
      return ember_fail (
          error, EMBER_ERROR_UNSUPPORTED,
          _ ("It is a rank’s digest, which holds no timeline. Give it as a plain file to emberline-cli ranks, or open its folder as a job"));
    case EARLY_NVPROF:
      return ember_fail (
          error, EMBER_ERROR_UNSUPPORTED,
          _ ("It is in the binary format that nvprof used before SQLite. Open the log that this command writes: nvprof -i %s --print-gpu-trace --print-api-trace --log-file trace.txt"),
          file);
    default:
      return ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                         _ ("It is MangoHud’s summary, which holds no frame times. Open the log beside it"));
    }
}

const EmberFormat ember_format_foreign = { "foreign", sniff, refuse };
