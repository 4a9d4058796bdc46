support_sources = files(
  'support/ember-dump.c',
  'support/ember-test-commands.c',
  'support/ember-test-compare.c',
  'support/ember-test-job.c',
  'support/ember-test-layout.c',
  'support/ember-test-ranks.c',
  'support/ember-test-recorder.c',
  'support/ember-test-sketch.c',
  'support/ember-test-trace.c',
  'support/ember-test-wire.c',
  'support/ember-test.c',
)

core_tests = [
  'call-tree',
  'causes',
  'command-line',
  'compare',
  'compare-report',
  'export',
  'export-tables',
  'fields',
  'findings',
  'folded-weights',
  'frame-bounds',
  'foreign',
  'frames',
  'gates',
  'grouper',
  'identity',
  'import-databases',
  'import-gpu-logs',
  'import-limits',
  'import-ncu',
  'import-perfetto',
  'import-rocprof',
  'import-text',
  'import-xplane',
  'input',
  'katana',
  'kernels',
  'layout',
  'live-memory',
  'memory',
  'metrics',
  'model',
  'names',
  'nesting',
  'noise',
  'nsys-system',
  'occupancy',
  'operators',
  'output',
  'path',
  'path-simulated',
  'perf-log-example',
  'producers',
  'query',
  'ranks',
  'ranks-simulated',
  'render',
  'rules',
  'text-damage',
  'timeline',
  'trace-damage',
  'trace-json',
  'trace-limits',
  'trace-scanner',
  'typed',
  'trend',
  'unrecorded',
]

test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'gc-friendly',
  'G_SLICE': 'always-malloc',
  'GIO_USE_VFS': 'local',
  'LC_ALL': 'C.UTF-8',
  'EMBERLINE_CLI': emberline_cli.full_path(),
  'LANGUAGE': '',
})

support_dep = declare_dependency(
  dependencies: core_dep,
  include_directories: include_directories('support'),
  link_with: static_library('ember-test-support', support_sources, dependencies: core_dep),
)

# These run thousands of seeded rounds.
simulations = ['noise', 'path-simulated', 'ranks-simulated', 'text-damage']

foreach name : core_tests
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: support_dep)
  suites = name in simulations ? ['core', 'simulation'] : ['core']
  test(name, program, env: test_env, depends: emberline_cli, protocol: 'tap', suite: suites, timeout: 300)
endforeach

subdir('project')
subdir('window')
subdir('bench')
