report_sources = files(
  'ember-events-table.c',
  'ember-findings-table.c',
  'ember-frames-table.c',
  'ember-gates-table.c',
  'ember-hotspots-table.c',
  'ember-info-json.c',
  'ember-info.c',
  'ember-metrics-table.c',
  'ember-output.c',
  'ember-summary-table.c',
  'ember-table-write.c',
  'ember-table.c',
)
