#include "render/ember-saved-view.h"

#include "base/ember-units.h"
#include "render/ember-activity.h"

#include <math.h>

#define WORK_MARGIN 0.06

static const struct
{
  const char *key;
  gsize offset;
} switches[] = {
  { "Collapsed", G_STRUCT_OFFSET (EmberLaneState, is_collapsed) },
  { "Pinned", G_STRUCT_OFFSET (EmberLaneState, is_pinned) },
  { "Hidden", G_STRUCT_OFFSET (EmberLaneState, is_hidden) },
  { "Python", G_STRUCT_OFFSET (EmberLaneState, shows_python) },
};

EmberViewport
ember_first_viewport (const EmberProfile *profile, EmberRange bounds)
{
  EmberRange work = ember_get_activity (profile)->work;

  return ember_range_is_all (work) ? ember_viewport_fit (bounds, EMBER_RUN_MARGIN)
                                   : ember_viewport_fit (work, WORK_MARGIN);
}

void
ember_saved_view_set_time (GKeyFile *view, const char *group, const char *key, gint64 time)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT "ns", time);

  g_key_file_set_value (view, group, key, text);
}

static void
put_order (GKeyFile *view, const char *group, const EmberLane *parent)
{
  g_autoptr (GPtrArray) keys = g_ptr_array_new ();

  for (guint i = 0; i < parent->children->len; i++)
    g_ptr_array_add (keys, ((EmberLane *) parent->children->pdata[i])->key);
  g_key_file_set_string_list (view, group, "Order", (const char *const *) keys->pdata, keys->len);
}

static gboolean
is_reordered (const EmberLane *parent)
{
  for (guint i = 1; i < parent->children->len; i++)
    if (((EmberLane *) parent->children->pdata[i])->first_place
        < ((EmberLane *) parent->children->pdata[i - 1])->first_place)
      return TRUE;
  return FALSE;
}

/* Only what differs from the first view is written. */
static void
put_lanes (GKeyFile *view, const char *side, const EmberLayout *layout)
{
  g_autoptr (GPtrArray) all = ember_lane_list (layout->root);
  guint count = 0;

  if (is_reordered (layout->root))
    put_order (view, side, layout->root);
  for (guint i = 0; i < all->len; i++)
    {
      EmberLane *lane = all->pdata[i];
      g_autofree char *group = g_strdup_printf ("%s Track %u", side, count + 1);

      g_key_file_set_string (view, group, "Name", lane->key);
      for (guint s = 0; s < G_N_ELEMENTS (switches); s++)
        if (G_STRUCT_MEMBER (gboolean, &lane->state, switches[s].offset)
            != G_STRUCT_MEMBER (gboolean, &lane->first_state, switches[s].offset))
          g_key_file_set_boolean (view, group, switches[s].key,
                                  G_STRUCT_MEMBER (gboolean, &lane->state, switches[s].offset));
      if (lane->state.scale != 1)
        g_key_file_set_value (view, group, "Height", ember_format_real (round (lane->state.scale * 1000) / 1000).text);
      if (is_reordered (lane))
        put_order (view, group, lane);

      g_auto (GStrv) keys = g_key_file_get_keys (view, group, NULL, NULL);
      if (keys[1])
        count++;
      else
        g_key_file_remove_group (view, group, NULL);
    }
}

static gboolean
shows (EmberViewport viewport, EmberViewport other)
{
  return viewport.start == other.start && viewport.length == other.length;
}

