#include "app/widgets/ember-field-button.h"

#include "app/state/ember-job.h"
#include "app/widgets/ember-choices.h"
#include "base/ember-escape.h"
#include "query/ember-argument-paths.h"

enum
{
  MAX_LABEL_CHARS = 18
};

struct _EmberFieldButton
{
  AdwBin parent_instance;
  GtkMenuButton *button;
  GtkEditable *search; /* it and the list are made when the menu first opens */
  EmberChoices *choices;
  EmberDocument *document;
  const EmberField *field;
  const char *name, *no_field;
  EmberFieldButtonFlags flags;
  GStrv arguments;
  GCancellable *listing;
};

G_DEFINE_FINAL_TYPE (EmberFieldButton, ember_field_button, ADW_TYPE_BIN)

static guint chosen_signal;

static gboolean
shows_whole_names (EmberFieldButton *self)
{
  return (self->flags & EMBER_FIELD_BUTTON_WHOLE_NAMES) != 0;
}

const EmberField *
ember_field_button_get (EmberFieldButton *self)
{
  return self->field;
}

void
ember_field_button_set (EmberFieldButton *self, const EmberField *field)
{
  g_autofree char *label =
      field ? ember_visible_text (ember_field_get_label (field, shows_whole_names (self)), MAX_LABEL_CHARS)
            : g_strdup (self->no_field);
  g_autofree char *name = g_strdup_printf ("%s: %s", self->name, label);

  self->field = field;
  gtk_menu_button_set_label (self->button, label);
  ember_set_tooltip (self->button, g_str_equal (self->name, label) ? label : name);
}

static void
show_choices (EmberFieldButton *self, const char *marked)
{
  const char *typed = gtk_editable_get_text (self->search);
  g_autoptr (GArray) suggestions =
      ember_suggest_fields (ember_document_get_profile (self->document), (const char *const *) self->arguments, typed,
                            shows_whole_names (self));

  if ((self->flags & EMBER_FIELD_BUTTON_OPTIONAL) && !*typed)
    g_array_prepend_vals (suggestions, &(EmberSuggestion){ NULL, g_strdup (self->no_field), NULL, g_strdup ("") }, 1);
  /* "Name" is also a part of other labels. */
  for (guint i = 0; !marked && i < suggestions->len; i++)
    if (g_ascii_strcasecmp (g_array_index (suggestions, EmberSuggestion, i).label, typed) == 0)
      marked = g_array_index (suggestions, EmberSuggestion, i).text;
  ember_choices_set (self->choices, suggestions, marked);
  if (!ember_choices_get_marked (self->choices) && *typed)
    ember_choices_step (self->choices, 1);
}

static void
on_typed (EmberFieldButton *self)
{
  show_choices (self, *gtk_editable_get_text (self->search) ? NULL : self->field ? self->field->info.id : "");
}

static gpointer
list_arguments (gpointer request, GCancellable *cancellable, GError **error)
{
  return g_strdupv ((char **) ember_get_argument_paths (((const EmberRequest *) request)->profile));
}

static void
show_arguments (gpointer owner, gpointer result, const GError *error)
{
  EmberFieldButton *self = owner;
  g_auto (GStrv) old = self->arguments;

  self->arguments = result;
  if (!old || !g_strv_equal ((const char *const *) old, result))
    show_choices (self, ember_choices_get_marked (self->choices));
}

static void
on_chosen (EmberFieldButton *self, const char *id)
{
  ember_field_button_set (self, ember_field_parse (id, EMBER_FIELDS_OF_EVENTS, NULL));
  gtk_menu_button_popdown (self->button);
  g_signal_emit (self, chosen_signal, 0, self->field);
}

static void
make_menu (EmberFieldButton *self)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->search = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Field or arg:PATH"), NULL);
  self->choices = ember_choices_new (GTK_WIDGET (self->search), self->name);
  ember_set_accessible_name (self->search, _ ("Field or arg:PATH"));
  gtk_box_append (box, GTK_WIDGET (self->search));
  gtk_box_append (box, GTK_WIDGET (self->choices));
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (ember_choices_take_key), self->choices);
  gtk_widget_add_controller (GTK_WIDGET (self->search), keys);
  g_signal_connect_swapped (self->search, "changed", G_CALLBACK (on_typed), self);
  g_signal_connect_swapped (self->search, "stop-search", G_CALLBACK (gtk_menu_button_popdown), self->button);
  g_signal_connect_swapped (self->choices, "chosen", G_CALLBACK (on_chosen), self);
  gtk_menu_button_set_popover (self->button, g_object_new (GTK_TYPE_POPOVER, "child", box, "has-arrow", FALSE, NULL));
}

static void
prepare_menu (GtkMenuButton *button, gpointer data)
{
  static const EmberJobType type = { list_arguments, show_arguments, ember_request_free, (GDestroyNotify) g_strfreev };
  EmberFieldButton *self = data;

  if (!self->search)
    make_menu (self);
  if (*gtk_editable_get_text (self->search))
    gtk_editable_set_text (self->search, "");
  else
    on_typed (self);
  ember_job_start (&self->listing, &type, self,
                   ember_request_new (ember_document_get_profile (self->document), NULL, 0));
}

void
ember_field_button_offer (EmberFieldButton *self, EmberDocument *document, const char *name, const char *no_field,
                          EmberFieldButtonFlags flags)
{
  self->document = g_object_ref (document);
  self->name = name;
  self->no_field = no_field;
  self->flags = flags;
  gtk_menu_button_set_create_popup_func (self->button, prepare_menu, self, NULL);
  ember_field_button_set (self, NULL);
}

static void
ember_field_button_dispose (GObject *object)
{
  EmberFieldButton *self = EMBER_FIELD_BUTTON (object);

  ember_job_cancel (&self->listing);
  G_OBJECT_CLASS (ember_field_button_parent_class)->dispose (object);
  g_clear_object (&self->document);
  g_clear_pointer (&self->arguments, g_strfreev);
}

static void
ember_field_button_class_init (EmberFieldButtonClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ember_field_button_dispose;
  chosen_signal = g_signal_new ("chosen", EMBER_TYPE_FIELD_BUTTON, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                1, G_TYPE_POINTER);
}

static void
ember_field_button_init (EmberFieldButton *self)
{
  self->button = GTK_MENU_BUTTON (gtk_menu_button_new ());
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->button));
}
