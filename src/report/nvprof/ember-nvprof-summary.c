/* The summaries: of the whole file, of each GPU, and of each NVTX range. */
#include "report/nvprof/ember-nvprof-private.h"

#include <math.h>

typedef enum
{
  RANGE,
  GPU,
  API,
  OPENACC,
  OPENMP,
  N_TYPES
} Type;

enum
{
  MAX_CLIMB = 256
};

typedef struct
{
  const char *name;
  gint64 calls, total, min, max;
} Row;

/* One table. */
typedef struct
{
  const EmberNvprof *job;
  GHashTable *rows[N_TYPES]; /* by the address of the interned name */
  const EmberTrack *thread;  /* this and the name: of a range */
  const char *name;
  const char *domain;
} Summary;

typedef struct
{
  const EmberNvprof *job;
  GHashTable *summaries; /* by device, or a set of the ranges' */
  GStringChunk *domains;
} Collecting;

static void
clear_summary (Summary *self)
{
  for (Type type = 0; type < N_TYPES; type++)
    g_clear_pointer (&self->rows[type], g_hash_table_unref);
}

static void
free_summary (gpointer self)
{
  clear_summary (self);
  g_free (self);
}

/* A construct's time holds its API calls, and lacks only that of the constructs inside it. */
static gint64
get_exclusive_time (const EmberItem *item)
{
  gint64 time = item->duration, covered_until = G_MININT64;

  if (!item->slice || time == EMBER_ABSENT)
    return item->self != EMBER_ABSENT ? item->self : time;
  for (const EmberSlice *inner = item->slice + 1;
       inner < item->track->slices + item->track->n_slices && inner->start < ember_slice_end (item->slice); inner++)
    if ((inner->flags & EMBER_FLAG_EXCLUSIVE) && inner->start >= covered_until
        && ember_slice_end (inner) <= ember_slice_end (item->slice))
      {
        time -= inner->duration;
        covered_until = ember_slice_end (inner);
      }
  return time;
}

static void
add (Summary *self, Type type, const EmberItem *item)
{
  const char *name = ember_nvprof_name (self->job, item->name);
  gint64 time = type >= OPENACC && !self->job->options->inclusive ? get_exclusive_time (item) : item->duration;
  if (time == EMBER_ABSENT)
    return;
  if (!self->rows[type])
    self->rows[type] = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  Row *row = g_hash_table_lookup (self->rows[type], name);
  gint64 least = item->slice ? time : item->total->min;
  if (!row)
    g_hash_table_insert (self->rows[type], (gpointer) name,
                         row = g_memdup2 (&(Row){ name, EMBER_ABSENT, 0, least, EMBER_ABSENT }, sizeof (Row)));
  row->calls = ember_add (row->calls, item->slice ? 1 : item->total->calls);
  row->total = ember_add (row->total, time);
  row->min = MIN (row->min, least);
  row->max = MAX (row->max, item->slice ? time : item->total->max);
}

static int
compare_rows (gconstpointer one, gconstpointer other)
{
  const Row *a = one, *b = other;

  return a->total != b->total ? EMBER_COMPARE (b->total, a->total) : strcmp (a->name, b->name);
}

static void
put_type (EmberNvprofGrid *grid, Type type, gboolean is_first)
{
  static const char *const labels[N_TYPES] = { "Range:", "GPU activities", "API calls", "OpenACC", "OpenMP" };
  const EmberNvprofOptions *options = grid->job->options;
  g_autofree char *label = g_strconcat (labels[type],
                                        type < OPENACC       ? ""
                                        : options->inclusive ? " (incl)"
                                                             : " (excl)",
                                        options->csv || type == RANGE ? "" : ":", NULL);

  ember_nvprof_put_text (grid, is_first || options->csv ? label : "");
}

static void
put_rows (EmberNvprofGrid *grid, gpointer data)
{
  const Summary *self = data;

  for (Type type = 0; type < N_TYPES; type++)
    {
      g_autoptr (GList) rows =
          self->rows[type] ? g_list_sort (g_hash_table_get_values (self->rows[type]), compare_rows) : NULL;
      double whole = 0;

      for (const GList *link = rows; link; link = link->next)
        whole += (double) ((const Row *) link->data)->total;
      for (const GList *link = rows; link; link = link->next)
        {
          const Row *row = link->data;
          const gint64 times[] = { row->calls > 0 ? row->total / row->calls : EMBER_ABSENT, row->min, row->max };

          put_type (grid, type, link == rows);
          ember_nvprof_put_amount (grid, whole > 0 ? (double) row->total / whole * 100 : 0);
          ember_nvprof_put_amount (grid, (double) row->total);
          ember_nvprof_put_integer (grid, row->calls);
          for (guint i = 0; i < G_N_ELEMENTS (times); i++)
            ember_nvprof_put_amount (grid, ember_to_double (times[i]));
          ember_nvprof_put_text (grid, row->name);
          ember_nvprof_end_row (grid);
        }
      /* The first type alone decides the units. */
      if (grid->is_measuring && rows)
        return;
    }
}

