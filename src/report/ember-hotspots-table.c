#include "report/ember-hotspots-table.h"

#include "analysis/gates/ember-gates.h"
#include "report/ember-summary-table.h"

#include <glib/gi18n.h>
#include <math.h>

static const char *const priorities[] = { NULL, "P1", "P2", "P3" };

/* The name of a hotspot holds its grouped fields already. Returns: (transfer container): the fields that were added */
static GPtrArray *
add_asked_columns (EmberTable *table, const EmberSummary *summary)
{
  const EmberQuery *query = &summary->query;
  GPtrArray *added = g_ptr_array_new ();
  guint unused;

  for (guint i = 0; i < query->n_group_by + query->n_shown; i++)
    {
      const EmberField *field = i < query->n_group_by ? query->group_by[i] : query->shown[i - query->n_group_by];

      if (ember_table_find_column (table, field->info.id, &unused, NULL))
        continue;
      ember_table_add_column (table, (EmberColumn){ field->info, field == &ember_field_gpu ? 0 : EMBER_COLUMN_EXTRA });
      g_ptr_array_add (added, (gpointer) field);
    }
  if (ember_profile_has_several_files (summary->profile) && !ember_table_find_column (table, "file", &unused, NULL))
    {
      ember_table_add_column (table, (EmberColumn){ ember_field_file.info });
      g_ptr_array_add (added, (gpointer) &ember_field_file);
    }
  return added;
}

static EmberColumnFlags
get_name_flags (const EmberHotspots *hotspots)
{
  return EMBER_COLUMN_WIDE | (ember_profile_get_schema (hotspots->summary->profile) ? EMBER_COLUMN_CHAIN : 0);
}

EmberTable *
ember_hotspots_table_new (const EmberHotspots *hotspots)
{
  const EmberSummary *summary = hotspots->summary;
  const EmberColumn columns[] = {
    { { "priority", N_ ("Priority"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    { ember_field_kind.info },
    { ember_field_name.info, get_name_flags (hotspots) },
    { ember_field_self.info },
    { ember_field_self_samples.info },
    { { "share", hotspots->is_inclusive ? N_ ("Share, children included") : ember_summary_name_share (summary, TRUE),
        EMBER_UNIT_SHARE },
      EMBER_COLUMN_BAR },
    { { "cumulative_share", N_ ("Cumulative"), EMBER_UNIT_SHARE } },
    { ember_field_total.info },
    { ember_field_calls.info },
    { ember_field_max.info },
    { { "blocked_frames", N_ ("Frames blocked"), EMBER_UNIT_COUNT } },
    { ember_field_cpu.info },
    { ember_field_bound.info },
    { { "waiting_ns", N_ ("Waiting"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST } },
  };
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));

  g_autoptr (GPtrArray) asked = add_asked_columns (table, summary);
  for (guint i = 0; i < hotspots->n_spots; i++)
    {
      const EmberHotspot *spot = &hotspots->spots[i];
      const EmberRow *row = spot->row;
      g_autofree char *name = ember_hotspot_describe (summary, row);
      EmberValue cells[G_N_ELEMENTS (columns) + EMBER_MAX_FIELDS] = {
        ember_text (priorities[spot->priority]),
        ember_summary_get (summary, row, &ember_field_kind),
        ember_text (name),
        ember_integer (row->self),
        ember_summary_get (summary, row, &ember_field_self_samples),
        ember_real (spot->share),
        ember_real (spot->cumulative),
        ember_integer (row->total),
        ember_integer (row->calls),
        ember_integer (row->max),
        ember_integer (spot->blocked_frames),
        ember_integer (row->cpu),
        ember_text (spot->bound),
        ember_integer (spot->waiting)
      };

      for (guint j = 0; j < asked->len; j++)
        cells[G_N_ELEMENTS (columns) + j] = ember_summary_get (summary, row, asked->pdata[j]);
      ember_table_add_row (table, cells);
    }
  ember_table_hide_empty_columns (table);
  return table;
}

static EmberValue
in_milliseconds (gint64 ns)
{
  return ember_real (ember_to_double (ns) / 1e6);
}

static char *
describe_effect (gint64 frames)
{
  if (frames == EMBER_ABSENT)
    return NULL;
  if (frames == 0)
    return g_strdup (_ ("fits in a frame"));
  return g_strdup_printf (ngettext ("blocks %s frame", "blocks %s frames", (gulong) frames),
                          ember_format_count (frames).text);
}

EmberTable *
ember_hotspot_document_table_new (const EmberHotspots *hotspots)
{
  const EmberColumn columns[] = {
    { { "name", N_ ("Hotspot"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, get_name_flags (hotspots) },
    { { "wall_ms", N_ ("Wall ms") } },
    { { "cpu_ms", N_ ("CPU ms") } },
    { { "category", N_ ("Category"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    { { "effect", N_ ("Effect on 60 FPS"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    { { "priority", N_ ("Priority"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  };
  /* Samples would leave it with nothing but names. */
  if (hotspots->summary->sum.total == EMBER_ABSENT && hotspots->n_spots > 0)
    return ember_hotspots_table_new (hotspots);

  gboolean is_cpu_time = ember_profile_get_schema (hotspots->summary->profile) != NULL;
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < hotspots->n_spots; i++)
    {
      const EmberHotspot *spot = &hotspots->spots[i];
      g_autofree char *name = ember_hotspot_describe (hotspots->summary, spot->row),
                      *effect = describe_effect (spot->blocked_frames);
      const EmberValue cells[] = { ember_text (name),
                                   in_milliseconds (is_cpu_time ? EMBER_ABSENT : spot->row->total),
                                   in_milliseconds (is_cpu_time ? spot->row->total : spot->row->cpu),
                                   spot->bound ? ember_text (g_str_equal (spot->bound, "cpu") ? _ ("CPU-bound")
                                                                                              : _ ("I/O-bound"))
                                               : ember_summary_get (hotspots->summary, spot->row, &ember_field_kind),
                                   ember_text (effect),
                                   ember_text (priorities[spot->priority]) };

      ember_table_add_row (table, cells);
    }
  return table;
}

EmberTable *
ember_scenarios_table_new (const GPtrArray *verdicts)
{
  static const EmberColumn columns[] = {
    { { "name", N_ ("Scenario"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    { { "total_ns", N_ ("Total"), EMBER_UNIT_NANOSECONDS } },
    { { "budget_ns", N_ ("Budget"), EMBER_UNIT_NANOSECONDS } },
    { { "verdict", N_ ("Verdict"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WORD },
  };
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  for (guint i = 0; verdicts && i < verdicts->len; i++)
    {
      const EmberVerdict *verdict = verdicts->pdata[i];

      if (verdict->measure == EMBER_MEASURE_TOTAL && verdict->is_upper)
        ember_table_add_row (table, (EmberValue[]){ ember_text (verdict->name), ember_real (verdict->value),
                                                    ember_real (verdict->limit),
                                                    ember_text (ember_outcome_id (verdict->outcome)) });
    }
  return table;
}

void
ember_baseline_write (const EmberHotspots *hotspots, const GPtrArray *verdicts, EmberOutput *output)
{
  const EmberWriteOptions options = { EMBER_STYLE_MARKDOWN };
  g_autoptr (EmberTable) spots = ember_hotspot_document_table_new (hotspots);
  g_autoptr (EmberTable) scenarios = ember_scenarios_table_new (verdicts);

  ember_table_write (spots, &options, output);
  ember_table_write_below (scenarios, &options, output);
}
