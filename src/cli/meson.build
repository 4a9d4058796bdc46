cli_sources = files(
  'command-events.c',
  'command-info.c',
  'command-summary.c',
  'ember-cli-flags.c',
  'ember-cli.c',
)

emberline_cli = executable('emberline-cli', 'main.c', cli_sources, dependencies: core_dep, install: true)
