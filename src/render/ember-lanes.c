#include "render/ember-lanes.h"

#include "model/ember-index.h"
#include "model/ember-titles.h"
#include "render/ember-excerpts.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MAX_OPEN_ROWS = 40,
  MAX_OPEN_GPU_ROWS = 3,
  QUIET_RATIO = 100, /* a quiet track has less than one part in this of the slices, and of the time */
  SURVEY_BITS = 10
};

/* GPUs come first: a deep stack of CPU calls would push them off the screen. */
typedef enum
{
  GPUS,
  PROCESSES,
  QUIET_GROUPS,
  N_SECTIONS
} Section;

typedef struct
{
  const EmberProfile *profile;
  GHashTable *uses;   /* how often each key was asked for */
  gboolean *is_quiet; /* by track */
} Building;

EmberLane *
ember_lane_add (EmberLane *parent, EmberLaneType type, char *key, char *title, const EmberGroup *group)
{
  EmberLane *self = g_new (EmberLane, 1);

  *self = (EmberLane){ type, key, title, group, .parent = parent, .children = g_ptr_array_new (), .state.scale = 1 };
  if (parent)
    {
      self->first_place = parent->children->len;
      g_ptr_array_add (parent->children, self);
    }
  return self;
}

void
ember_lane_free (EmberLane *self)
{
  g_ptr_array_set_free_func (self->children, (GDestroyNotify) ember_lane_free);
  g_ptr_array_unref (self->children);
  g_free (self->key);
  g_free (self->title);
  g_free (self);
}

GPtrArray *
ember_lane_list (const EmberLane *self)
{
  GPtrArray *all = g_ptr_array_new (), *waiting = g_ptr_array_new ();

  for (const EmberLane *lane = self;;)
    {
      for (guint i = lane->children->len; i-- > 0;)
        g_ptr_array_add (waiting, lane->children->pdata[i]);
      if (waiting->len == 0)
        break;
      lane = g_ptr_array_steal_index (waiting, waiting->len - 1);
      g_ptr_array_add (all, (gpointer) lane);
    }
  g_ptr_array_unref (waiting);
  return all;
}

const EmberTrack *
ember_lane_get_drawn (const EmberLane *self)
{
  return self->excerpt && !(self->track && self->state.shows_python) ? self->excerpt : self->track;
}

gboolean
ember_lane_is_thread (const EmberLane *self)
{
  return self->track && !self->track->points && self->group->device == EMBER_ABSENT;
}

static gint64
measure_busy_time (const EmberProfile *profile, const EmberTrack *track)
{
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (EmberBlock));
  double busy = 0;

  ember_track_get_blocks (track, 0, track->extent, (guint) MAX (ilogb ((double) profile->span + 1) - SURVEY_BITS, 0),
                          blocks);
  for (guint i = 0; i < blocks->len; i++)
    busy += g_array_index (blocks, EmberBlock, i).busy;
  return (gint64) MIN (busy, (double) profile->span);
}

/* Returns: the thread whose OS calls or samples @track holds, if it has slices of its own; and else @track */
static const EmberTrack *
find_own_thread (const EmberProfile *profile, const EmberTrack *track)
{
  const EmberTrack *at = track;

  while ((at->role == EMBER_TRACK_OS || at->role == EMBER_TRACK_SAMPLES) && at->first_id > 0
         && at->group == track->group && at->thread == track->thread)
    at = ember_profile_track_of (profile, at->first_id - 1);
  return at->role == EMBER_TRACK_THREAD && at->group == track->group && at->thread == track->thread ? at : track;
}

