/* Two sides above their headline and the pages of differences. */
#pragma once

#include "app/pages/ember-content.h"

#define EMBER_TYPE_COMPARE_VIEW (ember_compare_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberCompareView, ember_compare_view, EMBER, COMPARE_VIEW, EmberContent)

/* @sides are two arrays of EmberDocument. @gates judges the second; the first is judged by the same rules. */
GtkWidget *ember_compare_view_new (GPtrArray *const *sides, EmberGatekeeper *gates);
