/* Closing a tab or the window that holds gates which are in no file yet. */
#pragma once

#include "app/shell/ember-tab.h"

/* Asks whether to save the gates of @tab, discard them or stay. Unless the user stays, calls @proceed, by when they
 * no longer count as unsaved. */
void ember_ask_to_discard (EmberTab *tab, void (*proceed) (EmberTab *tab));
