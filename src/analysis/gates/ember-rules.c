#include "analysis/gates/ember-rules.h"

#include "base/ember-error.h"

#include <glib/gi18n.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What a line is, if it is not one of a rule's keys. */
enum
{
  LINE_HEADER = EMBER_N_RULE_KEYS,
  LINE_COMMENT,
  LINE_BLANK
};

typedef struct
{
  char *text;
  guint role;
  const EmberRule *rule; /* of a header or a key */
} Line;

struct _EmberRules
{
  GPtrArray *rules;
  GArray *lines;
  gboolean has_mark, uses_crlf;
};

static void
clear_line (gpointer line)
{
  g_free (((Line *) line)->text);
}

static Line *
line_at (const EmberRules *self, guint index)
{
  return &g_array_index (self->lines, Line, index);
}

/* Takes @text. */
static void
insert_line (EmberRules *self, guint index, char *text, guint role, const EmberRule *rule)
{
  g_array_insert_vals (self->lines, index, &(Line){ text, role, rule }, 1);
}

static guint
find_line (const EmberRules *self, const EmberRule *rule, guint role)
{
  for (guint i = 0; i < self->lines->len; i++)
    if (line_at (self, i)->rule == rule && line_at (self, i)->role == role)
      return i;
  return EMBER_NONE;
}

static guint
find_last_line (const EmberRules *self, const EmberRule *rule)
{
  guint last = self->lines->len - 1;

  while (line_at (self, last)->rule != rule)
    last--;
  return last;
}

EmberRules *
ember_rules_new (void)
{
  EmberRules *self = g_new0 (EmberRules, 1);

  self->rules = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_rule_free);
  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_array_set_clear_func (self->lines, clear_line);
  return self;
}

void
ember_rules_free (EmberRules *self)
{
  g_ptr_array_unref (self->rules);
  g_array_unref (self->lines);
  g_free (self);
}

guint
ember_rules_count (const EmberRules *self)
{
  return self->rules->len;
}

const EmberRule *
ember_rules_get (const EmberRules *self, guint index)
{
  return self->rules->pdata[index];
}

static gboolean
check_name_is_free (const EmberRules *self, const char *name, guint except, GError **error)
{
  for (guint i = 0; i < self->rules->len; i++)
    if (i != except && g_str_equal (ember_rules_get (self, i)->name, name))
      return ember_fail (error, EMBER_ERROR_USAGE, _ ("Two gates are called “%s”"), name);
  return TRUE;
}

static gboolean
read_header (EmberRules *self, GKeyFile *parsed, const char *text, GError **error)
{
  g_autofree char *name = g_strstrip (g_key_file_get_start_group (parsed));

  if (!check_name_is_free (self, name, EMBER_NONE, error))
    return FALSE;
  g_ptr_array_add (self->rules, ember_rule_new (name));
  insert_line (self, self->lines->len, g_strdup (text), LINE_HEADER, self->rules->pdata[self->rules->len - 1]);
  return TRUE;
}

static gboolean
read_key (EmberRules *self, GKeyFile *parsed, const char *text, GError **error)
{
  EmberRule *rule = self->rules->pdata[self->rules->len - 1];
  g_auto (GStrv) names = g_key_file_get_keys (parsed, "gate", NULL, NULL);
  g_autofree char *value = g_key_file_get_value (parsed, "gate", names[0], NULL);
  g_autoptr (GString) valid = g_string_new (NULL);
  EmberRuleKey key = 0;

  for (; key < EMBER_N_RULE_KEYS && g_ascii_strcasecmp (g_strstrip (names[0]), ember_rule_key_name (key)) != 0; key++)
    g_string_append_printf (valid, "%s%s", key ? ", " : "", ember_rule_key_name (key));
  if (key == EMBER_N_RULE_KEYS)
    ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown key; the valid ones are: %s"), valid->str);
  else if (find_line (self, rule, key) != EMBER_NONE)
    ember_fail (error, EMBER_ERROR_USAGE, _ ("This key is given twice"));
  else
    {
      ember_rule_set (rule, key, value);
      insert_line (self, self->lines->len, g_strdup (text), key, rule);
      return TRUE;
    }
  g_prefix_error (error, "[%s] %s: ", rule->name, names[0]);
  return FALSE;
}

/* GKeyFile gets one line at a time: given the whole file, it would merge repeated groups and keys without a word. */
static gboolean
read_line (EmberRules *self, const char *text, GError **error)
{
  const char *start = text + strspn (text, " \t\f\v");
  g_autofree char *alone = g_strconcat (*start == '[' ? "" : "[gate]\n", start, NULL);
  g_autoptr (GKeyFile) parsed = g_key_file_new ();

  if (!*start || *start == '#' || *start == ';')
    {
      insert_line (self, self->lines->len, g_strdup (text), *start ? LINE_COMMENT : LINE_BLANK, NULL);
      return TRUE;
    }
  if (!g_key_file_load_from_data (parsed, alone, strlen (alone), G_KEY_FILE_KEEP_TRANSLATIONS, NULL)
      || (*start != '[' && (self->rules->len == 0 || !strchr (start, '='))))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("Line %u is not a [name], a key=value below one, or a # comment"),
                       self->lines->len + 1);
  return *start == '[' ? read_header (self, parsed, text, error) : read_key (self, parsed, text, error);
}

