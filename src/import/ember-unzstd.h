/* A GConverter for zstd. Like that for gzip, it reads every frame, and ends quietly where a stream is cut or corrupt.
 */
#pragma once

#include <gio/gio.h>

#define EMBER_TYPE_UNZSTD (ember_unzstd_get_type ())
G_DECLARE_FINAL_TYPE (EmberUnzstd, ember_unzstd, EMBER, UNZSTD, GObject)

GConverter *ember_unzstd_new (void);
gboolean ember_unzstd_was_cut (GConverter *self);
