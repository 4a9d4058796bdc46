/* Orders one track's slices and stacks them into rows. */
#include "base/ember-sort.h"
#include "model/ember-builder-private.h"

/* Later lanes are kept in a heap by when they are free, so that slices that all overlap do not cost quadratic time. */
enum
{
  SEARCHED_LANES = 12
};

/* A stack of nested slices. Its members are found through their parents. */
typedef struct
{
  guint32 top;
  guint height, first_row;
  gint64 free_at;
} Lane;

typedef struct
{
  EmberTrack *track;
  GArray *lanes;
  GArray *late_lanes; /* numbers of the lanes beyond the searched ones; the first is free soonest */
  GHashTable *family_lanes;
  guint32 *lane_of, *families;
  GArray *row_ends; /* of the first lane, once a slice has given way there: when each row is free */
} Nesting;

static inline Lane *
lane_at (const Nesting *self, guint number)
{
  return &g_array_index (self->lanes, Lane, number);
}

/* Closes what has ended. Returns: whether the slice at @index can go on top of what is left */
static inline gboolean
fits (Nesting *self, Lane *lane, guint32 index)
{
  const EmberSlice *slices = self->track->slices, *slice = &slices[index];

  while (lane->top != EMBER_NONE && ember_slice_end (&slices[lane->top]) <= slice->start)
    lane->top = slices[lane->top].parent;
  if (lane->top == EMBER_NONE)
    return TRUE;

  const EmberSlice *top = &slices[lane->top];
  return ember_slice_end (slice) <= ember_slice_end (top) && !ember_kind_is_gpu_work (slice->kind)
         && !ember_kind_is_gpu_work (top->kind)
         && (!self->families || self->families[lane->top] == self->families[index]);
}

static gint64
free_at (const Nesting *self, guint heap_place)
{
  return lane_at (self, g_array_index (self->late_lanes, guint, heap_place))->free_at;
}

/* Puts lane @number into the heap, whose @hole is empty. */
static void
settle_lane (Nesting *self, guint number, guint hole)
{
  guint *heap = (guint *) self->late_lanes->data, size = self->late_lanes->len;
  gint64 time = lane_at (self, number)->free_at;

  for (; hole > 0 && free_at (self, (hole - 1) / 2) > time; hole = (hole - 1) / 2)
    heap[hole] = heap[(hole - 1) / 2];
  for (guint child; (child = hole * 2 + 1) < size; hole = child)
    {
      child += child + 1 < size && free_at (self, child + 1) < free_at (self, child);
      if (free_at (self, child) >= time)
        break;
      heap[hole] = heap[child];
    }
  heap[hole] = number;
}

/* Returns: the outermost open slice of @lane that @slice does not lie inside, if all such can give way to it */
static guint32
find_straddled (const Nesting *self, const Lane *lane, const EmberSlice *slice)
{
  const EmberSlice *slices = self->track->slices;
  guint32 outermost = EMBER_NONE;

  for (guint32 at = lane->top; at != EMBER_NONE && ember_slice_end (&slices[at]) < ember_slice_end (slice);
       at = slices[at].parent)
    {
      if (!((slices[at].flags | slice->flags) & EMBER_FLAG_PYTHON))
        return EMBER_NONE;
      outermost = at;
    }
  return outermost;
}

static void
occupy_row (Nesting *self, const EmberSlice *slice)
{
  if (slice->row >= self->row_ends->len)
    g_array_set_size (self->row_ends, slice->row + 1);
  g_array_index (self->row_ends, gint64, slice->row) = ember_slice_end (slice);
}

/* A range that Python opens begins inside one call, __enter__, and ends inside another, __exit__, so ranges and frames
 * form no tree. Whichever began first gives way: it keeps its duration, and loses the overlap from its self time. */
static void
give_way (Nesting *self, guint32 index)
{
  EmberSlice *slices = self->track->slices;
  Lane *lane = lane_at (self, 0);
  guint32 outermost = fits (self, lane, index) ? EMBER_NONE : find_straddled (self, lane, &slices[index]);
  gint64 covered_until = slices[index].start;

  if (outermost == EMBER_NONE)
    return;
  for (guint32 at = lane->top; at != EMBER_NONE; at = slices[at].parent)
    occupy_row (self, &slices[at]);
  for (; lane->top != slices[outermost].parent; lane->top = slices[lane->top].parent)
    {
      EmberSlice *open = &slices[lane->top];

      open->self -= ember_slice_has_duration (open) ? ember_slice_end (open) - covered_until : 0;
      covered_until = ember_slice_end (open);
    }
  if (lane->top != EMBER_NONE && ember_slice_has_duration (&slices[lane->top]))
    slices[lane->top].self += covered_until - slices[index].start;
}

/* Returns: the first row under its parent's that no slice which gave way still covers */
static inline guint32
choose_row (const Nesting *self, guint number, const EmberSlice *slice)
{
  guint32 row = slice->parent == EMBER_NONE ? 0 : self->track->slices[slice->parent].row + 1;

  while (number == 0 && row < self->row_ends->len && g_array_index (self->row_ends, gint64, row) > slice->start)
    row++;
  return row;
}