void
ember_saved_view_put (GKeyFile *view, const char *side, const EmberTimeline *timeline, EmberRange bounds)
{
  const EmberLayout *layout = timeline->layout;
  gboolean is_first = shows (timeline->viewport, ember_first_viewport (layout->profile, bounds)),
           is_whole = timeline->viewport.length >= ember_viewport_fit (bounds, EMBER_RUN_MARGIN).length;

  g_key_file_set_value (view, side, "Zoom", is_first ? "first" : is_whole ? "whole" : "times");
  if (!is_first && !is_whole)
    {
      ember_saved_view_set_time (view, side, "From", ember_viewport_time_at (&timeline->viewport, 0));
      ember_saved_view_set_time (view, side, "To", ember_viewport_time_at (&timeline->viewport, 1));
    }
  if (!ember_range_is_all (timeline->range))
    {
      ember_saved_view_set_time (view, side, "RangeFrom", timeline->range.start);
      ember_saved_view_set_time (view, side, "RangeTo", timeline->range.end);
    }
  if (timeline->selected < layout->profile->n_slices)
    {
      const EmberSlice *slice = ember_profile_slice (layout->profile, timeline->selected);

      g_key_file_set_string (view, side, "Selected", ember_profile_name (layout->profile, slice->name));
      ember_saved_view_set_time (view, side, "SelectedAt", slice->start);
    }
  if (timeline->scroll > 0)
    g_key_file_set_value (view, side, "Scroll", ember_format_real (round (timeline->scroll * 100) / 100).text);
  if (layout->names_width > 0)
    g_key_file_set_value (view, side, "NamesWidth", ember_format_real (round (layout->names_width * 100) / 100).text);
  if (*layout->filter)
    g_key_file_set_string (view, side, "TrackFilter", layout->filter);
  put_lanes (view, side, layout);
  for (guint i = 0; timeline->bookmarks && i < timeline->bookmarks->len; i++)
    {
      const EmberBookmark *bookmark = &g_array_index (timeline->bookmarks, EmberBookmark, i);
      g_autofree char *group = g_strdup_printf ("%s Bookmark %u", side, i + 1);

      ember_saved_view_set_time (view, group, "From", bookmark->time.start);
      if (bookmark->time.end > bookmark->time.start)
        ember_saved_view_set_time (view, group, "To", bookmark->time.end);
      g_key_file_set_string (view, group, "Note", bookmark->note);
    }
}

/* Returns: (transfer full): the names of the groups such as "Profile Track 3" */
static GStrv
list_groups (GKeyFile *view, const char *side, const char *sort)
{
  g_auto (GStrv) groups = g_key_file_get_groups (view, NULL);
  g_autofree char *prefix = g_strdup_printf ("%s %s ", side, sort);
  g_autoptr (GStrvBuilder) found = g_strv_builder_new ();

  for (char **group = groups; *group; group++)
    if (g_str_has_prefix (*group, prefix))
      g_strv_builder_add (found, *group);
  return g_strv_builder_end (found);
}

/* Lanes that it does not name come last. */
static void
apply_order (GKeyFile *view, const char *group, EmberLane *parent)
{
  g_auto (GStrv) keys = g_key_file_get_string_list (view, group, "Order", NULL, NULL);
  GPtrArray *lanes = parent->children;
  guint placed = 0;

  for (char **key = keys; key && *key; key++)
    for (guint i = placed; i < lanes->len; i++)
      if (g_str_equal (((EmberLane *) lanes->pdata[i])->key, *key))
        {
          g_ptr_array_insert (lanes, (int) placed++, g_ptr_array_steal_index (lanes, i));
          break;
        }
}

static void
apply_lanes (GKeyFile *view, const char *side, EmberLayout *layout)
{
  g_autoptr (GPtrArray) all = ember_lane_list (layout->root);
  g_autoptr (GHashTable) by_key = g_hash_table_new (g_str_hash, g_str_equal);
  g_auto (GStrv) groups = list_groups (view, side, "Track");

  for (guint i = 0; i < all->len; i++)
    g_hash_table_insert (by_key, ((EmberLane *) all->pdata[i])->key, all->pdata[i]);
  apply_order (view, side, layout->root);
  for (char **group = groups; *group; group++)
    {
      g_autofree char *key = g_key_file_get_string (view, *group, "Name", NULL);
      EmberLane *lane = key ? g_hash_table_lookup (by_key, key) : NULL;
      if (!lane)
        continue;

      for (guint s = 0; s < G_N_ELEMENTS (switches); s++)
        if (g_key_file_has_key (view, *group, switches[s].key, NULL))
          G_STRUCT_MEMBER (gboolean, &lane->state, switches[s].offset) =
              g_key_file_get_boolean (view, *group, switches[s].key, NULL);
      if (g_key_file_has_key (view, *group, "Height", NULL))
        lane->state.scale = g_key_file_get_double (view, *group, "Height", NULL);
      apply_order (view, *group, lane);
    }
}

