#pragma once

#include "base/ember-parallel.h"
#include "import/database/ember-database.h"

#include <sqlite3.h>

struct _EmberDatabase
{
  EmberInput *input;
  EmberBuilder *builder;
  sqlite3 *sqlite;
  sqlite3 *scanners[EMBER_MAX_THREADS]; /* a connection for each thread that scans tables */
  guint n_scanners;
  guint8 *bytes; /* NULL if it is read through its path */
  guint64 size, n_rows;
  GHashTable *tables, *scanned, *strings;
  sqlite3_stmt *find_string;
  GError *error;
};

/* Returns: (transfer full): SQL that passes @columns to the function take_row, for each row that is_my_row */
char *ember_database_make_select (EmberDatabase *self, const char *table, const char *columns);
