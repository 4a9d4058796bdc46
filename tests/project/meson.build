# Tests of what surrounds the code: desktop files, documents, translations and the installed tree.
test('desktop-file', find_program('desktop-file-validate'), args: desktop_file, suite: 'project')

foreach name : ['dask', 'docs', 'includes', 'install', 'metainfo', 'suites', 'translations']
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
