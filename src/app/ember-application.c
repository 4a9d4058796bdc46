#include "app/ember-application.h"

#include "app/shell/ember-window.h"
#include "config.h"

#include <stdio.h>

enum
{
  CONTINUE = -1,
  WRONG_USAGE = 2
};

static const GOptionEntry flags[] = {
  { "compare", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Compare files: BASE, then one or more NEW"), NULL },
  { "merge", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Open the files as one profile"), NULL },
  { "job", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Open a folder as the ranks of one job"), NULL },
  { "rules", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_ ("Judge by the gates in this file"), "FILE" },
  { "encoding", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("The character set of a text file"), "NAME" },
  { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version"), NULL },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, "[FILE…]" },
  { NULL }
};

static EmberWindow *
get_window (GApplication *application)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (application));

  return window ? EMBER_WINDOW (window) : ember_window_new (GTK_APPLICATION (application));
}

static void
open_files (GApplication *application, GFile **files, int n_files, const EmberOpenOptions *options)
{
  EmberWindow *window = get_window (application);

  if (n_files > 0)
    ember_window_open (window, files, (guint) n_files, options);
  gtk_window_present (GTK_WINDOW (window));
}

static void
on_open (GApplication *application, GFile **files, int n_files)
{
  open_files (application, files, n_files, NULL);
}

static void
on_activate (GApplication *application)
{
  open_files (application, NULL, 0, NULL);
}

static int
on_local_options (GApplication *application, GVariantDict *options)
{
  g_autofree const char **names = NULL;

  if (g_variant_dict_contains (options, "version"))
    return puts ("emberline " EMBER_VERSION) < 0;
  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^a&ay", &names);
  if (g_variant_dict_contains (options, "compare") && (!names || g_strv_length ((char **) names) < 2))
    {
      g_printerr ("emberline: %s\n", _ ("--compare takes two files: BASE, then NEW"));
      return WRONG_USAGE;
    }
  if (g_variant_dict_contains (options, "rules") && !names)
    g_printerr ("emberline: %s\n", _ ("--rules has no effect unless a profile is named too"));
  return CONTINUE;
}

static int
on_command_line (GApplication *application, GApplicationCommandLine *line)
{
  GVariantDict *given = g_application_command_line_get_options_dict (line);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree const char **names = NULL;
  const char *rules_name = NULL;
  g_autoptr (GFile) rules = g_variant_dict_lookup (given, "rules", "^&ay", &rules_name)
                                ? g_application_command_line_create_file_for_arg (line, rules_name)
                                : NULL;
  EmberOpenOptions options = { g_variant_dict_contains (given, "merge") ? EMBER_OPEN_MERGED
                               : g_variant_dict_contains (given, "job") ? EMBER_OPEN_JOB
                                                                        : EMBER_OPEN_APART,
                               NULL, rules };

  g_variant_dict_lookup (given, "encoding", "&s", &options.encoding);
  g_variant_dict_lookup (given, G_OPTION_REMAINING, "^a&ay", &names);
  for (guint i = 0; names && names[i]; i++)
    g_ptr_array_add (files, g_application_command_line_create_file_for_arg (line, names[i]));
  if (g_variant_dict_contains (given, "compare") && files->len >= 2)
    options.mode = EMBER_OPEN_COMPARED;
  open_files (application, (GFile **) files->pdata, (int) files->len, &options);
  return 0;
}

static void
apply_color_scheme (GSettings *settings)
{
  g_autofree char *scheme = g_settings_get_string (settings, "color-scheme");
  AdwColorScheme choice = ADW_COLOR_SCHEME_DEFAULT;

  if (g_str_equal (scheme, "dark"))
    choice = ADW_COLOR_SCHEME_FORCE_DARK;
  else if (g_str_equal (scheme, "light"))
    choice = ADW_COLOR_SCHEME_FORCE_LIGHT;
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), choice);
}

static void
on_startup (GApplication *application)
{
  g_autoptr (GAction) color_scheme = g_settings_create_action (ember_settings (), "color-scheme");

  g_action_map_add_action (G_ACTION_MAP (application), color_scheme);
  g_signal_connect (ember_settings (), "changed::color-scheme", G_CALLBACK (apply_color_scheme), NULL);
  apply_color_scheme (ember_settings ());
}

AdwApplication *
ember_application_new (void)
{
  AdwApplication *self =
      adw_application_new (EMBER_APP_ID, G_APPLICATION_HANDLES_OPEN | G_APPLICATION_HANDLES_COMMAND_LINE);

  g_application_add_main_option_entries (G_APPLICATION (self), flags);
  g_object_connect (self, "signal-after::startup", on_startup, NULL, "signal::activate", on_activate, NULL,
                    "signal::open", on_open, NULL, "signal::handle-local-options", on_local_options, NULL,
                    "signal::command-line", on_command_line, NULL, NULL);
  return self;
}
