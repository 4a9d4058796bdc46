/* Programs number their ranges by iteration: "load 1", "load 2". Apart, none would seem worth mending. */
#include "analysis/path/ember-naming.h"
#include "query/relations/ember-relations.h"

#define DIGITS "0123456789"

enum
{
  FEWEST_MEMBERS = 5, /* fewer are more likely phases, each with work of its own */
  OUTLIER_RATIO = 3   /* a member with over a third of the time keeps its name */
};

typedef struct
{
  GString *title;
  guint n_members;
  gint64 time;
} Series;

typedef struct
{
  Series *series;
  gint64 time;
} Member;

static void
free_series (gpointer series)
{
  g_string_free (((Series *) series)->title, TRUE);
  g_free (series);
}

/* Returns: (transfer full): the time of the host's ranges, by name */
static gint64 *
measure_ranges (const EmberProfile *profile)
{
  gint64 *times = g_new0 (gint64, ember_strings_count (profile->strings));

  for (guint t = 0; t < profile->n_tracks; t++)
    {
      const EmberTrack *track = profile->tracks[t];
      if (!ember_track_is_on_host (track) || !(track->kinds & EMBER_KINDS (EMBER_KIND_RANGE)))
        continue;

      for (const EmberSlice *slice = track->slices; slice < track->slices + track->n_slices; slice++)
        if (slice->kind == EMBER_KIND_RANGE && slice->duration > 0 && !(slice->flags & EMBER_FLAG_PYTHON))
          times[slice->name] = ember_add (times[slice->name], slice->duration);
    }
  return times;
}

static char *
level_numbers (const char *name)
{
  GString *key = g_string_new (NULL);

  for (const char *at = name; *at; at += MAX (strspn (at, DIGITS), 1))
    g_string_append_c (key, g_ascii_isdigit (*at) ? '0' : *at);
  return g_string_free (key, FALSE);
}

/* Puts * in @title for each number that @name has otherwise. */
static void
blur_numbers (GString *title, const char *name)
{
  for (gsize at = 0; *name;)
    {
      gsize length = strspn (name, DIGITS), own = length > 0 ? MAX (strspn (title->str + at, DIGITS), 1) : 1;

      if (length > 0 && (own != length || memcmp (title->str + at, name, length) != 0))
        {
          g_string_insert_c (g_string_erase (title, (gssize) at, (gssize) own), (gssize) at, '*');
          own = 1;
        }
      at += own;
      name += MAX (length, 1);
    }
}

static Series *
join_series (GHashTable *all, const char *name)
{
  g_autofree char *key = level_numbers (name);
  Series *series = g_hash_table_lookup (all, key);

  if (!series)
    {
      series = g_memdup2 (&(Series){ g_string_new (name) }, sizeof *series);
      g_hash_table_insert (all, g_steal_pointer (&key), series);
    }
  blur_numbers (series->title, name);
  series->n_members++;
  return series;
}

const char *
ember_spell_host_name (const EmberProfile *profile, guint32 name)
{
  return strchr (ember_profile_name (profile, name), '#') ? ember_profile_name (profile, name)
                                                          : ember_profile_short_name (profile, name);
}

GHashTable *
ember_find_numbered_ranges (const EmberProfile *profile)
{
  g_autofree gint64 *times = measure_ranges (profile);
  g_autoptr (GHashTable) all = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_series);
  g_autoptr (GHashTable) members = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  GHashTable *titles = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  GHashTableIter iter;
  const char *spelling;
  Member *member;

  for (guint32 name = 0; name < ember_strings_count (profile->strings); name++)
    {
      spelling = times[name] > 0 ? ember_spell_host_name (profile, name) : "";
      if (!strpbrk (spelling, DIGITS))
        continue;
      member = g_hash_table_lookup (members, spelling);
      if (!member)
        {
          member = g_memdup2 (&(Member){ join_series (all, spelling) }, sizeof *member);
          g_hash_table_insert (members, (gpointer) spelling, member);
        }
      member->time = ember_add (member->time, times[name]);
      member->series->time = ember_add (member->series->time, times[name]);
    }
  for (g_hash_table_iter_init (&iter, members);
       g_hash_table_iter_next (&iter, (gpointer *) &spelling, (gpointer *) &member);)
    if (member->series->n_members >= FEWEST_MEMBERS && member->time <= member->series->time / OUTLIER_RATIO)
      g_hash_table_insert (titles, (gpointer) spelling, g_strdup (member->series->title->str));
  return titles;
}
