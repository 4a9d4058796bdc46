#include "app/state/ember-job.h"

#include <sys/resource.h>
#include <unistd.h>

enum
{
  NICENESS = 8
};

typedef struct
{
  const EmberJobType *type;
  gpointer owner, input;
  GCancellable **slot;
} Job;

static guint running;

/* A job may fill every core, and the main loop must still get one. On Linux each thread has a priority of its own,
 * which the threads that it starts inherit. */
static void
give_way_to_main_loop (void)
{
  setpriority (PRIO_PROCESS, (id_t) gettid (), getpriority (PRIO_PROCESS, (id_t) getpid ()) + NICENESS);
}

static void
run (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GError *error = NULL;

  give_way_to_main_loop ();

  gpointer result = g_cancellable_is_cancelled (cancellable) ? NULL : job->type->work (job->input, cancellable, &error);
  job->type->free_input (job->input);
  if (error)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, result, result ? job->type->free_result : NULL);
}

static void
finish (GObject *source, GAsyncResult *task, gpointer data)
{
  g_autofree Job *job = data;
  g_autoptr (GError) error = NULL;
  gpointer result = g_task_propagate_pointer (G_TASK (task), &error);

  if (!job->slot)
    {
      job->type->done (job->owner, result, error);
      g_object_unref (job->owner);
      g_application_release (g_application_get_default ());
    }
  else if (!g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (task))))
    {
      g_clear_object (job->slot);
      job->type->done (job->owner, result, error);
    }
  running--;
}

static void
launch (Job asked)
{
  Job *job = g_memdup2 (&asked, sizeof asked);
  g_autoptr (GTask) task = g_task_new (NULL, job->slot ? *job->slot : NULL, finish, job);

  running++;
  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, run);
}

void
ember_job_start (GCancellable **slot, const EmberJobType *type, gpointer owner, gpointer input)
{
  ember_job_cancel (slot);
  *slot = g_cancellable_new ();
  launch ((Job){ type, owner, input, slot });
}

void
ember_job_run_to_end (const EmberJobType *type, gpointer owner, gpointer input)
{
  g_application_hold (g_application_get_default ());
  launch ((Job){ type, g_object_ref (owner), input, NULL });
}

void
ember_job_cancel (GCancellable **slot)
{
  g_cancellable_cancel (*slot);
  g_clear_object (slot);
}

static void
free_slot (gpointer slot)
{
  ember_job_cancel (slot);
  g_free (slot);
}

GCancellable **
ember_job_slot_of (gpointer object, const char *name)
{
  if (!g_object_get_data (object, name))
    g_object_set_data_full (object, name, g_new0 (GCancellable *, 1), free_slot);
  return g_object_get_data (object, name);
}

guint
ember_jobs_running (void)
{
  return running;
}

EmberRequest *
ember_request_new (const EmberProfile *profile, const EmberQuery *query, guint option)
{
  EmberRequest *self = g_new (EmberRequest, 1);

  *self = (EmberRequest){ ember_profile_ref (profile), query ? *query : ember_query_default (profile), option };
  self->query.filter = ember_filter_copy (&self->query.filter);
  return self;
}

void
ember_request_free (gpointer request)
{
  EmberRequest *self = request;

  ember_profile_unref (self->profile);
  ember_query_clear (&self->query);
  g_free (self);
}
