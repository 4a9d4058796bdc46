/* The scanner's inner loops, compiled once for each instruction set. Each returns the end of what it read,
 * or NULL with the byte at fault in @stop. */
#pragma once

#include "base/ember-tokens.h"
#include "base/ember-words.h"

#define HOT static inline __attribute__ ((always_inline))

/* Each of these gives a mask of the next STRIDE bytes, with 2^MASK_SHIFT bits for each.
 * Special bytes are quotes, backslashes, control characters and all beyond ASCII. */
#if defined(EMBER_SCAN_avx2) || defined(EMBER_SCAN_sse2)
#include <immintrin.h>

#ifdef EMBER_SCAN_avx2
#define STRIDE 32
#define TO_MASK(bytes) ((guint32) _mm256_movemask_epi8 ((__m256i) (bytes)))
#else
#define STRIDE 16
#define TO_MASK(bytes) ((guint32) _mm_movemask_epi8 ((__m128i) (bytes)))
#endif
#define MASK_SHIFT 0

typedef signed char Bytes __attribute__ ((vector_size (STRIDE), aligned (1), may_alias));

HOT guint64
mask_special (const char *p)
{
  Bytes bytes = *(const Bytes *) p;

  return TO_MASK ((bytes == '"') | (bytes == '\\') | (bytes < ' '));
}

HOT guint64
mask_not_blank (const char *p)
{
  return TO_MASK (*(const Bytes *) p != ' ');
}

HOT guint64
mask_unequal (const char *p, const char *q)
{
  return TO_MASK (*(const Bytes *) p != *(const Bytes *) q);
}
#else
#define STRIDE 8
#define MASK_SHIFT 3

HOT guint64
mask_special (const char *p)
{
  guint64 word = ember_load_word (p, 8);

  return (((word ^ EMBER_EACH_BYTE ('"')) - EMBER_EACH_BYTE (1))
          | ((word ^ EMBER_EACH_BYTE ('\\')) - EMBER_EACH_BYTE (1)) | (word - EMBER_EACH_BYTE (' ')) | word)
         & EMBER_EACH_BYTE (0x80);
}

HOT guint64
mask_not_blank (const char *p)
{
  return ember_load_word (p, 8) ^ EMBER_EACH_BYTE (' ');
}

HOT guint64
mask_unequal (const char *p, const char *q)
{
  return ember_load_word (p, 8) ^ ember_load_word (q, 8);
}
#endif

HOT const char *
find_first (const char *p, guint64 (*get_mask) (const char *))
{
  guint64 mask;

  while (G_UNLIKELY (!(mask = get_mask (p))))
    p += STRIDE;
  return p + (__builtin_ctzll (mask) >> MASK_SHIFT);
}

HOT const char *
fail_at (const char *p, const char **stop)
{
  *stop = p;
  return NULL;
}

HOT const char *
skip_space (const char *p)
{
  p += *p == ' ';
  while ((guchar) *p <= ' ' && (*p == '\n' || *p == ' ' || *p == '\r' || *p == '\t'))
    p = find_first (p + 1, mask_not_blank);
  return p;
}

HOT const char *
skip_digits (const char *p)
{
  for (;; p += 8)
    {
      guint64 values = ember_load_word (p, 8) ^ EMBER_EACH_BYTE ('0');
      guint64 others = ((values + EMBER_EACH_BYTE (0x76)) | values) & EMBER_EACH_BYTE (0x80);

      if (others)
        return p + (__builtin_ctzll (others) >> 3);
    }
}

HOT gboolean
is_digit (char c)
{
  return c >= '0' && c <= '9';
}

/* Returns: the length of the escape or the UTF-8 sequence at @p, or 0 if it is neither */
static inline int
measure_special (const char *p)
{
  if ((guchar) *p >= 0x80)
    return (gint32) g_utf8_get_char_validated (p, 4) < 0 ? 0 : g_utf8_skip[(guchar) *p];
  if (*p != '\\' || p[1] == '\0')
    return 0;
  if (p[1] == 'u')
    return g_ascii_isxdigit (p[2]) && g_ascii_isxdigit (p[3]) && g_ascii_isxdigit (p[4]) && g_ascii_isxdigit (p[5]) ? 6
                                                                                                                    : 0;
  return strchr ("\"\\/bfnrt", p[1]) ? 2 : 0;
}

