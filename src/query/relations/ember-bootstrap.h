/* Bootstrap frames: the outermost Python frames of a thread, which are under every one of its stacks and take no time
 * of their own, such as runpy's and threading's. */
#pragma once

#include "model/ember-item.h"

gboolean ember_item_is_bootstrap (const EmberItem *item);
