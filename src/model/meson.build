model_sources = files(
  'ember-args.c',
  'ember-builder.c',
  'ember-clocks.c',
  'ember-finish.c',
  'ember-index.c',
  'ember-links.c',
  'ember-names.c',
  'ember-nest.c',
  'ember-notes.c',
  'ember-profile.c',
  'ember-samples.c',
  'ember-titles.c',
)
