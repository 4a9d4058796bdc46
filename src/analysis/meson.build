analysis_sources = files(
  'ember-events.c',
  'ember-field.c',
  'ember-filter.c',
  'ember-order.c',
  'ember-query.c',
  'ember-summary.c',
)
