#include "model/ember-notes.h"

#include <glib/gi18n.h>

typedef enum
{
  REMARK,
  REPAIR,
  LOSS
} Gravity;

static const struct
{
  const char *id;
  Gravity gravity;
  const char *message;
  EmberFigures bears_on;
} kinds[EMBER_N_NOTE_KINDS] = {
  [EMBER_NOTE_NOT_A_NUMBER] = { "not-a-number", REPAIR, N_ ("A bare inf or nan was read as unknown") },
  [EMBER_NOTE_CONTROL_BYTE] = { "control-byte", REPAIR, N_ ("A raw control character in a string was kept") },
  [EMBER_NOTE_BAD_UTF8] = { "not-utf-8", REPAIR,
                            N_ ("Bytes that are not UTF-8 were replaced; --encoding names another character set") },
  [EMBER_NOTE_RAW_BACKSLASH] = { "raw-backslash", REPAIR, N_ ("The backslashes of a string were taken literally") },
  [EMBER_NOTE_RAW_QUOTE] = { "raw-quote", REPAIR, N_ ("Raw quotes inside a string were kept") },
  [EMBER_NOTE_DECIMAL_COMMA] = { "decimal-comma", REPAIR, N_ ("A decimal comma was read as a point") },
  [EMBER_NOTE_PUNCTUATION] = { "punctuation", REPAIR, N_ ("A missing or stray comma, quote or value was mended") },
  [EMBER_NOTE_UNCLOSED] = { "unclosed", REPAIR, N_ ("The closing bracket is missing, after a whole event") },
  [EMBER_NOTE_STRAY_END] = { "stray-end", REPAIR, N_ ("An end with no begin was skipped") },
  [EMBER_NOTE_UNFINISHED] = { "unfinished", REPAIR, N_ ("A slice never ends; it counts as a call with no duration") },
  [EMBER_NOTE_UNTIMED] = { "untimed", REPAIR,
                           N_ ("An event has no usable timestamp; it counts as a call and is not drawn") },
  [EMBER_NOTE_CUT] = { "cut", LOSS, N_ ("The file is cut short; what followed is lost") },
  [EMBER_NOTE_BAD_EVENT] = { "bad-event", LOSS, N_ ("An event could not be read and was skipped") },
  [EMBER_NOTE_BAD_ROW] = { "bad-row", LOSS, N_ ("A row could not be read and was skipped") },
  [EMBER_NOTE_PROFILER_LOSS] = { "profiler-loss", LOSS, N_ ("The profiler did not record everything") },
  [EMBER_NOTE_PROFILER_MESSAGE] = { "profiler-message", REMARK, N_ ("The profiler says") },
  [EMBER_NOTE_OVERLAP] = { "overlap", REMARK,
                           N_ ("A slice overlaps another without lying inside it, so it does not count as its child"),
                           EMBER_FIGURES_COSTS },
  [EMBER_NOTE_INVALID_METRIC] = { "invalid-metric", REMARK,
                                  N_ ("A metric value that overflowed or is invalid was left out"),
                                  EMBER_FIGURES_METRICS },
  [EMBER_NOTE_NO_HEADER] = { "no-header", LOSS,
                             N_ ("A table’s header is missing, so its first rows may be missing too") },
  [EMBER_NOTE_ORPHAN_BLOCK] = { "orphan-block", REMARK, N_ ("An indented block fits in no parent and stands alone"),
                                EMBER_FIGURES_COSTS },
  [EMBER_NOTE_HEADER_MISMATCH] = { "header-mismatch", REMARK, N_ ("The header disagrees with the sum of the ops"),
                                   EMBER_FIGURES_COSTS },
  [EMBER_NOTE_SAMPLED_FRAMES] = { "sampled-frames", REMARK,
                                  N_ ("The rows are samples, not every frame, so stutters can be missed"),
                                  EMBER_FIGURES_FRAMES },
  [EMBER_NOTE_SKIPPED] = { "skipped", REMARK, N_ ("A section of the file is not read") },
  [EMBER_NOTE_UNALIGNED] = { "unaligned", REMARK, N_ ("The runs share no clock, so each starts at zero") },
  [EMBER_NOTE_MIXED_SAMPLES] = { "mixed-samples", REMARK,
                                 N_ ("Samples cannot be weighed against times, so shares, hotspots and flame graphs leave them out"),
                                 EMBER_FIGURES_COSTS },
  [EMBER_NOTE_EMPTY] = { "empty", REMARK, N_ ("The profile holds nothing: no activity was recorded") },
  [EMBER_NOTE_ZERO_BYTES] = { "zero-bytes", LOSS, N_ ("A block of zero bytes stands where data should be") },
  [EMBER_NOTE_MISSING_GPU_WORK] = { "missing-gpu-work", LOSS,
                                    N_ ("A kernel was launched, and the profiler has no record of it on the GPU") },
  [EMBER_NOTE_JOURNAL] = { "journal", LOSS, N_ ("Changes to the database lie in a file beside it, which is not read") },
  [EMBER_NOTE_UNTIMED_VALUE] = { "untimed-value", LOSS,
                                 N_ ("A counter’s value has no usable timestamp and was skipped") },
  [EMBER_NOTE_PLACEHOLDER_TIMES] = { "placeholder-times", REMARK,
                                     N_ ("The range profiler measures counters, not time, so its kernels have no duration"),
                                     EMBER_FIGURES_COSTS | EMBER_FIGURES_GPU },
  [EMBER_NOTE_STRAY_RUN] = { "stray-run", REMARK,
                             N_ ("This run shares no time with the others, so it starts at zero") },
  [EMBER_NOTE_CLOCKS_ALIGNED] = { "clocks-aligned", REMARK,
                                  N_ ("The ranks’ clocks disagree, so their timelines are aligned by the ends of their collectives") },
};

