#include "app/shell/ember-view-keeper.h"

#include "base/ember-error.h"
#include "render/ember-saved-view.h"
#include "report/ember-output.h"

#include <glib/gstdio.h>

#define KEEPER "ember-view-keeper"

enum
{
  NOTE_DELAY_MS = 500
};

typedef struct
{
  EmberTab *tab;
  char *path;                  /* of what is kept; NULL until the tab has loaded */
  EmberDocument *documents[2]; /* that go with its groups, whichever way round the sides are; the first may be NULL */
  GArray *known[2];            /* the bookmarks that were last read or written */
  GKeyFile *waiting;
  guint timer;
} Keeper;

static const char *const groups[] = { EMBER_VIEW_BASE, EMBER_VIEW_PROFILE, EMBER_VIEW_BASE };

static EmberDocument *
first_of (EmberTab *tab, guint side)
{
  const GPtrArray *runs = ember_tab_get_documents (tab, side);

  return runs->len > 0 ? runs->pdata[0] : NULL;
}

/* Returns: the groups for the tab's two sides */
static const char *const *
get_kept_groups (const Keeper *self)
{
  return groups + (first_of (self->tab, 1) != self->documents[1]);
}

static GKeyFile *
capture (EmberTab *tab, const char *const *sides)
{
  GKeyFile *view = ember_saved_view_new ();

  for (guint side = 0; side < 2; side++)
    if (first_of (tab, side))
      ember_document_save_view (first_of (tab, side), view, sides[side]);
  ember_content_save_view (ember_tab_get_content (tab), view, sides);
  return view;
}

static void
note_bookmarks (Keeper *self)
{
  for (guint side = 0; side < 2; side++)
    if (self->documents[side])
      ember_bookmarks_add_all (g_array_set_size (self->known[side], 0),
                               ember_document_get_timeline (self->documents[side]).bookmarks);
}

/* Another tab or window with the same profile may have written some since. */
static void
take_new_bookmarks (Keeper *self)
{
  g_autoptr (GKeyFile) view = ember_saved_view_salvage (self->path);

  for (guint side = 0; side < 2; side++)
    {
      g_autoptr (GArray) stored = ember_bookmarks_new ();

      ember_saved_view_add_bookmarks (view, groups[side], stored);
      for (guint i = 0; self->documents[side] && i < stored->len; i++)
        {
          const EmberBookmark *bookmark = &g_array_index (stored, EmberBookmark, i);

          if (ember_bookmarks_find (self->known[side], bookmark->time, bookmark->note) == G_MAXUINT)
            ember_document_add_bookmark (self->documents[side], bookmark->time, bookmark->note);
        }
    }
}

static gboolean
keep (Keeper *self, GError **error)
{
  if (!self->path || !ember_tab_get_content (self->tab))
    return TRUE;
  take_new_bookmarks (self);
  g_clear_handle_id (&self->timer, g_source_remove);

  g_autoptr (GKeyFile) view = capture (self->tab, get_kept_groups (self));
  g_autofree char *text = g_key_file_to_data (view, NULL, NULL), *folder = g_path_get_dirname (self->path);
  g_mkdir_with_parents (folder, 0700);
  if (!ember_output_save_text (self->path, text, error))
    return FALSE;
  note_bookmarks (self);
  return TRUE;
}

/* Only the loss of notes is worth telling. */
static gboolean
keep_notes (gpointer data)
{
  Keeper *self = data;
  g_autoptr (GError) error = NULL;

  self->timer = 0;
  if (!keep (self, &error))
    {
      g_autofree char *text = g_strdup_printf (_ ("The bookmarks cannot be kept; use Save View. %s"), error->message);

      ember_show_error (GTK_WIDGET (self->tab), text);
    }
  return G_SOURCE_REMOVE;
}

static Keeper *
keeper_of (EmberTab *tab)
{
  return g_object_get_data (G_OBJECT (tab), KEEPER);
}

