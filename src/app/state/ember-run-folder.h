/* A folder of runs and their trend, or of ranks and their job; made off the main thread, and again when the rules
 * change. */
#pragma once

#include "analysis/trend/ember-history.h"
#include "app/state/ember-gatekeeper.h"

typedef enum
{
  EMBER_FOLDER_TREND,
  EMBER_FOLDER_JOB,
  EMBER_FOLDER_EITHER /* until its first files have told which */
} EmberFolderUse;

#define EMBER_TYPE_RUN_FOLDER (ember_run_folder_get_type ())
/* Signals: "loaded"; "failed" (const char *message). */
G_DECLARE_FINAL_TYPE (EmberRunFolder, ember_run_folder, EMBER, RUN_FOLDER, GObject)

/* @encoding may be NULL. */
EmberRunFolder *ember_run_folder_new (GFile *folder, EmberFolderUse use, const char *encoding, EmberGatekeeper *gates);
void ember_run_folder_load (EmberRunFolder *self);
GFile *ember_run_folder_get_file (EmberRunFolder *self);
EmberFolderUse ember_run_folder_get_use (EmberRunFolder *self);
/* Each returns: (transfer none) (nullable): NULL until it has loaded, and for the other use */
const EmberRanks *ember_run_folder_get_ranks (EmberRunFolder *self);
EmberHistory *ember_run_folder_get_history (EmberRunFolder *self);
/* Returns: (nullable): why the last load failed, if it did */
const char *ember_run_folder_get_failure (EmberRunFolder *self);
/* Returns: 0 to 1 */
double ember_run_folder_get_progress (EmberRunFolder *self);
/* Returns: (transfer full): an EmberDocument, which starts to load, for each of the history's @runs */
GPtrArray *ember_run_folder_open (EmberRunFolder *self, const GArray *runs);
/* Returns: (transfer full): the verdicts of those of its own gates that measure a job */
GPtrArray *ember_run_folder_judge_job (EmberRunFolder *self);
/* Returns: FALSE if it has no verdict to show. It must have loaded. */
gboolean ember_run_folder_get_verdict (EmberRunFolder *self, EmberOutcome *worst);
