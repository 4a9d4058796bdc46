#include "app/state/ember-file-watch.h"

#include "app/state/ember-job.h"

enum
{
  SETTLING_MS = 500,
  MAX_LINKS = 32 /* on the way to one file: they may form a circle */
};

struct _EmberFileWatch
{
  GObject parent_instance;
  GPtrArray *files;
  GHashTable *monitors; /* by GFile */
  char *read_stamp;
  GCancellable *job;
  guint timer;
};

G_DEFINE_FINAL_TYPE (EmberFileWatch, ember_file_watch, G_TYPE_OBJECT)

static guint changed_signal;

/* Returns: a text that differs between versions of @files */
static char *
make_stamp (const GPtrArray *files)
{
  GString *stamp = g_string_new (NULL);

  for (guint i = 0; i < files->len; i++)
    {
      g_autoptr (GFileInfo) info = g_file_query_info (
          files->pdata[i],
          "id::file,standard::size,time::modified,time::modified-usec,time::changed,time::changed-usec",
          G_FILE_QUERY_INFO_NONE, NULL, NULL);
      g_auto (GStrv) attributes = info ? g_file_info_list_attributes (info, NULL) : NULL;

      for (guint j = 0; attributes && attributes[j]; j++)
        {
          g_autofree char *value = g_file_info_get_attribute_as_string (info, attributes[j]);

          g_string_append_printf (stamp, "%s ", value);
        }
      g_string_append_c (stamp, '\n');
    }
  return g_string_free (stamp, FALSE);
}

/* Adds to @ways each link on the way to @file, and @file's path with that link resolved. */
static void
add_links (GPtrArray *ways, GFile *file)
{
  for (g_autoptr (GFile) at = g_object_ref (file); g_file_is_native (at) && g_file_has_parent (at, NULL);)
    {
      g_autoptr (GFile) parent = g_file_get_parent (at);
      g_autofree char *target = g_file_read_link (g_file_peek_path (at), NULL);
      g_autofree char *folder = target ? realpath (g_file_peek_path (parent), NULL) : NULL;

      if (folder)
        {
          g_autofree char *below = g_file_get_relative_path (at, file),
                          *real = g_canonicalize_filename (target, folder);

          if (below)
            g_ptr_array_add (ways, g_object_ref (at));
          g_ptr_array_add (ways, g_file_new_build_filename (real, below, NULL));
        }
      g_set_object (&at, parent);
    }
}

static void on_event (EmberFileWatch *self, GFile *file, GFile *other, GFileMonitorEvent event);

static GFileMonitor *
start_monitor (EmberFileWatch *self, GFile *file)
{
  GFileMonitor *monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);

  if (monitor)
    g_signal_connect_object (monitor, "changed", G_CALLBACK (on_event), self, G_CONNECT_SWAPPED);
  return monitor;
}

/* A monitor sees only the name that it is given, so each link needs one, and so does what it now leads to. Those that
 * are still needed are kept, with the events that they have yet to tell. */
static void
place_monitors (EmberFileWatch *self)
{
  g_autoptr (GHashTable) old = self->monitors;

  self->monitors = g_hash_table_new_full (g_file_hash, (GEqualFunc) g_file_equal, g_object_unref, g_object_unref);
  for (guint i = 0; i < self->files->len; i++)
    {
      g_autoptr (GPtrArray) ways = g_ptr_array_new_with_free_func (g_object_unref);

      g_ptr_array_add (ways, g_object_ref (self->files->pdata[i]));
      for (guint j = 0; j < MIN (ways->len, MAX_LINKS); j++)
        {
          GFile *way = ways->pdata[j];
          if (g_hash_table_contains (self->monitors, way))
            continue;

          GFileMonitor *kept = old ? g_hash_table_lookup (old, way) : NULL;
          GFileMonitor *monitor = kept ? g_object_ref (kept) : start_monitor (self, way);
          if (monitor)
            g_hash_table_insert (self->monitors, g_object_ref (way), monitor);
          add_links (ways, way);
        }
    }
}

static gboolean
announce (gpointer data)
{
  EmberFileWatch *self = data;

  self->timer = 0;
  place_monitors (self);
  g_signal_emit (self, changed_signal, 0);
  return G_SOURCE_REMOVE;
}

/* The timer is not restarted, so a log that never stops growing is still told of now and then. */
static void
on_event (EmberFileWatch *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  gboolean is_change = event == G_FILE_MONITOR_EVENT_CHANGED || event == G_FILE_MONITOR_EVENT_CREATED
                       || event == G_FILE_MONITOR_EVENT_DELETED;

  if (is_change && !self->timer)
    self->timer = g_timeout_add (SETTLING_MS, announce, self);
}

EmberFileWatch *
ember_file_watch_new (GFile *const *files, guint n_files)
{
  EmberFileWatch *self = g_object_new (EMBER_TYPE_FILE_WATCH, NULL);

  self->files = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < n_files; i++)
    g_ptr_array_add (self->files, g_object_ref (files[i]));
  place_monitors (self);
  return self;
}

void
ember_file_watch_mark_read (EmberFileWatch *self)
{
  ember_job_cancel (&self->job);
  g_free (self->read_stamp);
  self->read_stamp = make_stamp (self->files);
}

void
ember_file_watch_inherit (EmberFileWatch *self, EmberFileWatch *other)
{
  g_free (self->read_stamp);
  self->read_stamp = g_strdup (other->read_stamp);
}

static gpointer
take_stamp (gpointer files, GCancellable *cancellable, GError **error)
{
  return make_stamp (files);
}

static void
compare_stamps (gpointer owner, gpointer result, const GError *error)
{
  EmberFileWatch *self = owner;
  g_autofree char *stamp = result;

  if (!self->timer && g_strcmp0 (stamp, self->read_stamp) != 0)
    announce (self);
}

/* A job, as a file server may be slow to answer. */
void
ember_file_watch_check (EmberFileWatch *self)
{
  static const EmberJobType type = { take_stamp, compare_stamps, (GDestroyNotify) g_ptr_array_unref, g_free };

  if (!self->job)
    ember_job_start (&self->job, &type, self, g_ptr_array_ref (self->files));
}

static void
ember_file_watch_finalize (GObject *object)
{
  EmberFileWatch *self = EMBER_FILE_WATCH (object);

  ember_job_cancel (&self->job);
  g_clear_handle_id (&self->timer, g_source_remove);
  g_hash_table_unref (self->monitors);
  g_ptr_array_unref (self->files);
  g_free (self->read_stamp);
  G_OBJECT_CLASS (ember_file_watch_parent_class)->finalize (object);
}

static void
ember_file_watch_class_init (EmberFileWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_file_watch_finalize;
  changed_signal =
      g_signal_new ("changed", EMBER_TYPE_FILE_WATCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_file_watch_init (EmberFileWatch *self)
{
}
