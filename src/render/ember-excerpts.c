#include "render/ember-excerpts.h"

#include "base/ember-parallel.h"
#include "base/ember-sort.h"
#include "model/ember-index.h"
#include "model/ember-kept.h"
#include "model/ember-names.h"

enum
{
  MAX_MERGED_ROWS = 64 /* work that overlaps more than this shows only on its stream */
};

typedef struct
{
  EmberTrack *of_sort[EMBER_N_WORK_SORTS];
} Merged;

EmberWorkSort
ember_sort_copy (const char *name)
{
  const char *direction = ember_name_get_copy_direction (name);

  if (!direction || g_str_equal (direction, "HtoH"))
    return EMBER_WORK_OTHER_COPY;
  if (direction[0] == 'P')
    return EMBER_WORK_COMMUNICATION;
  return direction[0] == 'H' ? EMBER_WORK_UPLOAD : direction[3] == 'H' ? EMBER_WORK_DOWNLOAD : EMBER_WORK_COMPUTE;
}

static GArray *
picks_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (EmberPick));
}

/* Takes @picks. Returns: NULL if there are none */
static EmberTrack *
make_excerpt (GArray *picks, guint n_rows, guint kinds)
{
  EmberTrack *self = picks->len > 0 ? g_new0 (EmberTrack, 1) : NULL;

  if (self)
    *self = (EmberTrack){ .n_slices = picks->len,
                          .n_rows = n_rows,
                          .kinds = kinds,
                          .index = ember_index_new_for_picks ((EmberPick *) picks->data, picks->len, n_rows) };
  g_array_unref (picks);
  return self;
}

static void
free_excerpt (gpointer data)
{
  EmberTrack *self = data;

  if (self)
    ember_index_free (self->index);
  g_free (self);
}

static inline gboolean
starts_earlier (const void *one, const void *other)
{
  return ((const EmberPick *) one)->slice->start < ((const EmberPick *) other)->slice->start;
}

static EmberTrack *
merge (GArray *picks)
{
  EmberPick *first = (EmberPick *) picks->data;
  gint64 row_ends[MAX_MERGED_ROWS];
  guint n_rows = 0, kinds = 0, kept = 0;

  ember_sort (first, picks->len, sizeof (EmberPick), starts_earlier);
  for (guint i = 0; i < picks->len; i++)
    {
      EmberPick pick = first[i];

      while (pick.row < n_rows && row_ends[pick.row] > pick.slice->start)
        pick.row++;
      if (pick.row == MAX_MERGED_ROWS)
        continue;
      row_ends[pick.row] = ember_slice_end (pick.slice);
      n_rows = MAX (n_rows, pick.row + 1);
      kinds |= EMBER_KINDS (pick.slice->kind);
      first[kept++] = pick;
    }
  return make_excerpt (g_array_set_size (picks, kept), n_rows, kinds);
}

static inline EmberWorkSort
sort_work (const EmberProfile *profile, const EmberSlice *slice, GHashTable *sorts_of_copies)
{
  gpointer sort = NULL;

  if (slice->flags & EMBER_FLAG_COMMUNICATION)
    return EMBER_WORK_COMMUNICATION;
  if (slice->kind != EMBER_KIND_MEMCPY)
    return EMBER_WORK_COMPUTE;
  if (sorts_of_copies && g_hash_table_lookup_extended (sorts_of_copies, GUINT_TO_POINTER (slice->name), NULL, &sort))
    return GPOINTER_TO_UINT (sort);
  sort = GUINT_TO_POINTER (ember_sort_copy (ember_profile_name (profile, slice->name)));
  if (sorts_of_copies)
    g_hash_table_insert (sorts_of_copies, GUINT_TO_POINTER (slice->name), sort);
  return GPOINTER_TO_UINT (sort);
}

static gpointer
merge_streams (const EmberProfile *profile, gconstpointer gpu)
{
  g_autoptr (GHashTable) sorts_of_copies = g_hash_table_new (NULL, NULL);
  Merged *self = g_new (Merged, 1);
  GArray *picks[EMBER_N_WORK_SORTS];

  for (guint sort = 0; sort < EMBER_N_WORK_SORTS; sort++)
    picks[sort] = picks_new ();
  for (guint t = 0; t < profile->n_tracks; t++)
    {
      const EmberTrack *track = profile->tracks[t];

      for (guint i = 0; track->group == gpu && (track->kinds & EMBER_KINDS_GPU_WORK) && i < track->n_slices; i++)
        if (ember_kind_is_gpu_work (track->slices[i].kind))
          g_array_append_vals (picks[sort_work (profile, &track->slices[i], sorts_of_copies)],
                               &(EmberPick){ &track->slices[i], track->first_id + i }, 1);
    }
  for (guint sort = 0; sort < EMBER_N_WORK_SORTS; sort++)
    self->of_sort[sort] = merge (picks[sort]);
  return self;
}

