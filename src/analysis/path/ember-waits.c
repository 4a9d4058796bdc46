/* Where a thread waits for the GPU, and for which work. */
#include "analysis/path/ember-draft.h"

/* The clocks of a host and a GPU differ by up to this, so work may seem to end after the call that waited for it. */
#define MAX_SKEW (100 * EMBER_MICROSECOND)
/* A call that only queues something takes less than this, unless the queue is full. */
#define SLOW_QUEUEING (20 * EMBER_MICROSECOND)

enum
{
  /* CUDA's queue holds 1024 entries, and a launch can take more than one. */
  FULL_QUEUE = 500,
  /* Fewer polls in a row are a look, and no wait. */
  MIN_POLLS = 8,
  /* These bound the search for what one call waited for. */
  MAX_CANDIDATES = 64,
  MAX_DRAINED = 4096,
};

typedef struct
{
  EmberDraft *draft;
  const EmberGraph *graph;
  guint32 thread;
  const GArray *endings;
  GArray *launched;                /* the first work of each of the thread's launches so far */
  const EmberGroup *synced_device; /* of its last device sync */
  guint synced;                    /* how many of the endings that one has dealt with */
  guint32 call;
  EmberRange time; /* of the call */
  gboolean waits;
} Waiter;

static void
wait_for (Waiter *self, guint32 work, EmberEdgeType type, gboolean is_inferred)
{
  if (work == EMBER_NONE)
    return;
  ember_draft_add (self->draft, (EmberDependency){ ember_at_end (work), ember_at_instant (self->thread, self->time.end),
                                                   self->call, (guint8) type, (guint8) is_inferred });
  self->waits = TRUE;
}

/* Returns: the latest that work can seem to end, if the call waited for it */
static gint64
get_deadline (const Waiter *self)
{
  return self->time.end + MIN (MAX_SKEW, (self->time.end - self->time.start) / 10);
}

/* Whether @work ends last of all that its stream was given before the call. */
static gboolean
drains_stream (const Waiter *self, guint32 work)
{
  const EmberWork *own = &self->graph->works[work];
  gboolean has_next = 2 * (work + 1) < self->graph->lanes[own->lane].end;

  if (has_next && own[1].launched < self->time.start && self->draft->latest[work + 1] != work)
    return FALSE;
  return ember_draft_find_launched_before (self->draft, own->lane, self->time.start) == work;
}

/* Returns: of the work launched before the call, that which ends last inside it; or EMBER_NONE */
static guint32
find_ending_inside (const Waiter *self, gboolean must_drain)
{
  guint ended = ember_endings_count_until (self->endings, must_drain ? get_deadline (self) : self->time.end);

  for (guint i = ended; i-- > 0 && ended - i <= MAX_CANDIDATES;)
    {
      const EmberEnding *ending = &g_array_index (self->endings, EmberEnding, i);

      if (ending->time <= self->time.start)
        break;
      if (must_drain ? drains_stream (self, ending->work)
                     : self->graph->works[ending->work].launched < self->time.start)
        return ending->work;
    }
  return EMBER_NONE;
}

/* Returns: the work of the thread's launch that lies @back launches in the past, or EMBER_NONE */
static guint32
get_launched (const Waiter *self, guint back)
{
  return self->launched->len >= back ? g_array_index (self->launched, guint32, self->launched->len - back) : EMBER_NONE;
}

/* Without a record, the device is that of the last stream to drain. */
static void
wait_for_device (Waiter *self, const EmberSyncRecord *record, EmberEdgeType type)
{
  const EmberGroup *device = record ? record->device : NULL;
  guint ended = ember_endings_count_until (self->endings, get_deadline (self));

  for (guint i = ended, count = 0; i-- > 0 && ended - i <= MAX_DRAINED && count < MAX_CANDIDATES;)
    {
      guint32 work = g_array_index (self->endings, EmberEnding, i).work;
      const EmberGroup *own = self->graph->lanes[self->graph->works[work].lane].track->group;

      if (i < self->synced && (!device || device == self->synced_device))
        break;
      if ((!device || own == device) && drains_stream (self, work))
        {
          device = own;
          count++;
          wait_for (self, work, type, !record);
        }
    }
  self->synced_device = device ? device : self->synced_device;
  self->synced = ember_endings_count_until (self->endings, self->time.start);
}

/* Returns: FALSE if there is no record, or the call returned before the work that it names had ended */
static gboolean
wait_as_recorded (Waiter *self, const EmberSyncRecord *record)
{
  if (!record || !record->is_known)
    return FALSE;
  for (guint i = 0; i < record->n_awaited; i++)
    if (ember_graph_get_work_time (self->graph, record->awaited[i]).end > get_deadline (self))
      return FALSE;
  for (guint i = 0; i < record->n_awaited; i++)
    wait_for (self, record->awaited[i], EMBER_EDGE_SYNC, FALSE);
  return TRUE;
}

/* A wait that cost nothing would cost something if the host were faster. It is most likely for the stream that the
 * thread used last. */
static void
infer_stream_wait (Waiter *self)
{
  guint32 own = get_launched (self, 1), inside = find_ending_inside (self, TRUE);
  guint32 last = own == EMBER_NONE
                     ? own
                     : ember_draft_find_launched_before (self->draft, self->graph->works[own].lane, self->time.start);

  /* The stream may end in a wait for an event of another, which goes on. In a brief call, work ends by chance. */
  if (inside == EMBER_NONE && self->time.end - self->time.start > SLOW_QUEUEING)
    inside = find_ending_inside (self, FALSE);
  wait_for (self, inside, EMBER_EDGE_SYNC, TRUE);
  if (!self->waits && last != EMBER_NONE && ember_graph_get_work_time (self->graph, last).end <= get_deadline (self))
    wait_for (self, last, EMBER_EDGE_SYNC, TRUE);
}

