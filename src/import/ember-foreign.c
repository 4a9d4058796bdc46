/* Files that people expect to open here, and that only their own tools can read. Each is named, with what to do. */
#include "base/ember-error.h"
#include "base/ember-wire.h"
#include "import/ember-lines.h"

#include <glib/gi18n.h>

#define HOLDS(input, offset, bytes)                                                                                    \
  ((input)->head_length >= (offset) + sizeof (bytes) - 1                                                               \
   && memcmp ((input)->head + (offset), (bytes), sizeof (bytes) - 1) == 0)

static const char *
skip_opening (const EmberInput *input)
{
  return input->head + strspn (input->head, " \t\r\n\"");
}

/* Both .qdrep and .nsys-rep start with the name of the product that Nsight Systems grew out of. */
static gboolean
is_nsight_report (const EmberInput *input)
{
  return ember_after (input->head, "NVIDIA Tegra Profiler Report") != NULL;
}

static gboolean
is_nsight_compute_report (const EmberInput *input)
{
  return HOLDS (input, 0, "NVR\0");
}

static gboolean
is_digest (const EmberInput *input)
{
  return ember_after (input->head, "Emberline digest ") != NULL;
}

static gboolean
is_visual_profiler_session (const EmberInput *input)
{
  return *skip_opening (input) == '<' && strstr (input->head, "<session");
}

static gboolean
is_early_nvprof (const EmberInput *input)
{
  return HOLDS (input, 0, "\0\4\0\0");
}

static gboolean
is_mangohud_summary (const EmberInput *input)
{
  return ember_after (skip_opening (input), "0.1% Min FPS") != NULL;
}

static gboolean
is_rocprof_json (const EmberInput *input)
{
  const char *text = skip_opening (input);

  return *text == '{' && ember_after (text + 1 + strspn (text + 1, " \t\r\n"), "\"rocprofiler-sdk-tool\"");
}

static gboolean
is_fuchsia_trace (const EmberInput *input)
{
  return HOLDS (input, 0, "\x10\0\4FxT\x16\0");
}

static gboolean
is_memory_snapshot (const EmberInput *input)
{
  return input->head[0] == '\x80' && input->head[1] >= 2 && input->head[1] <= 5
         && (memmem (input->head, input->head_length, "segments", strlen ("segments"))
             || memmem (input->head, input->head_length, "device_traces", strlen ("device_traces")));
}

static gboolean
is_our_export (const EmberInput *input)
{
  const gsize application_id_at = 68;

  return HOLDS (input, 0, "SQLite format 3\0") && HOLDS (input, application_id_at, "Embr");
}

/* pprof has no magic. Its field 1 is a type and a unit, as two small numbers, and samples or strings lie beside it. */
static gboolean
is_pprof (const EmberInput *input)
{
  enum
  {
    SAMPLE_TYPE = 1,
    SAMPLE = 2,
    STRING = 6,
    LAST_FIELD = 15,
    LONGEST_TYPE = 8
  };
  EmberWire head = ember_wire (input->head, input->head_length);
  gboolean has_type = FALSE, has_more = FALSE;

  for (EmberWireField field; ember_wire_next (&head, &field);)
    {
      gsize length = ember_wire_length (field.bytes);

      if (field.number > LAST_FIELD
          || (field.number == SAMPLE_TYPE
              && (length == 0 || length > LONGEST_TYPE || *field.bytes.at != '\b'
                  || !ember_wire_is_message (field.bytes))))
        return FALSE;
      has_type |= field.number == SAMPLE_TYPE;
      has_more |= field.number == SAMPLE || field.number == STRING;
    }
  return has_type && has_more;
}

/* A message may have one %s, for the file. */
static const struct
{
  gboolean (*matches) (const EmberInput *input);
  const char *message;
} foreigners[] = {
  { is_nsight_report,
    N_ ("It is an Nsight Systems report, a closed format. Open the .sqlite file that this command writes: nsys export --type sqlite %s") },
  { is_nsight_compute_report,
    N_ ("It is an Nsight Compute report. Open the file that this command writes, which needs no GPU: ncu --import %s --csv --page raw > report.csv") },
  { is_digest,
    N_ ("It is a rank’s digest, which holds no timeline. Give it as a plain file to emberline-cli ranks, or open its folder as a job") },
  { is_visual_profiler_session,
    N_ ("It is a Visual Profiler XML session, which holds no timings. Open the files that it lists, or record again with nvprof -o") },
  { is_early_nvprof,
    N_ ("It is in the binary format that nvprof used before SQLite. Open the log that this command writes: nvprof -i %s --print-gpu-trace --print-api-trace --log-file trace.txt") },
  { is_mangohud_summary, N_ ("It is MangoHud’s summary, which holds no frame times. Open the log beside it") },
  { is_rocprof_json,
    N_ ("It is rocprofv3’s own JSON, which is not read. Record again with: rocprofv3 --runtime-trace --output-format rocpd -- ./app") },
  { is_fuchsia_trace,
    N_ ("It is a Fuchsia trace, which is not read. Open the file that Perfetto’s converter writes: traceconv json %s trace.json") },
  { is_memory_snapshot,
    N_ ("It is a PyTorch memory snapshot, a pickle, which is not read. Record with torch.profiler.profile(profile_memory=True), and open what export_chrome_trace() writes") },
  { is_our_export,
    N_ ("It is Emberline’s own SQLite export, which is for SQL and is not read back. Open the profile that it was made from, or export that as JSON: emberline-cli export PROFILE -o trace.json") },
  { is_pprof,
    N_ ("It is a pprof profile, which is not read. Open the stacks that this command writes: go tool pprof -raw %s | stackcollapse-go.pl > run.folded") },
};

/* Returns: (nullable): the untranslated message */
static const char *
identify (const EmberInput *input)
{
  for (guint i = 0; i < G_N_ELEMENTS (foreigners); i++)
    if (foreigners[i].matches (input))
      return foreigners[i].message;
  return NULL;
}

static gboolean
sniff (const EmberInput *input)
{
  return identify (input) != NULL;
}

static gboolean
refuse (EmberInput *input, EmberBuilder *builder, GError **error)
{
  g_autofree char *file = g_shell_quote (input->name);

  return ember_fail (error, EMBER_ERROR_UNSUPPORTED, _ (identify (input)), file);
}

const EmberFormat ember_format_foreign = { "foreign", sniff, refuse };
