/* Cuts a thread's time into stretches, each named by the outermost slice that is particular to it. A slice is not
 * particular if it holds the steps, or if slices of its name wrap nearly all that the thread does. */
#include "analysis/path/ember-naming.h"
#include "base/ember-bisect.h"
#include "query/relations/ember-handover.h"
#include "query/relations/ember-relations.h"
#include "query/relations/ember-steps.h"

#define WRAPPING_SHARE 0.8

/* A slice names its time unless one around it has as good a claim. */
typedef enum
{
  CLAIM_WRAPPER, /* names only what nothing inside it does */
  CLAIM_PLUMBING,
  CLAIM_PARTICULAR,
  CLAIM_ALWAYS,
} Claim;

typedef struct
{
  guint32 cause, slice;
  guint8 claim;
  guint8 holds_step, launches;
} Label;

typedef struct
{
  EmberNaming *naming;
  const EmberProfile *profile;
  EmberLane *lane;
  const EmberTrack *track;
  Label *labels; /* by the index of a slice */
  gint64 time, time_in_steps;
  EmberStartUp start_up;
} Thread;

static const Label outside = { EMBER_CAUSE_OUTSIDE, EMBER_NONE, CLAIM_WRAPPER };

G_GNUC_NO_INLINE static EmberCoverage *
begin_coverage (Thread *self, const EmberSlice *slice)
{
  EmberNaming *naming = self->naming;
  guint32 *family = &naming->families[slice->name];

  if (!*family)
    {
      g_autoptr (GString) key = g_string_new ("-");

      /* Python's frames differ by their lines. */
      for (const char *at = ember_profile_string (self->profile, slice->name); *at; at++)
        if (!g_ascii_isdigit (*at) || ((slice->flags & EMBER_FLAG_PYTHON) && slice->purpose != EMBER_PURPOSE_MODULE))
          g_string_append_c (key, *at);
      *family = ember_strings_intern (naming->family_names, key->str, key->len);
      g_array_set_size (naming->coverage, ember_strings_count (naming->family_names));
    }

  EmberCoverage *coverage = &g_array_index (naming->coverage, EmberCoverage, *family);
  if (coverage->lane != self->lane)
    *coverage = (EmberCoverage){ self->lane, .until = G_MININT64,
                                 .wraps_elsewhere =
                                     naming->more_wrappers
                                     && g_hash_table_contains (naming->more_wrappers,
                                                               ember_strings_get (naming->family_names, *family)) };
  return coverage;
}

static inline EmberCoverage *
get_coverage (Thread *self, const EmberSlice *slice)
{
  guint32 family = self->naming->families[slice->name];
  EmberCoverage *known = family ? &g_array_index (self->naming->coverage, EmberCoverage, family) : NULL;

  return known && known->lane == self->lane ? known : begin_coverage (self, slice);
}

static void
measure (Thread *self)
{
  const EmberSlice *slices = self->track->slices;
  gint64 until = G_MININT64, step_until = G_MININT64;

  for (guint i = self->track->n_slices; i-- > 0;)
    {
      Label *label = &self->labels[i];

      label->holds_step |= ember_slice_is_step (&slices[i]);
      label->launches |= slices[i].link != EMBER_NONE;
      if (slices[i].parent == EMBER_NONE)
        continue;
      self->labels[slices[i].parent].holds_step |= label->holds_step;
      self->labels[slices[i].parent].launches |= label->launches;
    }
  for (guint i = 0; i < self->track->n_slices; i++)
    {
      const EmberSlice *slice = &slices[i];
      if (!ember_slice_is_activity (slice))
        continue;

      EmberCoverage *coverage = get_coverage (self, slice);
      gint64 end = ember_slice_end (slice), added = MAX (0, end - MAX (slice->start, coverage->until));

      self->time += MAX (0, end - MAX (slice->start, until));
      until = MAX (until, end);
      if (ember_slice_is_step (slice) && slice->start >= step_until)
        {
          self->time_in_steps += slice->duration;
          step_until = end;
        }
      coverage->time += added;
      coverage->time_in_steps += end <= step_until ? added : 0;
      coverage->until = MAX (coverage->until, end);
      coverage->launches |= self->labels[i].launches;
    }
}

static gboolean
is_plumbing (const char *frame)
{
  static const char *const functions[] = { "<module>", "<lambda>",      "<listcomp>", "<genexpr>", "<dictcomp>",
                                           "wrapper",  "wrapped",       "inner",      "main",      "__call__",
                                           "_call",    "error_handler", NULL };

  return !ember_name_is_source (frame) || g_strv_contains (functions, ember_frame_get_function (frame));
}

static guint32
name_slice (Thread *self, const EmberSlice *slice)
{
  if (slice->purpose == EMBER_PURPOSE_LOADING)
    return EMBER_CAUSE_LOADING;
  if (slice->purpose == EMBER_PURPOSE_OVERHEAD)
    return EMBER_CAUSE_OVERHEAD;
  return ember_start_up_holds (&self->start_up, slice) ? EMBER_CAUSE_START_UP
                                                       : ember_naming_get_cause (self->naming, slice, EMBER_PATH_HOST);
}

static void
note_family (const Thread *self, const EmberSlice *slice, GHashTable *families)
{
  g_hash_table_add (families,
                    g_strdup (ember_strings_get (self->naming->family_names, self->naming->families[slice->name])));
}

