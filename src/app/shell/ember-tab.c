#include "app/shell/ember-tab.h"

#include "app/compare/ember-compare-view.h"
#include "app/compare/ember-job-content.h"
#include "app/compare/ember-trend-content.h"
#include "app/pages/ember-profile-view.h"
#include "app/state/ember-recent.h"
#include "base/ember-escape.h"

enum
{
  PROGRESS_INTERVAL_MS = 100,
  MAX_BANNER_CHARS = 500
};
enum
{
  CHANGED,
  OPENED,
  CLOSED,
  SPAWNED,
  N_SIGNALS
};

struct _EmberTab
{
  GtkBox parent_instance;
  /* owned by the template */
  GtkWidget *banner, *notes_button;
  GtkLabel *receipt, *loading_title;
  GtkProgressBar *progress;
  AdwBin *holder;

  GPtrArray *sides[2];
  EmberRunFolder *folder; /* of a trend or a job, whose sides are empty */
  EmberGatekeeper *gates;
  EmberContent *content;
  char *shape; /* of the profiles that @content was built for */
  guint progress_timer;
};

G_DEFINE_FINAL_TYPE (EmberTab, ember_tab, GTK_TYPE_BOX)

static guint signals[N_SIGNALS];

GPtrArray *
ember_tab_get_documents (EmberTab *self, guint side)
{
  return self->sides[side];
}

EmberGatekeeper *
ember_tab_get_gates (EmberTab *self)
{
  return self->gates;
}

EmberContent *
ember_tab_get_content (EmberTab *self)
{
  return self->content;
}

GPtrArray *
ember_tab_list_documents (EmberTab *self)
{
  GPtrArray *all = g_ptr_array_new ();

  for (guint side = 0; side < 2; side++)
    g_ptr_array_extend (all, self->sides[side], NULL, NULL);
  return all;
}

EmberFolderUse
ember_tab_get_folder_use (EmberTab *self)
{
  return self->folder ? ember_run_folder_get_use (self->folder) : EMBER_FOLDER_EITHER;
}

char *
ember_tab_get_title (EmberTab *self)
{
  if (self->folder)
    {
      g_autofree char *base = g_file_get_basename (ember_run_folder_get_file (self->folder)),
                      *name = g_filename_display_name (base);
      EmberFolderUse use = ember_tab_get_folder_use (self);

      return use == EMBER_FOLDER_EITHER
                 ? g_steal_pointer (&name)
                 : g_strdup_printf (use == EMBER_FOLDER_JOB ? _ ("Ranks of %s") : _ ("Trend of %s"), name);
    }

  g_autofree char *base = self->sides[0]->len ? ember_documents_describe (self->sides[0]) : NULL;
  g_autofree char *title = ember_documents_describe (self->sides[1]);

  return base ? g_strdup_printf ("%s → %s", base, title) : g_steal_pointer (&title);
}

GFile *
ember_tab_get_file (EmberTab *self)
{
  if (self->folder)
    return ember_run_folder_get_file (self->folder);

  GPtrArray *files = ember_loader_get_files (ember_document_get_loader (self->sides[1]->pdata[0]));

  return self->sides[0]->len == 0 && files->len == 1 ? files->pdata[0] : NULL;
}

/* Returns: (nullable): why what is shown is no longer what a file holds */
static const char *
find_failure (EmberTab *self)
{
  g_autoptr (GPtrArray) all = ember_tab_list_documents (self);
  const char *failure = self->folder ? ember_run_folder_get_failure (self->folder) : NULL;

  for (guint i = 0; i < all->len && !failure; i++)
    failure = ember_loader_get_failure (ember_document_get_loader (all->pdata[i]));
  return failure;
}

gboolean
ember_tab_get_verdict (EmberTab *self, EmberOutcome *worst)
{
  *worst = EMBER_OUTCOME_UNKNOWN;
  if (self->folder && self->content && !find_failure (self) && !ember_gatekeeper_get_problem (self->gates))
    return ember_run_folder_get_verdict (self->folder, worst);
  /* Nearly every profile has a hotspot: short of a failure, gates that nobody chose would only be noise on a tab. */
  return find_failure (self)
         || (ember_gatekeeper_get_worst (self->gates, worst)
             && (ember_gatekeeper_has_own_rules (self->gates) || *worst == EMBER_OUTCOME_FAIL));
}

