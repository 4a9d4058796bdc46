#include "base/ember-parallel.h"

#include <pthread.h>

typedef struct
{
  EmberIndexedFunc job;
  gpointer data;
  guint count;
  gint next;
} Work;

typedef struct
{
  EmberMakeFunc make;
  EmberUseFunc use;
  gpointer data;
  pthread_mutex_t lock; /* ThreadSanitizer cannot see a GMutex */
  pthread_cond_t passed;
  guint turn;
  gint is_stopped;
} Queue;

guint
ember_parallel_threads (void)
{
  return CLAMP (g_get_num_processors (), 1, EMBER_MAX_THREADS);
}

static gpointer
take_jobs (gpointer data)
{
  Work *work = data;

  for (guint index; (index = (guint) g_atomic_int_add (&work->next, 1)) < work->count;)
    work->job (index, work->data);
  return NULL;
}

static void
share_jobs (Work work, guint n_threads)
{
  g_autofree GThread **helpers = g_new0 (GThread *, n_threads + 1);

  for (guint i = 1; i < n_threads; i++)
    helpers[i] = g_thread_try_new ("ember-job", take_jobs, &work, NULL);
  take_jobs (&work);
  for (guint i = 1; i < n_threads; i++)
    if (helpers[i])
      g_thread_join (helpers[i]);
}

void
ember_parallel_for (guint count, EmberIndexedFunc job, gpointer data)
{
  share_jobs ((Work){ job, data, count }, count > 1 ? MIN (count, ember_parallel_threads ()) : 1);
}

void
ember_parallel_for_every_core (guint count, EmberIndexedFunc job, gpointer data)
{
  share_jobs ((Work){ job, data, count }, MIN (count, g_get_num_processors ()));
}

static void
make_and_use (guint index, gpointer data)
{
  Queue *self = data;
  gboolean is_wanted = !g_atomic_int_get (&self->is_stopped);
  gpointer made = is_wanted ? self->make (index, self->data) : NULL;

  pthread_mutex_lock (&self->lock);
  while (self->turn != index)
    pthread_cond_wait (&self->passed, &self->lock);
  if (is_wanted && !self->use (made, self->data))
    g_atomic_int_set (&self->is_stopped, TRUE);
  self->turn++;
  pthread_cond_broadcast (&self->passed);
  pthread_mutex_unlock (&self->lock);
}

void
ember_parallel_in_order (guint count, EmberMakeFunc make, EmberUseFunc use, gpointer data)
{
  Queue queue = { make, use, data, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER };

  ember_parallel_for (count, make_and_use, &queue);
  pthread_cond_destroy (&queue.passed);
  pthread_mutex_destroy (&queue.lock);
}

GThread *
ember_parallel_start (GThreadFunc job, gpointer data)
{
  GThread *thread = ember_parallel_threads () > 1 ? g_thread_try_new ("ember-job", job, data, NULL) : NULL;

  if (!thread)
    job (data);
  return thread;
}

void
ember_parallel_wait (GThread **started)
{
  if (*started)
    g_thread_join (g_steal_pointer (started));
}
