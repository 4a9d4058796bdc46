#pragma once

#include "app/widgets/ember-ui.h"

/* There is one window: a second launch opens its files there. */
AdwApplication *ember_application_new (void);
