/* The causes of a comparison in words. */
#include "analysis/path/ember-sentence.h"
#include "base/ember-escape.h"
#include "report/ember-causes-table.h"

#include <glib/gi18n.h>
#include <math.h>

/* A smaller change of the window has no cause worth naming. */
#define NOTABLE_CHANGE 0.005
/* A cause with less than this share of the change does not stand for it. */
#define CHIEF_SHARE 0.25

enum
{
  MAX_FINDINGS = 6,
  MAX_NAME_CHARS = 200
};

static void
append_windows (const EmberCauses *causes, GString *out)
{
  static const char *const formats[][2] = {
    { N_ ("The run takes %s less (%s): %s instead of %s."), N_ ("The run takes %s longer (%s): %s instead of %s.") },
    { N_ ("The range takes %s less (%s): %s instead of %s."),
      N_ ("The range takes %s longer (%s): %s instead of %s.") },
    { N_ ("A step takes %s less (%s): %s instead of %s."), N_ ("A step takes %s longer (%s): %s instead of %s.") },
  };
  const EmberComparison *comparison = causes->comparison;
  gboolean is_whole =
      ember_range_is_all (comparison->ranges[EMBER_BASE]) && ember_range_is_all (comparison->ranges[EMBER_NEW]);
  double delta = causes->windows[EMBER_NEW] - causes->windows[EMBER_BASE];

  g_string_append_printf (out, _ (formats[comparison->per_step ? 2 : !is_whole][delta > 0]),
                          ember_format (fabs (delta), EMBER_UNIT_NANOSECONDS).text,
                          ember_format (ember_relative_change (causes->windows), EMBER_UNIT_CHANGE).text,
                          ember_format (causes->windows[EMBER_NEW], EMBER_UNIT_NANOSECONDS).text,
                          ember_format (causes->windows[EMBER_BASE], EMBER_UNIT_NANOSECONDS).text);
}

static void
append_chief (const EmberCauseChange *chief, double delta, GString *out)
{
  g_autofree char *name = ember_visible_text (ember_cause_change_get_title (chief, TRUE), EMBER_LONGEST_NAME);
  /* Emberline's own names are in parentheses. */
  g_autofree char *quoted = chief->type < EMBER_CAUSE_WORK && name[0] == '(' && g_str_has_suffix (name, ")")
                                ? g_strndup (name + 1, strlen (name) - 2)
                                : g_strdup (name);
  const EmberText change = ember_format (chief->delta, EMBER_UNIT_NANOSECONDS_CHANGE);

  if (chief->delta / delta < CHIEF_SHARE)
    g_string_append_printf (out, _ ("The change is spread over many causes, such as “%s” (%s)."), quoted, change.text);
  else if (chief->shift == EMBER_SHIFT_EXPOSED)
    g_string_append_printf (out, _ ("Chiefly, less of “%s” overlaps other work (%s)."), quoted, change.text);
  else if (chief->shift == EMBER_SHIFT_HIDDEN)
    g_string_append_printf (out, _ ("Chiefly, more of “%s” overlaps other work (%s)."), quoted, change.text);
  else
    g_string_append_printf (out, _ ("The chief cause is “%s” (%s)."), quoted, change.text);
}

/* Returns: (nullable) */
static const EmberHeadline *
find_wall_time (const EmberComparison *comparison)
{
  for (guint i = 0; i < comparison->headline->len; i++)
    if (g_str_equal (g_array_index (comparison->headline, EmberHeadline, i).id, "wall"))
      return &g_array_index (comparison->headline, EmberHeadline, i);
  return NULL;
}

/* Whether repeated runs leave it open that the time changed at all. */
static gboolean
is_noise (const EmberComparison *comparison)
{
  const EmberHeadline *wall = find_wall_time (comparison);

  return wall && ember_comparison_has_repeats (comparison) && wall->test.low < 0 && wall->test.high > 0;
}

char *
ember_causes_describe (const EmberCauses *causes)
{
  double delta = causes->windows[EMBER_NEW] - causes->windows[EMBER_BASE];
  const EmberCauseChange *chief = ember_causes_find_chief (causes);

  if (causes->comparison->lacks_room)
    return g_strdup (_ ("The causes do not fit in memory."));
  if (!causes->has_paths)
    return g_strdup (_ ("Causes need a timeline on both sides."));
  if (fabs (delta) <= NOTABLE_CHANGE * causes->windows[EMBER_BASE] || !chief)
    return g_strdup_printf (_ ("The time stays the same: %s before, %s after."),
                            ember_format (causes->windows[EMBER_BASE], EMBER_UNIT_NANOSECONDS).text,
                            ember_format (causes->windows[EMBER_NEW], EMBER_UNIT_NANOSECONDS).text);

  GString *text = g_string_new (NULL);
  append_windows (causes, text);
  g_string_append_c (text, ' ');
  if (is_noise (causes->comparison))
    g_string_append (text, _ ("That is within the noise from run to run."));
  else
    append_chief (chief, delta, text);
  return g_string_free (text, FALSE);
}

