analysis_sources = files(
  'ember-breakdown.c',
  'ember-events.c',
  'ember-field.c',
  'ember-filter.c',
  'ember-order.c',
  'ember-query.c',
  'ember-summary.c',
)
