/* One profile: its timeline, or with no clock its flame bars or frames, above the panel. */
#pragma once

#include "app/pages/ember-content.h"
#include "app/state/ember-document.h"

#define EMBER_TYPE_PROFILE_VIEW (ember_profile_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberProfileView, ember_profile_view, EMBER, PROFILE_VIEW, EmberContent)

GtkWidget *ember_profile_view_new (EmberDocument *document, EmberGatekeeper *gates);
/* Returns: (nullable): the picture that @document opens on */
GtkWidget *ember_main_picture_new (EmberDocument *document, EmberGatekeeper *gates);
/* Appends a text that is equal for profiles that get the same pages and controls. */
void ember_profile_append_shape (const EmberProfile *profile, GString *shape);
