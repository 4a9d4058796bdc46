/* The file is cut into chunks where an event seems to start. Every thread reads, scans or commits a chunk, whichever
 * is due. Reading and committing go in order, one thread at a time; scanning, the bulk of the work, does not.
 * The locks are POSIX ones because ThreadSanitizer cannot see GLib's. */
#include "import/trace/ember-trace-json.h"

#include "base/ember-parallel.h"
#include "import/trace/ember-container.h"

#include <pthread.h>

enum
{
  CHUNK_SIZE = 256 << 10,
  CHUNKS_PER_THREAD = 2,
  MAX_CUT_GUESSES = 4096,
  SMALLEST_HOLE = 2 /* a lone zero byte can stand in a name */
};

typedef struct
{
  char *bytes;
  EmberStretch text;
  EmberBatch *batch;
  gboolean is_scanned;
} Chunk;

typedef struct
{
  EmberInput *input;
  EmberContainer *container;
  const EmberTraceTuning *tuning;
  Chunk *chunks; /* a ring */
  guint n_chunks;
  GString *tail; /* what followed the last cut */
  pthread_mutex_t lock;
  pthread_cond_t changed;
  guint64 n_read, n_taken, n_committed;
  gboolean is_reading, is_committing, has_read_all;
  GError *error;
  guint64 zeros_end, n_zeros; /* of the latest run of zero bytes */
  gint64 first_hole;
} Pipeline;

/* Returns: the start of the last event in @text, or its end. A wrong guess costs only time. */
static const char *
guess_cut (EmberScanFunc scan, const EmberStretch *text)
{
  const char *first = text->start + (text->end - text->start) / 2, *p = text->end;

  for (guint i = 0; i < MAX_CUT_GUESSES && (p = memrchr (first, '{', (gsize) (p - first))); i++)
    if (ember_guess_event (scan, text, p) == EMBER_GUESS_YES)
      return p;
  return text->end;
}

/* A crash leaves zeros where blocks were never written. Inside a string they would join two events into one. */
static void
look_for_hole (Pipeline *self, const char *bytes, gsize length, guint64 offset)
{
  for (const char *p = bytes; self->first_hole < 0 && (p = memchr (p, '\0', (gsize) (bytes + length - p))); p++)
    {
      guint64 at = offset + (guint64) (p - bytes);

      self->n_zeros = at == self->zeros_end ? self->n_zeros + 1 : 1;
      self->zeros_end = at + 1;
      if (self->n_zeros == SMALLEST_HOLE)
        self->first_hole = (gint64) (self->zeros_end - self->n_zeros);
    }
}

static void
read_chunk (Pipeline *self, Chunk *chunk, GError **error)
{
  gsize size = self->tuning->chunk_size, kept = self->tail->len;
  guint64 offset = ember_input_tell (self->input) - kept;

  if (!chunk->bytes)
    {
      chunk->bytes = g_malloc (size + EMBER_JSON_PADDING);
      chunk->batch = ember_batch_new (self->tuning->scan);
    }
  memcpy (chunk->bytes, self->tail->str, kept);

  gssize got = ember_input_read (self->input, chunk->bytes + kept, size - kept, error);
  gsize length = kept + (gsize) MAX (got, 0);
  look_for_hole (self, chunk->bytes + kept, length - kept, offset + kept);
  memset (chunk->bytes + length, 0, EMBER_JSON_PADDING);
  chunk->text = (EmberStretch){ chunk->bytes, chunk->bytes + length, offset, length < size };
  if (chunk->text.is_last)
    return;

  gsize cut = (gsize) (guess_cut (self->tuning->scan, &chunk->text) - chunk->bytes);
  cut = cut > 0 ? cut : length;
  g_string_append_len (g_string_truncate (self->tail, 0), chunk->bytes + cut, (gssize) (length - cut));
  chunk->bytes[cut] = '\0';
  chunk->text.end = chunk->bytes + cut;
}

/* Each task is called with the lock held, and drops it while it works. Returns: FALSE if it is not due */

static gboolean
try_commit (Pipeline *self, GError **error)
{
  Chunk *chunk = &self->chunks[self->n_committed % self->n_chunks];

  if (self->is_committing || !chunk->is_scanned)
    return FALSE;
  self->is_committing = TRUE;
  pthread_mutex_unlock (&self->lock);
  ember_container_add (self->container, &chunk->text, chunk->batch, error);
  pthread_mutex_lock (&self->lock);
  self->is_committing = chunk->is_scanned = FALSE;
  self->n_committed++;
  return TRUE;
}

