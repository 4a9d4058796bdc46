/* What several rules need to know about a run. */
#include "analysis/ember-frames.h"
#include "analysis/findings/ember-finding-rule.h"
#include "base/ember-order.h"
#include "query/relations/ember-steps.h"

enum
{
  MAX_SEARCHED_THREADS = 32,
  CANCEL_INTERVAL = 1 << 16,
  QUIET_BELOW_PERCENT = 1
};

static void
visit_totals (EmberScan *self, guint kinds, EmberVisitFunc func, gpointer data)
{
  EMBER_FOREACH (const EmberTotal, total, self->totals)
    if (EMBER_KINDS (total->kind) & kinds)
      {
        const EmberItem item = ember_item_of_total (self->profile, (guint) (total - self->profile->totals));

        func (self, &item, data);
      }
}

void
ember_scan_foreach_before (EmberScan *self, guint kinds, const gint64 *until, EmberVisitFunc func, gpointer data)
{
  for (guint t = 0; t < self->n_tracks; t++)
    {
      const EmberTrack *track = self->tracks[t];

      for (guint i = 0; (track->kinds & kinds) && i < track->n_slices && track->slices[i].start < *until; i++)
        {
          if (i % CANCEL_INTERVAL == 0 && g_cancellable_is_cancelled (self->cancellable))
            return;
          if (!(EMBER_KINDS (track->slices[i].kind) & kinds) || !ember_slice_has_duration (&track->slices[i]))
            continue;

          const EmberItem item = ember_item_of_slice (track, i);
          func (self, &item, data);
        }
    }
  visit_totals (self, kinds, func, data);
}

void
ember_scan_foreach (EmberScan *self, guint kinds, EmberVisitFunc func, gpointer data)
{
  ember_scan_foreach_before (self, kinds, &(gint64){ G_MAXINT64 }, func, data);
}

void
ember_scan_foreach_call (EmberScan *self, EmberVisitFunc func, gpointer data)
{
  for (guint i = 0; i < self->calls->len; i++)
    {
      const EmberItem item = ember_item_of_id (self->profile, g_array_index (self->calls, guint32, i));

      func (self, &item, data);
    }
  visit_totals (self, EMBER_KINDS (EMBER_KIND_API), func, data);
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
survey (EmberScan *self, const EmberItem *item, gpointer unused)
{
  self->kinds |= EMBER_KINDS (item->kind);
  if (item->slice || item->total->parent == EMBER_NONE)
    self->times[item->kind] = ember_add (self->times[item->kind], item->duration);
  if (item->slice && item->slice->link != EMBER_NONE && item->track->role == EMBER_TRACK_THREAD)
    self->has_launches = TRUE;
  if (item->slice && ember_item_is_call (item, EMBER_PURPOSES (EMBER_PURPOSE_LAUNCH)))
    g_array_append_val (self->launch_starts, item->start);
  else if (item->slice && ember_item_is_call (item, ~EMBER_PURPOSES (EMBER_PURPOSE_NONE)))
    g_array_append_val (self->calls, item->id);
  if (ember_item_get_flags (item) & EMBER_FLAG_COMMUNICATION)
    self->domains |= EMBER_DOMAIN_COMMUNICATION;
  if (ember_item_is_record (item))
    self->domains |= EMBER_DOMAIN_RECORDS;
  else if (ember_item_get_bound (item))
    self->domains |= EMBER_DOMAIN_PERF;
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

static gint64
measure_step (const EmberScan *self)
{
  for (guint t = 0, count; t < self->n_tracks; t++)
    {
      if (!(self->tracks[t]->purposes & EMBER_PURPOSES (EMBER_PURPOSE_STEP)))
        continue;

      const EmberStep *steps = ember_get_steps (self->profile, self->tracks[t]->group, &count);
      g_autofree gint64 *lengths = g_new (gint64, count + 1);
      for (guint i = 0; i < count; i++)
        lengths[i] = steps[i].time.end - steps[i].time.start;
      if (count > 0)
        return ember_select (lengths, count, count / 2);
    }
  return EMBER_ABSENT;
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

static void
find_paths (EmberScan *self)
{
  guint count = 0;
  const EmberProcessPath *paths = (self->domains & EMBER_DOMAIN_PACE) && self->busy->len > 0
                                      ? ember_get_process_paths (self->profile, &count)
                                      : NULL;

  self->paths = g_ptr_array_new ();
  self->has_launches &= count > 0;
  for (guint i = 0; i < count; i++)
    if (paths[i].run == self->run)
      g_ptr_array_add (self->paths, (gpointer) &paths[i]);
}

void
ember_scan_prepare (EmberScan *self)
{
  self->calls = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->launch_starts = g_array_new (FALSE, FALSE, sizeof (gint64));
  ember_scan_foreach (self, EMBER_KINDS_DEFAULT, survey, NULL);
  if (self->metrics->len > 0
      || ember_scan_has (self, EMBER_KINDS_GPU_WORK | EMBER_KINDS (EMBER_KIND_API) | EMBER_KINDS (EMBER_KIND_PAGING)))
    self->domains |= EMBER_DOMAIN_GPU | (was_replayed (self) ? 0 : EMBER_DOMAIN_PACE);
  self->length = measure_length (self);
  self->step = measure_step (self);
  index_gpus (self);
  self->threads = g_ptr_array_new ();
  find_threads (self);
  find_paths (self);
}

gboolean
ember_item_is_call (const EmberItem *item, guint purposes)
{
  if (item->kind != EMBER_KIND_API
      || !(EMBER_PURPOSES (item->slice ? item->slice->purpose : item->total->purpose) & purposes))
    return FALSE;
  return !item->slice || item->slice->parent == EMBER_NONE
         || item->track->slices[item->slice->parent].kind != EMBER_KIND_API
         || item->track->slices[item->slice->parent].purpose == EMBER_PURPOSE_NONE;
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

gboolean
ember_scan_copy_touches (const EmberScan *self, const EmberSlice *copy, EmberMemory memory)
{
  const EmberDetail *detail = &self->profile->details[copy ? copy->detail : 0];

  return detail->source == memory || detail->target == memory;
}

gboolean
ember_scan_is_notable (const EmberScan *self, gint64 time)
{
  return time > 0 && (double) time * 100 >= (double) self->length * QUIET_BELOW_PERCENT;
}
