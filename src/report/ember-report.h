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
  const char *value_name;   /* if not NULL it takes a value, and only the command has it */
  gboolean takes_time;      /* and not a positive number */
} EmberSwitch;

typedef struct
{
  guint switches;                        /* a bit for each that is on or has a value */
  EmberValue values[EMBER_MAX_SWITCHES]; /* a real number, or a whole number of nanoseconds */
} EmberReportOptions;

typedef struct
{
  const char *id;
  const char *summary; /* an untranslated message, for --help */
  /* Returns: (transfer full) (nullable): NULL if it was cancelled */
  EmberTable *(*make) (const EmberProfile *profile, const EmberQuery *query, const EmberReportOptions *options,
                       GCancellable *cancellable);
  /* Returns: (nullable): a translated message if the report has nothing to say of @profile, which then has no page */
  const char *(*explain_lack) (const EmberProfile *profile);

  /* The rest is optional. */
  EmberSwitch switches[EMBER_MAX_SWITCHES];
  gboolean groups;   /* it takes --group-by */
  const char *title; /* an untranslated message; without it there is no plain page */
  EmberFigures figures;
  /* A small table about the whole: the JSON member @heading_id, and for people what comes before the rows. */
  const char *heading_id;
  EmberTable *(*make_heading) (const EmberTable *table);
  /* Returns: (transfer full) (nullable): what people should know in reading the rows */
  char *(*remark) (const EmberTable *table);
  /* Sets @members to what a row stands for on the timeline. Returns: (transfer full) (nullable): their title */
  char *(*choose_members) (const EmberTable *table, guint row, EmberFilter *members);
} EmberReport;

/* Up to a NULL. */
extern const EmberReport *const ember_reports[];
