#pragma once

#include "analysis/ember-breakdown.h"
#include "app/views/ember-view.h"

#define EMBER_TYPE_BREAKDOWN_VIEW (ember_breakdown_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberBreakdownView, ember_breakdown_view, EMBER, BREAKDOWN_VIEW, EmberView)

GtkWidget *ember_breakdown_view_new (const EmberBreakdown *breakdown);
