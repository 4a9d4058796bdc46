#include "report/ember-details.h"

#include "analysis/kernels/ember-kernels.h"
#include "base/ember-escape.h"
#include "model/ember-titles.h"
#include "query/ember-arguments.h"
#include "query/ember-events.h"
#include "query/ember-suggestions.h"
#include "query/relations/ember-launched.h"
#include "report/ember-value-text.h"

#include <glib/gi18n.h>
#include <math.h>

static void
add_line (EmberTable *table, const char *section, const char *label, const char *value)
{
  if (value)
    ember_table_add_row (table, (EmberValue[]){ ember_text (section), ember_text (label), ember_text (value),
                                                ember_text (""), ember_text ("") });
}

/* @value is shown as @text, or as its unit has it if that is NULL. */
static void
add_value (EmberTable *table, const char *section, const EmberField *field, EmberValue value, const char *text)
{
  g_autoptr (GString) shown = g_string_new (text);
  g_autofree char *condition = ember_condition_spell (field, value);
  g_autoptr (EmberCondition) read_back = ember_condition_parse (condition, NULL);
  /* A key may hold an operator, and a value a line break, which a filter box cannot take. */
  gboolean can_be_used = read_back && ember_condition_get_field (read_back) == field
                         && g_utf8_validate (condition, -1, NULL) && !strpbrk (condition, "\n\r")
                         && !strpbrk (field->info.id, ";\"");

  if (!text && value.type == EMBER_VALUE_TRIPLE)
    ember_append_triple (shown, value.triple, " × ");
  else if (!text)
    ember_value_format (value, field->info.unit, shown);
  ember_table_add_row (table, (EmberValue[]){ ember_text (section), ember_text (ember_field_get_label (field, TRUE)),
                                              ember_text (shown->str), ember_text (can_be_used ? field->info.id : ""),
                                              ember_text (condition) });
}

/* @fields ends in NULL. */
static void
add_fields (EmberTable *table, const EmberProfile *profile, const EmberItem *item, const EmberField *const *fields)
{
  for (; *fields; fields++)
    {
      EmberValue value = ember_item_get_value (profile, item, *fields);

      if (value.type != EMBER_VALUE_ABSENT)
        add_value (table, "", *fields, value, NULL);
    }
}

static void
add_number (EmberTable *table, const char *label, gint64 number, EmberUnit unit)
{
  if (number != EMBER_ABSENT)
    add_line (table, "", label,
              unit == EMBER_UNIT_NANOSECONDS ? ember_format_exact_time (number).text
                                             : ember_format_count (number).text);
}

static void
add_times (EmberTable *table, const EmberProfile *profile, const EmberItem *item)
{
  add_number (table, _ ("Start"), item->start, EMBER_UNIT_NANOSECONDS);
  add_number (table, _ ("Duration"), item->duration, EMBER_UNIT_NANOSECONDS);
  add_line (table, "", _ ("Duration"), item->slice->flags & EMBER_FLAG_UNFINISHED ? _ ("unfinished") : NULL);
  if (!ember_kind_is_gpu_work (item->kind))
    add_number (table, _ ("Self"), item->self, EMBER_UNIT_NANOSECONDS);
  add_number (table, _ ("CPU time"), profile->details[item->slice->detail].cpu, EMBER_UNIT_NANOSECONDS);
  add_line (table, "", _ ("Bound"),
            item->slice->flags & EMBER_FLAG_CPU_BOUND  ? _ ("CPU-bound")
            : item->slice->flags & EMBER_FLAG_IO_BOUND ? _ ("I/O-bound")
                                                       : NULL);
}

/* The fields of triples take a pass to prepare, and one slice's are at hand. */
static void
add_gpu_details (EmberTable *table, const EmberProfile *profile, const EmberItem *item)
{
  const EmberDetail *detail = &profile->details[item->slice->detail];
  double throughput = ember_slice_get_throughput (profile, item->slice);

  if (detail->grid[0])
    add_value (table, "", &ember_field_grid, ember_triple (detail->grid), NULL);
  if (detail->block[0])
    add_value (table, "", &ember_field_block, ember_triple (detail->block), NULL);
  add_fields (table, profile, item,
              (const EmberField *[]){ &ember_field_registers, &ember_field_static_smem, &ember_field_dynamic_smem,
                                      &ember_field_bytes, NULL });
  add_line (table, "", _ ("Throughput"),
            detail->bytes == EMBER_ABSENT ? NULL
            : isnan (throughput)          ? _ ("unknown")
                                          : ember_format (throughput, EMBER_UNIT_BYTES_PER_SECOND).text);
  add_fields (table, profile, item, (const EmberField *[]){ &ember_field_src_memory, &ember_field_dst_memory, NULL });
  add_number (table, _ ("Page faults"), ember_optional (detail->count), EMBER_UNIT_COUNT);
}

