/* The controls that align two timelines and move them together. */
#pragma once

#include "app/state/ember-document.h"
#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_ALIGNER (ember_aligner_get_type ())
G_DECLARE_FINAL_TYPE (EmberAligner, ember_aligner, EMBER, ALIGNER, GtkBox)

EmberAligner *ember_aligner_new (EmberDocument *const *documents);
/* Unless the sides move apart. */
void ember_aligner_align_at_selection (EmberAligner *self);
/* @sides are the groups of a saved view for its two documents. Restore it before them. */
void ember_aligner_save_view (EmberAligner *self, GKeyFile *view, const char *const *sides);
void ember_aligner_restore_view (EmberAligner *self, GKeyFile *view, const char *const *sides);
