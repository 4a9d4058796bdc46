#include "query/ember-condition.h"

#include "base/ember-error.h"

#include <glib/gi18n.h>

#define OPERATOR_CHARACTERS "=!<>~"

/* The outcomes of a comparison that an operator accepts. */
enum
{
  LESS = 1 << 0,
  EQUAL = 1 << 1,
  GREATER = 1 << 2,
  UNEQUAL = LESS | GREATER,
};

typedef struct
{
  const char *text;
  guint accepts;
  gboolean is_glob;
} Operator;

/* The longer come first. */
static const Operator operators[] = {
  { "==", EQUAL }, { "!=", UNEQUAL }, { "<=", LESS | EQUAL }, { ">=", GREATER | EQUAL }, { "!~", UNEQUAL, TRUE },
  { "=", EQUAL },  { "<", LESS },     { ">", GREATER },       { "~", EQUAL, TRUE }
};

struct _EmberCondition
{
  const EmberField *field;
  const Operator *test;
  char *text;        /* NULL for null */
  EmberValue number; /* what the text means, if it is one */
};

static gboolean
is_ordering (const Operator *test)
{
  return test->accepts != EQUAL && test->accepts != UNEQUAL;
}

static gboolean
is_triple (const EmberField *field)
{
  return field == &ember_field_grid || field == &ember_field_block;
}

static EmberValue
parse_number (const char *text, EmberUnit unit)
{
  gint64 integer = 0;
  char *end = NULL;
  double number = g_ascii_strtod (text, &end);
  const char *suffix = end + strspn (end, " ");

  if (g_ascii_string_to_signed (text, 10, -G_MAXINT64, G_MAXINT64, &integer, NULL))
    return ember_integer (integer);
  if (end == text || !*suffix)
    return ember_real (end == text ? NAN : number);
  if (unit == EMBER_UNIT_NANOSECONDS || unit == EMBER_UNIT_INSTANT || unit == EMBER_UNIT_SECONDS)
    {
      if (!ember_parse_time (text, -1, &integer))
        return ember_text (NULL);
      return unit == EMBER_UNIT_SECONDS ? ember_real ((double) integer / 1e9) : ember_integer (integer);
    }

  double bytes = unit == EMBER_UNIT_BYTES_PER_SECOND ? ember_rate_unit_bytes (suffix)
                 : unit == EMBER_UNIT_BYTES          ? ember_size_unit_bytes (suffix, 1000)
                                                     : 0;
  return ember_real (bytes > 0 ? number * bytes : NAN);
}

/* Returns: (transfer full) (nullable): all values of a field that has few, each in lower case */
static GStrv
list_words (const EmberField *field)
{
  if (field != &ember_field_kind)
    return g_strdupv ((char **) field->words);

  GStrv kinds = g_new0 (char *, EMBER_N_KINDS + 1);
  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    kinds[kind] = g_strdup (ember_kind_name (kind));
  return kinds;
}

/* A misspelt word would match nothing, and a gate on nothing may pass. */
static gboolean
check_word (EmberCondition *self, GError **error)
{
  g_auto (GStrv) words = list_words (self->field);

  for (char *letter = self->text; words && *letter; letter++)
    *letter = g_ascii_tolower (*letter);
  if (!words || self->test->is_glob || g_strv_contains ((const char *const *) words, self->text))
    return TRUE;

  g_autofree char *valid = g_strjoinv (", ", words);
  return ember_fail (error, EMBER_ERROR_USAGE, _ ("%s is never “%s”; its values are: %s"), self->field->info.id,
                     self->text, valid);
}

