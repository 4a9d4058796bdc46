/* A job from its files. Each is digested and dropped, several at a time. */
#pragma once

#include "analysis/ranks/ember-ranks.h"

#include <gio/gio.h>

/* Both functions are called on several threads, but @progress on one at a time. */
typedef struct
{
  EmberProfile *(*load) (const char *path, gpointer data, GCancellable *cancellable, GError **error);
  void (*progress) (guint done, guint count, gpointer data); /* or NULL */
  gpointer data;
} EmberRanksReader;

/* Reads a digest, or a profile to digest it. An error names the file. */
EmberDigest *ember_digest_read (const char *path, const EmberRanksReader *reader, GCancellable *cancellable,
                                GError **error);
/* Whether @paths are the ranks of one job rather than runs of a program, going by the first two that can be read. */
gboolean ember_files_are_ranks (const char *const *paths, const EmberRanksReader *reader, GCancellable *cancellable);
/* A file that cannot be read becomes a fault of the job. It is an error only if none can. */
EmberRanks *ember_ranks_read (const char *const *paths, const EmberRanksReader *reader, GCancellable *cancellable,
                              GError **error);
