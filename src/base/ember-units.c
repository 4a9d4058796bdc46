#include "base/ember-units.h"

#include <math.h>

static const EmberText dash = { "–" };
static const char *const time_units[] = { "ns", "µs", "ms", "s" };

static EmberText
with_decimals (const char *sign, double number, int decimals, const char *suffix)
{
  const char format[] = { '%', '.', (char) ('0' + decimals), 'f', '\0' };
  char digits[24];
  EmberText result;

  g_ascii_formatd (digits, sizeof digits, fabs (number) < 1e15 ? format : "%.3e", number);
  /* What rounds to zero has no sign. */
  gboolean is_zero = !digits[strspn (digits, "-0.")];
  g_snprintf (result.text, sizeof result.text, "%s%s%s", is_zero ? "" : sign, digits + (is_zero && *digits == '-'),
              suffix);
  return result;
}

static int
decimals_for_four_digits (double number)
{
  number = fabs (number);
  return number < 9.9995 ? 3 : number < 99.995 ? 2 : number < 999.95 ? 1 : 0;
}

static EmberText
format_time (const char *sign, double ns)
{
  char suffix[8];
  int unit = 0;

  for (; unit < 3 && fabs (ns) >= (unit ? 999.95 : 999.5); unit++)
    ns /= 1000;
  g_snprintf (suffix, sizeof suffix, " %s", time_units[unit]);
  return with_decimals (sign, ns, unit ? decimals_for_four_digits (ns) : 0, suffix);
}

EmberText
ember_format_time (gint64 ns)
{
  return ember_format (ember_to_double (ns), EMBER_UNIT_NANOSECONDS);
}

static void
trim_zeros (char *digits)
{
  if (!strchr (digits, '.') || strchr (digits, 'e'))
    return;

  char *last = digits + strlen (digits) - 1;
  while (*last == '0')
    *last-- = '\0';
  if (*last == '.')
    *last = '\0';
}

EmberText
ember_format_exact_time (gint64 ns)
{
  g_autoptr (GString) digits = g_string_new (NULL);
  EmberText result;
  int unit = 0;

  if (ns == EMBER_ABSENT)
    return dash;
  for (gint64 rest = ABS (ns); unit < 3 && rest >= 1000; rest /= 1000)
    unit++;
  ember_append_fixed (digits, ns, unit * 3);
  trim_zeros (digits->str);
  g_snprintf (result.text, sizeof result.text, "%s %s", digits->str, time_units[unit]);
  return result;
}

EmberText
ember_format_bytes (double bytes)
{
  static const char *const units[] = { " B", " KiB", " MiB", " GiB", " TiB", " PiB" };
  guint unit = 0;

  for (; unit + 1 < G_N_ELEMENTS (units) && fabs (bytes) >= 1024; unit++)
    bytes /= 1024;
  return with_decimals ("", bytes, unit ? 2 : 0, units[unit]);
}

EmberText
ember_format_count (gint64 count)
{
  EmberText result;

  g_snprintf (result.text, sizeof result.text, "%" G_GINT64_FORMAT, count);
  return result;
}

static EmberText
format_plain (double number)
{
  EmberText result = with_decimals ("", number, fabs (number) < 1 ? 6 : 3, "");

  trim_zeros (result.text);
  return result;
}

/* From tenfold on, a factor to three digits is easier to read than a percentage. */
static EmberText
format_change (double change)
{
  double factor = 1 + change;
  if (factor < 10)
    return with_decimals (change > 0 ? "+" : "", change * 100, 1, "%");

  double step = pow (10, floor (log10 (factor)) - 2);
  return with_decimals ("×", round (factor / step) * step, factor < 99.95, "");
}

EmberText
ember_format (double number, EmberUnit unit)
{
  EmberText result;

  if (!isfinite (number))
    return dash;
  switch (unit)
    {
    case EMBER_UNIT_NANOSECONDS:
      return format_time ("", number);
    case EMBER_UNIT_NANOSECONDS_CHANGE:
      return format_time (number > 0 ? "+" : "", number);
    case EMBER_UNIT_INSTANT:
      return ember_format_exact_time (ember_round (number));
    case EMBER_UNIT_MILLISECONDS:
      return with_decimals ("", number, 2, " ms");
    case EMBER_UNIT_SECONDS:
      return format_time ("", number * 1e9);
    case EMBER_UNIT_BYTES:
      return ember_format_bytes (number);
    case EMBER_UNIT_BYTES_PER_SECOND:
      result = ember_format_bytes (number);
      g_strlcat (result.text, "/s", sizeof result.text);
      return result;
    case EMBER_UNIT_SHARE:
      return with_decimals ("", number * 100, 1, "%");
    case EMBER_UNIT_CHANGE:
      return format_change (number);
    case EMBER_UNIT_PERCENT:
      return with_decimals ("", number, 2, "%");
    case EMBER_UNIT_RATE:
      return with_decimals ("", number, decimals_for_four_digits (number), "");
    case EMBER_UNIT_FPS:
      return with_decimals ("", number, 1, " FPS");
    default:
      return format_plain (number);
    }
}

