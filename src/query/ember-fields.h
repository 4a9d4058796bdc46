/* The registry of fields. To add one, define it in fields/, declare it here and list it in ember-fields.c. */
#pragma once

#include "model/ember-field.h"

/* fields/ember-name-fields.c */
extern const EmberField ember_field_kind, ember_field_name, ember_field_short_name, ember_field_stem;
/* fields/ember-place-fields.c */
extern const EmberField ember_field_device, ember_field_stream, ember_field_thread, ember_field_thread_id,
    ember_field_run, ember_field_rank, ember_field_host, ember_field_process, ember_field_file, ember_field_track;
/* fields/ember-event-fields.c */
extern const EmberField ember_field_start, ember_field_duration, ember_field_context, ember_field_correlation,
    ember_field_grid, ember_field_block, ember_field_registers, ember_field_static_smem, ember_field_dynamic_smem,
    ember_field_bytes, ember_field_throughput, ember_field_src_memory, ember_field_dst_memory;
/* fields/ember-relation-fields.c */
extern const EmberField ember_field_operator, ember_field_module, ember_field_module_type, ember_field_source,
    ember_field_range, ember_field_step, ember_field_phase, ember_field_category;
/* fields/ember-argument-fields.c */
extern const EmberField ember_field_shape, ember_field_dtype;
/* fields/ember-row-fields.c */
extern const EmberField ember_field_share, ember_field_total, ember_field_self, ember_field_calls, ember_field_mean,
    ember_field_min, ember_field_median, ember_field_p95, ember_field_max, ember_field_cpu, ember_field_bound,
    ember_field_samples, ember_field_self_samples, ember_field_memory_share, ember_field_gpu;

#define EMBER_ARGUMENT_PREFIX "arg:"

/* Returns: (transfer none): the field "arg:@path" */
const EmberField *ember_field_for_argument (const char *path);
gboolean ember_field_is_argument (const EmberField *field);
/* Returns: the id of the string that is @name without its run-time values */
guint32 ember_profile_get_stem (const EmberProfile *profile, guint32 name);

typedef enum
{
  EMBER_FIELDS_OF_EVENTS, /* those that one can group and filter by */
  EMBER_FIELDS_OF_ROWS,   /* those and the figures of rows */
} EmberFieldSet;

/* The error lists the valid names. Returns: (nullable) */
const EmberField *ember_field_parse (const char *name, EmberFieldSet set, GError **error);
/* Returns: (transfer container): the fields that apply to @profile, or all if it is NULL; never an argument's */
GPtrArray *ember_fields_list (const EmberProfile *profile, EmberFieldSet set);
/* Returns: (nullable): the schema that has @field */
const EmberSchema *ember_field_get_schema (const EmberField *field);
/* Returns: (nullable): an untranslated message, if a format gives @name to what has no name */
const char *ember_explain_placeholder (const char *name);

/* Returns: (transfer full): the @values of a group's @fields, as people read them */
char *ember_fields_describe (const EmberField *const *fields, const EmberValue *values, guint count);

/* Then a row that comes from one of them names it. */
gboolean ember_profile_has_several_files (const EmberProfile *profile);
