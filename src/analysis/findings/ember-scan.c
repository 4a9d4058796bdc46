/* What several rules need to know about a run. */
#include "analysis/ember-frames.h"
#include "analysis/findings/ember-finding-rule.h"
#include "base/ember-order.h"
#include "query/relations/ember-steps.h"

enum
{
  MAX_SEARCHED_THREADS = 32,
  CANCEL_INTERVAL = 1 << 16
};

/* How long a GPU that has drained stands still before new work reaches it, at the least. */
#define ROUND_TRIP (10 * EMBER_MICROSECOND)

void
ember_scan_foreach (EmberScan *self, guint kinds, EmberVisitFunc func, gpointer data)
{
  for (guint t = 0; t < self->n_tracks; t++)
    {
      const EmberTrack *track = self->tracks[t];

      for (guint i = 0; (track->kinds & kinds) && i < track->n_slices; i++)
        {
          if (i % CANCEL_INTERVAL == 0 && g_cancellable_is_cancelled (self->cancellable))
            return;
          if (!(EMBER_KINDS (track->slices[i].kind) & kinds) || !ember_slice_has_duration (&track->slices[i]))
            continue;

          const EmberItem item = ember_item_of_slice (track, i);
          func (self, &item, data);
        }
    }
  EMBER_FOREACH (const EmberTotal, total, self->totals)
    if (EMBER_KINDS (total->kind) & kinds)
      {
        const EmberItem item = ember_item_of_total (self->profile, (guint) (total - self->profile->totals));

        func (self, &item, data);
      }
}

gboolean
ember_scan_get_parent (const EmberScan *self, const EmberItem *item, EmberItem *parent)
{
  guint32 index = item->slice ? item->slice->parent : item->total->parent;

  if (index == EMBER_NONE)
    return FALSE;
  *parent = item->slice ? ember_item_of_slice (item->track, index) : ember_item_of_total (self->profile, index);
  return TRUE;
}

guint
ember_item_get_bound (const EmberItem *item)
{
  return ember_item_get_flags (item) & (EMBER_FLAG_CPU_BOUND | EMBER_FLAG_IO_BOUND);
}

gboolean
ember_scan_has (const EmberScan *self, guint kinds)
{
  return (self->kinds & kinds) != 0;
}

static void
survey (EmberScan *self, const EmberItem *item, gpointer steps)
{
  self->kinds |= EMBER_KINDS (item->kind);
  if (item->slice || item->total->parent == EMBER_NONE)
    self->times[item->kind] = ember_add (self->times[item->kind], item->duration);
  if (ember_item_is_op (item))
    self->domains |= EMBER_DOMAIN_KATANA;
  else if (ember_item_get_bound (item))
    self->domains |= EMBER_DOMAIN_PERF;
  else if (item->slice && ember_slice_is_step (item->slice))
    g_array_append_val ((GArray *) steps, item->duration);
}

static gboolean
was_replayed (const EmberScan *self)
{
  return self->metrics->len > 0 && self->n_tracks > 0;
}

static gint64
measure_length (const EmberScan *self)
{
  EmberRange extent = { G_MAXINT64, G_MININT64 };
  gint64 work = ember_add (ember_add (self->times[EMBER_KIND_KERNEL], self->times[EMBER_KIND_MEMCPY]),
                           self->times[EMBER_KIND_MEMSET]);

  if (was_replayed (self))
    return work;
  for (guint t = 0; t < self->n_tracks; t++)
    if (self->tracks[t]->kinds & EMBER_KINDS_DEFAULT)
      extent = (EmberRange){ MIN (extent.start, self->tracks[t]->extent.start),
                             MAX (extent.end, self->tracks[t]->extent.end) };
  if (extent.start <= extent.end)
    return extent.end - extent.start;
  return self->run->wall > 0 ? self->run->wall
                             : MAX (work, MAX (self->times[EMBER_KIND_API], self->times[EMBER_KIND_OP]));
}

/* Threads with operators or ranges come first, since those say more than a call does. */
static void
find_threads (EmberScan *self)
{
  const guint telling = EMBER_KINDS (EMBER_KIND_OP) | EMBER_KINDS (EMBER_KIND_RANGE);

  for (int only_calls = 0; only_calls < 2; only_calls++)
    for (guint t = 0; t < self->n_tracks && self->threads->len < MAX_SEARCHED_THREADS; t++)
      {
        guint kinds = self->tracks[t]->kinds & (telling | EMBER_KINDS (EMBER_KIND_API));

        if (self->tracks[t]->group->device == EMBER_ABSENT && kinds && only_calls == !(kinds & telling))
          g_ptr_array_add (self->threads, self->tracks[t]);
      }
}

static void
index_gpus (EmberScan *self)
{
  GPtrArray *sets = g_ptr_array_new ();

  self->gpus_by_device = g_hash_table_new (NULL, NULL);
  EMBER_FOREACH (EmberBreakdown, gpu, self->gpus)
    {
      g_hash_table_insert (self->gpus_by_device, (gpointer) gpu->device, gpu);
      if (gpu->has_clock)
        g_ptr_array_add (sets, g_array_ref (gpu->device->busy));
    }
  self->busy = ember_spans_unite (sets);
}

