#include "base/ember-value.h"

#include <math.h>

EmberValue
ember_integer (gint64 integer)
{
  return (EmberValue){ integer == EMBER_ABSENT ? EMBER_VALUE_ABSENT : EMBER_VALUE_INTEGER, .integer = integer };
}

EmberValue
ember_real (double real)
{
  return (EmberValue){ isfinite (real) ? EMBER_VALUE_REAL : EMBER_VALUE_ABSENT, .real = real };
}

EmberValue
ember_text (const char *text)
{
  return (EmberValue){ text ? EMBER_VALUE_TEXT : EMBER_VALUE_ABSENT, .text = text };
}

EmberValue
ember_flag (gboolean flag)
{
  return (EmberValue){ EMBER_VALUE_FLAG, .integer = flag != FALSE };
}

EmberValue
ember_triple (const guint32 *triple)
{
  return (EmberValue){ triple[0] ? EMBER_VALUE_TRIPLE : EMBER_VALUE_ABSENT, .triple = triple };
}

double
ember_value_to_double (EmberValue value)
{
  switch (value.type)
    {
    case EMBER_VALUE_INTEGER:
    case EMBER_VALUE_FLAG:
      return (double) value.integer;
    case EMBER_VALUE_REAL:
      return value.real;
    case EMBER_VALUE_TRIPLE:
      return (double) value.triple[0] * value.triple[1] * value.triple[2];
    default:
      return NAN;
    }
}

double
ember_value_read_number (EmberValue value)
{
  if (value.type != EMBER_VALUE_TEXT)
    return ember_value_to_double (value);

  char *end;
  double number = g_ascii_strtod (value.text, &end);
  return end > value.text && !*end && isfinite (number) ? number : NAN;
}

int
ember_value_compare (EmberValue a, EmberValue b)
{
  gboolean are_numbers = MIN (a.type, b.type) == EMBER_VALUE_INTEGER && MAX (a.type, b.type) == EMBER_VALUE_REAL;

  if (are_numbers)
    return EMBER_COMPARE (ember_value_to_double (a), ember_value_to_double (b));
  if (a.type != b.type || a.type == EMBER_VALUE_ABSENT)
    return EMBER_COMPARE (a.type, b.type);
  if (a.type == EMBER_VALUE_TEXT)
    return a.text == b.text ? 0 : strcmp (a.text, b.text);
  if (a.type == EMBER_VALUE_INTEGER)
    return EMBER_COMPARE (a.integer, b.integer);
  return EMBER_COMPARE (ember_value_to_double (a), ember_value_to_double (b));
}

int
ember_value_order (EmberValue a, EmberValue b, gboolean descends)
{
  int order = ember_value_compare (a, b);

  return descends || a.type == EMBER_VALUE_ABSENT || b.type == EMBER_VALUE_ABSENT ? -order : order;
}

gint64
ember_round (double real)
{
  return fabs (real) <= (double) EMBER_TIME_LIMIT ? llround (real) : EMBER_ABSENT;
}
