#include "report/ember-events-table.h"

#include "analysis/ember-events.h"
#include "base/ember-bisect.h"

#include <glib/gi18n.h>

typedef struct
{
  EmberProfile *profile;
  GArray *ids;
  gboolean mangled;
} Events;

enum
{
  KIND,
  NAME,
  TRACK,
  START,
  DURATION,
  DEVICE,
  CONTEXT,
  STREAM,
  CORRELATION,
  GRID,
  BLOCK,
  REGISTERS,
  STATIC_SMEM,
  DYNAMIC_SMEM,
  BYTES,
  THROUGHPUT,
  SOURCE,
  TARGET
};

static const EmberColumn columns[] = {
  [KIND] = { { "kind", N_ ("Kind"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  [NAME] = { { "name", N_ ("Name"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
  [TRACK] = { { "track", N_ ("Track"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  [START] = { { "start_ns", N_ ("Start"), EMBER_UNIT_INSTANT, EMBER_SENSE_ID } },
  [DURATION] = { { "duration_ns", N_ ("Duration"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST } },
  [DEVICE] = { { "device", N_ ("Device"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
  [CONTEXT] = { { "context", N_ ("Context"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
  [STREAM] = { { "stream", N_ ("Stream"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
  [CORRELATION] = { { "correlation", N_ ("Correlation"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
  [GRID] = { { "grid", N_ ("Grid"), EMBER_UNIT_NONE, EMBER_SENSE_COST } },
  [BLOCK] = { { "block", N_ ("Block"), EMBER_UNIT_NONE, EMBER_SENSE_COST } },
  [REGISTERS] = { { "registers", N_ ("Registers"), EMBER_UNIT_COUNT, EMBER_SENSE_COST } },
  [STATIC_SMEM] = { { "static_smem", N_ ("Static shared"), EMBER_UNIT_BYTES, EMBER_SENSE_COST } },
  [DYNAMIC_SMEM] = { { "dynamic_smem", N_ ("Dynamic shared"), EMBER_UNIT_BYTES, EMBER_SENSE_COST } },
  [BYTES] = { { "bytes", N_ ("Size"), EMBER_UNIT_BYTES, EMBER_SENSE_COST } },
  [THROUGHPUT] = { { "throughput", N_ ("Throughput"), EMBER_UNIT_BYTES_PER_SECOND, EMBER_SENSE_COST } },
  [SOURCE] = { { "src_memory", N_ ("From memory"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  [TARGET] = { { "dst_memory", N_ ("To memory"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
};

static EmberValue
get_slice_cell (const EmberProfile *profile, const EmberItem *item, guint key)
{
  const EmberDetail *detail = &profile->details[item->slice->detail];

  switch (key)
    {
    case TRACK:
      return ember_text (ember_profile_string (profile, item->track->name));
    case CONTEXT:
      return ember_integer (ember_optional (detail->context));
    case STREAM:
      return ember_integer (item->track->stream);
    case CORRELATION:
      return ember_integer (ember_profile_get_correlation (profile, item->slice));
    case GRID:
      return ember_triple (detail->grid);
    case BLOCK:
      return ember_triple (detail->block);
    case REGISTERS:
      return ember_integer (ember_optional (detail->registers));
    case STATIC_SMEM:
      return ember_integer (ember_optional (detail->static_smem));
    case DYNAMIC_SMEM:
      return ember_integer (ember_optional (detail->dynamic_smem));
    case BYTES:
      return ember_integer (detail->bytes);
    case THROUGHPUT:
      return ember_real (ember_slice_get_throughput (profile, item->slice));
    default:
      return ember_text (ember_memory_name (key == SOURCE ? detail->source : detail->target));
    }
}

static EmberValue
get_cell (gconstpointer data, guint row, guint key)
{
  const Events *events = data;
  EmberItem item = ember_event_get (events->profile, g_array_index (events->ids, guint32, row));

  switch (key)
    {
    case KIND:
      return ember_text (ember_kind_name (item.kind));
    case NAME:
      return ember_text (ember_profile_spell (events->profile, item.name, events->mangled));
    case START:
      return ember_integer (item.start);
    case DURATION:
      return ember_integer (item.duration);
    case DEVICE:
      return ember_integer (ember_item_get_device (&item));
    default:
      return item.slice ? get_slice_cell (events->profile, &item, key)
                        : ember_integer (key == BYTES ? item.total->bytes : EMBER_ABSENT);
    }
}

static void
free_events (gpointer data)
{
  Events *events = data;

  ember_profile_unref (events->profile);
  g_array_unref (events->ids);
  g_free (events);
}

EmberTable *
ember_events_table_new (const EmberProfile *profile, GArray *ids, gboolean mangled)
{
  const Events events = { ember_profile_ref (profile), g_array_ref (ids), mangled };
  EmberTable *table = ember_table_new (ids->len, get_cell, g_memdup2 (&events, sizeof events), free_events);

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  return table;
}

guint32
ember_events_table_get_id (const EmberTable *table, guint row)
{
  const Events *events = ember_table_get_data (table);

  return g_array_index (events->ids, guint32, ember_table_get_source_row (table, row));
}

static gint64
get_start (const Events *events, guint row)
{
  return ember_event_get (events->profile, g_array_index (events->ids, guint32, row)).start;
}

/* Events with no time come last. */
static gboolean
starts_before (const void *events, guint row, gint64 time)
{
  return get_start (events, row) != EMBER_ABSENT && get_start (events, row) < time;
}

guint
ember_events_table_find (const EmberTable *table, guint32 id)
{
  const Events *events = ember_table_get_data (table);
  gint64 start = ember_profile_slice (events->profile, id)->start;

  for (guint row = ember_bisect (events, 0, events->ids->len, starts_before, start);
       row < events->ids->len && get_start (events, row) == start; row++)
    if (g_array_index (events->ids, guint32, row) == id)
      return row;
  return EMBER_NONE;
}
