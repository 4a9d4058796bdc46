#include "analysis/path/ember-processes.h"

#include "analysis/path/ember-replay.h"
#include "model/ember-kept.h"

typedef struct
{
  guint count;
  EmberProcessPath *paths;
  guint32 *finals;  /* the latest point of each */
  guint32 *by_lane; /* an index, or EMBER_NONE */
  GPtrArray *walks;
} Processes;

static void
assign_lanes (Processes *self, const EmberGraph *graph, gint64 *starts)
{
  g_autoptr (EmberStrings) keys = ember_strings_new ();

  for (guint i = 0; i < graph->n_lanes; i++)
    {
      const EmberLane *lane = &graph->lanes[i];
      const gint64 key[] = { lane->track->group->run->number, lane->track->process };
      guint32 index = ember_strings_intern (keys, key, sizeof key) - 1;

      /* Streams come first, so a process that only a thread brings up has no GPU work. */
      if (i < graph->n_streams && index == self->count)
        {
          self->paths[self->count++] = (EmberProcessPath){ lane->track->group->run, lane->track->process };
          self->finals[index] = EMBER_NONE;
          starts[index] = G_MAXINT64;
        }
      self->by_lane[i] = index < self->count ? index : EMBER_NONE;
      if (index >= self->count)
        continue;
      starts[index] = MIN (starts[index], lane->track->extent.start);
      for (guint32 point = lane->first; point < lane->end; point++)
        if (self->finals[index] == EMBER_NONE || graph->points[point].time >= graph->points[self->finals[index]].time)
          self->finals[index] = point;
    }
}

static gpointer
make_processes (const EmberProfile *profile, gconstpointer detail)
{
  const EmberGraph *graph = ember_graph_get (profile);
  if (!graph || graph->n_works == 0)
    return NULL;

  g_autofree gint64 *starts = g_new0 (gint64, graph->n_streams);
  Processes self = { 0, g_new0 (EmberProcessPath, graph->n_streams), g_new0 (guint32, graph->n_streams),
                     g_new0 (guint32, graph->n_lanes),
                     g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref) };

  assign_lanes (&self, graph, starts);
  if (self.count == 1)
    self.paths->segments = ember_path_get_segments (profile, EMBER_ALL_TIME, &self.paths->n_segments);
  for (guint i = 0; self.count > 1 && i < self.count; i++)
    if (self.finals[i] != EMBER_NONE)
      {
        GArray *walk =
            ember_graph_walk (graph, self.finals[i],
                              (EmberRange){ MAX (starts[i], graph->window.start), graph->points[self.finals[i]].time });

        g_ptr_array_add (self.walks, walk);
        self.paths[i].segments = (const EmberSegment *) walk->data;
        self.paths[i].n_segments = walk->len;
      }
  return g_memdup2 (&self, sizeof self);
}

static void
free_processes (gpointer data)
{
  Processes *self = data;

  g_free (self->paths);
  g_free (self->finals);
  g_free (self->by_lane);
  g_ptr_array_unref (self->walks);
  g_free (self);
}

static const Processes *
get_processes (const EmberProfile *profile)
{
  static const EmberKeptType type = { make_processes, free_processes };

  return ember_profile_keep (profile, &type, NULL);
}

const EmberProcessPath *
ember_get_process_paths (const EmberProfile *profile, guint *count)
{
  const Processes *self = get_processes (profile);

  *count = self ? self->count : 0;
  return self ? self->paths : NULL;
}

gint64
ember_graph_find_process_gain (const EmberGraph *graph, const gint64 *times, gint64 gain)
{
  const Processes *self = get_processes (graph->profile);
  if (!self || self->count < 2)
    return gain;

  g_autofree gint64 *ends = g_new (gint64, self->count);
  for (guint i = 0; i < self->count; i++)
    ends[i] = graph->window.start;
  for (guint lane = 0; lane < graph->n_lanes; lane++)
    for (guint32 point = graph->lanes[lane].first; self->by_lane[lane] != EMBER_NONE && point < graph->lanes[lane].end;
         point++)
      ends[self->by_lane[lane]] = MAX (ends[self->by_lane[lane]], times[point]);
  for (guint i = 0; i < self->count; i++)
    if (self->finals[i] != EMBER_NONE)
      gain = MAX (gain, graph->points[self->finals[i]].time - ends[i]);
  return gain;
}
