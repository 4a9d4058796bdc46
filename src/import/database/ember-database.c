#include "base/ember-error.h"
#include "import/database/ember-database-private.h"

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
  STEPS_PER_CHECK = 1 << 16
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

static int
is_cancelled (void *cancellable)
{
  return g_cancellable_is_cancelled (cancellable);
}

static int
add_first_cell (void *set, int n_cells, char **cells, char **names)
{
  if (cells[0])
    g_hash_table_add (set, g_strdup (cells[0]));
  return 0;
}

/* SQLite refuses a cut file whole, unless its header is silent about its size. */
static gboolean
copy_to_memory (EmberDatabase *self, GError **error)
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
  return TRUE;
}

/* Immutable: no lock is taken and no journal made. */
static char *
make_uri (const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *escaped = g_uri_escape_string (absolute, "/", FALSE);

  return g_strconcat ("file://", escaped, "?immutable=1", NULL);
}

static int
open_connection (EmberDatabase *self, sqlite3 **sqlite)
{
  g_autofree char *uri = self->bytes ? g_strdup (":memory:") : make_uri (self->input->path);
  int status = sqlite3_open_v2 (uri, sqlite, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);

  if (status == SQLITE_OK && self->bytes)
    status = sqlite3_deserialize (*sqlite, NULL, self->bytes, (gint64) self->size, (gint64) self->size,
                                  SQLITE_DESERIALIZE_READONLY);
  if (status != SQLITE_OK)
    return status;

  sqlite3_db_config (*sqlite, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config (*sqlite, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
  sqlite3_db_config (*sqlite, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
  sqlite3_db_config (*sqlite, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
  sqlite3_drop_modules (*sqlite, NULL);
  sqlite3_limit (*sqlite, SQLITE_LIMIT_LENGTH, (int) EMBER_MAX_TEXT_LENGTH);
  sqlite3_progress_handler (*sqlite, STEPS_PER_CHECK, is_cancelled, self->input->cancellable);
  return sqlite3_exec (*sqlite, "PRAGMA cell_size_check = ON; PRAGMA cache_size = 64", NULL, NULL, NULL);
}

static int
list_tables (EmberDatabase *self)
{
  int status = open_connection (self, &self->sqlite);

  while (status == SQLITE_OK && self->n_scanners < ember_parallel_threads ())
    status = open_connection (self, &self->scanners[self->n_scanners++]);
  if (status == SQLITE_OK)
    status = sqlite3_exec (self->sqlite, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0",
                           add_first_cell, self->tables, NULL);
  return status;
}

/* Reading a journal would mean trusting, and for a hot one changing, the user's files. */
static void
note_journals (EmberDatabase *self)
{
  static const char *const suffixes[] = { "-wal", "-journal" };
  g_autofree char *path = realpath (self->input->path, NULL);

  for (guint i = 0; path && i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *journal = g_strconcat (path, suffixes[i], NULL);
      GStatBuf file;

      if (g_stat (journal, &file) == 0 && file.st_size > 0)
        ember_builder_note_full (self->builder, EMBER_NOTE_JOURNAL, EMBER_NO_POSITION, 1, strrchr (journal, '/') + 1);
    }
}

static gboolean
attach (EmberDatabase *self, GError **error)
{
  EmberInput *input = self->input;
  gboolean has_header = input->head_length >= HEADER_SIZE;
  GStatBuf file;

  if (input->path && g_stat (input->path, &file) == 0)
    self->size = (guint64) file.st_size;
  if (input->path)
    note_journals (self);
  if (has_header && (self->size == 0 || is_cut (input->head, self->size)) && !copy_to_memory (self, error))
    return FALSE;

  int status = has_header && self->size > 0 ? list_tables (self) : SQLITE_NOTADB;
  if (g_cancellable_set_error_if_cancelled (input->cancellable, error))
    return FALSE;
  return status == SQLITE_OK
         || ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The database is damaged: %s"), sqlite3_errstr (status));
}

EmberDatabase *
ember_database_open (EmberInput *input, EmberBuilder *builder, GError **error)
{
  EmberDatabase *self = g_new0 (EmberDatabase, 1);

  self->input = input;
  self->builder = builder;
  self->tables = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->scanned = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->strings = g_hash_table_new (NULL, NULL);
  if (attach (self, error))
    return self;
  ember_database_free (self);
  return NULL;
}

void
ember_database_free (EmberDatabase *self)
{
  sqlite3_finalize (self->find_string);
  sqlite3_close (self->sqlite);
  for (guint i = 0; i < self->n_scanners; i++)
    sqlite3_close (self->scanners[i]);
  g_hash_table_unref (self->tables);
  g_hash_table_unref (self->scanned);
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

GPtrArray *
ember_database_list_tables (EmberDatabase *self, const char *prefix)
{
  g_autoptr (GList) all = g_list_sort (g_hash_table_get_keys (self->tables), (GCompareFunc) strcmp);
  GPtrArray *tables = g_ptr_array_new ();

  /* These names are put into SQL, and with a quote one could break out. */
  for (const GList *table = all; table; table = table->next)
    if (g_str_has_prefix (table->data, prefix) && !strchr (table->data, '"'))
      g_ptr_array_add (tables, table->data);
  return tables;
}

gboolean
ember_database_has_rows (EmberDatabase *self, const char *table)
{
  char *sql = sqlite3_mprintf ("SELECT 1 FROM \"%w\" LIMIT 1", table);
  sqlite3_stmt *statement = NULL;
  /* A damaged table counts as having some, so that its scan reports the loss. */
  gboolean has_rows = ember_database_has_table (self, table)
                      && (sqlite3_prepare_v2 (self->sqlite, sql, -1, &statement, NULL) != SQLITE_OK
                          || sqlite3_step (statement) != SQLITE_DONE);

  sqlite3_finalize (statement);
  sqlite3_free (sql);
  return has_rows;
}

void
ember_database_note_unread (EmberDatabase *self, const char *const *descriptive)
{
  g_autoptr (GList) tables = g_list_sort (g_hash_table_get_keys (self->tables), (GCompareFunc) strcmp);
  g_autoptr (GString) unread = g_string_new (NULL);

  for (const GList *table = tables; table; table = table->next)
    {
      gboolean is_known = g_hash_table_contains (self->scanned, table->data);

      for (const char *const *glob = descriptive; *glob && !is_known; glob++)
        is_known = g_pattern_match_simple (*glob, table->data);
      if (!is_known && ember_database_has_rows (self, table->data))
        g_string_append (g_string_append (unread, unread->len ? ", " : ""), table->data);
    }
  ember_builder_note_full (self->builder, EMBER_NOTE_SKIPPED, EMBER_NO_POSITION, unread->len > 0, unread->str);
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

char *
ember_database_make_select (EmberDatabase *self, const char *table, const char *columns)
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
  g_string_append_printf (sql, " FROM \"%s\" NOT INDEXED WHERE is_my_row ()", table);
  return g_string_free (sql, FALSE);
}

void
ember_database_use_strings (EmberDatabase *self, const char *table, const char *key, const char *text)
{
  g_autoptr (GHashTable) columns = list_columns (self, table);
  g_autofree char *sql = g_strdup_printf ("SELECT \"%s\" FROM \"%s\" WHERE \"%s\" = ?", text, table, key);

  g_clear_pointer (&self->find_string, sqlite3_finalize);
  g_hash_table_remove_all (self->strings);
  if (g_hash_table_contains (columns, key) && g_hash_table_contains (columns, text))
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
  if (text && strcmp ((const char *) text, "-- null --") != 0)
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
