/* The importers' remarks that bear on some figures, to stand beside them. */
#pragma once

#include "app/state/ember-document.h"

#include <gtk/gtk.h>

/* Returns: a widget that follows reloads, and hides while it has nothing to say */
GtkWidget *ember_remarks_new (EmberFigures figures, EmberDocument *const *documents, guint n_documents);
