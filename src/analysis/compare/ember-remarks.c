/* Why two sides may be hardly comparable, how they were compared, and where to look first. */
#include "analysis/compare/ember-compare-private.h"
#include "base/ember-escape.h"
#include "base/ember-room.h"

#include <glib/gi18n.h>

#define KINDS_THAT_WAIT (EMBER_KINDS (EMBER_KIND_API) | EMBER_KINDS (EMBER_KIND_RANGE) | EMBER_KINDS (EMBER_KIND_WAIT))
/* Of the first row's change. Less than this does not explain it. */
#define LEAST_CAUSE 0.1
#define LEAST_MEMORY_CHANGE 0.01

enum
{
  MAX_NAME_CHARS = 100
};

static void G_GNUC_PRINTF (4, 5)
    remark (EmberComparison *self, const char *id, gboolean is_warning, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_array_append_vals (self->remarks, &(EmberRemark){ id, g_strdup_vprintf (format, arguments), is_warning }, 1);
  va_end (arguments);
}

/* A text trace cuts a GPU's name short, and some tools leave out its maker. */
static gboolean
is_same_model (const char *a, const char *b)
{
  enum
  {
    CUT_LENGTH = 15
  };

  a += g_str_has_prefix (a, "NVIDIA ") && !g_str_has_prefix (b, "NVIDIA ") ? strlen ("NVIDIA ") : 0;
  return g_str_equal (a, b) || (strlen (b) == CUT_LENGTH && g_str_has_prefix (a, b));
}

/* Returns: the first model of GPU that did work on @side, other than @except, or NULL */
static const char *
find_gpu (const EmberComparison *self, guint side, const char *except)
{
  for (guint i = 0; i < self->profiles[side]->len; i++)
    {
      const EmberProfile *profile = self->profiles[side]->pdata[i];

      for (guint j = 0; j < profile->n_groups; j++)
        {
          const EmberGroup *group = profile->groups[j];
          const char *model = ember_profile_string (profile, group->name);
          gboolean is_idle = profile->n_slices > 0 && (!group->busy || group->busy->len == 0);

          if (group->device != EMBER_ABSENT && *model && !is_idle
              && (!except || !(is_same_model (model, except) || is_same_model (except, model))))
            return model;
        }
    }
  return NULL;
}

static void
check_gpus (EmberComparison *self)
{
  const char *first[] = { find_gpu (self, EMBER_BASE, NULL), find_gpu (self, EMBER_NEW, NULL) };
  if (!first[0] || !first[1])
    return;

  const char *other[] = { find_gpu (self, EMBER_BASE, first[1]), find_gpu (self, EMBER_NEW, first[0]) };
  if (g_strcmp0 (other[0], other[1]) != 0)
    remark (self, "another-gpu", TRUE, _ ("The GPUs differ: %s and %s"), other[0] ? other[0] : first[0],
            other[1] ? other[1] : first[1]);
}

static void
check_profiles (EmberComparison *self, guint side)
{
  for (guint i = 0; i < self->profiles[side]->len; i++)
    {
      const EmberProfile *profile = self->profiles[side]->pdata[i];
      const char *file = profile->runs[0]->file;

      if (ember_profile_lost_data (profile))
        remark (self, "lost-data", TRUE, "%s: %s", file, _ ("Data was lost on import"));
      if (profile->span == EMBER_ABSENT && !ember_range_is_all (self->ranges[side]))
        remark (self, "no-clock", TRUE, _ ("%s has no clock, so none of it lies in a range"), file);
      if (profile->n_sampled > 0 && self->unit != EMBER_UNIT_COUNT)
        remark (self, "no-times", TRUE, _ ("%s holds samples, which cannot be compared with times"), file);
    }
}

static void
check_matches (EmberComparison *self, const EmberCompareOptions *options)
{
  guint matched = 0;

  for (guint i = 0; i < self->rows->len; i++)
    matched += g_array_index (self->rows, EmberDifference, i).status == EMBER_STATUS_BOTH;
  if (matched * 2 < self->rows->len)
    remark (self, "few-matched", TRUE, _ ("Few rows are on both sides: %u of %u"), matched, self->rows->len);
  for (guint i = 0; i < options->n_pairs; i++)
    if (!ember_name_map_used_pair (self->names, i))
      remark (self, "unused-pair", TRUE, _ ("“%s” and “%s” could not be paired"), options->pairs[i].names[0],
              options->pairs[i].names[1]);
}

