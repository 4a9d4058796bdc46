#include "report/ember-export.h"

EmberExportFunc *
ember_export_choose (const char *path)
{
  g_autofree char *name = g_ascii_strdown (path, -1);

  return g_str_has_suffix (name, ".sqlite") || g_str_has_suffix (name, ".sqlite.gz") ? ember_export_sqlite
                                                                                     : ember_export_trace;
}
