#pragma once

#include <glib.h>

typedef void (*EmberJob) (guint index, gpointer data);

/* Returns: the threads worth using, the caller's included */
guint ember_parallel_threads (void);
/* Runs @job for each index below @count, in rising order, on several threads. Returns when all are done. */
void ember_parallel_for (guint count, EmberJob job, gpointer data);
