/* Nsight Systems' allocation records become what PyTorch writes: a mark for each, and a counter of their sum. */
#include "import/database/ember-cupti.h"

#define TABLE "CUDA_GPU_MEMORY_USAGE_EVENTS"

enum
{
  KIND_PINNED = 1, /* it and the kind before it are the host's */
  OPERATION_FREE = 1
};

typedef struct
{
  gint64 time, process, device, address, bytes; /* the bytes of a free are negative */
  guint32 correlation;
} Record;

typedef struct
{
  EmberCupti *cupti;
  GArray *records;
  GHashTable *threads; /* by process << 32 | correlation: the track of the call, once it is found */
  GHashTable *sums;    /* by counter: what is allocated */
  EmberStrings *blocks;
  GArray *sizes; /* by block; 0 once it is freed */
} Reading;

static gpointer
identify_call (gint64 process, guint32 correlation)
{
  return GSIZE_TO_POINTER ((guint64) process << 32 | correlation);
}

static void
read_record (EmberCells row, gpointer data)
{
  Reading *self = data;
  const Record record = { ember_cell (row[0]),
                          ember_nsys_process (ember_cell (row[1])),
                          ember_cell_u32 (row[5]) <= KIND_PINNED ? EMBER_ABSENT : ember_or_zero (ember_cell (row[2])),
                          ember_or_zero (ember_cell (row[3])),
                          ember_or_zero (ember_cell (row[4])),
                          ember_cell_u32 (row[7]) };

  if (record.time == EMBER_ABSENT || record.bytes < 0 || record.bytes > EMBER_TIME_LIMIT)
    {
      ember_builder_note (self->cupti->builder, EMBER_NOTE_BAD_ROW, EMBER_NO_POSITION);
      return;
    }
  g_array_append_val (self->records, record);
  if (ember_cell (row[6]) == OPERATION_FREE)
    g_array_index (self->records, Record, self->records->len - 1).bytes *= -1;
  g_hash_table_insert (self->threads, identify_call (record.process, record.correlation), NULL);
}

static void
read_call (EmberCells row, gpointer data)
{
  Reading *self = data;
  gint64 id = ember_cell (row[0]);
  gpointer call = identify_call (ember_nsys_process (id), ember_cell_u32 (row[1]));

  if (g_hash_table_contains (self->threads, call))
    g_hash_table_insert (
        self->threads, call,
        ember_cupti_get_thread (self->cupti, EMBER_TRACK_THREAD, ember_nsys_process (id), ember_nsys_thread (id)));
}

static int
compare_times (gconstpointer one, gconstpointer other)
{
  return EMBER_COMPARE (((const Record *) one)->time, ((const Record *) other)->time);
}

static EmberTrack *
get_counter (EmberCupti *cupti, const Record *record)
{
  guint32 name = ember_builder_intern (cupti->builder, "Allocated memory", -1);
  EmberGroup *group =
      record->device == EMBER_ABSENT
          ? ember_cupti_get_thread (cupti, EMBER_TRACK_ASYNC, record->process, 0)->group
          : ember_cupti_get_stream (cupti, EMBER_TRACK_PAGING, record->device, record->process, EMBER_NONE)->group;
  EmberTrack *counter =
      ember_builder_get_track (cupti->builder, group, EMBER_TRACK_COUNTER, record->process << 32 | name);

  counter->counts_bytes = TRUE;
  return counter;
}

/* The free of a block from before the recording takes nothing from a sum that never held it. */
static gint64
add_to_sum (Reading *self, const Record *record, EmberTrack *counter)
{
  const gint64 key[] = { record->process, record->device, record->address };
  guint32 block = ember_strings_intern (self->blocks, key, sizeof key);
  gint64 *size = &g_array_index (g_array_set_size (self->sizes, MAX (self->sizes->len, block + 1)), gint64, block);
  gint64 *sum = g_hash_table_lookup (self->sums, counter);

  if (!sum)
    g_hash_table_insert (self->sums, counter, sum = g_new0 (gint64, 1));
  *sum = ember_add (MAX (*sum - *size, 0), MAX (record->bytes, 0));
  *size = MAX (record->bytes, 0);
  return *sum;
}

static void
add_record (Reading *self, const Record *record)
{
  EmberCupti *cupti = self->cupti;
  EmberTrack *counter = get_counter (cupti, record);
  EmberTrack *thread = g_hash_table_lookup (self->threads, identify_call (record->process, record->correlation));
  gint64 sum = add_to_sum (self, record, counter);

  thread = thread ? thread : ember_cupti_get_thread (cupti, EMBER_TRACK_THREAD, record->process, record->process);
  ember_cupti_add (cupti, thread, EMBER_KIND_MARK, ember_builder_intern (cupti->builder, "[memory]", -1), record->time,
                   record->time);
  ember_arg_writer_add_integer (cupti->args, "Bytes", record->bytes);
  ember_arg_writer_add_integer (cupti->args, "Addr", record->address);
  ember_arg_writer_add_integer (cupti->args, "Total Allocated", sum);
  ember_arg_writer_add_integer (cupti->args, "Device Type", record->device != EMBER_ABSENT);
  ember_arg_writer_add_integer (cupti->args, "Device Id", MAX (counter->group->device, -1));
  ember_cupti_end_args (cupti, thread);
  ember_builder_add_point (cupti->builder, counter, record->time, (double) sum);
}

void
ember_read_nsys_memory (EmberCupti *cupti)
{
  g_autoptr (GArray) records = g_array_new (FALSE, FALSE, sizeof (Record));
  g_autoptr (GArray) sizes = g_array_new (FALSE, TRUE, sizeof (gint64));
  g_autoptr (GHashTable) threads = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) sums = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (EmberStrings) blocks = ember_strings_new ();
  Reading self = { cupti, records, threads, sums, blocks, sizes };

  ember_database_scan (cupti->database, TABLE,
                       "start globalPid deviceId address bytes memKind memoryOperationType correlationId", read_record,
                       &self);
  if (records->len == 0)
    return;
  ember_database_scan (cupti->database, EMBER_ACTIVITY ("RUNTIME"), "globalTid correlationId", read_call, &self);
  g_array_sort (records, compare_times);
  for (guint i = 0; i < records->len; i++)
    add_record (&self, &g_array_index (records, Record, i));
}
