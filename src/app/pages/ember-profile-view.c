#include "app/pages/ember-profile-view.h"

#include "app/pages/ember-details-pane.h"
#include "app/pages/ember-page-types.h"
#include "app/pages/ember-page.h"
#include "app/pages/ember-report-page.h"
#include "app/pages/ember-split.h"
#include "app/pages/ember-timeline-bar.h"
#include "app/widgets/ember-completer.h"
#include "app/widgets/ember-range-button.h"
#include "base/ember-escape.h"
#include "query/relations/ember-relations.h"

enum
{
  MAX_PAGES = 8 /* the Overview included */
};

struct _EmberProfileView
{
  EmberContent parent_instance;
  EmberDocument *document;
  EmberPanel *panel;
  GtkWidget *lower, *overview;
  GtkSearchBar *search_bar;
  GtkEditable *search;
  GtkLabel *match_count;
  GError *search_mistake;
  gboolean steps_when_lit;
};

G_DEFINE_FINAL_TYPE (EmberProfileView, ember_profile_view, EMBER_TYPE_CONTENT)

/* Returns: (transfer full): the GType of each page that suits @profile, but for the Overview, which suits all */
static GArray *
list_page_types (const EmberProfile *profile)
{
  const GType types[] = { ember_ranks_page_get_type (),  ember_summary_page_get_type (), ember_flame_page_get_type (),
                          ember_events_page_get_type (), ember_frames_page_get_type (),  ember_kernels_page_get_type (),
                          ember_memory_page_get_type () };
  GArray *suiting = g_array_new (FALSE, FALSE, sizeof (GType));

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (ember_page_suits (types[i], profile))
      g_array_append_val (suiting, types[i]);
  for (const EmberReport *const *report = ember_reports; *report; report++)
    if ((*report)->title && !(*report)->explain_lack (profile))
      g_array_append_vals (suiting, (GType[]){ ember_report_page_get_type_for (*report) }, 1);
  if (ember_page_suits (ember_gates_page_get_type (), profile))
    g_array_append_vals (suiting, (GType[]){ ember_gates_page_get_type () }, 1);
  /* Only a job has so many, and its Ranks page shows the steps too. */
  for (guint i = 0; suiting->len >= MAX_PAGES && i < suiting->len; i++)
    if (g_array_index (suiting, GType, i) == ember_frames_page_get_type ()
        && ember_page_suits (ember_ranks_page_get_type (), profile))
      g_array_remove_index (suiting, i);
  return suiting;
}

void
ember_profile_append_shape (const EmberProfile *profile, GString *shape)
{
  g_autoptr (GArray) types = list_page_types (profile);

  g_string_append_printf (shape, "kinds %x, tracks %d, schema %d, pages", profile->kinds, profile->n_tracks > 0,
                          ember_profile_get_schema (profile) != NULL);
  for (guint i = 0; i < types->len; i++)
    g_string_append_printf (shape, " %s", g_type_name (g_array_index (types, GType, i)));
  /* The Summary's views depend on these. */
  for (EmberRelation relation = 0; relation < EMBER_N_RELATIONS; relation++)
    g_string_append_printf (shape, " %d", ember_profile_has_relation (profile, relation));
  g_string_append (shape, ", devices");
  for (guint i = 0; i < profile->n_groups; i++)
    if (profile->groups[i]->device != EMBER_ABSENT)
      g_string_append_printf (shape, " %" G_GINT64_FORMAT, (gint64) profile->groups[i]->device);
  g_string_append_c (shape, '\n');
}

GtkWidget *
ember_main_picture_new (EmberDocument *document, EmberGatekeeper *gates)
{
  const EmberProfile *profile = ember_document_get_profile (document);

  if (profile->n_tracks > 0)
    return ember_timeline_view_new (document);
  if (ember_profile_has_only_metrics (profile) || (profile->n_totals == 0 && profile->n_series == 0))
    return NULL;
  return ember_page_new (profile->n_totals > 0 ? ember_flame_page_get_type () : ember_frames_page_get_type (), document,
                         gates);
}

