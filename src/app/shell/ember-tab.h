/* A tab: progress while its files load, then one profile, a comparison, a trend or a job. */
#pragma once

#include "app/pages/ember-content.h"
#include "app/state/ember-document.h"
#include "app/state/ember-run-folder.h"

#define EMBER_TYPE_TAB (ember_tab_get_type ())
/* Signals: "changed", when its title or verdict has; "opened"; "closed" (const char *error), if it fails or is
 * cancelled; "spawned" (EmberTab *), for a further tab that it wants shown. Action: "tab.compare-files" (ss), of two
 * URIs. */
G_DECLARE_FINAL_TYPE (EmberTab, ember_tab, EMBER, TAB, GtkBox)

/* Takes both arrays of EmberDocument. With no @base it shows one profile; otherwise each array is a side's runs. */
EmberTab *ember_tab_new (GPtrArray *base, GPtrArray *documents);
/* It has no documents. @encoding may be NULL. */
EmberTab *ember_tab_new_for_folder (GFile *folder, EmberFolderUse use, const char *encoding);
/* Returns: EMBER_FOLDER_EITHER also for a tab of files */
EmberFolderUse ember_tab_get_folder_use (EmberTab *self);
/* Returns: (transfer full) */
char *ember_tab_get_title (EmberTab *self);
/* Returns: (transfer none): the runs of side 0, the base, which may have none, or of side 1 */
GPtrArray *ember_tab_get_documents (EmberTab *self, guint side);
/* Returns: (nullable): its file, if it reads just one; or its folder */
GFile *ember_tab_get_file (EmberTab *self);
EmberGatekeeper *ember_tab_get_gates (EmberTab *self);
/* Returns: FALSE if it has no verdict to show. One on a file that has since become unreadable is unknown. */
gboolean ember_tab_get_verdict (EmberTab *self, EmberOutcome *worst);
/* Returns: (nullable): NULL while it loads */
EmberContent *ember_tab_get_content (EmberTab *self);
/* Both are about its profiles and its rules file. The second reloads only what has changed without notice. */
void ember_tab_reload (EmberTab *self);
void ember_tab_check_files (EmberTab *self);
/* Returns: (transfer container): every document of both sides */
GPtrArray *ember_tab_list_documents (EmberTab *self);