/* Returns: (transfer full): "3 (#2–#4)" */
static char *
describe_steps (const EmberComparison *self, guint side)
{
  const EmberProfile *profile = self->profiles[side]->pdata[0];
  const GArray *steps = self->steps[side]->pdata[0];
  gint64 first = ember_step_get_number (profile, &g_array_index (steps, EmberFrame, 0));
  gint64 last = ember_step_get_number (profile, &g_array_index (steps, EmberFrame, steps->len - 1));

  if (first == EMBER_ABSENT || last == EMBER_ABSENT)
    return g_strdup (ember_format_count (steps->len).text);
  return g_strdup_printf ("%u (#%s–#%s)", steps->len, ember_format_count (first).text, ember_format_count (last).text);
}

static void
check_steps (EmberComparison *self, gboolean was_asked)
{
  guint base = ((const GArray *) self->steps[EMBER_BASE]->pdata[0])->len,
        other = ((const GArray *) self->steps[EMBER_NEW]->pdata[0])->len;

  if (self->per_step)
    {
      g_autofree char *before = describe_steps (self, EMBER_BASE), *after = describe_steps (self, EMBER_NEW);

      remark (self, "per-step", FALSE, _ ("Figures are per step. Steps used: %s before, %s after"), before, after);
    }
  else if (was_asked)
    remark (self, "no-steps", TRUE, _ ("A run has no steps, so totals are compared"));
  else if (base > 0 && other > 0 && base != other)
    remark (self, "step-counts", TRUE, _ ("The step counts differ (%u and %u); compare per step instead"), base, other);
}

/* Calls, waits and ranges grow with the GPU's work, and a wait that moves between two calls changes both by more than
 * its cause. So the first row under them is named, if that is GPU work. Timelines have their causes instead. */
static void
point_at_gpu_work (EmberComparison *self)
{
  const EmberDifference *rows = (const EmberDifference *) self->rows->data;
  guint index = 0;

  while (index < self->rows->len && !(rows[index].kinds & ~KINDS_THAT_WAIT))
    index++;
  if (index == 0 || index == self->rows->len)
    return;

  const EmberDifference *work = &rows[index];
  if ((work->kinds & ~EMBER_KINDS_GPU_WORK) || work->test.verdict == EMBER_SAME
      || !(work->contribution > rows->contribution * LEAST_CAUSE))
    return;

  g_autofree char *whole =
      work->name ? g_strdup (ember_name_class_get_short_label (work->name)) : ember_comparison_describe (self, work);
  g_autofree char *name = ember_visible_text (whole, MAX_NAME_CHARS);
  remark (self, "gpu-work", FALSE,
          _ ("The GPU work that changed most is “%s” (%s); the calls and ranges above it may only be waiting"), name,
          ember_format (work->self_delta, EMBER_UNIT_NANOSECONDS_CHANGE).text);
}

static void
point_at_memory (EmberComparison *self)
{
  const EmberMemoryChange *rows = (const EmberMemoryChange *) self->memory->data;
  double peaks[2] = { 0, 0 };
  guint first = 0;

  for (guint i = 0; i < self->memory->len; i++)
    for (guint side = 0; side < 2; side++)
      peaks[side] += rows[i].bytes[side];

  double change = peaks[1] - peaks[0];
  while (first < self->memory->len && (rows[first].bytes[1] - rows[first].bytes[0]) * change <= 0)
    first++;
  if (first == self->memory->len || fabs (change) < peaks[0] * LEAST_MEMORY_CHANGE)
    return;

  g_autofree char *owner = ember_visible_text (ember_memory_change_get_title (&rows[first]), MAX_NAME_CHARS);
  remark (self, "memory", FALSE,
          change > 0 ? _ ("Peak memory grew by %s; “%s” grew most, by %s")
                     : _ ("Peak memory fell by %s; “%s” fell most, by %s"),
          ember_format_bytes (fabs (change)).text, owner,
          ember_format_bytes (fabs (rows[first].bytes[1] - rows[first].bytes[0])).text);
}

void
ember_comparison_add_remarks (EmberComparison *self, const EmberCompareOptions *options)
{
  check_gpus (self);
  check_profiles (self, EMBER_BASE);
  check_profiles (self, EMBER_NEW);
  check_matches (self, options);
  if (self->lacks_room)
    remark (self, "no-room", TRUE, _ ("The causes are left out. %s"), ember_room_describe_lack ());
  if (!ember_comparison_has_paths (self))
    point_at_gpu_work (self);

  g_autofree char *memory = ember_comparison_describe_memory (self);
  if (memory)
    remark (self, "memory", FALSE, "%s", memory);
  point_at_memory (self);
  check_steps (self, options->per_step);
  if (ember_comparison_has_repeats (self))
    remark (self, "runs", FALSE, _ ("Figures are means of %u and %u runs, with 95%% intervals"), self->profiles[0]->len,
            self->profiles[1]->len);
  else
    remark (self, "few-runs", FALSE, _ ("Run-to-run noise is not covered; that takes three runs a side"));
}