static Claim
judge (Thread *self, const EmberSlice *slice, const Label *label)
{
  const guint slow_calls = EMBER_PURPOSES (EMBER_PURPOSE_ALLOCATE) | EMBER_PURPOSES (EMBER_PURPOSE_FREE)
                           | EMBER_PURPOSES (EMBER_PURPOSE_SHUT_DOWN) | EMBER_PURPOSES (EMBER_PURPOSE_LOADING)
                           | EMBER_PURPOSES (EMBER_PURPOSE_OVERHEAD);
  const EmberGraph *graph = self->naming->graph;
  EmberCoverage *coverage = get_coverage (self, slice);
  gboolean is_everywhere =
      (double) coverage->time >= WRAPPING_SHARE * (double) self->time
      || (self->time_in_steps > 0 && (double) coverage->time_in_steps >= WRAPPING_SHARE * (double) self->time_in_steps);

  if ((EMBER_PURPOSES (slice->purpose) & slow_calls) || ember_start_up_holds (&self->start_up, slice))
    return CLAIM_ALWAYS;
  /* Beside a GPU, what never launches is one piece of host work, however long it is. */
  if (label->holds_step || coverage->wraps_elsewhere || (is_everywhere && (coverage->launches || graph->n_works == 0)))
    {
      if (!coverage->wraps && self->lane == graph->lanes + graph->main)
        note_family (self, slice, graph->wrappers);
      coverage->wraps = TRUE;
      return CLAIM_WRAPPER;
    }
  if (!coverage->is_particular)
    note_family (self, slice, graph->particulars);
  coverage->is_particular = TRUE;
  if ((slice->flags & EMBER_FLAG_PYTHON) && slice->purpose != EMBER_PURPOSE_MODULE
      && is_plumbing (ember_profile_string (self->profile, slice->name)))
    return CLAIM_PLUMBING;
  return CLAIM_PARTICULAR;
}

static void
label_slice (Thread *self, guint32 index)
{
  const EmberSlice *slice = &self->track->slices[index];
  Label *label = &self->labels[index];
  const Label *around = slice->parent != EMBER_NONE ? &self->labels[slice->parent] : &outside;
  Claim claim =
      ember_slice_is_activity (slice) && around->claim != CLAIM_ALWAYS ? judge (self, slice, label) : CLAIM_WRAPPER;

  if (ember_slice_is_step (slice))
    *label = outside;
  else if (!ember_slice_is_activity (slice) || (claim <= around->claim && around->claim != CLAIM_WRAPPER))
    *label = *around;
  else
    *label = (Label){ name_slice (self, slice), self->track->first_id + index, (guint8) claim };
}

void
ember_stretches_begin (GArray *stretches, EmberStretch stretch)
{
  if (stretches->len > 1 && g_array_index (stretches, EmberStretch, stretches->len - 1).start >= stretch.start)
    g_array_set_size (stretches, stretches->len - 1);

  const EmberStretch *last = &g_array_index (stretches, EmberStretch, stretches->len - 1);
  if (last->cause != stretch.cause || last->slice != stretch.slice)
    g_array_append_val (stretches, stretch);
}

/* Slices may overlap without nesting, and then the later one names the time. */
static void
close_until (Thread *self, GArray *open, gint64 time)
{
  const EmberSlice *slices = self->track->slices;
  const guint32 *indexes = (const guint32 *) open->data;
  guint depth = open->len;

  while (depth > 0 && ember_slice_end (&slices[indexes[depth - 1]]) <= time)
    {
      gint64 end = ember_slice_end (&slices[indexes[depth - 1]]);

      while (depth > 0 && ember_slice_end (&slices[indexes[depth - 1]]) <= end)
        depth--;

      const Label *label = depth > 0 ? &self->labels[indexes[depth - 1]] : &outside;
      ember_stretches_begin (self->lane->stretches, (EmberStretch){ end, label->cause, label->slice });
    }
  if (depth < open->len)
    g_array_set_size (open, depth);
}

/* Most slices lie inside the one that was opened last, and take their name from it. */
static gboolean
changes_nothing (const Thread *self, const GArray *open, guint32 index)
{
  guint32 top = open->len > 0 ? g_array_index (open, guint32, open->len - 1) : EMBER_NONE;

  return top != EMBER_NONE && self->labels[top].cause == self->labels[index].cause
         && self->labels[top].slice == self->labels[index].slice
         && ember_slice_end (&self->track->slices[index]) <= ember_slice_end (&self->track->slices[top]);
}

GArray *
ember_stretches_new (void)
{
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (EmberStretch)),
                              &(EmberStretch){ G_MININT64, EMBER_CAUSE_OUTSIDE, EMBER_NONE }, 1);
}

void
ember_naming_add_stretches (EmberNaming *self, EmberLane *lane)
{
  const EmberProfile *profile = self->graph->profile;
  const EmberTrack *track = lane->track;
  g_autofree Label *labels = g_new0 (Label, track->n_slices);
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint32));
  Thread thread = { self, profile, lane, track, labels, .start_up = ember_find_start_up (self->graph, lane) };

  lane->stretches = ember_stretches_new ();
  measure (&thread);
  for (guint32 i = 0; i < track->n_slices; i++)
    {
      label_slice (&thread, i);
      if (!ember_slice_is_activity (&track->slices[i]) || track->slices[i].duration <= 0
          || changes_nothing (&thread, open, i))
        continue;
      close_until (&thread, open, track->slices[i].start);
      ember_stretches_begin (lane->stretches,
                             (EmberStretch){ track->slices[i].start, labels[i].cause, labels[i].slice });
      g_array_append_val (open, i);
    }
  close_until (&thread, open, G_MAXINT64);
}

static inline gboolean
starts_by (const void *stretches, guint index, gint64 time)
{
  return ((const EmberStretch *) stretches)[index].start <= time;
}

guint
ember_lane_find_stretch (const EmberLane *self, gint64 time, guint guess)
{
  return ember_bisect_near (self->stretches->data, 1, self->stretches->len, starts_by, time, guess + 1) - 1;
}
