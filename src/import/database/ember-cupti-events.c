/* Joins a wait for a CUDA event to the call that recorded it. */
#include "base/ember-bisect.h"
#include "import/database/ember-cupti.h"

typedef struct
{
  gint64 event; /* with its process above it */
  guint32 correlation, stream;
} Record;

static gint64
name_event (gint64 process, guint32 event)
{
  return process << 32 | event;
}

static void
read_record (EmberCells row, gpointer data)
{
  const Record record = { name_event (ember_nsys_process (ember_cell (row[0])), ember_cell_u32 (row[1])),
                          ember_cell_u32 (row[2]), ember_cell_u32 (row[3]) };

  g_array_append_val (((EmberCupti *) data)->event_records, record);
}

static int
compare_records (gconstpointer one, gconstpointer other)
{
  const Record *a = one, *b = other;

  return a->event != b->event ? EMBER_COMPARE (a->event, b->event) : EMBER_COMPARE (a->correlation, b->correlation);
}

void
ember_cupti_read_event_records (EmberCupti *self)
{
  self->event_records = g_array_new (FALSE, FALSE, sizeof (Record));
  ember_database_scan (self->database, EMBER_ACTIVITY ("CUDA_EVENT"), "globalPid eventId correlationId streamId",
                       read_record, self);
  g_array_sort (self->event_records, compare_records);
}

static inline gboolean
is_of_earlier_event (const void *records, guint index, gint64 event)
{
  return ((const Record *) records)[index].event < event;
}

static inline gboolean
is_earlier_call (const void *records, guint index, gint64 correlation)
{
  return ((const Record *) records)[index].correlation < correlation;
}

/* Programs reuse an event, so a wait is for its latest record. */
void
ember_cupti_describe_wait (EmberCupti *self, EmberTrack *track, guint32 event)
{
  const Record *records = (const Record *) self->event_records->data;
  gint64 key = name_event (track->process, event);
  guint first = ember_bisect (records, 0, self->event_records->len, is_of_earlier_event, key);
  guint end = ember_bisect (records, first, self->event_records->len, is_of_earlier_event, key + 1);

  end = ember_bisect (records, first, end, is_earlier_call, track->slices[track->n_slices - 1].correlation);
  if (end == first)
    return;
  ember_arg_writer_add_integer (self->args, "wait_on_stream", records[end - 1].stream);
  ember_arg_writer_add_integer (self->args, "wait_on_cuda_event_record_corr_id", records[end - 1].correlation);
  ember_cupti_end_args (self, track);
}
