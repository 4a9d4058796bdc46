/* A finding is new or gone if every run of one side has it, and every run of the other was checked and lacks it. */
#include "analysis/compare/ember-cause-matching.h"
#include "base/ember-parallel.h"

/* Subjects name kernels, GPUs and calls, which another machine calls otherwise, so a rule speaks as a whole. */
static gboolean
has_found (const EmberFindings *findings, const char *rule)
{
  for (guint i = 0; i < findings->n_findings; i++)
    if (ember_finding_has_rule (&findings->findings[i], rule))
      return TRUE;
  return FALSE;
}

static gboolean
has_checked (const EmberFindings *findings, const char *rule)
{
  for (guint i = 0; i < findings->n_unchecked; i++)
    if (g_str_equal (findings->unchecked[i].rule, rule))
      return FALSE;
  return findings->n_checked > 0;
}

static gboolean
is_peculiar (GPtrArray *const *runs, guint side, const char *rule)
{
  for (guint i = 0; i < runs[side]->len; i++)
    if (!has_found (runs[side]->pdata[i], rule))
      return FALSE;
  for (guint i = 0; i < runs[!side]->len; i++)
    if (has_found (runs[!side]->pdata[i], rule) || !has_checked (runs[!side]->pdata[i], rule))
      return FALSE;
  return TRUE;
}

typedef struct
{
  const GPtrArray *profiles;
  EmberFindings **found; /* NULL where it was cancelled */
  GCancellable *cancellable;
} Finding;

static void
find_in_run (guint index, gpointer data)
{
  const Finding *job = data;

  job->found[index] = ember_findings_new (job->profiles->pdata[index], job->cancellable);
}

void
ember_causes_add_findings (EmberCauses *self, const GPtrArray *profiles, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) before = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_findings_unref);
  g_autoptr (GPtrArray) after = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_findings_unref);
  GPtrArray *const runs[] = { before, after };

  /* Findings are about whole runs. */
  if (!ember_range_is_all (self->comparison->ranges[EMBER_BASE])
      || !ember_range_is_all (self->comparison->ranges[EMBER_NEW]))
    return;

  g_autofree EmberFindings **found = g_new0 (EmberFindings *, profiles->len);
  ember_parallel_for (profiles->len, find_in_run, &(Finding){ profiles, found, cancellable });
  for (guint i = 0; i < profiles->len; i++)
    if (found[i])
      g_ptr_array_add (runs[i >= self->comparison->profiles[EMBER_BASE]->len], found[i]);
  if (before->len + after->len < profiles->len)
    return;
  for (guint side = 2; side-- > 0;)
    {
      const EmberFindings *first = self->findings[side] = ember_findings_ref (runs[side]->pdata[0]);

      for (guint i = 0; i < first->n_findings; i++)
        if (is_peculiar (runs, side, first->findings[i].rule))
          g_array_append_vals (self->finding_changes, &(EmberFindingChange){ &first->findings[i], side }, 1);
    }
}
