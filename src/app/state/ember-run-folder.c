#include "app/state/ember-run-folder.h"

#include "analysis/ranks/ember-ranks-files.h"
#include "app/state/ember-document.h"
#include "app/state/ember-job.h"
#include "base/ember-error.h"
#include "import/ember-folder.h"

#include <glib/gi18n.h>

/* Shared by a job and its owner. */
typedef struct
{
  GFile *folder;
  char *encoding;
  EmberRules *rules;
  GPtrArray *files, *names;
  gint n_read, n_files;
} Reading;

struct _EmberRunFolder
{
  GObject parent_instance;
  GFile *folder;
  char *encoding, *failure;
  EmberGatekeeper *gates;
  Reading *reading;
  GPtrArray *files; /* of @history */
  EmberFolderUse use;
  EmberHistory *history;
  EmberRanks *ranks;
  GCancellable *job;
};

G_DEFINE_FINAL_TYPE (EmberRunFolder, ember_run_folder, G_TYPE_OBJECT)

static guint loaded_signal, failed_signal;

static void
clear_reading (gpointer data)
{
  Reading *self = data;

  g_object_unref (self->folder);
  g_free (self->encoding);
  g_clear_pointer (&self->rules, ember_rules_free);
  g_clear_pointer (&self->files, g_ptr_array_unref);
  g_ptr_array_unref (self->names);
}

static void
release_reading (gpointer reading)
{
  g_atomic_rc_box_release_full (reading, clear_reading);
}

static EmberProfile *
load_run (guint index, gpointer data, GCancellable *cancellable, GError **error)
{
  Reading *self = data;
  EmberProfile *profile = ember_load (&(EmberSource){ self->names->pdata[index], self->files->pdata[index] }, 1,
                                      &(EmberLoadOptions){ self->encoding }, cancellable, error);

  g_atomic_int_inc (&self->n_read);
  return profile;
}

static gpointer
read_folder (gpointer input, GCancellable *cancellable, GError **error)
{
  Reading *self = input;

  self->files = ember_list_folder (self->folder, cancellable, error);
  if (!self->files)
    return NULL;
  for (guint i = 0; i < self->files->len; i++)
    {
      g_autofree char *name = g_file_get_basename (self->files->pdata[i]);

      g_ptr_array_add (self->names, g_filename_display_name (name));
    }
  g_atomic_int_set (&self->n_files, (gint) self->files->len);

  const EmberHistoryOptions options = {
    (const char *const *) self->names->pdata, self->files->len, load_run, self, self->rules, .skips_unusable = TRUE
  };
  return ember_history_new (&options, cancellable, error);
}

static EmberProfile *
load_rank (const char *path, gpointer data, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  return ember_load (&(EmberSource){ path, file }, 1, &(EmberLoadOptions){ ((Reading *) data)->encoding }, cancellable,
                     error);
}

static void
count_rank (guint done, guint count, gpointer data)
{
  g_atomic_int_set (&((Reading *) data)->n_files, (gint) count);
  g_atomic_int_set (&((Reading *) data)->n_read, (gint) done);
}

static gboolean
list_paths (Reading *self, GCancellable *cancellable, GError **error)
{
  self->files = ember_list_folder (self->folder, cancellable, error);
  for (guint i = 0; self->files && i < self->files->len; i++)
    g_ptr_array_add (self->names, g_file_get_path (self->files->pdata[i]));
  g_ptr_array_add (self->names, NULL);
  return self->files != NULL;
}

/* A folder that cannot be listed is left for the trend to complain of. */
static gpointer
find_use (gpointer input, GCancellable *cancellable, GError **error)
{
  Reading *self = input;

  list_paths (self, cancellable, NULL);
  return GUINT_TO_POINTER (ember_files_are_ranks ((const char *const *) self->names->pdata,
                                                  &(EmberRanksReader){ load_rank, NULL, self }, cancellable)
                               ? EMBER_FOLDER_JOB
                               : EMBER_FOLDER_TREND);
}

static void
take_use (gpointer owner, gpointer use, const GError *error)
{
  EMBER_RUN_FOLDER (owner)->use = GPOINTER_TO_UINT (use);
  ember_run_folder_load (owner);
}

static gpointer
read_job (gpointer input, GCancellable *cancellable, GError **error)
{
  Reading *self = input;

  if (!list_paths (self, cancellable, error))
    return NULL;
  if (!self->names->pdata[0])
    {
      ember_fail (error, EMBER_ERROR_USAGE, "%s", _ ("There is no local file in this folder"));
      return NULL;
    }
  return ember_ranks_read ((const char *const *) self->names->pdata, &(EmberRanksReader){ load_rank, count_rank, self },
                           cancellable, error);
}

static gboolean
has_failed (EmberRunFolder *self, const GError *error)
{
  g_autofree char *name = g_file_get_parse_name (self->folder);

  g_clear_pointer (&self->failure, g_free);
  if (!error)
    return FALSE;
  self->failure = g_strdup_printf ("%s: %s", name, error->message);
  g_signal_emit (self, failed_signal, 0, self->failure);
  return TRUE;
}

static void
take_ranks (gpointer owner, gpointer ranks, const GError *error)
{
  EmberRunFolder *self = owner;

  if (has_failed (self, error))
    return;
  g_clear_pointer (&self->ranks, ember_ranks_unref);
  self->ranks = ranks;
  g_signal_emit (self, loaded_signal, 0);
}

