#include "analysis/compare/ember-noise.h"
#include "analysis/ember-frames.h"
#include "analysis/gates/ember-gate-private.h"

#include <glib/gi18n.h>
#include <math.h>

/* A value that equals its limit must pass, though a division may have cost it its last bits. */
#define ROUNDING 1e-14

typedef struct
{
  EmberProfile *const *profiles, *const *baselines;
  guint n_profiles, n_baselines;
  GPtrArray *verdicts;
  GCancellable *cancellable;
} Trial;

const char *
ember_outcome_id (EmberOutcome outcome)
{
  static const char *const ids[] = { N_ ("pass"), N_ ("warn"), N_ ("unknown"), N_ ("fail") };

  return ids[outcome];
}

const char *
ember_outcome_title (EmberOutcome outcome)
{
  static const char *const titles[] = { N_ ("Pass"), N_ ("Warn"), N_ ("Unknown"), N_ ("Fail") };

  return _ (titles[outcome]);
}

EmberOutcome
ember_verdicts_get_worst (const GPtrArray *verdicts)
{
  EmberOutcome worst = verdicts->len ? EMBER_OUTCOME_PASS : EMBER_OUTCOME_UNKNOWN;

  for (guint i = 0; i < verdicts->len; i++)
    worst = MAX (worst, ((const EmberVerdict *) verdicts->pdata[i])->outcome);
  return worst;
}

static void
free_verdict (gpointer data)
{
  EmberVerdict *self = data;

  g_clear_pointer (&self->profile, ember_profile_unref);
  ember_filter_clear (&self->rows);
  g_free (self->name);
  g_free (self->subject);
  g_free (self->reason);
  g_free (self->advice);
  g_free (self);
}

static EmberVerdict *
add_blank_verdict (GPtrArray *verdicts, const char *file, const char *name)
{
  const EmberVerdict blank = {
    NULL, 0,   g_strdup (name), EMBER_NONE,          EMBER_N_MEASURES,    EMBER_OUTCOME_UNKNOWN, NAN, NAN, NAN,
    NAN,  NAN, .file = file,    .slice = EMBER_NONE, .frame = EMBER_NONE, .time = EMBER_ALL_TIME
  };
  EmberVerdict *self = g_memdup2 (&blank, sizeof blank);

  g_ptr_array_add (verdicts, self);
  return self;
}

static EmberVerdict *
add_verdict (Trial *trial, guint place, const char *name)
{
  EmberVerdict *self = add_blank_verdict (trial->verdicts, trial->profiles[place]->runs[0]->file, name);

  self->profile = ember_profile_ref (trial->profiles[place]);
  self->place = place;
  return self;
}

void
ember_verdicts_add_unreadable (GPtrArray *verdicts, const char *file, const char *reason)
{
  add_blank_verdict (verdicts, file, _ ("Unreadable file"))->reason = g_utf8_make_valid (reason, -1);
}

void
ember_verdict_set_reason (EmberVerdict *self, const char *format, ...)
{
  va_list arguments;

  g_free (self->reason);
  va_start (arguments, format);
  self->reason = g_strdup_vprintf (format, arguments);
  va_end (arguments);
}

/* A block that was asked for by name and never ended may have taken any time. */
void
ember_gate_doubt_unfinished (const EmberGate *gate, guint flags, EmberVerdict *verdict)
{
  if (gate->filter.globs && (flags & EMBER_FLAG_UNFINISHED))
    ember_verdict_set_reason (verdict, _ ("A matching slice never ended"));
}

void
ember_verdict_point_at (EmberVerdict *self, char *subject, EmberFilter rows, guint32 slice)
{
  g_free (self->subject);
  ember_filter_clear (&self->rows);
  self->subject = subject;
  self->rows = rows;
  self->slice = slice;
  self->time = EMBER_ALL_TIME;
}

char *
ember_verdict_describe_limit (const EmberVerdict *self)
{
  return isnan (self->limit)
             ? g_strdup ("")
             : g_strdup_printf ("%s %s", self->is_upper ? "≤" : "≥", ember_format (self->limit, self->unit).text);
}

