window_tests = [
  'comparison',
  'fields',
  'files',
  'frames',
  'gates',
  'kernels',
  'handling',
  'memory',
  'monkey',
  'overview',
  'panel',
  'ranks',
  'remarks',
  'rules-file',
  'saved-views',
  'screens',
  'side-by-side',
  'timeline',
]

window_env = {
  'G_TEST_SRCDIR': meson.project_source_root() / 'tests',
  'G_SLICE': 'always-malloc',
  'GIO_USE_VFS': 'local',
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'EMBERLINE_CLI': emberline_cli.full_path(),
  'GDK_BACKEND': 'x11',
  'GDK_SCALE': '1',
  'GSK_RENDERER': 'cairo',
  'GTK_A11Y': 'none',
  'GSETTINGS_BACKEND': 'memory',
  'DBUS_SESSION_BUS_ADDRESS': 'disabled:',
}

gtk_x11 = dependency('gtk4-x11', required: false)
if not gtk_x11.found()
  test('window', find_program('sh'), args: ['-c', 'echo These tests need GTK for X11 >&2; exit 1'], suite: 'window')
  subdir_done()
endif

under_xvfb = find_program('under-xvfb')
drive_libraries = [app_dep.partial_dependency(compile_args: true, includes: true), gtk_x11]
drive = static_library(
  'ember-drive',
  'ember-drive.c',
  'ember-drive-input.c',
  'ember-drive-widgets.c',
  include_directories: include_directories('..' / 'support'),
  dependencies: drive_libraries,
)

foreach name : window_tests
  program = executable('test-' + name, 'test-@0@.c'.format(name), link_with: drive, dependencies: [app_dep, support_dep])
  test(
    'window-' + name,
    under_xvfb,
    args: program,
    env: window_env,
    depends: [emberline_cli, compiled_schema, example_trace],
    protocol: 'tap',
    suite: 'window',
    timeout: 900,
  )
endforeach
