/* The argument text of events, held in LZ4 blocks. A profile keeps no offset into its file, which may be
 * overwritten, gzipped or a pipe. Each text is one JSON object; id 0 means none. */
#pragma once

#include <glib.h>

typedef struct _EmberArgs EmberArgs;

EmberArgs *ember_args_new (void);
void ember_args_free (EmberArgs *self);
/* Compresses NUL-terminated texts laid end to end. Any thread may call it. */
GBytes *ember_args_pack (const char *texts, gsize length);
/* Takes @block, which was packed from @count texts of @length bytes in all. Returns: the id of the first */
guint32 ember_args_add_block (EmberArgs *self, GBytes *block, gsize length, guint32 count);
gsize ember_args_bytes (const EmberArgs *self);
/* Returns: one more than the last id */
guint32 ember_args_count (const EmberArgs *self);

/* Keeps the last few blocks unpacked, so that reading a whole track is cheap. One for each thread. */
typedef struct _EmberArgsReader EmberArgsReader;

EmberArgsReader *ember_args_reader_new (const EmberArgs *args);
void ember_args_reader_free (EmberArgsReader *self);
/* Returns: (transfer none) (nullable): valid until the next call, and padded as ember-tokens.h asks */
const char *ember_args_reader_get (EmberArgsReader *self, guint32 id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberArgsReader, ember_args_reader_free)
