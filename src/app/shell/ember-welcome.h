/* What the window shows while it has no tab. */
#pragma once

#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_WELCOME (ember_welcome_get_type ())
G_DECLARE_FINAL_TYPE (EmberWelcome, ember_welcome, EMBER, WELCOME, AdwBin)