static gboolean
check_value (EmberCondition *self, GError **error)
{
  const EmberField *field = self->field;
  gboolean is_text = field->info.sense == EMBER_SENSE_TEXT && !ember_field_is_argument (field);
  gboolean may_be_text = field->info.sense == EMBER_SENSE_TEXT || is_triple (field) || field == &ember_field_process;

  if (is_ordering (self->test) && (is_text || !self->text))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("%s compares numbers; use =, != or ~ for %s"), self->test->text,
                       self->text ? field->info.id : "null");
  if (!self->text)
    return TRUE;
  if (!is_text && !self->test->is_glob)
    self->number = parse_number (self->text, ember_field_is_argument (field) ? EMBER_UNIT_BYTES : field->info.unit);
  if (self->number.type == EMBER_VALUE_ABSENT && !self->test->is_glob && (is_ordering (self->test) || !may_be_text))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("“%s” is no number, or its unit does not fit %s"), self->text,
                       field->info.id);
  return check_word (self, error);
}

/* Sets @value to what follows the operator. Returns: (nullable) */
static const Operator *
find_operator (const char *text, char **name, const char **value)
{
  const char *at = text + strcspn (text, OPERATOR_CHARACTERS);

  for (guint i = 0; i < G_N_ELEMENTS (operators); i++)
    if (g_str_has_prefix (at, operators[i].text))
      {
        *name = g_strstrip (g_strndup (text, (gsize) (at - text)));
        *value = at + strlen (operators[i].text);
        return &operators[i];
      }
  return NULL;
}

gboolean
ember_text_is_condition (const char *text)
{
  g_autofree char *name = NULL;
  const char *value;

  return find_operator (text, &name, &value) && ember_field_parse (name, EMBER_FIELDS_OF_ROWS, NULL);
}

/* Within double quotes, spaces and "null" are text, and a quote is written twice. Returns: (transfer full) (nullable)
 */
static char *
unquote (const char *written)
{
  g_autofree char *text = g_strstrip (g_utf8_make_valid (written, -1));
  gsize length = strlen (text);

  if (length < 2 || text[0] != '"' || text[length - 1] != '"')
    return g_ascii_strcasecmp (text, "null") == 0 ? NULL : g_steal_pointer (&text);

  GString *inner = g_string_new_len (text + 1, (gssize) length - 2);
  g_string_replace (inner, "\"\"", "\"", 0);
  return g_string_free (inner, FALSE);
}

EmberCondition *
ember_condition_parse (const char *text, GError **error)
{
  g_autoptr (EmberCondition) self = g_atomic_rc_box_new0 (EmberCondition);
  g_autofree char *name = NULL;
  const char *value = NULL;

  self->test = find_operator (text, &name, &value);
  if (!self->test || !value[strspn (value, " \t")])
    {
      ember_fail (error, EMBER_ERROR_USAGE,
                  _ ("“%s” is no condition; write a field, one of = != < <= > >= ~, and a value, as in duration>1ms"),
                  text);
      return NULL;
    }
  self->field = ember_field_parse (name, EMBER_FIELDS_OF_ROWS, NULL);
  if (self->field && self->field->scope == EMBER_SCOPE_ROW)
    {
      ember_fail (error, EMBER_ERROR_USAGE,
                  _ ("A condition chooses events, and only rows have %s; an event has a duration"),
                  self->field->info.id);
      return NULL;
    }
  self->field = ember_field_parse (name, EMBER_FIELDS_OF_EVENTS, error);
  self->text = unquote (value);
  return self->field && check_value (self, error) ? g_steal_pointer (&self) : NULL;
}

EmberCondition *
ember_condition_ref (EmberCondition *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer self)
{
  g_free (((EmberCondition *) self)->text);
}

