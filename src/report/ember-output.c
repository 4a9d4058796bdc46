#include "report/ember-output.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum
{
  DRAIN_SIZE = 1 << 16,
  GZIP_LEVEL = 3
};

typedef struct
{
  EmberOutput output;
  GOutputStream *stream;
  char *name, *path, *draft; /* g_file_replace() would write a new file in place, so we rename a draft */
  GError *error;
} Output;

EmberOutput *
ember_output_new (void)
{
  Output *self = g_new0 (Output, 1);

  self->output.text = g_string_new (NULL);
  return &self->output;
}

static EmberOutput *
new_for_descriptor (int fd, const char *name)
{
  Output *self = (Output *) ember_output_new ();

  self->name = g_strdup (name);
  self->stream = g_unix_output_stream_new (fd, FALSE);
  return &self->output;
}

EmberOutput *
ember_output_new_for_stdout (void)
{
  return new_for_descriptor (STDOUT_FILENO, _ ("standard output"));
}

EmberOutput *
ember_output_new_for_stderr (void)
{
  return new_for_descriptor (STDERR_FILENO, _ ("standard error"));
}

static gboolean
fail_with_errno (const char *name, GError **error)
{
  int code = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", name, g_strerror (code));
  return FALSE;
}

static int
open_draft (Output *self, const char *path)
{
  GStatBuf existing;
  gboolean exists = g_stat (path, &existing) == 0;

  if (exists && !S_ISREG (existing.st_mode))
    return g_open (path, O_WRONLY | O_CLOEXEC, 0);
  self->path = exists ? realpath (path, NULL) : g_strdup (path);
  if (!self->path)
    return -1;
  self->draft = g_strconcat (self->path, ".XXXXXX", NULL);

  int fd = g_mkstemp_full (self->draft, O_WRONLY | O_CLOEXEC, exists ? (int) (existing.st_mode & 0777) : 0666);
  if (fd < 0)
    g_clear_pointer (&self->draft, g_free);
  return fd;
}

EmberOutput *
ember_output_new_for_file (const char *path, GError **error)
{
  g_autoptr (EmberOutput) output = ember_output_new ();
  Output *self = (Output *) output;

  self->name = g_filename_display_name (path);

  int fd = open_draft (self, path);
  if (fd < 0)
    {
      fail_with_errno (self->name, error);
      return NULL;
    }
  self->stream = g_unix_output_stream_new (fd, TRUE);
  if (g_str_has_suffix (path, ".gz"))
    {
      g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, GZIP_LEVEL);
      g_autoptr (GOutputStream) plain = self->stream;

      self->stream = g_converter_output_stream_new (plain, G_CONVERTER (gzip));
    }
  return g_steal_pointer (&output);
}

void
ember_output_free (EmberOutput *self)
{
  Output *output = (Output *) self;

  g_clear_object (&output->stream);
  if (output->draft)
    g_unlink (output->draft);
  g_clear_error (&output->error);
  g_string_free (self->text, TRUE);
  g_free (output->name);
  g_free (output->path);
  g_free (output->draft);
  g_free (output);
}

static void
write_out (Output *self)
{
  if (!self->error)
    g_output_stream_write_all (self->stream, self->output.text->str, self->output.text->len, NULL, NULL, &self->error);
  g_string_truncate (self->output.text, 0);
}

gboolean
ember_output_drain (EmberOutput *self)
{
  Output *output = (Output *) self;

  if (output->stream && self->text->len >= DRAIN_SIZE)
    write_out (output);
  return !output->error;
}

gboolean
ember_output_finish (EmberOutput *self, GError **error)
{
  Output *output = (Output *) self;

  if (!output->stream)
    return TRUE;
  write_out (output);
  if (!output->error)
    g_output_stream_close (output->stream, NULL, &output->error);
  if (output->error && !g_error_matches (output->error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    {
      g_propagate_prefixed_error (error, g_steal_pointer (&output->error), "%s: ", output->name);
      return FALSE;
    }
  if (output->draft && g_rename (output->draft, output->path) != 0)
    return fail_with_errno (output->name, error);
  g_clear_pointer (&output->draft, g_free);
  return TRUE;
}