/* A copy from or to pageable memory runs during its call, even if the call is named asynchronous. */
static void
wait_for_copy (Waiter *self, const EmberSlice *call)
{
  const EmberProfile *profile = self->graph->profile;
  const EmberSlice *copy = ember_profile_slice (profile, call->link);
  const EmberDetail *detail = &profile->details[copy->detail];
  gboolean is_pageable = detail->source == EMBER_MEMORY_PAGEABLE || detail->target == EMBER_MEMORY_PAGEABLE;
  gboolean is_pinned = detail->source == EMBER_MEMORY_PINNED || detail->target == EMBER_MEMORY_PINNED;
  gboolean is_on_device = detail->source == EMBER_MEMORY_DEVICE && detail->target == EMBER_MEMORY_DEVICE;
  gboolean must_block = is_pageable || call->purpose == EMBER_PURPOSE_BLOCKING_COPY;

  if (copy->kind != EMBER_KIND_MEMCPY || is_on_device || copy->start >= self->time.end)
    return;
  if (!must_block && (is_pinned || ember_slice_end (copy) > self->time.end))
    return;

  /* One call can copy in several pieces. */
  g_autoptr (GArray) pieces = ember_profile_list_launched (profile, self->call);
  for (guint i = 0; i < pieces->len; i++)
    {
      guint32 piece = ember_graph_find_work (self->graph, g_array_index (pieces, guint32, i));

      if (piece != EMBER_NONE && ember_graph_get_work_time (self->graph, piece).start < self->time.end)
        wait_for (self, piece, EMBER_EDGE_BLOCKING, !must_block);
    }
}

static void
wait_for_room (Waiter *self)
{
  guint32 oldest = get_launched (self, FULL_QUEUE);

  if (self->time.end - self->time.start > SLOW_QUEUEING && oldest != EMBER_NONE
      && ember_graph_get_work_time (self->graph, oldest).end > self->time.start)
    wait_for (self, find_ending_inside (self, FALSE), EMBER_EDGE_BLOCKING, TRUE);
}

/* Polls with nothing between them, the last of which follow the end of some work, are a wait for that work.
 * Returns: the index of the last of them */
static guint
wait_by_polling (Waiter *self, const EmberTrack *track, guint first)
{
  guint last = first;

  while (last + 1 < track->n_slices && track->slices[last + 1].purpose == EMBER_PURPOSE_POLL)
    last++;
  if (last - first + 1 < MIN_POLLS || self->launched->len == 0)
    return last;
  self->call = track->first_id + last;
  self->time.end = ember_slice_end (&track->slices[last]);

  guint32 work = find_ending_inside (self, FALSE);
  if (work != EMBER_NONE && ember_graph_get_work_time (self->graph, work).end >= track->slices[last - 2].start)
    wait_for (self, work, EMBER_EDGE_SYNC, TRUE);
  return last;
}

static void
link_call (Waiter *self, const EmberSlice *call, guint32 work)
{
  const EmberSyncRecord *record = EMBER_PURPOSES (call->purpose) & EMBER_PURPOSES_SYNC
                                      ? g_hash_table_lookup (self->draft->records, GUINT_TO_POINTER (self->call))
                                      : NULL;

  switch (call->purpose)
    {
    case EMBER_PURPOSE_DEVICE_SYNC:
      wait_for_device (self, record, EMBER_EDGE_SYNC);
      break;
    case EMBER_PURPOSE_FREE:
    case EMBER_PURPOSE_SHUT_DOWN:
      wait_for_device (self, NULL, EMBER_EDGE_BLOCKING);
      break;
    case EMBER_PURPOSE_STREAM_SYNC:
      if (!wait_as_recorded (self, record))
        infer_stream_wait (self);
      break;
    case EMBER_PURPOSE_EVENT_SYNC:
      if (!wait_as_recorded (self, record))
        wait_for (self, find_ending_inside (self, FALSE), EMBER_EDGE_SYNC, TRUE);
      break;
    default:
      if (work != EMBER_NONE)
        wait_for_copy (self, call);
      if (!self->waits)
        wait_for_room (self);
    }
}

void
ember_draft_link_waits (EmberDraft *self, guint32 thread)
{
  const EmberTrack *track = self->graph->lanes[thread].track;
  g_autoptr (GArray) launched = g_array_new (FALSE, FALSE, sizeof (guint32));
  Waiter waiter = { self, self->graph, thread, self->lanes[thread].endings, launched };
  gint64 free_from = G_MININT64;

  for (guint i = 0; waiter.endings->len > 0 && i < track->n_slices; i++)
    {
      const EmberSlice *call = &track->slices[i];
      if (call->kind != EMBER_KIND_API || !ember_slice_has_duration (call) || (call->flags & EMBER_FLAG_FAILED))
        continue;

      guint32 work = call->link != EMBER_NONE ? ember_graph_find_work (self->graph, call->link) : EMBER_NONE;
      waiter.call = track->first_id + i;
      waiter.time = (EmberRange){ call->start, ember_slice_end (call) };
      waiter.waits = FALSE;
      /* The driver's call inside the runtime's is the same wait. */
      if (call->purpose == EMBER_PURPOSE_POLL && call->start >= free_from)
        i = wait_by_polling (&waiter, track, i);
      else if (call->duration > 0 && call->start >= free_from)
        link_call (&waiter, call, work);
      if (waiter.waits)
        {
          ember_draft_add_instant (self, thread, waiter.time.start);
          g_array_append_val (self->lanes[thread].waits, waiter.time);
          free_from = waiter.time.end;
        }
      if (work != EMBER_NONE)
        g_array_append_val (launched, work);
    }
}
