/* Holds the query engine to a naive one, on seeded random profiles. */
#include "ember-test.h"
#include "query/ember-events.h"
#include "query/ember-query.h"

enum
{
  ROUNDS = 150,
  LENGTH = 400,
  N_NAMES = 5,
  N_THREADS = 2,
  N_GPUS = 2,
  MAX_DEPTH = 4
};

typedef struct
{
  EmberKind kind;
  int name, lane, device, parent;
  gint64 start, end;
} Event;

typedef struct
{
  GArray *events;
  EmberBuilder *builder;
  EmberProfile *profile;
} World;

static int
pick (int count)
{
  return g_test_rand_int_range (0, count);
}

static const char *
name_of (int name)
{
  static const char *const names[N_NAMES] = { "alpha", "Alps", "beta", "gamma", "delta" };

  return names[name];
}

static int
add_event (World *world, EmberTrack *track, Event event)
{
  ember_builder_add_slice (world->builder, track, event.kind,
                           ember_builder_intern (world->builder, name_of (event.name), -1), event.start + 1,
                           event.end - event.start);
  g_array_append_val (world->events, event);
  return (int) world->events->len - 1;
}

/* Each slice lies strictly inside its parent, so that the nesting is beyond doubt. */
static void
fill_thread (World *world, int lane)
{
  EmberTrack *track =
      ember_builder_get_track (world->builder, ember_builder_get_process (world->builder, 1), EMBER_TRACK_THREAD, lane);
  int parent = -1, depth = 0;

  for (gint64 time = 0; time < LENGTH; time += 1 + pick (6))
    {
      for (; parent >= 0 && g_array_index (world->events, Event, parent).end <= time; depth--)
        parent = g_array_index (world->events, Event, parent).parent;

      gint64 room = (parent < 0 ? LENGTH : g_array_index (world->events, Event, parent).end) - time - 1;
      if (room < 1 || depth == MAX_DEPTH)
        continue;
      parent = add_event (world, track,
                          (Event){ EMBER_KIND_API + pick (3), pick (N_NAMES), lane, -1, parent, time,
                                   time + 1 + pick ((int) MIN (room, 80)) });
      depth++;
    }
}

static void
fill_gpu (World *world, int device)
{
  EmberTrack *track = ember_builder_get_track (world->builder, ember_builder_get_device (world->builder, device),
                                               EMBER_TRACK_STREAM, 7);

  for (int count = pick (40); count > 0; count--)
    {
      gint64 start = pick (LENGTH);

      add_event (world, track,
                 (Event){ pick (3), pick (N_NAMES), N_THREADS + device, device, -1, start, start + 1 + pick (30) });
    }
}

static World
make_world (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new ();
  World world = { g_array_new (FALSE, FALSE, sizeof (Event)), builder };

  ember_builder_begin_run (builder, "synthetic", "test");
  for (int i = 0; i < N_THREADS; i++)
    fill_thread (&world, i);
  for (int i = 0; i < N_GPUS; i++)
    fill_gpu (&world, i);
  world.profile = ember_builder_finish (builder, ember_producers_classify);
  return world;
}

static void
clear_world (World *world)
{
  g_array_unref (world->events);
  ember_profile_unref (world->profile);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (World, clear_world)

static EmberQuery
make_query (void)
{
  static const EmberField *const keys[] = { &ember_field_kind, &ember_field_name, &ember_field_device },
                                 *const sorts[] = { &ember_field_total, &ember_field_self, &ember_field_calls,
                                                    &ember_field_p95 };
  EmberQuery query = { EMBER_FILTER_INIT, { keys[pick (3)], keys[pick (3)] }, pick (3), sorts[pick (4)], pick (2) };

  if (pick (2))
    query.filter.kinds = 1 + pick (63);
  if (pick (2))
    query.filter.range.end = (query.filter.range.start = pick (LENGTH)) + 1 + pick (LENGTH / 2);
  if (pick (3) == 0)
    ember_filter_set_text (&query.filter, "ALP", FALSE, NULL);
  if (pick (4) == 0)
    query.filter.devices = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (gint64)), &(gint64){ 1 }, 1);
  return query;
}

static gint64
clip (const Event *event, EmberRange range)
{
  return MAX (0, MIN (event->end, MIN (range.end, 9999)) - MAX (event->start, MAX (range.start, 0)));
}

static gboolean
is_chosen (const Event *event, const EmberFilter *filter)
{
  return (filter->kinds & EMBER_KINDS (event->kind)) && (!filter->pattern || event->name < 2)
         && (!filter->devices || event->device == 1) && clip (event, filter->range) > 0;
}

static gint64
measure_self (const GArray *events, guint index, EmberRange range)
{
  gint64 self = clip (&g_array_index (events, Event, index), range);

  for (guint i = 0; i < events->len; i++)
    if (g_array_index (events, Event, i).parent == (int) index)
      self -= clip (&g_array_index (events, Event, i), range);
  return self;
}

