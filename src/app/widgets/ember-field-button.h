/* A button whose menu lists the fields and arguments of a profile, and narrows as one types. */
#pragma once

#include "app/state/ember-document.h"
#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_FIELD_BUTTON (ember_field_button_get_type ())
/* Signal: "chosen" (const EmberField *), when the user chooses. */
G_DECLARE_FINAL_TYPE (EmberFieldButton, ember_field_button, EMBER, FIELD_BUTTON, AdwBin)

typedef enum
{
  EMBER_FIELD_BUTTON_OPTIONAL = 1 << 0, /* having no field is a choice too */
  EMBER_FIELD_BUTTON_WHOLE_NAMES = 1 << 1,
} EmberFieldButtonFlags;

/* Call it once. @name is for screen readers, and @no_field is the label while it has none; both are static. */
void ember_field_button_offer (EmberFieldButton *self, EmberDocument *document, const char *name, const char *no_field,
                               EmberFieldButtonFlags flags);
/* Returns: (nullable) */
const EmberField *ember_field_button_get (EmberFieldButton *self);
void ember_field_button_set (EmberFieldButton *self, const EmberField *field);