static gboolean
is_beyond (const EmberVerdict *self, double value, double limit)
{
  return (self->is_upper ? value - limit : limit - value) > fabs (limit) * ROUNDING;
}

EmberText
ember_verdict_format_value (const EmberVerdict *self)
{
  EmberText text = ember_format (self->value, self->unit);
  double broken = is_beyond (self, self->value, self->fail_limit) ? self->fail_limit : self->limit;
  gboolean is_share = self->unit == EMBER_UNIT_SHARE || self->unit == EMBER_UNIT_CHANGE;
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (!is_beyond (self, self->value, broken) || !g_str_equal (text.text, ember_format (broken, self->unit).text))
    return text;
  if (self->unit == EMBER_UNIT_NANOSECONDS || self->unit == EMBER_UNIT_MILLISECONDS)
    return ember_format_exact_time (ember_round (self->value * (self->unit == EMBER_UNIT_NANOSECONDS ? 1 : 1e6)));
  g_snprintf (text.text, sizeof text.text, "%s%s",
              g_ascii_formatd (digits, sizeof digits, self->unit == EMBER_UNIT_BYTES ? "%.0f" : "%.9g",
                               self->value * (is_share ? 100 : 1)),
              is_share || self->unit == EMBER_UNIT_PERCENT ? "%"
              : self->unit == EMBER_UNIT_FPS               ? " FPS"
                                                           : "");
  return text;
}

static EmberOutcome
place (const EmberVerdict *self, double value)
{
  return is_beyond (self, value, self->fail_limit) ? EMBER_OUTCOME_FAIL
         : is_beyond (self, value, self->limit)    ? EMBER_OUTCOME_WARN
                                                   : EMBER_OUTCOME_PASS;
}

static void
explain (EmberVerdict *self)
{
  EmberText value = ember_verdict_format_value (self);
  EmberText limit = ember_format (self->outcome == EMBER_OUTCOME_FAIL ? self->fail_limit : self->limit, self->unit);
  gboolean is_slow = self->measure == EMBER_MEASURE_FPS && !self->is_upper && self->value < EMBER_SMOOTH_FPS;

  if (self->outcome == EMBER_OUTCOME_PASS)
    ember_verdict_set_reason (self, _ ("Within the limit"));
  else if (self->advice)
    ember_verdict_set_reason (self, self->is_upper ? _ ("%s is over %s; %s") : _ ("%s is under %s; %s"), value.text,
                              limit.text, self->advice);
  else if (is_slow && self->value < EMBER_USABLE_FPS)
    ember_verdict_set_reason (self, _ ("%s is under %s; the scene probably has too much geometry"), value.text,
                              limit.text);
  else if (is_slow)
    ember_verdict_set_reason (self, _ ("%s is under %s; try cheaper effects or simpler meshes"), value.text,
                              limit.text);
  else
    ember_verdict_set_reason (self, self->is_upper ? _ ("%s is over %s") : _ ("%s is under %s"), value.text,
                              limit.text);
}

static void
decide (EmberVerdict *self)
{
  if (self->profile && ember_profile_lost_data (self->profile) && !self->reason)
    ember_verdict_set_reason (self, _ ("Data was lost on import"));
  if (isnan (self->value))
    {
      if (!self->reason)
        ember_verdict_set_reason (self, _ ("The profile does not give this measure for the chosen rows"));
      return;
    }
  self->outcome = place (self, self->value);
  if (!isnan (self->low) && place (self, self->low) != place (self, self->high))
    {
      self->outcome = EMBER_OUTCOME_UNKNOWN;
      ember_verdict_set_reason (self, _ ("Too noisy: the change lies between %s and %s"),
                                ember_format (self->low, self->unit).text, ember_format (self->high, self->unit).text);
    }
  else if (self->reason && self->outcome != EMBER_OUTCOME_FAIL)
    self->outcome = EMBER_OUTCOME_UNKNOWN;
  else
    explain (self);
}

gboolean
ember_gates_use_baselines (const EmberRules *rules)
{
  const char *argument = NULL;

  for (guint i = 0; rules && i < ember_rules_count (rules); i++)
    if (ember_measure_parse (ember_rules_get (rules, i)->values[EMBER_KEY_MEASURE], &argument) == EMBER_MEASURE_CHANGE)
      return TRUE;
  return FALSE;
}

