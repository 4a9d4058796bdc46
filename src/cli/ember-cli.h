/* What the commands of emberline-cli share: their flags, loading and printing. */
#pragma once

#include "query/ember-query.h"
#include "report/ember-report.h"

typedef enum
{
  EMBER_EXIT_OK,
  EMBER_EXIT_FAILED,
  EMBER_EXIT_UNUSABLE,
  EMBER_EXIT_UNKNOWN,
  EMBER_EXIT_WARNING
} EmberExit;

typedef enum
{
  EMBER_FLAGS_FORMAT = 1 << 0, /* --format, --human-readable */
  EMBER_FLAGS_ROWS = 1 << 1,   /* --sort-by, --reverse, --limit, --columns */
  EMBER_FLAGS_NAMES = 1 << 2,  /* --filter, --regex, --where, --kind, --devices, --all, --no-demangle */
  EMBER_FLAGS_GROUP = 1 << 3,  /* --group-by */
  EMBER_FLAGS_OUTPUT = 1 << 4, /* --output, which is required */
  EMBER_FLAGS_RANGE = 1 << 5,  /* --from, --to */
  EMBER_FLAGS_FRAMES = 1 << 6, /* --frame, --source */
  EMBER_FLAGS_FILTER = EMBER_FLAGS_NAMES | EMBER_FLAGS_RANGE,
  EMBER_FLAGS_TABLE = EMBER_FLAGS_FORMAT | EMBER_FLAGS_ROWS,
} EmberFlagSets;

typedef struct
{
  GStrv files;
  guint n_files;
  char *encoding, *format, *sort_by, *group_by, *columns, *output_path;
  char *frame, *source; /* valid UTF-8 */
  gboolean reverse;
  guint limit; /* G_MAXUINT for none */
  EmberFilter filter;
  EmberWriteOptions write;
  EmberOutput *output; /* standard output or the --output file; finished after the command has run */
} EmberCli;

typedef struct
{
  const char *name, *operands;
  const char *summary; /* an untranslated message */
  EmberFlagSets flag_sets;
  guint min_files, max_files;
  /* Returns: the exit status; with @error set, EMBER_EXIT_UNUSABLE */
  EmberExit (*run) (EmberCli *cli, GError **error);
  const GOptionEntry *flags; /* its own, or NULL */
  const char *extra_format;  /* a further value of --format, or NULL */
  gboolean takes_any_flag;   /* unknown flags are left among the files */
  EmberFlagSets unused_sets; /* accepted, but left out of --help */
} EmberCommand;

gboolean ember_cli_parse (EmberCli *self, const EmberCommand *command, char **arguments, GError **error);
void ember_cli_clear (EmberCli *self);
/* Reads "0,2". */
gboolean ember_cli_parse_devices (const char *text, EmberFilter *filter, GError **error);

/* Loads @paths as one profile, and prints its notes on standard error. */
EmberProfile *ember_cli_load (const EmberCli *self, char *const *paths, guint n_paths, GError **error);
/* Puts the filter flags and --group-by into @query, which holds defaults and no filter of its own. */
gboolean ember_cli_apply_to_query (const EmberCli *self, EmberQuery *query, GError **error);
/* Makes @query show each field that --columns or --sort-by names. Other names are errors only if @are_all_fields. */
gboolean ember_cli_show_named_fields (const EmberCli *self, EmberQuery *query, gboolean are_all_fields, GError **error);
/* Whether the chosen format is read by people, not by programs. */
gboolean ember_cli_is_for_people (const EmberCli *self);
/* Appends @table to @preamble as the JSON member @name. */
void ember_cli_add_member (GString *preamble, const char *name, const EmberTable *table);
/* Applies --sort-by, --reverse, --limit and --columns. */
gboolean ember_cli_arrange (const EmberCli *self, EmberTable *table, GError **error);
/* Arranges @table and writes it. Returns: the exit status */
EmberExit ember_cli_print (EmberCli *self, EmberTable *table, GError **error);
/* A line on standard error; control characters in it are made visible. */
void ember_cli_say (const char *format, ...) G_GNUC_PRINTF (1, 2);
void ember_cli_say_if_unused (gboolean is_given, const char *flag);
/* Makes a failed allocation a refusal, like any other lack of memory. */
void ember_cli_watch_memory (void);
/* Says so if the range leaves out rows that have no clock. */
void ember_cli_check_range (const EmberCli *self, const EmberProfile *profile);
/* Refuses to write over one of @inputs. */
gboolean ember_cli_open_output (EmberCli *self, const char *path, char *const *inputs, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberCli, ember_cli_clear)

EmberCommand ember_command_for_report (const EmberReport *report);

extern const EmberCommand ember_command_info;
extern const EmberCommand ember_command_explain;
extern const EmberCommand ember_command_summary;
extern const EmberCommand ember_command_frames;
extern const EmberCommand ember_command_hotspots;
extern const EmberCommand ember_command_findings;
extern const EmberCommand ember_command_compare;
extern const EmberCommand ember_command_gate;
extern const EmberCommand ember_command_trend;
extern const EmberCommand ember_command_render;
extern const EmberCommand ember_command_export;
extern const EmberCommand ember_command_nvprof;
extern const EmberCommand ember_command_ranks;
extern const EmberCommand ember_command_digest;
