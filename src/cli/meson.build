cli_sources = files(
  'command-compare.c',
  'command-explain.c',
  'command-export.c',
  'command-findings.c',
  'command-frames.c',
  'command-gate.c',
  'command-hotspots.c',
  'command-info.c',
  'command-nvprof.c',
  'command-ranks.c',
  'command-render.c',
  'command-report.c',
  'command-summary.c',
  'command-trend.c',
  'ember-cli-flags.c',
  'ember-cli-inputs.c',
  'ember-cli-load.c',
  'ember-cli.c',
)

emberline_cli = executable('emberline-cli', 'main.c', cli_sources, dependencies: core_dep, install: true)
install_data('emberline-dask', install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
