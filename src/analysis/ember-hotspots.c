#include "analysis/ember-hotspots.h"

#include "analysis/ember-frames.h"
#include "analysis/path/ember-waiting.h"
#include "base/ember-array.h"
#include "query/ember-grouper.h"
#include "query/ember-nesting.h"

/* The least inclusive shares of the first two priorities. */
#define P1_SHARE 0.2
#define P2_SHARE 0.05

static int
compare_spots (gconstpointer one, gconstpointer other)
{
  return EMBER_COMPARE (((const EmberHotspot *) other)->weight, ((const EmberHotspot *) one)->weight);
}

static gint64
count_blocked_frames (const EmberRow *row)
{
  if (row->max == EMBER_ABSENT || ember_item_is_record (&row->first))
    return EMBER_ABSENT;
  return row->max / EMBER_SECOND * EMBER_SMOOTH_FPS + row->max % EMBER_SECOND * EMBER_SMOOTH_FPS / EMBER_SECOND;
}

typedef struct
{
  const EmberWaiting *waiting;
  EmberGrouper *grouper;
  gint64 *by_row;
  guint n_rows;
} Waits;

static void
add_waiting (const EmberItem *item, gpointer data)
{
  const Waits *self = data;
  gint64 time = item->slice ? MIN (ember_waiting_of_slice (self->waiting, item->slice), item->self)
                            : ember_waiting_of_total (self->waiting, item->total);
  guint32 row = time > 0 ? ember_grouper_add (self->grouper, item, NULL) : EMBER_NONE;

  if (row < self->n_rows)
    self->by_row[row] = ember_add (self->by_row[row], time);
}

/* Those who ask for the waits alone get them. Returns: (transfer full): the waiting in each row */
static gint64 *
sum_waiting (const EmberSummary *summary, GCancellable *cancellable)
{
  const EmberQuery *query = &summary->query;
  gint64 *by_row = g_new0 (gint64, summary->n_rows + 1);
  if (query->filter.kinds == EMBER_KINDS (EMBER_KIND_WAIT) || !(query->filter.kinds & ~EMBER_KINDS_GPU_WORK))
    return by_row;

  g_autoptr (EmberMatcher) matcher = ember_matcher_new (summary->profile, &query->filter);
  g_autoptr (EmberGrouper) grouper =
      ember_grouper_new (summary->profile, query->group_by, query->n_group_by, query->filter.mangled);
  for (guint i = 0; i < summary->n_rows; i++)
    ember_grouper_add (grouper, &summary->rows[i].first, NULL);
  ember_matcher_foreach (matcher, add_waiting,
                         &(Waits){ ember_get_waiting (summary->profile), grouper, by_row, summary->n_rows },
                         cancellable);
  return by_row;
}

EmberQuery
ember_hotspots_default_query (const EmberProfile *profile)
{
  if (ember_profile_get_schema (profile))
    return (EmberQuery){ EMBER_FILTER_INIT, { profile->schema->owner }, 1, &ember_field_self };
  return ember_query_default (profile);
}

static EmberSummary *
summarize_all (const EmberProfile *profile, const EmberQuery *query, GCancellable *cancellable)
{
  EmberQuery whole = *query;

  whole.limit = 0;
  whole.reverse = FALSE;
  whole.sort_by = &ember_field_self;
  return ember_summarize (profile, &whole, cancellable);
}

/* Takes @summary, and empties @spots. */
static EmberHotspots *
wrap (EmberSummary *summary, GArray *spots, double work, gboolean is_inclusive)
{
  EmberHotspots *self = g_atomic_rc_box_new (EmberHotspots);

  *self = (EmberHotspots){ summary, NULL, spots->len, work, is_inclusive };
  self->spots = ember_array_steal (spots);
  return self;
}

EmberHotspots *
ember_hotspots_new (const EmberProfile *profile, const EmberQuery *query, GCancellable *cancellable)
{
  EmberSummary *summary = summarize_all (profile, query, cancellable);
  if (!summary)
    return NULL;

  g_autofree gint64 *waiting = sum_waiting (summary, cancellable);
  g_autoptr (GArray) spots = g_array_new (FALSE, FALSE, sizeof (EmberHotspot));
  double all = 0, before = 0;
  for (guint i = 0; i < summary->n_rows; i++)
    {
      const EmberRow *row = &summary->rows[i];
      const EmberHotspot spot = { row, .bound = ember_row_get_bound (row), .blocked_frames = count_blocked_frames (row),
                                  .weight = ember_or_zero (row->weight) - waiting[i],
                                  .waiting = waiting[i] > 0 ? waiting[i] : EMBER_ABSENT };

      if (spot.weight <= 0)
        continue;
      all += (double) spot.weight;
      g_array_append_val (spots, spot);
    }
  g_array_sort (spots, compare_spots);
  for (guint i = 0; i < spots->len; i++)
    {
      EmberHotspot *spot = &g_array_index (spots, EmberHotspot, i);

      spot->priority = before * 2 < all ? 1 : before * 5 < all * 4 ? 2 : 3;
      before += (double) spot->weight;
      spot->share = (double) spot->weight / all;
      spot->cumulative = before / all;
    }
  return wrap (summary, spots, all, FALSE);
}

