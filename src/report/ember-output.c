#include "report/ember-output.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

enum
{
  DRAIN_SIZE = 1 << 16,
  GZIP_LEVEL = 3,
  MAX_LINKS = 40
};

typedef struct
{
  EmberOutput output;
  char *name;
  GOutputStream *stream;
  gboolean is_gzipped;
  GFile *file;          /* a regular one, which is not opened until there is something to write */
  GOutputStream *draft; /* its next version, under @stream */
  gboolean is_new;
  GError *error;
} Output;

/* A signal that would end the program is held for as long as there are drafts to remove. */
static gint n_drafts, held_signal;

static void
end_if_signalled (void)
{
  int number = g_atomic_int_get (&held_signal);

  if (number && g_atomic_int_get (&n_drafts) == 0)
    {
      signal (number, SIG_DFL);
      raise (number);
    }
}

static void
hold_signal (int number)
{
  g_atomic_int_set (&held_signal, number);
  end_if_signalled ();
}

void
ember_output_handle_signals (void)
{
  static const int endings[] = { SIGINT, SIGTERM, SIGHUP };

  signal (SIGPIPE, SIG_IGN);
  signal (SIGXFSZ, SIG_IGN);
  for (guint i = 0; i < G_N_ELEMENTS (endings); i++)
    if (signal (endings[i], hold_signal) == SIG_IGN)
      signal (endings[i], SIG_IGN);
}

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
fail_with_code (const char *name, int code, GError **error)
{
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", name, g_strerror (code));
  return FALSE;
}

static gboolean
names_descriptor (const char *real_path)
{
  return g_pattern_match_simple ("/proc/*/fd/*", real_path);
}

/* Unlike realpath(), it follows a link to a file that is yet to be made, and stops at a descriptor such as
 * /dev/stdout's. Returns: (nullable): NULL with errno set */
static char *
follow_links (const char *path)
{
  g_autofree char *at = g_strdup (path);

  for (guint i = 0; i < MAX_LINKS; i++)
    {
      g_autofree char *given_folder = g_path_get_dirname (at), *name = g_path_get_basename (at);
      g_autofree char *folder = realpath (given_folder, NULL);
      if (!folder)
        return NULL;

      g_autofree char *real = g_build_filename (folder, name, NULL);
      g_autofree char *target = names_descriptor (real) ? NULL : g_file_read_link (real, NULL);
      if (!target)
        return g_steal_pointer (&real);
      g_free (at);
      at = g_path_is_absolute (target) ? g_strdup (target) : g_build_filename (folder, target, NULL);
    }
  errno = ELOOP;
  return NULL;
}

/* One of our own descriptors is shared, so that it keeps its place in a file that the shell writes to as well. */
static int
open_in_place (const char *real_path)
{
  g_autofree char *own = g_strdup_printf ("/proc/%d/fd/", (int) getpid ());
  guint64 number = 0;

  if (g_str_has_prefix (real_path, own)
      && g_ascii_string_to_unsigned (real_path + strlen (own), 10, 0, G_MAXINT, &number, NULL))
    return fcntl ((int) number, F_DUPFD_CLOEXEC, 0);
  return g_open (real_path, O_WRONLY | O_APPEND | O_CLOEXEC, 0);
}

static void
write_to (Output *self, GOutputStream *stream)
{
  g_autoptr (GZlibCompressor) gzip =
      self->is_gzipped ? g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, GZIP_LEVEL) : NULL;

  if (!gzip)
    {
      self->stream = g_object_ref (stream);
      return;
    }
  self->stream = g_converter_output_stream_new (stream, G_CONVERTER (gzip));
  /* It would close a draft, and so make it the file, even if its own last write had failed. */
  g_filter_output_stream_set_close_base_stream (G_FILTER_OUTPUT_STREAM (self->stream), stream != self->draft);
}

