/* Where an item ran. */
#include "model/ember-kept.h"
#include "query/ember-fields.h"
#include "query/relations/ember-relations.h"

#include <glib/gi18n.h>

/* Numbers the GPUs. Two runs may hold the same one, and two ranks may each have a GPU 0. */
typedef struct
{
  GHashTable *keys; /* by group, plus 1 */
  GArray *devices;  /* by key, the GPU's own number */
  gboolean has_namesakes;
} Gpus;

static gpointer
number_gpus (const EmberProfile *profile, gconstpointer unused)
{
  Gpus self = { g_hash_table_new (NULL, NULL), g_array_new (FALSE, FALSE, sizeof (gint64)) };
  g_autoptr (EmberStrings) identities = ember_strings_new ();
  g_autoptr (EmberStrings) numbers = ember_strings_new ();

  for (guint i = 0; i < profile->n_groups; i++)
    {
      const EmberGroup *group = profile->groups[i];
      if (group->device == EMBER_ABSENT)
        continue;

      const gint64 identity[] = { group->device, group->rank, group->owner };
      guint32 count = ember_strings_intern (identities, identity, sizeof identity);
      g_hash_table_insert (self.keys, (gpointer) group, GUINT_TO_POINTER (count));
      if (count <= self.devices->len)
        continue;
      g_array_append_val (self.devices, group->device);
      self.has_namesakes |= ember_strings_intern (numbers, &group->device, sizeof group->device) != count;
    }
  return g_memdup2 (&self, sizeof self);
}

static void
free_gpus (gpointer data)
{
  Gpus *self = data;

  g_hash_table_unref (self->keys);
  g_array_unref (self->devices);
  g_free (self);
}

static gconstpointer
prepare_gpus (const EmberField *field, const EmberProfile *profile)
{
  static const EmberKeptType type = { number_gpus, free_gpus };

  return ember_profile_keep (profile, &type, NULL);
}

static gint64
get_gpu (const EmberReader *reader, const EmberItem *item)
{
  const Gpus *gpus = reader->data;
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (gpus->keys, ember_item_get_group (item)));

  return count > 0 ? (gint64) count - 1 : EMBER_ABSENT;
}

static EmberValue
show_gpu (const EmberReader *reader, gint64 key)
{
  return ember_integer (g_array_index (((const Gpus *) reader->data)->devices, gint64, key));
}

typedef enum
{
  HAS_DEVICE,
  HAS_RANK,
  HAS_HOST,
} GroupTest;

static gboolean
any_group_has (const EmberField *field, const EmberProfile *profile)
{
  for (guint i = 0; i < profile->n_groups; i++)
    {
      const EmberGroup *group = profile->groups[i];
      const gboolean has[] = { [HAS_DEVICE] = group->device != EMBER_ABSENT,
                               [HAS_RANK] = group->rank != EMBER_ABSENT,
                               [HAS_HOST] = group->owner != 0 };

      if (has[field->variant])
        return TRUE;
    }
  return FALSE;
}

static const EmberField *
qualify_gpu (const EmberReader *reader)
{
  if (!((const Gpus *) reader->data)->has_namesakes)
    return NULL;
  return ember_field_applies (&ember_field_rank, reader->profile) ? &ember_field_rank : &ember_field_host;
}

static gint64
get_stream (const EmberReader *reader, const EmberItem *item)
{
  return item->track ? item->track->stream : EMBER_ABSENT;
}

static gint64
get_thread (const EmberReader *reader, const EmberItem *item)
{
  return item->track && ember_track_is_on_host (item->track) ? (gint64) item->track->label : EMBER_ABSENT;
}

static gint64
get_thread_id (const EmberReader *reader, const EmberItem *item)
{
  return item->track && ember_track_is_on_host (item->track) ? item->track->thread : EMBER_ABSENT;
}

static gint64
get_track (const EmberReader *reader, const EmberItem *item)
{
  return item->track ? (gint64) item->track->name : EMBER_ABSENT;
}

static gint64
get_rank (const EmberReader *reader, const EmberItem *item)
{
  const EmberGroup *group = ember_item_get_group (item);

  return group ? group->rank : EMBER_ABSENT;
}

static gint64
get_host (const EmberReader *reader, const EmberItem *item)
{
  const EmberGroup *group = ember_item_get_group (item);

  return group && group->owner ? (gint64) group->owner : EMBER_ABSENT;
}