EmberRules *
ember_rules_parse (const char *text, GError **error)
{
  g_autoptr (EmberRules) self = ember_rules_new ();

  self->has_mark = g_str_has_prefix (text, BYTE_ORDER_MARK);
  self->uses_crlf = strstr (text, "\r\n") != NULL;
  for (text += self->has_mark ? strlen (BYTE_ORDER_MARK) : 0; *text;)
    {
      g_autofree char *line = g_strndup (text, strcspn (text, "\r\n"));

      if (!read_line (self, line, error))
        return NULL;
      text += strlen (line);
      text += *text == '\r';
      text += *text == '\n';
    }
  for (guint i = 0; i < self->rules->len; i++)
    if (!ember_rule_check (ember_rules_get (self, i), NULL, error))
      return NULL;
  return g_steal_pointer (&self);
}

EmberRules *
ember_rules_load (GFile *file, GError **error)
{
  g_autofree char *text = NULL, *name = g_file_get_parse_name (file);
  EmberRules *self = NULL;
  gsize length = 0;

  if (!g_file_load_contents (file, NULL, &text, &length, NULL, error))
    return NULL;
  if (g_utf8_validate_len (text, length, NULL))
    self = ember_rules_parse (text, error);
  else
    ember_fail (error, EMBER_ERROR_USAGE, _ ("A rules file must be saved as UTF-8"));
  g_prefix_error (error, "%s: ", name);
  return self;
}

char *
ember_rules_to_text (const EmberRules *self)
{
  GString *text = g_string_new (self->has_mark ? BYTE_ORDER_MARK : "");

  for (guint i = 0; i < self->lines->len; i++)
    g_string_append_printf (text, "%s%s", line_at (self, i)->text, self->uses_crlf ? "\r\n" : "\n");
  return g_string_free (text, FALSE);
}

EmberRules *
ember_rules_copy (const EmberRules *self)
{
  g_autofree char *text = ember_rules_to_text (self);

  return ember_rules_parse (text, NULL);
}

/* Takes @text, which is NULL to remove the line. */
static void
rewrite_line (EmberRules *self, const EmberRule *rule, guint role, char *text)
{
  guint index = find_line (self, rule, role);

  if (index != EMBER_NONE)
    g_array_remove_index (self->lines, index);
  if (text)
    insert_line (self, index != EMBER_NONE ? index : find_last_line (self, rule) + 1, text, role, rule);
}

static EmberRule *
append_rule (EmberRules *self)
{
  EmberRule *rule = ember_rule_new ("");

  g_ptr_array_add (self->rules, rule);
  if (self->lines->len > 0 && line_at (self, self->lines->len - 1)->role != LINE_BLANK)
    insert_line (self, self->lines->len, g_strdup (""), LINE_BLANK, NULL);
  insert_line (self, self->lines->len, NULL, LINE_HEADER, rule);
  return rule;
}

gboolean
ember_rules_put (EmberRules *self, guint index, const EmberRule *rule, GError **error)
{
  if (!ember_rule_check (rule, NULL, error) || !check_name_is_free (self, rule->name, index, error))
    return FALSE;

  EmberRule *kept = index == EMBER_NONE ? append_rule (self) : self->rules->pdata[index];
  if (!g_str_equal (kept->name, rule->name))
    {
      ember_rule_set_name (kept, rule->name);
      rewrite_line (self, kept, LINE_HEADER, g_strdup_printf ("[%s]", kept->name));
    }
  for (EmberRuleKey key = 0; key < EMBER_N_RULE_KEYS; key++)
    if (g_strcmp0 (kept->values[key], rule->values[key]) != 0)
      {
        ember_rule_set (kept, key, rule->values[key]);
        rewrite_line (self, kept, key,
                      kept->values[key] ? g_strdup_printf ("%s=%s", ember_rule_key_name (key), kept->values[key])
                                        : NULL);
      }
  return TRUE;
}

void
ember_rules_remove (EmberRules *self, guint index)
{
  const EmberRule *rule = ember_rules_get (self, index);
  guint header = find_line (self, rule, LINE_HEADER), first = header, end = find_last_line (self, rule) + 1;

  while (first > 0 && line_at (self, first - 1)->role == LINE_COMMENT)
    first--;
  if (first == 0)
    first = header;
  while (end < self->lines->len && line_at (self, end)->role == LINE_BLANK
         && (first == 0 || line_at (self, first - 1)->role == LINE_BLANK))
    end++;
  g_array_remove_range (self->lines, first, end - first);
  g_ptr_array_remove_index (self->rules, index);
}
