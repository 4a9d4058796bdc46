#include "analysis/memory/ember-pools.h"

#include "base/ember-array.h"
#include "base/ember-parallel.h"
#include "base/ember-sort.h"
#include "base/ember-tokens.h"
#include "model/ember-item.h"
#include "model/ember-kept.h"

#include <glib/gi18n.h>

enum
{
  BYTES,
  ADDRESS,
  ALLOCATED,
  RESERVED,
  DEVICE_TYPE,
  DEVICE,
  N_ARGUMENTS
};

enum
{
  N_PARTS = 16
};

/* One mark of an allocation or a free. */
typedef struct
{
  guint32 slice, args;
  gint64 numbers[N_ARGUMENTS];
} Record;

typedef struct
{
  const EmberProfile *profile;
  GArray *records;
} Reading;

typedef struct
{
  const EmberGroup *process;
  gint64 device;
  GArray *changes;
} Draft;

static gboolean
is_allocation (const EmberProfile *profile, const EmberSlice *slice)
{
  return slice->kind == EMBER_KIND_MARK && slice->args
         && g_str_equal (ember_profile_string (profile, slice->name), EMBER_ALLOCATION_NAME);
}

gboolean
ember_profile_has_allocations (const EmberProfile *profile)
{
  for (guint t = 0; t < profile->n_tracks; t++)
    for (guint i = 0; (profile->tracks[t]->kinds & EMBER_KINDS (EMBER_KIND_MARK)) && i < profile->tracks[t]->n_slices;
         i++)
      if (is_allocation (profile, &profile->tracks[t]->slices[i]))
        return TRUE;
  return FALSE;
}

/* One pass over the text, since a trace can hold millions of these. */
static void
read_arguments (const char *json, gint64 numbers[N_ARGUMENTS])
{
  static const char *const keys[N_ARGUMENTS] = { "Bytes",          "Addr",        "Total Allocated",
                                                 "Total Reserved", "Device Type", "Device Id" };
  EmberToken key, value;

  for (guint i = 0; i < N_ARGUMENTS; i++)
    numbers[i] = EMBER_ABSENT;
  while (json && ember_json_next (&json, &key, &value))
    for (guint i = 0; i < N_ARGUMENTS; i++)
      if (ember_token_is (&key, keys[i]))
        numbers[i] = ember_token_to_scaled (&value, 0);
}

static void
read_part (guint part, gpointer data)
{
  const Reading *self = data;
  g_autoptr (EmberArgsReader) reader = ember_args_reader_new (self->profile->args);
  gsize count = self->records->len;

  for (gsize i = count * part / N_PARTS; i < count * (part + 1) / N_PARTS; i++)
    {
      Record *record = &g_array_index (self->records, Record, i);

      read_arguments (ember_args_reader_get (reader, record->args), record->numbers);
    }
}

static gboolean
is_stored_earlier (const void *a, const void *b)
{
  return ((const Record *) a)->args < ((const Record *) b)->args;
}

static gboolean
has_lower_id (const void *a, const void *b)
{
  return ((const Record *) a)->slice < ((const Record *) b)->slice;
}

/* Returns: (transfer full): Record, by slice */
static GArray *
read_records (const EmberProfile *profile)
{
  GArray *records = g_array_new (FALSE, FALSE, sizeof (Record));

  for (guint t = 0; t < profile->n_tracks; t++)
    {
      const EmberTrack *track = profile->tracks[t];

      for (guint i = 0; (track->kinds & EMBER_KINDS (EMBER_KIND_MARK)) && i < track->n_slices; i++)
        if (is_allocation (profile, &track->slices[i]))
          g_array_append_vals (records, &(Record){ track->first_id + i, track->slices[i].args }, 1);
    }
  /* Threads share blocks of arguments, and in this order each is unpacked once. */
  ember_sort (records->data, records->len, sizeof (Record), is_stored_earlier);
  ember_parallel_for (records->len > 0 ? N_PARTS : 0, read_part, &(Reading){ profile, records });
  ember_sort (records->data, records->len, sizeof (Record), has_lower_id);
  return records;
}

static void
add_change (const EmberProfile *profile, const Record *record, EmberStrings *keys, GArray *drafts)
{
  const gint64 *numbers = record->numbers;
  const EmberItem item = ember_item_of_id (profile, record->slice);
  const gint64 key[] = { item.track->group->order,
                         numbers[DEVICE_TYPE] != 0 && numbers[DEVICE] >= 0 ? numbers[DEVICE] : EMBER_ABSENT };
  const EmberAllocation change = { item.start,        numbers[ADDRESS], numbers[BYTES], numbers[ALLOCATED],
                                   numbers[RESERVED], record->slice,    EMBER_NONE };
  guint32 place = ember_strings_intern (keys, key, sizeof key) - 1;

  if (place == drafts->len)
    g_array_append_vals (
        drafts, &(Draft){ item.track->group, key[1], g_array_new (FALSE, FALSE, sizeof (EmberAllocation)) }, 1);
  g_array_append_val (g_array_index (drafts, Draft, place).changes, change);
}

static gboolean
is_earlier (const void *a, const void *b)
{
  return ((const EmberAllocation *) a)->time < ((const EmberAllocation *) b)->time;
}

