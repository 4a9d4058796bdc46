/* Where a report goes. Writers append to @text and call ember_output_drain() now and then. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  GString *text;
} EmberOutput;

/* For main(). A closed pipe or a limit on a file's size becomes a failed write, and a signal that ends the program
 * leaves no file half written. */
void ember_output_handle_signals (void);

/* Keeps everything in @text. */
EmberOutput *ember_output_new (void);
EmberOutput *ember_output_new_for_stdout (void);
EmberOutput *ember_output_new_for_stderr (void);
/* The file that @path leads to gets its new content whole, on ember_output_finish(), or not at all, and keeps its
 * mode. One with hard links or in a read-only folder can only be written in place. A device, a pipe or a descriptor
 * such as /dev/stdout is appended to. A name that ends in .gz is gzipped. */
EmberOutput *ember_output_new_for_file (const char *path, GError **error);
/* The same at one go, and never gzipped. */
gboolean ember_output_save_text (const char *path, const char *text, GError **error);
void ember_output_free (EmberOutput *self);
/* Returns: FALSE once a write has failed, so that a long report can stop */
gboolean ember_output_drain (EmberOutput *self);
/* A reader that closed the pipe is no error. */
gboolean ember_output_finish (EmberOutput *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberOutput, ember_output_free)