/* Returns: EMBER_ALL_TIME unless both are there, and some of it lies in @bounds */
static EmberRange
get_range (GKeyFile *view, const char *group, const char *from, const char *to, EmberRange bounds)
{
  EmberRange range = { ember_saved_view_get_time (view, group, from), ember_saved_view_get_time (view, group, to) };

  return range.start != EMBER_ABSENT && MAX (range.start, bounds.start) < MIN (range.end, bounds.end) ? range
                                                                                                      : EMBER_ALL_TIME;
}

/* In a rerun nothing starts at that very time, and then nothing is selected. */
static guint32
find_selected (GKeyFile *view, const char *side, const EmberProfile *profile)
{
  g_autofree char *name = g_key_file_get_string (view, side, "Selected", NULL);
  gint64 start = ember_saved_view_get_time (view, side, "SelectedAt");

  for (guint i = 0; name && start != EMBER_ABSENT && i < profile->n_tracks; i++)
    {
      const EmberTrack *track = profile->tracks[i];

      for (guint at = ember_track_first_after (track, start); at-- > 0 && track->slices[at].start == start;)
        if (g_str_equal (ember_profile_name (profile, track->slices[at].name), name))
          return track->first_id + at;
    }
  return EMBER_NONE;
}

void
ember_saved_view_apply (GKeyFile *view, const char *side, EmberTimeline *timeline, EmberRange bounds)
{
  EmberLayout *layout = timeline->layout;
  if (!g_key_file_has_group (view, side))
    return;

  g_autofree char *zoom = g_key_file_get_string (view, side, "Zoom", NULL),
                  *filter = g_key_file_get_string (view, side, "TrackFilter", NULL);
  EmberRange shown = get_range (view, side, "From", "To", bounds);
  timeline->viewport = g_strcmp0 (zoom, "whole") == 0 ? ember_viewport_fit (bounds, EMBER_RUN_MARGIN)
                       : ember_range_is_all (shown)   ? ember_first_viewport (layout->profile, bounds)
                                                      : ember_viewport_fit (shown, 0);
  timeline->range =
      layout->profile->n_slices > 0 ? get_range (view, side, "RangeFrom", "RangeTo", bounds) : EMBER_ALL_TIME;
  timeline->selected = find_selected (view, side, layout->profile);
  timeline->scroll = g_key_file_get_double (view, side, "Scroll", NULL);
  ember_layout_reset (layout);
  apply_lanes (view, side, layout);
  if (g_key_file_has_key (view, side, "NamesWidth", NULL))
    ember_layout_set_names_width (layout, g_key_file_get_double (view, side, "NamesWidth", NULL));
  layout->is_settled = TRUE;
  ember_layout_set_filter (layout, filter ? filter : "");
}

void
ember_saved_view_add_bookmarks (GKeyFile *view, const char *side, GArray *bookmarks)
{
  g_auto (GStrv) groups = list_groups (view, side, "Bookmark");

  for (char **group = groups; *group; group++)
    {
      g_autofree char *note = g_key_file_get_string (view, *group, "Note", NULL);
      /* A note whose time is damaged goes to the start. */
      gint64 start = ember_or_zero (ember_saved_view_get_time (view, *group, "From")),
             end = ember_saved_view_get_time (view, *group, "To");

      ember_bookmarks_add (bookmarks, (EmberRange){ start, MAX (start, end) }, note ? note : "");
    }
}
