/* The bytes of one file as importers see them: unpacked, in UTF-8, with no byte order mark. */
#pragma once

#include "base/ember-tokens.h"

#include <gio/gio.h>

typedef struct
{
  const char *name;
  const char *head; /* the first 64 KiB or all there is, NUL-terminated; reading starts with it */
  gsize head_length;
  gboolean head_is_all;
  const char *path;     /* set only if the local file there holds exactly these bytes */
  gboolean is_repeated; /* it sums up another file that is loaded with it */
  GCancellable *cancellable;
} EmberInput;

typedef void (*EmberProgressFunc) (double fraction, gpointer data);

typedef struct
{
  const char *name;
  GInputStream *stream;
  const char *path;     /* or NULL */
  goffset size;         /* or 0 if unknown */
  const char *encoding; /* or NULL */
  EmberProgressFunc progress;
  gpointer progress_data;
} EmberInputSpec;

EmberInput *ember_input_open (const EmberInputSpec *spec, GCancellable *cancellable, GError **error);
void ember_input_free (EmberInput *self);
/* Fills @buffer unless the file ends first. Returns: the bytes read, or -1. One thread at a time may call it. */
gssize ember_input_read (EmberInput *self, void *buffer, gsize size, GError **error);
/* Returns: (transfer full): all that is left, refused beyond @limit bytes */
GBytes *ember_input_read_all (EmberInput *self, gsize limit, GError **error);
/* For importers that read through the path. */
void ember_input_report_progress (EmberInput *self, double fraction);
guint64 ember_input_tell (const EmberInput *self);
/* Returns: whether a compressed stream ended before its end */
gboolean ember_input_was_cut (const EmberInput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberInput, ember_input_free)
