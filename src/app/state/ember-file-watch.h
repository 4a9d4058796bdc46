/* Tells when files change, also behind symbolic links. */
#pragma once

#include <gio/gio.h>

#define EMBER_TYPE_FILE_WATCH (ember_file_watch_get_type ())
/* Signal: "changed", a moment after any of the files was written, replaced or removed. */
G_DECLARE_FINAL_TYPE (EmberFileWatch, ember_file_watch, EMBER, FILE_WATCH, GObject)

EmberFileWatch *ember_file_watch_new (GFile *const *files, guint n_files);
/* Call it just before reading the files. */
void ember_file_watch_mark_read (EmberFileWatch *self);
/* For a reader that took over what the reader of @other had read. */
void ember_file_watch_inherit (EmberFileWatch *self, EmberFileWatch *other);
/* Signals if their times or sizes are no longer those that were read. NFS and Flatpak's portal give no other notice. */
void ember_file_watch_check (EmberFileWatch *self);
