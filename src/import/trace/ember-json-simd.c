/* The strict scanner of one event. The build compiles it for each instruction set, naming it EMBER_SCAN_NAME. */
#include "import/trace/ember-json-tokens.h"

static EmberKey
find_escaped_key (const EmberKeySlot *keys, EmberToken key)
{
  g_autoptr (GString) text = g_string_sized_new (EMBER_JSON_PADDING);

  ember_token_append (&key, text);
  return ember_json_find_key (keys, text->str, text->len);
}

static const char *scan_arguments (const char *p, EmberRawEvent *event);

HOT const char *
scan_members (const char *p, const EmberKeySlot *keys, guint depth, EmberRawEvent *event)
{
  p = skip_space (p + 1);
  for (gboolean closed = *p == '}'; !closed;)
    {
      EmberToken name;
      if (!(p = scan_key (p, &name, &event->stop)))
        return NULL;

      EmberKey key = G_LIKELY (name.type == EMBER_TOKEN_STRING) ? find_key (keys, name.text, name.length)
                                                                : find_escaped_key (keys, name);
      event->present |= G_GUINT64_CONSTANT (1) << key;
      p = depth == 1 && key == EMBER_KEY_ARGS && *p == '{' ? scan_arguments (p, event)
                                                           : scan_value (p, depth, &event->values[key], &event->stop);
      if (!p || !(p = scan_separator (p, '}', &closed, &event->stop)))
        return NULL;
    }
  return p + 1;
}

static const char *
scan_arguments (const char *p, EmberRawEvent *event)
{
  const char *end = scan_members (p, ember_argument_keys, 2, event);

  event->values[EMBER_KEY_ARGS] = (EmberToken){ p, end ? (guint32) (end - p) : 0, EMBER_TOKEN_OTHER };
  return end;
}

const char *
EMBER_SCAN_NAME (const char *text, EmberRawEvent *event)
{
  event->present = 0;
  return scan_members (text, ember_event_keys, 1, event);
}