static gboolean
is_search_lit (EmberProfileView *self)
{
  return g_strcmp0 (gtk_editable_get_text (self->search), ember_document_get_lit_title (self->document)) == 0;
}

static void
on_search_changed (EmberProfileView *self)
{
  const char *text = gtk_editable_get_text (self->search);
  const char *asked = ember_document_get_asked_title (self->document);

  /* The path is lit with no title, and closing the bar must leave it. */
  if (g_str_equal (text, asked ? asked : ""))
    return;
  g_clear_error (&self->search_mistake);
  if (*text)
    ember_document_search (self->document, text, &self->search_mistake);
  else
    ember_document_light (self->document, NULL, NULL, EMBER_SHOW_IN_PLACE);
  ember_set_css_class (self->search, "error", self->search_mistake != NULL);
}

static void
on_search_mode (EmberProfileView *self)
{
  if (!gtk_search_bar_get_search_mode (self->search_bar))
    ember_content_focus (EMBER_CONTENT (self));
}

/* Return can come before the search for what was just typed has even begun. */
static void
on_next (EmberProfileView *self)
{
  self->steps_when_lit = *gtk_editable_get_text (self->search) && !is_search_lit (self);
  if (self->steps_when_lit)
    on_search_changed (self);
  else
    ember_document_step (self->document, 1);
}

/* From then on the keys are the timeline's, where Return goes on to the next match. */
static void
on_search_activated (EmberProfileView *self)
{
  on_next (self);
  ember_content_focus (EMBER_CONTENT (self));
}

static void
on_previous (EmberProfileView *self)
{
  ember_document_step (self->document, -1);
}

static void
add_search_bar (EmberProfileView *self)
{
  g_type_ensure (EMBER_TYPE_COMPLETER);

  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (EMBER_RESOURCES "ember-search-bar.ui");
  ember_completer_start (EMBER_COMPLETER (gtk_builder_get_object (builder, "completer")), self->document);
  self->search_bar = GTK_SEARCH_BAR (gtk_builder_get_object (builder, "bar"));
  self->search = GTK_EDITABLE (gtk_builder_get_object (builder, "search"));
  self->match_count = GTK_LABEL (gtk_builder_get_object (builder, "match_count"));
  gtk_search_bar_connect_entry (self->search_bar, self->search);
  g_object_connect (self->search, "swapped-signal::search-changed", on_search_changed, self, "swapped-signal::activate",
                    on_search_activated, self, "swapped-signal::next-match", on_next, self,
                    "swapped-signal::previous-match", on_previous, self, NULL);
  g_signal_connect_swapped (gtk_builder_get_object (builder, "next"), "clicked", G_CALLBACK (on_next), self);
  g_signal_connect_swapped (gtk_builder_get_object (builder, "previous"), "clicked", G_CALLBACK (on_previous), self);
  g_signal_connect_swapped (self->search_bar, "notify::search-mode-enabled", G_CALLBACK (on_search_mode), self);
  gtk_box_prepend (GTK_BOX (self), GTK_WIDGET (self->search_bar));
}

