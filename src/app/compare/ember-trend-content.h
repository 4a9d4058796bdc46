/* What a tab shows of a folder of runs. */
#pragma once

#include "app/pages/ember-content.h"
#include "app/state/ember-run-folder.h"

#define EMBER_TYPE_TREND_CONTENT (ember_trend_content_get_type ())
/* Signal: "runs-chosen" (GPtrArray *base, GPtrArray *documents), as a tab takes them; the base may be empty. */
G_DECLARE_FINAL_TYPE (EmberTrendContent, ember_trend_content, EMBER, TREND_CONTENT, EmberContent)

/* @folder has loaded. */
GtkWidget *ember_trend_content_new (EmberRunFolder *folder, EmberGatekeeper *gates);
