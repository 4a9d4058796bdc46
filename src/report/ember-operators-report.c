/* In the window this is a view of the Summary, with a roofline. */
#include "report/ember-operators-report.h"

#include "report/ember-report.h"

#include <glib/gi18n.h>

enum
{
  OPERATOR,
  SHAPE,
  DTYPE,
  TYPE,
  CALLS,
  GPU,
  FLOPS,
  TFLOPS,
  BYTES,
  GBPS,
  INTENSITY,
  BOUND,
  EFFICIENCY,
  SAVING
};
enum
{
  PEAK_TFLOPS,
  PEAK_GBPS
};

#define TEXT EMBER_UNIT_NONE, EMBER_SENSE_TEXT
#define RATE EMBER_UNIT_RATE, EMBER_SENSE_COST

static const EmberColumn columns[] = {
  [OPERATOR] = { { "operator", N_ ("Operator"), TEXT } },
  [SHAPE] = { { "shape", N_ ("Shape"), TEXT }, EMBER_COLUMN_WIDE },
  [DTYPE] = { { "dtype", N_ ("Data types"), TEXT }, EMBER_COLUMN_EXTRA },
  [TYPE] = { { "type", N_ ("Type"), TEXT } },
  [CALLS] = { { "calls", N_ ("Calls"), EMBER_UNIT_COUNT, EMBER_SENSE_COST } },
  [GPU] = { { "gpu_ns", N_ ("GPU time"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST } },
  [FLOPS] = { { "flops", N_ ("FLOPs"), EMBER_UNIT_COUNT, EMBER_SENSE_COST }, EMBER_COLUMN_EXTRA },
  [TFLOPS] = { { "tflops", N_ ("TFLOP/s"), RATE } },
  [BYTES] = { { "bytes", N_ ("Least bytes"), EMBER_UNIT_BYTES, EMBER_SENSE_COST }, EMBER_COLUMN_EXTRA },
  [GBPS] = { { "gbps", N_ ("GB/s"), RATE } },
  [INTENSITY] = { { "intensity", N_ ("FLOPs a byte"), RATE }, EMBER_COLUMN_EXTRA },
  [BOUND] = { { "bound", N_ ("Roof"), TEXT }, EMBER_COLUMN_WORD },
  [EFFICIENCY] = { { "efficiency", N_ ("Of roof"), EMBER_UNIT_SHARE, EMBER_SENSE_COST } },
  [SAVING] = { { "saving_ns", N_ ("Saving"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST } },
};

static EmberValue
get_cell (gconstpointer data, guint place, guint key)
{
  const EmberOperatorRow *row = &((const EmberOperators *) data)->rows[place];
  const EmberValue cells[] = {
    [OPERATOR] = ember_text (row->name),
    [SHAPE] = ember_text (row->shape),
    [DTYPE] = ember_text (row->dtype),
    [TYPE] = ember_text (row->work.type),
    [CALLS] = ember_integer (row->calls),
    [GPU] = ember_integer (row->gpu),
    [FLOPS] = ember_integer (ember_round (row->work.flops)),
    [TFLOPS] = ember_real (row->rates.tflops),
    [BYTES] = ember_integer (ember_round (row->work.bytes)),
    [GBPS] = ember_real (row->rates.gbps),
    [INTENSITY] = ember_real (row->work.flops / row->work.bytes),
    [BOUND] = ember_text (isnan (row->efficiency) ? NULL
                          : row->is_memory_bound  ? N_ ("memory")
                                                  : N_ ("compute")),
    [EFFICIENCY] = ember_real (row->efficiency),
    [SAVING] = ember_integer (row->saving),
  };

  return cells[key];
}

EmberTable *
ember_operators_table_new (const EmberOperators *operators)
{
  EmberTable *table = ember_table_new (operators->n_rows, get_cell, ember_operators_ref (operators),
                                       (GDestroyNotify) ember_operators_unref);

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  ember_table_hide_empty_columns (table);
  return table;
}

static EmberTable *
make (const EmberProfile *profile, const EmberQuery *query, const EmberReportOptions *options,
      GCancellable *cancellable)
{
  const EmberRates given = { ember_value_to_double (options->values[PEAK_TFLOPS]),
                             ember_value_to_double (options->values[PEAK_GBPS]) };
  g_autoptr (EmberOperators) operators = ember_operators_new (profile, &query->filter, given, cancellable);

  return operators ? ember_operators_table_new (operators) : NULL;
}

static EmberValue
show_source (double given)
{
  return ember_text (isnan (given) ? N_ ("best reached") : N_ ("given"));
}

static EmberTable *
make_roofs (const EmberTable *rows)
{
  static const EmberColumn roof_columns[] = {
    { { "type", N_ ("Roof of"), TEXT } },
    { { "tflops", N_ ("TFLOP/s"), RATE } },
    { { "tflops_source", N_ ("Source"), TEXT }, EMBER_COLUMN_WORD },
    { { "gbps", N_ ("GB/s"), RATE } },
    { { "gbps_source", N_ ("Source"), TEXT }, EMBER_COLUMN_WORD },
  };
  const EmberOperators *operators = ember_table_get_data (rows);
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, roof_columns, G_N_ELEMENTS (roof_columns));
  for (const EmberRoof *roof = operators->roofs; roof < operators->roofs + operators->n_roofs; roof++)
    if (!isnan (roof->rates.tflops))
      ember_table_add_row (table, (EmberValue[]){ ember_text (roof->type), ember_real (roof->rates.tflops),
                                                  show_source (operators->given.tflops), ember_real (roof->rates.gbps),
                                                  show_source (operators->given.gbps) });
  return table;
}

static char *
remark (const EmberTable *table)
{
  const EmberOperators *operators = ember_table_get_data (table);

  return ember_profile_has_gpu_operators (operators->profile) ? ember_operators_describe (operators) : NULL;
}

static const char *
explain_lack (const EmberProfile *profile)
{
  return ember_profile_has_gpu_operators (profile) ? NULL : _ ("The profile holds no operators that launch GPU work");
}

const EmberReport ember_report_operators = {
  "operators",
  N_ ("GPU time and FLOP/s by operator and shape"),
  make,
  explain_lack,
  .switches = { [PEAK_TFLOPS] = { "peak-tflops", N_ ("The GPU’s peak arithmetic, for the roof"), .value_name = "N" },
                [PEAK_GBPS] = { "peak-gbps", N_ ("The GPU’s peak bandwidth in GB/s, for the roof"),
                                .value_name = "N" } },
  .heading_id = "roofs",
  .make_heading = make_roofs,
  .remark = remark,
};
