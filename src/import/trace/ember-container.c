/* Outside the events this only counts brackets, so that a value of any size is skipped without being held. */
#include "import/trace/ember-container.h"

#include "base/ember-error.h"

#include <glib/gi18n.h>

struct _EmberContainer
{
  EmberTrace *trace;
  EmberBatch *batch;
  GString *pending; /* what could not be read yet */
  GString *mended;
  guint64 offset; /* of that in the file */
  gsize retry_length;
  EmberPlace place;
  guint depth; /* outside the events */
  gboolean saw_array, saw_events_key, after_colon, in_stray_text;
  EmberMendResult limit;
};

EmberContainer *
ember_container_new (EmberBuilder *builder, EmberScanFunc scan)
{
  EmberContainer *self = g_new0 (EmberContainer, 1);

  self->trace = ember_trace_new (builder);
  self->batch = ember_batch_new (scan);
  self->pending = g_string_new (NULL);
  self->mended = g_string_new (NULL);
  return self;
}

void
ember_container_free (EmberContainer *self)
{
  g_string_free (self->mended, TRUE);
  g_string_free (self->pending, TRUE);
  ember_batch_free (self->batch);
  ember_trace_free (self->trace);
  g_free (self);
}

/* Each of these returns where to go on, or NULL if it needs more text or met a limit. */

static const char *
read_member_value (EmberContainer *self, const EmberStretch *text, const EmberToken *key, const char *p)
{
  EmberNoteCounts repairs = { 0 };
  const char *end = p, *stop;
  EmberToken value;
  EmberMendResult result = ember_mend (text, &end, self->mended, &repairs);

  if (result == EMBER_MEND_HOPELESS)
    return p;
  if (result != EMBER_MEND_DONE)
    {
      self->limit = result;
      return NULL;
    }
  ember_trace_add_notes (self->trace, &repairs);
  if (ember_json_scan_value (self->mended->str, &value, &stop))
    ember_header_read (self->trace, key, &value);
  return end;
}

/* A damaged string ends with its line at the latest. */
static const char *
skip_string (EmberContainer *self, const EmberStretch *text, const char *p)
{
  const char *quote = p++;

  while (p < text->end && *p != '"' && *p != '\n')
    p += *p == '\\' && p[1] != '\n' ? 2 : 1;
  if ((gsize) (p - quote - 1) > EMBER_MAX_TEXT_LENGTH)
    self->limit = EMBER_MEND_TOO_LONG;
  return p < text->end && self->limit != EMBER_MEND_TOO_LONG ? p + 1 : NULL;
}

static const char *
skip_unread (EmberContainer *self, const EmberStretch *text, const EmberToken *key, const char *value)
{
  const char *first = ember_json_skip_space (value + 1);

  if (first == text->end && !text->is_last)
    return NULL;
  if (strchr ("[{\"", *value) && !strchr ("]}\"", *first))
    ember_builder_note_full (self->trace->builder, EMBER_NOTE_SKIPPED, EMBER_NO_POSITION, 1,
                             ember_header_name_unread (key));
  return value;
}

static const char *
read_string (EmberContainer *self, const EmberStretch *text, const char *p)
{
  const char *end = skip_string (self, text, p);
  if (!end)
    return NULL;

  const EmberToken key = { p + 1, (guint32) (end - p - 2), EMBER_TOKEN_STRING };
  const char *colon = ember_json_skip_space (end);
  const char *value = *colon == ':' ? ember_json_skip_space (colon + 1) : colon;
  if (value == text->end)
    return text->is_last ? value : NULL;
  if (*colon == ':' && *value == '[' && ember_token_is (&key, "traceEvents"))
    {
      self->place = EMBER_PLACE_EVENTS;
      self->saw_events_key = TRUE;
      return value + 1;
    }
  if (*colon == ':' && self->depth == 1 && ember_header_name_unread (&key))
    return skip_unread (self, text, &key, value);
  if (*colon == ':' && self->depth == 1 && (*value == '"' || ember_header_is_of_use (&key)))
    return read_member_value (self, text, &key, value);
  return end;
}

/* Events also come with no array around them, or after one that closed too soon. */
static const char *
open_container (EmberContainer *self, const EmberStretch *text, const char *p)
{
  const char *next = ember_json_skip_space (p + 1);

  if (next == text->end && !text->is_last)
    return NULL;
  if (*p == '[' && self->depth == 0 && (*next == '{' || *next == ']' || *next == ',' || next == text->end))
    {
      self->place = EMBER_PLACE_EVENTS;
      self->saw_array = TRUE;
      return p + 1;
    }
  if (*p == '{' && self->depth <= 1 && !self->after_colon && *next == '"')
    {
      const char *key_end = memchr (next + 1, '"', MIN ((gsize) (text->end - next - 1), EMBER_JSON_PADDING));
      gboolean starts_as_event =
          key_end && ember_json_find_key (ember_event_keys, next + 1, (gsize) (key_end - next - 1));
      EmberGuess guess = starts_as_event ? ember_guess_event (self->batch->scan, text, p) : EMBER_GUESS_NO;

      if (guess == EMBER_GUESS_SHORT || (!key_end && text->end - next <= EMBER_JSON_PADDING && !text->is_last))
        return NULL;
      if (guess == EMBER_GUESS_YES)
        {
          self->place = EMBER_PLACE_EVENTS;
          return p;
        }
    }
  if (++self->depth <= EMBER_MAX_JSON_DEPTH)
    return p + 1;
  self->limit = EMBER_MEND_TOO_DEEP;
  return NULL;
}

