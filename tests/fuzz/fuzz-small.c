/* The small parsers: names, numbers and times, and the gzip, zstd and character-set layers under every importer. */
#include "base/ember-units.h"
#include "import/ember-input.h"
#include "model/ember-names.h"

int LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size);

static void
unwrap (const guint8 *bytes, size_t size)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_data (bytes, (gssize) size, NULL);
  g_autoptr (EmberInput) input = ember_input_open (&(EmberInputSpec){ .name = "input", .stream = stream }, NULL, NULL);

  if (input)
    g_bytes_unref (ember_input_read_all (input, 1 << 20, NULL));
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size)
{
  g_autofree char *text = g_utf8_make_valid (size ? (const char *) bytes : "", (gssize) size);
  g_autofree char *demangled = ember_name_demangle (text);
  g_autoptr (GString) shortened = g_string_new (NULL);
  double value;
  gint64 ns;

  ember_name_shorten (demangled ? demangled : text, shortened);
  g_assert (g_utf8_validate (shortened->str, -1, NULL) || demangled);
  g_assert (ember_name_api_length (text) <= strlen (text));
  ember_name_find_value (text, "n", &value);
  if (ember_parse_time (text, 9, &ns))
    g_assert (*ember_format_time (ns).text);
  unwrap (bytes, size);
  return 0;
}
