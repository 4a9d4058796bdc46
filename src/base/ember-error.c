#include "base/ember-error.h"

G_DEFINE_QUARK (ember_error, ember_error)

gboolean
ember_fail (GError **error, EmberError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (EMBER_ERROR, (int) code, format, arguments));
  va_end (arguments);
  return FALSE;
}
