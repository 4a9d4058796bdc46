#include "report/ember-events-table.h"

#include "base/ember-bisect.h"
#include "query/ember-events.h"
#include "query/relations/ember-launched.h"

static const EmberField *const usual_fields[] = {
  &ember_field_kind,        &ember_field_name,         &ember_field_track,   &ember_field_start,
  &ember_field_duration,    &ember_field_device,       &ember_field_context, &ember_field_stream,
  &ember_field_correlation, &ember_field_grid,         &ember_field_block,   &ember_field_registers,
  &ember_field_static_smem, &ember_field_dynamic_smem, &ember_field_bytes,   &ember_field_throughput,
  &ember_field_src_memory,  &ember_field_dst_memory
};

typedef struct
{
  EmberProfile *profile;
  GArray *ids;
  gboolean mangled;
  GArray *readers;
} Events;

static EmberValue
get_cell (gconstpointer data, guint row, guint key)
{
  const Events *events = data;
  const EmberReader *reader = &g_array_index (events->readers, EmberReader, key);
  EmberItem item = ember_event_get (events->profile, g_array_index (events->ids, guint32, row));

  if (reader->field == &ember_field_gpu)
    return ember_integer (ember_item_get_launched_time (events->profile, &item));
  return ember_reader_get (reader, &item);
}

static void
free_events (gpointer data)
{
  Events *events = data;

  ember_profile_unref (events->profile);
  g_array_unref (events->ids);
  g_array_unref (events->readers);
  g_free (events);
}

void
ember_events_table_add_field (EmberTable *table, const EmberField *field, EmberColumnFlags flags)
{
  Events *events = ember_table_get_data (table);

  for (guint i = 0; i < events->readers->len; i++)
    if (g_array_index (events->readers, EmberReader, i).field == field)
      return;
  if (field->scope == EMBER_SCOPE_ROW && field != &ember_field_gpu)
    return;

  const EmberReader reader = ember_reader_make (field, events->profile, events->mangled);
  EmberColumn column = ember_column_of_field (field, events->readers->len);
  column.flags |= flags;
  g_array_append_val (events->readers, reader);
  ember_table_add_column (table, column);
}

EmberTable *
ember_events_table_new (const EmberProfile *profile, GArray *ids, gboolean mangled)
{
  const Events events = { ember_profile_ref (profile), g_array_ref (ids), mangled,
                          g_array_new (FALSE, FALSE, sizeof (EmberReader)) };
  EmberTable *table = ember_table_new (ids->len, get_cell, g_memdup2 (&events, sizeof events), free_events);

  for (guint i = 0; i < G_N_ELEMENTS (usual_fields); i++)
    ember_events_table_add_field (table, usual_fields[i], 0);
  if (ember_profile_has_several_files (profile))
    ember_events_table_add_field (table, &ember_field_file, 0);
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
