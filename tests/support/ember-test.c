#include "ember-test.h"

#include <glib/gstdio.h>
#include <locale.h>
#include <sqlite3.h>

void
ember_test_init (int *argc, char ***argv)
{
  static char *words[64] = { NULL, "--seed=R02S00000001000000020000000300000004" };
  int count = MIN (*argc, (int) G_N_ELEMENTS (words) - 2);

  words[0] = (*argv)[0];
  memcpy (words + 2, *argv + 1, (gsize) (count - 1) * sizeof *words);
  *argc = count + 1;
  *argv = words;
  setlocale (LC_ALL, "");
  g_test_init (argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
}

gboolean
ember_test_can_limit_memory (void)
{
  return !EMBER_SANITIZED && !g_getenv ("MESON_EXE_WRAPPER");
}

gboolean
ember_test_skip_without_memory_limit (void)
{
  if (ember_test_can_limit_memory ())
    return FALSE;
  g_test_skip ("Memory cannot be limited under a sanitizer or an emulator");
  return TRUE;
}

EmberProfile *
ember_test_try_load (const char *text, gssize length, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, length < 0 ? strlen (text) : (gsize) length);

  return ember_load (&(EmberSource){ .name = "input", .bytes = bytes }, 1, NULL, NULL, error);
}

EmberProfile *
ember_test_load (const char *text)
{
  g_autoptr (GError) error = NULL;
  EmberProfile *profile = ember_test_try_load (text, -1, &error);

  g_assert_no_error (error);
  return profile;
}

EmberProfile *
ember_test_load_file (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = g_file_new_for_path (path);
  EmberProfile *profile = ember_load (&(EmberSource){ .name = path, .file = file }, 1, NULL, NULL, &error);

  g_assert_no_error (error);
  return profile;
}

char *
ember_test_example_path (const char *name)
{
  return g_test_build_filename (G_TEST_DIST, "..", "examples", name, NULL);
}

GBytes *
ember_test_gzip (const void *bytes, gsize length)
{
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GOutputStream) stream = g_converter_output_stream_new (memory, G_CONVERTER (gzip));

  g_assert_true (g_output_stream_write_all (stream, bytes, length, NULL, NULL, NULL));
  g_assert_true (g_output_stream_close (stream, NULL, NULL));
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (memory));
}

void
ember_test_check_import (const EmberImportCase *row, const char *input, gsize length)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberProfile) profile = ember_test_try_load (input, (gssize) length, &error);

  if (g_str_has_prefix (row->dump, "error: "))
    {
      g_assert_null (profile);
      ember_assert_contains (error->message, row->dump + strlen ("error: "));
      return;
    }
  g_assert_no_error (error);

  g_autofree char *dump = ember_test_dump (profile);
  g_assert_cmpstr (dump, ==, row->dump);
}

static void
test_import (gconstpointer data)
{
  const EmberImportCase *row = data;
  g_autoptr (GBytes) gzipped = ember_test_gzip (row->input, strlen (row->input));
  g_autoptr (GString) windows = g_string_new (row->input);

  g_string_replace (windows, "\n", "\r\n", 0);
  g_string_prepend (windows, "\xef\xbb\xbf");
  ember_test_check_import (row, row->input, strlen (row->input));
  ember_test_check_import (row, windows->str, windows->len);
  ember_test_check_import (row, g_bytes_get_data (gzipped, NULL), g_bytes_get_size (gzipped));
}

void
ember_test_add_import_cases (const EmberImportCase *cases, guint count)
{
  for (guint i = 0; i < count; i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_import);
}

char *
ember_test_path (const char *name)
{
  g_assert_cmpint (g_mkdir_with_parents (g_get_home_dir (), 0700), ==, 0);
  return g_build_filename (g_get_home_dir (), name, NULL);
}

char *
ember_test_write (const char *name, const char *text)
{
  char *path = ember_test_path (name);

  g_assert_true (g_file_set_contents_full (
      path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL));
  return path;
}

static char *
take_text (GBytes *bytes)
{
  char *text = g_strndup (g_bytes_get_size (bytes) ? g_bytes_get_data (bytes, NULL) : "", g_bytes_get_size (bytes));

  g_bytes_unref (bytes);
  return text;
}

char *
ember_test_cli_path (void)
{
  return g_getenv ("EMBERLINE_CLI") ? g_strdup (g_getenv ("EMBERLINE_CLI"))
                                    : g_test_build_filename (G_TEST_BUILT, "..", "src", "cli", "emberline-cli", NULL);
}

EmberRunResult
ember_test_cli (const char *input, ...)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new ();
  va_list arguments;

  va_start (arguments, input);
  do
    g_ptr_array_add (words, va_arg (arguments, char *));
  while (words->pdata[words->len - 1]);
  va_end (arguments);
  return ember_test_cli_words (input, (const char *const *) words->pdata);
}

EmberRunResult
ember_test_cli_words (const char *input, const char *const *arguments)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new ();
  g_autofree char *program = ember_test_cli_path ();
  g_autoptr (GError) error = NULL;

  g_ptr_array_add (words, program);
  while (words->pdata[words->len - 1])
    g_ptr_array_add (words, (char *) *arguments++);

  /* A file, not a pipe: the program may exit before it reads. */
  g_autofree char *input_path = ember_test_write (".standard-input", input ? input : "");
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_subprocess_launcher_set_stdin_file_path (launcher, input_path);

  g_autoptr (GSubprocess) process = g_subprocess_launcher_spawnv (launcher, (const char *const *) words->pdata, &error);
  GBytes *out = NULL, *err = NULL;
  g_assert_no_error (error);
  g_subprocess_communicate (process, NULL, NULL, &out, &err, &error);
  g_assert_no_error (error);
  g_assert_true (g_subprocess_get_if_exited (process));
  return (EmberRunResult){ g_subprocess_get_exit_status (process), take_text (out), take_text (err) };
}

void
ember_run_result_clear (EmberRunResult *self)
{
  g_free (self->out);
  g_free (self->err);
}

JsonObject *
ember_test_parse_json (const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) root = json_from_string (text, &error);

  g_assert_no_error (error);
  g_assert_nonnull (root);
  return json_node_dup_object (root);
}

char *
ember_test_make_database (const char *input)
{
  g_autofree char *sql = NULL;
  char *path = ember_test_path ("a #1 100%?.nvvp");
  sqlite3 *sqlite;

  if (g_str_has_suffix (input, ".sql"))
    g_assert_true (g_file_get_contents (g_test_get_filename (G_TEST_DIST, "fixtures", input, NULL), &sql, NULL, NULL));
  g_assert_cmpint (sqlite3_open (path, &sqlite), ==, SQLITE_OK);
  g_assert_cmpint (sqlite3_exec (sqlite, "PRAGMA synchronous = OFF", NULL, NULL, NULL), ==, SQLITE_OK);
  g_assert_cmpint (sqlite3_exec (sqlite, sql ? sql : input, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (sqlite);
  return path;
}

const char *
ember_test_get_args (const EmberProfile *profile, const char *name)
{
  g_autoptr (EmberArgsReader) reader = ember_args_reader_new (profile->args);

  for (guint32 id = 0; id < profile->n_slices; id++)
    {
      const EmberSlice *slice = ember_profile_slice (profile, id);
      if (!g_str_equal (ember_profile_name (profile, slice->name), name))
        continue;

      char *text = g_strdup (slice->args ? ember_args_reader_get (reader, slice->args) : "");
      g_test_queue_free (text);
      return text;
    }
  g_error ("No slice is called “%s”", name);
}
