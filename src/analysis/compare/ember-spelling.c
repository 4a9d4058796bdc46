#include "analysis/compare/ember-spelling.h"

#include "model/ember-names.h"

/* Applied in order to a C++ name. */
static const struct
{
  const char *pattern, *replacement;
} rewrites[] = {
  { "^void ", "" },
  { "(\\(anonymous namespace\\)|<unnamed>|\\b_GLOBAL__N_\\w*)::", "" },
  { "\\[clone \\.kd\\]|\\.kd$", "" }, /* AMD's kernel descriptor */
  { "\\[abi:\\w+\\]", "" },
  { " ?\\(instance (\\d+)\\)", "#\\1" },
  { "(?<=[<,]) ?\\([\\w: ]+\\)(?=-?\\d)", "" }, /* (int)128 */
  { "(?<=[<,])[\\w: ]+=(?=-?\\d)", "" },        /* int=128 */
  { "\\b(\\d+)[uUlL]+\\b", "\\1" },
  { "\\btrue\\b", "1" },
  { "\\bfalse\\b", "0" },
  { "\\b__int64\\b", "long long" },
  { "[][{} ]", "" },
};

struct _EmberSpeller
{
  GRegex *patterns[G_N_ELEMENTS (rewrites)];
};

EmberSpeller *
ember_speller_new (void)
{
  EmberSpeller *self = g_new (EmberSpeller, 1);

  for (guint i = 0; i < G_N_ELEMENTS (rewrites); i++)
    self->patterns[i] = g_regex_new (rewrites[i].pattern, G_REGEX_RAW, 0, NULL);
  return self;
}

void
ember_speller_free (EmberSpeller *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (rewrites); i++)
    g_regex_unref (self->patterns[i]);
  g_free (self);
}

static char *
rewrite (const EmberSpeller *self, const char *name)
{
  char *text = g_strdup (name);

  for (guint i = 0; i < G_N_ELEMENTS (rewrites); i++)
    {
      char *next = g_regex_replace (self->patterns[i], text, -1, 0, rewrites[i].replacement, 0, NULL);

      if (next)
        {
          g_free (text);
          text = next;
        }
    }
  return text;
}

/* Drops what is in parentheses from @text, or only the numbers there. */
static char *
drop_asides (char *text, gboolean only_numbers)
{
  char *out = text;
  int depth = 0;

  for (const char *at = text; *at; at++)
    {
      depth += *at == '(';
      if (depth == 0 || (only_numbers && !strchr ("0123456789.,", *at)))
        *out++ = *at;
      depth -= *at == ')' && depth > 0;
    }
  *out = '\0';
  return text;
}

static char *
list_words (const char *text)
{
  g_auto (GStrv) words = g_strsplit_set (text, "<>,:*&", -1);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GString *list = g_string_new (NULL);

  for (char **word = words; *word; word++)
    {
      if (g_str_has_suffix (*word, "const"))
        (*word)[strlen (*word) - strlen ("const")] = '\0';
      if (**word && g_hash_table_add (seen, *word))
        g_string_append_printf (list, "%s ", *word);
    }
  return g_string_free (list, FALSE);
}

char *
ember_speller_spell (const EmberSpeller *self, EmberSpelling spelling, EmberKind kind, const char *name,
                     const char *short_name)
{
  if (kind == EMBER_KIND_MEMSET)
    return g_strdup (EMBER_MEMSET_NAME);
  if (kind == EMBER_KIND_MEMCPY)
    return g_strdup (ember_name_of_copy (ember_name_copy_kind (name)));
  if (spelling == EMBER_SPELL_SHORT)
    return g_strdup (short_name);
  if (spelling == EMBER_SPELL_NO_ASIDES)
    return drop_asides (g_strdup (short_name), TRUE);
  /* A label's parentheses are part of what it says. */
  if (kind != EMBER_KIND_KERNEL && !strchr (name, '<') && !strstr (name, "::"))
    return g_strdup (name);

  g_autofree char *text = rewrite (self, name);
  if (spelling != EMBER_SPELL_WHOLE)
    drop_asides (text, FALSE);
  return spelling == EMBER_SPELL_WORDS ? list_words (text) : g_steal_pointer (&text);
}
