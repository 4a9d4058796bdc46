/* From what rules report to findings: one for each cause, at the gain that a replay predicts. */
#include "analysis/findings/ember-finding-rule.h"
#include "analysis/path/ember-what-if.h"
#include "query/relations/ember-relations.h"

/* The driver's own calls can lie between a copy and the wait for it. */
enum
{
  MAX_CALLS_BETWEEN = 4
};

static double
weigh (const GArray *members)
{
  double sum = 0;

  for (guint i = 0; members && i < members->len; i++)
    sum += (double) g_array_index (members, EmberMember, i).weight;
  return sum;
}

EmberCandidate *
ember_scan_report (EmberScan *self, const EmberTally *tally, const char *subject, const char *advice,
                   const char *evidence, ...)
{
  const EmberInstance *sum = &tally->sum;
  double weight = weigh (tally->members);
  va_list arguments;

  if (sum->count == 0 || (sum->cost != EMBER_ABSENT && !ember_scan_is_notable (self, sum->cost)))
    return NULL;

  va_start (arguments, evidence);
  g_autofree char *text = g_strdup_vprintf (evidence, arguments);
  va_end (arguments);
  if (!subject)
    subject = tally->is_mixed ? ember_profile_short_name (self->profile, sum->name)
                              : ember_profile_name (self->profile, sum->name);

  const EmberCandidate candidate = { { .subject = g_string_chunk_insert (self->texts, subject),
                                       .evidence = g_string_chunk_insert (self->texts, text),
                                       .advice = advice,
                                       .count = sum->count,
                                       .cost = self->length > 0 ? MIN (sum->cost, self->length) : sum->cost,
                                       .slice = sum->slice,
                                       .range = sum->range,
                                       .name = sum->name },
                                     self,
                                     1,
                                     tally->members ? g_array_copy (tally->members)
                                                    : g_array_new (FALSE, FALSE, sizeof (EmberMember)),
                                     sum->time > 0 ? MAX (0, 1 - weight / (double) sum->time) : 0,
                                     g_array_new (FALSE, FALSE, sizeof (EmberThreadTime)),
                                     g_ptr_array_new (),
                                     self->length };
  g_ptr_array_add (self->found, g_memdup2 (&candidate, sizeof candidate));
  return self->found->pdata[self->found->len - 1];
}

void
ember_candidate_free (EmberCandidate *self)
{
  g_array_unref (self->members);
  g_array_unref (self->times);
  g_ptr_array_unref (self->causes);
  g_free (self);
}

static gboolean
can_replay (const EmberCandidate *self, const EmberFindingRule *rule)
{
  if (!rule->mend || self->is_beyond_replay || ember_range_is_all (self->finding.range))
    return FALSE;
  if (self->causes->len > 0)
    return TRUE;
  return rule->mend & EMBER_MEND_WORK || rule->mend == EMBER_MEND_TIME ? self->scan->paths->len > 0
                                                                       : self->scan->has_launches;
}

static int
compare_estimates (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE ((*(EmberCandidate *const *) b)->finding.cost, (*(EmberCandidate *const *) a)->finding.cost);
}

/* Returns: (transfer container): the first few subjects of @found, each with what other runs have of it */
static GPtrArray *
merge_runs (GPtrArray *found, const EmberFindingRule *rule)
{
  GPtrArray *merged = g_ptr_array_new ();

  g_ptr_array_sort (found, compare_estimates);
  EMBER_FOREACH (EmberCandidate, candidate, found)
    {
      EmberCandidate *same = NULL;

      EMBER_FOREACH (EmberCandidate, other, merged)
        if (can_replay (other, rule) == can_replay (candidate, rule)
            && (rule->is_one || g_str_equal (other->finding.subject, candidate->finding.subject)))
          same = other;
      if (!same && merged->len < EMBER_MAX_FINDINGS_OF_A_RULE)
        g_ptr_array_add (merged, candidate);
      if (!same)
        continue;
      same->n_runs += same->scan != candidate->scan;
      same->limit = MAX (same->limit, candidate->limit);
      g_array_append_vals (same->members, candidate->members->data, candidate->members->len);
      g_ptr_array_extend (same->causes, candidate->causes, NULL, NULL);
      g_array_append_vals (same->times, candidate->times->data, candidate->times->len);
    }
  return merged;
}

/* Returns: the id of the call that the rule mends with @member, or EMBER_NONE */
static guint32
get_call (const EmberProfile *profile, const EmberFindingRule *rule, guint32 member)
{
  guint32 id = ember_member_get_slice (profile, member);
  if (id == EMBER_NONE || !(rule->mend & (EMBER_MEND_CALL | EMBER_MEND_WAIT)))
    return EMBER_NONE;

  const EmberSlice *slice = ember_profile_slice (profile, id);
  return ember_kind_is_gpu_work (slice->kind) ? slice->link : id;
}

/* A framework copies asynchronously and then waits for the stream, in one operator. Neither goes without the other.
 * Returns: the id of that wait, or EMBER_NONE */
