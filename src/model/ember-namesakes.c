/* A thread is its id, so threads of one name get labels that tell them apart in tables and gates. */
#include "model/ember-builder-private.h"

/* Ranks are parts of one job. Other runs are repeats, whose threads answer to each other by name. */
static guint
get_scope (const EmberProfile *profile, const EmberTrack *track)
{
  return profile->has_distinct_ranks ? 0 : track->group->run->number;
}

static gboolean
is_thread (const EmberTrack *track)
{
  return track->role == EMBER_TRACK_THREAD && track->group->device == EMBER_ABSENT;
}

/* Returns: how many threads in the scope of @track have been counted under @text, once @step is added */
static guint
tally (GHashTable *counts, const EmberProfile *profile, const EmberTrack *track, const char *text, guint step)
{
  char *key = g_strdup_printf ("%u %s", get_scope (profile, track), text);
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, key)) + step;

  g_hash_table_insert (counts, key, GUINT_TO_POINTER (count));
  return count;
}

/* Returns: (transfer full): "worker (Rank 1 · pid 40 · tid 42)", with as much of that as is known */
static char *
identify (const EmberProfile *profile, const EmberTrack *track)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (3, g_free, TRUE);
  g_autofree char *owner = ember_profile_describe_owner (profile, track->group);
  const char *name = ember_profile_string (profile, track->name);

  if (*owner)
    g_ptr_array_add (parts, g_steal_pointer (&owner));
  if (track->group->pid != EMBER_ABSENT)
    g_ptr_array_add (parts, g_strdup_printf ("pid %" G_GINT64_FORMAT, track->group->pid));
  else if (track->group->name)
    g_ptr_array_add (parts, g_strdup (ember_profile_string (profile, track->group->name)));
  if (track->thread != EMBER_ABSENT)
    g_ptr_array_add (parts, g_strdup_printf ("tid %" G_GINT64_FORMAT, track->thread));

  g_autofree char *identity = g_strjoinv (" · ", (char **) parts->pdata);
  return parts->len > 0 ? g_strdup_printf ("%s (%s)", name, identity) : g_strdup (name);
}

void
ember_builder_label_namesakes (EmberBuilder *self)
{
  const EmberProfile *profile = self->profile;
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) labels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < profile->n_tracks; i++)
    if (is_thread (profile->tracks[i]))
      tally (names, profile, profile->tracks[i], ember_profile_string (profile, profile->tracks[i]->name), 1);
  for (guint i = 0; i < profile->n_tracks; i++)
    {
      EmberTrack *track = profile->tracks[i];

      track->label = track->name;
      if (!is_thread (track) || tally (names, profile, track, ember_profile_string (profile, track->name), 0) == 1)
        continue;

      /* Ids that are not numbers are not kept, so such threads are numbered. */
      g_autofree char *label = identify (profile, track);
      guint count = tally (labels, profile, track, label, 1);
      g_autofree char *numbered = count > 1 ? g_strdup_printf ("%s #%u", label, count) : NULL;

      track->label = ember_builder_intern (self, numbered ? numbered : label, -1);
    }
}