static void
on_unmap (EmberTab *tab)
{
  keep (keeper_of (tab), NULL);
}

static void
on_document_changed (EmberTab *tab, guint changes)
{
  Keeper *self = keeper_of (tab);

  if ((changes & (EMBER_CHANGED_BOOKMARKS | EMBER_CHANGED_NOTE)) && self->timer == 0)
    self->timer = g_timeout_add (NOTE_DELAY_MS, keep_notes, self);
}

/* A view that cannot be read is moved out of the way of the next one, and its notes are taken over. */
static void
rescue (Keeper *self, const GError *error)
{
  g_autoptr (GKeyFile) rest = ember_saved_view_salvage (self->path);
  g_autofree char *aside = g_strdup_printf ("%s.%" G_GINT64_FORMAT ".old", self->path, g_get_real_time ());
  g_autoptr (GArray) bookmarks = ember_bookmarks_new ();

  for (guint side = 0; side < 2; side++)
    {
      ember_saved_view_add_bookmarks (rest, groups[side], g_array_set_size (bookmarks, 0));
      for (guint i = 0; self->documents[side] && i < bookmarks->len; i++)
        ember_document_add_bookmark (self->documents[side], g_array_index (bookmarks, EmberBookmark, i).time,
                                     g_array_index (bookmarks, EmberBookmark, i).note);
    }

  gboolean is_aside = g_rename (self->path, aside) == 0;
  g_autofree char *text = g_strdup_printf (_ ("The last view cannot be restored. %s. The file is kept as %s"),
                                           error->message, is_aside ? aside : self->path);
  ember_show_error (GTK_WIDGET (self->tab), text);
  if (!is_aside)
    g_clear_pointer (&self->path, g_free);
}

static char *
identify (const GPtrArray *runs)
{
  GString *identity = g_string_new (NULL);

  for (guint i = 0; i < runs->len; i++)
    ember_loader_append_identity (ember_document_get_loader (runs->pdata[i]), identity);
  return g_string_free (identity, FALSE);
}

static void
on_opened (EmberTab *tab)
{
  Keeper *self = keeper_of (tab);
  g_autofree char *base = identify (ember_tab_get_documents (tab, 0)),
                  *profile = identify (ember_tab_get_documents (tab, 1));
  gboolean is_swapped = strcmp (base, profile) > 0;
  g_autofree char *both = g_strjoin ("\n", is_swapped ? profile : base, is_swapped ? base : profile, NULL),
                  *sum = g_compute_checksum_for_string (G_CHECKSUM_SHA256, both, -1);
  g_autoptr (GError) error = NULL;

  self->path = g_strdup_printf ("%s/emberline/views/%.32s" EMBER_VIEW_SUFFIX, g_get_user_state_dir (), sum);
  for (guint side = 0; side < 2; side++)
    self->documents[side] = first_of (tab, side ^ (guint) is_swapped);

  g_autoptr (GKeyFile) view =
      g_file_test (self->path, G_FILE_TEST_EXISTS) ? ember_saved_view_read (self->path, &error) : NULL;
  if (view)
    ember_content_restore_view (ember_tab_get_content (tab), view, get_kept_groups (self));
  note_bookmarks (self);
  for (guint side = 0; side < 2; side++)
    if (self->documents[side])
      g_signal_connect_object (self->documents[side], "changed", G_CALLBACK (on_document_changed), tab,
                               G_CONNECT_SWAPPED);
  if (error)
    rescue (self, error);
  if (self->waiting)
    ember_content_restore_view (ember_tab_get_content (tab), self->waiting, groups);
  g_clear_pointer (&self->waiting, g_key_file_unref);
  ember_document_forget_history (first_of (tab, 1));
}

static void
free_keeper (gpointer data)
{
  Keeper *self = data;

  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_pointer (&self->waiting, g_key_file_unref);
  g_array_unref (self->known[0]);
  g_array_unref (self->known[1]);
  g_free (self->path);
  g_free (self);
}

