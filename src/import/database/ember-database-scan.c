/* Several threads have SQLite decode a table into batches of rows, while the caller's adds them to the profile.
 * Each thread steps through every row but decodes only each nth batch. Dividing by rowid would save the steps, but one
 * damaged rowid would then lose rows unnoticed. The semaphores are POSIX ones, which ThreadSanitizer can see. */
#include "base/ember-error.h"
#include "import/database/ember-database-private.h"

#include <semaphore.h>

enum
{
  N_BATCHES = 4,
  BATCH_ROWS = 1024,
  TEXT_ROOM = 1 << 16,
  CACHE_LINE = 128,
  SMALLEST_ROW = 4,
  TYPICAL_ROW = 64
};

typedef struct
{
  EmberCell *cells;
  guint n_rows, width;
  char *texts; /* those of its cells, end to end: allocating each costs more than decoding it */
  gsize texts_length;
  GPtrArray *more_texts; /* those that did not fit */
  gboolean is_last;
} __attribute__ ((aligned (CACHE_LINE))) Batch;

typedef struct
{
  sqlite3 *sqlite;
  const char *sql;
  guint turn, n_turns;
  guint64 n_rows, max_rows;
  Batch batches[N_BATCHES]; /* a ring */
  Batch *filling;
  guint64 n_filled;
  sem_t empty, full;
  gint is_stopped;
  int status;
  GThread *thread;
} Decoder;

static void
wait_for (sem_t *semaphore)
{
  while (sem_wait (semaphore) != 0)
    continue;
}

static char *
make_room (Batch *batch, gsize size)
{
  if (size > TEXT_ROOM - batch->texts_length)
    {
      g_ptr_array_add (batch->more_texts, g_malloc (size));
      return batch->more_texts->pdata[batch->more_texts->len - 1];
    }
  if (!batch->texts)
    batch->texts = g_malloc (TEXT_ROOM);
  batch->texts_length += size;
  return batch->texts + batch->texts_length - size;
}

static EmberCell
read_cell (sqlite3_value *value, Batch *batch)
{
  int type = sqlite3_value_type (value);

  if (type == SQLITE_INTEGER)
    return (EmberCell){ sqlite3_value_int64 (value) };
  if (type == SQLITE_FLOAT)
    return (EmberCell){ ember_round (sqlite3_value_double (value)) };
  if (type == SQLITE_NULL)
    return (EmberCell){ EMBER_ABSENT };

  const char *bytes = type == SQLITE_TEXT ? (const char *) sqlite3_value_text (value) : sqlite3_value_blob (value);
  gsize length = bytes ? (gsize) sqlite3_value_bytes (value) : 0;
  char *copy = make_room (batch, length + 1);
  memcpy (copy, bytes ? bytes : "", length);
  copy[length] = '\0';
  return (EmberCell){ (gint64) length, copy };
}

static void
begin_batch (Decoder *self)
{
  wait_for (&self->empty);
  self->filling = &self->batches[self->n_filled++ % N_BATCHES];
  g_ptr_array_set_size (self->filling->more_texts, 0);
  self->filling->n_rows = 0;
  self->filling->texts_length = 0;
}

static void
is_my_row (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  Decoder *self = sqlite3_user_data (context);

  /* Pages that point at each other can yield more rows than the file has room for. */
  if (self->n_rows == self->max_rows || g_atomic_int_get (&self->is_stopped))
    sqlite3_result_error_code (context, SQLITE_CORRUPT);
  else
    sqlite3_result_int (context, (guint) (self->n_rows++ / BATCH_ROWS) % self->n_turns == self->turn);
}

/* Rows arrive through an aggregate function, which costs much less than a step and a call for each column. */
static void
take_row (sqlite3_context *context, int width, sqlite3_value **values)
{
  Decoder *self = sqlite3_user_data (context);
  Batch *batch = self->filling;

  if (!batch->cells)
    batch->cells = g_new (EmberCell, (gsize) width * BATCH_ROWS);
  batch->width = (guint) width;

  EmberCell *cells = batch->cells + (gsize) batch->n_rows++ * batch->width;
  for (int i = 0; i < width; i++)
    cells[i] = read_cell (values[i], batch);
  if (batch->n_rows < BATCH_ROWS)
    return;
  sem_post (&self->full);
  begin_batch (self);
}

