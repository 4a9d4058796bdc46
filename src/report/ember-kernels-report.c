/* The window has a page of its own for this, with the selected kernel in depth. */
#include "report/ember-kernel-tables.h"
#include "report/ember-report.h"

#include <glib/gi18n.h>

enum
{
  NAME,
  GRID,
  BLOCK,
  REGISTERS,
  SHARED_MEMORY,
  CALLS,
  TOTAL,
  SHARE,
  RESIDENT,
  OCCUPANCY,
  LIMITER,
  ACHIEVED,
  BOUND,
  STALL,
  GRID_OCCUPANCY,
  COMPUTE,
  MEMORY,
  MODEL,
  SHORT_NAME
};

#define TEXT EMBER_UNIT_NONE, EMBER_SENSE_TEXT
#define COUNT EMBER_UNIT_COUNT, EMBER_SENSE_COST
#define PART EMBER_UNIT_SHARE, EMBER_SENSE_COST

static const EmberColumn columns[] = {
  [NAME] = { { "name", N_ ("Name"), TEXT }, EMBER_COLUMN_WIDE },
  [GRID] = { { "grid", N_ ("Grid"), EMBER_UNIT_NONE, EMBER_SENSE_COST } },
  [BLOCK] = { { "block", N_ ("Block"), EMBER_UNIT_NONE, EMBER_SENSE_COST } },
  [REGISTERS] = { { "registers", N_ ("Registers"), COUNT } },
  [SHARED_MEMORY] = { { "shared_memory", N_ ("Shared memory"), EMBER_UNIT_BYTES, EMBER_SENSE_COST } },
  [CALLS] = { { "calls", N_ ("Calls"), COUNT } },
  [TOTAL] = { { "total_ns", N_ ("Total"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST } },
  [SHARE] = { { "share", N_ ("Share"), PART }, EMBER_COLUMN_EXTRA | EMBER_COLUMN_BAR },
  [RESIDENT] = { { "resident_blocks", N_ ("Resident"), COUNT } },
  [OCCUPANCY] = { { "occupancy", N_ ("Occupancy"), PART } },
  [LIMITER] = { { "limiter", N_ ("Limit"), TEXT }, EMBER_COLUMN_WORD },
  [ACHIEVED] = { { "achieved_occupancy", N_ ("Achieved"), PART } },
  [BOUND] = { { "bound", N_ ("Bound"), TEXT }, EMBER_COLUMN_WORD },
  [STALL] = { { "stall", N_ ("Main stall"), TEXT }, EMBER_COLUMN_WORD },
  [GRID_OCCUPANCY] = { { "grid_occupancy", N_ ("With this grid"), PART }, EMBER_COLUMN_EXTRA },
  [COMPUTE] = { { "compute_utilization", N_ ("Compute"), PART }, EMBER_COLUMN_EXTRA },
  [MEMORY] = { { "memory_utilization", N_ ("Memory"), PART }, EMBER_COLUMN_EXTRA },
  [MODEL] = { { "model", N_ ("GPU"), TEXT }, EMBER_COLUMN_EXTRA },
};

static EmberValue
show_main_stall (const double *weights)
{
  EmberStall stall = ember_stalls_find_main (weights);

  return ember_text (stall < EMBER_N_STALLS ? ember_stalls[stall].id : NULL);
}

static EmberValue
get_judgement (const EmberKernel *kernel, guint key)
{
  const EmberOccupancy *occupancy = &kernel->occupancy;
  gboolean is_known = occupancy->state == EMBER_OCCUPANCY_KNOWN;

  switch (key)
    {
    case RESIDENT:
      return ember_integer (is_known ? (gint64) occupancy->blocks : EMBER_ABSENT);
    case OCCUPANCY:
      return ember_real (occupancy->share);
    case LIMITER:
      return ember_text (is_known ? ember_limit_get_id (occupancy->limiter) : NULL);
    case ACHIEVED:
      return ember_real (kernel->gauges.values[EMBER_GAUGE_OCCUPANCY]);
    case BOUND:
      return ember_text (ember_kernel_bound_get_id (ember_gauges_get_bound (&kernel->gauges)));
    case STALL:
      return show_main_stall (kernel->gauges.stalls);
    case GRID_OCCUPANCY:
      return ember_real (occupancy->grid_share);
    default:
      return ember_real (kernel->gauges.values[key == COMPUTE ? EMBER_GAUGE_COMPUTE : EMBER_GAUGE_MEMORY]);
    }
}

static EmberValue
get_cell (gconstpointer data, guint row, guint key)
{
  const EmberKernels *kernels = data;
  const EmberKernel *kernel = &kernels->rows[row];

  switch (key)
    {
    case NAME:
      return ember_text (ember_profile_spell (kernels->profile, kernel->name, kernels->mangled));
    case SHORT_NAME:
      return ember_text (ember_profile_short_name (kernels->profile, kernel->name));
    case GRID:
      return ember_triple (kernel->launch->grid);
    case BLOCK:
      return ember_triple (kernel->launch->block);
    case REGISTERS:
      return ember_integer (ember_optional (kernel->launch->registers));
    case SHARED_MEMORY:
      return ember_integer (ember_detail_get_shared_memory (kernel->launch));
    case CALLS:
      return ember_integer (kernel->calls);
    case TOTAL:
      return ember_integer (kernel->total);
    case SHARE:
      return ember_real (ember_to_double (kernel->total) / ember_to_double (kernels->total));
    case MODEL:
      return ember_text (kernel->device && kernel->device->name
                             ? ember_profile_string (kernels->profile, kernel->device->name)
                             : NULL);
    default:
      return get_judgement (kernel, key);
    }
}

static void
add_brief_columns (EmberTable *table)
{
  static const guint first[] = { TOTAL, OCCUPANCY };
  guint added = 0;

  ember_table_add_column (table, (EmberColumn){ { "short_name", N_ ("Kernel"), TEXT }, EMBER_COLUMN_WIDE, SHORT_NAME });
  for (guint i = 0; i < G_N_ELEMENTS (first); i++)
    {
      ember_table_add_column (table, (EmberColumn){ columns[first[i]].field, 0, first[i] });
      added |= 1U << first[i];
    }
  for (guint key = 0; key < G_N_ELEMENTS (columns); key++)
    if (!(added & 1U << key))
      ember_table_add_column (table, (EmberColumn){ columns[key].field, columns[key].flags | EMBER_COLUMN_EXTRA, key });
}

EmberTable *
ember_kernels_table_new (const EmberKernels *kernels, gboolean is_brief)
{
  EmberTable *table =
      ember_table_new (kernels->n_rows, get_cell, ember_kernels_ref (kernels), (GDestroyNotify) ember_kernels_unref);

  if (is_brief)
    add_brief_columns (table);
  else
    ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  ember_table_hide_empty_columns (table);
  return table;
}

static EmberTable *
make_lines_table (const EmberKernels *kernels)
{
  static const EmberColumn line_columns[] = {
    { { "kernel", N_ ("Kernel"), TEXT }, EMBER_COLUMN_WIDE },
    { { "file", N_ ("File"), TEXT } },
    { { "line", N_ ("Line"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
    { { "offset", N_ ("Instruction"), TEXT } },
    { { "samples", N_ ("Samples"), COUNT } },
    { { "share", N_ ("Share"), PART } },
    { { "stall", N_ ("Main stall"), TEXT }, EMBER_COLUMN_WORD },
  };
  g_autoptr (GArray) lines = ember_kernels_list_lines (kernels, EMBER_NONE);
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, line_columns, G_N_ELEMENTS (line_columns));
  for (guint i = 0; i < lines->len; i++)
    {
      const EmberSourceLine *line = &g_array_index (lines, EmberSourceLine, i);
      g_autofree char *offset = line->offset != EMBER_NONE ? g_strdup_printf ("0x%x", line->offset) : NULL;

      ember_table_add_row (
          table,
          (EmberValue[]){ ember_text (ember_profile_spell (kernels->profile, line->kernel, kernels->mangled)),
                          ember_text (line->file ? ember_profile_string (kernels->profile, line->file) : NULL),
                          ember_integer (line->line ? (gint64) line->line : EMBER_ABSENT), ember_text (offset),
                          ember_integer (line->samples), ember_real (line->share), show_main_stall (line->stalls) });
    }
  ember_table_hide_empty_columns (table);
  return table;
}

static EmberTable *
make (const EmberProfile *profile, const EmberQuery *query, const EmberReportOptions *options,
      GCancellable *cancellable)
{
  g_autoptr (EmberKernels) kernels = ember_kernels_new (profile, &query->filter, cancellable);

  if (!kernels)
    return NULL;
  return options->switches ? make_lines_table (kernels) : ember_kernels_table_new (kernels, FALSE);
}

static const char *
explain_lack (const EmberProfile *profile)
{
  return ember_profile_has_kernels (profile) ? NULL : _ ("The profile holds no GPU kernels");
}

static char *
remark (const EmberTable *table)
{
  guint column;

  return ember_table_count_rows (table) == 0 && ember_table_find_column (table, "line", &column, NULL) ? g_strdup (_ (
             "There are no samples. nvprof records them with --analysis-metrics, and their lines for code built with -lineinfo."))
                                                                                                       : NULL;
}

const EmberReport ember_report_kernels = {
  "kernels",
  N_ ("Each kernel’s occupancy, and what limits it"),
  make,
  explain_lack,
  .switches = { { "lines", N_ ("Show the samples by source line") } },
  .remark = remark,
};
