#include "analysis/ranks/ember-path-waits.h"

#include "analysis/ranks/ember-profile-ranks.h"
#include "analysis/ranks/ember-ranks-words.h"
#include "base/ember-array.h"
#include "base/ember-units.h"

#include <glib/gi18n.h>

enum
{
  /* Less communication than this part of the time is not worth a sentence. */
  SMALLEST_PART = 50
};

static int
compare_waits (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberPathWait *) b)->time, ((const EmberPathWait *) a)->time);
}

/* Returns: by slice id, the collective in which it waits */
static GHashTable *
index_collectives (const EmberRanks *job)
{
  GHashTable *by_slice = g_hash_table_new (NULL, NULL);

  for (const EmberCollective *self = job->collectives; self < job->collectives + job->n_collectives; self++)
    for (guint i = 0; self->last != EMBER_NONE && i < self->n_members; i++)
      g_hash_table_insert (by_slice, GUINT_TO_POINTER (ember_ranks_get_call (job, self->members[i])->slice),
                           (gpointer) self);
  return by_slice;
}

EmberPathWaits *
ember_path_waits_new (const EmberExplanation *explanation)
{
  const EmberProfile *profile = explanation->profile;
  const EmberRanks *job = explanation->parts[EMBER_PATH_COMMUNICATION] > 0 ? ember_get_ranks (profile) : NULL;
  if (!job)
    return NULL;

  EmberPathWaits self = { 0 };
  g_autoptr (GHashTable) by_slice = index_collectives (job);
  g_autofree gint64 *by_rank = g_new0 (gint64, job->n_ranks);
  g_autoptr (GArray) waits = g_array_new (FALSE, FALSE, sizeof (EmberPathWait));
  guint count;
  const EmberSegment *segments = ember_path_get_segments (profile, explanation->window, &count);

  for (guint i = 0; i < count; i++)
    {
      const EmberCollective *collective = g_hash_table_lookup (by_slice, GUINT_TO_POINTER (segments[i].slice));
      gint64 start = MAX (segments[i].time.start, explanation->window.start);
      gint64 end = MIN (segments[i].time.end, explanation->window.end);
      if (segments[i].cause->part != EMBER_PATH_COMMUNICATION)
        continue;
      if (!collective)
        {
          self.unmatched += end - start;
          continue;
        }

      /* A call waits first, and transfers at its end. */
      gint64 arrival = ember_slice_end (ember_profile_slice (profile, segments[i].slice)) - collective->transfer;
      by_rank[collective->members[collective->last].rank] += CLAMP (arrival, start, end) - start;
      self.transfer += end - CLAMP (arrival, start, end);
    }
  for (guint i = 0; i < job->n_ranks; i++)
    if (by_rank[i] > 0)
      g_array_append_vals (waits, &(EmberPathWait){ job->ranks[i].number, by_rank[i] }, 1);
  g_array_sort (waits, compare_waits);
  self.n_waits = waits->len;
  self.waits = ember_array_steal (waits);
  return g_memdup2 (&self, sizeof self);
}

void
ember_path_waits_free (EmberPathWaits *self)
{
  g_free (self->waits);
  g_free (self);
}

static void
append_split (const EmberPathWaits *self, gint64 whole, GString *out)
{
  gint64 others = whole - self->transfer - self->unmatched - (self->n_waits > 0 ? self->waits->time : 0);

  g_string_append_printf (out, _ ("Of %s of communication on the path, %s is transfer"), ember_format_time (whole).text,
                          ember_format_time (self->transfer).text);
  if (self->n_waits > 0)
    g_string_append_printf (out, _ (", %s is waiting for rank %ld"), ember_format_time (self->waits->time).text,
                            (long) self->waits->rank);
  if (others > 0)
    g_string_append_printf (out, _ (", %s is waiting for other ranks"), ember_format_time (others).text);
  if (self->unmatched > 0)
    g_string_append_printf (out, _ (", %s cannot be split"), ember_format_time (self->unmatched).text);
  g_string_append_c (out, '.');
}

char *
ember_explanation_describe_waits (const EmberExplanation *explanation)
{
  const EmberRanks *job = explanation->n_rows > 0 ? ember_get_ranks (explanation->profile) : NULL;
  gint64 whole = explanation->parts[EMBER_PATH_COMMUNICATION];
  if (!job)
    return NULL;

  g_autoptr (EmberPathWaits) self =
      whole > ember_explanation_get_length (explanation) / SMALLEST_PART ? ember_path_waits_new (explanation) : NULL;
  g_autofree char *straggler = job->straggler != EMBER_NONE ? ember_ranks_describe (job) : NULL;
  GString *out = g_string_new (NULL);

  if (self && self->unmatched < whole)
    append_split (self, whole, out);
  if (straggler)
    g_string_append_printf (out, "%s%s", out->len > 0 ? " " : "", straggler);
  return g_string_free (out, out->len == 0);
}
