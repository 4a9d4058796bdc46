/* Walks the array of events: the strict scanner first, the mender when that fails, and else on to the next event. */
#include "import/trace/ember-batch.h"

enum
{
  MAX_DICTIONARY_BYTES = 2 << 20
};

static void
clear_dictionary (EmberDictionary *self)
{
  g_clear_pointer (&self->texts, ember_strings_free);
  g_clear_pointer (&self->meanings, g_array_unref);
}

/* Returns: whether it was emptied */
static gboolean
renew_dictionary (EmberDictionary *self, guint meaning_size)
{
  if (self->texts && ember_strings_bytes (self->texts) <= MAX_DICTIONARY_BYTES)
    return FALSE;
  clear_dictionary (self);
  self->texts = ember_strings_new ();
  self->meanings = g_array_set_size (g_array_new (FALSE, TRUE, meaning_size), 1);
  return TRUE;
}

EmberBatch *
ember_batch_new (EmberScanFunc scan)
{
  EmberBatch *self = g_new0 (EmberBatch, 1);

  self->scan = scan;
  self->args = g_string_new (NULL);
  self->scratch = g_string_new (NULL);
  self->mended = g_string_new (NULL);
  return self;
}

void
ember_batch_free (EmberBatch *self)
{
  clear_dictionary (&self->names);
  clear_dictionary (&self->details);
  clear_dictionary (&self->threads);
  clear_dictionary (&self->categories);
  g_string_free (self->args, TRUE);
  g_string_free (self->scratch, TRUE);
  g_string_free (self->mended, TRUE);
  g_clear_pointer (&self->packed_args, g_bytes_unref);
  g_free (self->records);
  g_free (self);
}

static void
reset (EmberBatch *self)
{
  renew_dictionary (&self->names, sizeof (guint32));
  renew_dictionary (&self->details, sizeof (guint32));
  renew_dictionary (&self->categories, sizeof (EmberCategory));
  if (renew_dictionary (&self->threads, sizeof (gpointer)))
    memset (self->recent_threads, 0, sizeof self->recent_threads);
  g_clear_pointer (&self->packed_args, g_bytes_unref);
  g_string_truncate (self->args, 0);
  self->n_records = self->n_args = 0;
  self->notes = (EmberTallies){ 0 };
  self->saw_object = self->saw_event = FALSE;
  self->limit = EMBER_MEND_DONE;
}

EmberGuess
ember_guess_event (EmberScanFunc scan, const EmberStretch *text, const char *p)
{
  EmberRawEvent event;
  gboolean is_valid = scan (p, &event) != NULL;

  if (ember_event_has (&event, EMBER_KEY_PH))
    return EMBER_GUESS_YES;
  return !is_valid && !text->is_last && ember_json_ran_out (event.stop, text->end) ? EMBER_GUESS_SHORT : EMBER_GUESS_NO;
}

/* Each step moves the batch's stop. Returns: whether there can be another */
static gboolean
seek_event (EmberBatch *self, const EmberStretch *text)
{
  for (const char *p = self->stop; (p = memchr (p, '{', (gsize) (text->end - p))); p++)
    {
      EmberGuess guess = ember_guess_event (self->scan, text, p);

      self->stop = p;
      if (guess == EMBER_GUESS_YES)
        self->place = EMBER_PLACE_EVENTS;
      if (guess != EMBER_GUESS_NO)
        return guess == EMBER_GUESS_YES;
    }
  self->stop = text->end;
  return FALSE;
}

static gboolean
skip_unreadable (EmberBatch *self, const EmberStretch *text, EmberMendResult cause)
{
  if (cause == EMBER_MEND_HOPELESS)
    {
      ember_tally (&self->notes, EMBER_NOTE_BAD_EVENT, text, self->stop++);
      self->place = EMBER_PLACE_LOST;
    }
  else if (cause != EMBER_MEND_SHORT)
    self->limit = cause;
  return cause == EMBER_MEND_HOPELESS;
}

/* Reads a value and its comma. */
static gboolean
read_element (EmberBatch *self, const EmberStretch *text)
{
  const char *start = self->stop;
  EmberRawEvent event;
  const char *end = *start == '{' ? self->scan (start, &event) : NULL;
  gboolean is_event = end != NULL;
  EmberTallies *repairs = NULL, before;

  if (G_UNLIKELY (!end))
    {
      before = *(repairs = &self->notes);
      end = start;

      EmberMendResult result = ember_mend (text, &end, self->mended, repairs);
      is_event = result == EMBER_MEND_DONE && *start == '{' && self->scan (self->mended->str, &event);
      if (!is_event && (result != EMBER_MEND_DONE || end - start != 4 || memcmp (start, "null", 4) != 0))
        {
          *repairs = before;
          return skip_unreadable (self, text, result == EMBER_MEND_DONE ? EMBER_MEND_HOPELESS : result);
        }
    }
  if (G_UNLIKELY (*end != ',') && (end = ember_json_skip_space (end)) == text->end && !text->is_last)
    {
      if (repairs)
        *repairs = before;
      return FALSE;
    }
  if (G_UNLIKELY (*end == '{'))
    ember_tally (&self->notes, EMBER_NOTE_PUNCTUATION, text, end);
  if (is_event)
    ember_batch_decode (self, &event, (guint32) (start - text->start));
  self->stop = end + (*end == ',');
  return TRUE;
}

static gboolean
step (EmberBatch *self, const EmberStretch *text)
{
  if (G_UNLIKELY (self->place == EMBER_PLACE_LOST))
    return seek_event (self, text);

  const char *p = self->stop = ember_json_skip_space (self->stop);
  if (p == text->end)
    return FALSE;
  if (*p == ',' || *p == '}')
    ember_tally (&self->notes, EMBER_NOTE_PUNCTUATION, text, p);
  if (*p == ']' || *p == '}')
    {
      self->place = EMBER_PLACE_OUTSIDE;
      self->stop += *p == ']';
      return FALSE;
    }
  self->stop += *p == ',';
  return *p == ',' || read_element (self, text);
}

void
ember_batch_scan (EmberBatch *self, const EmberStretch *text, EmberPlace place)
{
  reset (self);
  self->offset = text->offset;
  self->stop = text->start;
  self->place = place;
  while (self->place != EMBER_PLACE_OUTSIDE && step (self, text))
    continue;
  if (self->n_args > 0)
    self->packed_args = ember_args_pack (self->args->str, self->args->len);
}
