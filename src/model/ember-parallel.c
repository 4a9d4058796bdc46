#include "model/ember-parallel.h"

/* Beyond this the serial steps, reading and merging, set the pace. */
enum
{
  MAX_THREADS = 4
};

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
  return CLAMP (g_get_num_processors (), 1, MAX_THREADS);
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
  GThread *helpers[MAX_THREADS] = { NULL };

  for (guint i = 1; i < MIN (count, ember_parallel_threads ()); i++)
    helpers[i] = g_thread_try_new ("ember-job", take_jobs, &work, NULL);
  take_jobs (&work);
  for (guint i = 1; i < MAX_THREADS; i++)
    if (helpers[i])
      g_thread_join (helpers[i]);
}
