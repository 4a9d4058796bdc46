#pragma once

#include "render/ember-layout.h"

/* Returns: (transfer full): the titles in sight with | between them; a ghost's is in brackets */
char *ember_test_list_bands (const EmberLayout *layout);
/* Fails the test if there is none. */
const EmberBand *ember_test_find_band (const EmberLayout *layout, const char *title);
