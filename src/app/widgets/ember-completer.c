#include "app/widgets/ember-completer.h"

#include "app/state/ember-job.h"
#include "app/widgets/ember-choices.h"
#include "query/ember-typed.h"

struct _EmberCompleter
{
  AdwBin parent_instance;
  GtkEditable *entry;
  GtkWidget *popover; /* it and the list are made when first needed */
  EmberChoices *choices;
  EmberDocument *document;
  GtkEventControllerFocus *focus;
  GCancellable *suggesting;
  guint asking; /* an idle source, or 0 */
  gboolean marks_first;
};

typedef struct
{
  EmberProfile *profile;
  char *part;
} Question;

G_DEFINE_FINAL_TYPE (EmberCompleter, ember_completer, ADW_TYPE_BIN)

static gboolean
is_open (EmberCompleter *self)
{
  return self->popover && gtk_widget_get_visible (self->popover);
}

static void
close_list (EmberCompleter *self)
{
  g_clear_handle_id (&self->asking, g_source_remove);
  ember_job_cancel (&self->suggesting);
  if (self->popover)
    gtk_widget_set_visible (self->popover, FALSE);
}

/* Returns: (transfer full) */
static char *
get_text_before_cursor (EmberCompleter *self)
{
  return gtk_editable_get_chars (self->entry, 0, gtk_editable_get_position (self->entry));
}

static void
on_chosen (EmberCompleter *self, const char *text)
{
  g_autofree char *before = get_text_before_cursor (self);
  int position = (int) g_utf8_pointer_to_offset (before, ember_typed_find_last_part (before));

  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_delete_text (self->entry, position, (int) g_utf8_strlen (before, -1));
  gtk_editable_insert_text (self->entry, text, -1, &position);
  gtk_editable_set_position (self->entry, position);
  /* After a field come its values, and after a value nothing. */
  if (strpbrk (ember_typed_find_last_part (before), "=!"))
    close_list (self);
}

static void
make_list (EmberCompleter *self)
{
  self->choices = ember_choices_new (GTK_WIDGET (self->entry), _ ("Suggestions"));
  self->popover = g_object_new (GTK_TYPE_POPOVER, "child", self->choices, "autohide", FALSE, "has-arrow", FALSE,
                                "halign", GTK_ALIGN_START, "can-focus", FALSE, NULL);
  gtk_widget_set_parent (self->popover, GTK_WIDGET (self));
  g_signal_connect_swapped (self->choices, "chosen", G_CALLBACK (on_chosen), self);
}

static gpointer
suggest (gpointer input, GCancellable *cancellable, GError **error)
{
  const Question *question = input;

  return ember_suggest_condition (question->profile, question->part);
}

static void
show_suggestions (gpointer owner, gpointer result, const GError *error)
{
  EmberCompleter *self = owner;
  g_autoptr (GArray) suggestions = result;

  if (suggestions->len == 0 || !gtk_widget_get_mapped (owner))
    {
      close_list (self);
      return;
    }
  if (!self->popover)
    make_list (self);
  ember_choices_set (self->choices, suggestions, NULL);
  if (self->marks_first)
    ember_choices_step (self->choices, 1);
  gtk_widget_set_visible (self->popover, TRUE);
}

static void
free_question (gpointer data)
{
  Question *question = data;

  ember_profile_unref (question->profile);
  g_free (question->part);
  g_free (question);
}

/* Unless it @is_asked_for, a part gets a list from its second letter on. */
static void
ask (EmberCompleter *self, gboolean is_asked_for)
{
  static const EmberJobType type = { suggest, show_suggestions, free_question, (GDestroyNotify) g_array_unref };
  g_autofree char *before = get_text_before_cursor (self);
  const char *part = ember_typed_find_last_part (before);

  self->marks_first = is_asked_for;
  if (g_utf8_strlen (part, -1) < 2 && !is_asked_for)
    close_list (self);
  else
    ember_job_start (
        &self->suggesting, &type, self,
        g_memdup2 (&(Question){ ember_profile_ref (ember_document_get_profile (self->document)), g_strdup (part) },
                   sizeof (Question)));
}

static gboolean
ask_after_typing (gpointer self)
{
  EMBER_COMPLETER (self)->asking = 0;
  ask (self, FALSE);
  return G_SOURCE_REMOVE;
}

/* The cursor moves only after this. */
static void
on_changed (EmberCompleter *self)
{
  if (!self->asking && gtk_event_controller_focus_contains_focus (self->focus))
    self->asking = g_idle_add_full (G_PRIORITY_HIGH, ask_after_typing, self, NULL);
}

static gboolean
on_key (EmberCompleter *self, guint key, guint code, GdkModifierType modifiers)
{
  gboolean was_open = is_open (self);

  if (!was_open && key == GDK_KEY_Down)
    {
      ask (self, TRUE);
      return GDK_EVENT_STOP;
    }
  if (was_open && key == GDK_KEY_Tab)
    {
      ember_choices_step (self->choices, !ember_choices_get_marked (self->choices));
      key = GDK_KEY_Return;
    }
  if (was_open && ember_choices_take_key (self->choices, key))
    return GDK_EVENT_STOP;
  if (key == GDK_KEY_Escape || key == GDK_KEY_Return || key == GDK_KEY_KP_Enter
      || (key >= GDK_KEY_Home && key <= GDK_KEY_End))
    close_list (self);
  return was_open && key == GDK_KEY_Escape;
}

void
ember_completer_start (EmberCompleter *self, EmberDocument *document)
{
  GtkEventController *keys = gtk_event_controller_key_new (), *focus = gtk_event_controller_focus_new ();

  self->document = g_object_ref (document);
  self->entry = GTK_EDITABLE (adw_bin_get_child (ADW_BIN (self)));
  self->focus = GTK_EVENT_CONTROLLER_FOCUS (focus);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_PROPERTY_AUTOCOMPLETE,
                                  GTK_ACCESSIBLE_AUTOCOMPLETE_LIST, -1);
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (close_list), self);
  g_signal_connect_swapped (self->entry, "changed", G_CALLBACK (on_changed), self);
  g_signal_connect (self, "unmap", G_CALLBACK (close_list), NULL);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
}

static void
ember_completer_dispose (GObject *object)
{
  EmberCompleter *self = EMBER_COMPLETER (object);

  close_list (self);
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  G_OBJECT_CLASS (ember_completer_parent_class)->dispose (object);
  g_clear_object (&self->document);
}

static void
ember_completer_class_init (EmberCompleterClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ember_completer_dispose;
}

static void
ember_completer_init (EmberCompleter *self)
{
}