void
ember_condition_unref (EmberCondition *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

const EmberField *
ember_condition_get_field (const EmberCondition *self)
{
  return self->field;
}

/* Returns: (transfer full): as JSON has it, but text is bare */
static char *
spell_value (EmberValue value)
{
  switch (value.type)
    {
    case EMBER_VALUE_TEXT:
      return g_strdup (value.text);
    case EMBER_VALUE_INTEGER:
      return g_strdup_printf ("%" G_GINT64_FORMAT, value.integer);
    case EMBER_VALUE_REAL:
      return g_strdup (ember_format_real (value.real).text);
    case EMBER_VALUE_TRIPLE:
      return g_strdup_printf ("[%u, %u, %u]", value.triple[0], value.triple[1], value.triple[2]);
    case EMBER_VALUE_FLAG:
      return g_strdup (value.integer ? "true" : "false");
    default:
      return g_strdup ("null");
    }
}

static char *
drop_spaces (char *text)
{
  char *end = text;

  for (const char *at = text; *at; at++)
    if (*at != ' ')
      *end++ = *at;
  *end = '\0';
  return text;
}

/* A list matches however it is spaced, and a grid also as "128x1x1". */
static gboolean
matches_text (const EmberCondition *self, EmberValue value)
{
  g_autofree char *text = spell_value (value), *wanted = g_strdup (self->text);

  if (value.type == EMBER_VALUE_TRIPLE)
    {
      g_autoptr (GString) plain = g_string_new (wanted);

      g_string_replace (plain, "×", "x", 0);
      g_free (wanted);
      wanted = drop_spaces (g_strdelimit (g_strdelimit (g_strdup (plain->str), "x", ','), "[]()", ' '));
      drop_spaces (g_strdelimit (text, "[]", ' '));
    }
  else if (*text == '[' && self->field != &ember_field_name && self->field != &ember_field_short_name)
    {
      drop_spaces (text);
      drop_spaces (wanted);
    }
  return self->test->is_glob ? g_pattern_match_simple (wanted, text) : g_str_equal (wanted, text);
}

gboolean
ember_condition_holds (const EmberCondition *self, EmberValue value)
{
  guint accepts = self->test->accepts;

  if (!self->text || value.type == EMBER_VALUE_ABSENT)
    return accepts == (!self->text && value.type == EMBER_VALUE_ABSENT ? EQUAL : UNEQUAL);

  /* A number too large for 64 bits is text, and compares exactly as that. */
  gboolean is_exact_text = value.type == EMBER_VALUE_TEXT && !is_ordering (self->test);
  EmberValue number = value.type == EMBER_VALUE_INTEGER ? value : ember_real (ember_value_read_number (value));
  if (self->number.type == EMBER_VALUE_ABSENT || number.type == EMBER_VALUE_ABSENT || is_exact_text)
    return accepts == (matches_text (self, value) ? EQUAL : UNEQUAL);

  int order = ember_value_compare (number, self->number);
  return (accepts & (order < 0 ? LESS : order > 0 ? GREATER : EQUAL)) != 0;
}

guint
ember_condition_get_named_kinds (const EmberCondition *self)
{
  gboolean names_one =
      self->field == &ember_field_kind && self->text && self->test->accepts == EQUAL && !self->test->is_glob;

  return names_one ? EMBER_KINDS (ember_kind_from_name (self->text)) : 0;
}

char *
ember_condition_spell (const EmberField *field, EmberValue value)
{
  g_autofree char *text = spell_value (value);
  g_autofree char *read_back = unquote (text);
  gboolean needs_quotes = value.type == EMBER_VALUE_TEXT
                          && (g_strcmp0 (text, read_back) != 0 || !*text || *text == '=' || strpbrk (text, ";\""));
  g_autoptr (GString) quoted = g_string_new (text);

  g_string_replace (quoted, "\"", "\"\"", 0);
  return needs_quotes ? g_strdup_printf ("%s=\"%s\"", field->info.id, quoted->str)
                      : g_strdup_printf ("%s=%s", field->info.id, text);
}

GStrv
ember_conditions_split (const char *text)
{
  g_autoptr (GStrvBuilder) parts = g_strv_builder_new ();
  gboolean is_quoted = FALSE;

  for (const char *start = text, *at = text;; at++)
    {
      is_quoted ^= *at == '"';
      if (*at && (*at != ';' || is_quoted))
        continue;

      g_autofree char *part = g_strstrip (g_strndup (start, (gsize) (at - start)));
      if (*part)
        g_strv_builder_add (parts, part);
      if (!*at)
        return g_strv_builder_end (parts);
      start = at + 1;
    }
}
