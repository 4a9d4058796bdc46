#include "app/ember-gatekeeper.h"

#include "app/ember-job.h"
#include "report/ember-gates-table.h"

struct _EmberGatekeeper
{
  GObject parent_instance;
  GPtrArray *profiles, *baselines, *verdicts;
  EmberRules *rules, *defaults;
  GFile *file;
  GFileMonitor *monitor;
  GCancellable *job;
};

typedef struct
{
  GPtrArray *profiles, *baselines, *verdicts;
  EmberRules *rules, *defaults;
} Judging;

G_DEFINE_FINAL_TYPE (EmberGatekeeper, ember_gatekeeper, G_TYPE_OBJECT)

static guint changed_signal;

const char *
ember_outcome_icon (EmberOutcome outcome)
{
  static const char *const icons[] = { [EMBER_OUTCOME_PASS] = "ember-pass-symbolic",
                                       [EMBER_OUTCOME_WARN] = "ember-warn-symbolic",
                                       [EMBER_OUTCOME_UNKNOWN] = "ember-unknown-symbolic",
                                       [EMBER_OUTCOME_FAIL] = "ember-fail-symbolic" };

  return icons[outcome];
}

const char *
ember_outcome_css_class (EmberOutcome outcome)
{
  static const char *const classes[] = { [EMBER_OUTCOME_PASS] = "success",
                                         [EMBER_OUTCOME_WARN] = "warning",
                                         [EMBER_OUTCOME_UNKNOWN] = "accent",
                                         [EMBER_OUTCOME_FAIL] = "error" };

  return classes[outcome];
}

static void
free_judging (gpointer data)
{
  Judging *judging = data;

  g_clear_pointer (&judging->profiles, g_ptr_array_unref);
  g_clear_pointer (&judging->baselines, g_ptr_array_unref);
  g_clear_pointer (&judging->verdicts, g_ptr_array_unref);
  g_clear_pointer (&judging->rules, ember_rules_free);
  g_clear_pointer (&judging->defaults, ember_rules_free);
  g_free (judging);
}

static gpointer
judge (gpointer input, GCancellable *cancellable, GError **error)
{
  const Judging *asked = input;
  Judging *answer = g_new0 (Judging, 1);

  if (!asked->rules)
    answer->defaults = ember_rules_new_default (asked->profiles->pdata[0], cancellable);
  answer->verdicts = ember_gates_judge (asked->rules, (EmberProfile **) asked->profiles->pdata, asked->profiles->len,
                                        (EmberProfile **) asked->baselines->pdata, asked->baselines->len, cancellable);
  return answer;
}

static void
take_verdicts (gpointer owner, gpointer result, const GError *error)
{
  EmberGatekeeper *self = owner;
  Judging *answer = result;

  g_clear_pointer (&self->verdicts, g_ptr_array_unref);
  g_clear_pointer (&self->defaults, ember_rules_free);
  self->verdicts = g_steal_pointer (&answer->verdicts);
  self->defaults = g_steal_pointer (&answer->defaults);
  free_judging (answer);
  g_signal_emit (self, changed_signal, 0);
}

static Judging *
ask (EmberGatekeeper *self)
{
  const Judging asked = { g_ptr_array_ref (self->profiles), g_ptr_array_ref (self->baselines),
                          .rules = self->rules ? ember_rules_copy (self->rules) : NULL };

  return g_memdup2 (&asked, sizeof asked);
}

static void
judge_again (EmberGatekeeper *self)
{
  static const EmberJobType type = { judge, take_verdicts, free_judging, free_judging };

  if (self->profiles)
    ember_job_start (&self->job, &type, self, ask (self));
}

static EmberTable *
remake_table (gpointer asked)
{
  Judging *answer = judge (asked, NULL, NULL);
  EmberTable *table = ember_gates_table_new (answer->verdicts, FALSE);

  free_judging (answer);
  return table;
}

EmberRemake
ember_gatekeeper_get_remake (EmberGatekeeper *self)
{
  return (EmberRemake){ remake_table, ask (self), free_judging };
}

static void
drop_profiles (EmberGatekeeper *self)
{
  g_clear_pointer (&self->profiles, g_ptr_array_unref);
  g_clear_pointer (&self->baselines, g_ptr_array_unref);
}

void
ember_gatekeeper_set_profiles (EmberGatekeeper *self, GPtrArray *profiles, GPtrArray *baselines)
{
  drop_profiles (self);
  self->profiles = profiles;
  self->baselines = baselines;
  judge_again (self);
}

