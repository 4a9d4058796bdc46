import_sources = files(
  'database/ember-cupti-ids.c',
  'database/ember-cupti.c',
  'database/ember-database-format.c',
  'database/ember-database.c',
  'database/ember-directives.c',
  'database/ember-nsys-database.c',
  'database/ember-nvprof-database.c',
  'database/ember-nvprof-metrics.c',
  'ember-gunzip.c',
  'ember-input.c',
  'ember-load.c',
  'ember-paging.c',
)

import_sources += custom_target(
  output: 'cupti-ids.h',
  input: ['database/driver-calls.tsv', 'database/metrics.tsv', 'database/runtime-calls.tsv'],
  command: [find_program('database/tsv-to-c.py'), '@OUTPUT@', '@INPUT@'],
)
