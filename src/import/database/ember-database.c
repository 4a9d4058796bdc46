#include "import/database/ember-database.h"

#include "model/ember-error.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

enum
{
  HEADER_SIZE = 100,
  PAGE_SIZE_AT = 16,
  JOURNAL_MODE_AT = 18,
  CHANGE_COUNT_AT = 24,
  PAGE_COUNT_AT = 28,
  PAGE_COUNT_VALID_AT = 92,
  SMALLEST_ROW = 4,
  TYPICAL_ROW = 64,
  ROWS_PER_CHECK = 1 << 14,
  STEPS_PER_CHECK = 1 << 16
};

struct _EmberDatabase
{
  EmberInput *input;
  EmberBuilder *builder;
  sqlite3 *sqlite;
  guint8 *bytes; /* NULL if it is read through its path */
  guint64 size, n_rows;
  GHashTable *tables, *strings;
  sqlite3_stmt *find_string;
  EmberRowFunc func;
  gpointer func_data;
  guint64 rows_left;
  GError *error;
};

static guint64
read_big_endian (const char *bytes, int size)
{
  guint64 number = 0;

  for (int i = 0; i < size; i++)
    number = number << 8 | (guchar) bytes[i];
  return number;
}

static guint64
get_page_size (const char *header)
{
  guint64 size = read_big_endian (header + PAGE_SIZE_AT, 2);

  return size <= 1 ? 1 << 16 : size;
}

static gboolean
is_cut (const char *header, guint64 size)
{
  gboolean knows_size = memcmp (header + CHANGE_COUNT_AT, header + PAGE_COUNT_VALID_AT, 4) == 0;

  return size % get_page_size (header) != 0
         || (knows_size && read_big_endian (header + PAGE_COUNT_AT, 4) * get_page_size (header) > size);
}

static gboolean
fail_with_sqlite (EmberDatabase *self, GError **error)
{
  return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The database is damaged: %s"), sqlite3_errmsg (self->sqlite));
}

/* Immutable: no lock is taken and no journal made. */
static gboolean
open_path (EmberDatabase *self, GError **error)
{
  g_autofree char *absolute = g_canonicalize_filename (self->input->path, NULL);
  g_autofree char *escaped = g_uri_escape_string (absolute, "/", FALSE);
  g_autofree char *uri = g_strconcat ("file://", escaped, "?immutable=1", NULL);

  return sqlite3_open_v2 (uri, &self->sqlite, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL)
             == SQLITE_OK
         || fail_with_sqlite (self, error);
}

