#include "ember-program.h"

#include "config.h"

#include <libintl.h>
#include <locale.h>

void
ember_program_set_language (void)
{
  g_autofree char *catalogues = ember_program_find (EMBER_LOCALE_DIR_FROM_BIN, "../../po");

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, catalogues);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

char *
ember_program_find (const char *installed, const char *built)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program ? program : "");
  g_autofree char *marker = g_build_filename (folder, "..", "..", "build.ninja", NULL);
  g_autofree char *path = g_build_filename (folder, g_file_test (marker, G_FILE_TEST_EXISTS) ? built : installed, NULL);

  return g_canonicalize_filename (path, NULL);
}