static guint32
find_wait_after (const EmberProfile *profile, const EmberFindingRule *rule, guint32 call_id)
{
  if (call_id == EMBER_NONE || !(rule->mend & EMBER_MEND_WAIT))
    return EMBER_NONE;

  const EmberTrack *track = ember_profile_track_of (profile, call_id);
  guint32 index = call_id - track->first_id, parent = track->slices[index].parent;
  if (track->slices[index].purpose != EMBER_PURPOSE_ASYNC_COPY || parent == EMBER_NONE
      || !ember_slice_is_operator (&track->slices[parent]))
    return EMBER_NONE;
  for (guint32 next = index + 1; next < MIN (track->n_slices, index + 1 + MAX_CALLS_BETWEEN); next++)
    if (track->slices[next].parent == parent && track->slices[next].purpose == EMBER_PURPOSE_STREAM_SYNC)
      return track->first_id + next;
  return EMBER_NONE;
}

/* Drops the members that earlier findings account for.
 * Returns: the owner of the most, if half of the weight is dropped; else 0 */
static guint
yield_to_earlier (EmberCandidate *self, const EmberFindingRule *rule)
{
  const guint8 *owners = self->scan->owners;
  EmberMember *members = (EmberMember *) self->members->data;
  double weights[G_MAXUINT8 + 1] = { 0 }, whole = weigh (self->members);
  guint kept = 0, largest = 1;

  for (guint i = 0; i < self->members->len; i++)
    {
      guint owner = owners[members[i].id];

      owner = owner ? owner : owners[ember_member_of_slice (get_call (self->scan->profile, rule, members[i].id))];
      weights[owner] += (double) members[i].weight;
      largest = owner && weights[owner] > weights[largest] ? owner : largest;
      if (!owner)
        members[kept++] = members[i];
    }
  g_array_set_size (self->members, kept);
  return whole > 0 && weights[0] <= whole / 2 ? largest : 0;
}

static void
fold_into (EmberFinding *finding, const EmberCandidate *candidate, const EmberFindingRule *rule)
{
  GStringChunk *texts = candidate->scan->texts;

  if (ember_finding_has_rule (finding, rule->id))
    return;

  g_autofree char *also =
      g_strjoin (",", finding->also ? finding->also : rule->id, finding->also ? rule->id : NULL, NULL);
  finding->also = g_string_chunk_insert (texts, also);
  /* Each metric of a kernel says something that the others do not. */
  if (!rule->mend)
    {
      g_autofree char *evidence = g_strjoin (" ", finding->evidence, candidate->finding.evidence, NULL);

      finding->evidence = g_string_chunk_insert (texts, evidence);
    }
}

static gint64
predict_gain (const EmberCandidate *self, const EmberFindingRule *rule)
{
  const EmberProfile *profile = self->scan->profile;
  g_autoptr (EmberWhatIf) what_if = ember_what_if_new (profile, EMBER_ALL_TIME);
  g_autoptr (GHashTable) added = g_hash_table_new (NULL, NULL);
  EmberReach reach =
      (rule->mend & EMBER_MEND_CALL ? EMBER_REACH_HOST : 0) | (rule->mend & EMBER_MEND_WAIT ? EMBER_REACH_WAIT : 0);

  ember_what_if_scale (what_if, rule->mend & EMBER_MEND_IN_PART ? self->remaining : 0);
  for (guint i = 0; rule->mend != EMBER_MEND_TIME && i < self->members->len; i++)
    {
      guint32 member = g_array_index (self->members, EmberMember, i).id, call = get_call (profile, rule, member);
      const guint32 slices[] = { rule->mend & EMBER_MEND_WORK ? ember_member_get_slice (profile, member) : EMBER_NONE,
                                 call, find_wait_after (profile, rule, call) };

      for (guint s = 0; s < G_N_ELEMENTS (slices); s++)
        if (slices[s] != EMBER_NONE)
          ember_what_if_add_slice (what_if, slices[s], reach);
    }
  for (guint i = 0; i < self->times->len; i++)
    ember_what_if_add_time (what_if, g_array_index (self->times, EmberThreadTime, i).thread,
                            g_array_index (self->times, EmberThreadTime, i).time);
  EMBER_FOREACH (EmberCause, cause, self->causes)
    if (g_hash_table_add (added, cause))
      ember_what_if_add_cause (what_if, cause);

  gint64 gain = ember_what_if_predict_gains (what_if).process_gain;
  return MIN (gain, self->limit);
}

static void
claim (const EmberCandidate *self, const EmberFindingRule *rule, guint owner)
{
  const EmberProfile *profile = self->scan->profile;

  for (guint i = 0; i < self->members->len; i++)
    {
      guint32 member = g_array_index (self->members, EmberMember, i).id, call = get_call (profile, rule, member);
      const guint32 ids[] = { member, ember_member_of_slice (call),
                              ember_member_of_slice (find_wait_after (profile, rule, call)) };

      for (guint m = 0; m < G_N_ELEMENTS (ids); m++)
        if (ids[m])
          self->scan->owners[ids[m]] = (guint8) owner;
    }
}

