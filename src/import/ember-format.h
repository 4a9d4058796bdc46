/* A kind of file: how to know it by its content, and how to read it. */
#pragma once

#include "import/ember-input.h"
#include "model/ember-builder.h"

typedef struct
{
  const char *id; /* the run's format, unless @read sets a more exact one */
  gboolean (*sniff) (const EmberInput *input);
  /* A GError is for a file that cannot be used, a note for a bad record. The message gives the cause as a
   * sentence with no full stop; the loader adds the file's name. */
  gboolean (*read) (EmberInput *input, EmberBuilder *builder, GError **error);
  /* Only where one run lies in several files. Returns: (transfer full) (nullable): what all their names share */
  char *(*find_run) (const char *name);
} EmberFormat;

extern const EmberFormat ember_format_database;
extern const EmberFormat ember_format_foreign;
extern const EmberFormat ember_format_katana;
extern const EmberFormat ember_format_capframex;
extern const EmberFormat ember_format_trace_json;
extern const EmberFormat ember_format_perfetto;
extern const EmberFormat ember_format_xplane;
extern const EmberFormat ember_format_rocprof_csv;
extern const EmberFormat ember_format_folded;
extern const EmberFormat ember_format_log;
