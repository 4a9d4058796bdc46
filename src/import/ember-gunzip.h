/* A GConverter for gzip over ISA-L, which inflates almost three times as fast as zlib. It reads every member of
 * a file, and ends quietly where a stream is cut or corrupt, so that what came before can still be shown. */
#pragma once

#include <gio/gio.h>

#define EMBER_TYPE_GUNZIP (ember_gunzip_get_type ())
G_DECLARE_FINAL_TYPE (EmberGunzip, ember_gunzip, EMBER, GUNZIP, GObject)

GConverter *ember_gunzip_new (void);
gboolean ember_gunzip_was_cut (GConverter *self);
