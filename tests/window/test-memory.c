/* A closed tab gives back all that it took. */
#include "ember-drive.h"

#include <malloc.h>

enum
{
  ROUNDS = 50,
  WARMING_ROUNDS = 10,
  LARGE_STEPS = 25000
};

/* Under AddressSanitizer the C library's heap is not used. */
size_t count_sanitized_bytes (void) __asm__("__sanitizer_get_current_allocated_bytes") __attribute__ ((weak));

static gint64
count_heap (void)
{
  return (gint64) (count_sanitized_bytes ? count_sanitized_bytes () : mallinfo2 ().uordblks + mallinfo2 ().hblkhd);
}

static GHashTable *living;

static void
forget (gpointer unused, GObject *object)
{
  g_hash_table_remove (living, object);
}

static void
watch (gpointer object, gpointer unused)
{
  if (g_hash_table_add (living, object))
    g_object_weak_ref (object, forget, NULL);
}

static void
watch_tab (void)
{
  g_autoptr (GPtrArray) widgets = ember_drive_list (ember_drive_tab (), "GtkWidget"),
                        documents = ember_tab_list_documents (ember_drive_tab ());

  g_ptr_array_foreach (widgets, watch, NULL);
  g_ptr_array_foreach (documents, watch, NULL);
  watch (ember_document_get_loader (documents->pdata[0]), NULL);
  watch (ember_tab_get_gates (ember_drive_tab ()), NULL);
}

static void
visit_page (guint number)
{
  GtkNotebook *notebook = ember_drive_find (ember_window, "GtkNotebook");

  watch_tab ();
  gtk_notebook_set_current_page (notebook, (int) number % gtk_notebook_get_n_pages (notebook));
  ember_drive_settle ();
  if (ember_find_widget (GTK_WIDGET (notebook), EMBER_TYPE_CELL_WIDGET))
    ember_drive_click (ember_find_widget (GTK_WIDGET (notebook), EMBER_TYPE_CELL_WIDGET));
  watch_tab ();
}

static void
close_tab (void)
{
  ember_drive_keys ("ctrl+w");
  g_assert_cmpint (ember_drive_count_tabs (), ==, 0);
  /* GTK holds on to the widget under the pointer until that moves. */
  ember_drive_at (ember_window, 5, 100, "");

  g_autoptr (GList) left = g_hash_table_get_keys (living);
  for (GList *link = left; link; link = link->next)
    g_test_message ("A %s outlives its tab", G_OBJECT_TYPE_NAME (link->data));
  g_assert_null (left);
}

static void
test_objects (void)
{
  static const char *const files[][2] = {
    { NULL, "train-base.json.gz" },
    { NULL, "terrain-viewer.log" },
    { "train-base.json.gz", "train-slow.json.gz" },
    { "katana-scene.json", "katana-scene-edited.json" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    {
      ember_drive_open_example (files[i][0], files[i][1]);
      for (int page = 0; page < gtk_notebook_get_n_pages (ember_drive_find (ember_window, "GtkNotebook")); page++)
        visit_page ((guint) page);
      close_tab ();
    }
}

static gint64
measure_profile (const char *path)
{
  gint64 before = count_heap ();
  g_autoptr (EmberProfile) profile = ember_test_load_file (path);

  g_assert_nonnull (profile);
  return count_heap () - before;
}

/* The allowance is for caches, such as that of glyphs. It comes to some 20 KiB a round. */
static void
test_fifty_times (void)
{
  g_autofree char *path = ember_drive_write_trace ("large.json", LARGE_STEPS, 300);
  gint64 profile_size = measure_profile (path), warm = 0;

  g_assert_cmpint (profile_size, >, (gint64) sizeof (EmberSlice) * LARGE_STEPS);
  for (guint round = 0; round < ROUNDS; round++)
    {
      ember_drive_open (NULL, path);
      visit_page (round);
      close_tab ();
      warm = round < WARMING_ROUNDS ? count_heap () : warm;
    }

  gint64 growth = count_heap () - warm;
  g_test_message ("A profile takes %d KiB; the heap grew by %d KiB", (int) (profile_size / 1024),
                  (int) (growth / 1024));
  g_assert_cmpint (growth, <, profile_size / 16);
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = { { "/memory/objects-go-with-their-tab", test_objects },
                                           { "/memory/fifty-times", test_fifty_times } };

  living = g_hash_table_new (NULL, NULL);
  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
