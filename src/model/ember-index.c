#include "model/ember-index.h"

#include "base/ember-bisect.h"

#include <math.h>

enum
{
  MIN_REDUCTION = 3,    /* a level is kept if it is this many times smaller than the one below */
  MIN_LEVEL_SIZE = 256, /* below this, a walk over the level is cheap already */
  LOOK_AHEAD = 24,      /* slices fetched before their turn */
  MAX_WALK = 16,        /* blocks looked at in one bucket before the rest is jumped */
  FAN_OUT = 16,         /* points under one node of a counter's tree */
};

typedef struct
{
  guint shift, n_blocks;
  EmberBlock *blocks;
} Level;

typedef struct
{
  guint32 *members;          /* indices on the track; slices on one row do not overlap */
  const EmberSlice **picked; /* in an index of picks: each member's slice */
  guint n_members, n_levels;
  Level *levels; /* fine to coarse */
} Row;

struct _EmberIndex
{
  Row *rows;
  guint n_rows;
  guint32 *members;
  const EmberSlice **picked;
  GPtrArray *extremes; /* a counter's tree, an array of EmberExtremes for each height */
};

/* A level, or the row's own slices seen as the finest level. */
typedef struct
{
  const EmberBlock *blocks;
  const EmberSlice *slices;
  const guint32 *members;
  const EmberSlice **picked;
  guint count;
} Source;

static inline const EmberSlice *
slice_at (const Source *source, guint at)
{
  return source->picked ? source->picked[at] : &source->slices[source->members[at]];
}

static inline Source
slices_of (const EmberTrack *track, const Row *row)
{
  return (Source){ .slices = track->slices, .members = row->members, .picked = row->picked, .count = row->n_members };
}

static inline EmberBlock
block_at (const Source *source, guint at)
{
  if (source->blocks)
    return source->blocks[at];
  g_assert (source->members);

  const EmberSlice *slice = slice_at (source, at);
  return (EmberBlock){ slice->start,
                       ember_slice_end (slice),
                       (float) slice->duration,
                       1,
                       source->members[at],
                       slice->name,
                       slice->kind,
                       (slice->flags & EMBER_FLAG_COMMUNICATION) != 0 };
}

/* A row's slices lie far apart on their track. Unless this is inlined first, GCC drops it as having no effect. */
static inline __attribute__ ((always_inline)) void
look_ahead (const Source *source, guint at)
{
  if (source->blocks || at + LOOK_AHEAD >= source->count)
    return;

  /* Most slices span two cache lines. */
  const EmberSlice *slice = slice_at (source, at + LOOK_AHEAD);
  __builtin_prefetch (&slice->start);
  __builtin_prefetch (&slice->kind);
}

static Source
source_for (const EmberTrack *track, const Row *row, guint shift)
{
  for (guint i = row->n_levels; i-- > 0;)
    if (row->levels[i].shift <= shift)
      return (Source){ .blocks = row->levels[i].blocks, .count = row->levels[i].n_blocks };
  return slices_of (track, row);
}

static inline gboolean
starts_before (const void *source, guint index, gint64 time)
{
  return block_at (source, index).start < time;
}

static guint
first_starting_from (const Source *source, guint low, gint64 time)
{
  return ember_bisect (source, low, source->count, starts_before, time);
}

/* Times in the background may be negative, which must not be shifted left. */
static inline gint64
round_down (gint64 time, guint shift)
{
  return (gint64) ((guint64) time >> shift << shift);
}

static inline gboolean
joins (const EmberBlock *run, const EmberBlock *next, guint shift)
{
  return (run->start ^ next->start) >> shift == 0 && (next->count > 1 || (next->end - next->start) >> shift == 0);
}

/* Merges the run of blocks that starts at *@at, and moves *@at past it. */
static inline __attribute__ ((always_inline)) EmberBlock
merge_run (const Source *source, guint *at, guint shift, guint max_walk)
{
  guint leader = (*at)++; /* where the slices are longest on average */
  EmberBlock run = block_at (source, leader);
  float longest = run.busy / (float) run.count;

  for (guint walked = 1; *at < source->count; walked++, ++*at)
    {
      EmberBlock next = block_at (source, *at);

      look_ahead (source, *at);
      if (!joins (&run, &next, shift))
        break;

      if (G_UNLIKELY (walked == max_walk))
        {
          /* A burst far denser than the rest of its row: take it to be as busy as its beginning. */
          guint last = first_starting_from (source, *at, round_down (run.start, shift) + ((gint64) 1 << shift)) - 1;
          gint64 resume = block_at (source, last).start;

          run.busy *= (float) (resume - run.start + 1) / (float) (next.start - run.start + 1);
          run.count += last - *at;
          run.end = resume;
          *at = last;
          next = block_at (source, last);
          if (!joins (&run, &next, shift))
            break;
        }

      float mean = next.busy / (float) next.count;
      leader = mean > longest ? *at : leader;
      longest = MAX (mean, longest);
      run.end = next.end;
      run.busy += next.busy;
      run.count += next.count;
    }

  EmberBlock merged = block_at (source, leader);
  merged.start = run.start;
  merged.end = run.end;
  merged.busy = run.busy;
  merged.count = run.count;
  return merged;
}