static gboolean
belongs (const Event *event, const EmberSummary *summary, const EmberRow *row)
{
  for (guint i = 0; i < summary->query.n_group_by; i++)
    {
      const EmberField *field = summary->query.group_by[i];
      EmberValue own =
          field == &ember_field_device
              ? ember_integer (event->device < 0 ? EMBER_ABSENT : event->device)
              : ember_text (field == &ember_field_kind ? ember_kind_name (event->kind) : name_of (event->name));

      if (ember_value_compare (own, ember_summary_get (summary, row, field)) != 0)
        return FALSE;
    }
  return TRUE;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static void
check_row (const World *world, const EmberSummary *summary, const EmberRow *row)
{
  const EmberFilter *filter = &summary->query.filter;
  const EmberFilter class = { ember_kinds_get_class (row->kinds), .devices = filter->devices, .range = filter->range };
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (gint64));
  gint64 total = 0, self = 0, whole = 0;

  for (guint i = 0; i < world->events->len; i++)
    {
      const Event *event = &g_array_index (world->events, Event, i);
      gint64 time = clip (event, filter->range);

      whole += is_chosen (event, &class) ? measure_self (world->events, i, filter->range) : 0;
      if (!is_chosen (event, filter) || !belongs (event, summary, row))
        continue;
      g_array_append_val (times, time);
      total += time;
      self += measure_self (world->events, i, filter->range);
    }
  g_array_sort (times, compare_times);

  const gint64 *sorted = (const gint64 *) times->data;
  g_assert_cmpint (row->calls, ==, times->len);
  g_assert_cmpint (row->total, ==, total);
  g_assert_cmpint (row->self, ==, self);
  g_assert_cmpint (row->min, ==, sorted[0]);
  g_assert_cmpint (row->max, ==, sorted[times->len - 1]);
  g_assert_cmpint (row->p95, ==, sorted[(times->len * 95 + 99) / 100 - 1]);
  gint64 middles = sorted[times->len / 2] + sorted[(times->len - 1) / 2];
  g_assert_cmpfloat (row->median * 2, ==, (double) middles);
  if (whole > 0)
    g_assert_cmpfloat_with_epsilon (row->share, (double) self / (double) whole, 1e-12);

  g_auto (EmberFilter) members = ember_summary_get_members (summary, row);
  g_autoptr (GArray) ids = ember_events_collect (world->profile, &members, NULL);
  g_assert_cmpuint (ids->len, ==, times->len);
  for (guint i = 1; i < ids->len; i++)
    g_assert_cmpint (ember_event_get (world->profile, g_array_index (ids, guint32, i - 1)).start, <=,
                     ember_event_get (world->profile, g_array_index (ids, guint32, i)).start);
}

static void
test_against_naive (void)
{
  for (int round = 0; round < ROUNDS; round++)
    {
      g_auto (World) world = make_world ();
      g_auto (EmberQuery) query = make_query ();
      g_autoptr (EmberSummary) summary = ember_summarize (world.profile, &query, NULL);
      gint64 calls = 0, total = 0;

      for (guint i = 0; i < summary->n_rows; i++)
        check_row (&world, summary, &summary->rows[i]);
      for (guint i = 0; i < world.events->len; i++)
        if (is_chosen (&g_array_index (world.events, Event, i), &query.filter))
          {
            calls++;
            total += clip (&g_array_index (world.events, Event, i), query.filter.range);
          }
      g_assert_cmpint (ember_or_zero (summary->sum.calls), ==, calls);
      g_assert_cmpint (ember_or_zero (summary->sum.total), ==, total);
    }
}

static void
test_self_times_cover (void)
{
  for (int round = 0; round < ROUNDS; round++)
    {
      g_auto (World) world = make_world ();
      EmberQuery query = { { .kinds = EMBER_KINDS_DEFAULT & ~EMBER_KINDS_GPU_WORK,
                             .range = { pick (LENGTH / 2), LENGTH / 2 + pick (LENGTH) } },
                           { &ember_field_name },
                           1 };
      g_autoptr (EmberSummary) summary = ember_summarize (world.profile, &query, NULL);
      gint64 covered = 0;

      for (guint i = 0; i < world.events->len; i++)
        {
          const Event *event = &g_array_index (world.events, Event, i);

          covered += event->device < 0 && event->parent < 0 ? clip (event, query.filter.range) : 0;
        }
      g_assert_cmpint (ember_or_zero (summary->sum.self), ==, covered);
    }
}

static void
test_order (void)
{
  for (int round = 0; round < ROUNDS; round++)
    {
      g_auto (World) world = make_world ();
      g_auto (EmberQuery) query = make_query ();

      query.group_by[0] = &ember_field_kind;
      query.group_by[1] = &ember_field_name;
      query.n_group_by = 2;

      g_autoptr (EmberSummary) all = ember_summarize (world.profile, &query, NULL);
      query.limit = 3;
      g_autoptr (EmberSummary) few = ember_summarize (world.profile, &query, NULL);
      for (const EmberRow *row = all->rows + MIN (all->n_rows, 1); row < all->rows + all->n_rows; row++)
        {
          int order = ember_value_compare (ember_summary_get (all, row - 1, query.sort_by),
                                           ember_summary_get (all, row, query.sort_by));

          g_assert_cmpint (query.reverse ? -order : order, >=, 0);
          if (order == 0)
            g_assert_cmpint (ember_value_compare (ember_summary_get (all, row - 1, &ember_field_name),
                                                  ember_summary_get (all, row, &ember_field_name)),
                             <=, 0);
        }
      g_assert_cmpuint (few->n_rows, ==, MIN (3, all->n_rows));
      for (guint i = 0; i < few->n_rows; i++)
        g_assert_cmpuint (few->rows[i].first.id, ==, all->rows[i].first.id);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/query/against-naive", test_against_naive);
  g_test_add_func ("/query/self-times-cover", test_self_times_cover);
  g_test_add_func ("/query/order", test_order);
  return g_test_run ();
}
