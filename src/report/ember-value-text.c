#include "report/ember-value-text.h"

#include "base/ember-escape.h"

#include <glib/gi18n.h>

void
ember_append_triple (GString *out, const guint32 *triple, const char *separator)
{
  for (int axis = 0; axis < 3; axis++)
    ember_append_integer (axis ? g_string_append (out, separator) : out, triple[axis]);
}

void
ember_value_format (EmberValue value, EmberUnit unit, GString *out)
{
  if (value.type == EMBER_VALUE_TEXT)
    g_string_append (out, value.text);
  else if (value.type == EMBER_VALUE_TRIPLE)
    ember_append_triple (out, value.triple, "×");
  else if (value.type == EMBER_VALUE_FLAG)
    g_string_append (out, value.integer ? _ ("yes") : _ ("no"));
  else if (value.type == EMBER_VALUE_INTEGER && (unit == EMBER_UNIT_NONE || unit == EMBER_UNIT_COUNT))
    ember_append_integer (out, value.integer);
  else
    g_string_append (out, ember_format (ember_value_to_double (value), unit).text);
}

void
ember_value_append_json (EmberValue value, GString *out)
{
  switch (value.type)
    {
    case EMBER_VALUE_INTEGER:
      ember_append_integer (out, value.integer);
      break;
    case EMBER_VALUE_REAL:
      g_string_append (out, ember_format_real (value.real).text);
      break;
    case EMBER_VALUE_TEXT:
      ember_append_json (out, value.text);
      break;
    case EMBER_VALUE_TRIPLE:
      ember_append_triple (g_string_append_c (out, '['), value.triple, ", ");
      g_string_append_c (out, ']');
      break;
    case EMBER_VALUE_FLAG:
      g_string_append (out, value.integer ? "true" : "false");
      break;
    default:
      g_string_append (out, "null");
    }
}

void
ember_json_begin_member (GString *out, const char *name)
{
  if (out->str[out->len - 1] != '{')
    g_string_append_len (out, ", ", 2);
  g_string_append_c (out, '"');
  g_string_append (out, name);
  g_string_append_len (out, "\": ", 3);
}

void
ember_json_add_member (GString *out, const char *name, EmberValue value)
{
  ember_json_begin_member (out, name);
  ember_value_append_json (value, out);
}
