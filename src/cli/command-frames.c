#include "analysis/frames/ember-stutters.h"
#include "base/ember-error.h"
#include "cli/ember-cli.h"
#include "report/ember-frames-table.h"

#include <glib/gi18n.h>

enum
{
  N_SUGGESTIONS = 5
};

static char *listed;

static const GOptionEntry flags[] = { { "list", 0, 0, G_OPTION_ARG_FILENAME, &listed,
                                        N_ ("The stutters, frames or counters of the first series"), "WHAT" },
                                      { NULL } };

static EmberTable *
make_table (EmberFrames *frames, GError **error)
{
  const EmberFrameSource *source = ember_frames_get_default (frames, TRUE);

  if (!listed)
    return ember_frames_table_new (frames);
  if (frames->n_sources > 1)
    ember_cli_say (_ ("Listing “%s” of %s; --source picks another series"), source->name, source->run->file);
  if (g_str_equal (listed, "counters"))
    return ember_frame_counters_table_new (source);
  if (g_str_equal (listed, "frames"))
    return ember_frame_list_new (frames, source, NULL);
  if (g_str_equal (listed, "stutters"))
    {
      g_autoptr (GArray) stutters =
          source ? ember_find_stutters (source, NULL) : g_array_new (FALSE, FALSE, sizeof (EmberStutter));

      return ember_frame_list_new (frames, source, stutters);
    }
  ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown list “%s”; the valid ones are: %s"), listed,
              "stutters, frames, counters");
  return NULL;
}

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

  g_autoptr (EmberFrames) frames =
      ember_frames_add_pacing (ember_frames_new (profile, cli->frame, cli->source, cli->filter.range, NULL));
  g_autoptr (EmberTable) table = make_table (frames, error);
  if (!table)
    return EMBER_EXIT_UNUSABLE;
  if (ember_filter_narrows (&cli->filter) || cli->filter.kinds != EMBER_KINDS_DEFAULT || cli->filter.mangled)
    ember_cli_say ("%s", _ ("Frames are chosen only by --frame, --source, --from and --to"));
  if (frames->n_sources == 0)
    explain_no_frames (profile);
  return ember_cli_print (cli, table, error);
}

const EmberCommand ember_command_frames = { "frames",
                                            "FILE…",
                                            N_ ("Frame statistics"),
                                            EMBER_FLAGS_TABLE | EMBER_FLAGS_RANGE | EMBER_FLAGS_FRAMES,
                                            1,
                                            G_MAXUINT,
                                            run,
                                            flags,
                                            .unused_sets = EMBER_FLAGS_NAMES };