static void
end_rows (sqlite3_context *context)
{
  sqlite3_result_null (context);
}

static gpointer
decode (gpointer data)
{
  Decoder *self = data;

  begin_batch (self);
  sqlite3_create_function (self->sqlite, "is_my_row", 0, SQLITE_UTF8 | SQLITE_DIRECTONLY, self, is_my_row, NULL, NULL);
  sqlite3_create_function (self->sqlite, "take_row", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, self, NULL, take_row,
                           end_rows);
  self->status = sqlite3_exec (self->sqlite, self->sql, NULL, NULL, NULL);
  self->filling->is_last = TRUE;
  sem_post (&self->full);
  return NULL;
}

static void
start_decoder (Decoder *self, GError **error)
{
  for (guint i = 0; i < N_BATCHES; i++)
    self->batches[i].more_texts = g_ptr_array_new_with_free_func (g_free);
  sem_init (&self->empty, 0, N_BATCHES);
  sem_init (&self->full, 0, 0);
  self->thread = g_thread_try_new ("ember-sqlite", decode, self, error);
}

static void
stop_decoder (Decoder *self)
{
  g_atomic_int_set (&self->is_stopped, TRUE);
  /* It may wait for a batch before it sees that it is stopped. */
  sem_post (&self->empty);
  if (self->thread)
    g_thread_join (self->thread);
  sem_destroy (&self->empty);
  sem_destroy (&self->full);
  for (guint i = 0; i < N_BATCHES; i++)
    {
      g_free (self->batches[i].cells);
      g_free (self->batches[i].texts);
      g_ptr_array_unref (self->batches[i].more_texts);
    }
}

/* Takes the batches in the table's order, up to its end or its first damage. Returns: SQLite's status there */
static int
consume (EmberDatabase *self, Decoder *decoders, EmberRowFunc func, gpointer data)
{
  const guint n_decoders = self->n_scanners;

  g_assert (n_decoders > 0);
  for (guint64 number = 0; !self->error; number++)
    {
      Decoder *decoder = &decoders[number % n_decoders];
      const Batch *batch = &decoder->batches[number / n_decoders % N_BATCHES];

      wait_for (&decoder->full);
      for (gsize i = 0; i < batch->n_rows; i++)
        func (batch->cells + i * batch->width, data);
      self->n_rows += batch->n_rows;
      ember_input_report_progress (self->input, (double) self->n_rows * TYPICAL_ROW / (double) self->size);
      if (!self->error)
        ember_builder_check_room (self->builder, 0, &self->error);
      if (batch->is_last)
        return decoder->status;
      sem_post (&decoder->empty);
    }
  return SQLITE_ABORT;
}

void
ember_database_scan (EmberDatabase *self, const char *table, const char *columns, EmberRowFunc func, gpointer data)
{
  g_hash_table_add (self->scanned, g_strdup (table));
  if (self->error || !ember_database_has_rows (self, table))
    return;

  g_autofree char *sql = ember_database_make_select (self, table, columns);
  Decoder decoders[EMBER_MAX_THREADS];
  guint n_started = 0;

  for (; n_started < self->n_scanners && !self->error; n_started++)
    {
      decoders[n_started] = (Decoder){ self->scanners[n_started], sql, n_started, self->n_scanners,
                                       .max_rows = self->size / SMALLEST_ROW };
      start_decoder (&decoders[n_started], &self->error);
    }

  int status = consume (self, decoders, func, data);
  for (guint i = 0; i < n_started; i++)
    stop_decoder (&decoders[i]);

  if (self->error || g_cancellable_set_error_if_cancelled (self->input->cancellable, &self->error))
    return;
  if (status == SQLITE_TOOBIG || status == SQLITE_NOMEM)
    ember_fail (&self->error, EMBER_ERROR_LIMIT, "%s: %s", table, sqlite3_errstr (status));
  else if (status != SQLITE_OK)
    ember_builder_note_full (self->builder, EMBER_NOTE_BAD_ROW, EMBER_NO_POSITION, 1, table);
}

guint64
ember_cell_unpack (EmberCell cell, guint offset, guint size)
{
  guint64 number = 0;

  for (gsize i = MIN (offset + size, ember_cell_length (cell)); i > offset; i--)
    number = number << 8 | (guchar) cell.bytes[i - 1];
  return number;
}
