resources = gnome.compile_resources(
  'ember-resources',
  'emberline.gresource.xml',
  source_dir: ['.', '..' / 'icons', '..' / 'docs'],
  c_name: 'ember',
)

# The program reads its own compiled copy, which works under any prefix; the system's copy is for gsettings.
schema = files(app_id + '.gschema.xml')
compiled_schema = custom_target(
  output: 'gschemas.compiled',
  depend_files: schema,
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir', '@OUTDIR@', meson.current_source_dir()],
  install: true,
  install_dir: get_option('datadir') / 'emberline',
)
install_data(schema, install_dir: get_option('datadir') / 'glib-2.0' / 'schemas')

desktop_file = i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: po_folder,
  install: true,
  install_dir: get_option('datadir') / 'applications',
)
metainfo = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: po_folder,
  install: true,
  install_dir: get_option('datadir') / 'metainfo',
)
mime_types = i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: app_id + '.xml',
  po_dir: po_folder,
  install: true,
  install_dir: get_option('datadir') / 'mime' / 'packages',
)

install_data(
  'emberline.bash',
  rename: 'emberline-cli',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)
foreach program : ['emberline', 'emberline-dask']
  install_symlink(
    program,
    pointing_to: 'emberline-cli',
    install_dir: get_option('datadir') / 'bash-completion' / 'completions',
  )
endforeach
