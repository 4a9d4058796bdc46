/* Optional, typed values: the currency of tables and rules. */
#pragma once

#include <glib.h>
#include <math.h>

/* A whole number that the file does not give. Absent is never zero. */
#define EMBER_ABSENT G_MININT64
/* No index, no id. */
#define EMBER_NONE G_MAXUINT32

#define EMBER_MICROSECOND G_GINT64_CONSTANT (1000)
#define EMBER_MILLISECOND G_GINT64_CONSTANT (1000000)
#define EMBER_SECOND G_GINT64_CONSTANT (1000000000)
/* About 127 years. Times stay within it, so that the difference of any two fits 64 bits. */
#define EMBER_TIME_LIMIT G_GINT64_CONSTANT (4000000000000000000)

#define EMBER_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef enum
{
  EMBER_VALUE_ABSENT,
  EMBER_VALUE_INTEGER,
  EMBER_VALUE_REAL,
  EMBER_VALUE_TEXT,
  EMBER_VALUE_TRIPLE,
  EMBER_VALUE_FLAG
} EmberValueType;

typedef struct
{
  EmberValueType type;
  union
  {
    gint64 integer; /* and the flag */
    double real;
    const char *text;      /* borrowed */
    const guint32 *triple; /* borrowed: x, y, z */
  };
} EmberValue;

/* Each of these gives an absent value for EMBER_ABSENT, a number that is not finite, or NULL. */
EmberValue ember_integer (gint64 integer);
EmberValue ember_real (double real);
EmberValue ember_text (const char *text);
EmberValue ember_flag (gboolean flag);
/* Absent if its x is zero. */
EmberValue ember_triple (const guint32 *triple);

/* Returns: NAN for what is no number */
double ember_value_to_double (EmberValue value);
/* The same, but text that is a number and nothing else counts too. */
double ember_value_read_number (EmberValue value);
/* Orders two values of one field; absent ones come first. */
int ember_value_compare (EmberValue a, EmberValue b);
/* The order of rows: those with no value come last either way. */
int ember_value_order (EmberValue a, EmberValue b, gboolean descends);

/* Adds optional numbers: absent only if both are. Saturates, since a damaged file can hold anything. */
static inline gint64
ember_add (gint64 a, gint64 b)
{
  gint64 sum;

  if (a == EMBER_ABSENT || b == EMBER_ABSENT)
    return a == EMBER_ABSENT ? b : a;
  return __builtin_add_overflow (a, b, &sum) ? G_MAXINT64 : sum;
}

static inline double
ember_to_double (gint64 number)
{
  return number == EMBER_ABSENT ? NAN : (double) number;
}

static inline gint64
ember_or_zero (gint64 number)
{
  return number == EMBER_ABSENT ? 0 : number;
}

/* Returns: the nearest whole number, or EMBER_ABSENT if @real is not within EMBER_TIME_LIMIT */
gint64 ember_round (double real);
