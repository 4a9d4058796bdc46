#include "import/ember-load.h"

#include "base/ember-error.h"
#include "import/ember-format.h"
#include "import/ember-producers.h"

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

/* The first to know a file reads it. Protobuf starts like a blank line, so it comes before text. Logs come last, since
 * any text may hold one. */
static const EmberFormat *const formats[] = {
  &ember_format_foreign, &ember_format_database,  &ember_format_xplane,     &ember_format_perfetto,
  &ember_format_katana,  &ember_format_capframex, &ember_format_trace_json, &ember_format_rocprof_csv,
  &ember_format_folded,  &ember_format_log,
};

typedef struct
{
  const EmberLoadOptions *options;
  guint done, count;
} Progress;

static void
report_progress (double fraction, gpointer data)
{
  const Progress *progress = data;

  progress->options->progress ((progress->done + fraction) / progress->count, progress->options->progress_data);
}

static GInputStream *
open_stream (const EmberSource *source, EmberInputSpec *spec, GCancellable *cancellable, GError **error)
{
  if (source->bytes)
    {
      spec->size = (goffset) g_bytes_get_size (source->bytes);
      return g_memory_input_stream_new_from_bytes (source->bytes);
    }
  if (!source->file)
    return g_unix_input_stream_new (STDIN_FILENO, FALSE);

  GFileInputStream *stream = g_file_read (source->file, cancellable, error);
  g_autoptr (GFileInfo) info =
      stream ? g_file_input_stream_query_info (stream, "standard::size,standard::type", cancellable, NULL) : NULL;
  if (info && g_file_info_get_attribute_uint32 (info, G_FILE_ATTRIBUTE_STANDARD_TYPE) != G_FILE_TYPE_SPECIAL)
    spec->size = (goffset) g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_STANDARD_SIZE);
  spec->path = spec->size > 0 ? g_file_peek_path (source->file) : NULL;
  return G_INPUT_STREAM (stream);
}

static gboolean
read_input (EmberInput *input, const char *place, EmberBuilder *builder, GError **error)
{
  g_autofree char *base = g_path_get_basename (input->name), *file = g_utf8_make_valid (base, -1);

  if (input->head_length == 0)
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       ember_input_was_cut (input) ? _ ("The compressed stream is damaged") : _ ("The file is empty"));
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      if (!formats[i]->sniff (input))
        continue;

      g_autofree char *run = formats[i]->find_run ? formats[i]->find_run (place) : NULL;
      if (run)
        ember_builder_join_run (builder, file, formats[i]->id, run);
      else
        ember_builder_begin_run (builder, file, formats[i]->id);
      if (!ember_builder_check_room (builder, 0, error) || !formats[i]->read (input, builder, error))
        return FALSE;
      if (ember_input_was_cut (input))
        ember_builder_note_cut (builder, EMBER_BYTE (ember_input_tell (input)));
      return ember_builder_check_room (builder, 0, error);
    }
  return ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT, _ ("It is not a profile in any format that Emberline reads"));
}

gboolean
ember_files_share_run (const char *one, const char *other)
{
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i]->find_run && !g_str_equal (one, other))
      {
        g_autofree char *a = formats[i]->find_run (one), *b = a ? formats[i]->find_run (other) : NULL;

        if (b && g_str_equal (a, b))
          return TRUE;
      }
  return FALSE;
}

/* Whether the trace that a summary was made from is among the sources. */
static gboolean
is_repeated (const char *name, const EmberSource *sources, guint n_sources)
{
  const char *ending = g_strrstr (name, "_stats.csv");
  g_autofree char *trace = ending ? g_strdup_printf ("%.*s_trace.csv", (int) (ending - name), name) : NULL;

  for (guint i = 0; trace && i < n_sources; i++)
    if (g_str_has_prefix (sources[i].name, trace))
      return TRUE;
  return FALSE;
}

static gboolean
load_source (const EmberSource *sources, EmberBuilder *builder, Progress *progress, GCancellable *cancellable,
             GError **error)
{
  const EmberSource *source = &sources[progress->done];
  EmberInputSpec spec = { .name = source->name,
                          .encoding = progress->options->encoding,
                          .progress = progress->options->progress ? report_progress : NULL,
                          .progress_data = progress };
  g_autoptr (GInputStream) stream = spec.stream = open_stream (source, &spec, cancellable, error);
  g_autoptr (EmberInput) input = stream ? ember_input_open (&spec, cancellable, error) : NULL;

  /* The window names a file without its folder. */
  g_autofree char *place = source->file ? g_file_get_uri (source->file) : g_strdup (source->name);

  if (input)
    input->is_repeated = is_repeated (source->name, sources, progress->count);
  return input && read_input (input, place, builder, error);
}

EmberProfile *
ember_load (const EmberSource *sources, guint n_sources, const EmberLoadOptions *options, GCancellable *cancellable,
            GError **error)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new ();
  const EmberLoadOptions defaults = { NULL };
  Progress progress = { options ? options : &defaults, 0, n_sources };

  for (; progress.done < n_sources; progress.done++)
    if (!load_source (sources, builder, &progress, cancellable, error))
      {
        g_prefix_error (error, "%s: ", sources[progress.done].name);
        return NULL;
      }
  return g_cancellable_set_error_if_cancelled (cancellable, error)
             ? NULL
             : ember_builder_finish (builder, ember_producers_classify);
}
