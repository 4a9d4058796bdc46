#include "analysis/frames/ember-stutters.h"

#include "base/ember-array.h"
#include "base/ember-bisect.h"
#include "query/ember-fields.h"
#include "query/ember-grouper.h"

/* Of the stutter's own excess. Less than this does not explain it. */
#define LEAST_PART 0.1

typedef struct
{
  guint32 stutter, group, slice;
  gint64 self;
} Part;

typedef struct
{
  const EmberFrameSource *source;
  guint32 *stutter_of_frame;
  EmberGrouper *grouper;
  GArray *ordinary; /* by group: gint64, over all frames that are no stutter */
  GArray *parts;
} Tally;

static void
add_slice (const EmberItem *item, gpointer data)
{
  Tally *self = data;
  const EmberFrameSource *source = self->source;
  if (!item->slice || item->duration == EMBER_ABSENT || item->track->group->run != source->run)
    return;

  guint32 index = ember_bisect (source->frames, 0, source->n_frames, ember_frame_starts_by, item->start) - 1;
  /* What outlasts the next frame too, as a main loop does, belongs to no frame. */
  if (index == EMBER_NONE || item->start - source->frames[index].start >= source->frames[index].length
      || item->duration / 2 > source->frames[index].length)
    return;

  const Part part = { self->stutter_of_frame[index], ember_grouper_add (self->grouper, item, NULL), item->id,
                      item->self };
  g_array_set_size (self->ordinary, MAX (self->ordinary->len, part.group + 1));
  if (part.stutter != EMBER_NONE)
    g_array_append_val (self->parts, part);
  else
    g_array_index (self->ordinary, gint64, part.group) =
        ember_add (g_array_index (self->ordinary, gint64, part.group), part.self);
}

static int
compare_parts (gconstpointer one, gconstpointer other)
{
  const Part *a = one, *b = other;

  return a->stutter != b->stutter ? EMBER_COMPARE (a->stutter, b->stutter)
         : a->group != b->group   ? EMBER_COMPARE (a->group, b->group)
                                  : EMBER_COMPARE (b->self, a->self);
}

static void
offer_overrun (EmberStutter *stutter, EmberOverrun overrun)
{
  guint place = stutter->n_overruns;

  for (; place > 0
         && stutter->overruns[place - 1].self - stutter->overruns[place - 1].ordinary < overrun.self - overrun.ordinary;
       place--)
    if (place < EMBER_MAX_OVERRUNS)
      stutter->overruns[place] = stutter->overruns[place - 1];
  if (place < EMBER_MAX_OVERRUNS)
    stutter->overruns[place] = overrun;
  stutter->n_overruns = MIN (stutter->n_overruns + 1, EMBER_MAX_OVERRUNS);
}

static void
find_overruns (Tally *self, GArray *stutters, GCancellable *cancellable)
{
  const EmberFrameSource *source = self->source;
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (source->profile, &EMBER_FILTER_INIT);

  ember_matcher_foreach (matcher, add_slice, self, cancellable);
  g_array_sort (self->parts, compare_parts);

  const Part *parts = (const Part *) self->parts->data;
  for (guint first = 0, next = 0; first < self->parts->len; first = next)
    {
      EmberStutter *stutter = &g_array_index (stutters, EmberStutter, parts[first].stutter);
      EmberOverrun overrun = {
        ember_profile_short_name (source->profile, ember_profile_slice (source->profile, parts[first].slice)->name), 0,
        g_array_index (self->ordinary, gint64, parts[first].group) / (source->n_frames - stutters->len),
        parts[first].slice
      };

      for (; next < self->parts->len && parts[next].stutter == parts[first].stutter
             && parts[next].group == parts[first].group;
           next++)
        overrun.self = ember_add (overrun.self, parts[next].self);
      if ((double) (overrun.self - overrun.ordinary) / 1e6
          >= (source->frames[stutter->frame].ms - source->mean_ms) * LEAST_PART)
        offer_overrun (stutter, overrun);
    }
}

GArray *
ember_find_stutters (const EmberFrameSource *source, GCancellable *cancellable)
{
  const EmberField *const fields[] = { &ember_field_kind, &ember_field_short_name };
  GArray *stutters = g_array_new (FALSE, FALSE, sizeof (EmberStutter));
  g_autofree guint32 *stutter_of_frame = ember_ids_new (source->n_frames);

  for (guint i = 0; i < source->n_frames; i++)
    if (ember_frame_is_stutter (source, &source->frames[i]))
      {
        stutter_of_frame[i] = stutters->len;
        g_array_append_vals (stutters, &(EmberStutter){ i }, 1);
      }
  if (!source->track || stutters->len == 0 || stutters->len == source->n_frames)
    return stutters;

  g_autoptr (EmberGrouper) grouper = ember_grouper_new (source->profile, fields, G_N_ELEMENTS (fields), FALSE);
  g_autoptr (GArray) ordinary = g_array_new (FALSE, TRUE, sizeof (gint64));
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));
  find_overruns (&(Tally){ source, stutter_of_frame, grouper, ordinary, parts }, stutters, cancellable);
  return stutters;
}
