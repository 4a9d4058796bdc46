/* One thread has SQLite decode a table into batches of rows, while the caller's adds them to the profile. */
#include "import/database/ember-database-private.h"
#include "model/ember-error.h"

enum
{
  N_BATCHES = 4,
  BATCH_CELLS = 1 << 14,
  SMALLEST_ROW = 4,
  TYPICAL_ROW = 64
};

typedef struct
{
  EmberCell cells[BATCH_CELLS];
  guint n_cells, width;
  GPtrArray *bytes; /* those of its cells */
  gboolean is_last;
} Batch;

typedef struct
{
  sqlite3 *sqlite;
  const char *sql;
  GAsyncQueue *empty, *full;
  Batch *filling;
  guint64 rows_left;
  gint is_stopped;
  int status;
} Scan;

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
  GString *copy = g_string_new_len (bytes, sqlite3_value_bytes (value));
  g_ptr_array_add (batch->bytes, copy);
  return (EmberCell){ EMBER_ABSENT, copy };
}

/* Rows arrive through an aggregate function, which costs much less than a step and a call for each column. */
static void
take_row (sqlite3_context *context, int width, sqlite3_value **values)
{
  Scan *scan = sqlite3_user_data (context);

  /* Pages that point at each other can yield more rows than the file has room for. */
  if (scan->rows_left-- == 0 || g_atomic_int_get (&scan->is_stopped))
    {
      sqlite3_result_error_code (context, SQLITE_CORRUPT);
      return;
    }
  if (scan->filling->n_cells + (guint) width > BATCH_CELLS)
    {
      g_async_queue_push (scan->full, scan->filling);
      scan->filling = g_async_queue_pop (scan->empty);
    }

  Batch *batch = scan->filling;
  EmberCell *cells = batch->cells + batch->n_cells;
  for (int i = 0; i < width; i++)
    cells[i] = read_cell (values[i], batch);
  batch->width = (guint) width;
  batch->n_cells += (guint) width;
}

static void
end_rows (sqlite3_context *context)
{
  sqlite3_result_null (context);
}

static gpointer
decode (gpointer data)
{
  Scan *scan = data;

  scan->filling = g_async_queue_pop (scan->empty);
  sqlite3_create_function (scan->sqlite, "take_row", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, scan, NULL, take_row,
                           end_rows);
  scan->status = sqlite3_exec (scan->sqlite, scan->sql, NULL, NULL, NULL);
  scan->filling->is_last = TRUE;
  g_async_queue_push (scan->full, scan->filling);
  return NULL;
}

static void
free_bytes (gpointer bytes)
{
  g_string_free (bytes, TRUE);
}

static void
free_batch (gpointer batch)
{
  g_ptr_array_unref (((Batch *) batch)->bytes);
  g_free (batch);
}

static Batch *
make_batch (void)
{
  Batch *batch = g_new (Batch, 1);

  batch->n_cells = 0;
  batch->is_last = FALSE;
  batch->bytes = g_ptr_array_new_with_free_func (free_bytes);
  return batch;
}

static void
consume (EmberDatabase *self, Scan *scan, EmberRowFunc func, gpointer data)
{
  for (gboolean is_last = FALSE; !is_last;)
    {
      Batch *batch = g_async_queue_pop (scan->full);

      for (guint i = 0; i < batch->n_cells && !self->error; i += batch->width, self->n_rows++)
        func (batch->cells + i, data);
      ember_input_report_progress (self->input, (double) self->n_rows * TYPICAL_ROW / (double) self->size);
      if (!self->error && !ember_builder_check_room (self->builder, 0, &self->error))
        g_atomic_int_set (&scan->is_stopped, TRUE);
      is_last = batch->is_last;
      batch->n_cells = 0;
      g_ptr_array_set_size (batch->bytes, 0);
      g_async_queue_push (scan->empty, batch);
    }
}

void
ember_database_scan (EmberDatabase *self, const char *table, const char *columns, EmberRowFunc func, gpointer data)
{
  if (self->error || !ember_database_has_rows (self, table))
    return;

  g_autofree char *sql = ember_database_make_select (self, table, columns);
  g_autoptr (GAsyncQueue) empty = g_async_queue_new_full (free_batch);
  g_autoptr (GAsyncQueue) full = g_async_queue_new ();
  Scan scan = { self->scanner, sql, empty, full, .rows_left = self->size / SMALLEST_ROW };

  for (guint i = 0; i < N_BATCHES; i++)
    g_async_queue_push (empty, make_batch ());

  GThread *decoder = g_thread_try_new ("ember-sqlite", decode, &scan, &self->error);
  if (!decoder)
    return;
  consume (self, &scan, func, data);
  g_thread_join (decoder);

  if (self->error || g_cancellable_set_error_if_cancelled (self->input->cancellable, &self->error))
    return;
  if (scan.status == SQLITE_TOOBIG || scan.status == SQLITE_NOMEM)
    ember_fail (&self->error, EMBER_ERROR_LIMIT, "%s: %s", table, sqlite3_errstr (scan.status));
  else if (scan.status != SQLITE_OK)
    ember_builder_note_full (self->builder, EMBER_NOTE_BAD_ROW, EMBER_NO_POSITION, 1, table);
}

guint64
ember_cell_unpack (EmberCell cell, guint offset, guint size)
{
  guint64 number = 0;

  for (gsize i = MIN (offset + size, cell.bytes ? cell.bytes->len : 0); i > offset; i--)
    number = number << 8 | (guchar) cell.bytes->str[i - 1];
  return number;
}
