/* The files opened last, and the welcome page that lists them. */
#pragma once

#include "app/ember-ui.h"

void ember_recent_add (GFile *file);
/* Returns: (transfer full): a menu that stays up to date */
GMenu *ember_recent_menu_new (void);

#define EMBER_TYPE_WELCOME (ember_welcome_get_type ())
G_DECLARE_FINAL_TYPE (EmberWelcome, ember_welcome, EMBER, WELCOME, AdwBin)