/* The profiler's own, or a thread that next to nothing happens on. @most is the most slices that a thread has. */
static gboolean
is_quiet (const EmberProfile *profile, const EmberTrack *track, guint most)
{
  track = find_own_thread (profile, track);
  if (track->points)
    return FALSE;
  if (!(track->kinds & EMBER_KINDS_DEFAULT))
    return (profile->kinds & EMBER_KINDS_DEFAULT) != 0;
  if (track->group->device != EMBER_ABSENT || (guint64) track->n_slices * QUIET_RATIO >= most
      || (track->purposes & (EMBER_PURPOSES (EMBER_PURPOSE_LAUNCH) | EMBER_PURPOSES (EMBER_PURPOSE_STEP))))
    return FALSE;

  gboolean only_sleeps = (track->purposes & EMBER_PURPOSES (EMBER_PURPOSE_SLEEP)) && (track->flags & EMBER_FLAG_PYTHON)
                         && (profile->flags & EMBER_FLAG_OPERATOR) && !ember_excerpt_without_python (profile, track);
  return only_sleeps || measure_busy_time (profile, track) < profile->span / QUIET_RATIO;
}

/* Returns: (transfer full): @name without @id, which changes from run to run */
static char *
drop_id (const char *name, gint64 id)
{
  g_autofree char *digits = g_strdup_printf ("%" G_GINT64_FORMAT, id);
  GString *rest = g_string_new (name);

  for (const char *at = strstr (name, digits); at; at = strstr (at + 1, digits))
    if ((at == name || !g_ascii_isdigit (at[-1])) && !g_ascii_isdigit (at[strlen (digits)]))
      {
        gboolean has_space = at > name && at[-1] == ' ';

        g_string_erase (rest, at - name - has_space, (gssize) strlen (digits) + has_space);
        break;
      }
  return g_string_free (rest, FALSE);
}

/* Lanes of one name are told apart by their order. */
static char *
make_key (Building *self, const EmberLane *header, const char *name)
{
  char *raw = header ? g_strconcat (header->key, "/", name, NULL) : g_strdup (name), *key = g_utf8_make_valid (raw, -1);
  guint uses = GPOINTER_TO_UINT (g_hash_table_lookup (self->uses, key)) + 1;

  g_free (raw);
  g_hash_table_replace (self->uses, key, GUINT_TO_POINTER (uses));
  return uses > 1 ? g_strdup_printf ("%s #%u", key, uses) : g_strdup (key);
}

static void
add_track (Building *self, EmberLane *header, EmberLane *parent, const EmberTrack *track)
{
  gboolean is_on_gpu = track->group->device != EMBER_ABSENT;
  g_autofree char *name =
      drop_id (ember_profile_string (self->profile, track->name), is_on_gpu ? EMBER_ABSENT : track->thread);
  EmberLane *lane = ember_lane_add (parent, EMBER_LANE_TRACK, make_key (self, header, name),
                                    ember_profile_get_track_title (self->profile, track), track->group);

  lane->track = track;
  lane->excerpt = ember_excerpt_without_python (self->profile, track);
  lane->state.is_collapsed = ember_lane_get_drawn (lane)->n_rows > (is_on_gpu ? MAX_OPEN_GPU_ROWS : MAX_OPEN_ROWS);
}

static void
add_merged (Building *self, EmberLane *header)
{
  static const char *const names[EMBER_N_WORK_SORTS] = { N_ ("Compute"), N_ ("Communication"), N_ ("Uploads"),
                                                         N_ ("Downloads"), N_ ("Copies") };

  for (EmberWorkSort sort = 0; sort < EMBER_N_WORK_SORTS; sort++)
    {
      const EmberTrack *excerpt = ember_excerpt_of_gpu (self->profile, header->group, sort);
      if (!excerpt)
        continue;

      EmberLane *lane = ember_lane_add (header, EMBER_LANE_MERGED, make_key (self, header, names[sort]),
                                        g_strdup (_ (names[sort])), header->group);
      lane->excerpt = excerpt;
      lane->state.is_collapsed = excerpt->n_rows > MAX_OPEN_GPU_ROWS;
    }
}

