/* Rewrites one damaged value as valid JSON. It runs only where the strict scanner has failed. */
#pragma once

#include "import/trace/ember-json.h"
#include "model/ember-notes.h"

#define EMBER_MAX_EVENT_LENGTH ((gsize) 128 << 20)

/* A stretch of a file, padded as ember-json.h asks. */
typedef struct
{
  const char *start, *end;
  guint64 offset; /* of @start in the file */
  gboolean is_last;
} EmberStretch;

typedef struct
{
  guint64 count, first_offset;
} EmberTally;

typedef struct
{
  EmberTally of[EMBER_N_NOTE_KINDS];
} EmberTallies;

typedef enum
{
  EMBER_MEND_DONE,
  EMBER_MEND_SHORT, /* the text ends too soon to tell */
  EMBER_MEND_HOPELESS,
  EMBER_MEND_TOO_DEEP,
  EMBER_MEND_TOO_LONG,
} EmberMendResult;

/* Only when it is done does it set @out, which it pads, move @cursor past the value, and add to @repairs.
 * A string is taken for a member of an object. */
EmberMendResult ember_mend (const EmberStretch *text, const char **cursor, GString *out, EmberTallies *repairs);
/* Sets @error if @result is a limit. Returns: FALSE if so */
gboolean ember_mend_check_limits (EmberMendResult result, GError **error);

void ember_tally (EmberTallies *self, EmberNoteKind kind, const EmberStretch *text, const char *at);
/* Makes the bytes after @text's end readable, and zero. */
void ember_json_pad (GString *text);
