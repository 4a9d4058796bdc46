#pragma once

#include "app/pages/ember-flame-pane.h"
#include "app/pages/ember-page.h"

G_DECLARE_FINAL_TYPE (EmberFlamePage, ember_flame_page, EMBER, FLAME_PAGE, EmberPage)

/* Builds the page, if it has not been seen yet. */
EmberFlamePane *ember_flame_page_get_pane (EmberFlamePage *self);
