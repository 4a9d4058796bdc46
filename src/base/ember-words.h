/* Looking at text eight bytes at a time. The text must have that many readable bytes after it. */
#pragma once

#include <glib.h>

#define EMBER_EACH_BYTE(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (byte))

/* Returns: the first @length bytes, at most eight, the first one lowest */
static inline guint64
ember_load_word (const char *text, gsize length)
{
  guint64 word;

  memcpy (&word, text, sizeof word);
  return GUINT64_FROM_LE (word) & (length >= 8 ? G_MAXUINT64 : (G_GUINT64_CONSTANT (1) << length * 8) - 1);
}
