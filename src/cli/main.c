#include "cli/ember-cli.h"
#include "config.h"
#include "ember-program.h"

#include <glib/gi18n.h>
#include <malloc.h>
#include <stdio.h>

static const EmberCommand *const commands[] = {
  &ember_command_info,     &ember_command_explain,  &ember_command_summary, &ember_command_frames,
  &ember_command_hotspots, &ember_command_findings, &ember_command_compare, &ember_command_gate,
  &ember_command_trend,    &ember_command_ranks,    &ember_command_digest,  &ember_command_render,
  &ember_command_export,   &ember_command_nvprof,
};

static void
print_usage (FILE *stream)
{
  fprintf (stream, "%s\n\n", _ ("Usage: emberline-cli COMMAND [FLAG…] FILE…"));
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-10s%s\n", commands[i]->name, _ (commands[i]->summary));
  for (const EmberReport *const *report = ember_reports; *report; report++)
    fprintf (stream, "  %-10s%s\n", (*report)->id, _ ((*report)->summary));
  fprintf (stream, "\n%s\n",
           _ ("FILE may be - for standard input. “emberline-cli COMMAND --help” lists a command’s flags."));
}

static EmberExit
run (const EmberCommand *command, char **arguments)
{
  g_auto (EmberCli) cli = { NULL };
  g_autoptr (GError) error = NULL;
  EmberExit status =
      ember_cli_parse (&cli, command, arguments, &error) ? command->run (&cli, &error) : EMBER_EXIT_UNUSABLE;

  if (!error && ember_output_finish (cli.output, &error))
    return status;
  ember_cli_say ("%s", error->message);
  return EMBER_EXIT_UNUSABLE;
}

int
main (int argc, char **argv)
{
  const char *word = argc > 1 ? argv[1] : "";

  ember_program_set_language ();
  ember_cli_watch_memory ();
  ember_output_handle_signals ();
  /* Paths are local, and loading GIO's modules for remote ones takes longer than reading a small profile. */
  g_setenv ("GIO_USE_VFS", "local", TRUE);
  /* Left to choose, the allocator keeps the large arrays that one stage frees, and the peak is a tenth higher. */
  mallopt (M_MMAP_THRESHOLD, 1 << 20);

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i]->name, word))
      return (int) run (commands[i], argv + 1);
  for (const EmberReport *const *report = ember_reports; *report; report++)
    if (g_str_equal ((*report)->id, word))
      {
        const EmberCommand command = ember_command_for_report (*report);

        return (int) run (&command, argv + 1);
      }

  if (g_str_equal (word, "--version"))
    puts ("emberline-cli " EMBER_VERSION);
  else if (g_str_equal (word, "--help") || g_str_equal (word, "help"))
    print_usage (stdout);
  else
    {
      if (*word)
        ember_cli_say (_ ("Unknown command “%s”"), word);
      print_usage (stderr);
      return EMBER_EXIT_UNUSABLE;
    }
  return EMBER_EXIT_OK;
}
