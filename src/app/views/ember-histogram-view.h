#pragma once

#include "analysis/ember-histogram.h"
#include "app/views/ember-view.h"

#define EMBER_TYPE_HISTOGRAM_VIEW (ember_histogram_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberHistogramView, ember_histogram_view, EMBER, HISTOGRAM_VIEW, EmberView)

/* The view hides itself when @histogram is NULL or has too little to show. */
void ember_histogram_view_set (EmberHistogramView *self, const EmberHistogram *histogram);
