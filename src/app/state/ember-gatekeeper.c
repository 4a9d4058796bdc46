#include "app/state/ember-gatekeeper.h"

#include "app/state/ember-job.h"
#include "report/ember-gates-table.h"

typedef struct
{
  GPtrArray *profiles, *baselines;
  EmberRules *rules; /* NULL for the default gates */
} Question;

typedef struct
{
  GPtrArray *verdicts, *base_verdicts;
  GPtrArray *listing; /* borrows from both */
  EmberRules *defaults;
} Answer;

struct _EmberGatekeeper
{
  GObject parent_instance;
  GPtrArray *profiles, *baselines;
  EmberRules *rules, *undo_rules;
  GFile *file, *undo_file;
  gboolean can_undo;
  Answer *answer;
  GFileMonitor *monitor;
  GCancellable *job;
};

G_DEFINE_FINAL_TYPE (EmberGatekeeper, ember_gatekeeper, G_TYPE_OBJECT)

static guint changed_signal, file_signal;

static void
free_question (gpointer data)
{
  Question *question = data;

  g_ptr_array_unref (question->profiles);
  g_ptr_array_unref (question->baselines);
  g_clear_pointer (&question->rules, ember_rules_free);
  g_free (question);
}

static void
free_answer (gpointer data)
{
  Answer *answer = data;

  g_ptr_array_unref (answer->listing);
  g_clear_pointer (&answer->verdicts, g_ptr_array_unref);
  g_clear_pointer (&answer->base_verdicts, g_ptr_array_unref);
  g_clear_pointer (&answer->defaults, ember_rules_free);
  g_free (answer);
}

static int
compare_by_rule (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE ((*(EmberVerdict *const *) a)->rule, (*(EmberVerdict *const *) b)->rule);
}

static gpointer
judge (gpointer input, GCancellable *cancellable, GError **error)
{
  const Question *asked = input;
  EmberProfile **baselines = (EmberProfile **) asked->baselines->pdata;
  Answer *answer = g_new0 (Answer, 1);

  answer->listing = g_ptr_array_new ();
  answer->defaults = asked->rules ? NULL : ember_rules_new_default (asked->profiles->pdata[0], cancellable);
  answer->verdicts = ember_gates_judge (asked->rules, (EmberProfile **) asked->profiles->pdata, asked->profiles->len,
                                        baselines, asked->baselines->len, cancellable);
  if (asked->baselines->len > 0)
    answer->base_verdicts = ember_gates_judge (asked->rules ? asked->rules : answer->defaults, baselines,
                                               asked->baselines->len, NULL, 0, cancellable);
  for (guint i = 0; answer->base_verdicts && i < answer->base_verdicts->len; i++)
    /* A baseline has nothing to have changed from. */
    if (((EmberVerdict *) answer->base_verdicts->pdata[i])->measure != EMBER_MEASURE_CHANGE)
      g_ptr_array_add (answer->listing, answer->base_verdicts->pdata[i]);
  if (answer->verdicts)
    g_ptr_array_extend (answer->listing, answer->verdicts, NULL, NULL);
  g_ptr_array_sort (answer->listing, compare_by_rule);
  return answer;
}

static void
take_verdicts (gpointer owner, gpointer answer, const GError *error)
{
  EmberGatekeeper *self = owner;
  g_clear_pointer (&self->answer, free_answer);
  self->answer = answer;
  g_signal_emit (self, changed_signal, 0);
}

static Question *
ask (EmberGatekeeper *self)
{
  const Question asked = { g_ptr_array_ref (self->profiles), g_ptr_array_ref (self->baselines),
                           .rules = self->rules ? ember_rules_copy (self->rules) : NULL };

  return g_memdup2 (&asked, sizeof asked);
}

static void
judge_again (EmberGatekeeper *self)
{
  static const EmberJobType type = { judge, take_verdicts, free_question, free_answer };

  if (self->profiles)
    ember_job_start (&self->job, &type, self, ask (self));
}

static EmberTable *
remake_table (gpointer asked)
{
  Answer *answer = judge (asked, NULL, NULL);
  EmberTable *table = ember_gates_table_new (answer->listing, FALSE);

  free_answer (answer);
  return table;
}

EmberRemake
ember_gatekeeper_get_remake (EmberGatekeeper *self)
{
  return (EmberRemake){ remake_table, ask (self), free_question };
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
  return self->rules || !self->answer ? self->rules : self->answer->defaults;
}

GPtrArray *
ember_gatekeeper_get_verdicts (EmberGatekeeper *self)
{
  return self->answer ? self->answer->verdicts : NULL;
}

