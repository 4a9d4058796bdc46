# Tests of what surrounds the code: desktop files, documents, translations and the installed tree.
test('desktop-file', find_program('desktop-file-validate'), args: desktop_file, suite: 'project')

appstreamcli = find_program('appstreamcli', required: false)
if appstreamcli.found()
  # Emberline has no web site, and AppStream 1 insists on one.
  allowed = appstreamcli.version().version_compare('>= 1') ? ['--override=url-homepage-missing=info'] : []
  test('metainfo', appstreamcli, args: ['validate', '--no-net', allowed, metainfo], suite: 'project')
endif

foreach name : ['docs', 'includes', 'install', 'translations']
  test(
    name,
    find_program('python3'),
    args: ['-B', files('test_@0@.py'.format(name)), '-v'],
    env: {'EMBERLINE_BUILD': meson.project_build_root(), 'LC_ALL': 'C.UTF-8', 'LANGUAGE': ''},
    depends: programs,
    suite: 'project',
    timeout: 300,
  )
endforeach
