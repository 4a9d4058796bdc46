#include "app/widgets/ember-copy-details.h"

#include "app/state/ember-job.h"
#include "report/ember-details.h"

static gpointer
describe (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;

  return ember_details_to_text (request->profile, request->option);
}

static void
copy (gpointer widget, gpointer text, const GError *error)
{
  if (gtk_widget_get_root (widget))
    ember_copy_text (widget, text);
  g_free (text);
}

void
ember_copy_details (GtkWidget *widget, EmberDocument *document)
{
  static const EmberJobType type = { describe, copy, ember_request_free, g_free };
  guint32 selected = ember_document_get_timeline (document).selected;

  if (selected != EMBER_NONE)
    ember_job_start (ember_job_slot_of (widget, "ember-copy-details"), &type, widget,
                     ember_request_new (ember_document_get_profile (document), NULL, selected));
}