static void
take_history (gpointer owner, gpointer history, const GError *error)
{
  EmberRunFolder *self = owner;

  if (has_failed (self, error))
    return;
  g_clear_pointer (&self->history, ember_history_unref);
  g_clear_pointer (&self->files, g_ptr_array_unref);
  self->history = history;
  self->files = g_ptr_array_ref (self->reading->files);
  g_signal_emit (self, loaded_signal, 0);
}

void
ember_run_folder_load (EmberRunFolder *self)
{
  static const EmberJobType types[] = {
    [EMBER_FOLDER_TREND] = { read_folder, take_history, release_reading, (GDestroyNotify) ember_history_unref },
    [EMBER_FOLDER_JOB] = { read_job, take_ranks, release_reading, (GDestroyNotify) ember_ranks_unref },
    [EMBER_FOLDER_EITHER] = { find_use, take_use, release_reading },
  };

  g_clear_pointer (&self->reading, release_reading);
  self->reading = g_atomic_rc_box_new0 (Reading);
  *self->reading =
      (Reading){ g_object_ref (self->folder), g_strdup (self->encoding),
                 ember_gatekeeper_has_own_rules (self->gates) ? ember_gatekeeper_copy_rules (self->gates) : NULL,
                 .names = g_ptr_array_new_with_free_func (g_free) };
  ember_job_start (&self->job, &types[self->use], self, g_atomic_rc_box_acquire (self->reading));
}

/* A job is judged by its digests, so its files need not be read again. */
static void
on_rules_changed (EmberRunFolder *self)
{
  if (self->use == EMBER_FOLDER_TREND)
    ember_run_folder_load (self);
  else if (self->ranks)
    g_signal_emit (self, loaded_signal, 0);
}

EmberRunFolder *
ember_run_folder_new (GFile *folder, EmberFolderUse use, const char *encoding, EmberGatekeeper *gates)
{
  EmberRunFolder *self = g_object_new (EMBER_TYPE_RUN_FOLDER, NULL);

  self->folder = g_object_ref (folder);
  self->use = use;
  self->encoding = g_strdup (encoding);
  self->gates = g_object_ref (gates);
  g_signal_connect_object (gates, "rules-changed", G_CALLBACK (on_rules_changed), self, G_CONNECT_SWAPPED);
  ember_run_folder_load (self);
  return self;
}

GFile *
ember_run_folder_get_file (EmberRunFolder *self)
{
  return self->folder;
}

EmberFolderUse
ember_run_folder_get_use (EmberRunFolder *self)
{
  return self->use;
}

const EmberRanks *
ember_run_folder_get_ranks (EmberRunFolder *self)
{
  return self->ranks;
}

GPtrArray *
ember_run_folder_judge_job (EmberRunFolder *self)
{
  gboolean has_rules = ember_gatekeeper_has_own_rules (self->gates) && !ember_gatekeeper_get_problem (self->gates);

  return ember_gates_judge_job (has_rules ? ember_gatekeeper_get_rules (self->gates) : NULL, self->ranks, "");
}

gboolean
ember_run_folder_get_verdict (EmberRunFolder *self, EmberOutcome *worst)
{
  g_autoptr (GPtrArray) verdicts = self->ranks ? ember_run_folder_judge_job (self) : NULL;
  if (!ember_gatekeeper_has_own_rules (self->gates))
    return FALSE;

  *worst = verdicts ? ember_verdicts_get_worst (verdicts) : ember_history_get_verdict (self->history);
  /* Digests cannot answer the other gates. */
  if (verdicts && verdicts->len < ember_rules_count (ember_gatekeeper_get_rules (self->gates)))
    *worst = MAX (*worst, EMBER_OUTCOME_UNKNOWN);
  return TRUE;
}

EmberHistory *
ember_run_folder_get_history (EmberRunFolder *self)
{
  return self->history;
}

const char *
ember_run_folder_get_failure (EmberRunFolder *self)
{
  return self->failure;
}

double
ember_run_folder_get_progress (EmberRunFolder *self)
{
  return (double) g_atomic_int_get (&self->reading->n_read) / MAX (g_atomic_int_get (&self->reading->n_files), 1);
}

GPtrArray *
ember_run_folder_open (EmberRunFolder *self, const GArray *runs)
{
  GPtrArray *documents = ember_documents_new ();

  for (guint i = 0; i < runs->len; i++)
    {
      GFile *file = self->files->pdata[ember_history_get_run (self->history, g_array_index (runs, guint, i))->index];

      g_ptr_array_add (documents, ember_document_open (ember_loader_new (&file, 1, self->encoding), NULL));
    }
  return documents;
}

static void
ember_run_folder_finalize (GObject *object)
{
  EmberRunFolder *self = EMBER_RUN_FOLDER (object);

  ember_job_cancel (&self->job);
  g_clear_pointer (&self->reading, release_reading);
  g_clear_pointer (&self->history, ember_history_unref);
  g_clear_pointer (&self->files, g_ptr_array_unref);
  g_object_unref (self->folder);
  g_clear_pointer (&self->ranks, ember_ranks_unref);
  g_object_unref (self->gates);
  g_free (self->encoding);
  g_free (self->failure);
  G_OBJECT_CLASS (ember_run_folder_parent_class)->finalize (object);
}

static void
ember_run_folder_class_init (EmberRunFolderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_run_folder_finalize;
  loaded_signal =
      g_signal_new ("loaded", EMBER_TYPE_RUN_FOLDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  failed_signal = g_signal_new ("failed", EMBER_TYPE_RUN_FOLDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                G_TYPE_STRING);
}

static void
ember_run_folder_init (EmberRunFolder *self)
{
}
