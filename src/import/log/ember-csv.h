/* The lines of one CSV table, as its program wrote it or as a spreadsheet saved it again. */
#pragma once

#include "import/log/ember-log.h"

typedef struct _EmberCsv EmberCsv;

EmberCsv *ember_csv_new (EmberLog *log);
void ember_csv_free (EmberCsv *self);
/* Takes the separator from @line, then splits it. */
guint ember_csv_split_header (EmberCsv *self, const EmberLine *line);
/* Returns: the number of cells, which are trimmed and last until the next split */
guint ember_csv_split (EmberCsv *self, const EmberLine *line);
/* Returns: "" beyond the end of the row, and for EMBER_NONE */
const char *ember_csv_cell (const EmberCsv *self, guint index);
/* Returns: the number of cells up to the last that is not empty */
guint ember_csv_count_filled (const EmberCsv *self);
/* Returns: @cell with a decimal point and no digit groups, valid until the next call. A number that could be read
 * two ways refuses the log. */
const char *ember_csv_number (EmberCsv *self, const char *cell);
/* The same, for a count: "6.000" may be six thousand even among decimal points. */
const char *ember_csv_whole_number (EmberCsv *self, const char *cell);
/* Returns: whether the row is a sum that someone added under the table */
gboolean ember_csv_is_total (const EmberCsv *self);
/* Returns: whether @line ends, or starts, inside a quoted cell */
gboolean ember_csv_has_lone_quote (const EmberLine *line);

/* Makes the current row one of those that the next are measured against. */
void ember_csv_learn_row (EmberCsv *self);
/* Returns: whether the row lacks a cell that all before it filled, or that the header has if it is the first */
gboolean ember_csv_is_row_short (const EmberCsv *self);
/* Returns: whether the row, which has no line end, lacks cells or the end of its last cell */
gboolean ember_csv_is_row_cut (const EmberCsv *self, const EmberLine *line);
/* Returns: whether @text could be the first cell of a row like the last, or its start */
gboolean ember_csv_starts_like_a_row (const EmberCsv *self, const char *text);

/* Writes to @key the lower-case letters, digits and "%" of @title, so that "Num Calls" and "num_calls" are equal.
 * A space stands on either side, for looking it up in a list of words. */
void ember_csv_title_key (const char *title, gsize length, char key[34]);
/* Returns: whether @cell is one of the ways to say "no value" */
static inline gboolean
ember_csv_is_blank (const char *cell)
{
  if (!*cell || (*cell == '-' && !cell[1]))
    return TRUE;
  return (*cell == 'N' || *cell == 'n')
         && (!g_ascii_strcasecmp (cell, "NA") || !g_ascii_strcasecmp (cell, "N/A")
             || !g_ascii_strcasecmp (cell, "None"));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCsv, ember_csv_free)
