#pragma once

#include <glib.h>

/* Beyond this the serial steps, reading and merging, set the pace. */
#define EMBER_MAX_THREADS 4

typedef void (*EmberIndexedFunc) (guint index, gpointer data);
typedef gpointer (*EmberMakeFunc) (guint index, gpointer data);
/* Takes over what was made. Returns: FALSE if no more need be made */
typedef gboolean (*EmberUseFunc) (gpointer made, gpointer data);

/* Returns: the threads worth using, the caller's included */
guint ember_parallel_threads (void);
/* Runs @job for each index below @count, in rising order, on several threads. Returns when all are done. */
void ember_parallel_for (guint count, EmberIndexedFunc job, gpointer data);
/* The same on all cores, for jobs that share nothing. */
void ember_parallel_for_every_core (guint count, EmberIndexedFunc job, gpointer data);
/* Runs @make like a job, and hands all that it makes to @use in rising order, one at a time. */
void ember_parallel_in_order (guint count, EmberMakeFunc make, EmberUseFunc use, gpointer data);

/* Runs @job while the caller goes on, or at once if there is no thread for it. Returns: (nullable): what to wait for */
GThread *ember_parallel_start (GThreadFunc job, gpointer data);
/* Returns when the job is done, and clears @started. */
void ember_parallel_wait (GThread **started);