/* SQLite refuses a cut file whole, unless its header is silent about its size. */
static gboolean
open_copy (EmberDatabase *self, GError **error)
{
  GBytes *bytes = ember_input_read_all (self->input, G_MAXSSIZE, error);
  gsize size = 0;

  if (!bytes)
    return FALSE;
  self->bytes = g_bytes_unref_to_data (bytes, &size);
  if (is_cut (self->input->head, size))
    ember_builder_note_cut (self->builder, EMBER_BYTE (size));
  self->size = size - size % get_page_size (self->input->head);
  memset (self->bytes + PAGE_COUNT_AT, 0, 4);
  memset (self->bytes + JOURNAL_MODE_AT, 1, 2);
  return (sqlite3_open_v2 (":memory:", &self->sqlite, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK
          && sqlite3_deserialize (self->sqlite, NULL, self->bytes, (gint64) self->size, (gint64) self->size,
                                  SQLITE_DESERIALIZE_READONLY)
                 == SQLITE_OK)
         || fail_with_sqlite (self, error);
}

static gboolean
can_go_on (EmberDatabase *self)
{
  ember_input_report_progress (self->input, (double) self->n_rows * TYPICAL_ROW / (double) self->size);
  return ember_builder_check_room (self->builder, 0, &self->error);
}

/* Rows arrive through an aggregate function, which costs much less than a step and a call for each column. */
static void
take_row (sqlite3_context *context, int n_cells, sqlite3_value **cells)
{
  EmberDatabase *self = sqlite3_user_data (context);

  /* Pages that point at each other can yield more rows than the file has room for. */
  if (self->rows_left-- == 0 || (++self->n_rows % ROWS_PER_CHECK == 0 && !can_go_on (self)))
    sqlite3_result_error_code (context, SQLITE_CORRUPT);
  else
    self->func (cells, self->func_data);
}

static void
end_rows (sqlite3_context *context)
{
  sqlite3_result_null (context);
}

static int
is_cancelled (void *cancellable)
{
  return g_cancellable_is_cancelled (cancellable);
}

static void
restrict_to_reading (EmberDatabase *self)
{
  sqlite3_db_config (self->sqlite, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config (self->sqlite, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
  sqlite3_db_config (self->sqlite, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
  sqlite3_db_config (self->sqlite, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
  sqlite3_drop_modules (self->sqlite, NULL);
  sqlite3_limit (self->sqlite, SQLITE_LIMIT_LENGTH, (int) EMBER_MAX_TEXT_LENGTH);
  sqlite3_progress_handler (self->sqlite, STEPS_PER_CHECK, is_cancelled, self->input->cancellable);
  sqlite3_create_function (self->sqlite, "take_row", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, self, NULL, take_row,
                           end_rows);
}

static int
add_first_cell (void *set, int n_cells, char **cells, char **names)
{
  if (cells[0])
    g_hash_table_add (set, g_strdup (cells[0]));
  return 0;
}

EmberDatabase *
ember_database_open (EmberInput *input, EmberBuilder *builder, GError **error)
{
  g_autoptr (EmberDatabase) self = g_new0 (EmberDatabase, 1);
  GStatBuf status;

  self->input = input;
  self->builder = builder;
  self->tables = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->strings = g_hash_table_new (NULL, NULL);
  if (input->head_length < HEADER_SIZE)
    {
      ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The database is damaged: %s"), sqlite3_errstr (SQLITE_NOTADB));
      return NULL;
    }
  if (input->path && g_stat (input->path, &status) == 0)
    self->size = (guint64) status.st_size;
  if (!(self->size > 0 && !is_cut (input->head, self->size) ? open_path (self, error) : open_copy (self, error)))
    return NULL;

  restrict_to_reading (self);
  if (sqlite3_exec (
          self->sqlite,
          "PRAGMA cell_size_check = ON; PRAGMA cache_size = 64; SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0",
          add_first_cell, self->tables, NULL)
      != SQLITE_OK)
    {
      fail_with_sqlite (self, error);
      return NULL;
    }
  return g_steal_pointer (&self);
}

void
ember_database_free (EmberDatabase *self)
{
  sqlite3_finalize (self->find_string);
  sqlite3_close (self->sqlite);
  g_hash_table_unref (self->tables);
  g_hash_table_unref (self->strings);
  g_clear_error (&self->error);
  g_free (self->bytes);
  g_free (self);
}

gboolean
ember_database_has_table (EmberDatabase *self, const char *table)
{
  return g_hash_table_contains (self->tables, table);
}

gboolean
ember_database_has_rows (EmberDatabase *self, const char *table)
{
  g_autofree char *sql = g_strdup_printf ("SELECT 1 FROM \"%s\" LIMIT 1", table);
  sqlite3_stmt *statement = NULL;
  gboolean has_rows = ember_database_has_table (self, table)
                      && sqlite3_prepare_v2 (self->sqlite, sql, -1, &statement, NULL) == SQLITE_OK
                      && sqlite3_step (statement) != SQLITE_DONE;

  sqlite3_finalize (statement);
  return has_rows;
}

static int
add_column_name (void *set, int n_cells, char **cells, char **names)
{
  return add_first_cell (set, n_cells - 1, cells + 1, names + 1);
}

/* The pragma leaves out generated columns, so no expression from the file is ever run. */
static GHashTable *
list_columns (EmberDatabase *self, const char *table)
{
  GHashTable *columns = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *sql = g_strdup_printf ("PRAGMA table_info (\"%s\")", table);

  sqlite3_exec (self->sqlite, sql, add_column_name, columns, NULL);
  return columns;
}

static char *
make_select (EmberDatabase *self, const char *table, const char *columns)
{
  g_autoptr (GHashTable) present = list_columns (self, table);
  g_auto (GStrv) wanted = g_strsplit (columns, " ", -1);
  GString *sql = g_string_new ("SELECT take_row (");

  for (guint i = 0; wanted[i]; i++)
    {
      g_auto (GStrv) names = g_strsplit (wanted[i], "|", -1);
      char **name = names;

      while (*name && !g_hash_table_contains (present, *name))
        name++;
      if (*name)
        g_string_append_printf (sql, "\"%s\"", *name);
      else
        g_string_append (sql, "NULL");
      g_string_append_c (sql, wanted[i + 1] ? ',' : ')');
    }
  g_string_append_printf (sql, " FROM \"%s\" NOT INDEXED", table);
  return g_string_free (sql, FALSE);
}

void
ember_database_scan (EmberDatabase *self, const char *table, const char *columns, EmberRowFunc func, gpointer data)
{
  if (self->error || !ember_database_has_table (self, table))
    return;

  g_autofree char *sql = make_select (self, table, columns);
  self->func = func;
  self->func_data = data;
  self->rows_left = self->size / SMALLEST_ROW;

  int status = sqlite3_exec (self->sqlite, sql, NULL, NULL, NULL);
  if (self->error || g_cancellable_set_error_if_cancelled (self->input->cancellable, &self->error))
    return;
  if (status == SQLITE_TOOBIG || status == SQLITE_NOMEM)
    ember_fail (&self->error, EMBER_ERROR_LIMIT, "%s: %s", table, sqlite3_errstr (status));
  else if (status != SQLITE_OK)
    ember_builder_note_full (self->builder, EMBER_NOTE_BAD_ROW, EMBER_NO_POSITION, 1, table);
}

void
ember_database_use_strings (EmberDatabase *self, const char *table, const char *key)
{
  g_autoptr (GHashTable) columns = list_columns (self, table);
  g_autofree char *sql = g_strdup_printf ("SELECT value FROM \"%s\" WHERE \"%s\" = ?", table, key);

  if (g_hash_table_contains (columns, key) && g_hash_table_contains (columns, "value"))
    sqlite3_prepare_v2 (self->sqlite, sql, -1, &self->find_string, NULL);
}

guint32
ember_database_string (EmberDatabase *self, gint64 key)
{
  gpointer known;
  guint32 id = 0;

  if (key < 0 || key > G_MAXUINT32 || !self->find_string)
    return 0;
  if (g_hash_table_lookup_extended (self->strings, GUINT_TO_POINTER (key), NULL, &known))
    return GPOINTER_TO_UINT (known);

  sqlite3_bind_int64 (self->find_string, 1, key);
  const guchar *text =
      sqlite3_step (self->find_string) == SQLITE_ROW ? sqlite3_column_text (self->find_string, 0) : NULL;
  /* nvprof's way to say "none". */
  if (text && !g_str_equal (text, "-- null --"))
    id = ember_builder_intern (self->builder, (const char *) text, -1);
  sqlite3_reset (self->find_string);
  g_hash_table_insert (self->strings, GUINT_TO_POINTER (key), GUINT_TO_POINTER (id));
  return id;
}

gboolean
ember_database_finish (EmberDatabase *self, GError **error)
{
  if (!self->error)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

guint64
ember_cell_unpack (sqlite3_value *cell, int offset, int size)
{
  const guint8 *bytes = sqlite3_value_blob (cell);
  guint64 number = 0;

  for (int i = MIN (offset + size, sqlite3_value_bytes (cell)) - 1; bytes && i >= offset; i--)
    number = number << 8 | bytes[i];
  return number;
}
