#include "analysis/path/ember-waiting.h"

#include "analysis/path/ember-graph.h"
#include "model/ember-kept.h"

#define ONLY_WAITS                                                                                                     \
  (EMBER_PURPOSES_SYNC | EMBER_PURPOSES (EMBER_PURPOSE_SLEEP) | EMBER_PURPOSES (EMBER_PURPOSE_POLL)                    \
   | EMBER_PURPOSES (EMBER_PURPOSE_FULL_QUEUE))

/* Of the slices and totals that also have work of their own, such as a blocking copy. */
struct _EmberWaiting
{
  GHashTable *times; /* gint64, by slice or total */
};

static gboolean
only_waits (EmberKind kind, EmberPurpose purpose)
{
  return kind == EMBER_KIND_WAIT || (EMBER_PURPOSES (purpose) & ONLY_WAITS);
}

static void
add (EmberWaiting *self, gconstpointer waiter, gint64 time)
{
  gint64 *sum = g_hash_table_lookup (self->times, waiter);

  if (!sum)
    g_hash_table_insert (self->times, (gpointer) waiter, sum = g_new0 (gint64, 1));
  *sum += time;
}

static void
add_waits_of_thread (EmberWaiting *self, const EmberGraph *graph, const EmberLane *lane)
{
  for (guint32 i = lane->first + 1; i < lane->end; i++)
    {
      const EmberRange wait = { graph->points[i - 1].time, graph->points[i].ready };
      guint32 index = wait.start < wait.end
                          ? ember_track_find_enclosing (lane->track, wait.start + (wait.end - wait.start) / 2)
                          : EMBER_NONE;

      if (index != EMBER_NONE)
        add (self, &lane->track->slices[index], wait.end - wait.start);
    }
}

/* Totals do not say what a blocking copy waited for: the GPU's work, as far as no other call did. */
static void
add_waits_of_totals (EmberWaiting *self, const EmberProfile *profile)
{
  g_autofree gint64 *work = g_new0 (gint64, profile->n_runs + 1), *synced = g_new0 (gint64, profile->n_runs + 1);
  g_autofree gint64 *copies = g_new0 (gint64, profile->n_runs + 1);
  const EmberTotal *end = profile->totals + profile->n_totals;

  for (const EmberTotal *total = profile->totals; total < end; total++)
    {
      gint64 *sums = total->kind == EMBER_KIND_MEMCPY                        ? copies
                     : ember_kind_is_gpu_work (total->kind)                  ? work
                     : EMBER_PURPOSES (total->purpose) & EMBER_PURPOSES_SYNC ? synced
                                                                             : NULL;

      if (sums)
        sums[total->run->number] = ember_add (sums[total->run->number], total->total);
    }
  for (guint run = 1; run <= profile->n_runs; run++)
    work[run] = ember_add (MAX (0, ember_add (work[run], -synced[run])), copies[run]);
  for (const EmberTotal *total = profile->totals; total < end; total++)
    if (total->purpose == EMBER_PURPOSE_BLOCKING_COPY && total->total > 0)
      {
        gint64 time = MIN (total->total, work[total->run->number]);

        work[total->run->number] -= time;
        add (self, total, time);
      }
}

static gpointer
make_waiting (const EmberProfile *profile, gconstpointer detail)
{
  EmberWaiting self = { g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  gboolean may_wait =
      (profile->kinds & EMBER_KINDS_GPU_WORK) || (profile->purposes & EMBER_PURPOSES (EMBER_PURPOSE_BACKWARD));
  const EmberGraph *graph = may_wait ? ember_graph_get (profile) : NULL;

  for (guint lane = graph ? graph->n_streams : 0; graph && lane < graph->n_lanes; lane++)
    add_waits_of_thread (&self, graph, &graph->lanes[lane]);
  add_waits_of_totals (&self, profile);
  return g_memdup2 (&self, sizeof self);
}

static void
free_waiting (gpointer self)
{
  g_hash_table_unref (((EmberWaiting *) self)->times);
  g_free (self);
}

const EmberWaiting *
ember_get_waiting (const EmberProfile *profile)
{
  static const EmberKeptType type = { make_waiting, free_waiting };

  return ember_profile_keep (profile, &type, NULL);
}

static gint64
look_up (const EmberWaiting *self, gconstpointer waiter, gint64 own)
{
  const gint64 *time = g_hash_table_lookup (self->times, waiter);

  return time ? MIN (*time, own) : 0;
}

gint64
ember_waiting_of_slice (const EmberWaiting *self, const EmberSlice *slice)
{
  gint64 own = MAX (slice->self, 0);

  return only_waits (slice->kind, slice->purpose) ? own
         : ember_kind_is_gpu_work (slice->kind)   ? 0
                                                  : look_up (self, slice, own);
}

gint64
ember_waiting_of_total (const EmberWaiting *self, const EmberTotal *total)
{
  gint64 own = ember_or_zero (total->self != EMBER_ABSENT ? total->self : total->total);

  return only_waits (total->kind, total->purpose) ? own : look_up (self, total, own);
}
