/* The scanner of a trace's events, and the keys that it picks out. */
#pragma once

#include "base/ember-words.h"
#include "import/ember-input.h"

/* What is read of an event, and then of its arguments. */
typedef enum
{
  EMBER_KEY_UNKNOWN,
  EMBER_KEY_PH,
  EMBER_KEY_CAT,
  EMBER_KEY_NAME,
  EMBER_KEY_PID,
  EMBER_KEY_TID,
  EMBER_KEY_TS,
  EMBER_KEY_DUR,
  EMBER_KEY_ID,
  EMBER_KEY_ID2,
  EMBER_KEY_SCOPE,
  EMBER_KEY_BP,
  EMBER_KEY_BIND_ID,
  EMBER_KEY_FLOW_IN,
  EMBER_KEY_FLOW_OUT,
  EMBER_KEY_ARGS,
  EMBER_ARG_CORRELATION,
  EMBER_ARG_DEVICE,
  EMBER_ARG_STREAM,
  EMBER_ARG_CONTEXT,
  EMBER_ARG_GRID,
  EMBER_ARG_BLOCK,
  EMBER_ARG_REGISTERS,
  EMBER_ARG_SHARED_MEMORY,
  EMBER_ARG_DYNAMIC_MEMORY,
  EMBER_ARG_SOURCE,
  EMBER_ARG_TARGET,
  EMBER_ARG_FAULTS,
  EMBER_ARG_GRID_X,
  EMBER_ARG_GRID_Y,
  EMBER_ARG_GRID_Z,
  EMBER_ARG_BLOCK_X,
  EMBER_ARG_BLOCK_Y,
  EMBER_ARG_BLOCK_Z,
  EMBER_ARG_XLA_DETAILS,
  EMBER_ARG_BYTES,
  EMBER_ARG_SIZE,
  EMBER_ARG_COLLECTIVE,
  EMBER_ARG_HLO_CATEGORY,
  EMBER_ARG_RANK,
  EMBER_ARG_ALLOCATED,
  EMBER_ARG_DEVICE_TYPE,
  EMBER_ARG_AVERAGE,
  EMBER_ARG_NAME,
  EMBER_ARG_SORT_INDEX,
  EMBER_N_KEYS
} EmberKey;

typedef struct
{
  guint64 present;  /* a bit for each key */
  const char *stop; /* after a failure: the byte at fault */
  EmberToken values[EMBER_N_KEYS];
} EmberRawEvent;

G_STATIC_ASSERT (EMBER_N_KEYS <= 64);

/* A table of keys, hashed by their first eight bytes. */
enum
{
  EMBER_KEY_SLOT_BITS = 8,
  EMBER_KEY_SLOTS = 1 << EMBER_KEY_SLOT_BITS
};

enum
{
  EMBER_GAP_SIZE = 32,
  EMBER_GAP_CHOICES = 4
};

/* The text from one value of an object to the next, such as `, "ts": `, or to its end. */
typedef struct
{
  char bytes[EMBER_GAP_SIZE];
  guint8 length; /* 0 if there is none */
  guint8 key;    /* EMBER_N_KEYS if it closes the object */
  guint8 slot;   /* of that key */
} EmberGap;

/* The gaps last seen after each key, and first in an object, for events and for their arguments. A file has few,
 * so one comparison usually stands in for reading a comma, white space, a key and a colon. All zeroes at first. */
typedef struct
{
  EmberGap after[2][EMBER_KEY_SLOTS + 1][EMBER_GAP_CHOICES];
} EmberGaps;

/* Scans the object at @text. @gaps may be NULL. Returns: its end, or NULL if it is not valid JSON within the limits */
typedef const char *(*EmberScanFunc) (const char *text, EmberGaps *gaps, EmberRawEvent *event);

typedef struct
{
  const char *name;
  EmberScanFunc scan;
} EmberScanner;

/* Returns: the scanners that this processor can run, the fastest last */
const EmberScanner *ember_json_get_scanners (guint *count);

const char *ember_json_scan_plain (const char *text, EmberGaps *gaps, EmberRawEvent *event);
const char *ember_json_scan_sse2 (const char *text, EmberGaps *gaps, EmberRawEvent *event);
const char *ember_json_scan_avx2 (const char *text, EmberGaps *gaps, EmberRawEvent *event);

typedef struct
{
  guint64 word;
  guint32 length;
  EmberKey key;
  const char *name;
} EmberKeySlot;

/* Both are filled by ember_json_get_scanners(). */
extern EmberKeySlot ember_event_keys[EMBER_KEY_SLOTS], ember_argument_keys[EMBER_KEY_SLOTS];

static inline gboolean
ember_event_has (const EmberRawEvent *event, EmberKey key)
{
  return (event->present >> key & 1) != 0;
}

/* Returns: whether a scan may have failed at @stop only because the text ends at @end */
static inline gboolean
ember_json_ran_out (const char *stop, const char *end)
{
  return end - stop < (gssize) sizeof "\\uXXXX";
}

static inline guint
ember_key_slot (guint64 word)
{
  return (guint) (word * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> (64 - EMBER_KEY_SLOT_BITS));
}

static inline __attribute__ ((always_inline)) EmberKey
ember_json_find_key (const EmberKeySlot *keys, const char *text, gsize length)
{
  guint64 word = ember_load_word (text, length);

  for (guint i = ember_key_slot (word); keys[i].name; i = (i + 1) % EMBER_KEY_SLOTS)
    if (keys[i].word == word && keys[i].length == length && (length <= 8 || memcmp (keys[i].name, text, length) == 0))
      return keys[i].key;
  return EMBER_KEY_UNKNOWN;
}