static void
find (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberProfileView *self = EMBER_PROFILE_VIEW (widget);

  if (ember_document_get_profile (self->document)->n_slices == 0)
    {
      ember_content_focus_filter (EMBER_CONTENT (self));
      return;
    }
  if (!self->search_bar)
    add_search_bar (self);
  gtk_search_bar_set_search_mode (self->search_bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  gtk_editable_select_region (self->search, 0, -1);
}

static void
on_changed (EmberProfileView *self, guint changes)
{
  if (changes & EMBER_CHANGED_FRAME)
    ember_panel_show (self->panel, "frames");
  if (changes & EMBER_CHANGED_MEMORY)
    ember_panel_show (self->panel, "memory");
  /* The details are built when they are first needed. */
  if ((changes & (EMBER_CHANGED_SELECTION | EMBER_CHANGED_LIT)) && !(changes & EMBER_CHANGED_PROFILE)
      && !gtk_paned_get_end_child (GTK_PANED (self->lower)))
    gtk_paned_set_end_child (GTK_PANED (self->lower), ember_details_pane_new (self->document, TRUE));
  if ((changes & (EMBER_CHANGED_SELECTION | EMBER_CHANGED_LIT)) && self->search_bar)
    {
      g_autofree char *count = self->search_mistake ? ember_visible_text (self->search_mistake->message, 0)
                                                    : ember_document_describe_matches (self->document);

      gtk_label_set_text (self->match_count, is_search_lit (self) ? count : "");
      /* The highlight was ended from elsewhere. */
      if (changes == EMBER_CHANGED_LIT && !ember_document_get_asked_title (self->document)
          && *gtk_editable_get_text (self->search))
        gtk_search_bar_set_search_mode (self->search_bar, FALSE);
    }
  if ((changes & EMBER_CHANGED_LIT) && self->steps_when_lit)
    {
      self->steps_when_lit = FALSE;
      ember_document_step (self->document, 1);
    }
}

static GtkWidget *
put_under_bar (GtkWidget *timeline)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_box_append (GTK_BOX (box), GTK_WIDGET (ember_timeline_bar_new (EMBER_TIMELINE_VIEW (timeline), NULL)));
  gtk_box_append (GTK_BOX (box), timeline);
  return box;
}

GtkWidget *
ember_profile_view_new (EmberDocument *document, EmberGatekeeper *gates)
{
  EmberProfileView *self = g_object_new (EMBER_TYPE_PROFILE_VIEW, NULL);
  GtkWidget *top = ember_main_picture_new (document, gates);

  self->document = g_object_ref (document);
  self->panel = ember_panel_new (gates);
  self->overview = ember_page_new (ember_overview_page_get_type (), document, gates);
  ember_panel_add_page (self->panel, self->overview);

  g_autoptr (GArray) types = list_page_types (ember_document_get_profile (document));
  for (guint i = 0; i < types->len; i++)
    if (!top || G_OBJECT_TYPE (top) != g_array_index (types, GType, i))
      ember_panel_add_page (self->panel, ember_page_new (g_array_index (types, GType, i), document, gates));
  /* The page that was last chosen may be one that says nothing of such a profile. */
  if (ember_profile_has_only_metrics (ember_document_get_profile (document)))
    ember_panel_show (self->panel, "kernels");
  else if (ember_profile_has_costs (ember_document_get_profile (document)) || top)
    ember_panel_remember_page (self->panel);
  ember_panel_set_corner (self->panel, ember_range_button_new (document));
  self->lower = ember_split_new (GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET (self->panel), NULL, "pages-share");
  ember_content_arrange (EMBER_CONTENT (self), EMBER_IS_TIMELINE_VIEW (top) ? put_under_bar (top) : top, self->lower,
                         self->panel,
                         top && G_OBJECT_TYPE (top) == ember_flame_page_get_type ()    ? "flame-share"
                         : top && G_OBJECT_TYPE (top) == ember_frames_page_get_type () ? "frames-share"
                                                                                       : "timeline-share");
  g_signal_connect_object (document, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static void
show_notes (GtkWidget *widget, const char *action, GVariant *unused)
{
  gtk_widget_activate_action (widget, "content.show-page", "s", "overview");
  gtk_widget_activate_action (EMBER_PROFILE_VIEW (widget)->overview, "page.show-notes", NULL);
}

static void
restore_view (EmberContent *content, GKeyFile *view, const char *const *sides)
{
  ember_document_restore_view (EMBER_PROFILE_VIEW (content)->document, view, sides[1]);
}

static void
ember_profile_view_finalize (GObject *object)
{
  g_clear_object (&EMBER_PROFILE_VIEW (object)->document);
  g_clear_error (&EMBER_PROFILE_VIEW (object)->search_mistake);
  G_OBJECT_CLASS (ember_profile_view_parent_class)->finalize (object);
}

static void
ember_profile_view_class_init (EmberProfileViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_profile_view_finalize;
  EMBER_CONTENT_CLASS (klass)->restore_view = restore_view;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "content.find", NULL, find);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "content.show-notes", NULL, show_notes);
}

static void
ember_profile_view_init (EmberProfileView *self)
{
}
