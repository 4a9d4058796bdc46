#include "ember-test-trace.h"

char *
ember_test_requote (const char *text)
{
  return g_strdelimit (g_strdup (text), "'", '"');
}

static EmberProfile *
load_trace (const char *text, gsize length, const EmberTraceTuning *tuning, GError **error)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_data (text, (gssize) length, NULL);
  g_autoptr (EmberInput) input = ember_input_open (&(EmberInputSpec){ .name = "trace", .stream = stream }, NULL, NULL);
  g_autoptr (EmberBuilder) builder = ember_builder_new ();

  ember_builder_begin_run (builder, "trace", "trace-json");
  return ember_trace_json_read (input, builder, tuning, error)
             ? ember_builder_finish (builder, ember_producers_classify)
             : NULL;
}

static char *
describe (const char *text, gsize length, EmberTraceTuning tuning)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberProfile) profile = load_trace (text, length, &tuning, &error);
  if (!profile)
    return g_strdup (error->message);

  g_autoptr (EmberArgsReader) reader = ember_args_reader_new (profile->args);
  g_autofree char *dump = ember_test_dump (profile);
  GString *out = g_string_new (dump);
  for (guint32 id = 0; id < profile->n_slices; id++)
    {
      const char *args = ember_args_reader_get (reader, ember_profile_slice (profile, id)->args);

      g_string_append_printf (out, "%s\n", args ? args : "-");
    }
  for (guint i = 0; i < profile->n_notes; i++)
    g_string_append_printf (out, "at %" G_GUINT64_FORMAT "\n", profile->notes[i].first.number);
  return g_string_free (out, FALSE);
}

void
ember_test_check_all_paths (const char *text, gsize length, gsize every_size_to)
{
  guint n_scanners, turn = 0;
  const EmberScanner *scanners = ember_json_get_scanners (&n_scanners);
  g_autofree char *expected = describe (text, length, (EmberTraceTuning){ scanners[0].scan, length + 1, 1 });

  for (gsize size = 1; size <= length * 2; size = size < every_size_to ? size + 1 : size * 2 + 1)
    for (guint i = size < every_size_to ? size % n_scanners : 0; i < n_scanners;
         i += size < every_size_to ? n_scanners : 1)
      {
        guint n_threads = turn++ % 4 == 0 && size * 200 > length ? 3 : 1;
        g_autofree char *found = describe (text, length, (EmberTraceTuning){ scanners[i].scan, size, n_threads });

        if (!g_str_equal (found, expected))
          g_error ("%s, chunks of %zu, %u threads, on\n%.2000s\ngave\n%s\nand not\n%s", scanners[i].name, size,
                   n_threads, text, found, expected);
      }
}

static void
test_paths (gconstpointer data)
{
  ember_test_check_all_paths (data, strlen (data), 24);
}

void
ember_test_add_trace_cases (const EmberImportCase *cases, guint count)
{
  static GPtrArray *kept; /* for as long as the tests run */

  kept = kept ? kept : g_ptr_array_new ();
  for (guint i = 0; i < count; i++)
    {
      g_autofree char *input = ember_test_requote (cases[i].input),
                      *path = g_strconcat (cases[i].name, "/all-paths", NULL);
      const EmberImportCase row = { cases[i].name, g_intern_string (input), cases[i].dump };

      g_ptr_array_add (kept, g_memdup2 (&row, sizeof row));
      ember_test_add_import_cases (kept->pdata[kept->len - 1], 1);
      g_test_add_data_func (path, row.input, test_paths);
    }
}
