/* An SQLite file from a stranger, open for reading its plain tables and nothing else. */
#pragma once

#include "import/ember-format.h"

typedef struct _EmberDatabase EmberDatabase;
typedef struct
{
  gint64 number;     /* or absent; of bytes, their length */
  const char *bytes; /* of a text or a blob, with a NUL after them; or NULL */
} EmberCell;

typedef const EmberCell *EmberCells;
typedef void (*EmberRowFunc) (EmberCells row, gpointer data);

EmberDatabase *ember_database_open (EmberInput *input, EmberBuilder *builder, GError **error);
void ember_database_free (EmberDatabase *self);
gboolean ember_database_has_table (EmberDatabase *self, const char *table);
/* Returns: (transfer container): the names of the tables that start with @prefix, sorted */
GPtrArray *ember_database_list_tables (EmberDatabase *self, const char *prefix);
gboolean ember_database_has_rows (EmberDatabase *self, const char *table);
/* Calls @func for each row of @table, if there is one, with the cells of @columns: "a b c|d", where c|d is the first
 * of the two that exists. A column that does not exist is NULL. Damage ends the scan with a note. */
void ember_database_scan (EmberDatabase *self, const char *table, const char *columns, EmberRowFunc func,
                          gpointer data);
/* Notes the tables that hold rows and were never scanned, except those that match one of @descriptive, which only
 * describe the machine or other tables. */
void ember_database_note_unread (EmberDatabase *self, const char *const *descriptive);
/* Names the table that ember_database_string() looks in. Only the strings that are asked for are read. */
void ember_database_use_strings (EmberDatabase *self, const char *table, const char *key, const char *text);
/* Returns: the interned string, or 0 */
guint32 ember_database_string (EmberDatabase *self, gint64 key);
/* Fails if a scan was cancelled or ran out of memory; the scans after that one did nothing. */
gboolean ember_database_finish (EmberDatabase *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberDatabase, ember_database_free)

static inline gint64
ember_cell (EmberCell cell)
{
  return cell.bytes ? EMBER_ABSENT : cell.number;
}

static inline gsize
ember_cell_length (EmberCell cell)
{
  return cell.bytes ? (gsize) cell.number : 0;
}

/* Unsigned numbers may be stored as negative ones. Returns: EMBER_NONE for no number */
static inline guint32
ember_cell_u32 (EmberCell cell)
{
  gint64 number = ember_cell (cell);

  return number == EMBER_ABSENT ? EMBER_NONE : (guint32) number;
}

static inline const char *
ember_cell_text (EmberCell cell)
{
  return cell.bytes;
}

/* Returns: the little-endian number in @size bytes of a blob; bytes beyond its end are zero */
guint64 ember_cell_unpack (EmberCell cell, guint offset, guint size);
