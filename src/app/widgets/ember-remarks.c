#include "app/widgets/ember-remarks.h"

#include "app/widgets/ember-ui.h"
#include "base/ember-escape.h"

enum
{
  MAX_LINES = 3, /* the tooltip has the rest */
  MAX_LINE_CHARS = 400
};

#define EMBER_TYPE_REMARKS (ember_remarks_get_type ())
G_DECLARE_FINAL_TYPE (EmberRemarks, ember_remarks, EMBER, REMARKS, AdwBin)

struct _EmberRemarks
{
  AdwBin parent_instance;
  GtkLabel *label;
  EmberFigures figures;
  GPtrArray *documents;
};

G_DEFINE_FINAL_TYPE (EmberRemarks, ember_remarks, ADW_TYPE_BIN)

static void
add_lines (EmberRemarks *self, EmberDocument *document, GPtrArray *lines)
{
  const EmberProfile *profile = ember_document_get_profile (document);
  const char *title = ember_loader_get_title (ember_document_get_loader (document));

  for (guint i = 0; i < profile->n_notes; i++)
    {
      const EmberNote *note = &profile->notes[i];
      if (!ember_note_bears_on (note, self->figures))
        continue;

      g_autofree char *message = ember_note_describe (note);
      g_autoptr (GString) line = g_string_new ("⚠ ");
      if (self->documents->len > 1 || (profile->n_runs > 1 && note->file))
        g_string_append_printf (line, "%s: ", note->file ? note->file : title);
      g_ptr_array_add (lines, ember_visible_text (g_string_append (line, message)->str, MAX_LINE_CHARS));
    }
}

static void
on_document_changed (EmberRemarks *self, guint changes)
{
  if (!(changes & EMBER_CHANGED_PROFILE))
    return;

  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) shown = g_string_new (NULL), whole = g_string_new (NULL);
  for (guint i = 0; i < self->documents->len; i++)
    add_lines (self, self->documents->pdata[i], lines);
  for (guint i = 0; i < lines->len; i++)
    {
      g_string_append_printf (whole, "%s%s", i ? "\n" : "", (char *) lines->pdata[i]);
      if (i < MAX_LINES)
        g_string_assign (shown, whole->str);
    }
  if (lines->len > MAX_LINES)
    g_string_append_printf (shown, "  (+%u)", lines->len - MAX_LINES);
  gtk_label_set_text (self->label, shown->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), whole->str);
  gtk_widget_set_visible (GTK_WIDGET (self), lines->len > 0);
}

GtkWidget *
ember_remarks_new (EmberFigures figures, EmberDocument *const *documents, guint n_documents)
{
  EmberRemarks *self = g_object_new (EMBER_TYPE_REMARKS, NULL);

  self->figures = figures;
  for (guint i = 0; i < n_documents; i++)
    {
      g_ptr_array_add (self->documents, g_object_ref (documents[i]));
      g_signal_connect_object (documents[i], "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
    }
  on_document_changed (self, EMBER_CHANGED_PROFILE);
  return GTK_WIDGET (self);
}

static void
ember_remarks_finalize (GObject *object)
{
  g_ptr_array_unref (EMBER_REMARKS (object)->documents);
  G_OBJECT_CLASS (ember_remarks_parent_class)->finalize (object);
}

static void
ember_remarks_class_init (EmberRemarksClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_remarks_finalize;
}

static void
ember_remarks_init (EmberRemarks *self)
{
  self->documents = ember_documents_new ();
  self->label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->label));
  gtk_widget_add_css_class (GTK_WIDGET (self), "ember-remarks");
}
