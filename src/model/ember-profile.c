#include "model/ember-profile.h"

#include "base/ember-bisect.h"
#include "base/ember-room.h"
#include "model/ember-frame-counters.h"
#include "model/ember-index.h"
#include "model/ember-kept.h"

static const char *const kind_names[EMBER_N_KINDS] = { "kernel", "memcpy", "memset",   "api",  "range", "op",
                                                       "wait",   "paging", "overview", "mark", "os",    "sample" };
static const char *const memory_names[] = { "Unknown", "Pageable", "Pinned", "Device", "Array", "Managed", NULL };

EmberProfile *
ember_profile_ref (const EmberProfile *self)
{
  return g_atomic_rc_box_acquire ((EmberProfile *) self);
}

void
ember_track_free (EmberTrack *self)
{
  if (!self)
    return;
  g_clear_pointer (&self->index, ember_index_free);
  g_clear_pointer (&self->points, g_array_unref);
  g_free (self->slices);
  g_free (self);
}

static void
clear (gpointer data)
{
  EmberProfile *self = data;

  ember_kept_free (self->kept);
  for (guint i = 0; i < self->n_tracks; i++)
    ember_track_free (self->tracks[i]);
  for (guint i = 0; i < self->n_groups; i++)
    {
      g_clear_pointer (&self->groups[i]->busy, g_array_unref);
      g_free (self->groups[i]);
    }
  for (guint i = 0; i < self->n_runs; i++)
    g_free (self->runs[i]);
  for (guint i = 0; i < self->n_series; i++)
    {
      g_array_unref (self->series[i].points);
      ember_counters_free (self->series[i].counters);
    }

  gpointer arrays[] = { self->tracks,    self->groups,    self->runs,       self->details,     self->totals,
                        self->metrics,   self->series,    self->flows,      self->facts,       self->notes,
                        self->demangled, self->shortened, self->pc_samples, self->stack_frames };
  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_free (arrays[i]);
  ember_strings_free (self->strings);
  ember_args_free (self->args);
  g_clear_pointer (&self->wide_ids, ember_strings_free);
  g_free (self->launches);
  ember_room_release (&self->claim);
}

void
ember_profile_unref (EmberProfile *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

const char *
ember_profile_string (const EmberProfile *self, guint32 id)
{
  return ember_strings_get (self->strings, id);
}

const char *
ember_profile_name (const EmberProfile *self, guint32 name)
{
  return ember_profile_string (self, self->demangled[name]);
}

const char *
ember_profile_short_name (const EmberProfile *self, guint32 name)
{
  return ember_profile_string (self, self->shortened[name]);
}

const char *
ember_profile_spell (const EmberProfile *self, guint32 name, gboolean mangled)
{
  return ember_profile_string (self, mangled ? name : self->demangled[name]);
}

static int
locate_slice (const void *key, const void *element)
{
  guint32 id = *(const guint32 *) key;
  const EmberTrack *track = *(const EmberTrack *const *) element;

  return id < track->first_id ? -1 : id >= track->first_id + track->n_slices;
}

const EmberTrack *
ember_profile_track_of (const EmberProfile *self, guint32 slice_id)
{
  return *(EmberTrack **) bsearch (&slice_id, self->tracks, self->n_tracks, sizeof (EmberTrack *), locate_slice);
}

const EmberSlice *
ember_profile_slice (const EmberProfile *self, guint32 slice_id)
{
  const EmberTrack *track = ember_profile_track_of (self, slice_id);

  return &track->slices[slice_id - track->first_id];
}

static inline gboolean
is_from_earlier_call (const void *launches, guint index, gint64 id)
{
  return ((const EmberFlow *) launches)[index].from < id;
}

GArray *
ember_profile_list_launched (const EmberProfile *self, guint32 slice_id)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  const EmberSlice *call = ember_profile_slice (self, slice_id);

  for (guint i = ember_bisect (self->launches, 0, self->n_launches, is_from_earlier_call, slice_id);
       i < self->n_launches && self->launches[i].from == slice_id; i++)
    g_array_append_val (ids, self->launches[i].to);
  if (ids->len == 0 && call->link != EMBER_NONE && !ember_slice_is_launched (call))
    g_array_append_val (ids, call->link);
  return ids;
}

gint64
ember_profile_get_correlation (const EmberProfile *self, const EmberSlice *slice)
{
  guint32 wide = EMBER_NONE - slice->correlation;
  gint64 id;

  if (!self->wide_ids || wide == 0 || wide >= ember_strings_count (self->wide_ids))
    return ember_optional (slice->correlation);
  memcpy (&id, ember_strings_get (self->wide_ids, wide), sizeof id);
  return id;
}

