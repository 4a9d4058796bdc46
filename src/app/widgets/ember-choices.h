/* A list of suggestions, which the keys of an entry can work while the focus stays in that entry. */
#pragma once

#include "app/widgets/ember-ui.h"
#include "query/ember-suggestions.h"

#define EMBER_TYPE_CHOICES (ember_choices_get_type ())
/* Signal: "chosen" (the suggestion's text). */
G_DECLARE_FINAL_TYPE (EmberChoices, ember_choices, EMBER, CHOICES, AdwBin)

EmberChoices *ember_choices_new (GtkWidget *entry, const char *name);
/* Marks the one whose text is @marked, which may be NULL. */
void ember_choices_set (EmberChoices *self, const GArray *suggestions, const char *marked);
/* Returns: (nullable): the text of the marked one */
const char *ember_choices_get_marked (EmberChoices *self);
/* Moves the mark by @count rows; with none marked, from before the first. */
void ember_choices_step (EmberChoices *self, int count);
/* Up, Down and the page keys move the mark, and Return chooses it. Returns: whether the key was used */
gboolean ember_choices_take_key (EmberChoices *self, guint key);
