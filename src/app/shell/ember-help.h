/* The guide and the pages that it leads to, in a window. They are compiled in, so they need no network or viewer. */
#pragma once

#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_HELP (ember_help_get_type ())
G_DECLARE_FINAL_TYPE (EmberHelp, ember_help, EMBER, HELP, AdwWindow)

void ember_help_show (GtkWindow *parent);
