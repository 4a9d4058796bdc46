#pragma once

#include "app/state/ember-document.h"
#include "app/widgets/ember-ui.h"

/* Returns: a button that shows the selected range while there is one, and clears it */
GtkWidget *ember_range_button_new (EmberDocument *document);
