base_sources = files(
  'ember-error.c',
  'ember-escape.c',
  'ember-order.c',
  'ember-parallel.c',
  'ember-room.c',
  'ember-spans.c',
  'ember-strings.c',
  'ember-tokens.c',
  'ember-units.c',
  'ember-value.c',
)
