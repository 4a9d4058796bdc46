#include "import/ember-folder.h"

static int
compare_files (gconstpointer a, gconstpointer b)
{
  return strcmp (g_object_get_data (*(GObject *const *) a, "key"), g_object_get_data (*(GObject *const *) b, "key"));
}

GPtrArray *
ember_list_folder (GFile *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileEnumerator) children = g_file_enumerate_children (
      folder, "standard::name,standard::display-name,standard::type", G_FILE_QUERY_INFO_NONE, cancellable, error);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  GFileInfo *info = NULL;
  GFile *child = NULL;

  while (children && g_file_enumerator_iterate (children, &info, &child, cancellable, error))
    {
      if (!info)
        {
          g_ptr_array_sort (files, compare_files);
          return g_steal_pointer (&files);
        }

      const char *name = g_file_info_get_display_name (info);
      if (g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR || *name == '.' || g_str_has_suffix (name, "~")
          || g_str_has_suffix (name, ".rules"))
        continue;
      g_object_set_data_full (G_OBJECT (child), "key", g_utf8_collate_key_for_filename (name, -1), g_free);
      g_ptr_array_add (files, g_object_ref (child));
    }
  return NULL;
}
