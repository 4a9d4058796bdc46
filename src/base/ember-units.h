/* Numbers to text and back. The decimal mark is a point in every locale. */
#pragma once

#include "base/ember-value.h"

/* Returned by value, so that `ember_format_time (ns).text` needs no freeing. It lasts to the end of the expression. */
typedef struct
{
  char text[48];
} EmberText;

typedef enum
{
  EMBER_UNIT_NONE,
  EMBER_UNIT_COUNT,
  EMBER_UNIT_NANOSECONDS,
  EMBER_UNIT_NANOSECONDS_CHANGE,
  EMBER_UNIT_INSTANT, /* nanoseconds, shown with every digit */
  EMBER_UNIT_MILLISECONDS,
  EMBER_UNIT_SECONDS,
  EMBER_UNIT_BYTES,
  EMBER_UNIT_BYTES_PER_SECOND,
  EMBER_UNIT_SHARE,  /* 0 to 1, shown as a percentage */
  EMBER_UNIT_CHANGE, /* a signed share, shown from tenfold on as a factor */
  EMBER_UNIT_PERCENT,
  EMBER_UNIT_FPS,
  EMBER_UNIT_RATE, /* in the unit that its title names, to four digits */
  EMBER_N_UNITS
} EmberUnit;

/* Four significant digits: "12.35 ms". */
EmberText ember_format_time (gint64 ns);
/* Every digit: "12.345678 ms". */
EmberText ember_format_exact_time (gint64 ns);
EmberText ember_format_bytes (double bytes);
EmberText ember_format_count (gint64 count);
EmberText ember_format_share (gint64 part, gint64 whole);
/* For people to read; NAN is a dash. */
EmberText ember_format (double number, EmberUnit unit);
/* For programs to read: the shortest text that gives @number back. */
EmberText ember_format_real (double number);
/* Returns: what programs read for @unit, such as "ns"; NULL for a plain number */
const char *ember_unit_id (EmberUnit unit);

void ember_append_integer (GString *out, gint64 integer);
/* Appends @integer / 10^@decimals with that many decimals. */
void ember_append_fixed (GString *out, gint64 integer, int decimals);

/* Reads a decimal number, with any exponent, times 10^@scale, rounded to the nearest whole number.
 * No double is involved. Returns: the end of the number, or NULL if there is none or it is beyond EMBER_TIME_LIMIT */
const char *ember_parse_scaled (const char *text, int scale, gint64 *result);
/* Returns: the power of ten from a unit such as "ms" to nanoseconds, or -1 */
int ember_time_unit_scale (const char *unit);
/* Returns: the bytes in a unit such as "MiB" or "MB", the latter taken as powers of @kilo; 0 if it is none */
double ember_size_unit_bytes (const char *unit, double kilo);
/* Returns: the bytes a second in a unit such as "GB/s"; 0 if it is none */
double ember_rate_unit_bytes (const char *unit);
/* Reads "1.5ms" or "2 s". A bare number has the unit @default_scale, or is refused if that is -1. */
gboolean ember_parse_time (const char *text, int default_scale, gint64 *ns);