static void
add_relations (EmberTable *table, const EmberProfile *profile, const EmberItem *item)
{
  static const EmberField *const fields[] = { &ember_field_operator, &ember_field_source, &ember_field_module,
                                              &ember_field_shape,    &ember_field_dtype,  &ember_field_range,
                                              &ember_field_phase,    &ember_field_step,   &ember_field_category };
  gint64 gpu = ember_item_get_launched_time (profile, item);

  add_number (table, _ ("GPU time"), gpu > 0 ? gpu : EMBER_ABSENT, EMBER_UNIT_NANOSECONDS);
  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    if (ember_field_applies (fields[i], profile))
      add_fields (table, profile, item, (const EmberField *[]){ fields[i], NULL });
}

void
ember_details_prepare (const EmberProfile *profile, guint32 slice_id)
{
  ember_table_unref (ember_details_table_new (profile, slice_id, TRUE));
  if (ember_profile_has_launches (profile))
    ember_get_launched (profile);
}

/* One piece of work goes by its name, and those of a graph by their number and time. */
static void
add_launched (EmberTable *table, const EmberProfile *profile, const EmberItem *item)
{
  g_autoptr (GArray) ids = ember_profile_list_launched (profile, item->id);
  g_autoptr (GString) text = g_string_new (NULL);
  guint counts[EMBER_N_KINDS] = { 0 };
  guint32 name = ember_profile_slice (profile, item->slice->link)->name;
  gint64 total = 0;

  for (guint i = 0; i < ids->len; i++)
    {
      const EmberSlice *work = ember_profile_slice (profile, g_array_index (ids, guint32, i));

      counts[work->kind]++;
      if (!ember_kind_is_gpu_work (work->kind))
        continue;
      name = work->name;
      total = ember_add (total, ember_slice_has_duration (work) ? work->duration : 0);
    }

  guint kernels = counts[EMBER_KIND_KERNEL], copies = counts[EMBER_KIND_MEMCPY], memsets = counts[EMBER_KIND_MEMSET];
  if (kernels + copies + memsets < 2)
    {
      add_line (table, "", _ ("Launches"), ember_profile_short_name (profile, name));
      return;
    }
  if (kernels > 0)
    g_string_append_printf (text, ngettext ("%u kernel, ", "%u kernels, ", kernels), kernels);
  if (copies > 0)
    g_string_append_printf (text, ngettext ("%u copy, ", "%u copies, ", copies), copies);
  if (memsets > 0)
    g_string_append_printf (text, ngettext ("%u memset, ", "%u memsets, ", memsets), memsets);
  g_string_append (text, ember_format ((double) total, EMBER_UNIT_NANOSECONDS).text);
  add_line (table, "", _ ("Launches"), text->str);
}

#define MAX_STACK_LINES 128

static void
add_relatives (EmberTable *table, const EmberProfile *profile, const EmberItem *item)
{
  const EmberSlice *slice = item->slice;

  if (slice->link != EMBER_NONE && !ember_kind_is_gpu_work (slice->kind) && slice->kind != EMBER_KIND_WAIT)
    add_launched (table, profile, item);
  else if (slice->link != EMBER_NONE)
    {
      EmberItem launch = ember_event_get (profile, slice->link);

      add_line (table, "", _ ("Launched by"), ember_profile_short_name (profile, launch.name));
      if (slice->kind != EMBER_KIND_WAIT)
        add_number (table, _ ("Queued for"), MAX (0, slice->start - ember_slice_end (launch.slice)),
                    EMBER_UNIT_NANOSECONDS);
    }
  if (slice->parent != EMBER_NONE)
    add_line (table, "", _ ("Inside"), ember_profile_short_name (profile, item->track->slices[slice->parent].name));

  guint depth = 0;
  for (guint32 at = profile->details[slice->detail].stack; at != 0 && depth < MAX_STACK_LINES;
       at = profile->stack_frames[at].caller)
    add_line (table, _ ("Stack"), ember_format_count (depth++).text,
              ember_profile_name (profile, profile->stack_frames[at].name));
}