char *
ember_causes_describe_windows (const EmberCauses *causes)
{
  const EmberHeadline *wall = find_wall_time (causes->comparison);

  for (guint side = 0; wall && side < 2; side++)
    if (fabs (wall->values[side] - causes->windows[side]) > NOTABLE_CHANGE * causes->windows[side])
      return g_strdup (causes->comparison->per_step
                           ? _ ("A step ends with its GPU work here, and in the wall time with its range on the host.")
                           : _ ("The wall time also counts the profiler’s own start and end."));
  return NULL;
}

static void
append_pair (GString *out, const char *title, const double *values)
{
  g_string_append_printf (out, "\n%s: %s → %s", title, ember_format (values[EMBER_BASE], EMBER_UNIT_NANOSECONDS).text,
                          ember_format (values[EMBER_NEW], EMBER_UNIT_NANOSECONDS).text);
}

static void
append_kernel (const EmberCauses *causes, const EmberCauseChange *row, guint side, GString *out)
{
  const EmberProfile *profile = causes->comparison->profiles[side]->pdata[0];
  if (row->places[side].slice == EMBER_NONE)
    return;

  g_autofree char *name = ember_visible_text (
      ember_profile_short_name (profile, ember_profile_slice (profile, row->places[side].slice)->name),
      EMBER_LONGEST_NAME);
  g_string_append_printf (g_string_append_c (out, '\n'),
                          side == EMBER_BASE ? _ ("Longest kernel before: %s") : _ ("Longest kernel after: %s"), name);
}

char *
ember_cause_change_describe (const EmberCauses *causes, guint index)
{
  const EmberCauseChange *row = &g_array_index (causes->rows, EmberCauseChange, index);
  g_autofree char *name = ember_visible_text (ember_cause_change_get_title (row, FALSE), MAX_NAME_CHARS);
  GString *text = g_string_new (name);

  append_pair (text, _ ("On the path"), row->path);
  if (row->part != EMBER_PATH_LATENCY)
    append_pair (text, _ ("On or off the path"), row->total);
  if (row->shift >= EMBER_SHIFT_EXPOSED)
    g_string_append (g_string_append_c (text, '\n'), row->shift == EMBER_SHIFT_EXPOSED
                                                         ? _ ("Less of it overlaps other work.")
                                                         : _ ("More of it overlaps other work."));
  for (guint side = 0; row->is_by_operator && side < 2; side++)
    append_kernel (causes, row, side, text);
  return g_string_free (text, FALSE);
}

char *
ember_finding_change_describe (const EmberFindingChange *change)
{
  g_autofree char *subject = ember_visible_text (change->finding->subject, EMBER_LONGEST_NAME);
  g_autofree char *what = *subject && !strstr (change->finding->title, subject)
                              ? g_strdup_printf ("%s (%s)", change->finding->title, subject)
                              : g_strdup (change->finding->title);

  return g_strdup_printf (change->side == EMBER_NEW ? _ ("New finding: %s") : _ ("Finding gone: %s"), what);
}

static void
write_line (const char *text, gboolean is_markdown, GString *out)
{
  (is_markdown ? ember_append_markdown : ember_append_visible) (out, text);
  g_string_append_c (out, '\n');
}

void
ember_causes_write (const EmberCauses *causes, const EmberWriteOptions *options, EmberOutput *output)
{
  gboolean is_markdown = options->style == EMBER_STYLE_MARKDOWN;

  if (causes->has_paths)
    {
      g_autofree char *sentence = ember_causes_describe (causes), *caveat = ember_causes_describe_windows (causes);
      g_autoptr (EmberTable) table = ember_leading_causes_table_new (causes);

      write_line (sentence, is_markdown, output->text);
      if (caveat)
        write_line (caveat, is_markdown, output->text);
      ember_table_write_below (table, options, output);
      g_string_append_c (output->text, '\n');
    }
  for (guint i = 0; i < MIN (causes->finding_changes->len, MAX_FINDINGS); i++)
    {
      g_autofree char *line =
          ember_finding_change_describe (&g_array_index (causes->finding_changes, EmberFindingChange, i));

      write_line (line, is_markdown, g_string_append (output->text, is_markdown ? "- " : ""));
    }
  if (causes->finding_changes->len > 0)
    g_string_append_c (output->text, '\n');
}
