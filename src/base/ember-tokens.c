#include "base/ember-token-scan.h"
#include "base/ember-units.h"

/* Names are C strings, so a NUL is kept as its picture. */
enum
{
  PICTURE_OF_NUL = 0x2400,
  REPLACEMENT_CHARACTER = 0xfffd
};

const char *
ember_json_skip_space (const char *text)
{
  return skip_space (text);
}

const char *
ember_json_scan_value (const char *text, EmberToken *value, const char **stop)
{
  return scan_value (text, 0, value, stop);
}

gboolean
ember_json_next (const char **cursor, EmberToken *key, EmberToken *value)
{
  const char *p = *cursor, *stop;

  if (*p != ',' && *p != (key ? '{' : '['))
    return FALSE;
  p = skip_space (p + 1);
  if ((key && !(p = scan_key (p, key, &stop))) || !(p = scan_value (p, 0, value, &stop)))
    return FALSE;
  *cursor = skip_space (p);
  return TRUE;
}

gboolean
ember_json_find_member (const EmberToken *object, const char *name, EmberToken *value)
{
  const char *cursor = object->text;

  for (EmberToken key; object->type == EMBER_TOKEN_OTHER && ember_json_next (&cursor, &key, value);)
    if (ember_token_is (&key, name))
      return TRUE;
  return FALSE;
}

static gunichar
read_code_unit (const char *escape)
{
  gunichar unit = 0;

  for (guint i = 2; i < 6; i++)
    unit = unit * 16 + (gunichar) g_ascii_xdigit_value (escape[i]);
  return unit;
}

static const char *
append_escape (const char *p, GString *out)
{
  static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";

  if (p[1] != 'u')
    {
      const char *letter = strchr (letters, p[1]);

      g_string_append_c (out, letter ? meanings[letter - letters] : p[1]);
      return p + 2;
    }

  gunichar code = read_code_unit (p);
  p += 6;
  if ((code & 0xfc00) == 0xd800 && p[0] == '\\' && p[1] == 'u' && (read_code_unit (p) & 0xfc00) == 0xdc00)
    {
      code = 0x10000 + ((code & 0x3ff) << 10 | (read_code_unit (p) & 0x3ff));
      p += 6;
    }
  if (code == 0)
    code = PICTURE_OF_NUL;
  g_string_append_unichar (out, g_unichar_validate (code) ? code : REPLACEMENT_CHARACTER);
  return p;
}

void
ember_token_append (const EmberToken *token, GString *out)
{
  const char *p = token->text, *end = p + token->length, *escape;

  while (token->type == EMBER_TOKEN_ESCAPED_STRING && (escape = memchr (p, '\\', (gsize) (end - p))))
    {
      g_string_append_len (out, p, escape - p);
      p = append_escape (escape, out);
    }
  g_string_append_len (out, p, end - p);
}

gboolean
ember_token_is (const EmberToken *token, const char *text)
{
  return token->length == strlen (text) && memcmp (token->text, text, token->length) == 0;
}

/* Converts one to eight digits at once. */
HOT guint64
read_digits (const char *p, guint count)
{
  guint64 word = (ember_load_word (p, 8) & EMBER_EACH_BYTE (0x0f)) << (8 - count) * 8;

  word = (word * 10 + (word >> 8)) & G_GUINT64_CONSTANT (0x00ff00ff00ff00ff);
  word = (word * 100 + (word >> 16)) & G_GUINT64_CONSTANT (0x0000ffff0000ffff);
  return (word * 10000 + (word >> 32)) & G_MAXUINT32;
}

/* Returns: @count decimals as thousandths, rounded to the nearest */
HOT guint64
read_thousandths (const char *p, guint count)
{
  static const guint factors[] = { 0, 1000, 100, 10, 1 };

  count = MIN (count, 4);
  return (read_digits (p, count) * factors[count] + 5) / 10;
}

/* The usual forms: up to sixteen digits, and for microseconds any decimals. */
HOT gboolean
read_plain_number (const EmberToken *token, int scale, gint64 *number)
{
  const char *p = token->text;
  guint whole = (guint) (skip_digits (p) - p);
  gboolean has_decimals =
      scale == 3 && token->length > whole + 1 && p[whole] == '.' && skip_digits (p + whole + 1) == p + token->length;

  if (whole == 0 || whole > 16 || (token->length != whole && !has_decimals) || (scale != 0 && scale != 3))
    return FALSE;

  guint64 value =
      whole > 8 ? read_digits (p, whole - 8) * 100000000 + read_digits (p + whole - 8, 8) : read_digits (p, whole);
  if (scale == 3)
    value = value * 1000 + (has_decimals ? read_thousandths (p + whole + 1, token->length - whole - 1) : 0);
  *number = (gint64) value;
  return value <= EMBER_TIME_LIMIT;
}

gint64
ember_token_to_scaled (const EmberToken *token, int scale)
{
  gint64 number;

  if (read_plain_number (token, scale, &number)
      || ember_parse_scaled (token->text, scale, &number) == token->text + token->length)
    return number;
  return EMBER_ABSENT;
}
