config = configuration_data()
config.set_quoted('EMBER_APP_ID', app_id)
config.set_quoted('EMBER_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('EMBER_LOCALE_DIR_FROM_BIN', '..' / get_option('localedir'))
configure_file(output: 'config.h', configuration: config)

src_include = include_directories('.')
core_libraries = [
  dependency('gio-2.0', version: '>= 2.74'),
  dependency('gio-unix-2.0'),
  dependency('json-glib-1.0', version: '>= 1.6'),
  dependency('cairo'),
  dependency('pangocairo'),
  dependency('sqlite3'),
  dependency('liblz4'),
  dependency('libisal'),
  dependency('libzstd'),
  cc.find_library('csv', has_headers: 'csv.h'),
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h'),
  cc.find_library('m'),
]

# Parts that need compiler flags of their own.
core_parts = []

subdir('base')
subdir('model')
subdir('import')
subdir('query')
subdir('analysis')
subdir('render')
subdir('report')

core_dep = declare_dependency(
  include_directories: src_include,
  dependencies: core_libraries,
  link_whole: static_library(
    'ember-core',
    'ember-program.c',
    [base_sources, model_sources, import_sources, query_sources, analysis_sources, render_sources, report_sources],
    dependencies: core_libraries,
    link_with: core_parts,
  ),
)

subdir('cli')
subdir('app')

# All that is installed: what scripts/run builds.
programs = [emberline, emberline_cli, compiled_schema, example_trace, catalogues, desktop_file, metainfo, mime_types]
alias_target('programs', programs)