static void
build_levels (const EmberTrack *track, Row *row)
{
  guint joined_at[65] = { 0 }; /* how many neighbours first share a block at each shift */
  guint size = row->n_members, kept = size;
  const Source slices = slices_of (track, row);

  for (guint i = 1; i < row->n_members; i++)
    {
      const EmberSlice *slice = slice_at (&slices, i);
      guint64 apart = (guint64) ((slice->start ^ slice_at (&slices, i - 1)->start) | slice->duration);

      look_ahead (&slices, i);
      joined_at[apart ? 64 - __builtin_clzll (apart) : 0]++;
    }
  for (guint shift = 0; shift < 62 && kept > MIN_LEVEL_SIZE; shift++)
    {
      size -= joined_at[shift];
      if (size * (guint64) MIN_REDUCTION > kept)
        continue;

      Source finer = source_for (track, row, shift);
      Level level = { shift, 0, g_new (EmberBlock, size) };
      for (guint at = 0; at < finer.count;)
        level.blocks[level.n_blocks++] = merge_run (&finer, &at, shift, G_MAXUINT);
      row->levels = g_renew (Level, row->levels, row->n_levels + 1);
      row->levels[row->n_levels++] = level;
      kept = size;
    }
}

static void
index_slices (EmberIndex *self, const EmberTrack *track)
{
  guint32 *next = self->members = g_new (guint32, track->n_slices);

  self->n_rows = track->n_rows;
  self->rows = g_new0 (Row, self->n_rows);
  for (guint i = 0; i < track->n_slices; i++)
    self->rows[track->slices[i].row].n_members++;
  for (Row *row = self->rows; row < self->rows + self->n_rows; row++)
    {
      row->members = next;
      next += row->n_members;
      row->n_members = 0;
    }
  for (guint i = 0; i < track->n_slices; i++)
    {
      Row *row = &self->rows[track->slices[i].row];

      row->members[row->n_members++] = i;
    }
  for (guint i = 0; i < self->n_rows; i++)
    if (self->rows[i].n_members > MIN_LEVEL_SIZE)
      build_levels (track, &self->rows[i]);
}

static void
widen (EmberExtremes *extremes, const EmberTrack *track, const EmberIndex *index, guint height, guint at)
{
  double value = height == 0 ? g_array_index (track->points, EmberPoint, at).value : 0;
  EmberExtremes node =
      height == 0 ? (EmberExtremes){ value, value } : ((EmberExtremes *) index->extremes->pdata[height - 1])[at];

  extremes->min = MIN (extremes->min, node.min);
  extremes->max = MAX (extremes->max, node.max);
}

static void
index_points (EmberIndex *self, const EmberTrack *track)
{
  self->extremes = g_ptr_array_new_with_free_func (g_free);
  for (guint count = track->points->len / FAN_OUT; count > 0; count /= FAN_OUT)
    {
      EmberExtremes *nodes = g_new (EmberExtremes, count);

      for (guint i = 0; i < count; i++)
        {
          nodes[i] = (EmberExtremes){ INFINITY, -INFINITY };
          for (guint child = i * FAN_OUT; child < (i + 1) * FAN_OUT; child++)
            widen (&nodes[i], track, self, self->extremes->len, child);
        }
      g_ptr_array_add (self->extremes, nodes);
    }
}

const EmberIndex *
ember_track_get_index (const EmberTrack *track)
{
  EmberIndex *known = __atomic_load_n (&track->index, __ATOMIC_ACQUIRE);
  if (G_LIKELY (known))
    return known;

  EmberIndex *made = g_new0 (EmberIndex, 1);
  if (track->points)
    index_points (made, track);
  else
    index_slices (made, track);
  if (__atomic_compare_exchange_n (&((EmberTrack *) track)->index, &known, made, FALSE, __ATOMIC_ACQ_REL,
                                   __ATOMIC_ACQUIRE))
    return made;
  /* Another thread was quicker. */
  ember_index_free (made);
  return known;
}

