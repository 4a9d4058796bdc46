/* Events wait here in batches, which another thread deals out to their tracks while more packets are read. */
#include "base/ember-parallel.h"
#include "import/perfetto/ember-perfetto.h"

enum
{
  BATCH_EVENTS = 1 << 15,
  MOST_MOVES = 32
};

typedef struct
{
  guint count;
  struct
  {
    EmberPerfettoTrack *track;
    EmberPerfettoEvent event;
  } items[BATCH_EVENTS];
} Batch;

struct _EmberPerfettoInbox
{
  Batch *filling, *dealt;
  GThread *dealer;
};

EmberPerfettoInbox *
ember_perfetto_inbox_new (void)
{
  EmberPerfettoInbox *self = g_new0 (EmberPerfettoInbox, 1);

  self->filling = g_new (Batch, 1);
  self->filling->count = 0;
  return self;
}

/* Most events that are out of order are so by a few places. Mending that while they are in the cache leaves the final
 * sort little to do. */
static inline void
insert (GArray *events, const EmberPerfettoEvent *event)
{
  EmberPerfettoEvent *place = &g_array_index (g_array_set_size (events, events->len + 1), EmberPerfettoEvent, 0);

  place += events->len - 1;
  for (guint moves = MIN (MOST_MOVES, events->len - 1); moves > 0 && place[-1].time > event->time; moves--, place--)
    place[0] = place[-1];
  *place = *event;
}

static gpointer
deal (gpointer data)
{
  const Batch *batch = data;

  for (guint i = 0; i < batch->count; i++)
    {
      EmberPerfettoTrack *track = batch->items[i].track;

      if (!track->events)
        track->events = g_array_new (FALSE, FALSE, sizeof (EmberPerfettoEvent));
      insert (track->events, &batch->items[i].event);
    }
  return NULL;
}

static void
hand_over (EmberPerfettoInbox *self)
{
  Batch *full = self->filling;

  ember_parallel_wait (&self->dealer);
  self->filling = self->dealt ? self->dealt : g_new (Batch, 1);
  self->filling->count = 0;
  self->dealt = full;
  self->dealer = ember_parallel_start (deal, full);
}

EmberPerfettoEvent *
ember_perfetto_inbox_add (EmberPerfettoInbox *self, EmberPerfettoTrack *track)
{
  if (self->filling->count == BATCH_EVENTS)
    hand_over (self);

  Batch *batch = self->filling;
  batch->items[batch->count].track = track;
  return &batch->items[batch->count++].event;
}

void
ember_perfetto_inbox_close (EmberPerfettoInbox *self)
{
  ember_parallel_wait (&self->dealer);
  deal (self->filling);
  g_free (self->filling);
  g_free (self->dealt);
  g_free (self);
}
