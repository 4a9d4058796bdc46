project(
  'emberline',
  'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
app_id = 'org.emberline.Emberline'

# One source serves every release from these on: newer calls warn, later deprecations stay quiet.
foreach library, version : {'GLIB': '2_74', 'GDK': '4_8', 'ADW': '1_2', 'JSON': '1_6'}
  add_project_arguments(
    '-D@0@_VERSION_MIN_REQUIRED=@0@_VERSION_@1@'.format(library, version),
    '-D@0@_VERSION_MAX_ALLOWED=@0@_VERSION_@1@'.format(library, version),
    language: 'c',
  )
endforeach
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Emberline"',
  '-Wno-unused-parameter',
  '-Wno-missing-field-initializers',
  '-Wshadow',
  '-Wmissing-prototypes',
  '-Wvla',
  language: 'c',
)

fs = import('fs')
gnome = import('gnome')
i18n = import('i18n')

subdir('po')
subdir('examples')
subdir('icons')
subdir('ui')
subdir('src')
subdir('tests')

install_man('docs/man/emberline.1', 'docs/man/emberline-cli.1', 'docs/man/emberline-dask.1')
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)
