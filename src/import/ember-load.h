/* Files in, a profile out. */
#pragma once

#include "import/ember-input.h"
#include "model/ember-profile.h"

/* A file, or else bytes (pasted text), or else standard input. */
typedef struct
{
  const char *name; /* as messages should give it */
  GFile *file;
  GBytes *bytes;
} EmberSource;

typedef struct
{
  const char *encoding;
  EmberProgressFunc progress; /* called on the loading threads */
  gpointer progress_data;
} EmberLoadOptions;

/* Whether the names say that these are two files of one run, as those of rocprofv3's CSV are. */
gboolean ember_files_share_run (const char *one, const char *other);
/* Several sources become the runs of one profile. @options may be NULL. An error names its file. */
EmberProfile *ember_load (const EmberSource *sources, guint n_sources, const EmberLoadOptions *options,
                          GCancellable *cancellable, GError **error);
