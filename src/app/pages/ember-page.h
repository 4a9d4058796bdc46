/* A page of the panel. It is built when it is first seen, and works only while it is in sight. */
#pragma once

#include "app/state/ember-document.h"
#include "app/state/ember-gatekeeper.h"
#include "app/state/ember-job.h"
#include "app/views/ember-view.h"
#include "app/widgets/ember-toolbar.h"

#define EMBER_TYPE_PAGE (ember_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (EmberPage, ember_page, EMBER, PAGE, GtkBox)

typedef struct
{
  const char *id;
  const char *title;                               /* an untranslated message */
  guint watches;                                   /* the changes, beside the profile's, that call for a refresh */
  gboolean (*suits) (const EmberProfile *profile); /* optional */
  void (*build) (EmberPage *self);
  void (*refresh) (EmberPage *self);               /* optional */
  void (*follow) (EmberPage *self, guint changes); /* optional: any other change */
  EmberFigures figures;                            /* the remarks that bear on these are shown at its foot */
  /* Optional. Turns to the view of the page that has @id, even before it is built. Returns: whether there is one */
  gboolean (*show_view) (EmberPage *self, const char *id);
  const char *(*get_title) (const EmberProfile *profile); /* optional: in place of the title */
  /* Optional. What the page keeps in its @group of a saved view; they are called once it is built. */
  void (*save) (EmberPage *self, GKeyFile *view, const char *group);
  void (*restore) (EmberPage *self, GKeyFile *view, const char *group);
} EmberPageSpec;

struct _EmberPageClass
{
  GtkBoxClass parent_class;
  EmberPageSpec spec;
};

void ember_page_class_define (gpointer klass, const EmberPageSpec *spec);
gboolean ember_page_suits (GType type, const EmberProfile *profile);
/* Whether it has slices or totals. */
gboolean ember_profile_has_costs (const EmberProfile *profile);
/* Whether it has metrics of kernels, and no times. */
gboolean ember_profile_has_only_metrics (const EmberProfile *profile);

/* Returns: an untranslated title for a page of frames: a training loop has steps */
const char *ember_profile_name_frames (const EmberProfile *profile);

GtkWidget *ember_page_new (GType type, EmberDocument *document, EmberGatekeeper *gates);
/* For a page whose figures come from more than its own document. Takes the array. */
void ember_page_set_sources (gpointer self, GPtrArray *documents);
EmberDocument *ember_page_get_document (gpointer self);
EmberGatekeeper *ember_page_get_gates (gpointer self);
const EmberProfile *ember_page_get_profile (gpointer self);
void ember_page_build (gpointer self);
void ember_page_save_view (gpointer self, GKeyFile *view);
void ember_page_restore_view (gpointer self, GKeyFile *view);
/* Refreshes now, or when it next comes into sight. */
void ember_page_invalidate (gpointer self);
/* Returns: the default filter within the selected range */
EmberFilter ember_page_get_filter (gpointer self);
/* Has the next profile open on the page or view with @id, if @widget is in sight. */
void ember_remember_page (gpointer widget, const char *id);
/* Supersedes the page's last job. */
void ember_page_start (gpointer self, const EmberJobType *type, gpointer input);
gboolean ember_page_is_busy (gpointer self);
