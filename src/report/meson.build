report_sources = files(
  'ember-events-table.c',
  'ember-info-json.c',
  'ember-info.c',
  'ember-output.c',
  'ember-summary-table.c',
  'ember-table-write.c',
  'ember-table.c',
)
