/* One table printed by nvprof or `nsys stats`, as text or as CSV. Its cells are found by what they mean. */
#pragma once

#include "import/database/ember-cupti-ids.h"
#include "import/log/ember-csv.h"

typedef enum
{
  EMBER_SHEET_UNKNOWN, /* has known titles, but is no table that we read */
  EMBER_SHEET_SUMMARY,
  EMBER_SHEET_TRACE,
  EMBER_SHEET_PAGING,
  EMBER_SHEET_METRICS,
  EMBER_SHEET_METRIC_TRACE
} EmberSheetType;

typedef enum
{
  EMBER_CELL_OTHER, /* in a metric trace: a metric */
  EMBER_CELL_TYPE,
  EMBER_CELL_CALLS,
  EMBER_CELL_NAME,
  EMBER_CELL_GRID,
  EMBER_CELL_BLOCK,
  EMBER_CELL_TRIPLE, /* three numbers with spaces between them */
  EMBER_CELL_GRID_X,
  EMBER_CELL_GRID_Y,
  EMBER_CELL_GRID_Z,
  EMBER_CELL_BLOCK_X,
  EMBER_CELL_BLOCK_Y,
  EMBER_CELL_BLOCK_Z,
  EMBER_CELL_REGISTERS,
  EMBER_CELL_SOURCE,
  EMBER_CELL_TARGET,
  EMBER_CELL_DEVICE,
  EMBER_CELL_PEER,
  EMBER_CELL_PEER_CONTEXT,
  EMBER_CELL_CONTEXT,
  EMBER_CELL_STREAM,
  EMBER_CELL_THREAD,
  EMBER_CELL_CORRELATION,
  EMBER_CELL_ADDRESS,
  EMBER_CELL_KERNEL,
  EMBER_CELL_DESCRIPTION,
  EMBER_CELL_OTHER_SIZE,
  /* From here on they have a place in a row of units. */
  EMBER_CELL_SHARE,
  EMBER_CELL_TOTAL,
  EMBER_CELL_AVERAGE,
  EMBER_CELL_MEDIAN,
  EMBER_CELL_MIN,
  EMBER_CELL_MAX,
  EMBER_CELL_START,
  EMBER_CELL_DURATION,
  EMBER_CELL_STATIC_SMEM,
  EMBER_CELL_DYNAMIC_SMEM,
  EMBER_CELL_SIZE,
  EMBER_CELL_THROUGHPUT,
  EMBER_CELL_PAGED,
  EMBER_N_CELLS
} EmberCellRole;

/* What some titles tell about their whole table. */
typedef enum
{
  EMBER_HINT_NSYS = 1 << 0,
  EMBER_HINT_CALLS = 1 << 1,
  EMBER_HINT_RANGES = 1 << 2,
  EMBER_HINT_EVENTS = 1 << 3,
  EMBER_HINT_METRICS = 1 << 4,
  EMBER_HINT_PAGING = 1 << 5,
} EmberSheetHints;

typedef struct
{
  EmberCellRole role;
  char *title;
  char unit[8];
  const EmberCuptiId *metric; /* in a metric trace; NULL for an event */
  gsize end;                  /* where its title, or the rule under it, ends in a text header */
  const char *cell;           /* of the current row */
} EmberSheetColumn;

typedef struct
{
  EmberLog *log;
  EmberSheetType type;
  EmberSheetHints hints;
  EmberSheetColumn *columns;
  guint n_columns;
  EmberSheetColumn *by_role[EMBER_N_CELLS];
  EmberCsv *csv; /* NULL for text */
  GString *row;  /* text: a copy of the row, cut into cells */
  GString *number;
  gboolean has_units, has_rows, is_ruled;
  gboolean is_bad; /* the row lacks a cell, or one that was asked for could not be read */
} EmberSheet;

/* Returns: (nullable): the table that @line is the header of */
EmberSheet *ember_sheet_new (EmberLog *log, const EmberLine *line);
void ember_sheet_free (EmberSheet *self);
gboolean ember_sheet_take_units (EmberSheet *self, const EmberLine *line);
/* Returns: whether @line is meant as a row, even a bad one */
gboolean ember_sheet_split (EmberSheet *self, const EmberLine *line);
gboolean ember_sheet_split_text (EmberSheet *self, const EmberLine *line);
gboolean ember_sheet_is_rule (const EmberLine *line);
void ember_sheet_take_rule (EmberSheet *self, const EmberLine *line);
/* Cuts the copy of @line, if it is still aligned with the rule. */
gboolean ember_sheet_split_by_rule (EmberSheet *self, const EmberLine *line);

/* A blank cell, or one that the table lacks, is "" or EMBER_ABSENT. */
static inline const char *
ember_sheet_text (const EmberSheet *self, EmberCellRole role)
{
  const EmberSheetColumn *column = self->by_role[role];

  return column && (role == EMBER_CELL_NAME || !ember_csv_is_blank (column->cell)) ? column->cell : "";
}
gint64 ember_sheet_time (EmberSheet *self, EmberCellRole role);
gint64 ember_sheet_bytes (EmberSheet *self, EmberCellRole role);
gint64 ember_sheet_count (EmberSheet *self, EmberCellRole role);
/* Returns: @cell with a decimal point */
const char *ember_sheet_number (EmberSheet *self, const char *cell);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSheet, ember_sheet_free)