static void
write_table (Summary *self)
{
  EmberNvprofColumn columns[] = { { "Type", "Type", 16 },
                                  { "Time(%)", "Time(%)", 7, EMBER_NVPROF_PERCENT },
                                  { "Time", "Time", 8, EMBER_NVPROF_TIME },
                                  { "Calls", "Calls", 8 },
                                  { "Avg", "Avg", 8, EMBER_NVPROF_TIME },
                                  { "Min", "Min", 8, EMBER_NVPROF_TIME },
                                  { "Max", "Max", 8, EMBER_NVPROF_TIME },
                                  { "Name", "Name" } };
  gboolean has_rows = FALSE;

  for (Type type = 0; type < N_TYPES; type++)
    has_rows |= self->rows[type] != NULL;
  if (has_rows)
    ember_nvprof_grid_write ((EmberNvprofGrid){ self->job, columns, G_N_ELEMENTS (columns) }, put_rows, self);
}

static void
add_to_whole (const EmberItem *item, gpointer data)
{
  Summary *self = data;

  if (item->kind != EMBER_KIND_OP)
    add (self, item->kind == EMBER_KIND_API ? API : GPU, item);
  else if (ember_item_get_flags (item) & EMBER_FLAG_EXCLUSIVE)
    add (self, g_str_has_prefix (ember_profile_string (self->job->profile, item->name), "omp") ? OPENMP : OPENACC,
         item);
}

static void
write_whole (const EmberNvprof *job, guint kinds)
{
  Summary summary = { job };

  ember_nvprof_foreach (job, kinds, add_to_whole, &summary);
  if (!summary.rows[GPU] && (kinds & EMBER_KINDS_GPU_WORK))
    g_string_append (job->output->text, "No kernels were profiled.\n");
  write_table (&summary);
  if (!summary.rows[API] && (kinds & EMBER_KINDS (EMBER_KIND_API)))
    g_string_append (job->output->text, "No API activities were profiled.\n");
  clear_summary (&summary);
}

static void
add_to_device (const EmberItem *item, gpointer data)
{
  const Collecting *collecting = data;
  gpointer device = (gpointer) ember_item_get_group (item);
  Summary *summary = g_hash_table_lookup (collecting->summaries, device);

  if (!summary)
    g_hash_table_insert (collecting->summaries, device,
                         summary = g_memdup2 (&(Summary){ collecting->job }, sizeof (Summary)));
  add (summary, GPU, item);
}

static void
write_devices (const EmberNvprof *job)
{
  g_autoptr (GHashTable) summaries = g_hash_table_new_full (NULL, NULL, NULL, free_summary);

  ember_nvprof_foreach (job, EMBER_KINDS_GPU_WORK, add_to_device, &(Collecting){ job, summaries });
  if (g_hash_table_size (summaries) == 0)
    g_string_append (job->output->text, "No kernels were profiled.\n");
  for (guint i = 0; i <= job->profile->n_groups; i++)
    {
      const EmberGroup *device = i < job->profile->n_groups ? job->profile->groups[i] : NULL;
      if (!g_hash_table_contains (summaries, device))
        continue;

      g_autofree char *name = ember_nvprof_name_device (job, device);
      ember_nvprof_say (job, "\n" EMBER_NVPROF_PREFIX "Device \"%s\"", name);
      write_table (g_hash_table_lookup (summaries, device));
    }
}

static guint
hash_range (gconstpointer range)
{
  return g_direct_hash (((const Summary *) range)->name) ^ g_direct_hash (((const Summary *) range)->thread) * 31;
}

static int
compare_ranges (gconstpointer one, gconstpointer other)
{
  const Summary *a = one, *b = other;

  if (a->thread != b->thread)
    return EMBER_COMPARE (a->thread ? a->thread->first_id : EMBER_NONE, b->thread ? b->thread->first_id : EMBER_NONE);
  if (a->domain != b->domain)
    return strcmp (a->domain, b->domain);
  return a->name == b->name ? 0 : strcmp (a->name, b->name);
}

static gboolean
equal_ranges (gconstpointer a, gconstpointer b)
{
  return compare_ranges (a, b) == 0;
}

static Summary *
find_range (const Collecting *collecting, const EmberTrack *thread, const EmberSlice *slice, guint32 name)
{
  g_autofree char *domain = slice ? ember_nvprof_get_argument (collecting->job, slice, "domain") : NULL;
  const Summary key = { collecting->job, .thread = thread, .name = ember_nvprof_name (collecting->job, name),
                        .domain =
                            g_string_chunk_insert_const (collecting->domains, domain ? domain : EMBER_NVPROF_UNNAMED) };
  Summary *range = g_hash_table_lookup (collecting->summaries, &key);

  if (!range)
    g_hash_table_add (collecting->summaries, range = g_memdup2 (&key, sizeof key));
  return range;
}