static void
add_argument (const char *key, EmberValue value, gpointer table)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (value.type == EMBER_VALUE_ABSENT)
    g_string_append (text, _ ("unknown"));
  else if (value.type == EMBER_VALUE_TEXT)
    g_string_append (text, value.text);
  else
    ember_value_append_json (value, text);
  add_value (table, _ ("Arguments"), ember_field_for_argument (key), value, text->str);
}

/* Those of this very launch where the file has them, else the kernel's averages. */
static void
add_metrics (EmberTable *table, const EmberProfile *profile, const EmberItem *item)
{
  g_autoptr (EmberMetrics) of_launch = ember_metrics_of_launch (profile, item->id);
  g_autoptr (EmberMetrics) of_kernel =
      of_launch->n_rows ? NULL : ember_metrics_of_kernel (profile, profile->demangled[item->name]);
  const EmberMetrics *metrics = of_kernel ? of_kernel : of_launch;
  g_autoptr (GString) value = g_string_new (NULL);

  for (guint i = 0; i < metrics->n_rows; i++)
    {
      const EmberMetric *row = &metrics->rows[i];

      ember_metric_format (profile, row, row->average, value);
      if (row->instance == EMBER_NONE)
        add_line (table, _ ("Metrics"), ember_profile_string (profile, row->name), value->str);
    }
}

static void
add_hottest_line (EmberTable *table, const EmberProfile *profile, guint32 slice_id)
{
  g_autoptr (EmberKernels) kernels = ember_kernels_new (profile, &EMBER_FILTER_INIT, NULL);
  guint row = ember_kernels_find_slice (kernels, slice_id);
  g_autoptr (GArray) lines = row != EMBER_NONE ? ember_kernels_list_lines (kernels, row) : NULL;
  const EmberSourceLine *line = lines && lines->len > 0 ? &g_array_index (lines, EmberSourceLine, 0) : NULL;
  if (!line || line->line == 0)
    return;

  g_autofree char *file = g_path_get_basename (ember_profile_string (profile, line->file));
  g_autofree char *text =
      g_strdup_printf ("%s:%u (%s)", file, line->line, ember_format (line->share, EMBER_UNIT_SHARE).text);
  add_line (table, "", _ ("Hottest line"), text);
}

EmberTable *
ember_details_table_new (const EmberProfile *profile, guint32 slice_id, gboolean with_relations)
{
  static const char *const ids[] = { "section", "label", "value", "field", "condition" };
  EmberTable *table = ember_table_new_stored ();
  EmberItem item = ember_event_get (profile, slice_id);
  g_autoptr (EmberArguments) arguments = ember_arguments_new (profile);
  g_autofree char *group = ember_profile_get_group_title (profile, item.track->group),
                  *title = ember_profile_get_track_title (profile, item.track);
  g_autofree char *track = g_strdup_printf ("%s › %s", group, title);

  for (guint i = 0; i < G_N_ELEMENTS (ids); i++)
    ember_table_add_column (table, (EmberColumn){ { ids[i], ids[i], EMBER_UNIT_NONE, EMBER_SENSE_TEXT } });
  add_times (table, profile, &item);
  if (item.kind == EMBER_KIND_KERNEL && profile->n_pc_samples > 0)
    add_hottest_line (table, profile, slice_id);
  if (with_relations)
    add_relations (table, profile, &item);
  add_gpu_details (table, profile, &item);
  add_relatives (table, profile, &item);
  add_fields (table, profile, &item, (const EmberField *[]){ &ember_field_kind, NULL });
  add_value (table, "", &ember_field_track, ember_item_get_value (profile, &item, &ember_field_track), track);
  add_number (table, _ ("Correlation"), ember_profile_get_correlation (profile, item.slice), EMBER_UNIT_NONE);
  if (item.kind == EMBER_KIND_KERNEL && profile->n_metrics > 0)
    add_metrics (table, profile, &item);
  ember_arguments_foreach (arguments, item.slice, add_argument, table);
  return table;
}

char *
ember_details_to_text (const EmberProfile *profile, guint32 slice_id)
{
  g_autoptr (EmberTable) table = ember_details_table_new (profile, slice_id, TRUE);
  GString *text = g_string_new (NULL);

  ember_append_visible (text, ember_profile_name (profile, ember_profile_slice (profile, slice_id)->name));
  for (guint row = 0; row < ember_table_count_rows (table); row++)
    {
      ember_append_visible (g_string_append_c (text, '\n'), ember_table_get (table, row, EMBER_DETAILS_LABEL).text);
      ember_append_visible (g_string_append (text, ": "), ember_table_get (table, row, EMBER_DETAILS_VALUE).text);
    }
  return g_string_free (g_string_append_c (text, '\n'), FALSE);
}
