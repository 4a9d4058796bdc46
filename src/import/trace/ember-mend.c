#include "import/trace/ember-mend.h"

#include "base/ember-error.h"

#include <glib/gi18n.h>

typedef enum
{
  IN_KEY,
  IN_OBJECT,
  IN_ARRAY
} Place;

typedef struct
{
  const EmberStretch *text;
  const char *at;
  GString *out;
  EmberNoteCounts repairs;
  EmberMendResult result;
  gboolean saw_end; /* more text might have changed a decision */
} Mender;

void
ember_count_note (EmberNoteCounts *self, EmberNoteKind kind, const EmberStretch *text, const char *at)
{
  if (self->of[kind].count++ == 0)
    self->of[kind].first_offset = text->offset + (guint64) (at - text->start);
}

void
ember_json_pad (GString *text)
{
  static const char padding[EMBER_JSON_PADDING];

  g_string_append_len (text, padding, sizeof padding);
  g_string_truncate (text, text->len - sizeof padding);
}

EmberGuess
ember_guess_event (EmberScanFunc scan, const EmberStretch *text, const char *p)
{
  EmberRawEvent event;
  gboolean is_valid = scan (p, NULL, &event) != NULL;

  if (ember_event_has (&event, EMBER_KEY_PH))
    return EMBER_GUESS_YES;
  return !is_valid && !text->is_last && ember_json_ran_out (event.stop, text->end) ? EMBER_GUESS_SHORT : EMBER_GUESS_NO;
}

static void
repair (Mender *self, EmberNoteKind kind, const char *at)
{
  ember_count_note (&self->repairs, kind, self->text, at);
}

static gboolean
give_up (Mender *self, EmberMendResult result)
{
  self->result = result;
  return FALSE;
}

static gboolean
is_end (Mender *self, const char *p)
{
  self->saw_end |= p >= self->text->end;
  return p >= self->text->end;
}

static const char *
look_past_space (Mender *self, const char *p)
{
  p = ember_json_skip_space (p);
  is_end (self, p);
  return p;
}

static const char *
find_unescaped_quote (Mender *self, const char *p)
{
  while (!is_end (self, p) && *p != '"')
    p += *p == '\\' && !is_end (self, p + 1) ? 2 : 1;
  return p;
}

/* Returns: whether `"key":` is at @p; if @must_be_known, a key of events */
static gboolean
is_key (Mender *self, const char *p, gboolean must_be_known)
{
  if (*p != '"')
    return is_end (self, p);

  const char *close = find_unescaped_quote (self, p + 1);
  if (is_end (self, close))
    return TRUE;

  const char *colon = look_past_space (self, close + 1);
  return is_end (self, colon)
         || (*colon == ':'
             && (!must_be_known || ember_json_find_key (ember_event_keys, p + 1, (gsize) (close - p - 1))));
}

static gboolean
follows_value (Mender *self, const char *p)
{
  p = look_past_space (self, p);
  return is_end (self, p) || *p == ',' || *p == '}' || *p == ']' || *p == '{';
}

/* Returns: whether what follows @quote is what would follow a string. @in_brackets: it seems to be amid source text. */
static gboolean
can_close (Mender *self, const char *quote, Place place, gboolean in_brackets)
{
  const char *next = look_past_space (self, quote + 1);

  if (is_end (self, next))
    return TRUE;
  if (place == IN_KEY)
    return *next == ':';
  if (*next == (place == IN_ARRAY ? ']' : '}'))
    return follows_value (self, next + 1);
  if (*next != ',')
    return place == IN_OBJECT && next > quote + 1 && is_key (self, next, in_brackets);

  while (*next == ',')
    next = look_past_space (self, next + 1);
  if (place == IN_ARRAY)
    return is_end (self, next) || g_ascii_isalnum (*next) || (*next && strchr ("\"[{]-", *next));
  return *next == '}' || is_key (self, next, in_brackets);
}

/* A string that runs into the next event has lost its end. */
static gboolean
starts_event (Mender *self, const char *p)
{
  EmberGuess guess = *p == '{' ? ember_guess_event (ember_json_scan_plain, self->text, p) : EMBER_GUESS_NO;

  self->saw_end |= guess == EMBER_GUESS_SHORT;
  return guess == EMBER_GUESS_YES;
}

/* Returns: the quote that closes the string at the cursor, or NULL */
static const char *
find_closing_quote (Mender *self, Place place)
{
  const char *first = self->at + 1, *p = find_unescaped_quote (self, first);
  int open_brackets = 0;

  if (p < self->text->end && can_close (self, p, place, FALSE))
    return p;

  /* A string cut short may hold escaped quotes that look like its end. */
  gboolean may_be_escaped = p < self->text->end;
  for (p = first; !is_end (self, p) && (gsize) (p - first) <= EMBER_MAX_TEXT_LENGTH; p++)
    {
      if (*p == '"' && (may_be_escaped || p[-1] != '\\') && can_close (self, p, place, open_brackets > 0))
        return p;
      if (starts_event (self, p))
        {
          give_up (self, EMBER_MEND_HOPELESS);
          return NULL;
        }
      open_brackets += (*p == '{' || *p == '(') - (*p == '}' || *p == ')');
    }
  give_up (self, (gsize) (p - first) > EMBER_MAX_TEXT_LENGTH ? EMBER_MEND_TOO_LONG : EMBER_MEND_SHORT);
  return NULL;
}