/* GPU work and its launch count in each range that the launch is made in. Other calls count in none. */
static void
add_to_ranges (const EmberItem *item, gpointer data)
{
  const Collecting *collecting = data;
  guint32 call = !item->slice || item->slice->link == EMBER_NONE ? EMBER_NONE
                 : item->kind == EMBER_KIND_API                  ? item->id
                                                                 : item->slice->link;

  if (item->kind == EMBER_KIND_RANGE && item->duration != EMBER_ABSENT
      && (!item->track || item->track->group->device == EMBER_ABSENT))
    add (find_range (collecting, item->track, item->slice, item->name), RANGE, item);
  if (item->kind == EMBER_KIND_RANGE || call == EMBER_NONE
      || ember_profile_slice (collecting->job->profile, item->slice->link)->kind == EMBER_KIND_WAIT)
    return;

  const EmberTrack *thread = ember_profile_track_of (collecting->job->profile, call);
  guint32 index = thread->slices[call - thread->first_id].parent;
  for (guint climbed = 0; index != EMBER_NONE && climbed < MAX_CLIMB; index = thread->slices[index].parent, climbed++)
    if (thread->slices[index].kind == EMBER_KIND_RANGE && ember_slice_has_duration (&thread->slices[index]))
      add (find_range (collecting, thread, &thread->slices[index], thread->slices[index].name),
           item->kind == EMBER_KIND_API ? API : GPU, item);
}

static void
write_thread_heading (const EmberNvprof *job, const EmberTrack *thread)
{
  const char *name = thread ? ember_profile_string (job->profile, thread->name) : "Thread ";
  g_autofree char *title =
      g_strdup_printf ("\"%s\" (id = %" G_GINT64_FORMAT ")",
                       g_str_has_prefix (name, "Thread ") ? EMBER_NVPROF_UNNAMED : name, thread ? thread->order : 0);

  ember_nvprof_say (job, EMBER_NVPROF_PREFIX "  Thread %s", title);
}

static void
write_ranges (const EmberNvprof *job)
{
  g_autoptr (GHashTable) summaries = g_hash_table_new_full (hash_range, equal_ranges, free_summary, NULL);
  g_autoptr (GStringChunk) domains = g_string_chunk_new (256);

  ember_nvprof_foreach (job, EMBER_KINDS_GPU_WORK | EMBER_KINDS (EMBER_KIND_API) | EMBER_KINDS (EMBER_KIND_RANGE),
                        add_to_ranges, &(Collecting){ job, summaries, domains });

  g_autoptr (GList) ranges = g_list_sort (g_hash_table_get_keys (summaries), compare_ranges);
  for (const GList *link = ranges; link; link = link->next)
    {
      Summary *range = link->data, *before = link->prev ? link->prev->data : NULL;

      g_string_append (job->output->text, link == ranges ? "\n" EMBER_NVPROF_PREFIX "NVTX result:\n" : "\n");
      if (!before || before->thread != range->thread)
        write_thread_heading (job, range->thread);
      if (!before || before->thread != range->thread || before->domain != range->domain)
        ember_nvprof_say (job, EMBER_NVPROF_PREFIX "    Domain \"%s\"", range->domain);
      ember_nvprof_say (job, EMBER_NVPROF_PREFIX "      Range \"%s\"", range->name);
      write_table (range);
      if (range->thread && !range->rows[GPU])
        g_string_append (job->output->text, "No kernels were profiled in this range.\n");
      if (range->thread && !range->rows[API])
        g_string_append (job->output->text, "No API activities were profiled in this range.\n");
    }
}

void
ember_nvprof_write_summaries (const EmberNvprof *self)
{
  const EmberNvprofOptions *options = self->options;
  guint kinds = (options->gpu_summary ? EMBER_KINDS_GPU_WORK : 0)
                | (options->api_summary ? EMBER_KINDS (EMBER_KIND_API) : 0)
                | (options->directive_summary ? EMBER_KINDS (EMBER_KIND_OP) : 0);

  if (options->per_gpu)
    write_devices (self);
  if (options->per_gpu && (kinds & ~EMBER_KINDS_GPU_WORK))
    {
      g_string_append_c (self->output->text, '\n');
      write_whole (self, kinds & ~EMBER_KINDS_GPU_WORK);
    }
  if (!options->per_gpu)
    write_whole (self,
                 kinds ? kinds : EMBER_KINDS_GPU_WORK | EMBER_KINDS (EMBER_KIND_API) | EMBER_KINDS (EMBER_KIND_OP));
  if (!kinds || options->gpu_summary)
    ember_nvprof_write_paging (self);
  if (!kinds && !options->per_gpu && (self->profile->kinds & EMBER_KINDS (EMBER_KIND_RANGE)))
    write_ranges (self);
}
