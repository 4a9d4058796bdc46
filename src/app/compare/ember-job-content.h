/* What a tab shows of a folder of ranks. It holds their digests, and the timelines of two once they are asked for. */
#pragma once

#include "app/pages/ember-content.h"
#include "app/state/ember-run-folder.h"

#define EMBER_TYPE_JOB_CONTENT (ember_job_content_get_type ())
G_DECLARE_FINAL_TYPE (EmberJobContent, ember_job_content, EMBER, JOB_CONTENT, EmberContent)

/* @folder has loaded. */
GtkWidget *ember_job_content_new (EmberRunFolder *folder);
