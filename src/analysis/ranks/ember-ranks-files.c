#include "analysis/ranks/ember-ranks-files.h"

#include "base/ember-error.h"
#include "base/ember-parallel.h"

#include <glib/gstdio.h>
#include <pthread.h>

typedef struct
{
  const char *const *paths;
  const EmberRanksReader *reader;
  GCancellable *cancellable;
  EmberDigest **digests;
  GError **errors;
  guint count, done;
  pthread_mutex_t lock; /* ThreadSanitizer cannot see a GMutex */
} Reading;

/* A pipe cannot be looked into and then read again, so it is taken for a profile. */
static gboolean
is_digest (const char *path)
{
  char head[sizeof EMBER_DIGEST_MAGIC] = "";
  FILE *file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_fopen (path, "rbe") : NULL;
  gboolean has_head = file && fread (head, sizeof head - 1, 1, file) == 1;

  if (file)
    fclose (file);
  return has_head && g_str_equal (head, EMBER_DIGEST_MAGIC);
}

EmberDigest *
ember_digest_read (const char *path, const EmberRanksReader *reader, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  if (is_digest (path))
    {
      g_autoptr (GBytes) bytes = g_file_load_bytes (file, cancellable, NULL, error);
      EmberDigest *digest = bytes ? ember_digest_parse (bytes, error) : NULL;

      if (!digest)
        g_prefix_error (error, "%s: ", path);
      return digest;
    }

  g_autoptr (EmberProfile) profile = reader->load (path, reader->data, cancellable, error);
  return profile ? ember_digest_new (profile, g_file_peek_path (file), EMBER_DIGEST_WHOLE) : NULL;
}

static gint64
find_rank (const EmberProfile *profile)
{
  for (guint i = 0; i < profile->n_groups; i++)
    if (profile->groups[i]->rank != EMBER_ABSENT)
      return profile->groups[i]->rank;
  return EMBER_ABSENT;
}

gboolean
ember_files_are_ranks (const char *const *paths, const EmberRanksReader *reader, GCancellable *cancellable)
{
  gint64 first = EMBER_ABSENT;

  for (; *paths && !g_cancellable_is_cancelled (cancellable); paths++)
    {
      if (is_digest (*paths))
        return TRUE;

      g_autoptr (EmberProfile) profile = reader->load (*paths, reader->data, cancellable, NULL);
      if (!profile)
        continue;

      gint64 rank = find_rank (profile);
      if (rank == EMBER_ABSENT || first != EMBER_ABSENT)
        return rank != EMBER_ABSENT && rank != first;
      first = rank;
    }
  return FALSE;
}

static void
read_one (guint index, gpointer data)
{
  Reading *self = data;

  if (!g_cancellable_is_cancelled (self->cancellable))
    self->digests[index] =
        ember_digest_read (self->paths[index], self->reader, self->cancellable, &self->errors[index]);
  pthread_mutex_lock (&self->lock);
  self->done = MIN (self->done + 1, self->count);
  if (self->reader->progress)
    self->reader->progress (self->done, self->count, self->reader->data);
  pthread_mutex_unlock (&self->lock);
}

EmberRanks *
ember_ranks_read (const char *const *paths, const EmberRanksReader *reader, GCancellable *cancellable, GError **error)
{
  guint count = g_strv_length ((char **) paths);
  g_autofree EmberDigest **read = g_new0 (EmberDigest *, count + 1);
  g_autofree GError **errors = g_new0 (GError *, count + 1);
  g_autoptr (GPtrArray) digests = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_digest_free);
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
  Reading reading = { paths, reader, cancellable, read, errors, count, 0, PTHREAD_MUTEX_INITIALIZER };

  ember_parallel_for_every_core (count, read_one, &reading);
  for (guint i = 0; i < count; i++)
    {
      /* What did not fit in memory beside the others may fit alone. */
      if (count > 1 && g_error_matches (errors[i], EMBER_ERROR, EMBER_ERROR_LIMIT))
        {
          g_clear_error (&errors[i]);
          read_one (i, &reading);
        }
      if (read[i])
        g_ptr_array_add (digests, read[i]);
      else if (errors[i])
        g_ptr_array_add (faults, g_utf8_make_valid (errors[i]->message, -1));
      g_clear_error (&errors[i]);
    }
  pthread_mutex_destroy (&reading.lock);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (digests->len == 0 && faults->len > 0)
    {
      ember_fail (error, EMBER_ERROR_DAMAGED, "%s", (const char *) faults->pdata[0]);
      return NULL;
    }
  return ember_ranks_new (g_steal_pointer (&digests), g_steal_pointer (&faults), error);
}