static void
announce (EmberTab *self)
{
  g_signal_emit (self, signals[CHANGED], 0);
}

void
ember_tab_reload (EmberTab *self)
{
  g_autoptr (GPtrArray) all = ember_tab_list_documents (self);

  /* So that the same failure is told again. */
  if (!gtk_widget_get_visible (self->banner))
    gtk_label_set_text (self->receipt, "");
  for (guint i = 0; i < all->len; i++)
    ember_loader_load (ember_document_get_loader (all->pdata[i]));
  if (self->folder)
    ember_run_folder_load (self->folder);
  ember_gatekeeper_reload (self->gates);
}

void
ember_tab_check_files (EmberTab *self)
{
  g_autoptr (GPtrArray) all = ember_tab_list_documents (self);

  for (guint i = 0; i < all->len; i++)
    ember_loader_check_files (ember_document_get_loader (all->pdata[i]));
  ember_gatekeeper_check_file (self->gates);
}

/* Takes @text, which may be NULL. */
static void
add_line (GString *lines, char *text)
{
  g_autofree char *visible = text ? ember_visible_text (text, MAX_BANNER_CHARS) : NULL;

  if (visible)
    g_string_append_printf (lines, "%s%s", lines->len ? "\n" : "", visible);
  g_free (text);
}

/* A banner that was dismissed stays so until it has something else to say. */
static void
show_state (EmberTab *self)
{
  if (!self->content)
    return;

  const EmberProfile *profile = self->folder ? NULL : ember_document_get_profile (self->sides[1]->pdata[0]);
  const char *failure = find_failure (self), *problem = ember_gatekeeper_get_problem (self->gates);
  gboolean is_comparison = self->sides[0]->len > 0;
  char *receipt = failure || is_comparison || !profile ? NULL : ember_notes_receipt (profile->notes, profile->n_notes);
  g_autoptr (GString) lines = g_string_new (NULL);

  gtk_widget_set_visible (self->notes_button, receipt != NULL);
  if (problem)
    add_line (lines, g_strdup_printf (_ ("The gates have no verdict. %s"), problem));
  if (failure)
    add_line (lines, g_strdup_printf (_ ("This is the previous run. %s"), failure));
  add_line (lines, receipt);
  if (!g_str_equal (lines->str, gtk_label_get_text (self->receipt)))
    gtk_widget_set_visible (self->banner, lines->len > 0);
  gtk_label_set_text (self->receipt, lines->str);
  ember_set_css_class (self->banner, "ember-loss",
                       problem || failure || (profile && ember_profile_lost_data (profile)));
  announce (self);
}

static char *
describe_shape (EmberTab *self)
{
  GString *shape = g_string_new (NULL);

  for (guint side = 0; side < 2; side++)
    if (self->sides[side]->len > 0)
      ember_profile_append_shape (ember_document_get_profile (self->sides[side]->pdata[0]), shape);
  return g_string_free (shape, FALSE);
}

static void
spawn (EmberTab *self, GPtrArray *base, GPtrArray *documents)
{
  EmberTab *tab = ember_tab_new (base, documents);

  if (ember_gatekeeper_has_own_rules (self->gates))
    ember_gatekeeper_inherit (tab->gates, self->gates);
  g_signal_emit (self, signals[SPAWNED], 0, tab);
}

static GPtrArray *
open_uri (const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  GPtrArray *documents = ember_documents_new ();

  g_ptr_array_add (documents, ember_document_open (ember_loader_new (&file, 1, NULL), NULL));
  return documents;
}

static void
compare_files (GtkWidget *widget, const char *action, GVariant *uris)
{
  const char *base = NULL, *other = NULL;

  g_variant_get (uris, "(&s&s)", &base, &other);
  g_signal_emit (widget, signals[SPAWNED], 0, ember_tab_new (open_uri (base), open_uri (other)));
}

