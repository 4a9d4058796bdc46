#include "report/ember-ranks-table.h"

#include "analysis/ranks/ember-ranks-words.h"
#include "base/ember-escape.h"
#include "report/ember-value-text.h"

#include <glib/gi18n.h>

static const EmberColumn rank_columns[] = {
  { { "rank", N_ ("Rank"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
  { { "wait_ns", N_ ("Waits"), EMBER_UNIT_NANOSECONDS } },
  { { "lost_ns", N_ ("Not hidden"), EMBER_UNIT_NANOSECONDS }, EMBER_COLUMN_EXTRA },
  { { "wait_share", N_ ("Time lost"), EMBER_UNIT_SHARE }, EMBER_COLUMN_BAR },
  { { "last", N_ ("Times last"), EMBER_UNIT_COUNT } },
  { { "late_ns", N_ ("Late by"), EMBER_UNIT_NANOSECONDS_CHANGE } },
  { { "is_late", N_ ("Regularly late"), EMBER_UNIT_NONE }, EMBER_COLUMN_EXTRA },
  { { "compute_ns", N_ ("Compute"), EMBER_UNIT_NANOSECONDS } },
  { { "clock_offset_ns", N_ ("Clock offset"), EMBER_UNIT_NANOSECONDS_CHANGE } },
  { { "clock_drift_ppm", N_ ("Clock drift (ppm)"), EMBER_UNIT_NONE }, EMBER_COLUMN_EXTRA },
  { { "unmatched", N_ ("Unmatched"), EMBER_UNIT_COUNT } },
  { { "file", N_ ("File"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
};

static const EmberColumn collective_columns[] = {
  { { "start_ns", N_ ("Start"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_ID } },
  { { "step", N_ ("Step"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
  { { "kind", N_ ("Kind"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  { { "ranks", N_ ("Ranks"), EMBER_UNIT_COUNT } },
  { { "group_size", N_ ("Group size"), EMBER_UNIT_COUNT }, EMBER_COLUMN_EXTRA },
  { { "bytes", N_ ("Size"), EMBER_UNIT_BYTES } },
  { { "wait_ns", N_ ("Longest wait"), EMBER_UNIT_NANOSECONDS } },
  { { "transfer_ns", N_ ("Transfer"), EMBER_UNIT_NANOSECONDS } },
  { { "last_rank", N_ ("Last rank"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
  { { "algorithm_gbps", N_ ("Algorithm GB/s"), EMBER_UNIT_NONE }, EMBER_COLUMN_EXTRA },
  { { "bus_gbps", N_ ("Bus GB/s"), EMBER_UNIT_NONE } },
  { { "group", N_ ("Group"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
};

static const EmberColumn excess_columns[] = {
  { { "part", N_ ("Part"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WORD },
  { { "name", N_ ("Name"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
  { { "straggler_ns", N_ ("Straggler"), EMBER_UNIT_NANOSECONDS } },
  { { "typical_ns", N_ ("Typical rank"), EMBER_UNIT_NANOSECONDS } },
  { { "delta_ns", N_ ("Difference"), EMBER_UNIT_NANOSECONDS_CHANGE } },
};

EmberTable *
ember_ranks_table_new (const EmberRanks *job)
{
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, rank_columns, G_N_ELEMENTS (rank_columns));
  for (const EmberRank *rank = job->ranks; rank < job->ranks + job->n_ranks; rank++)
    {
      g_autofree char *file = g_filename_display_basename (rank->digest->digest->path);
      gboolean waits = !isnan (rank->share) || rank->wait > 0 || rank->n_last > 0;
      const EmberValue cells[] = {
        ember_integer (rank->number),
        ember_integer (waits ? rank->wait : EMBER_ABSENT),
        ember_integer (waits ? rank->lost : EMBER_ABSENT),
        ember_real (rank->share),
        ember_integer (rank->n_last),
        ember_integer (waits ? rank->lateness : EMBER_ABSENT),
        ember_flag (rank->is_late),
        ember_integer (rank->digest->compute),
        ember_integer (rank->clock_offset),
        ember_real (rank->clock_drift * 1e6),
        ember_integer (rank->n_unmatched),
        ember_text (*rank->digest->digest->path ? file : NULL),
      };

      ember_table_add_row (table, cells);
    }
  return table;
}

static EmberValue
get_collective_cell (gconstpointer data, guint row, guint key)
{
  const EmberRanks *job = data;
  const EmberCollective *self = &job->collectives[row];
  const EmberValue cells[] = {
    ember_integer (self->start),
    ember_integer (job->step_numbers && self->period != EMBER_NONE ? job->step_numbers[self->period] : EMBER_ABSENT),
    ember_text (ember_collective_kind_get_id (self->kind)),
    ember_integer (self->n_members),
    ember_integer (self->size),
    ember_integer (self->bytes),
    ember_integer (self->wait),
    ember_integer (self->transfer),
    ember_integer (self->last != EMBER_NONE ? job->ranks[self->members[self->last].rank].number : EMBER_ABSENT),
    ember_real (ember_collective_get_bandwidth (self)),
    ember_real (ember_collective_get_bus_bandwidth (self)),
    ember_text (*self->group ? self->group : NULL),
  };

  return cells[key];
}

EmberTable *
ember_collectives_table_new (const EmberRanks *job)
{
  EmberTable *table = ember_table_new (job->n_collectives, get_collective_cell, ember_ranks_ref (job),
                                       (GDestroyNotify) ember_ranks_unref);

  ember_table_add_columns (table, collective_columns, G_N_ELEMENTS (collective_columns));
  return table;
}

EmberTable *
ember_excesses_table_new (const EmberRanks *job)
{
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, excess_columns, G_N_ELEMENTS (excess_columns));
  for (guint i = 0; i < job->excesses->len; i++)
    {
      const EmberExcess *excess = &g_array_index (job->excesses, EmberExcess, i);
      const EmberValue cells[] = { ember_text (ember_path_part_get_id (excess->part)), ember_text (excess->name),
                                   ember_integer (excess->time), ember_integer (excess->typical),
                                   ember_integer (excess->time - excess->typical) };

      ember_table_add_row (table, cells);
    }
  return table;
}

static void
add_member (GString *out, const char *name, EmberValue value)
{
  g_string_append_printf (out, "\"%s\": ", name);
  ember_value_append_json (value, out);
  g_string_append (out, ", ");
}

static void
add_texts (GString *out, const char *name, char *const *texts, guint count)
{
  g_string_append_printf (out, "\"%s\": [", name);
  for (guint i = 0; i < count; i++)
    ember_append_json (g_string_append (out, i > 0 ? ", " : ""), texts[i]);
  g_string_append (out, "], ");
}

void
ember_ranks_append_json (const EmberRanks *job, GString *out)
{
  const EmberExcess *cause = ember_ranks_get_cause (job);
  g_autofree char *sentence = ember_ranks_describe (job), *missing = ember_ranks_describe_missing (job);
  g_auto (GStrv) caveats = ember_ranks_list_caveats (job);

  add_member (out, "straggler",
              ember_integer (job->straggler != EMBER_NONE ? job->ranks[job->straggler].number : EMBER_ABSENT));
  add_member (out, "cause", ember_text (cause ? cause->name : NULL));
  add_member (out, "typical",
              ember_integer (job->typical != EMBER_NONE ? job->ranks[job->typical].number : EMBER_ABSENT));
  add_member (out, "world_size", ember_integer (job->world_size));
  add_member (out, "missing", ember_text (missing));
  add_member (out, "unmatched", ember_integer (job->n_unmatched));
  add_member (out, "other_calls", ember_integer (job->n_others));
  add_member (out, "sentence", ember_text (sentence));
  add_texts (out, "caveats", caveats, g_strv_length (caveats));
  add_texts (out, "unreadable", (char **) job->faults->pdata, job->faults->len);
}
