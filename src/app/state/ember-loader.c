#include "app/state/ember-loader.h"

#include "analysis/ranks/ember-profile-ranks.h"
#include "app/state/ember-file-watch.h"
#include "app/state/ember-job.h"
#include "base/ember-escape.h"
#include "render/ember-activity.h"
#include "render/ember-excerpts.h"

#include <glib/gi18n.h>

enum
{
  PROGRESS_STEPS = 1000
};
enum
{
  LOADED,
  FAILED,
  N_SIGNALS
};

/* Shared with the loading thread, which changes only the progress. */
typedef struct
{
  GPtrArray *files, *names;
  GBytes *text;
  char *encoding;
  gint progress;
} Origin;

struct _EmberLoader
{
  GObject parent_instance;
  Origin *origin;
  char *title, *failure;
  EmberFileWatch *watch;
  GCancellable *job;
  gboolean is_outdated; /* the files changed while they were being read */
};

G_DEFINE_FINAL_TYPE (EmberLoader, ember_loader, G_TYPE_OBJECT)

static guint signals[N_SIGNALS];

static void
clear_origin (gpointer data)
{
  Origin *origin = data;

  g_ptr_array_unref (origin->files);
  g_ptr_array_unref (origin->names);
  g_clear_pointer (&origin->text, g_bytes_unref);
  g_free (origin->encoding);
}

static void
release_origin (gpointer origin)
{
  g_atomic_rc_box_release_full (origin, clear_origin);
}

static void
store_progress (double fraction, gpointer origin)
{
  g_atomic_int_set (&((Origin *) origin)->progress, (int) (fraction * PROGRESS_STEPS));
}

static gpointer
load (gpointer input, GCancellable *cancellable, GError **error)
{
  Origin *origin = input;
  g_autofree EmberSource *sources = g_new (EmberSource, origin->names->len);

  for (guint i = 0; i < origin->names->len; i++)
    sources[i] = (EmberSource){ origin->names->pdata[i], origin->text ? NULL : origin->files->pdata[i], origin->text };

  EmberProfile *profile = ember_load (
      sources, origin->names->len, &(EmberLoadOptions){ origin->encoding, store_progress, origin }, cancellable, error);
  if (profile)
    ember_align_ranks (profile);
  /* The first picture needs these, and the main thread should not wait for them. */
  if (profile)
    {
      ember_excerpts_prepare (profile);
      ember_get_activity (profile);
    }
  return profile;
}

static void
announce (gpointer owner, gpointer result, const GError *error)
{
  g_autoptr (EmberProfile) profile = result;
  EmberLoader *self = owner;

  g_free (self->failure);
  self->failure = profile ? NULL : g_strdup (error->message);
  /* First, as a listener may drop the loader. */
  if (self->is_outdated)
    ember_loader_load (self);
  if (profile)
    g_signal_emit (owner, signals[LOADED], 0, profile);
  else
    g_signal_emit (owner, signals[FAILED], 0, error->message);
}

void
ember_loader_load (EmberLoader *self)
{
  static const EmberJobType type = { load, announce, release_origin, (GDestroyNotify) ember_profile_unref };

  self->is_outdated = FALSE;
  ember_file_watch_mark_read (self->watch);
  ember_job_start (&self->job, &type, self, g_atomic_rc_box_acquire (self->origin));
}

/* A pipe cannot be read twice, and a profile stays on show when its file is removed. */
static void
on_files_changed (EmberLoader *self)
{
  for (guint i = 0; i < self->origin->files->len; i++)
    if (g_file_query_file_type (self->origin->files->pdata[i], G_FILE_QUERY_INFO_NONE, NULL) != G_FILE_TYPE_REGULAR)
      return;
  if (self->job)
    self->is_outdated = TRUE;
  else
    ember_loader_load (self);
}

void
ember_loader_check_files (EmberLoader *self)
{
  ember_file_watch_check (self->watch);
}