static void
free_merged (gpointer data)
{
  for (guint sort = 0; sort < EMBER_N_WORK_SORTS; sort++)
    free_excerpt (((Merged *) data)->of_sort[sort]);
  g_free (data);
}

const EmberTrack *
ember_excerpt_of_gpu (const EmberProfile *profile, const EmberGroup *gpu, EmberWorkSort sort)
{
  static const EmberKeptType type = { merge_streams, free_merged };

  return gpu->busy->len > 0 ? ((const Merged *) ember_profile_keep (profile, &type, gpu))->of_sort[sort] : NULL;
}

const EmberTrack *
ember_excerpt_of_work (const EmberProfile *profile, guint32 slice_id)
{
  const EmberSlice *slice = ember_profile_slice (profile, slice_id);

  return ember_kind_is_gpu_work (slice->kind) ? ember_excerpt_of_gpu (
             profile, ember_profile_track_of (profile, slice_id)->group, sort_work (profile, slice, NULL))
                                              : NULL;
}

static inline gboolean
is_folded (const EmberSlice *slice)
{
  return (slice->flags & EMBER_FLAG_PYTHON) && slice->purpose != EMBER_PURPOSE_MODULE
         && slice->purpose != EMBER_PURPOSE_STEP;
}

/* What is left takes the first free row under its nearest caller that is left. */
static gpointer
fold_python (const EmberProfile *profile, gconstpointer detail)
{
  const EmberTrack *track = detail;
  g_autofree guint32 *first_row_inside = g_new (guint32, track->n_slices);
  g_autoptr (GArray) row_ends = g_array_new (FALSE, TRUE, sizeof (gint64));
  GArray *picks = picks_new ();
  guint n_marks = 0;

  for (guint i = 0; i < track->n_slices; i++)
    {
      const EmberSlice *slice = &track->slices[i];
      guint32 row = first_row_inside[i] = slice->parent < i ? first_row_inside[slice->parent] : 0;
      if (is_folded (slice))
        continue;

      if (slice->kind == EMBER_KIND_MARK)
        n_marks++;
      else
        {
          while (row < row_ends->len && g_array_index (row_ends, gint64, row) > slice->start)
            row++;
          g_array_set_size (row_ends, MAX (row_ends->len, row + 1));
          g_array_index (row_ends, gint64, row) = ember_slice_end (slice);
          first_row_inside[i] = row + 1;
        }
      g_array_append_vals (picks, &(EmberPick){ slice, track->first_id + i, row }, 1);
    }
  for (guint i = 0; n_marks > 0 && i < picks->len; i++)
    if (g_array_index (picks, EmberPick, i).slice->kind == EMBER_KIND_MARK)
      g_array_index (picks, EmberPick, i).row = row_ends->len;
  /* Where nothing folds, or only marks would be left, the thread is better as it is. */
  if (picks->len == track->n_slices || picks->len == n_marks)
    g_array_set_size (picks, 0);
  return make_excerpt (picks, row_ends->len + (n_marks > 0), n_marks > 0 ? EMBER_KINDS (EMBER_KIND_MARK) : 0);
}

const EmberTrack *
ember_excerpt_without_python (const EmberProfile *profile, const EmberTrack *thread)
{
  static const EmberKeptType type = { fold_python, free_excerpt };

  /* With no framework, Python's frames are what was profiled. */
  return (thread->flags & EMBER_FLAG_PYTHON) && (profile->flags & EMBER_FLAG_OPERATOR)
             ? ember_profile_keep (profile, &type, thread)
             : NULL;
}

static void
prepare_one (guint index, gpointer data)
{
  const EmberProfile *profile = data;

  if (index < profile->n_groups)
    ember_excerpt_of_gpu (profile, profile->groups[index], EMBER_WORK_COMPUTE);
  else
    {
      ember_track_get_index (profile->tracks[index - profile->n_groups]);
      ember_excerpt_without_python (profile, profile->tracks[index - profile->n_groups]);
    }
}

void
ember_excerpts_prepare (const EmberProfile *profile)
{
  ember_parallel_for (profile->n_groups + profile->n_tracks, prepare_one, (gpointer) profile);
}