gboolean
ember_gates_are_repeats (guint n_profiles, guint n_baselines)
{
  return MIN (n_profiles, n_baselines) >= EMBER_MIN_SAMPLES;
}

static void
set_limits (EmberVerdict *self, const EmberGate *gate, guint rule)
{
  self->rule = rule;
  self->measure = gate->measure;
  self->limit = gate->limit;
  self->fail_limit = gate->fail_limit;
  self->is_upper = gate->is_upper;
  self->unit = gate->unit;
}

static void
judge (Trial *trial, guint profile, const EmberRule *rule, guint index)
{
  g_auto (EmberGate) gate = { NULL };
  EmberRuleKey culprit = 0;

  if (!ember_gate_init (&gate, rule, &culprit, NULL))
    g_assert_not_reached ();

  gboolean are_repeats =
      gate.measure == EMBER_MEASURE_CHANGE && ember_gates_are_repeats (trial->n_profiles, trial->n_baselines);
  if (are_repeats && profile > 0)
    return;
  EmberVerdict *verdict = add_verdict (trial, profile, rule->name);
  set_limits (verdict, &gate, index);
  if (gate.measure == EMBER_MEASURE_CHANGE)
    ember_measure_change (&gate, trial->profiles + profile, are_repeats ? trial->n_profiles : 1, trial->baselines,
                          trial->n_baselines, verdict, trial->cancellable);
  else
    ember_measure_get_func (gate.measure) (&gate, verdict, trial->cancellable);
  decide (verdict);
}

GPtrArray *
ember_gates_judge (const EmberRules *rules, EmberProfile *const *profiles, guint n_profiles,
                   EmberProfile *const *baselines, guint n_baselines, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) verdicts = g_ptr_array_new_with_free_func (free_verdict);
  Trial trial = { profiles, baselines, n_profiles, n_baselines, verdicts, cancellable };

  for (guint i = 0; i < n_profiles; i++)
    {
      g_autoptr (EmberRules) defaults = rules ? NULL : ember_rules_new_default (profiles[i], cancellable);
      const EmberRules *chosen = rules ? rules : defaults;

      for (guint j = 0; j < ember_rules_count (chosen); j++)
        judge (&trial, i, ember_rules_get (chosen, j), rules ? j : EMBER_NONE);
      if (!rules && ember_rules_count (defaults) == 0)
        ember_verdict_set_reason (
            add_verdict (&trial, i, _ ("Default gates")),
            _ ("None applies: there are no frames, no timeline of GPU work, and too little host work to have a hotspot"));
    }
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&verdicts);
}

static gboolean
is_of_job (const EmberRule *rule)
{
  const char *argument = NULL;
  EmberMeasure measure = ember_measure_parse (rule->values[EMBER_KEY_MEASURE], &argument);

  return measure != EMBER_N_MEASURES && ember_measure_info (measure)->is_of_job;
}

guint
ember_gates_count_of_job (const EmberRules *rules)
{
  guint count = 0;

  for (guint i = 0; rules && i < ember_rules_count (rules); i++)
    count += is_of_job (ember_rules_get (rules, i));
  return count;
}

GPtrArray *
ember_gates_judge_job (const EmberRules *rules, const EmberRanks *job, const char *file)
{
  GPtrArray *verdicts = g_ptr_array_new_with_free_func (free_verdict);

  for (guint i = 0; rules && i < ember_rules_count (rules); i++)
    {
      g_auto (EmberGate) gate = { NULL };
      EmberRuleKey culprit = 0;
      if (!is_of_job (ember_rules_get (rules, i))
          || !ember_gate_init (&gate, ember_rules_get (rules, i), &culprit, NULL))
        continue;

      EmberVerdict *verdict = add_blank_verdict (verdicts, file, gate.rule->name);
      set_limits (verdict, &gate, i);
      ember_measure_job (&gate, job, verdict);
      decide (verdict);
    }
  return verdicts;
}