static guint
choose_lane (Nesting *self, guint32 index)
{
  const EmberSlice *slice = &self->track->slices[index];
  guint number =
      self->families
          ? GPOINTER_TO_UINT (g_hash_table_lookup (self->family_lanes, GUINT_TO_POINTER (self->families[index])))
          : 0;

  if (number > 0 && fits (self, lane_at (self, number), index) && lane_at (self, number)->top != EMBER_NONE)
    return number;
  for (number = 0; number < MIN (self->lanes->len, SEARCHED_LANES); number++)
    if (fits (self, lane_at (self, number), index))
      return number;

  gboolean reuses = self->late_lanes->len > 0 && free_at (self, 0) <= slice->start;
  number = reuses ? g_array_index (self->late_lanes, guint, 0) : self->lanes->len;
  if (!reuses)
    g_array_set_size (self->lanes, number + 1);
  if (!reuses && number >= SEARCHED_LANES)
    g_array_append_val (self->late_lanes, number);
  *lane_at (self, number) = (Lane){ EMBER_NONE, lane_at (self, number)->height, 0, ember_slice_end (slice) };
  if (number >= SEARCHED_LANES)
    settle_lane (self, number, reuses ? 0 : self->late_lanes->len - 1);
  return number;
}

static void
place (Nesting *self, guint32 index)
{
  EmberSlice *slice = &self->track->slices[index];

  if (self->families)
    self->families[index] = slice->family;
  slice->self = ember_slice_has_duration (slice) ? slice->duration : 0;
  if (ember_kind_is_instant (slice->kind))
    {
      Lane *first = self->lanes->len ? lane_at (self, 0) : NULL;

      slice->parent = first && fits (self, first, index) ? first->top : EMBER_NONE;
      return;
    }

  if ((self->track->flags & EMBER_FLAG_PYTHON) && !self->families && self->lanes->len > 0)
    give_way (self, index);

  guint number = self->lane_of[index] = choose_lane (self, index);
  Lane *lane = lane_at (self, number);
  if (self->families)
    g_hash_table_insert (self->family_lanes, GUINT_TO_POINTER (slice->family), GUINT_TO_POINTER (number));
  slice->parent = lane->top;
  slice->row = choose_row (self, number, slice);
  if (lane->top != EMBER_NONE && ember_slice_has_duration (&self->track->slices[lane->top]))
    self->track->slices[lane->top].self -= slice->self;
  lane->top = index;
  lane->height = MAX (lane->height, slice->row + 1);
}

/* A stream's kernels may overlap, and so may calls that return before their work is done. A collective's range begins
 * inside the operator that starts it, and lasts until it completes. */
static gboolean
should_nest (const EmberSlice *slice)
{
  return (slice->kind == EMBER_KIND_OP || slice->kind == EMBER_KIND_RANGE) && ember_slice_has_duration (slice)
         && !(slice->flags & EMBER_FLAG_COMMUNICATION);
}

/* Lays the lanes one under the other, and the marks on a row under them. Returns: the slices on spare lanes */
static guint
assign_rows (Nesting *self)
{
  EmberTrack *track = self->track;
  gboolean has_marks = (track->kinds & EMBER_KINDS_INSTANT) != 0;
  guint spare = 0;

  for (guint i = 0; i < self->lanes->len; i++)
    {
      lane_at (self, i)->first_row = track->n_rows;
      track->n_rows += lane_at (self, i)->height;
    }
  for (guint i = 0; (has_marks || self->lanes->len > 1) && i < track->n_slices; i++)
    {
      EmberSlice *slice = &track->slices[i];

      if (ember_kind_is_instant (slice->kind))
        slice->row = track->n_rows;
      else
        {
          slice->row += lane_at (self, self->lane_of[i])->first_row;
          spare += self->lane_of[i] > 0 && slice->parent == EMBER_NONE && should_nest (slice);
        }
    }
  track->n_rows += has_marks;
  return spare;
}

guint
ember_track_nest (EmberTrack *track)
{
  gboolean is_async =
      track->role == EMBER_TRACK_ASYNC || track->role == EMBER_TRACK_WAITS || track->role == EMBER_TRACK_PAGING;
  g_autoptr (GArray) lanes = g_array_new (FALSE, TRUE, sizeof (Lane));
  g_autoptr (GArray) late_lanes = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GHashTable) family_lanes = g_hash_table_new (NULL, NULL);
  g_autofree guint32 *lane_of = g_new (guint32, track->n_slices);
  g_autofree guint32 *families = is_async ? g_new (guint32, track->n_slices) : NULL;
  g_autoptr (GArray) row_ends = g_array_new (FALSE, TRUE, sizeof (gint64));
  Nesting self = { track, lanes, late_lanes, family_lanes, lane_of, families, row_ends };

  ember_sort (track->slices, track->n_slices, sizeof (EmberSlice), ember_slice_comes_before);
  for (guint i = 0; i < track->n_slices; i++)
    {
      /* Waits and page faults overlap by chance: none holds another. */
      if (is_async && track->role != EMBER_TRACK_ASYNC)
        track->slices[i].family = i;
      place (&self, i);
    }

  guint spare = assign_rows (&self);
  return track->role == EMBER_TRACK_THREAD ? spare : 0;
}
