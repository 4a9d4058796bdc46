/* Tells which of the items that a matcher visits lie inside another one, so that their time can count once. */
#pragma once

#include "model/ember-item.h"

typedef struct _EmberNesting EmberNesting;

EmberNesting *ember_nesting_new (const EmberProfile *profile);
void ember_nesting_free (EmberNesting *self);
/* Items must come in a matcher's order. Returns: FALSE if an ancestor of @item was entered with the same @key */
gboolean ember_nesting_enter (EmberNesting *self, const EmberItem *item, gint64 key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberNesting, ember_nesting_free)
