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
  clear_dictionary (&self->tasks);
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
  renew_dictionary (&self->tasks, sizeof (EmberTask));
  if (renew_dictionary (&self->threads, sizeof (gpointer)))
    memset (self->recent_threads, 0, sizeof self->recent_threads);
  g_clear_pointer (&self->packed_args, g_bytes_unref);
  g_string_truncate (self->args, 0);
  self->n_records = self->n_args = 0;
  self->notes = (EmberNoteCounts){ 0 };
  self->saw_object = self->saw_event = FALSE;
  self->limit = EMBER_MEND_DONE;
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
      ember_count_note (&self->notes, EMBER_NOTE_BAD_EVENT, text, self->stop++);
      self->place = EMBER_PLACE_LOST;
    }
  else if (cause != EMBER_MEND_SHORT)
    self->limit = cause;
  return cause == EMBER_MEND_HOPELESS;
}

/* Takes an event, or a null if @event is NULL, and its comma. Returns: FALSE if that is not in @text yet */
static inline gboolean
take_element (EmberBatch *self, const EmberStretch *text, const EmberRawEvent *event, const char *end)
{
  if (G_UNLIKELY (*end != ',') && (end = ember_json_skip_space (end)) == text->end && !text->is_last)
    return FALSE;
  if (event)
    ember_batch_decode (self, event, (guint32) (self->stop - text->start));
  if (G_UNLIKELY (*end == '{'))
    ember_count_note (&self->notes, EMBER_NOTE_PUNCTUATION, text, end);
  self->stop = end + (*end == ',');
  return TRUE;
}

static gboolean
read_damaged (EmberBatch *self, const EmberStretch *text)
{
  const EmberNoteCounts before = self->notes;
  const char *end = self->stop;
  EmberMendResult result = ember_mend (text, &end, self->mended, &self->notes);
  EmberRawEvent event;

  if (result != EMBER_MEND_DONE)
    return skip_unreadable (self, text, result);

  gboolean is_event = *self->stop == '{' && self->scan (self->mended->str, NULL, &event);
  gboolean is_usable = is_event || (end - self->stop == 4 && memcmp (self->stop, "null", 4) == 0);
  if (is_usable && take_element (self, text, is_event ? &event : NULL, end))
    return TRUE;
  self->notes = before;
  return !is_usable && skip_unreadable (self, text, EMBER_MEND_HOPELESS);
}

static gboolean
read_element (EmberBatch *self, const EmberStretch *text)
{
  EmberRawEvent event;

  if (G_UNLIKELY (*self->stop != '{'))
    return read_damaged (self, text);

  const char *end = self->scan (self->stop, &self->gaps, &event);
  if (G_LIKELY (end))
    return take_element (self, text, &event, end);
  if (text->is_last || !ember_json_ran_out (event.stop, text->end))
    return read_damaged (self, text);
  return FALSE;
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
    ember_count_note (&self->notes, EMBER_NOTE_PUNCTUATION, text, p);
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
