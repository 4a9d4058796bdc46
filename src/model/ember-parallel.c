#include "model/ember-parallel.h"

typedef struct
{
  EmberJob job;
  gpointer data;
  guint count;
  gint next;
} Work;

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

void
ember_parallel_for (guint count, EmberJob job, gpointer data)
{
  Work work = { job, data, count, 0 };
  GThread *helpers[EMBER_MAX_THREADS] = { NULL };

  for (guint i = 1, n_threads = count > 1 ? MIN (count, ember_parallel_threads ()) : 1; i < n_threads; i++)
    helpers[i] = g_thread_try_new ("ember-job", take_jobs, &work, NULL);
  take_jobs (&work);
  for (guint i = 1; i < EMBER_MAX_THREADS; i++)
    if (helpers[i])
      g_thread_join (helpers[i]);
}
