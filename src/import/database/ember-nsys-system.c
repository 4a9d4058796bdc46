/* What Nsight Systems records around CUDA: calls into the operating system, CPU samples and GPU metrics. They begin
 * before the program's first call and end after its last, so their tracks are in the background. */
#include "base/ember-bisect.h"
#include "base/ember-sort.h"
#include "import/database/ember-cupti.h"

enum
{
  CLASS_OS_CALL = 27,
  GPU_OF_TYPE = 0xff
};

/* A row of a table of call chains. */
typedef struct
{
  gint64 chain;
  guint32 depth; /* 0 is the innermost */
  guint32 name;
  guint32 stack; /* once the chain is joined; the name is then the innermost */
  gboolean is_unresolved;
} Link;

typedef struct
{
  EmberCupti *cupti;
  GArray *links;
  GHashTable *modules;     /* from a path's name to that of its unresolved frames */
  GHashTable *side_tracks; /* by global thread id << 1 | whether it has the samples */
  GHashTable *metrics;     /* by GPU << 32 | id: the track */
} System;

static guint32
name_module (System *self, gint64 key)
{
  EmberBuilder *builder = self->cupti->builder;
  gpointer path = GUINT_TO_POINTER (ember_database_string (self->cupti->database, key));
  guint32 name = GPOINTER_TO_UINT (g_hash_table_lookup (self->modules, path));

  if (!name)
    {
      g_autofree char *base =
          g_path_get_basename (path ? ember_builder_string (builder, GPOINTER_TO_UINT (path)) : "unknown");

      name = ember_builder_intern_printf (builder, *base == '[' ? "%s" : "[%s]", base);
      g_hash_table_insert (self->modules, path, GUINT_TO_POINTER (name));
    }
  return name;
}

/* An unresolved frame has its address for a symbol, which differs from run to run. Its module says more. */
static void
read_link (EmberCells row, gpointer data)
{
  System *self = data;
  gboolean is_unresolved = ember_cell (row[4]) > 0;
  guint32 name = is_unresolved ? 0 : ember_database_string (self->cupti->database, ember_cell (row[2]));
  const Link link = { ember_cell (row[0]), ember_cell_u32 (row[1]),
                      name ? name : name_module (self, ember_cell (row[3])), .is_unresolved = !name };

  g_array_append_val (self->links, link);
}

static inline gboolean
is_further_out (const void *one, const void *other)
{
  const Link *a = one, *b = other;

  return a->chain != b->chain ? a->chain < b->chain : a->depth > b->depth;
}

/* Leaves one link for each chain, with its whole stack. A run of unresolved frames in one module is one frame. */
static void
read_chains (System *self, const char *table)
{
  guint kept = 0;

  g_array_set_size (self->links, 0);
  ember_database_scan (self->cupti->database, table, "id stackDepth symbol module unresolved", read_link, self);

  Link *links = (Link *) self->links->data;
  ember_sort (links, self->links->len, sizeof (Link), is_further_out);
  for (guint i = 0; i < self->links->len; i++)
    {
      const Link link = links[i];

      if (kept == 0 || link.chain != links[kept - 1].chain)
        links[kept++] = (Link){ link.chain };

      Link *whole = &links[kept - 1];
      if (!link.is_unresolved || link.name != whole->name)
        whole->stack = ember_builder_get_stack_frame (self->cupti->builder, whole->stack, link.name);
      whole->name = link.name;
    }
  g_array_set_size (self->links, kept);
}

static inline gboolean
is_before_chain (const void *links, guint index, gint64 chain)
{
  return ((const Link *) links)[index].chain < chain;
}

static void
add (System *self, EmberKind kind, EmberCells row, guint32 name, gint64 duration)
{
  EmberBuilder *builder = self->cupti->builder;
  gint64 id = ember_cell (row[1]), chain = ember_cell (row[2]);
  EmberTrack *track = ember_cupti_get_thread (self->cupti, kind == EMBER_KIND_OS ? EMBER_TRACK_OS : EMBER_TRACK_SAMPLES,
                                              ember_nsys_process (id), ember_nsys_thread (id));
  const Link *links = (const Link *) self->links->data;
  guint at = ember_bisect (links, 0, self->links->len, is_before_chain, chain);
  EmberDetail detail = EMBER_DETAIL_INIT;

  if (track->n_slices == 0)
    g_hash_table_insert (self->side_tracks, GSIZE_TO_POINTER ((guint64) id << 1 | (kind == EMBER_KIND_SAMPLE)), track);
  if (at < self->links->len && links[at].chain == chain)
    {
      detail.stack = links[at].stack;
      name = kind == EMBER_KIND_SAMPLE ? links[at].name : name;
    }

  EmberSlice *slice =
      ember_builder_add_slice (builder, track, kind, name ? name : ember_builder_intern (builder, "[unnamed]", -1),
                               ember_cell (row[0]), duration);
  slice->detail = ember_builder_add_detail (builder, &detail);
}