/* Addresses are reused, so one that is handed out again was freed, even if that went unrecorded. */
static void
match_frees (EmberPool *self)
{
  g_autoptr (GHashTable) live = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (guint i = 0; i < self->n_changes; i++)
    {
      EmberAllocation *change = &self->changes[i];
      gpointer earlier;
      if (change->address == EMBER_ABSENT)
        continue;

      self->has_blocks = TRUE;
      if (g_hash_table_steal_extended (live, &change->address, NULL, &earlier))
        ((EmberAllocation *) earlier)->freed_by = i;
      if (change->bytes > 0)
        g_hash_table_insert (live, &change->address, change);
    }
}

static void
add_up (EmberPool *self)
{
  const EmberAllocation *first = self->changes;
  gint64 allocated = 0;

  /* Only an allocator that reports what it reserved has counted since the program started. */
  self->before_trace = first->allocated != EMBER_ABSENT && first->reserved != EMBER_ABSENT
                           ? MAX (first->allocated - first->bytes, 0)
                           : EMBER_ABSENT;
  self->peak = EMBER_ABSENT;
  for (EmberAllocation *change = self->changes; change < self->changes + self->n_changes; change++)
    {
      allocated = change->allocated = change->allocated != EMBER_ABSENT
                                          ? change->allocated
                                          : CLAMP (allocated + change->bytes, -EMBER_TIME_LIMIT, EMBER_TIME_LIMIT);
      self->peak = MAX (self->peak, allocated);
    }
}

/* The importer made the counter of the same records. */
static const EmberTrack *
find_counter (const EmberProfile *profile, const EmberPool *pool)
{
  for (guint t = 0; t < profile->n_tracks; t++)
    {
      const EmberTrack *track = profile->tracks[t];
      const EmberPoint *first = track->counts_bytes && track->points ? (const EmberPoint *) track->points->data : NULL;

      if (first && track->group->run == pool->process->run && first->time == pool->changes->time
          && track->points->len == pool->n_changes
          && (track->group->device == EMBER_ABSENT) == (pool->device == EMBER_ABSENT))
        return track;
    }
  return NULL;
}

static char *
make_title (const EmberProfile *profile, const EmberPool *pool)
{
  g_autofree char *owner = ember_profile_describe_owner (profile, pool->process);
  g_autofree char *place =
      pool->device == EMBER_ABSENT ? g_strdup (_ ("Host")) : g_strdup_printf ("GPU %" G_GINT64_FORMAT, pool->device);

  return g_strconcat (owner, *owner ? " · " : "", place, NULL);
}

static EmberPool *
settle (const EmberProfile *profile, const Draft *draft)
{
  g_autoptr (GArray) changes = draft->changes;
  EmberPool self = { draft->process, draft->device, .n_changes = changes->len };

  ember_sort (changes->data, changes->len, sizeof (EmberAllocation), is_earlier);
  self.changes = ember_array_steal (changes);
  match_frees (&self);
  add_up (&self);
  self.counter = find_counter (profile, &self);
  /* ROCm has another number for a GPU's work, and the timeline goes by that. */
  if (self.counter)
    self.device = self.counter->group->device;
  self.title = make_title (profile, &self);
  return g_memdup2 (&self, sizeof self);
}

static void
tell_namesakes_apart (const EmberProfile *profile, const GPtrArray *pools)
{
  g_autoptr (GHashTable) titles = g_hash_table_new (g_str_hash, g_str_equal);
  gboolean has_namesakes = FALSE;

  for (guint i = 0; i < pools->len; i++)
    has_namesakes |= !g_hash_table_add (titles, ((EmberPool *) pools->pdata[i])->title);
  for (guint i = 0; has_namesakes && i < pools->len; i++)
    {
      EmberPool *pool = pools->pdata[i];
      g_autofree char *title = pool->title;

      pool->title = g_strconcat (title, " · ", ember_profile_string (profile, pool->process->name), NULL);
    }
}

static int
compare_pools (gconstpointer one, gconstpointer other)
{
  const EmberPool *a = *(EmberPool *const *) one, *b = *(EmberPool *const *) other;
  int order = (a->device == EMBER_ABSENT) - (b->device == EMBER_ABSENT);

  return order ? order : EMBER_COMPARE (b->peak, a->peak);
}

static void
free_pool (gpointer data)
{
  g_free (((EmberPool *) data)->changes);
  g_free (((EmberPool *) data)->title);
  g_free (data);
}

static gpointer
find_pools (const EmberProfile *profile, gconstpointer unused)
{
  g_autoptr (EmberStrings) keys = ember_strings_new ();
  g_autoptr (GArray) drafts = g_array_new (FALSE, FALSE, sizeof (Draft));
  g_autoptr (GArray) records = read_records (profile);
  GPtrArray *pools = g_ptr_array_new_with_free_func (free_pool);

  for (guint i = 0; i < records->len; i++)
    if (g_array_index (records, Record, i).numbers[BYTES] != EMBER_ABSENT)
      add_change (profile, &g_array_index (records, Record, i), keys, drafts);
  for (guint i = 0; i < drafts->len; i++)
    g_ptr_array_add (pools, settle (profile, &g_array_index (drafts, Draft, i)));
  tell_namesakes_apart (profile, pools);
  g_ptr_array_sort (pools, compare_pools);
  return pools;
}

const GPtrArray *
ember_get_pools (const EmberProfile *profile)
{
  static const EmberKeptType type = { find_pools, (GDestroyNotify) g_ptr_array_unref };

  return ember_profile_keep (profile, &type, NULL);
}