static const char *
step_outside (EmberContainer *self, const EmberStretch *text, const char *p)
{
  if (*p == '{' || *p == '[')
    return open_container (self, text, p);
  if (*p == '"' && self->depth > 0)
    return read_string (self, text, p);
  if (*p == '}' || *p == ']')
    self->depth -= self->depth > 0;
  else if (self->depth > 1)
    return p + 1 + strcspn (p + 1, "{}[]\"");
  else if (self->depth == 0 && *p != ',' && !self->in_stray_text)
    {
      self->in_stray_text = TRUE;
      ember_builder_note (self->trace->builder, EMBER_NOTE_SKIPPED,
                          EMBER_BYTE (text->offset + (guint64) (p - text->start)));
    }
  return p + 1;
}

static void
advance (EmberStretch *text, const char *to)
{
  text->offset += (guint64) (to - text->start);
  text->start = to;
}

static gboolean
take_batch (EmberContainer *self, EmberBatch *batch, EmberStretch *text, GError **error)
{
  self->place = batch->place;
  advance (text, batch->stop);
  return ember_trace_commit (self->trace, batch, error);
}

/* Moves the start of @text past all that can be read. */
static gboolean
read_text (EmberContainer *self, EmberStretch *text, GError **error)
{
  for (;;)
    {
      if (self->place != EMBER_PLACE_OUTSIDE)
        {
          ember_batch_scan (self->batch, text, self->place);
          if (!take_batch (self, self->batch, text, error))
            return FALSE;
          if (self->place != EMBER_PLACE_OUTSIDE)
            return TRUE;
        }
      advance (text, ember_json_skip_space (text->start));

      const char *next = text->start < text->end ? step_outside (self, text, text->start) : NULL;
      if (!next)
        return ember_mend_check_limits (self->limit, error);
      self->after_colon = *text->start == ':' && self->depth <= 1;
      advance (text, next);
    }
}

gboolean
ember_container_add (EmberContainer *self, const EmberStretch *text, EmberBatch *guess, GError **error)
{
  EmberStretch rest = *text;

  if (self->pending->len == 0 && self->place == EMBER_PLACE_EVENTS && !take_batch (self, guess, &rest, error))
    return FALSE;
  if (self->pending->len == 0)
    self->offset = rest.offset;
  g_string_append_len (self->pending, rest.start, rest.end - rest.start);
  /* Trying a long event again only when its text has doubled keeps the time linear. */
  if (self->pending->len == 0 || (self->pending->len < self->retry_length && !text->is_last))
    return TRUE;

  ember_json_pad (self->pending);
  rest = (EmberStretch){ self->pending->str, self->pending->str + self->pending->len, self->offset, text->is_last };
  if (!read_text (self, &rest, error))
    return FALSE;
  g_string_erase (self->pending, 0, rest.start - self->pending->str);
  self->offset = rest.offset;
  self->retry_length = MIN (self->pending->len * 2, EMBER_MAX_EVENT_LENGTH + 1);
  return self->pending->len <= EMBER_MAX_EVENT_LENGTH || ember_mend_check_limits (EMBER_MEND_TOO_LONG, error);
}

/* The format lets a bare array stay open. Inside an object, events that never close were cut. */
static void
note_ending (EmberContainer *self)
{
  EmberBuilder *builder = self->trace->builder;

  if (self->place == EMBER_PLACE_EVENTS && (self->pending->len > 0 || self->depth > 0))
    ember_builder_note_cut (builder, EMBER_BYTE (self->offset + self->pending->len));
  else if (self->place == EMBER_PLACE_EVENTS || (self->place == EMBER_PLACE_OUTSIDE && self->depth > 0))
    ember_builder_note (builder, EMBER_NOTE_UNCLOSED, EMBER_BYTE (self->offset + self->pending->len));
}

gboolean
ember_container_finish (EmberContainer *self, GError **error)
{
  EmberTrace *trace = self->trace;

  if (!trace->saw_event && !self->saw_events_key && (!self->saw_array || trace->saw_object))
    return self->depth > 0
               ? ember_fail (error, EMBER_ERROR_DAMAGED, _ ("Its JSON is cut short before any trace event"))
               : ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT, _ ("It is JSON, but holds no trace events"));
  note_ending (self);
  ember_trace_note_skipped (trace);
  ember_trace_pair_edges (trace);
  ember_trace_arrange (trace);
  ember_trace_add_metrics (trace);
  return TRUE;
}