static void
build_content (EmberTab *self)
{
  GtkWidget *content = ember_tab_get_folder_use (self) == EMBER_FOLDER_JOB ? ember_job_content_new (self->folder)
                       : self->folder        ? ember_trend_content_new (self->folder, self->gates)
                       : self->sides[0]->len ? ember_compare_view_new (self->sides, self->gates)
                                             : ember_profile_view_new (self->sides[1]->pdata[0], self->gates);

  if (EMBER_IS_TREND_CONTENT (content))
    g_signal_connect_swapped (content, "runs-chosen", G_CALLBACK (spawn), self);
  g_clear_handle_id (&self->progress_timer, g_source_remove);
  g_free (self->shape);
  self->shape = describe_shape (self);
  self->content = EMBER_CONTENT (content);
  adw_bin_set_child (self->holder, content);
  if (gtk_widget_get_mapped (content))
    ember_content_focus (self->content);
}

static void
judge_sides (GtkWidget *widget)
{
  EmberTab *self = EMBER_TAB (widget);

  ember_gatekeeper_set_profiles (self->gates, ember_documents_get_profiles (self->sides[1]),
                                 ember_documents_get_profiles (self->sides[0]));
}

static gboolean
has_loaded (EmberTab *self)
{
  g_autoptr (GPtrArray) all = ember_tab_list_documents (self);

  for (guint i = 0; i < all->len; i++)
    if (!ember_document_get_profile (all->pdata[i]))
      return FALSE;
  return TRUE;
}

static void
on_document_changed (EmberTab *self, guint changes)
{
  if (!(changes & EMBER_CHANGED_PROFILE) || !has_loaded (self))
    return;

  g_autofree char *shape = describe_shape (self);
  gboolean is_first = !self->content;
  if (g_strcmp0 (shape, self->shape) != 0)
    build_content (self);
  ember_after_frame (self, judge_sides);
  show_state (self);
  if (is_first)
    g_signal_emit (self, signals[OPENED], 0);
  else if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    ember_toast (GTK_WIDGET (self), _ ("Reloaded"));
}

/* A reload that fails, say on a file that is half written, leaves the profile as it was. */
static void
on_load_failed (EmberTab *self, const char *message)
{
  if (self->content)
    show_state (self);
  else
    g_signal_emit (self, signals[CLOSED], 0, message);
}

static gboolean
show_progress (gpointer data)
{
  EmberTab *self = data;
  g_autoptr (GPtrArray) all = ember_tab_list_documents (self);
  double sum = self->folder ? ember_run_folder_get_progress (self->folder) : 0;

  for (guint i = 0; i < all->len; i++)
    sum += ember_loader_get_progress (ember_document_get_loader (all->pdata[i]));
  if (sum > 0)
    gtk_progress_bar_set_fraction (self->progress, sum / MAX (all->len, 1));
  else
    gtk_progress_bar_pulse (self->progress);
  return G_SOURCE_CONTINUE;
}

static void
remember_rules (EmberTab *self)
{
  ember_recent_set_rules (ember_tab_get_file (self), ember_gatekeeper_get_file (self->gates));
}

/* A rules file that has gone since leaves the default gates. */
static void
restore_rules (EmberTab *self)
{
  g_autoptr (GFile) rules = ember_recent_get_rules (ember_tab_get_file (self));

  if (rules && g_file_query_exists (rules, NULL))
    ember_gatekeeper_follow (self->gates, rules);
  g_signal_connect_object (self->gates, "file-chosen", G_CALLBACK (remember_rules), self, G_CONNECT_SWAPPED);
}

static void
on_cancel (EmberTab *self)
{
  g_signal_emit (self, signals[CLOSED], 0, NULL);
}

static void
on_dismiss (EmberTab *self)
{
  gtk_widget_set_visible (self->banner, FALSE);
}

static void
on_show_notes (EmberTab *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self->content), "content.show-notes", NULL);
}

static void
swap_sides (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTab *self = EMBER_TAB (widget);
  GPtrArray *base = self->sides[0];

  if (!self->content || base->len == 0)
    return;
  self->sides[0] = self->sides[1];
  self->sides[1] = base;
  build_content (self);
  judge_sides (widget);
  announce (self);
}

