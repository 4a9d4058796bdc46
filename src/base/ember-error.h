#pragma once

#include <glib.h>

#define EMBER_ERROR (ember_error_quark ())

typedef enum
{
  EMBER_ERROR_UNKNOWN_FORMAT,
  EMBER_ERROR_UNSUPPORTED, /* a format that is known, and not read */
  EMBER_ERROR_DAMAGED,
  EMBER_ERROR_LIMIT,
  EMBER_ERROR_USAGE,
} EmberError;

GQuark ember_error_quark (void);

/* Sets @error. Returns: FALSE, for `return ember_fail (...)` */
gboolean ember_fail (GError **error, EmberError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