typedef struct
{
  const EmberProfile *profile;
  EmberGrouper *grouper;
  EmberNesting *in_row, *in_any;
  gint64 *by_row;
  guint n_rows;
  const EmberTrack *track;
  double on_track, whole; /* threads run side by side, so the whole is the busiest one, or the largest row */
} Totals;

static void
add_total (const EmberItem *item, gpointer data)
{
  Totals *self = data;
  gint64 cost = ember_profile_has_samples (self->profile) ? item->total->samples : item->duration;
  guint32 row = cost > 0 ? ember_grouper_add (self->grouper, item, NULL) : EMBER_NONE;

  if (row >= self->n_rows)
    return;
  if (ember_nesting_enter (self->in_row, item, row))
    self->by_row[row] = ember_add (self->by_row[row], cost);
  if (item->track != self->track)
    self->on_track = 0;
  self->track = item->track;
  if (ember_nesting_enter (self->in_any, item, 0))
    self->on_track += (double) cost;
  self->whole = fmax (self->whole, fmax (self->on_track, (double) self->by_row[row]));
}

EmberHotspots *
ember_hotspots_new_inclusive (const EmberProfile *profile, const EmberQuery *query, GCancellable *cancellable)
{
  EmberSummary *summary = summarize_all (profile, query, cancellable);
  if (!summary)
    return NULL;

  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, &query->filter);
  g_autoptr (EmberGrouper) grouper =
      ember_grouper_new (profile, query->group_by, query->n_group_by, query->filter.mangled);
  g_autoptr (EmberNesting) in_row = ember_nesting_new (profile);
  g_autoptr (EmberNesting) in_any = ember_nesting_new (profile);
  g_autoptr (GArray) spots = g_array_new (FALSE, FALSE, sizeof (EmberHotspot));
  g_autofree gint64 *by_row = g_new0 (gint64, summary->n_rows + 1), *waiting = sum_waiting (summary, cancellable);
  Totals totals = { profile, grouper, in_row, in_any, by_row, summary->n_rows };

  for (guint i = 0; i < summary->n_rows; i++)
    ember_grouper_add (grouper, &summary->rows[i].first, NULL);
  ember_matcher_foreach (matcher, add_total, &totals, cancellable);
  for (guint i = 0; i < summary->n_rows; i++)
    {
      const EmberRow *row = &summary->rows[i];
      double share = (double) by_row[i] / totals.whole;
      const EmberHotspot spot = { row,
                                  share,
                                  NAN,
                                  ember_row_get_bound (row),
                                  count_blocked_frames (row),
                                  share >= P1_SHARE   ? 1
                                  : share >= P2_SHARE ? 2
                                                      : 3,
                                  by_row[i],
                                  waiting[i] > 0 ? waiting[i] : EMBER_ABSENT };

      if (by_row[i] > waiting[i])
        g_array_append_val (spots, spot);
    }
  g_array_sort (spots, compare_spots);
  return wrap (summary, spots, totals.whole, TRUE);
}

static void
clear_hotspots (gpointer data)
{
  EmberHotspots *self = data;

  ember_summary_unref (self->summary);
  g_free (self->spots);
}

void
ember_hotspots_unref (EmberHotspots *self)
{
  g_atomic_rc_box_release_full (self, clear_hotspots);
}

char *
ember_hotspot_describe (const EmberSummary *summary, const EmberRow *row)
{
  g_autofree char *name = ember_summary_describe (summary, row);
  const EmberSchema *schema = summary->profile->schema;
  if (!schema)
    return g_steal_pointer (&name);

  EmberValue owner = ember_summary_get (summary, row, schema->owner),
             type = ember_summary_get (summary, row, schema->type),
             label = ember_summary_get (summary, row, schema->label);
  if (label.type != EMBER_VALUE_TEXT || owner.type != EMBER_VALUE_TEXT || type.type != EMBER_VALUE_TEXT
      || !g_str_equal (name, label.text))
    return g_steal_pointer (&name);
  return g_strdup_printf ("%s › %s (%s)", owner.text, type.text, name);
}
