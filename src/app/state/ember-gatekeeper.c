#include "app/state/ember-gatekeeper.h"

#include "app/state/ember-file-watch.h"
#include "app/state/ember-job.h"
#include "base/ember-error.h"
#include "report/ember-gates-table.h"
#include "report/ember-output.h"

#include <glib/gi18n.h>

typedef struct
{
  GPtrArray *profiles, *baselines;
  EmberRules *rules; /* NULL for the default gates */
  gboolean has_problem;
} Question;

typedef struct
{
  GPtrArray *verdicts, *base_verdicts;
  GPtrArray *listing; /* borrows from both */
  EmberRules *defaults;
} Answer;

typedef enum
{
  UNDO_NOTHING,
  UNDO_CHOICE, /* of other rules or another file, which wrote nothing */
  UNDO_EDIT,
  UNDO_OVERTAKEN /* an edit, after which the file was changed elsewhere */
} Undo;

struct _EmberGatekeeper
{
  GObject parent_instance;
  GPtrArray *profiles, *baselines;
  EmberRules *rules, *undo_rules;
  GFile *file, *undo_file;
  Undo undo;
  GError *problem; /* why @file cannot be read now; @rules are then the last that could */
  Answer *answer;
  EmberFileWatch *watch;
  GCancellable *job;
};

G_DEFINE_FINAL_TYPE (EmberGatekeeper, ember_gatekeeper, G_TYPE_OBJECT)

static guint changed_signal, file_signal, rules_signal;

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

static void
make_unknown (gpointer data, gpointer reason)
{
  EmberVerdict *verdict = data;

  verdict->outcome = EMBER_OUTCOME_UNKNOWN;
  g_free (verdict->reason);
  verdict->reason = g_strdup (reason);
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
  for (guint i = 0; answer->verdicts && i < answer->verdicts->len; i++)
    {
      EmberVerdict *verdict = answer->verdicts->pdata[i];

      /* The table tells files apart by their places. */
      verdict->place += asked->baselines->len;
      g_ptr_array_add (answer->listing, verdict);
    }
  g_ptr_array_sort (answer->listing, compare_by_rule);
  if (asked->has_problem)
    g_ptr_array_foreach (answer->listing, make_unknown, _ ("The rules file cannot be read"));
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
                           .rules = self->rules ? ember_rules_copy (self->rules) : NULL,
                           .has_problem = self->problem != NULL };

  return g_memdup2 (&asked, sizeof asked);
}

