/* A stacked bar for each step of a run. Choosing one makes it the range and shows it on the timeline. */
#pragma once

#include "app/state/ember-document.h"
#include "app/views/ember-view.h"

#define EMBER_TYPE_STEPS_VIEW (ember_steps_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberStepsView, ember_steps_view, EMBER, STEPS_VIEW, EmberView)

EmberStepsView *ember_steps_view_new (EmberDocument *document);
/* Takes @run, the explanation of all time. With no steps, the view hides. */
void ember_steps_view_set (EmberStepsView *self, EmberExplanation *run);
