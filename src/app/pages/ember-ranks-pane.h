/* A job's verdict, its heat map and its tables: all of a job's tab at first, and a page of a profile with several
 * ranks. */
#pragma once

#include "analysis/ranks/ember-ranks.h"
#include "app/widgets/ember-ui.h"

/* Two ranks at one collective. */
typedef struct
{
  const EmberCollective *collective;
  EmberParticipant late, other;
} EmberMeeting;

#define EMBER_TYPE_RANKS_PANE (ember_ranks_pane_get_type ())
/* Signal: "meeting-chosen" (const EmberMeeting *). */
G_DECLARE_FINAL_TYPE (EmberRanksPane, ember_ranks_pane, EMBER, RANKS_PANE, GtkBox)

/* @files, which may be NULL, has the GFile of each run, for a job that was made from one profile. @job may be NULL. */
void ember_ranks_pane_set_job (EmberRanksPane *self, const EmberRanks *job, GPtrArray *files);
/* Returns: (transfer none) (nullable) */
const EmberRanks *ember_ranks_pane_get_job (EmberRanksPane *self);
/* Returns: (transfer full) (nullable): the trace of @rank */
GFile *ember_ranks_pane_get_file (EmberRanksPane *self, guint32 rank);
/* Adds a line under the verdict, until the next job. */
void ember_ranks_pane_add_remark (EmberRanksPane *self, const char *text, const char *css_class);
