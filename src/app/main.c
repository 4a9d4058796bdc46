#include "app/ember-application.h"
#include "config.h"

#include <locale.h>
#include <signal.h>

int
main (int argc, char **argv)
{
  g_autofree char *locales = ember_find_beside_program ("../share/locale", "../../po");

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, locales);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  signal (SIGXFSZ, SIG_IGN);
  g_set_application_name ("Emberline");

  g_autoptr (AdwApplication) application = ember_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
