#pragma once

#include "query/ember-arguments.h"
#include "report/nvprof/ember-nvprof.h"

#define EMBER_NVPROF_PREFIX "======== "
#define EMBER_NVPROF_UNNAMED "<unnamed>"

typedef struct
{
  const EmberProfile *profile;
  const EmberNvprofOptions *options;
  EmberOutput *output;
  GRegex *kernel_name;    /* NULL without --kernels */
  guint8 *chosen_kernels; /* by slice id; NULL if the name alone decides */
  EmberArguments *args;
} EmberNvprof;

/* ember-nvprof.c */
const char *ember_nvprof_name (const EmberNvprof *self, guint32 name);
/* Returns: (transfer full): "Tesla T4 (0)" */
char *ember_nvprof_name_device (const EmberNvprof *self, const EmberGroup *device);
/* Appends a line of @format, whose one %s stands for @text made visible. */
void ember_nvprof_say (const EmberNvprof *self, const char *format, const char *text) G_GNUC_PRINTF (2, 0);
/* Returns: (transfer full) (nullable): the text or whole number that @slice's arguments hold under @key */
char *ember_nvprof_get_argument (const EmberNvprof *self, const EmberSlice *slice, const char *key);
gboolean ember_nvprof_chooses_device (const EmberNvprof *self, const EmberGroup *device);
gboolean ember_nvprof_chooses_kernel (const EmberNvprof *self, guint32 name, guint32 slice_id);
/* Visits what the flags choose. Events with no timestamp are left out, as nvprof does. */
void ember_nvprof_foreach (const EmberNvprof *self, guint kinds, EmberItemFunc func, gpointer data);

void ember_nvprof_write_summaries (const EmberNvprof *self);
void ember_nvprof_write_paging (const EmberNvprof *self);
void ember_nvprof_write_trace (const EmberNvprof *self);
void ember_nvprof_write_metrics (const EmberNvprof *self);

/* ember-nvprof-grid.c: a table in nvprof's layout. */
typedef enum
{
  EMBER_NVPROF_PLAIN,
  EMBER_NVPROF_PERCENT,
  EMBER_NVPROF_TIME,
  EMBER_NVPROF_SIZE,
  EMBER_NVPROF_RATE
} EmberNvprofQuantity;

typedef struct
{
  const char *title, *csv_title; /* NULL leaves the column out of that form */
  int width;                     /* 0 for a last column, which is not padded */
  EmberNvprofQuantity quantity;
  double largest; /* the grid fills these in */
  int unit;
} EmberNvprofColumn;

typedef struct
{
  const EmberNvprof *job;
  EmberNvprofColumn *columns;
  guint n_columns;
  gboolean has_no_unit_row; /* each value then carries its own unit */
  gboolean is_measuring, row_has_cells;
  guint next;
  GString *scratch;
} EmberNvprofGrid;

/* Gives a cell for every column of every row, those left out included. It may be called twice. */
typedef void (*EmberNvprofRowsFunc) (EmberNvprofGrid *grid, gpointer data);

void ember_nvprof_grid_write (EmberNvprofGrid grid, EmberNvprofRowsFunc rows, gpointer data);
void ember_nvprof_put_blanks (EmberNvprofGrid *self, guint count);
/* NULL and EMBER_ABSENT give a blank. */
void ember_nvprof_put_text (EmberNvprofGrid *self, const char *text);
void ember_nvprof_put_integer (EmberNvprofGrid *self, gint64 integer);
/* An integer that CSV quotes. */
void ember_nvprof_put_id (EmberNvprofGrid *self, gint64 id);
/* In nanoseconds, bytes, bytes a second or percent, as the column says. NAN gives a blank. */
void ember_nvprof_put_amount (EmberNvprofGrid *self, double amount);
/* With its unit, whatever the column's. */
void ember_nvprof_put_quantity (EmberNvprofGrid *self, double amount, EmberNvprofQuantity quantity, int width);
void ember_nvprof_put_unquoted (EmberNvprofGrid *self, const char *text);
void ember_nvprof_end_row (EmberNvprofGrid *self);
