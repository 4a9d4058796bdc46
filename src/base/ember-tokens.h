/* Strict JSON, token by token. Text ends in a NUL, with EMBER_JSON_PADDING readable bytes from there on. */
#pragma once

#include <glib.h>

/* The longest string or line, and the deepest JSON, that is read. */
#define EMBER_MAX_TEXT_LENGTH ((gsize) 16 << 20)
#define EMBER_MAX_JSON_DEPTH 1000

enum
{
  EMBER_JSON_PADDING = 64
};

typedef enum
{
  EMBER_TOKEN_STRING,
  EMBER_TOKEN_ESCAPED_STRING,
  EMBER_TOKEN_NUMBER,
  EMBER_TOKEN_OTHER, /* a literal, an array or an object */
} EmberTokenType;

/* A value in the text. A string's quotes are left out. */
typedef struct
{
  const char *text;
  guint32 length;
  EmberTokenType type;
} EmberToken;

const char *ember_json_skip_space (const char *text);
/* Returns: the end of the value at @text, or NULL with the byte at fault in @stop */
const char *ember_json_scan_value (const char *text, EmberToken *value, const char **stop);
/* Steps through a valid object, or array if @key is NULL. @cursor starts at its opening bracket. */
gboolean ember_json_next (const char **cursor, EmberToken *key, EmberToken *value);
/* Finds the member of a valid @object. */
gboolean ember_json_find_member (const EmberToken *object, const char *name, EmberToken *value);
/* Appends a token's text with its escapes resolved. */
void ember_token_append (const EmberToken *token, GString *out);
gboolean ember_token_is (const EmberToken *token, const char *text);
/* Reads a number, quoted or not, times 10^@scale. Returns: EMBER_ABSENT for anything else */
gint64 ember_token_to_scaled (const EmberToken *token, int scale);
