#include "query/ember-events.h"

#include <math.h>

typedef struct
{
  gint64 start;
  guint32 id;
} Event;

typedef struct
{
  GArray *events;
  guint32 n_slices;
} Collecting;

static void
collect (const EmberItem *item, gpointer data)
{
  Collecting *collecting = data;
  const Event event = { item->slice ? item->slice->start : G_MAXINT64,
                        item->id + (item->slice ? 0 : collecting->n_slices) };

  if (item->slice || (item->total->flags & EMBER_FLAG_UNTIMED))
    g_array_append_val (collecting->events, event);
}

static int
compare_events (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const Event *) a)->start, ((const Event *) b)->start);
}

GArray *
ember_events_collect (const EmberProfile *profile, const EmberFilter *filter, GCancellable *cancellable)
{
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, filter);
  g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (Event));

  if (!ember_matcher_foreach (matcher, collect, &(Collecting){ events, profile->n_slices }, cancellable))
    return NULL;
  g_array_sort (events, compare_events);

  GArray *ids = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (guint32)), events->len);
  for (guint i = 0; i < events->len; i++)
    g_array_index (ids, guint32, i) = g_array_index (events, Event, i).id;
  return ids;
}

EmberItem
ember_event_get (const EmberProfile *profile, guint32 id)
{
  return id < profile->n_slices ? ember_item_of_id (profile, id)
                                : ember_item_of_total (profile, id - profile->n_slices);
}

double
ember_slice_get_throughput (const EmberProfile *profile, const EmberSlice *slice)
{
  gint64 bytes = profile->details[slice->detail].bytes;

  return bytes != EMBER_ABSENT && ember_slice_has_duration (slice) && slice->duration > 0
             ? (double) bytes * 1e9 / (double) slice->duration
             : NAN;
}