void
ember_view_keeper_attach (EmberTab *tab)
{
  if (!first_of (tab, 1))
    return;

  const Keeper self = { tab, .known = { ember_bookmarks_new (), ember_bookmarks_new () } };
  g_object_set_data_full (G_OBJECT (tab), KEEPER, g_memdup2 (&self, sizeof self), free_keeper);
  g_object_connect (tab, "signal::opened", on_opened, NULL, "signal::unmap", on_unmap, NULL, NULL);
  if (ember_tab_get_content (tab))
    on_opened (tab);
}

void
ember_view_keeper_apply (EmberTab *tab, GKeyFile *view)
{
  Keeper *self = keeper_of (tab);

  if (!self)
    return;
  g_clear_pointer (&self->waiting, g_key_file_unref);
  if (ember_tab_get_content (tab))
    ember_content_restore_view (ember_tab_get_content (tab), view, groups);
  else
    self->waiting = g_key_file_ref (view);
}

/* A profile in the view's folder or below it is named from there, so that both can be passed on together. */
static void
name_files (GKeyFile *view, const char *group, const GPtrArray *runs, GFile *folder)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < runs->len; i++)
    {
      const GPtrArray *files = ember_loader_get_files (ember_document_get_loader (runs->pdata[i]));

      for (guint j = 0; j < files->len; j++)
        {
          g_autofree char *relative = g_file_get_relative_path (folder, files->pdata[j]),
                          *whole = g_file_get_parse_name (files->pdata[j]);

          g_ptr_array_add (names, relative ? g_filename_display_name (relative) : g_steal_pointer (&whole));
        }
    }
  if (names->len > 0)
    g_key_file_set_string_list (view, group, "Files", (const char *const *) names->pdata, names->len);
  if (names->len > runs->len)
    g_key_file_set_boolean (view, group, "Merged", TRUE);
}

void
ember_view_keeper_save_as (EmberTab *tab, GFile *file, GError **error)
{
  g_autoptr (GKeyFile) view = capture (tab, groups);
  g_autoptr (GFile) folder = g_file_get_parent (file);

  for (guint side = 0; side < 2; side++)
    name_files (view, groups[side], ember_tab_get_documents (tab, side), folder);

  g_autofree char *text = g_key_file_to_data (view, NULL, NULL);
  ember_output_save_text (g_file_peek_path (file), text, error);
}

gboolean
ember_file_is_view (GFile *file)
{
  return g_file_peek_path (file) && g_str_has_suffix (g_file_peek_path (file), EMBER_VIEW_SUFFIX);
}

GKeyFile *
ember_view_file_read (GFile *file, GError **error)
{
  if (g_file_peek_path (file))
    return ember_saved_view_read (g_file_peek_path (file), error);
  ember_fail (error, EMBER_ERROR_UNSUPPORTED, "%s", _ ("A saved view must be a local file"));
  return NULL;
}

static gboolean
is_regular (GFile *file)
{
  return g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL) == G_FILE_TYPE_REGULAR;
}

/* Names are paths and never addresses: a view from elsewhere must not make us reach the network, or read a device. */
GPtrArray *
ember_view_file_find_profiles (GFile *file, GKeyFile *view, const char *side, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_auto (GStrv) names = g_key_file_get_string_list (view, side, "Files", NULL, NULL);

  for (char **name = names; name && *name; name++)
    {
      g_autofree char *base = g_path_get_basename (*name);
      g_autoptr (GFile) named = g_file_resolve_relative_path (folder, *name), beside = g_file_get_child (folder, base);

      if (!is_regular (named) && !is_regular (beside))
        {
          ember_fail (error, EMBER_ERROR_USAGE,
                      _ ("This view is of “%s”, which is not beside it. Open a profile, and then choose Open View."),
                      *name);
          return NULL;
        }
      g_ptr_array_add (files, g_object_ref (is_regular (named) ? named : beside));
    }
  return g_steal_pointer (&files);
}
