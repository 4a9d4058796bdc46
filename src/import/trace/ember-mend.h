/* Rewrites one damaged value as valid JSON. It runs only where the strict scanner has failed. */
#pragma once

#include "import/trace/ember-json.h"
#include "model/ember-notes.h"

#define EMBER_MAX_EVENT_LENGTH ((gsize) 128 << 20)

/* A stretch of a file, padded as ember-tokens.h asks. */
typedef struct
{
  const char *start, *end;
  guint64 offset; /* of @start in the file */
  gboolean is_last;
} EmberStretch;

typedef struct
{
  guint64 count, first_offset;
} EmberNoteCount;

typedef struct
{
  EmberNoteCount of[EMBER_N_NOTE_KINDS];
} EmberNoteCounts;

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
EmberMendResult ember_mend (const EmberStretch *text, const char **cursor, GString *out, EmberNoteCounts *repairs);
/* Sets @error if @result is a limit. Returns: FALSE if so */
gboolean ember_mend_check_limits (EmberMendResult result, GError **error);

typedef enum
{
  EMBER_GUESS_NO,
  EMBER_GUESS_YES,
  EMBER_GUESS_SHORT
} EmberGuess;

/* Returns: whether the object at @p is an event, whole or not */
EmberGuess ember_guess_event (EmberScanFunc scan, const EmberStretch *text, const char *p);

void ember_count_note (EmberNoteCounts *self, EmberNoteKind kind, const EmberStretch *text, const char *at);
/* Makes the bytes after @text's end readable, and zero. */
void ember_json_pad (GString *text);