const EmberRules *
ember_gatekeeper_get_rules (EmberGatekeeper *self)
{
  return self->rules ? self->rules : self->defaults;
}

GPtrArray *
ember_gatekeeper_get_verdicts (EmberGatekeeper *self)
{
  return self->verdicts;
}

GFile *
ember_gatekeeper_get_file (EmberGatekeeper *self)
{
  return self->file;
}

gboolean
ember_gatekeeper_is_unsaved (EmberGatekeeper *self)
{
  return self->rules && !self->file;
}

gboolean
ember_gatekeeper_is_current (EmberGatekeeper *self)
{
  return self->verdicts && !self->job;
}

gboolean
ember_gatekeeper_get_worst (EmberGatekeeper *self, EmberOutcome *worst)
{
  if (!self->verdicts || !ember_gatekeeper_get_rules (self)
      || ember_rules_count (ember_gatekeeper_get_rules (self)) == 0)
    return FALSE;
  *worst = ember_verdicts_get_worst (self->verdicts);
  return TRUE;
}

static void
take_rules (EmberGatekeeper *self, EmberRules *rules)
{
  g_clear_pointer (&self->rules, ember_rules_free);
  self->rules = rules;
  judge_again (self);
}

/* A file that is half written, or broken for now, leaves the rules as they were. */
static void
on_file_changed (EmberGatekeeper *self)
{
  EmberRules *rules = ember_rules_load (self->file, NULL);

  if (rules)
    take_rules (self, rules);
}

static void
watch (EmberGatekeeper *self, GFile *file)
{
  g_set_object (&self->file, file);
  g_clear_object (&self->monitor);
  self->monitor = file ? g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
  if (self->monitor)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_file_changed), self, G_CONNECT_SWAPPED);
}

gboolean
ember_gatekeeper_open (EmberGatekeeper *self, GFile *file, GError **error)
{
  EmberRules *rules = ember_rules_load (file, error);

  if (!rules)
    return FALSE;
  watch (self, file);
  take_rules (self, rules);
  return TRUE;
}

static EmberRules *
copy_rules (EmberGatekeeper *self)
{
  return ember_gatekeeper_get_rules (self) ? ember_rules_copy (ember_gatekeeper_get_rules (self)) : ember_rules_new ();
}

gboolean
ember_gatekeeper_save_as (EmberGatekeeper *self, GFile *file, GError **error)
{
  g_autoptr (EmberRules) rules = copy_rules (self);

  if (!ember_rules_save (rules, file, error))
    return FALSE;
  watch (self, file);
  take_rules (self, g_steal_pointer (&rules));
  return TRUE;
}

gboolean
ember_gatekeeper_edit (EmberGatekeeper *self, const char *name, const EmberRule *rule, GError **error)
{
  /* Read afresh, so that an edit never writes over what someone typed into the file. */
  g_autoptr (EmberRules) rules =
      self->file && g_file_query_exists (self->file, NULL) ? ember_rules_load (self->file, error) : copy_rules (self);
  guint index = EMBER_NONE;

  if (!rules)
    return FALSE;
  for (guint i = 0; name && i < ember_rules_count (rules); i++)
    index = g_str_equal (ember_rules_get (rules, i)->name, name) ? i : index;
  if (!rule && index != EMBER_NONE)
    ember_rules_remove (rules, index);
  if ((rule && !ember_rules_put (rules, index, rule, error))
      || (self->file && !ember_rules_save (rules, self->file, error)))
    return FALSE;
  take_rules (self, g_steal_pointer (&rules));
  return TRUE;
}

void
ember_gatekeeper_copy_rules (EmberGatekeeper *self, EmberGatekeeper *other)
{
  if (!other->rules)
    return;
  watch (self, other->file);
  take_rules (self, ember_rules_copy (other->rules));
}

static void
ember_gatekeeper_finalize (GObject *object)
{
  EmberGatekeeper *self = EMBER_GATEKEEPER (object);

  ember_job_cancel (&self->job);
  watch (self, NULL);
  drop_profiles (self);
  g_clear_pointer (&self->verdicts, g_ptr_array_unref);
  g_clear_pointer (&self->rules, ember_rules_free);
  g_clear_pointer (&self->defaults, ember_rules_free);
  G_OBJECT_CLASS (ember_gatekeeper_parent_class)->finalize (object);
}

static void
ember_gatekeeper_class_init (EmberGatekeeperClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_gatekeeper_finalize;
  changed_signal =
      g_signal_new ("changed", EMBER_TYPE_GATEKEEPER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_gatekeeper_init (EmberGatekeeper *self)
{
}
