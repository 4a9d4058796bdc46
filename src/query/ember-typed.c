#include "query/ember-typed.h"

GStrv
ember_filter_add_typed (EmberFilter *self, const char *typed, GError **error)
{
  g_auto (GStrv) parts = ember_conditions_split (typed);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  for (char **part = parts; *part; part++)
    {
      gsize length = strlen (*part);
      gboolean is_quoted = length > 2 && **part == '"' && (*part)[length - 1] == '"';

      if (is_quoted)
        (*part)[length - 1] = '\0';
      if (is_quoted || !ember_text_is_condition (*part))
        g_strv_builder_add (words, *part + is_quoted);
      else
        ember_filter_add_condition (self, *part, error && !*error ? error : NULL);
    }
  return g_strv_builder_end (words);
}

static gboolean
set_pattern (EmberFilter *self, char **words, gboolean is_regex, GError **error)
{
  if (g_strv_length (words) < 2)
    return ember_filter_set_text (self, words[0], is_regex, error);

  g_autoptr (GString) pattern = g_string_new ("(?s)^");
  for (char **word = words; *word; word++)
    {
      g_autofree char *part = is_regex ? g_strdup (*word) : g_regex_escape_string (*word, -1);

      g_string_append_printf (pattern, "(?=.*(?:%s))", part);
    }
  return ember_filter_set_text (self, pattern->str, TRUE, error);
}

gboolean
ember_filter_set_words (EmberFilter *self, char **words, gboolean is_regex, GError **error)
{
  if (set_pattern (self, words, is_regex, error))
    return TRUE;
  set_pattern (self, words, FALSE, NULL);
  return FALSE;
}

char *
ember_typed_find_unknown_field (const char *typed)
{
  g_auto (GStrv) parts = ember_conditions_split (typed);

  for (char **part = parts; *part; part++)
    {
      gsize length = strspn (*part, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
      char next = (*part)[length + strspn (*part + length, " ")];

      if (length > 0 && next && strchr ("=!<>~", next) && !ember_text_is_condition (*part))
        return g_strndup (*part, length);
    }
  return NULL;
}

char *
ember_typed_append (const char *typed, const char *condition)
{
  g_auto (GStrv) parts = ember_conditions_split (typed);
  GString *text = g_string_new (NULL);
  gsize lead = strcspn (condition, "=") + 1;

  for (char **part = parts; *part; part++)
    if (strncmp (*part, condition, lead) != 0)
      g_string_append_printf (text, "%s; ", *part);
  return g_string_free (g_string_append (text, condition), FALSE);
}

const char *
ember_typed_find_last_part (const char *typed)
{
  const char *start = typed;
  gboolean is_quoted = FALSE;

  for (const char *at = typed; *at; at++)
    {
      is_quoted ^= *at == '"';
      start = *at == ';' && !is_quoted ? at + 1 : start;
    }
  return start + strspn (start, " ");
}
