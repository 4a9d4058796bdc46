#include "app/pages/ember-page.h"

#include "app/widgets/ember-remarks.h"
#include "query/relations/ember-relations.h"
#include "render/ember-saved-view.h"

typedef struct
{
  EmberDocument *document;
  EmberGatekeeper *gates;
  GPtrArray *sources; /* EmberDocument */
  GCancellable *job;
  GKeyFile *view; /* that is to be restored when it is built */
  gboolean is_built, is_stale;
} EmberPagePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (EmberPage, ember_page, GTK_TYPE_BOX)

static EmberPagePrivate *
private_of (gpointer self)
{
  return ember_page_get_instance_private (self);
}

EmberDocument *
ember_page_get_document (gpointer self)
{
  return private_of (self)->document;
}

void
ember_page_set_sources (gpointer self, GPtrArray *documents)
{
  g_ptr_array_unref (private_of (self)->sources);
  private_of (self)->sources = documents;
}

EmberGatekeeper *
ember_page_get_gates (gpointer self)
{
  return private_of (self)->gates;
}

const EmberProfile *
ember_page_get_profile (gpointer self)
{
  return ember_document_get_profile (private_of (self)->document);
}

EmberFilter
ember_page_get_filter (gpointer self)
{
  EmberFilter filter = EMBER_FILTER_INIT;

  filter.range = ember_document_get_timeline (private_of (self)->document).range;
  return filter;
}

void
ember_remember_page (gpointer widget, const char *id)
{
  if (gtk_widget_get_mapped (widget))
    g_settings_set_string (ember_settings (), "panel-page", id);
}

void
ember_page_start (gpointer self, const EmberJobType *type, gpointer input)
{
  ember_job_start (&private_of (self)->job, type, self, input);
}

gboolean
ember_page_is_busy (gpointer self)
{
  return private_of (self)->job != NULL || private_of (self)->is_stale;
}

void
ember_page_class_define (gpointer klass, const EmberPageSpec *spec)
{
  EMBER_PAGE_CLASS (klass)->spec = *spec;
}

gboolean
ember_page_suits (GType type, const EmberProfile *profile)
{
  g_autoptr (GTypeClass) klass = g_type_class_ref (type);
  const EmberPageSpec *spec = &EMBER_PAGE_CLASS (klass)->spec;

  return !spec->suits || spec->suits (profile);
}

gboolean
ember_profile_has_costs (const EmberProfile *profile)
{
  return profile->n_slices + profile->n_totals > 0;
}

gboolean
ember_profile_has_only_metrics (const EmberProfile *profile)
{
  if (profile->n_metrics == 0 || profile->n_tracks > 0 || profile->n_series > 0)
    return FALSE;
  for (guint i = 0; i < profile->n_totals; i++)
    if (profile->totals[i].total != EMBER_ABSENT)
      return FALSE;
  return TRUE;
}

const char *
ember_profile_name_frames (const EmberProfile *profile)
{
  return profile->n_series == 0 && ember_profile_has_relation (profile, EMBER_RELATION_STEP) ? N_ ("Steps")
                                                                                             : N_ ("Frames");
}

void
ember_page_invalidate (gpointer self)
{
  EmberPagePrivate *priv = private_of (self);

  ember_job_cancel (&priv->job);
  priv->is_stale = !priv->is_built || !gtk_widget_get_mapped (self);
  if (!priv->is_stale && EMBER_PAGE_GET_CLASS (self)->spec.refresh)
    EMBER_PAGE_GET_CLASS (self)->spec.refresh (self);
}

static void
on_changed (EmberPage *self, guint changes)
{
  const EmberPageSpec *spec = &EMBER_PAGE_GET_CLASS (self)->spec;

  if (changes & (spec->watches | EMBER_CHANGED_PROFILE))
    ember_page_invalidate (self);
  else if (spec->follow && private_of (self)->is_built && !private_of (self)->is_stale)
    spec->follow (self, changes);
}

static char *
name_group (gpointer self)
{
  return g_strconcat (EMBER_VIEW_PANEL " ", EMBER_PAGE_GET_CLASS (self)->spec.id, NULL);
}

