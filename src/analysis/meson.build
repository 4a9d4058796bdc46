analysis_sources = files(
  'ember-breakdown.c',
  'ember-call-tree.c',
  'ember-events.c',
  'ember-field.c',
  'ember-filter.c',
  'ember-histogram.c',
  'ember-matches.c',
  'ember-order.c',
  'ember-query.c',
  'ember-summary.c',
)