/* One chunk is read ahead, so that nobody waits while another inflates. */
static gboolean
try_read (Pipeline *self, GError **error)
{
  Chunk *chunk = &self->chunks[self->n_read % self->n_chunks];

  if (self->is_reading || self->has_read_all || self->n_read - self->n_committed == self->n_chunks
      || self->n_read - self->n_taken > 1)
    return FALSE;
  self->is_reading = TRUE;
  pthread_mutex_unlock (&self->lock);
  read_chunk (self, chunk, error);
  pthread_mutex_lock (&self->lock);
  self->is_reading = FALSE;
  self->has_read_all = chunk->text.is_last;
  self->n_read++;
  return TRUE;
}

static gboolean
try_scan (Pipeline *self)
{
  if (self->n_taken == self->n_read)
    return FALSE;

  Chunk *chunk = &self->chunks[self->n_taken++ % self->n_chunks];
  pthread_mutex_unlock (&self->lock);
  ember_batch_scan (chunk->batch, &chunk->text, chunk->text.offset > 0 ? EMBER_PLACE_EVENTS : EMBER_PLACE_OUTSIDE);
  pthread_mutex_lock (&self->lock);
  chunk->is_scanned = TRUE;
  return TRUE;
}

static void
work (guint index, gpointer data)
{
  Pipeline *self = data;

  pthread_mutex_lock (&self->lock);
  while (!self->error && !(self->has_read_all && self->n_committed == self->n_read))
    {
      g_autoptr (GError) error = NULL;

      if (try_commit (self, &error) || try_read (self, &error) || try_scan (self))
        pthread_cond_broadcast (&self->changed);
      else
        pthread_cond_wait (&self->changed, &self->lock);
      if (!self->error)
        self->error = g_steal_pointer (&error);
    }
  pthread_mutex_unlock (&self->lock);
}

gboolean
ember_trace_json_read (EmberInput *input, EmberBuilder *builder, const EmberTraceTuning *tuning, GError **error)
{
  g_autoptr (EmberContainer) container = ember_container_new (builder, tuning->scan);
  g_autoptr (GString) tail = g_string_new (NULL);
  guint n_chunks = tuning->n_threads * CHUNKS_PER_THREAD;
  g_autofree Chunk *chunks = g_new0 (Chunk, n_chunks);
  Pipeline self = {
    input,           container, tuning, chunks, n_chunks, tail, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
    .first_hole = -1
  };

  ember_parallel_for (tuning->n_threads, work, &self);
  for (guint i = 0; i < n_chunks; i++)
    {
      g_free (chunks[i].bytes);
      g_clear_pointer (&chunks[i].batch, ember_batch_free);
    }
  pthread_cond_destroy (&self.changed);
  pthread_mutex_destroy (&self.lock);
  if (self.error)
    {
      g_propagate_error (error, self.error);
      return FALSE;
    }
  if (self.first_hole >= 0)
    ember_builder_note (builder, EMBER_NOTE_ZERO_BYTES, EMBER_BYTE ((guint64) self.first_hole));
  return ember_container_finish (container, error);
}

static gboolean
read_trace (EmberInput *input, EmberBuilder *builder, GError **error)
{
  guint count;
  const EmberScanner *scanners = ember_json_get_scanners (&count);
  const EmberTraceTuning tuning = { scanners[count - 1].scan, CHUNK_SIZE,
                                    input->head_is_all ? 1 : ember_parallel_threads () };

  return ember_trace_json_read (input, builder, &tuning, error);
}

/* Any JSON is taken, so that it gets a clear answer; but not a log whose first line happens to be JSON. */
static gboolean
sniff (const EmberInput *input)
{
  g_autoptr (GString) head = g_string_new_len (input->head, (gssize) input->head_length);
  const char *stop = NULL;
  EmberToken value;

  ember_json_pad (head);

  const char *first = ember_json_skip_space (head->str);
  if (*first != '{' && *first != '[')
    return FALSE;

  const char *second = ember_json_skip_space (first + 1);
  if (*second && !strchr (*first == '{' ? "\"}" : "{[],", *second))
    return FALSE;
  if (strstr (first, "\"traceEvents\"") || strstr (first, "\"ph\""))
    return TRUE;

  const char *end = ember_json_scan_value (first, &value, &stop);
  return end ? *ember_json_skip_space (end) == '\0'
             : *stop == '[' || *stop == '{' || ember_json_ran_out (stop, head->str + head->len);
}

const EmberFormat ember_format_trace_json = { "trace-json", sniff, read_trace };