void
ember_scan_prepare (EmberScan *self)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (gint64));

  ember_scan_foreach (self, EMBER_KINDS_DEFAULT, survey, steps);
  if (self->metrics->len > 0
      || ember_scan_has (self, EMBER_KINDS_GPU_WORK | EMBER_KINDS (EMBER_KIND_API) | EMBER_KINDS (EMBER_KIND_PAGING)))
    self->domains |= EMBER_DOMAIN_GPU | (was_replayed (self) ? 0 : EMBER_DOMAIN_PACE);
  self->length = measure_length (self);
  self->step = steps->len ? ember_select ((gint64 *) steps->data, steps->len, steps->len / 2) : EMBER_ABSENT;
  index_gpus (self);
  self->threads = g_ptr_array_new ();
  find_threads (self);
}

/* CUDA's runtime and driver, and HIP, name their calls alike after the prefix. */
static EmberCall
classify (const char *name)
{
  static const struct
  {
    const char *glob;
    EmberCall call;
  } calls[] = {
    { "*Graph*", EMBER_CALL_OTHER },
    { "*LaunchHostFunc*", EMBER_CALL_OTHER },
    { "*Launch*", EMBER_CALL_LAUNCH },
    { "*Memcpy*Async*", EMBER_CALL_ASYNC_COPY },
    { "*Async*", EMBER_CALL_OTHER },
    { "*Memcpy*", EMBER_CALL_SYNC_COPY },
    { "*Memset*", EMBER_CALL_SYNC_MEMSET },
    { "*Synchronize*", EMBER_CALL_SYNCHRONIZE },
    { "*EventQuery*", EMBER_CALL_POLL },
    { "*StreamQuery*", EMBER_CALL_POLL },
    { "*Malloc*", EMBER_CALL_ALLOCATE },
    { "*MemAlloc*", EMBER_CALL_ALLOCATE },
    { "*HostAlloc*", EMBER_CALL_ALLOCATE },
    { "*HostRegister*", EMBER_CALL_ALLOCATE },
    { "*HostUnregister*", EMBER_CALL_ALLOCATE },
    { "*Free*", EMBER_CALL_ALLOCATE },
  };
  /* An API trace spells out the kernel after its launch. */
  g_autofree char *function = g_strndup (name, strcspn (name, " ("));

  for (guint i = 0; i < G_N_ELEMENTS (calls); i++)
    if (g_pattern_match_simple (calls[i].glob, function))
      return calls[i].call;
  return EMBER_CALL_OTHER;
}

EmberCall
ember_scan_classify (EmberScan *self, guint32 name)
{
  if (!self->calls[name])
    self->calls[name] = 1 + classify (ember_profile_string (self->profile, name));
  return self->calls[name] - 1;
}

EmberCall
ember_scan_get_call (EmberScan *self, const EmberItem *item)
{
  if (item->slice && item->slice->parent != EMBER_NONE
      && item->track->slices[item->slice->parent].kind == EMBER_KIND_API)
    return EMBER_CALL_OTHER;
  return ember_scan_classify (self, item->name);
}

const EmberSlice *
ember_scan_get_linked (const EmberScan *self, const EmberSlice *slice)
{
  return slice && slice->link != EMBER_NONE ? ember_profile_slice (self->profile, slice->link) : NULL;
}

const EmberBreakdown *
ember_scan_get_gpu (const EmberScan *self, const EmberItem *item)
{
  return g_hash_table_lookup (self->gpus_by_device, ember_item_get_group (item));
}

/* Returns: when a GPU next works; @time itself if none ever does */
static gint64
find_next_work (const GArray *busy, gint64 time)
{
  guint index = ember_spans_first_ending_after (busy, 0, time);

  return index < busy->len ? MAX (time, g_array_index (busy, EmberSpan, index).start) : time;
}

/* Waiting for a busy GPU loses nothing. What is lost is the idle time in and just after the wait,
 * which the host could have filled by running ahead, at most by as long as it waited. */
gint64
ember_scan_cost_of_blocking (const EmberScan *self, const EmberItem *call)
{
  gint64 duration = ember_or_zero (call->duration);

  if (!call->slice || self->busy->len == 0)
    {
      gint64 calls = call->total ? CLAMP (call->total->calls, 1, G_MAXINT32) : 1;
      gint64 unexplained = call->slice ? duration : duration - self->times[EMBER_KIND_KERNEL];

      /* A call that outlasts all GPU work is the first, which sets up the context. */
      if (call->total && self->gpus->len > 0
          && call->total->max > ember_add (self->times[EMBER_KIND_KERNEL], self->times[EMBER_KIND_MEMCPY]))
        unexplained = ember_add (unexplained, -call->total->max);

      return MIN (duration, MAX (unexplained, calls * ROUND_TRIP));
    }

  /* Before the first work, the context is being set up. */
  const EmberRange range = { MAX (call->start, g_array_index (self->busy, EmberSpan, 0).start),
                             find_next_work (self->busy, call->start + duration) };
  return MIN (duration, range.end - range.start - ember_spans_length_within (self->busy, range));
}
