/* Pairs each node of a backward pass with the forward operator that it differentiates. */
#pragma once

#include "model/ember-profile.h"

/* Returns: the id of a backward node's forward operator, or EMBER_NONE */
guint32 ember_find_forward_partner (const EmberProfile *profile, guint32 slice_id);
