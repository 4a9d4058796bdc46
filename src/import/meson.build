import_sources = files(
  'ember-gunzip.c',
  'ember-input.c',
  'ember-load.c',
)