static gboolean
has_bad_escape (const char *p, const char *end)
{
  for (; p < end; p++)
    {
      if (*p != '\\')
        continue;
      if (++p == end || *p == '\0' || !strchr ("\"\\/bfnrtu", *p))
        return TRUE;
      for (int i = 1; *p == 'u' && i <= 4; i++)
        if (!g_ascii_isxdigit (p[i]))
          return TRUE;
    }
  return FALSE;
}

/* Returns: the repair that the character at @cursor took, or EMBER_N_NOTE_KINDS */
static EmberNoteKind
copy_character (const char **cursor, gboolean backslashes_are_raw, GString *out)
{
  const char *p = (*cursor)++;

  if (*p == '"' || (*p == '\\' && backslashes_are_raw))
    {
      g_string_append_c (g_string_append_c (out, '\\'), *p);
      return *p == '"' ? EMBER_NOTE_RAW_QUOTE : EMBER_NOTE_RAW_BACKSLASH;
    }
  if (*p == '\r' && p[1] == '\n')
    return EMBER_N_NOTE_KINDS;
  if ((guchar) *p < ' ')
    {
      g_string_append_printf (out, "\\u%04x", (guint) *p);
      return EMBER_NOTE_CONTROL_BYTE;
    }
  if ((guchar) *p >= 0x80 && (gint32) g_utf8_get_char_validated (p, 4) < 0)
    {
      g_string_append (out, "\xef\xbf\xbd");
      return EMBER_NOTE_BAD_UTF8;
    }
  *cursor = *p == '\\' ? p + 2 : g_utf8_next_char (p);
  for (; p < *cursor; p++)
    g_string_append_c (out, *p);
  return EMBER_N_NOTE_KINDS;
}

G_STATIC_ASSERT (EMBER_N_NOTE_KINDS < 64);

/* Each kind of repair counts once in a string. */
static void
write_string (Mender *self, const char *p, const char *end)
{
  gboolean backslashes_are_raw = has_bad_escape (p, end);
  guint64 noted = G_GUINT64_CONSTANT (1) << EMBER_N_NOTE_KINDS;

  g_string_append_c (self->out, '"');
  while (p < end)
    {
      const char *at = p;
      EmberNoteKind kind = copy_character (&p, backslashes_are_raw, self->out);

      if (!(noted >> kind & 1))
        repair (self, kind, at);
      noted |= G_GUINT64_CONSTANT (1) << kind;
    }
  g_string_append_c (self->out, '"');
}

static gboolean
mend_string (Mender *self, Place place)
{
  const char *close = find_closing_quote (self, place);

  if (!close)
    return FALSE;
  if ((gsize) (close - self->at - 1) > EMBER_MAX_TEXT_LENGTH)
    return give_up (self, EMBER_MEND_TOO_LONG);
  write_string (self, self->at + 1, close);
  self->at = close + 1;
  return TRUE;
}

/* As C, C++ and Python print them: inf, -nan, Infinity, -nan(ind), 1.#INF. */
static gboolean
is_not_a_number (const char *word, gsize length)
{
  static const char *const spellings[] = { "inf", "infinity", "nan", "nan(ind)", "nan(snan)" };
  gsize sign = *word == '-' || *word == '+';

  for (guint i = 0; i < G_N_ELEMENTS (spellings); i++)
    if (length - sign == strlen (spellings[i]) && g_ascii_strncasecmp (word + sign, spellings[i], length - sign) == 0)
      return TRUE;
  return strncmp (word + sign, "1.#", 3) == 0;
}

/* "1,5" has a decimal comma; "1,234,567" and "1,234.5" are grouped, and so is "1.234,5". */
static void
write_local_number (Mender *self, const char *word, const char *end)
{
  const char *last_comma = memrchr (word, ',', (gsize) (end - word));
  gboolean comma_is_decimal =
      !memchr (word, ',', (gsize) (last_comma - word)) && !memchr (last_comma, '.', (gsize) (end - last_comma));

  repair (self, comma_is_decimal ? EMBER_NOTE_DECIMAL_COMMA : EMBER_NOTE_PUNCTUATION, last_comma);
  for (const char *p = word; p < end; p++)
    if (*p != (comma_is_decimal ? '.' : ','))
      g_string_append_c (self->out, *p == ',' ? '.' : *p);
}

