/* Where a report goes. Writers append to @text and call ember_output_drain() now and then. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  GString *text;
} EmberOutput;

/* Keeps everything in @text. */
EmberOutput *ember_output_new (void);
EmberOutput *ember_output_new_for_stdout (void);
EmberOutput *ember_output_new_for_stderr (void);
/* @path gets its new content whole, on ember_output_finish(), or not at all. A name that ends in .gz is gzipped. */
EmberOutput *ember_output_new_for_file (const char *path, GError **error);
void ember_output_free (EmberOutput *self);
/* Returns: FALSE once a write has failed, so that a long report can stop */
gboolean ember_output_drain (EmberOutput *self);
/* A reader that closed the pipe is no error. */
gboolean ember_output_finish (EmberOutput *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberOutput, ember_output_free)