const char *
ember_note_get_id (const EmberNote *self)
{
  return kinds[self->kind].id;
}

EmberNoteKind
ember_note_kind_from_id (const char *id)
{
  EmberNoteKind kind = 0;

  while (kind < EMBER_N_NOTE_KINDS && !g_str_equal (kinds[kind].id, id))
    kind++;
  return kind;
}

gboolean
ember_note_bears_on (const EmberNote *self, EmberFigures figures)
{
  return (kinds[self->kind].bears_on & figures) != 0;
}

gboolean
ember_note_is_loss (const EmberNote *self)
{
  return kinds[self->kind].gravity == LOSS;
}

gboolean
ember_note_is_repair (const EmberNote *self)
{
  return kinds[self->kind].gravity == REPAIR;
}

char *
ember_note_describe (const EmberNote *self)
{
  GString *text = g_string_new (_ (kinds[self->kind].message));
  unsigned long position = self->first.number, count = self->count;

  if (self->detail)
    g_string_append_printf (text, ": %s", self->detail);
  if (self->first.unit == EMBER_NOWHERE && count == 1)
    return g_string_free (text, FALSE);

  g_string_append (text, " (");
  if (count > 1)
    g_string_append_printf (text, ngettext ("%lu time", "%lu times", count), count);
  if (count > 1 && self->first.unit != EMBER_NOWHERE)
    g_string_append (text, ", ");
  if (self->first.unit == EMBER_AT_BYTE)
    g_string_append_printf (text, count > 1 ? _ ("first at byte %lu") : _ ("at byte %lu"), position);
  if (self->first.unit == EMBER_AT_LINE)
    g_string_append_printf (text, count > 1 ? _ ("first on line %lu") : _ ("on line %lu"), position);
  g_string_append_c (text, ')');
  return g_string_free (text, FALSE);
}

char *
ember_notes_receipt (const EmberNote *notes, guint n_notes)
{
  unsigned long repairs = 0;
  gboolean lost = FALSE;

  for (guint i = 0; i < n_notes; i++)
    {
      repairs += ember_note_is_repair (&notes[i]) ? notes[i].count : 0;
      lost |= ember_note_is_loss (&notes[i]);
    }
  if (repairs == 0)
    return lost ? g_strdup (_ ("Some events were lost")) : NULL;
  if (lost)
    return g_strdup_printf (
        ngettext ("%lu repair, and some events were lost", "%lu repairs, and some events were lost", repairs), repairs);
  return g_strdup_printf (ngettext ("%lu repair, no events lost", "%lu repairs, no events lost", repairs), repairs);
}
