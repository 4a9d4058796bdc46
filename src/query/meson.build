query_sources = files(
  'ember-arguments.c',
  'relations/ember-handover.c',
  'relations/ember-partners.c',
  'relations/ember-relations.c',
  'relations/ember-steps.c',
)
