#include "import/ember-decimals.h"

#define DIGITS "0123456789"

static const char *
skip_number (const char *text)
{
  text += *text == '-';
  while (g_ascii_isdigit (*text) || *text == '.' || *text == ',')
    text++;
  return text;
}

guint
ember_count_decimals (const char *text)
{
  const char *end = skip_number (text), *at = end;

  while (at > text && g_ascii_isdigit (at[-1]))
    at--;
  return at > text && at[-1] != '-' ? (guint) (end - at) : 0;
}

void
ember_decimals_learn (EmberDecimals *self, const char *text)
{
  if (!g_ascii_isdigit (text[*text == '-']))
    return;

  guint decimals = ember_count_decimals (text);
  self->vary |= self->n_numbers > 0 && decimals != self->decimals;
  self->decimals = decimals;
  self->n_numbers++;
}

gboolean
ember_decimals_are_missing (const EmberDecimals *self, const char *text, guint enough)
{
  const char *end = skip_number (text);

  if (*end || !g_ascii_isdigit (text[*text == '-']))
    return FALSE;
  return !g_ascii_isdigit (end[-1])
         || (self->n_numbers >= enough && !self->vary && ember_count_decimals (text) < self->decimals);
}

gsize
ember_measure_digit_gap (const char *at)
{
  gsize length = *at == ' ' || *at == '\'' ? 1 : g_str_has_prefix (at, "\xe2\x80\xaf") ? 3 : 0;

  return length && strspn (at + length, DIGITS) == 3 ? length : 0;
}

char
ember_find_decimal_mark (const char *text)
{
  const char *digits = text + (*text == '-');
  gsize lead = strspn (digits, DIGITS);
  const char *mark = digits + lead;

  if (lead == 0)
    return 0;
  while (ember_measure_digit_gap (mark))
    mark += ember_measure_digit_gap (mark) + 3;
  if (*mark != '.' && *mark != ',')
    return 0;

  const char *after = mark + 1 + strspn (mark + 1, DIGITS);
  if ((*after == '.' || *after == ',') && g_ascii_isdigit (after[1]) && (after - mark == 3 || after - mark == 4))
    return *mark == '.' ? ',' : '.';
  if (after - mark != 4 || mark - digits > 3 || *digits == '0' || g_ascii_tolower (*after) == 'e')
    return *mark;
  return '?';
}