static guint
count_ranks (const EmberProfile *profile)
{
  guint count = 0;

  /* The groups of one rank lie together. */
  for (guint i = 0; i < profile->n_groups; i++)
    count += profile->groups[i]->rank != EMBER_ABSENT
             && (i == 0 || profile->groups[i]->rank != profile->groups[i - 1]->rank);
  return profile->has_distinct_ranks ? count : 0;
}

static void
weigh_rank (GHashTable *weights, const EmberTrack *track, double weight)
{
  double *sum = g_hash_table_lookup (weights, &track->group->rank);

  if (!sum)
    g_hash_table_insert (weights, &track->group->rank, sum = g_new0 (double, 1));
  *sum += weight;
}

/* The candidates of separate files were merged with the worst first. In one merged trace, the members tell. */
static void
find_ranks (const EmberCandidate *self, EmberFinding *finding)
{
  const EmberProfile *profile = self->scan->profile;
  g_autoptr (GHashTable) weights = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  guint n_ranks = count_ranks (profile);
  GHashTableIter iter;
  gint64 *rank;
  double *weight, most = -1;

  finding->n_ranks = finding->worst_rank = EMBER_ABSENT;
  if (n_ranks < 2 || self->scan->n_tracks == 0)
    return;
  if (n_ranks == profile->n_runs)
    {
      finding->n_ranks = MIN (self->n_runs, n_ranks);
      finding->worst_rank = self->scan->tracks[0]->group->rank;
      return;
    }
  for (guint i = 0; i < self->members->len; i++)
    {
      const EmberMember *member = &g_array_index (self->members, EmberMember, i);
      guint32 slice = ember_member_get_slice (profile, member->id);

      if (slice != EMBER_NONE)
        weigh_rank (weights, ember_profile_track_of (profile, slice), (double) member->weight);
    }
  for (g_hash_table_iter_init (&iter, weights);
       g_hash_table_iter_next (&iter, (gpointer *) &rank, (gpointer *) &weight);)
    if (*weight > most || (*weight == most && *rank < finding->worst_rank))
      {
        most = *weight;
        finding->worst_rank = *rank;
        finding->n_ranks = g_hash_table_size (weights);
      }
}

static const char *
complete_evidence (const EmberCandidate *self, const EmberFinding *finding)
{
  const EmberScan *scan = self->scan;
  g_autoptr (GString) text = g_string_new (self->finding.evidence);

  ember_culprit_append (scan->profile, self->members, self->finding.subject, text);
  if (finding->n_ranks != EMBER_ABSENT)
    {
      g_string_append_printf (g_string_append_c (text, ' '),
                              finding->n_ranks == 1 ? _ ("It is so on %ld of %u ranks: rank %ld.")
                              : self->n_runs > 1
                                  ? _ ("It is so on %ld of %u ranks, and these figures are of the worst, rank %ld.")
                                  : _ ("It is so on %ld of %u ranks, and worst on rank %ld."),
                              (long) finding->n_ranks, count_ranks (scan->profile), (long) finding->worst_rank);
      return g_string_chunk_insert (scan->texts, text->str);
    }
  if (self->n_runs > 1)
    {
      g_string_append_c (text, ' ');
      g_string_append_printf (text, _ ("It is so in %u of %u runs, and these figures are of the worst."), self->n_runs,
                              scan->profile->n_runs);
    }
  if (scan->profile->n_runs > 1)
    g_string_append_printf (text, " (%u: %s)", scan->run->number, scan->run->file);
  return g_string_chunk_insert (scan->texts, text->str);
}

static gboolean
is_enough (const EmberCandidate *self, const EmberFindingRule *rule, gint64 cost)
{
  return cost == EMBER_ABSENT
         || (ember_scan_is_notable (self->scan, cost)
             && (double) cost * 100 >= (double) self->scan->length * rule->least_percent);
}

void
ember_candidates_settle (GPtrArray *found, const EmberFindingRule *rule, GArray *findings)
{
  g_autoptr (GPtrArray) merged = merge_runs (found, rule);

  EMBER_FOREACH (EmberCandidate, candidate, merged)
    {
      EmberFinding finding = candidate->finding;
      guint owner = rule->mend == EMBER_MEND_TIME ? 0 : yield_to_earlier (candidate, rule);

      if (owner)
        fold_into (&g_array_index (findings, EmberFinding, owner - 1), candidate, rule);
      if (owner || g_cancellable_is_cancelled (candidate->scan->cancellable))
        continue;
      if (can_replay (candidate, rule) && is_enough (candidate, rule, finding.cost))
        finding.cost = predict_gain (candidate, rule);
      if (!is_enough (candidate, rule, finding.cost))
        continue;
      finding.rule = rule->id;
      finding.file = candidate->scan->run->file;
      finding.title = finding.title ? finding.title : _ (rule->title);
      find_ranks (candidate, &finding);
      finding.evidence = complete_evidence (candidate, &finding);
      g_array_append_val (findings, finding);
      if (rule->mend != EMBER_MEND_TIME)
        claim (candidate, rule, findings->len);
    }
}
