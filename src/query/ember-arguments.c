#include "query/ember-arguments.h"

struct _EmberArguments
{
  const EmberProfile *profile;
  EmberArgsReader *reader;
  GString *text;
};

EmberArguments *
ember_arguments_new (const EmberProfile *profile)
{
  const EmberArguments self = { profile, ember_args_reader_new (profile->args), g_string_new (NULL) };

  return g_memdup2 (&self, sizeof self);
}

void
ember_arguments_free (EmberArguments *self)
{
  ember_args_reader_free (self->reader);
  g_string_free (self->text, TRUE);
  g_free (self);
}

/* How well a key answers to the start of a path. */
typedef enum
{
  FIT_NONE,
  FIT_PREFIX_IN_OTHER_CASE,
  FIT_WHOLE_IN_OTHER_CASE,
  FIT_PREFIX,
  FIT_WHOLE,
} Fit;

static inline Fit
fit_text (const char *key, gsize length, const char *path, gsize path_length)
{
  gboolean is_whole = length == path_length;

  if (length > path_length || (!is_whole && path[length] != '.'))
    return FIT_NONE;
  if (memcmp (key, path, length) == 0)
    return is_whole ? FIT_WHOLE : FIT_PREFIX;
  if (g_ascii_strncasecmp (key, path, length) == 0)
    return is_whole ? FIT_WHOLE_IN_OTHER_CASE : FIT_PREFIX_IN_OTHER_CASE;
  return FIT_NONE;
}

/* Sets @length to that of the key with its escapes resolved. */
static inline Fit
fit_key (const EmberToken *key, const char *path, gsize path_length, gsize *length)
{
  *length = key->length;
  if (G_LIKELY (key->type == EMBER_TOKEN_STRING))
    return fit_text (key->text, key->length, path, path_length);

  g_autoptr (GString) resolved = g_string_new (NULL);
  ember_token_append (key, resolved);
  *length = resolved->len;
  return fit_text (resolved->str, resolved->len, path, path_length);
}

/* Each of these returns: (nullable): what is left of @path. Of two equal keys the later holds, as in any JSON. */
static const char *
enter_object (const char *cursor, const char *path, EmberToken *found)
{
  gsize path_length = strlen (path), length;
  const char *rest = NULL;
  Fit best = FIT_NONE;

  for (EmberToken key, value; ember_json_next (&cursor, &key, &value);)
    {
      Fit fit = fit_key (&key, path, path_length, &length);

      if (fit == FIT_NONE || fit < best)
        continue;
      best = fit;
      *found = value;
      rest = path + length;
      if (fit == FIT_WHOLE && !strstr (cursor, path))
        break;
    }
  return rest;
}

static const char *
enter_list (const char *cursor, const char *path, EmberToken *found)
{
  char *rest;
  guint64 index = g_ascii_strtoull (path, &rest, 10);

  if (!g_ascii_isdigit (*path) || (*rest && *rest != '.'))
    return NULL;
  while (ember_json_next (&cursor, NULL, found))
    if (index-- == 0)
      return rest;
  return NULL;
}

gboolean
ember_find_argument (const char *json, const char *path, EmberToken *value)
{
  const char *rest = json ? enter_object (json, path, value) : NULL;

  while (rest && *rest)
    {
      if (value->type != EMBER_TOKEN_OTHER)
        return FALSE;
      rest =
          *value->text == '{' ? enter_object (value->text, rest + 1, value) : enter_list (value->text, rest + 1, value);
    }
  return rest != NULL;
}

/* With a space after each comma and colon and no other, so that equal values are equal text. */
static void
append_tidy_json (const EmberToken *token, GString *text)
{
  gboolean is_quoted = FALSE;

  for (const char *at = token->text; at < token->text + token->length; at++)
    {
      if (!is_quoted && g_ascii_isspace (*at))
        continue;
      g_string_append_c (text, *at);
      if (*at == '\\')
        g_string_append_c (text, *++at);
      else if (*at == '"')
        is_quoted = !is_quoted;
      else if (!is_quoted && (*at == ',' || *at == ':'))
        g_string_append_c (text, ' ');
    }
}

EmberValue
ember_token_to_value (const EmberToken *token, GString *text)
{
  gint64 integer;

  g_string_truncate (text, 0);
  if (token->type != EMBER_TOKEN_OTHER)
    ember_token_append (token, text);
  else if (*token->text == '[' || *token->text == '{')
    append_tidy_json (token, text);
  else
    return *token->text == 'n' ? ember_text (NULL) : ember_flag (*token->text == 't');
  if (token->type != EMBER_TOKEN_NUMBER)
    return ember_text (text->str);
  if (g_ascii_string_to_signed (text->str, 10, -G_MAXINT64, G_MAXINT64, &integer, NULL))
    return ember_integer (integer);
  /* An address or a hash of 64 bits would lose its last digits as a real number. */
  return strpbrk (text->str, ".eE") ? ember_real (g_ascii_strtod (text->str, NULL)) : ember_text (text->str);
}

EmberValue
ember_arguments_get (EmberArguments *self, const EmberSlice *slice, const char *path)
{
  guint32 end_args = self->profile->details[slice->detail].end_args;
  EmberToken token;

  if (ember_find_argument (ember_args_reader_get (self->reader, end_args), path, &token)
      || ember_find_argument (ember_args_reader_get (self->reader, slice->args), path, &token))
    return ember_token_to_value (&token, self->text);
  return ember_text (NULL);
}

gint64
ember_arguments_get_integer (EmberArguments *self, const EmberSlice *slice, const char *path)
{
  EmberValue value = ember_arguments_get (self, slice, path);

  return value.type == EMBER_VALUE_INTEGER ? value.integer : ember_round (ember_value_read_number (value));
}

void
ember_arguments_foreach (EmberArguments *self, const EmberSlice *slice, EmberArgumentFunc func, gpointer data)
{
  const guint32 ids[] = { slice->args, self->profile->details[slice->detail].end_args };
  g_autoptr (GString) name = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (ids); i++)
    {
      const char *cursor = ember_args_reader_get (self->reader, ids[i]);

      for (EmberToken key, value; cursor && ember_json_next (&cursor, &key, &value);)
        {
          ember_token_append (&key, g_string_truncate (name, 0));
          func (name->str, ember_token_to_value (&value, self->text), data);
        }
    }
}
