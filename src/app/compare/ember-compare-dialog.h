/* Asks for the two sides of a comparison: open tabs, or files. */
#pragma once

#include "app/ember-window.h"

#define EMBER_TYPE_COMPARE_DIALOG (ember_compare_dialog_get_type ())
G_DECLARE_FINAL_TYPE (EmberCompareDialog, ember_compare_dialog, EMBER, COMPARE_DIALOG, AdwWindow)

void ember_compare_dialog_show (EmberWindow *window);