GPtrArray *
ember_gatekeeper_get_listing (EmberGatekeeper *self)
{
  return self->answer ? self->answer->listing : NULL;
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
ember_gatekeeper_has_own_rules (EmberGatekeeper *self)
{
  return self->rules != NULL;
}

static guint
find_index (const EmberRules *rules, const char *name)
{
  for (guint i = 0; rules && name && i < ember_rules_count (rules); i++)
    if (g_str_equal (ember_rules_get (rules, i)->name, name))
      return i;
  return EMBER_NONE;
}

const EmberRule *
ember_gatekeeper_find_rule (EmberGatekeeper *self, const char *name)
{
  guint index = find_index (ember_gatekeeper_get_rules (self), name);

  return index == EMBER_NONE ? NULL : ember_rules_get (ember_gatekeeper_get_rules (self), index);
}

gboolean
ember_gatekeeper_get_worst (EmberGatekeeper *self, EmberOutcome *worst)
{
  if (!self->answer || !ember_gatekeeper_get_rules (self) || ember_rules_count (ember_gatekeeper_get_rules (self)) == 0)
    return FALSE;
  *worst = ember_verdicts_get_worst (self->answer->verdicts);
  return TRUE;
}

static void on_file_changed (EmberGatekeeper *self);

/* Takes @rules, which are NULL for the default gates. @file may be NULL. */
static void
take_rules (EmberGatekeeper *self, EmberRules *rules, GFile *file)
{
  g_autoptr (GFile) next = file ? g_object_ref (file) : NULL;

  g_clear_pointer (&self->undo_rules, ember_rules_free);
  self->undo_rules = self->rules;
  self->rules = rules;
  self->can_undo = TRUE;
  g_set_object (&self->undo_file, self->file);
  if (g_set_object (&self->file, next))
    {
      g_clear_object (&self->monitor);
      self->monitor = next ? g_file_monitor_file (next, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
      if (self->monitor)
        g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_file_changed), self, G_CONNECT_SWAPPED);
      g_signal_emit (self, file_signal, 0);
    }
  judge_again (self);
}

/* A file that is half written, or broken for now, leaves the rules as they were. */
static void
on_file_changed (EmberGatekeeper *self)
{
  g_autoptr (EmberRules) rules = ember_rules_load (self->file, NULL);
  g_autofree char *text = rules ? ember_rules_to_text (rules) : NULL, *known = ember_rules_to_text (self->rules);

  if (!rules || g_str_equal (text, known))
    return;
  take_rules (self, g_steal_pointer (&rules), self->file);
  self->can_undo = FALSE;
}

gboolean
ember_gatekeeper_open (EmberGatekeeper *self, GFile *file, GError **error)
{
  EmberRules *rules = ember_rules_load (file, error);

  if (!rules)
    return FALSE;
  take_rules (self, rules, file);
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
  take_rules (self, g_steal_pointer (&rules), file);
  self->can_undo = FALSE;
  return TRUE;
}

gboolean
ember_gatekeeper_edit (EmberGatekeeper *self, const char *name, const EmberRule *rule, GError **error)
{
  /* Read afresh, so that an edit never writes over what someone typed into the file. */
  g_autoptr (EmberRules) rules =
      self->file && g_file_query_exists (self->file, NULL) ? ember_rules_load (self->file, error) : copy_rules (self);
  guint index = find_index (rules, name);

  if (!rules)
    return FALSE;
  if (!rule && index != EMBER_NONE)
    ember_rules_remove (rules, index);
  if ((rule && !ember_rules_put (rules, index, rule, error))
      || (self->file && !ember_rules_save (rules, self->file, error)))
    return FALSE;
  take_rules (self, g_steal_pointer (&rules), self->file);
  return TRUE;
}

void
ember_gatekeeper_copy_rules (EmberGatekeeper *self, EmberGatekeeper *other)
{
  take_rules (self, other->rules ? ember_rules_copy (other->rules) : NULL, other->file);
  self->can_undo = FALSE;
}

void
ember_gatekeeper_use_defaults (EmberGatekeeper *self)
{
  take_rules (self, NULL, NULL);
}

gboolean
ember_gatekeeper_undo (EmberGatekeeper *self, GError **error)
{
  if (!self->can_undo)
    return TRUE;
  if (self->file && self->file == self->undo_file && !ember_rules_save (self->undo_rules, self->file, error))
    return FALSE;
  take_rules (self, g_steal_pointer (&self->undo_rules), self->undo_file);
  self->can_undo = FALSE;
  return TRUE;
}

static void
ember_gatekeeper_finalize (GObject *object)
{
  EmberGatekeeper *self = EMBER_GATEKEEPER (object);

  ember_job_cancel (&self->job);
  drop_profiles (self);
  g_clear_object (&self->monitor);
  g_clear_object (&self->file);
  g_clear_object (&self->undo_file);
  g_clear_pointer (&self->answer, free_answer);
  g_clear_pointer (&self->rules, ember_rules_free);
  g_clear_pointer (&self->undo_rules, ember_rules_free);
  G_OBJECT_CLASS (ember_gatekeeper_parent_class)->finalize (object);
}

static void
ember_gatekeeper_class_init (EmberGatekeeperClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_gatekeeper_finalize;
  file_signal =
      g_signal_new ("file-chosen", EMBER_TYPE_GATEKEEPER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  changed_signal =
      g_signal_new ("changed", EMBER_TYPE_GATEKEEPER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_gatekeeper_init (EmberGatekeeper *self)
{
}
