# What scripts/bench runs. None of it is built by default.
bench_programs = [
  emberline_cli,
  compiled_schema,
  executable('bench-regroup', 'regroup.c', dependencies: core_dep, build_by_default: false),
  executable('bench-what-if', 'what-if.c', dependencies: core_dep, build_by_default: false),
  executable('bench-paint', 'paint.c', dependencies: core_dep, build_by_default: false),
  executable('bench-window', 'window.c', dependencies: app_dep, build_by_default: false),
  executable('bench-peer-window', 'peer-window.c', dependencies: gui_libraries, build_by_default: false),
]

alias_target('bench-programs', bench_programs)
