import_sources = files(
  'database/ember-cupti-args.c',
  'database/ember-cupti-events.c',
  'database/ember-cupti-ids.c',
  'database/ember-cupti.c',
  'database/ember-database-format.c',
  'database/ember-database-scan.c',
  'database/ember-database.c',
  'database/ember-directives.c',
  'database/ember-nsys-database.c',
  'database/ember-nsys-devices.c',
  'database/ember-nvprof-database.c',
  'database/ember-nvprof-metrics.c',
  'ember-capframex.c',
  'ember-decimals.c',
  'ember-folded.c',
  'ember-folder.c',
  'ember-foreign.c',
  'ember-gunzip.c',
  'ember-input.c',
  'ember-katana-schema.c',
  'ember-katana.c',
  'ember-lines.c',
  'ember-load.c',
  'ember-paging.c',
  'ember-producers.c',
  'log/ember-csv.c',
  'log/ember-frame-rows.c',
  'log/ember-frames-csv.c',
  'log/ember-gpu-cuts.c',
  'log/ember-gpu-log.c',
  'log/ember-gpu-messages.c',
  'log/ember-gpu-metrics.c',
  'log/ember-gpu-summary.c',
  'log/ember-gpu-trace.c',
  'log/ember-log.c',
  'log/ember-perf-log.c',
  'log/ember-sheet-header.c',
  'log/ember-sheet-rule.c',
  'log/ember-sheet-text.c',
  'log/ember-sheet.c',
  'trace/ember-arrange.c',
  'trace/ember-batch.c',
  'trace/ember-category.c',
  'trace/ember-container.c',
  'trace/ember-decode-detail.c',
  'trace/ember-decode.c',
  'trace/ember-devices.c',
  'trace/ember-edges.c',
  'trace/ember-header.c',
  'trace/ember-json.c',
  'trace/ember-mend.c',
  'trace/ember-owners.c',
  'trace/ember-trace-json.c',
  'trace/ember-trace.c',
)

import_sources += custom_target(
  output: 'cupti-ids.h',
  input: ['database/driver-calls.tsv', 'database/events.tsv', 'database/metrics.tsv', 'database/runtime-calls.tsv'],
  command: [find_program('database/tsv-to-c.py'), '@OUTPUT@', '@INPUT@'],
)

# The event scanner is built once for each instruction set; the best is chosen at run time.
scanners = {'plain': []}
if host_machine.cpu_family() == 'x86_64'
  scanners += {'sse2': [], 'avx2': ['-mavx2', '-mbmi', '-mbmi2']}
endif
foreach name, flags : scanners
  core_parts += static_library(
    'ember-scan-' + name,
    'trace/ember-json-simd.c',
    c_args: flags + ['-DEMBER_SCAN_' + name, '-DEMBER_SCAN_NAME=ember_json_scan_' + name],
    include_directories: src_include,
    dependencies: core_libraries,
  )
endforeach
