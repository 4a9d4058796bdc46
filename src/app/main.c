#include "app/ember-application.h"
#include "ember-program.h"
#include "report/ember-output.h"

int
main (int argc, char **argv)
{
  ember_program_set_language ();
  ember_output_handle_signals ();
  g_set_application_name ("Emberline");

  g_autoptr (AdwApplication) application = ember_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