static gboolean
aim_at (Output *self, const char *path, GError **error)
{
  self->name = g_filename_display_name (path);

  g_autofree char *real = follow_links (path);
  if (!real)
    return fail_with_code (self->name, errno, error);

  GStatBuf status;
  gboolean exists = g_stat (real, &status) == 0;
  if (!exists && errno != ENOENT)
    return fail_with_code (self->name, errno, error);
  if (names_descriptor (real) || (exists && !S_ISREG (status.st_mode)))
    {
      int fd = open_in_place (real);
      if (fd < 0)
        return fail_with_code (self->name, errno, error);

      g_autoptr (GOutputStream) stream = g_unix_output_stream_new (fd, TRUE);
      write_to (self, stream);
      return TRUE;
    }
  /* The system would let root write to it, and containers run as root. */
  if (exists && !(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
    return fail_with_code (self->name, EACCES, error);
  self->file = g_file_new_for_path (real);
  return TRUE;
}

EmberOutput *
ember_output_new_for_file (const char *path, GError **error)
{
  g_autoptr (EmberOutput) output = ember_output_new ();

  ((Output *) output)->is_gzipped = g_str_has_suffix (path, ".gz");
  return aim_at ((Output *) output, path, error) ? g_steal_pointer (&output) : NULL;
}

gboolean
ember_output_save_text (const char *path, const char *text, GError **error)
{
  g_autoptr (EmberOutput) output = ember_output_new ();

  g_string_append (output->text, text);
  return aim_at ((Output *) output, path, error) && ember_output_finish (output, error);
}

static void
release_draft (Output *self)
{
  g_clear_object (&self->draft);
  g_atomic_int_add (&n_drafts, -1);
  end_if_signalled ();
}

static void
open_draft (Output *self)
{
  g_atomic_int_inc (&n_drafts);
  self->is_new = !g_file_query_exists (self->file, NULL);
  self->draft = G_OUTPUT_STREAM (g_file_replace (self->file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, &self->error));
  if (self->draft)
    write_to (self, self->draft);
  else
    release_draft (self);
}

/* A close that is cancelled leaves the old version. GLib writes a new file under its own name. */
static void
discard_draft (Output *self)
{
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();

  g_cancellable_cancel (cancelled);
  g_output_stream_close (self->draft, cancelled, NULL);
  if (self->is_new)
    g_file_delete (self->file, NULL, NULL);
  release_draft (self);
}

void
ember_output_free (EmberOutput *self)
{
  Output *output = (Output *) self;

  if (output->draft)
    discard_draft (output);
  g_clear_object (&output->stream);
  g_clear_object (&output->file);
  g_clear_error (&output->error);
  g_string_free (self->text, TRUE);
  g_free (output->name);
  g_free (output);
}

static void
write_out (Output *self)
{
  if (!self->stream && !self->error)
    open_draft (self);
  if (!self->error)
    g_output_stream_write_all (self->stream, self->output.text->str, self->output.text->len, NULL, NULL, &self->error);
  if (!self->error && g_atomic_int_get (&held_signal))
    g_set_error_literal (&self->error, G_IO_ERROR, G_IO_ERROR_CANCELLED, g_strerror (EINTR));
  if (self->error && self->draft)
    discard_draft (self);
  g_string_truncate (self->output.text, 0);
}

static gboolean
keeps_text (const Output *self)
{
  return !self->stream && !self->file;
}

gboolean
ember_output_drain (EmberOutput *self)
{
  Output *output = (Output *) self;

  if (!keeps_text (output) && self->text->len >= DRAIN_SIZE)
    write_out (output);
  return !output->error;
}

gboolean
ember_output_finish (EmberOutput *self, GError **error)
{
  Output *output = (Output *) self;

  if (keeps_text (output))
    return TRUE;
  write_out (output);
  if (!output->error && g_output_stream_close (output->stream, NULL, &output->error) && output->draft
      && g_output_stream_close (output->draft, NULL, &output->error))
    release_draft (output);
  if (!output->error || g_error_matches (output->error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    return TRUE;
  g_propagate_prefixed_error (error, g_steal_pointer (&output->error), "%s: ", output->name);
  return FALSE;
}