HOT const char *
scan_string (const char *p, EmberToken *token, const char **stop)
{
  token->text = ++p;
  token->type = EMBER_TOKEN_STRING;
  while (G_UNLIKELY (*(p = find_first (p, mask_special)) != '"'))
    {
      int length = measure_special (p);

      if (length == 0)
        return fail_at (p, stop);
      if (*p == '\\')
        token->type = EMBER_TOKEN_ESCAPED_STRING;
      p += length;
    }
  token->length = (guint32) (p - token->text);
  return G_LIKELY (token->length <= EMBER_MAX_TEXT_LENGTH) ? p + 1 : fail_at (token->text, stop);
}

HOT const char *
scan_number (const char *p, const char **stop)
{
  p += *p == '-';
  if (G_UNLIKELY (!is_digit (*p)))
    return fail_at (p, stop);
  p = *p == '0' ? p + 1 : skip_digits (p);
  if (*p == '.' && is_digit (p[1]))
    p = skip_digits (p + 1);
  if (G_UNLIKELY ((*p | 0x20) == 'e'))
    {
      p += 1 + (p[1] == '-' || p[1] == '+');
      return is_digit (*p) ? skip_digits (p) : fail_at (p, stop);
    }
  return p;
}

static inline const char *
scan_literal (const char *p, const char **stop)
{
  if (memcmp (p, "true", 4) == 0 || memcmp (p, "null", 4) == 0)
    return p + 4;
  return memcmp (p, "false", 5) == 0 ? p + 5 : fail_at (p, stop);
}

/* Reads a key and its colon. */
HOT const char *
scan_key (const char *p, EmberToken *key, const char **stop)
{
  if (G_UNLIKELY (*p != '"'))
    return fail_at (p, stop);
  if (G_UNLIKELY (!(p = scan_string (p, key, stop))))
    return NULL;
  if (G_UNLIKELY (*p != ':') && *(p = skip_space (p)) != ':')
    return fail_at (p, stop);
  return skip_space (p + 1);
}

static const char *scan_container (const char *p, guint depth, const char **stop);

/* @depth counts the containers around it. */
HOT const char *
scan_value (const char *p, guint depth, EmberToken *token, const char **stop)
{
  const char *end;

  if (*p == '"')
    return scan_string (p, token, stop);
  token->type = *p <= '9' ? EMBER_TOKEN_NUMBER : EMBER_TOKEN_OTHER;
  if (*p <= '9')
    end = scan_number (p, stop);
  else
    end = *p == '[' || *p == '{' ? scan_container (p, depth + 1, stop) : scan_literal (p, stop);
  token->text = p;
  token->length = end ? (guint32) (end - p) : 0;
  return end;
}

/* Steps from a value to the next one, or to the closing bracket, which sets @closed. */
HOT const char *
scan_separator (const char *p, char closer, gboolean *closed, const char **stop)
{
  if (G_LIKELY (*p == ',') || *(p = skip_space (p)) == ',')
    return skip_space (p + 1);
  *closed = TRUE;
  return *p == closer ? p : fail_at (p, stop);
}

static const char *
scan_container (const char *p, guint depth, const char **stop)
{
  char closer = *p == '[' ? ']' : '}';
  EmberToken token;

  if (depth > EMBER_MAX_JSON_DEPTH)
    return fail_at (p, stop);
  p = skip_space (p + 1);
  for (gboolean closed = *p == closer; !closed;)
    if ((closer == '}' && !(p = scan_key (p, &token, stop))) || !(p = scan_value (p, depth, &token, stop))
        || !(p = scan_separator (p, closer, &closed, stop)))
      return NULL;
  return p + 1;
}
