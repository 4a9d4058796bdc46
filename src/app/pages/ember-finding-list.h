/* The findings of a profile, under a heading with their menu. A click on one goes to its worst instance. */
#pragma once

#include "analysis/findings/ember-findings.h"
#include "app/state/ember-document.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_FINDING_LIST (ember_finding_list_get_type ())
G_DECLARE_FINAL_TYPE (EmberFindingList, ember_finding_list, EMBER, FINDING_LIST, GtkBox)

EmberFindingList *ember_finding_list_new (EmberDocument *document);
/* It hides if no rule is meant for the profile. */
void ember_finding_list_set (EmberFindingList *self, EmberFindings *findings);