static void
judge_again (EmberGatekeeper *self)
{
  static const EmberJobType type = { judge, take_verdicts, free_question, free_answer };

  if (self->profiles)
    ember_job_start (&self->job, &type, self, ask (self));
  else
    g_signal_emit (self, rules_signal, 0);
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

const char *
ember_gatekeeper_get_problem (EmberGatekeeper *self)
{
  return self->problem ? self->problem->message : NULL;
}

gboolean
ember_gatekeeper_get_worst (EmberGatekeeper *self, EmberOutcome *worst)
{
  if (self->problem)
    {
      *worst = EMBER_OUTCOME_UNKNOWN;
      return TRUE;
    }
  if (!self->answer || !ember_gatekeeper_get_rules (self) || ember_rules_count (ember_gatekeeper_get_rules (self)) == 0)
    return FALSE;
  *worst = ember_verdicts_get_worst (self->answer->verdicts);
  return TRUE;
}

/* Takes @rules, which are NULL for the default gates. @file may be NULL. @undo says how to take this back. */
static void
take_rules (EmberGatekeeper *self, EmberRules *rules, GFile *file, Undo undo)
{
  g_autoptr (GFile) next = file ? g_object_ref (file) : NULL;

  g_clear_error (&self->problem);
  g_clear_pointer (&self->undo_rules, ember_rules_free);
  self->undo_rules = self->rules;
  self->rules = rules;
  self->undo = undo;
  g_set_object (&self->undo_file, self->file);
  if (g_set_object (&self->file, next))
    {
      g_clear_object (&self->watch);
      self->watch = next ? ember_file_watch_new (&next, 1) : NULL;
      if (self->watch)
        g_signal_connect_object (self->watch, "changed", G_CALLBACK (ember_gatekeeper_reload), self, G_CONNECT_SWAPPED);
      g_signal_emit (self, file_signal, 0);
    }
  judge_again (self);
}

static gboolean
are_same_rules (const EmberRules *one, const EmberRules *other)
{
  g_autofree char *a = ember_rules_to_text (one), *b = ember_rules_to_text (other);

  return g_str_equal (a, b);
}

/* Returns: whether the file held other rules than those in use */
static gboolean
read_file (EmberGatekeeper *self)
{
  /* A pipe, as from --rules <(…), cannot be read twice. */
  if (g_file_query_file_type (self->file, G_FILE_QUERY_INFO_NONE, NULL) == G_FILE_TYPE_SPECIAL)
    return FALSE;

  g_autoptr (GError) earlier = g_steal_pointer (&self->problem);
  ember_file_watch_mark_read (self->watch);

  g_autoptr (EmberRules) rules = ember_rules_load (self->file, &self->problem);
  gboolean differs = rules && !are_same_rules (rules, self->rules);
  if (differs)
    take_rules (self, g_steal_pointer (&rules), self->file, self->undo >= UNDO_EDIT ? UNDO_OVERTAKEN : UNDO_NOTHING);
  else if (g_strcmp0 (earlier ? earlier->message : NULL, ember_gatekeeper_get_problem (self)) != 0)
    judge_again (self);
  return differs;
}

void
ember_gatekeeper_reload (EmberGatekeeper *self)
{
  if (self->file)
    read_file (self);
}

void
ember_gatekeeper_check_file (EmberGatekeeper *self)
{
  if (self->watch)
    ember_file_watch_check (self->watch);
}

/* For after read_file(). A file that has gone holds nothing to lose, and is written anew. */
static gboolean
check_was_read (EmberGatekeeper *self, GError **error)
{
  if (!self->problem || g_error_matches (self->problem, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return TRUE;
  g_propagate_error (error, g_error_copy (self->problem));
  return FALSE;
}

static gboolean
refuse_to_overwrite (EmberGatekeeper *self, GError **error)
{
  g_autofree char *name = g_file_get_parse_name (self->file);

  return ember_fail (error, EMBER_ERROR_USAGE, _ ("%s: It was changed elsewhere, and is left as it is"), name);
}

static gboolean
write_file (const EmberRules *rules, GFile *file, GError **error)
{
  g_autofree char *text = ember_rules_to_text (rules);

  if (!g_file_peek_path (file))
    return ember_fail (error, EMBER_ERROR_USAGE, "%s", _ ("Choose a local folder to save in"));
  return ember_output_save_text (g_file_peek_path (file), text, error);
}

gboolean
ember_gatekeeper_open (EmberGatekeeper *self, GFile *file, GError **error)
{
  EmberRules *rules = ember_rules_load (file, error);

  if (!rules)
    return FALSE;
  take_rules (self, rules, file, UNDO_CHOICE);
  return TRUE;
}

void
ember_gatekeeper_follow (EmberGatekeeper *self, GFile *file)
{
  g_autoptr (GError) problem = NULL;

  if (ember_gatekeeper_open (self, file, &problem))
    return;
  take_rules (self, ember_rules_new (), file, UNDO_CHOICE);
  self->problem = g_steal_pointer (&problem);
  judge_again (self);
}

EmberRules *
ember_gatekeeper_copy_rules (EmberGatekeeper *self)
{
  return ember_gatekeeper_get_rules (self) ? ember_rules_copy (ember_gatekeeper_get_rules (self)) : ember_rules_new ();
}

gboolean
ember_gatekeeper_save_as (EmberGatekeeper *self, GFile *file, GError **error)
{
  gboolean is_own_file = self->file && g_file_equal (self->file, file);

  if (is_own_file && read_file (self))
    return refuse_to_overwrite (self, error);
  if (is_own_file && !check_was_read (self, error))
    return FALSE;

  g_autoptr (EmberRules) rules = ember_gatekeeper_copy_rules (self);
  if (!write_file (rules, file, error))
    return FALSE;
  take_rules (self, g_steal_pointer (&rules), file, UNDO_NOTHING);
  return TRUE;
}

static gboolean
have_same_gate (const EmberRules *one, const EmberRules *other, const char *name)
{
  guint a = find_index (one, name), b = find_index (other, name);

  if (a == EMBER_NONE || b == EMBER_NONE)
    return a == b;
  for (EmberRuleKey key = 0; key < EMBER_N_RULE_KEYS; key++)
    if (g_strcmp0 (ember_rules_get (one, a)->values[key], ember_rules_get (other, b)->values[key]) != 0)
      return FALSE;
  return TRUE;
}

gboolean
ember_gatekeeper_edit (EmberGatekeeper *self, const EmberRules *seen, const char *name, const EmberRule *rule,
                       GError **error)
{
  ember_gatekeeper_reload (self);
  if (!check_was_read (self, error))
    return FALSE;

  g_autoptr (EmberRules) rules = ember_gatekeeper_copy_rules (self);
  guint index = find_index (rules, name);
  if (self->file && !have_same_gate (seen, rules, name))
    return ember_fail (error, EMBER_ERROR_USAGE,
                       _ ("“%s” was changed in the rules file meanwhile, so nothing was saved. Choose the gate again."),
                       name);
  if (!rule && index != EMBER_NONE)
    ember_rules_remove (rules, index);
  if (rule && !ember_rules_put (rules, index, rule, error))
    return FALSE;
  if (self->file && !write_file (rules, self->file, error))
    return FALSE;
  take_rules (self, g_steal_pointer (&rules), self->file, UNDO_EDIT);
  return TRUE;
}

void
ember_gatekeeper_inherit (EmberGatekeeper *self, EmberGatekeeper *other)
{
  take_rules (self, other->rules ? ember_rules_copy (other->rules) : NULL, other->file, UNDO_NOTHING);
  ember_gatekeeper_reload (self);
}

void
ember_gatekeeper_use_defaults (EmberGatekeeper *self)
{
  take_rules (self, NULL, NULL, UNDO_CHOICE);
}

gboolean
ember_gatekeeper_undo (EmberGatekeeper *self, GError **error)
{
  if (self->undo == UNDO_EDIT)
    ember_gatekeeper_reload (self);
  if (self->undo == UNDO_NOTHING)
    return TRUE;
  if (self->undo == UNDO_OVERTAKEN)
    return refuse_to_overwrite (self, error);
  if (self->undo == UNDO_EDIT && self->file
      && !(check_was_read (self, error) && write_file (self->undo_rules, self->file, error)))
    return FALSE;
  take_rules (self, g_steal_pointer (&self->undo_rules), self->undo_file, UNDO_NOTHING);
  /* A file that is taken up again was not watched meanwhile. */
  ember_gatekeeper_reload (self);
  return TRUE;
}

static void
ember_gatekeeper_finalize (GObject *object)
{
  EmberGatekeeper *self = EMBER_GATEKEEPER (object);

  ember_job_cancel (&self->job);
  drop_profiles (self);
  g_clear_object (&self->watch);
  g_clear_error (&self->problem);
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
  rules_signal =
      g_signal_new ("rules-changed", EMBER_TYPE_GATEKEEPER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  changed_signal =
      g_signal_new ("changed", EMBER_TYPE_GATEKEEPER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_gatekeeper_init (EmberGatekeeper *self)
{
}
