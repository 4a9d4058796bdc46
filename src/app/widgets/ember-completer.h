/* Holds an entry for conditions, and offers under it the fields, arguments and values that could come next. */
#pragma once

#include "app/state/ember-document.h"
#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_COMPLETER (ember_completer_get_type ())
G_DECLARE_FINAL_TYPE (EmberCompleter, ember_completer, EMBER, COMPLETER, AdwBin)

/* Call it once, when its child, a GtkEditable, is there. */
void ember_completer_start (EmberCompleter *self, EmberDocument *document);