/* A number, a literal, or a word that has lost its quotes. */
static gboolean
mend_word (Mender *self, Place place)
{
  const char *word = self->at, *end = word, *stop;
  gboolean is_local = FALSE;
  EmberToken token;

  for (; !is_end (self, end) && ((guchar) *end > ' ' && !strchr ("\"{}[]", *end)); end++)
    {
      if (*end != ',')
        continue;
      if (place != IN_OBJECT || end == word || !g_ascii_isdigit (word[*word == '-']) || is_end (self, end + 1)
          || !g_ascii_isdigit (end[1]))
        break;
      is_local = TRUE;
    }
  if ((gsize) (end - word) > EMBER_MAX_TEXT_LENGTH)
    return give_up (self, EMBER_MEND_TOO_LONG);
  self->at = end;
  if (end == word || is_not_a_number (word, (gsize) (end - word)))
    {
      repair (self, end == word ? EMBER_NOTE_PUNCTUATION : EMBER_NOTE_NOT_A_NUMBER, word);
      g_string_append (self->out, "null");
    }
  else if (is_local)
    write_local_number (self, word, end);
  else if (ember_json_scan_value (word, &token, &stop) == end)
    g_string_append_len (self->out, word, end - word);
  else
    {
      repair (self, EMBER_NOTE_PUNCTUATION, word);
      write_string (self, word, end);
    }
  return TRUE;
}

static gboolean mend_value (Mender *self, Place place, guint depth);

static gboolean
mend_key (Mender *self)
{
  if (*self->at != '"')
    return give_up (self, EMBER_MEND_HOPELESS);

  if (!mend_string (self, IN_KEY))
    return FALSE;
  self->at = look_past_space (self, self->at);
  if (is_end (self, self->at))
    return give_up (self, EMBER_MEND_SHORT);
  g_string_append_c (self->out, ':');
  self->at = look_past_space (self, self->at + 1);
  return TRUE;
}

static gboolean
mend_container (Mender *self, guint depth)
{
  Place place = *self->at == '[' ? IN_ARRAY : IN_OBJECT;
  char closer = place == IN_ARRAY ? ']' : '}';

  if (depth > EMBER_MAX_JSON_DEPTH)
    return give_up (self, EMBER_MEND_TOO_DEEP);
  g_string_append_c (self->out, *self->at++);
  for (gboolean is_first = TRUE;; is_first = FALSE)
    {
      const char *gap = self->at = look_past_space (self, self->at);
      guint commas = 0;

      for (; *self->at == ','; commas++)
        self->at = look_past_space (self, self->at + 1);
      if (is_end (self, self->at))
        return give_up (self, EMBER_MEND_SHORT);
      if (commas != (is_first || *self->at == closer ? 0 : 1))
        repair (self, EMBER_NOTE_PUNCTUATION, gap);
      if (*self->at == closer)
        break;
      if (!is_first)
        g_string_append_c (self->out, ',');

      const char *member = self->at;
      if ((place == IN_OBJECT && !mend_key (self)) || !mend_value (self, place, depth))
        return FALSE;
      if (self->at == member)
        return give_up (self, EMBER_MEND_HOPELESS);
    }
  g_string_append_c (self->out, *self->at++);
  return TRUE;
}

static gboolean
mend_value (Mender *self, Place place, guint depth)
{
  if (self->out->len > EMBER_MAX_EVENT_LENGTH)
    return give_up (self, EMBER_MEND_TOO_LONG);
  if (*self->at == '[' || *self->at == '{')
    return mend_container (self, depth + 1);
  return *self->at == '"' ? mend_string (self, place) : mend_word (self, place);
}

EmberMendResult
ember_mend (const EmberStretch *text, const char **cursor, GString *out, EmberNoteCounts *repairs)
{
  Mender self = { .text = text, .at = *cursor, .out = g_string_truncate (out, 0), .result = EMBER_MEND_DONE };
  const char *stop;
  EmberToken token;

  mend_value (&self, IN_OBJECT, 0);
  if (self.saw_end && !text->is_last && self.result <= EMBER_MEND_HOPELESS)
    return EMBER_MEND_SHORT;
  if (self.result != EMBER_MEND_DONE)
    return self.result;
  ember_json_pad (out);
  if (ember_json_scan_value (out->str, &token, &stop) != out->str + out->len)
    return EMBER_MEND_HOPELESS;

  for (guint kind = 0; kind < EMBER_N_NOTE_KINDS; kind++)
    {
      if (repairs->of[kind].count == 0)
        repairs->of[kind].first_offset = self.repairs.of[kind].first_offset;
      repairs->of[kind].count += self.repairs.of[kind].count;
    }
  *cursor = self.at;
  return EMBER_MEND_DONE;
}

gboolean
ember_mend_check_limits (EmberMendResult result, GError **error)
{
  if (result == EMBER_MEND_TOO_DEEP)
    return ember_fail (error, EMBER_ERROR_LIMIT, _ ("Its JSON is nested more than 1,000 deep"));
  if (result == EMBER_MEND_TOO_LONG)
    return ember_fail (error, EMBER_ERROR_LIMIT, _ ("It holds a string of over 16 MiB or an event of over 128 MiB"));
  return TRUE;
}
