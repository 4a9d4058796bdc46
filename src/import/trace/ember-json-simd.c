/* The strict scanner of one event. The build compiles it for each instruction set, naming it EMBER_SCAN_NAME. */
#include "base/ember-token-scan.h"
#include "import/trace/ember-json.h"

static EmberKey
find_escaped_key (const EmberKeySlot *keys, EmberToken key)
{
  g_autoptr (GString) text = g_string_sized_new (EMBER_JSON_PADDING);

  ember_token_append (&key, text);
  return ember_json_find_key (keys, text->str, text->len);
}

HOT gboolean
is_gap (const char *p, const EmberGap *gap)
{
  for (guint i = 0; i < EMBER_GAP_SIZE; i += STRIDE)
    {
      guint64 mask = mask_unequal (p + i, gap->bytes + i);

      /* A length of 0 wraps round, and so never matches. */
      if (mask)
        return i + (__builtin_ctzll (mask) >> MASK_SHIFT) > gap->length - 1U;
    }
  return gap->length > 0;
}

/* Reads a gap that is not among @known, and puts it first there. Returns: its end */
static const char *
learn_gap (const char *start, gboolean is_first, const EmberKeySlot *keys, EmberGap *known, EmberGap *gap,
           const char **stop)
{
  gboolean closed = FALSE;
  const char *p = is_first ? skip_space (start + 1) : scan_separator (start, '}', &closed, stop);
  EmberToken name;

  if (!p)
    return NULL;
  if (closed || (is_first && *p == '}'))
    {
      gap->key = EMBER_N_KEYS;
      p++;
    }
  else
    {
      if (!(p = scan_key (p, &name, stop)))
        return NULL;
      gap->key = (guint8) (name.type == EMBER_TOKEN_STRING ? ember_json_find_key (keys, name.text, name.length)
                                                           : find_escaped_key (keys, name));
      gap->slot = (guint8) ember_key_slot (ember_load_word (name.text, name.length) + name.length);
    }
  if (known && p - start <= EMBER_GAP_SIZE)
    {
      memcpy (gap->bytes, start, EMBER_GAP_SIZE);
      gap->length = (guint8) (p - start);
      memmove (known + 1, known, (EMBER_GAP_CHOICES - 1) * sizeof *known);
      known[0] = *gap;
    }
  return p;
}

static const char *scan_arguments (const char *p, EmberGaps *gaps, EmberRawEvent *event);

HOT const char *
scan_members (const char *p, guint depth, EmberGaps *gaps, EmberRawEvent *event)
{
  EmberGap learnt = { .length = 0 };

  for (guint slot = EMBER_KEY_SLOTS;;)
    {
      EmberGap *known = gaps ? gaps->after[depth - 1][slot] : NULL;
      const EmberGap *gap = NULL;

#pragma GCC unroll 4
      for (guint i = 0; i < EMBER_GAP_CHOICES; i++)
        if (known && is_gap (p, &known[i]))
          {
            gap = &known[i];
            break;
          }
      if (G_LIKELY (gap))
        p += gap->length;
      else if ((p = learn_gap (p, slot == EMBER_KEY_SLOTS, depth == 1 ? ember_event_keys : ember_argument_keys, known,
                               &learnt, &event->stop)))
        gap = &learnt;
      else
        return NULL;

      EmberKey key = gap->key;
      if (key == EMBER_N_KEYS)
        return p;
      slot = gap->slot;
      if (G_UNLIKELY ((guchar) *p <= ' '))
        p = skip_space (p);
      event->present |= G_GUINT64_CONSTANT (1) << key;
      p = depth == 1 && key == EMBER_KEY_ARGS && *p == '{' ? scan_arguments (p, gaps, event)
                                                           : scan_value (p, depth, &event->values[key], &event->stop);
      if (!p)
        return NULL;
    }
}

static const char *
scan_arguments (const char *p, EmberGaps *gaps, EmberRawEvent *event)
{
  const char *end = scan_members (p, 2, gaps, event);

  event->values[EMBER_KEY_ARGS] = (EmberToken){ p, end ? (guint32) (end - p) : 0, EMBER_TOKEN_OTHER };
  return end;
}

const char *
EMBER_SCAN_NAME (const char *text, EmberGaps *gaps, EmberRawEvent *event)
{
  event->present = 0;
  return scan_members (text, 1, gaps, event);
}
