#pragma once

#include "app/state/ember-document.h"
#include "app/widgets/ember-ask.h"

/* Puts the details of the selected slice, if there is one, on the clipboard. It is a job: they may take a while. */
void ember_copy_details (GtkWidget *widget, EmberDocument *document);
