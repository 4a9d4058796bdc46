#pragma once

#include <gio/gio.h>

/* Returns: (transfer full) (nullable): the GFile of each file in @folder, by name with numbers in their order, so that
 * run2 comes before run10. Hidden files, backups and rules files are left out. */
GPtrArray *ember_list_folder (GFile *folder, GCancellable *cancellable, GError **error);