void
ember_loader_append_identity (EmberLoader *self, GString *identity)
{
  g_autofree char *sum =
      self->origin->text ? g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, self->origin->text) : NULL;

  for (guint i = 0; i < self->origin->files->len; i++)
    {
      g_autofree char *uri = g_file_get_uri (self->origin->files->pdata[i]);

      g_string_append_printf (identity, "%s ", uri);
    }
  g_string_append_printf (identity, "%s;", sum ? sum : "");
}

char *
ember_name_several (const char *first, guint count)
{
  return count > 1 ? g_strdup_printf ("%s +%u", first, count - 1) : g_strdup (first);
}

/* @text, if it is not NULL, goes by @text_name. */
static EmberLoader *
create (GFile *const *files, guint n_files, GBytes *text, const char *text_name, const char *encoding)
{
  EmberLoader *self = g_object_new (EMBER_TYPE_LOADER, NULL);
  Origin *origin = self->origin = g_atomic_rc_box_new (Origin);

  *origin = (Origin){ g_ptr_array_new_with_free_func (g_object_unref), g_ptr_array_new_with_free_func (g_free),
                      text ? g_bytes_ref (text) : NULL, g_strdup (encoding) };
  if (text)
    g_ptr_array_add (origin->names, g_strdup (text_name));
  for (guint i = 0; i < n_files; i++)
    {
      g_autofree char *name = g_file_get_basename (files[i]);

      g_ptr_array_add (origin->files, g_object_ref (files[i]));
      g_ptr_array_add (origin->names, ember_visible_text (name ? name : "", 0));
    }
  self->watch = ember_file_watch_new (files, n_files);
  g_signal_connect_object (self->watch, "changed", G_CALLBACK (on_files_changed), self, G_CONNECT_SWAPPED);
  self->title = ember_name_several (origin->names->pdata[0], n_files);
  return self;
}

EmberLoader *
ember_loader_new (GFile *const *files, guint n_files, const char *encoding)
{
  return create (files, n_files, NULL, NULL, encoding);
}

EmberLoader *
ember_loader_new_for_text (const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  static guint count;
  g_autofree char *name = g_strdup_printf (_ ("Pasted text %u"), ++count);

  return create (NULL, 0, bytes, name, NULL);
}

EmberLoader *
ember_loader_copy (EmberLoader *self)
{
  EmberLoader *copy = create ((GFile **) self->origin->files->pdata, self->origin->files->len, self->origin->text,
                              self->title, self->origin->encoding);

  copy->failure = g_strdup (self->failure);
  ember_file_watch_inherit (copy->watch, self->watch);
  /* The profile that it is to share may be about to be replaced. */
  if (self->job)
    on_files_changed (copy);
  else
    ember_loader_check_files (copy);
  return copy;
}

double
ember_loader_get_progress (EmberLoader *self)
{
  return self->job ? (double) g_atomic_int_get (&self->origin->progress) / PROGRESS_STEPS : 1;
}

const char *
ember_loader_get_failure (EmberLoader *self)
{
  return self->failure;
}

const char *
ember_loader_get_title (EmberLoader *self)
{
  return self->title;
}

GPtrArray *
ember_loader_get_files (EmberLoader *self)
{
  return self->origin->files;
}

static void
ember_loader_finalize (GObject *object)
{
  EmberLoader *self = EMBER_LOADER (object);

  ember_job_cancel (&self->job);
  g_object_unref (self->watch);
  release_origin (self->origin);
  g_free (self->title);
  g_free (self->failure);
  G_OBJECT_CLASS (ember_loader_parent_class)->finalize (object);
}

static void
ember_loader_class_init (EmberLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_loader_finalize;
  signals[LOADED] = g_signal_new ("loaded", EMBER_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                  G_TYPE_POINTER);
  signals[FAILED] =
      g_signal_new ("failed", EMBER_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ember_loader_init (EmberLoader *self)
{
}
