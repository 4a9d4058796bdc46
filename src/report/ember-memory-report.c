/* The window has a page of its own for this, with flame bars. */
#include "report/ember-memory-report.h"

#include "report/ember-report.h"

#include <glib/gi18n.h>

enum
{
  DEVICE,
  POOL,
  BLOCKS,
  BYTES,
  SHARE,
  FIRST_FIELD
};

#define SIZE EMBER_UNIT_BYTES, EMBER_SENSE_COST
#define DEVICE_COLUMN                                                                                                  \
  {                                                                                                                    \
    { "device", N_ ("Device"), EMBER_UNIT_NONE, EMBER_SENSE_ID }, EMBER_COLUMN_EXTRA, DEVICE                           \
  }
#define POOL_FIELD                                                                                                     \
  {                                                                                                                    \
    "pool", N_ ("Memory of"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT                                                        \
  }

typedef struct
{
  EmberOwner owner;
  guint snapshot;
} Row;

typedef struct
{
  EmberProfile *profile;
  GArray *snapshots, *rows;
} Listing;

static EmberValue
get_cell (gconstpointer data, guint place, guint key)
{
  const Listing *listing = data;
  const Row *row = &g_array_index (listing->rows, Row, place);
  const EmberSnapshot *snapshot = &g_array_index (listing->snapshots, EmberSnapshot, row->snapshot);
  const EmberValue cells[] = {
    [DEVICE] = ember_integer (snapshot->pool->device),
    [POOL] = ember_text (snapshot->pool->title),
    [BLOCKS] = ember_integer (row->owner.blocks),
    [BYTES] = ember_integer (row->owner.bytes),
    [SHARE] = ember_real ((double) row->owner.bytes / (double) snapshot->allocated),
  };

  return key < FIRST_FIELD ? cells[key] : row->owner.keys[key - FIRST_FIELD];
}

static void
free_listing (gpointer data)
{
  Listing *listing = data;

  ember_profile_unref (listing->profile);
  g_array_unref (listing->snapshots);
  g_array_unref (listing->rows);
  g_free (listing);
}

EmberTable *
ember_memory_table_new (const EmberProfile *profile, const GArray *snapshots, const EmberQuery *query)
{
  const Listing listing = { ember_profile_ref (profile), g_array_copy ((GArray *) snapshots),
                            g_array_new (FALSE, FALSE, sizeof (Row)) };
  guint n_listed = 0;

  for (guint i = 0; i < snapshots->len; i++)
    {
      g_autoptr (GArray) owners =
          ember_snapshot_list_owners (profile, &g_array_index (snapshots, EmberSnapshot, i), query);

      for (guint k = 0; k < owners->len; k++)
        g_array_append_vals (listing.rows, &(Row){ g_array_index (owners, EmberOwner, k), i }, 1);
      n_listed += owners->len > 0;
    }

  EmberTable *table = ember_table_new (listing.rows->len, get_cell, g_memdup2 (&listing, sizeof listing), free_listing);
  ember_table_add_column (table, (EmberColumn) DEVICE_COLUMN);
  ember_table_add_column (
      table, (EmberColumn){ POOL_FIELD, snapshots->len > 1 && n_listed > 0 ? 0 : EMBER_COLUMN_EXTRA, POOL });
  for (guint i = 0; i < query->n_group_by; i++)
    if (!g_str_equal (query->group_by[i]->info.id, "device") && !g_str_equal (query->group_by[i]->info.id, "bytes"))
      ember_table_add_column (
          table, (EmberColumn){ query->group_by[i]->info,
                                i == 0 && query->group_by[i]->info.sense == EMBER_SENSE_TEXT ? EMBER_COLUMN_WIDE : 0,
                                FIRST_FIELD + i });
  ember_table_add_column (table,
                          (EmberColumn){ { "blocks", N_ ("Blocks"), EMBER_UNIT_COUNT, EMBER_SENSE_COST }, 0, BLOCKS });
  ember_table_add_column (table, (EmberColumn){ { "bytes", N_ ("Bytes"), SIZE }, 0, BYTES });
  ember_table_add_column (
      table, (EmberColumn){ { "share", N_ ("Share"), EMBER_UNIT_SHARE, EMBER_SENSE_COST }, EMBER_COLUMN_BAR, SHARE });
  return table;
}

guint32
ember_memory_table_get_slice (const EmberTable *table, guint row)
{
  return g_array_index (((const Listing *) ember_table_get_data (table))->rows, Row, row).owner.largest;
}

const char *
ember_snapshot_explain_limits (const EmberSnapshot *snapshot)
{
  if (!snapshot->pool->has_blocks)
    return _ ("This file gives no addresses, so it has no owners, and its sizes count from the start of the trace.");
  return snapshot->pool->before_trace == EMBER_ABSENT
             ? _ ("What was allocated before the trace began is not known, and not counted.")
             : NULL;
}

static gboolean
is_chosen (const EmberPool *pool, const GArray *devices)
{
  for (guint i = 0; devices && i < devices->len; i++)
    if (g_array_index (devices, gint64, i) == pool->device)
      return TRUE;
  return !devices;
}

static EmberTable *
make (const EmberProfile *profile, const EmberQuery *given, const EmberReportOptions *options,
      GCancellable *cancellable)
{
  const GPtrArray *pools = ember_get_pools (profile);
  const EmberRange range =
      options->switches ? (EmberRange){ options->values->integer, options->values->integer } : given->filter.range;
  g_autoptr (GArray) snapshots = g_array_new (FALSE, FALSE, sizeof (EmberSnapshot));
  EmberQuery query = *given;

  if (query.n_group_by == 0)
    query.group_by[query.n_group_by++] = ember_memory_get_default_field (profile);
  for (guint i = 0; i < pools->len; i++)
    if (is_chosen (pools->pdata[i], query.filter.devices))
      g_array_append_vals (snapshots, (EmberSnapshot[]){ ember_pool_find_peak (pools->pdata[i], range) }, 1);
  return ember_memory_table_new (profile, snapshots, &query);
}

static EmberTable *
make_devices (const EmberTable *rows)
{
  static const EmberColumn columns[] = {
    DEVICE_COLUMN,
    { POOL_FIELD },
    { { "peak", N_ ("Allocated"), SIZE } },
    { { "peak_ns", N_ ("At"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_ID } },
    { { "reserved", N_ ("Reserved"), SIZE } },
    { { "before_trace", N_ ("Before the trace"), SIZE } },
    { { "earlier_bytes", N_ ("Left of that"), SIZE } },
    { { "live_blocks", N_ ("New blocks"), EMBER_UNIT_COUNT, EMBER_SENSE_COST } },
    { { "live_bytes", N_ ("New bytes"), SIZE } },
    { { "rank", N_ ("Rank"), EMBER_UNIT_NONE, EMBER_SENSE_ID }, EMBER_COLUMN_EXTRA },
  };
  const GArray *snapshots = ((const Listing *) ember_table_get_data (rows))->snapshots;
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < snapshots->len; i++)
    {
      const EmberSnapshot *peak = &g_array_index (snapshots, EmberSnapshot, i);

      ember_table_add_row (
          table, (EmberValue[]){ ember_integer (peak->pool->device), ember_text (peak->pool->title),
                                 ember_integer (peak->allocated), ember_integer (peak->time),
                                 ember_integer (peak->reserved), ember_integer (peak->pool->before_trace),
                                 ember_integer (peak->earlier), ember_integer (peak->live_blocks),
                                 ember_integer (peak->live_bytes), ember_integer (peak->pool->process->rank) });
    }
  ember_table_hide_empty_columns (table);
  return table;
}

static char *
remark (const EmberTable *table)
{
  const GArray *snapshots = ((const Listing *) ember_table_get_data (table))->snapshots;

  return snapshots->len > 0 ? g_strdup (ember_snapshot_explain_limits (&g_array_index (snapshots, EmberSnapshot, 0)))
                            : NULL;
}

static const char *
explain_lack (const EmberProfile *profile)
{
  return ember_profile_has_allocations (profile)
             ? NULL
             : _ (
                 "The profile holds no allocations; PyTorch records them with profile_memory=True, and Nsight Systems with --cuda-memory-usage=true");
}

const EmberReport ember_report_memory = {
  "memory",
  N_ ("What is alive at the peak, and whose it is"),
  make,
  explain_lack,
  .switches = { { "at", N_ ("Look at this instant instead of the peak"), .value_name = "TIME", .takes_time = TRUE } },
  .groups = TRUE,
  .heading_id = "devices",
  .make_heading = make_devices,
  .remark = remark,
};
