#include "app/table/ember-table-export.h"

#include "app/state/ember-job.h"

#include <locale.h>

static const struct
{
  const char *title, *file_name;
  EmberTableStyle style;
} formats[] = {
  { "Markdown", "table.md", EMBER_STYLE_MARKDOWN },
  { "CSV", "table.csv", EMBER_STYLE_CSV },
  { "JSON", "table.json", EMBER_STYLE_JSON },
};

typedef struct
{
  EmberExport export;
  EmberTableStyle style;
  char *path;
} Writing;

static EmberTable *
remake_untranslated (const EmberRemake *remake)
{
  locale_t plain = newlocale (LC_MESSAGES_MASK, "C", duplocale (LC_GLOBAL_LOCALE));
  locale_t usual = uselocale (plain);
  EmberTable *table = remake->make (remake->input);

  uselocale (usual);
  freelocale (plain);
  return table;
}

/* Returns: the text for the clipboard, or an empty string once a file is saved */
static gpointer
write_table (gpointer input, GCancellable *cancellable, GError **error)
{
  const Writing *writing = input;
  const EmberExport *export = &writing->export;
  gboolean for_people = writing->style == EMBER_STYLE_MARKDOWN;
  g_autoptr (EmberTable) whole =
      export->remake.make && !for_people ? remake_untranslated (&export->remake) : ember_table_ref (export->table);
  gboolean has_same_rows = ember_table_count_rows (whole) == ember_table_count_rows (export->table);
  g_autoptr (EmberTable) table =
      ember_table_subset_new (whole, has_same_rows ? export->rows : NULL, for_people ? export->hidden : NULL);
  g_autoptr (EmberOutput) output =
      writing->path ? ember_output_new_for_file (writing->path, error) : ember_output_new ();

  if (!output)
    return NULL;
  ember_table_write (table, &(EmberWriteOptions){ writing->style, for_people }, output);
  return ember_output_finish (output, error) ? g_strdup (output->text->str) : NULL;
}

static void
free_writing (gpointer data)
{
  Writing *writing = data;

  g_clear_pointer (&writing->export.table, ember_table_unref);
  g_clear_pointer (&writing->export.rows, g_array_unref);
  g_clear_pointer (&writing->export.hidden, g_array_unref);
  if (writing->export.remake.input)
    writing->export.remake.free_input (writing->export.remake.input);
  g_free (writing->path);
  g_free (writing);
}

static void
report (gpointer widget, gpointer result, const GError *error)
{
  g_autofree char *text = result;

  if (error)
    ember_show_error (widget, error->message);
  else if (*text)
    ember_copy_text (widget, text);
  else
    ember_toast (widget, _ ("Saved"));
}

static void
start_writing (GtkWidget *widget, GFile *const *files, guint n_files, gpointer format)
{
  static const EmberJobType type = { write_table, report, free_writing, g_free };
  EmberExportFunc get_export = (EmberExportFunc) g_object_get_data (G_OBJECT (widget), "ember-get-export");
  Writing *writing = g_new (Writing, 1);

  *writing = (Writing){ get_export (widget), formats[GPOINTER_TO_UINT (format)].style,
                        n_files ? g_file_get_path (files[0]) : NULL };
  if (!writing->export.table)
    free_writing (writing);
  else if (writing->path)
    ember_job_run_to_end (&type, gtk_widget_get_root (widget), writing);
  else
    ember_job_start (ember_job_slot_of (widget, "ember-copy"), &type, widget, writing);
}

static void
copy (GSimpleAction *action, GVariant *format, gpointer widget)
{
  start_writing (widget, NULL, 0, GUINT_TO_POINTER (g_variant_get_uint32 (format) % G_N_ELEMENTS (formats)));
}

static void
save (GSimpleAction *action, GVariant *parameter, gpointer widget)
{
  guint format = g_variant_get_uint32 (parameter) % G_N_ELEMENTS (formats);

  ember_choose_to_save (widget, _ ("Save Table"), formats[format].file_name, start_writing, GUINT_TO_POINTER (format));
}

void
ember_table_export_add_actions (GActionMap *actions, GtkWidget *widget, EmberExportFunc get_export)
{
  static const GActionEntry entries[] = { { "copy", copy, "u" }, { "save", save, "u" } };

  g_object_set_data (G_OBJECT (widget), "ember-get-export", (gpointer) get_export);
  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), widget);
}

GMenu *
ember_table_export_menu_new (void)
{
  GMenu *menu = g_menu_new ();

  for (guint saving = 0; saving < 2; saving++)
    {
      g_autoptr (GMenu) section = g_menu_new ();

      for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
        {
          g_autofree char *label = g_strdup_printf (saving ? _ ("Save as %s…") : _ ("Copy as %s"), formats[i].title);
          g_autofree char *action = g_strdup_printf ("table.%s(uint32 %u)", saving ? "save" : "copy", i);

          g_menu_append (section, label, action);
        }
      g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
    }
  return menu;
}

static void
create_popup (GtkMenuButton *button, gpointer menu)
{
  if (!gtk_menu_button_get_menu_model (button))
    gtk_menu_button_set_menu_model (button, menu);
}

GtkWidget *
ember_table_menu_button_new (GMenu *menu)
{
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic", NULL);

  /* Building a menu takes milliseconds, so it waits until it is opened. */
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), create_popup, g_object_ref (menu), g_object_unref);
  ember_set_tooltip (button, _ ("Table Menu"));
  return button;
}
