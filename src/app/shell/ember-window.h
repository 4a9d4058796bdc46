#pragma once

#include "app/shell/ember-tab.h"

#define EMBER_TYPE_WINDOW (ember_window_get_type ())
/* Action signals, by which widgets/ember-ask.h reaches it: "show-toast" (AdwToast *), "show-error" (const char *), and
 * "shows-file" (GFile *), which returns a gboolean. */
G_DECLARE_FINAL_TYPE (EmberWindow, ember_window, EMBER, WINDOW, AdwApplicationWindow)

typedef enum
{
  EMBER_OPEN_APART,
  EMBER_OPEN_MERGED,
  EMBER_OPEN_TREND,   /* a folder */
  EMBER_OPEN_JOB,     /* a folder */
  EMBER_OPEN_COMPARED /* the first file with the rest */
} EmberOpenMode;

typedef struct
{
  EmberOpenMode mode;
  const char *encoding;
  GFile *rules;
} EmberOpenOptions;

EmberWindow *ember_window_new (GtkApplication *application);
/* @options may be NULL. A file that has a tab of its own already is brought to the front. A folder is a job if its
 * files are ranks, and else a trend. A saved view among @files applies to the others; with none, it opens the profiles
 * that it names. */
void ember_window_open (EmberWindow *self, GFile *const *files, guint n_files, const EmberOpenOptions *options);
void ember_window_add_tab (EmberWindow *self, EmberTab *tab);
AdwTabView *ember_window_get_tabs (EmberWindow *self);
/* Returns: (nullable) */
EmberTab *ember_window_get_current (EmberWindow *self);
gboolean ember_window_shows_file (EmberWindow *self, GFile *file);
/* Adds @text to the errors on show; NULL dismisses them. */
void ember_window_show_error (EmberWindow *self, const char *text);

void ember_window_install_actions (GtkWidgetClass *klass);
/* Enables the actions that need a profile, or disables them. */
void ember_window_update_actions (EmberWindow *self);
void ember_window_accept_drops (EmberWindow *self);