EmberText
ember_format_share (gint64 part, gint64 whole)
{
  return ember_format ((double) part / (double) MAX (whole, 1), EMBER_UNIT_SHARE);
}

const char *
ember_unit_id (EmberUnit unit)
{
  static const char *const ids[EMBER_N_UNITS] = {
    [EMBER_UNIT_NANOSECONDS] = "ns", [EMBER_UNIT_MILLISECONDS] = "ms",
    [EMBER_UNIT_BYTES] = "B",        [EMBER_UNIT_BYTES_PER_SECOND] = "B/s",
    [EMBER_UNIT_SHARE] = "ratio",    [EMBER_UNIT_CHANGE] = "ratio",
    [EMBER_UNIT_PERCENT] = "%",      [EMBER_UNIT_FPS] = "fps"
  };

  return ids[unit];
}

EmberText
ember_format_real (double number)
{
  static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
  EmberText result;

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strtod (g_ascii_formatd (result.text, sizeof result.text, formats[i], number), NULL) == number)
      break;
  return result;
}

void
ember_append_fixed (GString *out, gint64 integer, int decimals)
{
  char digits[48];
  char *first = digits + sizeof digits;
  guint64 rest = integer < 0 ? -(guint64) integer : (guint64) integer;

  for (int place = 0; rest > 0 || place <= decimals; place++, rest /= 10)
    {
      if (place == decimals && place > 0)
        *--first = '.';
      *--first = (char) ('0' + rest % 10);
    }
  if (integer < 0)
    *--first = '-';
  g_string_append_len (out, first, digits + sizeof digits - first);
}

void
ember_append_integer (GString *out, gint64 integer)
{
  ember_append_fixed (out, integer, 0);
}

static inline gboolean
is_digit (char c)
{
  return c >= '0' && c <= '9';
}

static const char *
parse_exponent (const char *text, int *exponent)
{
  if (*text != 'e' && *text != 'E')
    return text;

  const char *digit = text + 1 + (text[1] == '-' || text[1] == '+');
  if (!is_digit (*digit))
    return text;
  for (; is_digit (*digit); digit++)
    *exponent = MIN (*exponent * 10 + (*digit - '0'), 100000000);
  if (text[1] == '-')
    *exponent = -*exponent;
  return digit;
}

const char *
ember_parse_scaled (const char *text, int scale, gint64 *result)
{
  const char *first = text + (*text == '-' || *text == '+');
  const char *last = first;
  gint64 number = 0;
  int exponent = 0;

  while (is_digit (*last))
    last++;
  gint64 whole_digits = last - first;
  if (*last == '.' && is_digit (last[1]))
    for (last++; is_digit (*last);)
      last++;
  if (last == first)
    return NULL;

  const char *end = parse_exponent (last, &exponent);
  const char *digit = first;
  for (whole_digits += scale + exponent; whole_digits > 0 && (digit < last || number > 0); whole_digits--)
    {
      if (number > EMBER_TIME_LIMIT / 10)
        return NULL;
      digit += digit < last && *digit == '.';
      number = number * 10 + (digit < last ? *digit++ - '0' : 0);
    }
  digit += digit < last && *digit == '.';
  number += whole_digits == 0 && digit < last && *digit >= '5';
  *result = *text == '-' ? -number : number;
  return end;
}

int
ember_time_unit_scale (const char *unit)
{
  for (int i = 0; i < 4; i++)
    if (g_ascii_strcasecmp (unit, time_units[i]) == 0)
      return i * 3;
  return g_ascii_strcasecmp (unit, "us") == 0 || g_str_equal (unit, "μs") ? 3 : -1;
}

double
ember_size_unit_bytes (const char *unit, double kilo)
{
  static const char prefixes[] = "KMGT";
  const char *prefix = *unit ? strchr (prefixes, g_ascii_toupper (*unit)) : NULL;
  double bytes = 1;

  if (prefix)
    {
      gboolean binary = g_ascii_tolower (unit[1]) == 'i';

      for (const char *step = prefixes; step <= prefix; step++)
        bytes *= binary ? 1024 : kilo;
      unit += 1 + binary;
    }
  return g_ascii_tolower (unit[0]) == 'b' && !unit[1] ? bytes : 0;
}

gboolean
ember_parse_time (const char *text, int default_scale, gint64 *ns)
{
  const char *unit = text + strlen (text);

  while (unit > text && !is_digit (unit[-1]) && unit[-1] != ' ')
    unit--;

  int scale = *unit ? ember_time_unit_scale (unit) : default_scale;
  const char *end = scale < 0 ? NULL : ember_parse_scaled (text, scale, ns);
  while (end && *end == ' ')
    end++;
  return end == unit;
}

double
ember_rate_unit_bytes (const char *unit)
{
  g_autofree char *size = g_ascii_strdown (unit, -1);

  if (!g_str_has_suffix (size, "/s"))
    return 0;
  size[strlen (size) - 2] = '\0';
  return ember_size_unit_bytes (size, 1000);
}