/* Returns: of the GPU's tracks of ranges, the one that covers most, or EMBER_NONE */
static guint
find_main_ranges (const EmberProfile *profile, guint first, guint end)
{
  guint best = EMBER_NONE;
  gint64 most = -1;

  for (guint i = first; i < end; i++)
    {
      const EmberTrack *track = profile->tracks[i];
      gint64 busy =
          track->role == EMBER_TRACK_ANNOTATIONS && track->n_slices > 0 ? measure_busy_time (profile, track) : -1;

      best = busy > most ? i : best;
      most = MAX (most, busy);
    }
  return best;
}

static void
add_group (Building *self, EmberLane *root, guint first, guint end, Section section)
{
  const EmberProfile *profile = self->profile;
  const EmberGroup *group = profile->tracks[first]->group;
  g_autofree char *name = group->device == EMBER_ABSENT
                              ? drop_id (ember_profile_string (profile, group->name), group->pid)
                              : g_strdup_printf ("GPU %" G_GINT64_FORMAT, group->device);
  EmberLane *header = ember_lane_add (root, EMBER_LANE_HEADER, make_key (self, NULL, name),
                                      ember_profile_get_group_title (profile, group), group);
  g_autoptr (GPtrArray) folded = g_ptr_array_new ();

  add_merged (self, header);
  header->state.is_collapsed = section == QUIET_GROUPS;

  gboolean is_merged = header->children->len > 0;
  guint ranges = is_merged ? find_main_ranges (profile, first, end) : EMBER_NONE;
  for (guint i = first; i < end; i++)
    {
      const EmberTrack *track = profile->tracks[i];

      if (is_merged ? !track->points && i != ranges && track->role != EMBER_TRACK_PAGING
                    : self->is_quiet[i] && section != QUIET_GROUPS)
        g_ptr_array_add (folded, (gpointer) track);
      else
        add_track (self, header, header, track);
    }
  if (folded->len == 0)
    return;

  const char *title = is_merged ? N_ ("Streams") : N_ ("Quiet tracks");
  EmberLane *fold =
      ember_lane_add (header, EMBER_LANE_FOLD, make_key (self, header, title), g_strdup (_ (title)), group);
  fold->state.is_collapsed = TRUE;
  for (guint i = 0; i < folded->len; i++)
    add_track (self, header, fold, folded->pdata[i]);
}

static Section
section_of (const Building *self, guint first, guint end)
{
  for (guint i = first; i < end; i++)
    if (!self->is_quiet[i])
      return self->profile->tracks[i]->group->device != EMBER_ABSENT ? GPUS : PROCESSES;
  return QUIET_GROUPS;
}

EmberLane *
ember_lanes_new (const EmberProfile *profile)
{
  g_autoptr (GHashTable) uses = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree gboolean *quiet = g_new (gboolean, profile->n_tracks);
  Building self = { profile, uses, quiet };
  EmberLane *root = ember_lane_add (NULL, EMBER_LANE_FOLD, g_strdup (""), NULL, NULL);
  guint most = 0;

  for (guint i = 0; i < profile->n_tracks; i++)
    if (profile->tracks[i]->group->device == EMBER_ABSENT && (profile->tracks[i]->kinds & EMBER_KINDS_DEFAULT))
      most = MAX (most, profile->tracks[i]->n_slices);
  for (guint i = 0; i < profile->n_tracks; i++)
    quiet[i] = is_quiet (profile, profile->tracks[i], most);
  for (Section section = 0; section < N_SECTIONS; section++)
    for (guint first = 0, end = 0; first < profile->n_tracks; first = end)
      {
        while (end < profile->n_tracks && profile->tracks[end]->group == profile->tracks[first]->group)
          end++;
        if (section_of (&self, first, end) == section)
          add_group (&self, root, first, end, section);
      }

  g_autoptr (GPtrArray) all = ember_lane_list (root);
  for (guint i = 0; i < all->len; i++)
    ((EmberLane *) all->pdata[i])->first_state = ((EmberLane *) all->pdata[i])->state;
  return root;
}
