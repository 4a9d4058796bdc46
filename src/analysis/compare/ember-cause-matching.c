/* Causes are matched as the rows of a comparison are. Where an operator launches a kernel that the other side lacks,
 * all of its work is one cause: that is what stays the same from one GPU or library to the next. */
#include "analysis/compare/ember-cause-matching.h"

#include "query/relations/ember-relations.h"

struct _EmberCauseMatcher
{
  EmberCauses *causes;
  GHashTable *changed_operators;            /* EmberNameClass */
  GHashTable *by_class[EMBER_N_PATH_PARTS]; /* to one more than a row's index */
  GHashTable *by_name;                      /* the same, for host time and latency */
};

static const EmberNameClass *
find_class (const EmberCauseMatcher *self, const EmberComparedRun *run, const EmberSlice *slice)
{
  return ember_name_map_find (self->causes->comparison->names, run->side, run->index, slice->kind, slice->name);
}

static gboolean
is_on_both_sides (const EmberNameClass *class)
{
  return class && class->names[EMBER_BASE] && class->names[EMBER_NEW];
}

/* aten::cudnn_convolution and aten::miopen_convolution are both inside aten::_convolution.
 * Returns: (nullable): the innermost operator around the launch of @work that both sides have */
static const EmberNameClass *
find_common_operator (const EmberCauseMatcher *self, const EmberComparedRun *run, guint32 work)
{
  guint32 id = ember_find_related (run->profile, EMBER_RELATION_OPERATOR, work);
  if (id == EMBER_NONE)
    return NULL;

  const EmberTrack *track = ember_profile_track_of (run->profile, id);
  for (guint32 index = id - track->first_id; index != EMBER_NONE; index = track->slices[index].parent)
    {
      const EmberNameClass *class = find_class (self, run, &track->slices[index]);

      if (ember_slice_is_operator (&track->slices[index]) && is_on_both_sides (class))
        return class;
    }
  return NULL;
}

static void
find_changed_operators (EmberCauseMatcher *self, const EmberComparedRun *run)
{
  for (guint t = 0; t < run->profile->n_tracks; t++)
    {
      const EmberTrack *track = run->profile->tracks[t];

      for (guint i = 0; track->role == EMBER_TRACK_STREAM && i < track->n_slices; i++)
        {
          const EmberSlice *work = &track->slices[i];

          if (work->kind == EMBER_KIND_KERNEL && ember_slice_has_duration (work)
              && !is_on_both_sides (find_class (self, run, work))
              && ember_spans_length_within (run->window, (EmberRange){ work->start, ember_slice_end (work) }) > 0)
            g_hash_table_add (self->changed_operators,
                              (gpointer) find_common_operator (self, run, track->first_id + i));
        }
    }
  g_hash_table_remove (self->changed_operators, NULL);
}

EmberCauseMatcher *
ember_cause_matcher_new (EmberCauses *causes, const GArray *runs)
{
  EmberCauseMatcher *self = g_new0 (EmberCauseMatcher, 1);

  self->causes = causes;
  self->changed_operators = g_hash_table_new (NULL, NULL);
  self->by_name = g_hash_table_new (g_str_hash, g_str_equal);
  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    self->by_class[part] = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < runs->len; i++)
    find_changed_operators (self, &g_array_index (runs, EmberComparedRun, i));
  return self;
}

void
ember_cause_matcher_free (EmberCauseMatcher *self)
{
  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    g_hash_table_unref (self->by_class[part]);
  g_hash_table_unref (self->changed_operators);
  g_hash_table_unref (self->by_name);
  g_free (self);
}

static EmberCauseChange *
get_row (const EmberCauseMatcher *self, gpointer number)
{
  return &g_array_index (self->causes->rows, EmberCauseChange, GPOINTER_TO_UINT (number) - 1);
}

/* Returns: its number in the tables */
static gpointer
add_row (EmberCauseMatcher *self, const EmberCause *cause, const char *name, const char *brief)
{
  const EmberCauseChange row = { cause->type, cause->part, g_string_chunk_insert (self->causes->texts, name),
                                 g_string_chunk_insert (self->causes->texts, brief),
                                 .places = { { .slice = EMBER_NONE }, { .slice = EMBER_NONE } } };

  g_array_append_val (self->causes->rows, row);
  return GUINT_TO_POINTER (self->causes->rows->len);
}

static EmberCauseChange *
find_work (EmberCauseMatcher *self, const EmberComparedRun *run, const EmberSegment *segment)
{
  const EmberCause *cause = segment->cause;
  const EmberSlice *work = ember_profile_slice (run->profile, segment->slice);
  const EmberNameClass *owner = work->kind == EMBER_KIND_KERNEL && g_hash_table_size (self->changed_operators) > 0
                                    ? find_common_operator (self, run, segment->slice)
                                    : NULL;
  gboolean is_by_operator = g_hash_table_contains (self->changed_operators, owner);
  const EmberNameClass *class = is_by_operator ? owner : find_class (self, run, work);
  gpointer number = g_hash_table_lookup (self->by_class[cause->part], class);

  g_assert (class);
  if (!number)
    {
      number = add_row (self, cause, class->label ? class->label : ember_name_class_get_name (class),
                        ember_name_class_get_short_label (class));
      get_row (self, number)->is_by_operator = is_by_operator;
      g_hash_table_insert (self->by_class[cause->part], (gpointer) class, number);
    }
  return get_row (self, number);
}

/* A cause of the host stands for many names, such as those of all layers of one type. One that the other side lacks may
 * still be matched by the name of its slice: a function that moved to another line, or a pair. */
static EmberCauseChange *
find_named (EmberCauseMatcher *self, const EmberComparedRun *run, const EmberSegment *segment)
{
  const EmberCause *cause = segment->cause;
  gpointer number = g_hash_table_lookup (self->by_name, cause->name);
  if (number)
    return get_row (self, number);

  const EmberNameClass *class = cause->type == EMBER_CAUSE_HOST
                                    ? find_class (self, run, ember_profile_slice (run->profile, segment->slice))
                                    : NULL;
  number = class ? g_hash_table_lookup (self->by_class[cause->part], class) : NULL;
  if (number && class->match == EMBER_MATCH_PAIRED)
    get_row (self, number)->name = get_row (self, number)->brief = ember_name_class_get_short_label (class);
  number = number ? number : add_row (self, cause, cause->name, cause->brief);
  g_hash_table_insert (self->by_name, (gpointer) cause->name, number);
  g_hash_table_insert (self->by_class[cause->part], (gpointer) class, number);
  return get_row (self, number);
}

EmberCauseChange *
ember_cause_matcher_find (EmberCauseMatcher *self, const EmberComparedRun *run, const EmberSegment *segment)
{
  gboolean is_work = segment->cause->type == EMBER_CAUSE_WORK;
  guint32 *known = &run->rows[segment->cause->index];
  if (*known)
    return get_row (self, GUINT_TO_POINTER (*known));

  EmberCauseChange *row = (is_work ? find_work : find_named) (self, run, segment);
  /* Where operators have changed, the row of a kernel depends on the one that launched it. */
  if (!is_work || g_hash_table_size (self->changed_operators) == 0)
    *known = (guint32) (row - (EmberCauseChange *) self->causes->rows->data) + 1;
  return row;
}