void
ember_page_save_view (gpointer self, GKeyFile *view)
{
  EmberPagePrivate *priv = private_of (self);
  g_autofree char *group = name_group (self);
  g_auto (GStrv) keys = priv->view ? g_key_file_get_keys (priv->view, group, NULL, NULL) : NULL;

  if (priv->is_built && EMBER_PAGE_GET_CLASS (self)->spec.save)
    EMBER_PAGE_GET_CLASS (self)->spec.save (self, view, group);
  for (char **key = keys; key && *key; key++)
    {
      g_autofree char *value = g_key_file_get_value (priv->view, group, *key, NULL);

      g_key_file_set_value (view, group, *key, value);
    }
}

void
ember_page_restore_view (gpointer self, GKeyFile *view)
{
  EmberPagePrivate *priv = private_of (self);
  g_autofree char *group = name_group (self);
  g_autoptr (GKeyFile) earlier = NULL;

  if (!EMBER_PAGE_GET_CLASS (self)->spec.restore || !g_key_file_has_group (view, group))
    return;
  earlier = g_steal_pointer (&priv->view);
  if (priv->is_built)
    EMBER_PAGE_GET_CLASS (self)->spec.restore (self, view, group);
  else
    priv->view = g_key_file_ref (view);
}

static void
ensure_built (GtkWidget *widget)
{
  const EmberPageSpec *spec = &EMBER_PAGE_GET_CLASS (widget)->spec;
  EmberPagePrivate *priv = private_of (widget);

  if (priv->is_built)
    return;
  spec->build (EMBER_PAGE (widget));
  if (spec->figures)
    gtk_box_append (GTK_BOX (widget),
                    ember_remarks_new (spec->figures, (EmberDocument **) priv->sources->pdata, priv->sources->len));
  priv->is_built = TRUE;
  if (priv->view)
    ember_page_restore_view (widget, priv->view);
}

void
ember_page_build (gpointer self)
{
  ensure_built (self);
}

static void
catch_up (GtkWidget *widget)
{
  ensure_built (widget);
  if (private_of (widget)->is_stale)
    ember_page_invalidate (widget);
}

/* In a new tab the picture is drawn first, or it would wait for the widgets and share the cores with the job. */
static void
ember_page_map (GtkWidget *widget)
{
  GtkWidget *panel = gtk_widget_get_ancestor (widget, GTK_TYPE_NOTEBOOK);

  GTK_WIDGET_CLASS (ember_page_parent_class)->map (widget);
  if (!panel || gtk_widget_get_width (panel) > 0)
    ensure_built (widget);
  if (private_of (widget)->is_stale)
    ember_after_frame (widget, catch_up);
}

GtkWidget *
ember_page_new (GType type, EmberDocument *document, EmberGatekeeper *gates)
{
  GtkWidget *self = g_object_new (type, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  *private_of (self) =
      (EmberPagePrivate){ g_object_ref (document), g_object_ref (gates), ember_documents_new (), .is_stale = TRUE };
  g_ptr_array_add (private_of (self)->sources, g_object_ref (document));
  g_signal_connect_object (document, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  return self;
}

static void
ember_page_dispose (GObject *object)
{
  EmberPagePrivate *priv = private_of (object);

  ember_job_cancel (&priv->job);
  priv->is_built = FALSE;
  G_OBJECT_CLASS (ember_page_parent_class)->dispose (object);
}

static void
ember_page_finalize (GObject *object)
{
  g_clear_object (&private_of (object)->document);
  g_clear_object (&private_of (object)->gates);
  g_ptr_array_unref (private_of (object)->sources);
  g_clear_pointer (&private_of (object)->view, g_key_file_unref);
  G_OBJECT_CLASS (ember_page_parent_class)->finalize (object);
}

static void
ember_page_class_init (EmberPageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ember_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_page_finalize;
  GTK_WIDGET_CLASS (klass)->map = ember_page_map;
}

static void
ember_page_init (EmberPage *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
}