static void
read_os_call (EmberCells row, gpointer data)
{
  System *self = data;
  gint64 duration;

  if (ember_cell (row[3]) == EMBER_ABSENT
      || __builtin_sub_overflow (ember_cell (row[3]), ember_cell (row[0]), &duration))
    duration = EMBER_ABSENT;
  if (ember_cell (row[5]) == CLASS_OS_CALL)
    add (self, EMBER_KIND_OS, row, ember_database_string (self->cupti->database, ember_cell (row[4])), duration);
}

/* A row with no cycles is a stack that was taken when a thread was scheduled. */
static void
read_sample (EmberCells row, gpointer data)
{
  if (ember_cell (row[3]) != 0)
    add (data, EMBER_KIND_SAMPLE, row, 0, 0);
}

static void
name_side_track (System *self, EmberTrack *track, guint32 given)
{
  EmberBuilder *builder = self->cupti->builder;
  guint32 own = ember_cupti_get_thread (self->cupti, EMBER_TRACK_THREAD, track->process, track->order)->name;
  g_autofree char *thread =
      own     ? g_strdup (ember_builder_string (builder, own))
      : given ? g_strdup_printf ("%s (%u)", ember_builder_string (builder, given), (guint) track->order)
              : g_strdup_printf ("Thread %u", (guint) track->order);

  track->name =
      ember_builder_intern_printf (builder, "%s: %s", track->role == EMBER_TRACK_OS ? "OS calls" : "Samples", thread);
  track->thread = track->order;
  track->is_background = TRUE;
}

static void
read_thread_name (EmberCells row, gpointer data)
{
  System *self = data;

  for (guint has_samples = 0; has_samples < 2; has_samples++)
    {
      EmberTrack *track =
          g_hash_table_lookup (self->side_tracks, GSIZE_TO_POINTER ((guint64) ember_cell (row[0]) << 1 | has_samples));

      if (track && !track->name)
        name_side_track (self, track, ember_database_string (self->cupti->database, ember_cell (row[1])));
    }
}

static gpointer
name_metric (EmberCells row)
{
  return GSIZE_TO_POINTER ((guint64) (ember_cell_u32 (row[0]) & GPU_OF_TYPE) << 32 | ember_cell_u32 (row[1]));
}

/* Metrics may be sampled on a GPU that the program cannot see, whose number one of its own then has too. */
static void
read_metric_name (EmberCells row, gpointer data)
{
  System *self = data;
  EmberBuilder *builder = self->cupti->builder;
  guint32 id = ember_cell_u32 (row[0]) & GPU_OF_TYPE;
  EmberGroup *gpu = g_hash_table_lookup (self->cupti->gpus, GUINT_TO_POINTER (id));

  if (!ember_cell_text (row[2]))
    return;
  if (!gpu && g_hash_table_size (self->cupti->gpus) > 0)
    {
      gpu = ember_builder_get_process (builder, G_MAXINT32 + (gint64) id);
      gpu->name = ember_builder_intern_printf (builder, "The machine’s GPU %u", id);
    }

  EmberTrack *track =
      ember_builder_get_track (builder, gpu ? gpu : ember_builder_get_device (builder, id), EMBER_TRACK_COUNTER,
                               ember_builder_intern (builder, ember_cell_text (row[2]), -1));
  track->is_background = TRUE;
  g_hash_table_insert (self->metrics, name_metric (row), track);
}

/* The first sample comes before the capture, and has nothing before it to be measured against. */
static void
read_metric (EmberCells row, gpointer data)
{
  System *self = data;
  EmberTrack *track = g_hash_table_lookup (self->metrics, name_metric (row));

  if (!track)
    ember_builder_note_full (self->cupti->builder, EMBER_NOTE_BAD_ROW, EMBER_NO_POSITION, 1, "GPU_METRICS");
  else if (ember_cell (row[2]) >= 0)
    ember_builder_add_point (self->cupti->builder, track, ember_cell (row[2]), ember_to_double (ember_cell (row[3])));
}

void
ember_read_nsys_system (EmberCupti *cupti)
{
  g_autoptr (GArray) links = g_array_new (FALSE, FALSE, sizeof (Link));
  g_autoptr (GHashTable) modules = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) side_tracks = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) metrics = g_hash_table_new (NULL, NULL);
  System self = { cupti, links, modules, side_tracks, metrics };
  GHashTableIter unnamed;

  read_chains (&self, "OSRT_CALLCHAINS");
  ember_database_scan (cupti->database, "OSRT_API", "start globalTid callchainId end nameId eventClass", read_os_call,
                       &self);
  read_chains (&self, "SAMPLING_CALLCHAINS");
  ember_database_scan (cupti->database, "COMPOSITE_EVENTS", "start globalTid id cpuCycles", read_sample, &self);
  if (g_hash_table_size (side_tracks) > 0)
    ember_database_scan (cupti->database, "ThreadNames", "globalTid nameId", read_thread_name, &self);
  g_hash_table_iter_init (&unnamed, side_tracks);
  for (gpointer track; g_hash_table_iter_next (&unnamed, NULL, &track);)
    if (!((EmberTrack *) track)->name)
      name_side_track (&self, track, 0);
  ember_database_scan (cupti->database, "TARGET_INFO_GPU_METRICS", "typeId metricId metricName", read_metric_name,
                       &self);
  ember_database_scan (cupti->database, "GPU_METRICS", "typeId metricId timestamp value", read_metric, &self);
}
