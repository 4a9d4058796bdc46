/* The Summary's view Roofline: operators ranked by what reaching the roof would save, beside their picture. */
#pragma once

#include "app/pages/ember-page.h"
#include "app/table/ember-table-view.h"

#define EMBER_TYPE_ROOFLINE_PANE (ember_roofline_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberRooflinePane, ember_roofline_pane, EMBER, ROOFLINE_PANE, GtkBox)

/* It must be put into @page. */
EmberRooflinePane *ember_roofline_pane_new (EmberPage *page);
EmberTableView *ember_roofline_pane_get_table (EmberRooflinePane *self);
/* Starts a job. */
void ember_roofline_pane_show (EmberRooflinePane *self, const EmberQuery *query);