/* The key is the pid, or for a process that only has a name, the id of that name below zero. */
static gint64
get_process (const EmberReader *reader, const EmberItem *item)
{
  guint32 launch = item->slice ? ember_slice_get_launch (item->slice) : EMBER_NONE;
  const EmberTrack *track = launch != EMBER_NONE ? ember_profile_track_of (reader->profile, launch) : item->track;

  if (!track || !ember_track_is_on_host (track))
    return EMBER_ABSENT;
  return track->group->pid >= 0 ? track->group->pid : -1 - (gint64) track->group->name;
}

static EmberValue
show_process (const EmberReader *reader, gint64 key)
{
  return key >= 0 ? ember_integer (key) : ember_text (ember_profile_string (reader->profile, (guint32) (-1 - key)));
}

static gint64
get_run (const EmberReader *reader, const EmberItem *item)
{
  return (item->track ? item->track->group->run : item->total->run)->number;
}

/* Returns: for each run's number, the index of the first run from the same file */
static gpointer
number_files (const EmberProfile *profile, gconstpointer unused)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_str_hash, g_str_equal);
  guint *files = g_new0 (guint, profile->n_runs + 1);

  for (guint i = profile->n_runs; i-- > 0;)
    g_hash_table_insert (firsts, (gpointer) profile->runs[i]->file, GUINT_TO_POINTER (i));
  for (guint i = 0; i < profile->n_runs; i++)
    files[i + 1] = GPOINTER_TO_UINT (g_hash_table_lookup (firsts, profile->runs[i]->file));
  return files;
}

static gconstpointer
prepare_files (const EmberField *field, const EmberProfile *profile)
{
  static const EmberKeptType type = { number_files, g_free };

  return ember_profile_keep (profile, &type, NULL);
}

static gint64
get_file (const EmberReader *reader, const EmberItem *item)
{
  return ((const guint *) reader->data)[get_run (reader, item)];
}

static EmberValue
show_file (const EmberReader *reader, gint64 key)
{
  return ember_text (reader->profile->runs[key]->file);
}

static gboolean
has_slices (const EmberField *field, const EmberProfile *profile)
{
  return profile->n_slices > 0;
}

static gboolean
has_streams (const EmberField *field, const EmberProfile *profile)
{
  return profile->n_slices > 0 && ember_field_applies (&ember_field_device, profile);
}

static gboolean
has_runs (const EmberField *field, const EmberProfile *profile)
{
  return profile->n_runs > 1;
}

#define TEXT EMBER_UNIT_NONE, EMBER_SENSE_TEXT
#define ID EMBER_UNIT_NONE, EMBER_SENSE_ID

const EmberField ember_field_device = { { N_ ("device"), N_ ("Device"), ID },
                                        EMBER_SCOPE_NAME,
                                        get_gpu,
                                        show_gpu,
                                        prepare_gpus,
                                        any_group_has,
                                        qualify_gpu,
                                        .variant = HAS_DEVICE,
                                        .is_of_device = TRUE };
const EmberField ember_field_stream = {
  { N_ ("stream"), N_ ("Stream"), ID }, EMBER_SCOPE_NAME, get_stream, .applies = has_streams, .is_of_device = TRUE
};
const EmberField ember_field_thread = {
  { "thread", N_ ("Thread"), TEXT }, EMBER_SCOPE_NAME, get_thread, .applies = has_slices
};
const EmberField ember_field_thread_id = {
  { "thread_id", N_ ("Thread id"), ID }, EMBER_SCOPE_NAME, get_thread_id, .applies = has_slices
};
const EmberField ember_field_track = {
  { "track", N_ ("Track"), TEXT }, EMBER_SCOPE_NAME, get_track, .applies = has_slices
};
const EmberField ember_field_process = {
  { N_ ("process"), N_ ("Process"), ID }, EMBER_SCOPE_EVENT, get_process, show_process, .applies = has_slices
};
const EmberField ember_field_rank = {
  { N_ ("rank"), N_ ("Rank"), ID }, EMBER_SCOPE_NAME, get_rank, .applies = any_group_has, .variant = HAS_RANK
};
const EmberField ember_field_host = {
  { "host", N_ ("Host"), TEXT }, EMBER_SCOPE_NAME, get_host, .applies = any_group_has, .variant = HAS_HOST
};
const EmberField ember_field_run = { { N_ ("run"), N_ ("Run"), ID }, EMBER_SCOPE_NAME, get_run, .applies = has_runs };
const EmberField ember_field_file = {
  { "file", N_ ("File"), TEXT }, EMBER_SCOPE_NAME, get_file, show_file, prepare_files, has_runs
};

gboolean
ember_profile_has_several_files (const EmberProfile *profile)
{
  for (guint i = 1; i < profile->n_runs; i++)
    if (!g_str_equal (profile->runs[i]->file, profile->runs[0]->file))
      return TRUE;
  return FALSE;
}
