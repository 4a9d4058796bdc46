/* A folder of runs and its trend, made off the main thread, and again when the rules change. */
#pragma once

#include "analysis/trend/ember-history.h"
#include "app/state/ember-gatekeeper.h"

#define EMBER_TYPE_RUN_FOLDER (ember_run_folder_get_type ())
/* Signals: "loaded"; "failed" (const char *message). */
G_DECLARE_FINAL_TYPE (EmberRunFolder, ember_run_folder, EMBER, RUN_FOLDER, GObject)

/* @encoding may be NULL. */
EmberRunFolder *ember_run_folder_new (GFile *folder, const char *encoding, EmberGatekeeper *gates);
void ember_run_folder_load (EmberRunFolder *self);
GFile *ember_run_folder_get_file (EmberRunFolder *self);
/* Returns: (transfer none) (nullable): NULL until it has loaded */
EmberHistory *ember_run_folder_get_history (EmberRunFolder *self);
/* Returns: (nullable): why the last load failed, if it did */
const char *ember_run_folder_get_failure (EmberRunFolder *self);
/* Returns: 0 to 1 */
double ember_run_folder_get_progress (EmberRunFolder *self);
/* Returns: (transfer full): an EmberDocument, which starts to load, for each of the history's @runs */
GPtrArray *ember_run_folder_open (EmberRunFolder *self, const GArray *runs);