EmberTab *
ember_tab_new (GPtrArray *base, GPtrArray *documents)
{
  EmberTab *self = g_object_new (EMBER_TYPE_TAB, NULL);

  self->sides[0] = base ? base : g_ptr_array_new ();
  self->sides[1] = documents;

  g_autoptr (GPtrArray) all = ember_tab_list_documents (self);
  g_autofree char *title = ember_tab_get_title (self);
  gtk_label_set_text (self->loading_title, title);
  self->progress_timer = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);
  for (guint i = 0; i < all->len; i++)
    {
      g_signal_connect_object (all->pdata[i], "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
      g_signal_connect_object (ember_document_get_loader (all->pdata[i]), "failed", G_CALLBACK (on_load_failed), self,
                               G_CONNECT_SWAPPED);
    }
  if (ember_tab_get_file (self))
    restore_rules (self);
  on_document_changed (self, EMBER_CHANGED_PROFILE);
  return self;
}

static void
on_folder_loaded (EmberTab *self)
{
  if (!self->content)
    build_content (self);
  show_state (self);
}

EmberTab *
ember_tab_new_for_folder (GFile *folder, EmberFolderUse use, const char *encoding)
{
  EmberTab *self = g_object_new (EMBER_TYPE_TAB, NULL);

  self->sides[0] = g_ptr_array_new ();
  self->sides[1] = g_ptr_array_new ();
  self->folder = ember_run_folder_new (folder, use, encoding, self->gates);

  g_autofree char *title = ember_tab_get_title (self);
  gtk_label_set_text (self->loading_title, title);
  self->progress_timer = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);
  g_signal_connect_object (self->folder, "loaded", G_CALLBACK (on_folder_loaded), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->folder, "failed", G_CALLBACK (on_load_failed), self, G_CONNECT_SWAPPED);
  restore_rules (self);
  return self;
}

static void
ember_tab_dispose (GObject *object)
{
  EmberTab *self = EMBER_TAB (object);

  g_clear_handle_id (&self->progress_timer, g_source_remove);
  self->content = NULL;
  G_OBJECT_CLASS (ember_tab_parent_class)->dispose (object);
  g_clear_pointer (&self->sides[0], g_ptr_array_unref);
  g_clear_pointer (&self->sides[1], g_ptr_array_unref);
  g_clear_object (&self->folder);
  g_clear_object (&self->gates);
  g_clear_pointer (&self->shape, g_free);
}

static void
ember_tab_class_init (EmberTabClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_tab_dispose;
  signals[CHANGED] = g_signal_new ("changed", EMBER_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[OPENED] = g_signal_new ("opened", EMBER_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[CLOSED] =
      g_signal_new ("closed", EMBER_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[SPAWNED] =
      g_signal_new ("spawned", EMBER_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCES "ember-tab.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberTab, banner);
  gtk_widget_class_bind_template_child (widget_class, EmberTab, notes_button);
  gtk_widget_class_bind_template_child (widget_class, EmberTab, receipt);
  gtk_widget_class_bind_template_child (widget_class, EmberTab, loading_title);
  gtk_widget_class_bind_template_child (widget_class, EmberTab, progress);
  gtk_widget_class_bind_template_child (widget_class, EmberTab, holder);
  gtk_widget_class_bind_template_callback (widget_class, on_cancel);
  gtk_widget_class_bind_template_callback (widget_class, on_dismiss);
  gtk_widget_class_bind_template_callback (widget_class, on_show_notes);
  gtk_widget_class_install_action (widget_class, "tab.compare-files", "(ss)", compare_files);
  gtk_widget_class_install_action (widget_class, "tab.swap-sides", NULL, swap_sides);
}

static void
ember_tab_init (EmberTab *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->gates = g_object_new (EMBER_TYPE_GATEKEEPER, NULL);
  g_signal_connect_object (self->gates, "changed", G_CALLBACK (show_state), self, G_CONNECT_SWAPPED);
}
