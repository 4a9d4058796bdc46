/* Work off the main thread that a newer request supersedes. */
#pragma once

#include "query/ember-query.h"

typedef struct
{
  gpointer (*work) (gpointer input, GCancellable *cancellable, GError **error);
  /* On the main thread, unless it was cancelled. It takes @result, which is NULL if @error is set. */
  void (*done) (gpointer owner, gpointer result, const GError *error);
  GDestroyNotify free_input, free_result;
} EmberJobType;

/* Cancels the job in @slot and starts this one; @slot is NULL again when it is done.
 * @owner is not kept alive: it cancels @slot when it goes. */
void ember_job_start (GCancellable **slot, const EmberJobType *type, gpointer owner, gpointer input);
void ember_job_cancel (GCancellable **slot);
/* For writing a file: nothing cancels it, and both @owner, an object, and the application last until it is done. */
void ember_job_run_to_end (const EmberJobType *type, gpointer owner, gpointer input);
/* Returns: a slot that lives in @object under @name, and is cancelled when that goes */
GCancellable **ember_job_slot_of (gpointer object, const char *name);
guint ember_jobs_running (void);

/* The input of most jobs. */
typedef struct
{
  EmberProfile *profile;
  EmberQuery query;
  guint option;
} EmberRequest;

/* Copies @query, which may be NULL. */
EmberRequest *ember_request_new (const EmberProfile *profile, const EmberQuery *query, guint option);
void ember_request_free (gpointer request);