gboolean
ember_profile_lost_data (const EmberProfile *self)
{
  for (guint i = 0; i < self->n_notes; i++)
    if (ember_note_is_loss (&self->notes[i]))
      return TRUE;
  return FALSE;
}

const EmberSchema *
ember_profile_get_schema (const EmberProfile *self)
{
  return self->n_records > 0 && self->n_records == self->n_totals && self->n_slices == 0 ? self->schema : NULL;
}

gboolean
ember_profile_has_samples (const EmberProfile *self)
{
  return self->n_sampled > 0 && self->n_sampled == self->n_totals && self->n_slices == 0;
}

static void
append_part (GString *text, const char *part)
{
  if (*part)
    g_string_append (g_string_append (text, text->len ? " · " : ""), part);
}

/* With what the group is called, @title, between its owner and its run. */
static char *
describe (const EmberProfile *self, const EmberGroup *group, const char *title)
{
  GString *text = g_string_new (NULL);

  if (group->rank != EMBER_ABSENT)
    g_string_printf (text, "Rank %" G_GINT64_FORMAT, group->rank);
  append_part (text, ember_profile_string (self, group->owner));
  append_part (text, title);
  if (self->n_runs > 1 && !self->has_distinct_ranks)
    g_string_append_printf (text, "%s%u: %s", text->len ? " · " : "", group->run->number, group->run->file);
  return g_string_free (text, FALSE);
}

char *
ember_profile_describe_group (const EmberProfile *self, const EmberGroup *group)
{
  const char *name = ember_profile_string (self, group->name);
  g_autofree char *gpu = g_strdup_printf ("GPU %" G_GINT64_FORMAT "%s%s", group->device, *name ? ": " : "", name);

  return describe (self, group, group->device != EMBER_ABSENT ? gpu : name);
}

char *
ember_profile_describe_owner (const EmberProfile *self, const EmberGroup *group)
{
  return describe (self, group, "");
}

GArray *
ember_profile_unite_busy (const EmberProfile *self)
{
  GPtrArray *sets = g_ptr_array_new ();

  for (guint i = 0; i < self->n_groups; i++)
    if (self->groups[i]->busy && self->groups[i]->busy->len > 0)
      g_ptr_array_add (sets, g_array_ref (self->groups[i]->busy));
  return ember_spans_unite (sets);
}

EmberRange
ember_profile_get_gpu_extent (const EmberProfile *self)
{
  EmberRange all = { G_MAXINT64, EMBER_ABSENT };

  for (guint i = 0; i < self->n_groups; i++)
    if (self->groups[i]->busy && self->groups[i]->busy->len > 0)
      {
        EmberRange extent = ember_spans_extent (self->groups[i]->busy);

        all = (EmberRange){ MIN (all.start, extent.start), MAX (all.end, extent.end) };
      }
  return (EmberRange){ all.end == EMBER_ABSENT ? EMBER_ABSENT : all.start, all.end };
}

double
ember_run_threads_busy (const EmberRun *self)
{
  return self->wall > 0 ? ember_to_double (self->cpu) / (double) self->wall : NAN;
}

static inline gboolean
starts_by (const void *slices, guint index, gint64 time)
{
  return ((const EmberSlice *) slices)[index].start <= time;
}

guint
ember_track_first_after (const EmberTrack *self, gint64 time)
{
  return ember_bisect (self->slices, 0, self->n_slices, starts_by, time);
}

guint32
ember_track_find_enclosing (const EmberTrack *self, gint64 time)
{
  guint32 index = ember_track_first_after (self, time) - 1;

  while (index != EMBER_NONE
         && (ember_slice_end (&self->slices[index]) < time || ember_kind_is_instant (self->slices[index].kind)))
    index = self->slices[index].parent;
  return index;
}

const char *
ember_kind_name (EmberKind kind)
{
  return kind_names[kind];
}

static guint
find_name (const char *const *names, guint count, const char *name)
{
  guint index = 0;

  while (index < count && g_ascii_strcasecmp (names[index], name) != 0)
    index++;
  return index;
}

EmberKind
ember_kind_from_name (const char *name)
{
  return find_name (kind_names, EMBER_N_KINDS, name);
}

const char *
ember_memory_name (EmberMemory memory)
{
  return memory_names[memory];
}

EmberMemory
ember_memory_from_name (const char *name)
{
  return find_name (memory_names, EMBER_MEMORY_ABSENT, name);
}
