#include "base/ember-escape.h"

enum
{
  CONTROL_PICTURES = 0x2400,
  DELETE_PICTURE = 0x2421,
  REPLACEMENT = 0xfffd
};

static gboolean
is_invisible (gunichar c)
{
  /* C1 controls, the direction overrides, and what XML forbids. */
  return c < 0xa0 || (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) || c == 0x2028 || c == 0x2029
         || c == 0xfffe || c == 0xffff || c > 0x10ffff;
}

void
ember_append_visible (GString *out, const char *text)
{
  while (*text)
    {
      const char *plain = text;

      while (*text >= ' ' && *text <= '~')
        text++;
      g_string_append_len (out, plain, text - plain);
      if (!*text)
        break;

      gunichar c = g_utf8_get_char_validated (text, -1);
      text = c > 0x10ffff ? text + 1 : g_utf8_next_char (text);
      g_string_append_unichar (out, c < ' '            ? CONTROL_PICTURES + c
                                    : c == 0x7f        ? DELETE_PICTURE
                                    : is_invisible (c) ? REPLACEMENT
                                                       : c);
    }
}

char *
ember_visible_text (const char *text, glong max_chars)
{
  GString *visible = g_string_new (NULL);

  ember_append_visible (visible, text);
  if (max_chars > 0 && g_utf8_strlen (visible->str, -1) > max_chars)
    {
      g_string_truncate (visible, (gsize) (g_utf8_offset_to_pointer (visible->str, max_chars - 1) - visible->str));
      g_string_append (visible, "…");
    }
  return g_string_free (visible, FALSE);
}

char *
ember_visible_ends (const char *text, glong max_chars)
{
  g_autofree char *visible = ember_visible_text (text, 0);
  glong length = g_utf8_strlen (visible, -1);

  if (length <= max_chars)
    return g_steal_pointer (&visible);
  return g_strdup_printf ("%.*s…%s", (int) (g_utf8_offset_to_pointer (visible, max_chars / 2) - visible), visible,
                          g_utf8_offset_to_pointer (visible, length - (max_chars - 1) / 2));
}

/* json-glib needs a node for each string, too slow for a million rows, and 1.6 leaves U+001F unescaped. */
void
ember_append_json (GString *out, const char *text)
{
  g_string_append_c (out, '"');
  for (const guchar *at = (const guchar *) text; *at; at++)
    {
      gunichar c = *at < 0x80 ? *at : g_utf8_get_char_validated ((const char *) at, -1);

      if (c < ' ' || c >= 0x7f)
        {
          if (c < 0xa0)
            g_string_append_printf (out, "\\u%04x", c);
          else
            g_string_append_unichar (out, c > 0x10ffff ? REPLACEMENT : c);
          at += c > 0x10ffff ? 0 : g_utf8_skip[*at] - 1;
          continue;
        }
      if (*at == '"' || *at == '\\')
        g_string_append_c (out, '\\');
      g_string_append_c (out, (char) *at);
    }
  g_string_append_c (out, '"');
}

static void
append_visible_escaped (GString *out, const char *text, const char *special, char escape)
{
  gsize first = out->len;

  ember_append_visible (out, text);
  if (!strpbrk (out->str + first, special))
    return;

  g_autofree char *visible = g_strdup (out->str + first);
  g_string_truncate (out, first);
  for (const char *at = visible; *at; at++)
    {
      /* Markdown gives an underscore inside a word no meaning. */
      gboolean is_inert = *at == '_' && at > visible && g_ascii_isalnum (at[-1]) && g_ascii_isalnum (at[1]);

      if (strchr (special, *at) && !is_inert)
        g_string_append_c (out, escape);
      g_string_append_c (out, *at);
    }
}

void
ember_append_csv (GString *out, const char *text)
{
  char first = text[strspn (text, " ")];
  gboolean is_formula = first && strchr ("=+-@", first);
  gboolean quoted = is_formula || strpbrk (text, ",;\"") || text[0] == ' ';

  if (quoted)
    g_string_append (out, is_formula ? "\"'" : "\"");
  append_visible_escaped (out, text, "\"", '"');
  if (quoted)
    g_string_append_c (out, '"');
}

void
ember_append_markdown (GString *out, const char *text)
{
  append_visible_escaped (out, text, "\\`*_[]<>|~&$#@", '\\');
}

void
ember_append_xml (GString *out, const char *text)
{
  g_autofree char *visible = ember_visible_text (text, 0);
  g_autofree char *escaped = g_markup_escape_text (visible, -1);

  g_string_append (out, escaped);
}

guint
ember_text_width (const char *text)
{
  guint width = 0;

  for (; *text; text = g_utf8_next_char (text))
    width += (guchar) *text < 0x80                            ? 1
             : g_unichar_iszerowidth (g_utf8_get_char (text)) ? 0
             : g_unichar_iswide (g_utf8_get_char (text))      ? 2
                                                              : 1;
  return width;
}