EmberIndex *
ember_index_new_for_picks (const EmberPick *picks, guint count, guint n_rows)
{
  EmberIndex *self = g_new (EmberIndex, 1);
  guint used = 0;

  *self = (EmberIndex){ g_new0 (Row, n_rows), n_rows, g_new (guint32, count), g_new (const EmberSlice *, count) };
  for (guint i = 0; i < count; i++)
    self->rows[picks[i].row].n_members++;
  for (Row *row = self->rows; row < self->rows + n_rows; row++)
    {
      guint size = row->n_members;

      *row = (Row){ self->members + used, self->picked + used };
      used += size;
    }
  for (guint i = 0; i < count; i++)
    {
      Row *row = &self->rows[picks[i].row];

      row->picked[row->n_members] = picks[i].slice;
      row->members[row->n_members++] = picks[i].id;
    }
  for (guint i = 0; i < n_rows; i++)
    if (self->rows[i].n_members > MIN_LEVEL_SIZE)
      build_levels (&(EmberTrack){ NULL }, &self->rows[i]);
  return self;
}

void
ember_index_free (EmberIndex *self)
{
  for (guint i = 0; i < self->n_rows; i++)
    {
      for (guint level = 0; level < self->rows[i].n_levels; level++)
        g_free (self->rows[i].levels[level].blocks);
      g_free (self->rows[i].levels);
    }
  g_clear_pointer (&self->extremes, g_ptr_array_unref);
  g_free (self->rows);
  g_free (self->members);
  g_free (self->picked);
  g_free (self);
}

void
ember_track_get_blocks (const EmberTrack *track, guint row, EmberRange range, guint shift, GArray *blocks)
{
  Source source = source_for (track, &ember_track_get_index (track)->rows[row], shift);
  guint at = first_starting_from (&source, 0, round_down (range.start, shift));

  g_array_set_size (blocks, 0);
  if (at > 0 && block_at (&source, at - 1).end >= range.start)
    at--;
  while (at < source.count)
    {
      EmberBlock run = merge_run (&source, &at, shift, MAX_WALK);

      if (run.start > range.end)
        break;
      g_array_append_val (blocks, run);
    }
}

guint32
ember_track_find_near (const EmberTrack *track, guint row, gint64 time, gint64 slack)
{
  Source source = slices_of (track, &ember_track_get_index (track)->rows[row]);
  guint after = first_starting_from (&source, 0, time + 1);
  gint64 left = after > 0 ? time - block_at (&source, after - 1).end : G_MAXINT64;
  gint64 right = after < source.count ? block_at (&source, after).start - time : G_MAXINT64;

  return MIN (left, right) > slack ? EMBER_NONE : source.members[left <= right ? after - 1 : after];
}

/* Returns: the row that holds a pick, or NULL. @at is its place there. */
static const Row *
find_pick (const EmberTrack *track, const EmberSlice *slice, guint32 id, guint *at)
{
  for (const Row *row = track->index->rows; row < track->index->rows + track->n_rows; row++)
    for (*at = first_starting_from ((Source[]){ slices_of (track, row) }, 0, slice->start);
         *at < row->n_members && row->picked[*at]->start == slice->start; ++*at)
      if (row->members[*at] == id)
        return row;
  return NULL;
}

guint32
ember_track_find_picked_row (const EmberTrack *track, const EmberSlice *slice, guint32 id)
{
  guint at = 0;
  const Row *row = find_pick (track, slice, id, &at);

  return row ? (guint32) (row - track->index->rows) : EMBER_NONE;
}

guint32
ember_track_find_picked_neighbour (const EmberTrack *track, const EmberSlice *slice, guint32 id, int direction)
{
  guint at = 0;
  const Row *row = find_pick (track, slice, id, &at);

  return row && at + (guint) direction < row->n_members ? row->members[at + (guint) direction] : EMBER_NONE;
}

static int
compare_members (const void *a, const void *b)
{
  return EMBER_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

guint32
ember_track_find_neighbour (const EmberTrack *track, guint32 index, int direction)
{
  const Row *row = &ember_track_get_index (track)->rows[track->slices[index].row];
  const guint32 *member = bsearch (&index, row->members, row->n_members, sizeof index, compare_members);
  gssize at = member - row->members + direction;

  return at >= 0 && at < row->n_members ? row->members[at] : EMBER_NONE;
}

static inline gboolean
is_taken_by (const void *points, guint index, gint64 time)
{
  return ((const EmberPoint *) points)[index].time <= time;
}

guint
ember_points_first_after (const GArray *points, gint64 time)
{
  return ember_bisect (points->data, 0, points->len, is_taken_by, time);
}

EmberExtremes
ember_track_get_extremes (const EmberTrack *track, guint first, guint end)
{
  const EmberIndex *index = ember_track_get_index (track);
  EmberExtremes extremes = { INFINITY, -INFINITY };

  for (guint height = 0; first < end; height++, first /= FAN_OUT, end /= FAN_OUT)
    {
      while (first < end && first % FAN_OUT)
        widen (&extremes, track, index, height, first++);
      while (first < end && end % FAN_OUT)
        widen (&extremes, track, index, height, --end);
    }
  return extremes;
}
