/* A report is one table about one profile. From its descriptor the command line makes a command, and the window a plain
 * page. To add one, define it in a file of its own and list it in ember-reports.c. */
#pragma once

#include "query/ember-query.h"
#include "report/ember-table.h"

#define EMBER_MAX_SWITCHES 8

/* A flag of the command, and a button of the page. */
typedef struct
{
  const char *flag;
  const char *help, *title; /* untranslated messages; with no title it has no button, and is always on in the window */
} EmberSwitch;

typedef struct
{
  const char *id;
  const char *summary; /* an untranslated message, for --help */
  /* @switches has a bit for each that is on. Returns: (transfer full) (nullable): NULL if it was cancelled */
  EmberTable *(*make) (const EmberProfile *profile, const EmberQuery *query, guint switches, GCancellable *cancellable);
  /* Returns: (nullable): a translated message if the report has nothing to say of @profile, which then has no page */
  const char *(*explain_lack) (const EmberProfile *profile);

  /* The rest is optional. */
  EmberSwitch switches[EMBER_MAX_SWITCHES];
  gboolean groups;   /* it takes --group-by */
  const char *title; /* an untranslated message; without it there is no plain page */
  EmberFigures figures;
  /* Replaces a cell's @text in the window. */
  void (*format_cell) (const EmberTable *table, guint row, const EmberColumn *column, GString *text);
  /* Sets @members to what a row stands for on the timeline. Returns: (transfer full) (nullable): their title */
  char *(*choose_members) (const EmberTable *table, guint row, EmberFilter *members);
} EmberReport;

/* Up to a NULL. */
extern const EmberReport *const ember_reports[];
