/* What an importer skipped, mended or was told by the profiler. */
#pragma once

#include <glib.h>

typedef enum
{
  EMBER_NOTE_NOT_A_NUMBER,
  EMBER_NOTE_CONTROL_BYTE,
  EMBER_NOTE_BAD_UTF8,
  EMBER_NOTE_RAW_BACKSLASH,
  EMBER_NOTE_RAW_QUOTE,
  EMBER_NOTE_DECIMAL_COMMA,
  EMBER_NOTE_PUNCTUATION,
  EMBER_NOTE_UNCLOSED,
  EMBER_NOTE_STRAY_END,
  EMBER_NOTE_UNFINISHED,
  EMBER_NOTE_UNTIMED,
  EMBER_NOTE_CUT,
  EMBER_NOTE_BAD_EVENT,
  EMBER_NOTE_BAD_ROW,
  EMBER_NOTE_PROFILER_LOSS,
  EMBER_NOTE_PROFILER_MESSAGE,
  EMBER_NOTE_OVERLAP,
  EMBER_NOTE_INVALID_METRIC,
  EMBER_NOTE_NO_HEADER,
  EMBER_NOTE_ORPHAN_BLOCK,
  EMBER_NOTE_HEADER_MISMATCH,
  EMBER_NOTE_SAMPLED_FRAMES,
  EMBER_NOTE_SKIPPED,
  EMBER_NOTE_UNALIGNED,
  EMBER_NOTE_MIXED_SAMPLES,
  EMBER_NOTE_EMPTY,
  EMBER_NOTE_ZERO_BYTES,
  EMBER_NOTE_MISSING_GPU_WORK,
  EMBER_NOTE_JOURNAL,
  EMBER_NOTE_UNTIMED_VALUE,
  EMBER_NOTE_PLACEHOLDER_TIMES,
  EMBER_NOTE_STRAY_RUN,
  EMBER_NOTE_CLOCKS_ALIGNED,
  EMBER_N_NOTE_KINDS
} EmberNoteKind;

typedef struct
{
  enum
  {
    EMBER_NOWHERE,
    EMBER_AT_BYTE,
    EMBER_AT_LINE
  } unit;
  guint64 number;
} EmberPosition;

#define EMBER_NO_POSITION ((EmberPosition){ EMBER_NOWHERE, 0 })
#define EMBER_BYTE(offset) ((EmberPosition){ EMBER_AT_BYTE, (offset) })
#define EMBER_LINE(number) ((EmberPosition){ EMBER_AT_LINE, (number) })

typedef struct
{
  EmberNoteKind kind;
  guint64 count;
  EmberPosition first;
  const char *file;   /* NULL if it is about the whole profile */
  const char *detail; /* NULL, or words from the file */
} EmberNote;

/* The figures that a remark can bear on. */
typedef enum
{
  EMBER_FIGURES_COSTS = 1 << 0, /* totals, self times and shares */
  EMBER_FIGURES_GPU = 1 << 1,   /* a GPU's busy and idle time */
  EMBER_FIGURES_FRAMES = 1 << 2,
  EMBER_FIGURES_METRICS = 1 << 3,
} EmberFigures;

const char *ember_note_get_id (const EmberNote *self);
/* Returns: EMBER_N_NOTE_KINDS for an unknown @id */
EmberNoteKind ember_note_kind_from_id (const char *id);
/* Whether it is a remark that a reader of any of @figures should see beside them. */
gboolean ember_note_bears_on (const EmberNote *self, EmberFigures figures);
gboolean ember_note_is_loss (const EmberNote *self);
gboolean ember_note_is_repair (const EmberNote *self);
/* Returns: (transfer full): a sentence, with the position if there is one */
char *ember_note_describe (const EmberNote *self);
/* Returns: (transfer full) (nullable): "2 repairs, no events lost"; NULL if nothing was mended or lost */
char *ember_notes_receipt (const EmberNote *notes, guint n_notes);
