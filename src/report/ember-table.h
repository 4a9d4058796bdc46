/* The one table type. The command line writes it, and the window shows it. */
#pragma once

#include "model/ember-field.h"
#include "report/ember-output.h"

typedef struct _EmberTable EmberTable;

typedef enum
{
  EMBER_COLUMN_EXTRA = 1 << 0,  /* in JSON and CSV; people see it only if they choose it */
  EMBER_COLUMN_BAR = 1 << 1,    /* a share, which the window draws as a bar */
  EMBER_COLUMN_WIDE = 1 << 2,   /* long text: last in a terminal, stretched in the window */
  EMBER_COLUMN_WORD = 1 << 3,   /* its text is an id, which people see translated */
  EMBER_COLUMN_SIGNED = 1 << 4, /* a difference in a unit that has no sign: people see a plus on a rise */
  EMBER_COLUMN_CHAIN = 1 << 6,  /* a name may list a long chain of others: people see its two ends */
  EMBER_COLUMN_JSON = 1 << 7,   /* its text is JSON of our own making, which that format does not quote */
} EmberColumnFlags;

typedef struct
{
  EmberFieldInfo field;
  EmberColumnFlags flags;
  guint key; /* what the cell function knows it by; in a stored table, its place in a row */
} EmberColumn;

EmberColumn ember_column_of_field (const EmberField *field, guint key);

typedef EmberValue (*EmberCellFunc) (gconstpointer data, guint row, guint key);

/* Cells are asked for on demand, so a million rows cost nothing until they are read. */
EmberTable *ember_table_new (guint n_rows, EmberCellFunc cell, gpointer data, GDestroyNotify free_data);
/* A table that holds its own cells: add all columns, then the rows. */
EmberTable *ember_table_new_stored (void);
/* Takes a value for each column, and copies their text. */
void ember_table_add_row (EmberTable *self, const EmberValue *values);
void ember_table_add_column (EmberTable *self, EmberColumn column);
/* The key of each is its place in @columns. */
void ember_table_add_columns (EmberTable *self, const EmberColumn *columns, guint count);
/* Returns: (transfer full): a table that reads @rows of @table (all if NULL), and can be sorted on its own.
 * @hidden, if not NULL, has a gboolean for each column: whether it is extra. */
EmberTable *ember_table_subset_new (EmberTable *table, GArray *rows, const GArray *hidden);
EmberTable *ember_table_ref (EmberTable *self);
void ember_table_unref (EmberTable *self);

guint ember_table_count_rows (const EmberTable *self);
guint ember_table_count_columns (const EmberTable *self);
const EmberColumn *ember_table_get_column (const EmberTable *self, guint column);
EmberValue ember_table_get (const EmberTable *self, guint row, guint column);
/* Returns: the number that @row had before any sorting */
guint ember_table_get_source_row (const EmberTable *self, guint row);
/* Returns: (transfer none): the @data that it was made with */
gpointer ember_table_get_data (const EmberTable *self);
/* Appends a cell as people read it, not yet escaped. */
void ember_table_format (const EmberTable *self, guint row, guint column, GString *out);
void ember_column_format (const EmberColumn *self, EmberValue value, GString *out);

/* Errors list the valid names. */
gboolean ember_table_find_column (const EmberTable *self, const char *name, guint *column, GError **error);
/* Keeps the columns in "a,b", in that order. */
gboolean ember_table_choose_columns (EmberTable *self, const char *names, GError **error);
/* Costs sort largest first, names and ids ascend, and equal rows keep their order. */
void ember_table_sort (EmberTable *self, guint column, gboolean reverse);
void ember_table_reverse (EmberTable *self);
void ember_table_limit (EmberTable *self, guint limit);
void ember_table_move_column (EmberTable *self, guint column, guint place);
/* Marks it as extra. */
void ember_table_hide_column (EmberTable *self, guint column);
/* Marks the columns that have no value in any row as extra. */
void ember_table_hide_empty_columns (EmberTable *self);

/* Makes a table again. CSV and JSON are the same in every locale, so one with sentences is remade untranslated. */
typedef struct
{
  EmberTable *(*make) (gpointer input);
  gpointer input;
  GDestroyNotify free_input;
} EmberRemake;

typedef enum
{
  EMBER_STYLE_TEXT,
  EMBER_STYLE_CSV,
  EMBER_STYLE_JSON,
  EMBER_STYLE_MARKDOWN
} EmberTableStyle;

typedef struct
{
  EmberTableStyle style;
  gboolean human_sizes; /* sizes in KiB and MiB; never in JSON. Text scales throughputs in any case */
  guint width;          /* of the terminal, or 0: the last column is cut to fit */
  const char *preamble; /* JSON only: further members, each followed by a comma */
} EmberWriteOptions;

void ember_table_write (const EmberTable *self, const EmberWriteOptions *options, EmberOutput *output);
/* Appends the rows as a JSON array, for a further member of a report. */
void ember_table_append_json (const EmberTable *self, GString *out);
/* Writes it after an empty line, unless it has no rows. */
void ember_table_write_below (const EmberTable *self, const EmberWriteOptions *options, EmberOutput *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTable, ember_table_unref)
