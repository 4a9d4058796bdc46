/* The Summary's view Hotspots: its rows ranked by self time, and the baseline document. */
#pragma once

#include "app/pages/ember-page.h"
#include "app/table/ember-table-view.h"

#define EMBER_TYPE_HOTSPOTS_PANE (ember_hotspots_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberHotspotsPane, ember_hotspots_pane, EMBER, HOTSPOTS_PANE, GtkBox)

/* It must be put into @page. */
EmberHotspotsPane *ember_hotspots_pane_new (EmberPage *page);
EmberTableView *ember_hotspots_pane_get_table (EmberHotspotsPane *self);
/* Starts a job. */
void ember_hotspots_pane_rank (EmberHotspotsPane *self, const EmberQuery *query);
void ember_hotspots_pane_offer_budget (EmberHotspotsPane *self);
