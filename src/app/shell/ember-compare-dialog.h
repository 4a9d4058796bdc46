/* Asks for the two sides of a comparison: open tabs, or files. */
#pragma once

#include "app/shell/ember-tab.h"

#define EMBER_TYPE_COMPARE_DIALOG (ember_compare_dialog_get_type ())
/* Signal: "chosen" (EmberTab *), with the new comparison. */
G_DECLARE_FINAL_TYPE (EmberCompareDialog, ember_compare_dialog, EMBER, COMPARE_DIALOG, AdwWindow)

/* Offers the profiles among @tabs. Returns: (transfer none) */
EmberCompareDialog *ember_compare_dialog_show (AdwTabView *tabs);
