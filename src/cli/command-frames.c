#include "cli/ember-cli.h"
#include "report/ember-frames-table.h"

#include <glib/gi18n.h>

enum
{
  N_SUGGESTIONS = 5
};

static void
explain_no_frames (const EmberProfile *profile)
{
  g_auto (GStrv) candidates = ember_frames_list_candidates (profile, N_SUGGESTIONS, NULL);
  g_autofree char *list = g_strjoinv (", ", candidates);

  ember_cli_say ("%s", _ ("No frames were found"));
  if (*list)
    ember_cli_say (_ ("--frame takes a repeating slice, such as: %s"), list);
}

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberProfile) profile = ember_cli_load (cli, cli->files, cli->n_files, error);
  if (!profile)
    return EMBER_EXIT_UNUSABLE;

  g_autoptr (EmberFrames) frames = ember_frames_new (profile, cli->frame, cli->source, cli->filter.range, NULL);
  g_autoptr (EmberTable) table = ember_frames_table_new (frames);
  if (ember_filter_narrows (&cli->filter) || cli->filter.kinds != EMBER_KINDS_DEFAULT || cli->filter.mangled)
    ember_cli_say ("%s", _ ("Frames are chosen only by --frame, --source, --from and --to"));
  if (frames->n_sources == 0)
    explain_no_frames (profile);
  return ember_cli_print (cli, table, error);
}

const EmberCommand ember_command_frames = {
  "frames",  "FILE…", N_ ("Frame statistics"),         EMBER_FLAGS_TABLE | EMBER_FLAGS_RANGE | EMBER_FLAGS_FRAMES, 1,
  G_MAXUINT, run,     .unused_sets = EMBER_FLAGS_NAMES
};
