po_folder = meson.current_source_dir()
catalogues = i18n.gettext(meson.project_name(), preset: 'glib', args: ['--add-location=file'])[0]
