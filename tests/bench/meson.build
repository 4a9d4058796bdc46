# What scripts/bench runs. None of it is built by default.
bench_programs = [
  emberline_cli,
  executable('bench-regroup', 'regroup.c', dependencies: core_dep, build_by_default: false),
]

alias_target('bench-programs', bench_programs)
