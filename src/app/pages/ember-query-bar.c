#include "app/pages/ember-query-bar.h"

#include "app/pages/ember-presets.h"
#include "app/widgets/ember-completer.h"
#include "app/widgets/ember-field-button.h"
#include "base/ember-escape.h"
#include "query/ember-typed.h"

enum
{
  CHANGED,
  PRESET_CHOSEN,
  N_SIGNALS
};
enum
{
  MAX_PROBLEM_CHARS = 300
};

/* The bar groups by two fields. */
G_STATIC_ASSERT (EMBER_MAX_GROUP_FIELDS >= 2);
/* The chosen kinds are a mask. */
G_STATIC_ASSERT (EMBER_N_KINDS < sizeof (guint) * CHAR_BIT);

struct _EmberQueryBar
{
  GtkBox parent_instance;
  /* owned by the template */
  GtkMenuButton *view;
  GtkBox *grouping, *kinds;
  EmberFieldButton *first_field, *second_field;
  GtkDropDown *device;
  EmberCompleter *completer;
  GtkEditable *text;
  GtkCheckButton *is_regex;
  GtkSpinButton *limit;
  GtkWidget *device_row, *limit_row, *options;

  GtkLabel *problem;
  GtkCheckButton *kind_buttons[EMBER_N_KINDS];
  GSimpleAction *preset_action;
  GArray *presets, *devices;
  const EmberField *sort_by;
  EmberPresetSection section; /* of the preset that was last chosen */
  gboolean is_quiet;
};

G_DEFINE_FINAL_TYPE (EmberQueryBar, ember_query_bar, GTK_TYPE_BOX)

static guint signals[N_SIGNALS];

static guint
get_kinds (EmberQueryBar *self)
{
  guint kinds = EMBER_KINDS_DEFAULT;

  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    if (self->kind_buttons[kind])
      kinds = gtk_check_button_get_active (self->kind_buttons[kind]) ? kinds | EMBER_KINDS (kind)
                                                                     : kinds & ~EMBER_KINDS (kind);
  return kinds;
}

static void
set_kinds (EmberQueryBar *self, guint kinds)
{
  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    if (self->kind_buttons[kind])
      gtk_check_button_set_active (self->kind_buttons[kind], (kinds & EMBER_KINDS (kind)) != 0);
}

/* Of those that the profile has. */
static gboolean
has_just_kinds (EmberQueryBar *self, guint kinds)
{
  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    if (self->kind_buttons[kind] && ((get_kinds (self) ^ kinds) & EMBER_KINDS (kind)))
      return FALSE;
  return TRUE;
}

static const EmberOfferedPreset *
preset_at (EmberQueryBar *self, guint index)
{
  return &g_array_index (self->presets, EmberOfferedPreset, index);
}

/* What is wrong is left out, and the rest holds. A condition that names a kind overrules the view. */
static void
read_text (EmberQueryBar *self, EmberFilter *filter, GError **error)
{
  g_auto (GStrv) words = ember_filter_add_typed (filter, gtk_editable_get_text (self->text), error);
  guint named = 0;

  ember_filter_set_words (filter, words, gtk_check_button_get_active (self->is_regex), error && !*error ? error : NULL);
  for (guint i = 0; filter->conditions && i < filter->conditions->len; i++)
    named |= ember_condition_get_named_kinds (filter->conditions->pdata[i]);
  filter->kinds = get_kinds (self) | named;
}

EmberQuery
ember_query_bar_get_query (EmberQueryBar *self)
{
  const EmberField *first = ember_field_button_get (self->first_field),
                   *second = ember_field_button_get (self->second_field);
  EmberQuery query = { EMBER_FILTER_INIT,
                       { first, second },
                       second && second != first ? 2 : 1,
                       self->sort_by,
                       .limit = (guint) gtk_spin_button_get_value_as_int (self->limit) };
  guint device = gtk_drop_down_get_selected (self->device) - 1;

  if (device < self->devices->len)
    query.filter.devices = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (gint64)),
                                                &g_array_index (self->devices, gint64, device), 1);
  read_text (self, &query.filter, NULL);
  /* Who types a name or a condition may be looking for one of them. */
  query.filter.skips_bootstrap = !*gtk_editable_get_text (self->text);
  return query;
}

char *
ember_query_bar_explain_nothing (EmberQueryBar *self)
{
  g_autofree char *unknown = ember_typed_find_unknown_field (gtk_editable_get_text (self->text));

  if (unknown)
    return g_strdup_printf (_ ("“%s” is no field, so this was looked for in names"), unknown);
  if (*gtk_editable_get_text (self->text) && !has_just_kinds (self, EMBER_KINDS_DEFAULT))
    return g_strdup_printf (_ ("The view “%s” has more kinds of work"), _ ("All"));
  return NULL;
}

/* A condition that ends at its operator is still being typed. */
static void
show_problem (EmberQueryBar *self)
{
  g_auto (EmberFilter) filter = EMBER_FILTER_INIT;
  g_autoptr (GError) error = NULL;
  const char *typed = gtk_editable_get_text (self->text);

  read_text (self, &filter, &error);
  if (*typed && strchr ("=!<>~", typed[strlen (typed) - 1]))
    g_clear_error (&error);

  g_autofree char *message = ember_visible_text (error ? error->message : "", MAX_PROBLEM_CHARS);
  gtk_label_set_text (self->problem, message);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), error != NULL);
  ember_set_css_class (self->text, "error", error != NULL);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->text), GTK_ACCESSIBLE_STATE_INVALID,
                               error ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
}

/* Returns: the preset that the controls stand at, or else that of their class of work, or EMBER_NONE */
static guint
find_preset (EmberQueryBar *self)
{
  guint of_class = EMBER_NONE;

  for (guint i = 0; i < self->presets->len; i++)
    {
      const EmberOfferedPreset *offered = preset_at (self, i);

      if (offered->section >= EMBER_PRESETS_ROOFLINE && offered->section == self->section)
        return i;
      if (MAX (offered->section, self->section) >= EMBER_PRESETS_ROOFLINE
          || !has_just_kinds (self, offered->preset.kinds))
        continue;
      if (ember_field_button_get (self->first_field) == offered->preset.group_by[0]
          && ember_field_button_get (self->second_field) == offered->preset.group_by[1])
        return i;
      of_class = offered->section == EMBER_PRESETS_OF_CLASSES ? i : of_class;
    }
  return of_class;
}

static void
on_changed (EmberQueryBar *self)
{
  if (self->is_quiet)
    return;

  guint index = find_preset (self);
  const EmberPreset *preset = index == EMBER_NONE ? NULL : &preset_at (self, index)->preset;
  const char *title = preset ? _ (preset->title) : _ ("Custom");
  g_autofree char *name = g_strdup_printf (_ ("View: %s"), title);

  g_simple_action_set_state (self->preset_action, g_variant_new_uint32 (index));
  gtk_menu_button_set_label (self->view, title);
  gtk_widget_set_sensitive (GTK_WIDGET (self->grouping), self->section != EMBER_PRESETS_ROOFLINE);
  ember_set_tooltip (self->view, name);
  ember_set_css_class (self->options, "accent",
                       gtk_drop_down_get_selected (self->device) - 1 < self->devices->len
                           || gtk_spin_button_get_value_as_int (self->limit) > 0
                           || !has_just_kinds (self, preset ? preset->kinds : EMBER_KINDS_DEFAULT));
  show_problem (self);
  g_signal_emit (self, signals[CHANGED], 0);
}

void
ember_query_bar_group_by (EmberQueryBar *self, const EmberField *first, const EmberField *second)
{
  ember_field_button_set (self->first_field, first);
  ember_field_button_set (self->second_field, second);
  on_changed (self);
}

void
ember_query_bar_add_condition (EmberQueryBar *self, const char *condition)
{
  g_autofree char *text = ember_typed_append (gtk_editable_get_text (self->text), condition);

  gtk_editable_set_text (self->text, text);
  gtk_editable_set_position (self->text, -1);
  on_changed (self);
}

void
ember_query_bar_admit (EmberQueryBar *self, EmberKind kind, gboolean alone)
{
  guint class = ember_kinds_get_class (EMBER_KINDS (kind));
  if (alone ? has_just_kinds (self, class) : (get_kinds (self) & EMBER_KINDS (kind)) != 0)
    return;

  self->is_quiet = TRUE;
  set_kinds (self, class);
  self->is_quiet = FALSE;
  if (find_preset (self) != EMBER_NONE)
    self->sort_by = preset_at (self, find_preset (self))->preset.sort_by;
  on_changed (self);
}

static void
choose_preset (EmberQueryBar *self, guint index)
{
  const EmberPreset *preset = &preset_at (self, index)->preset;

  self->is_quiet = TRUE;
  set_kinds (self, preset->kinds);
  self->is_quiet = FALSE;
  self->section = preset_at (self, index)->section;
  self->sort_by = preset->sort_by;
  g_signal_emit (self, signals[PRESET_CHOSEN], 0);
  ember_query_bar_group_by (self, preset->group_by[0], preset->group_by[1]);
}

static void
on_preset_activated (EmberQueryBar *self, GVariant *index)
{
  choose_preset (self, g_variant_get_uint32 (index));
}

gboolean
ember_query_bar_can_group (EmberQueryBar *self)
{
  return gtk_widget_get_visible (GTK_WIDGET (self->grouping));
}

gboolean
ember_query_bar_ranks (EmberQueryBar *self)
{
  return self->section == EMBER_PRESETS_RANKED;
}

gboolean
ember_query_bar_shows_roofline (EmberQueryBar *self)
{
  return self->section == EMBER_PRESETS_ROOFLINE;
}

void
ember_query_bar_rank (EmberQueryBar *self)
{
  choose_preset (self, self->presets->len - 1);
}

static const char *
get_section_key (EmberPresetSection section)
{
  return section == EMBER_PRESETS_RANKED ? "Ranked" : "Roofline";
}

void
ember_query_bar_save (EmberQueryBar *self, GKeyFile *view, const char *group)
{
  const EmberField *first = ember_field_button_get (self->first_field),
                   *second = ember_field_button_get (self->second_field);
  guint device = gtk_drop_down_get_selected (self->device) - 1, n_kinds = 0;
  const char *kinds[EMBER_N_KINDS];

  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    if (self->kind_buttons[kind] && (get_kinds (self) & EMBER_KINDS (kind)))
      kinds[n_kinds++] = ember_kind_name (kind);
  g_key_file_set_string_list (view, group, "Kinds", kinds, n_kinds);
  if (first && ember_query_bar_can_group (self))
    g_key_file_set_string_list (view, group, "GroupBy",
                                (const char *[]){ first->info.id, second ? second->info.id : NULL }, second ? 2 : 1);
  if (*gtk_editable_get_text (self->text))
    g_key_file_set_string (view, group, "Filter", gtk_editable_get_text (self->text));
  if (gtk_check_button_get_active (self->is_regex))
    g_key_file_set_boolean (view, group, "Regex", TRUE);
  if (device < self->devices->len)
    g_key_file_set_int64 (view, group, "Device", g_array_index (self->devices, gint64, device));
  if (gtk_spin_button_get_value_as_int (self->limit) > 0)
    g_key_file_set_integer (view, group, "Limit", gtk_spin_button_get_value_as_int (self->limit));
  if (self->section >= EMBER_PRESETS_ROOFLINE)
    g_key_file_set_boolean (view, group, get_section_key (self->section), TRUE);
}

static const EmberField *
find_field (const EmberProfile *profile, const char *id)
{
  const EmberField *field = id ? ember_field_parse (id, EMBER_FIELDS_OF_EVENTS, NULL) : NULL;

  return field && ember_field_applies (field, profile) ? field : NULL;
}

static EmberPresetSection
find_saved_section (EmberQueryBar *self, GKeyFile *view, const char *group)
{
  for (guint i = 0; i < self->presets->len; i++)
    {
      EmberPresetSection section = preset_at (self, i)->section;

      if (section >= EMBER_PRESETS_ROOFLINE && g_key_file_get_boolean (view, group, get_section_key (section), NULL))
        return section;
    }
  return EMBER_PRESETS_OF_CLASSES;
}

void
ember_query_bar_restore (EmberQueryBar *self, const EmberProfile *profile, GKeyFile *view, const char *group)
{
  g_auto (GStrv) names = g_key_file_get_string_list (view, group, "Kinds", NULL, NULL),
                 fields = g_key_file_get_string_list (view, group, "GroupBy", NULL, NULL);
  g_autofree char *text = g_key_file_get_string (view, group, "Filter", NULL);
  guint kinds = 0, device = 0;

  for (char **name = names; name && *name; name++)
    kinds |= EMBER_KINDS (ember_kind_from_name (*name));
  for (guint i = 0; i < self->devices->len && g_key_file_has_key (view, group, "Device", NULL); i++)
    device =
        g_array_index (self->devices, gint64, i) == g_key_file_get_int64 (view, group, "Device", NULL) ? i + 1 : device;
  self->is_quiet = TRUE;
  self->section = find_saved_section (self, view, group);
  if (kinds & profile->kinds)
    set_kinds (self, kinds);
  if (fields && find_field (profile, fields[0]))
    ember_query_bar_group_by (self, find_field (profile, fields[0]), find_field (profile, fields[1]));
  gtk_editable_set_text (self->text, text ? text : "");
  gtk_check_button_set_active (self->is_regex, g_key_file_get_boolean (view, group, "Regex", NULL));
  gtk_drop_down_set_selected (self->device, device);
  gtk_spin_button_set_value (self->limit, g_key_file_get_double (view, group, "Limit", NULL));
  self->is_quiet = FALSE;
  on_changed (self);
}

static void
offer_presets (EmberQueryBar *self)
{
  g_autoptr (GMenu) menu = g_menu_new (), section = NULL;
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  for (guint i = 0; i < self->presets->len; i++)
    {
      g_autofree char *action = g_strdup_printf ("query.preset(uint32 %u)", i);

      if (i == 0 || preset_at (self, i)->section != preset_at (self, i - 1)->section)
        {
          g_clear_object (&section);
          section = g_menu_new ();
          g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
        }
      g_menu_append (section, _ (preset_at (self, i)->preset.title), action);
    }
  g_signal_connect_object (self->preset_action, "activate", G_CALLBACK (on_preset_activated), self, G_CONNECT_SWAPPED);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (self->preset_action));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "query", G_ACTION_GROUP (actions));
  gtk_menu_button_set_menu_model (self->view, G_MENU_MODEL (menu));
  gtk_widget_set_visible (GTK_WIDGET (self->view), self->presets->len > 1);
}

static void
offer_kinds (EmberQueryBar *self, guint kinds)
{
  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    {
      if (!(kinds & EMBER_KINDS (kind)))
        continue;
      self->kind_buttons[kind] = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", ember_kind_name (kind), "active",
                                               (EMBER_KINDS_DEFAULT & EMBER_KINDS (kind)) != 0, NULL);
      g_signal_connect_swapped (self->kind_buttons[kind], "toggled", G_CALLBACK (on_changed), self);
      gtk_box_append (self->kinds, GTK_WIDGET (self->kind_buttons[kind]));
    }
}

static void
offer_devices (EmberQueryBar *self, const EmberProfile *const *profiles)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new ((const char *[]){ _ ("All"), NULL });
  g_autoptr (GHashTable) seen = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (; *profiles; profiles++)
    for (guint i = 0; i < (*profiles)->n_groups; i++)
      {
        gint64 *device = &(*profiles)->groups[i]->device;

        if (*device == EMBER_ABSENT || !g_hash_table_add (seen, device))
          continue;
        g_array_append_vals (self->devices, device, 1);
        gtk_string_list_take (names, g_strdup_printf ("GPU %" G_GINT64_FORMAT, *device));
      }
  gtk_drop_down_set_model (self->device, G_LIST_MODEL (names));
  gtk_widget_set_visible (self->device_row, self->devices->len > 0);
}

static guint
find_opening_preset (EmberQueryBar *self, EmberQueryPurpose purpose)
{
  guint index = 0;

  while (purpose != EMBER_QUERY_OF_TOTALS && preset_at (self, index)->preset.kinds != EMBER_KINDS_DEFAULT)
    index++;
  return index;
}

EmberQueryBar *
ember_query_bar_append_to (gpointer page, GtkBox *toolbar, EmberDocument *document, const EmberProfile *other,
                           EmberQueryPurpose purpose)
{
  static const EmberPresetSection last_sections[] = { [EMBER_QUERY_OF_EVENTS] = EMBER_PRESETS_OF_CLASSES,
                                                      [EMBER_QUERY_OF_CHANGES] = EMBER_PRESETS_OF_OWNERS,
                                                      [EMBER_QUERY_OF_TOTALS] = EMBER_PRESETS_RANKED };
  const EmberProfile *profile = ember_document_get_profile (document);
  EmberQueryBar *self = g_object_new (EMBER_TYPE_QUERY_BAR, NULL);
  guint kinds = profile->kinds | (other ? other->kinds : 0);
  EmberFieldButtonFlags flags = purpose == EMBER_QUERY_OF_CHANGES ? EMBER_FIELD_BUTTON_WHOLE_NAMES : 0;

  self->presets =
      ember_presets_list (profile, kinds, flags ? &ember_field_name : &ember_field_stem, last_sections[purpose]);
  offer_presets (self);
  offer_kinds (self, kinds);
  offer_devices (self, (const EmberProfile *[]){ profile, other, NULL });
  ember_field_button_offer (self->first_field, document, _ ("Group by"), "", flags);
  ember_field_button_offer (self->second_field, document, _ ("Then group by"), _ ("No Subgroups"),
                            flags | EMBER_FIELD_BUTTON_OPTIONAL);
  ember_completer_start (self->completer, document);
  if (!ember_field_applies (&ember_field_duration, profile))
    g_object_set (self->text, "placeholder-text", _ ("Filter"), NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->grouping), purpose != EMBER_QUERY_OF_EVENTS);
  gtk_widget_set_visible (self->limit_row, purpose != EMBER_QUERY_OF_EVENTS);
  gtk_box_append (toolbar, GTK_WIDGET (self));
  gtk_box_append (page, GTK_WIDGET (self->problem));
  choose_preset (self, find_opening_preset (self, purpose));
  return self;
}

static void
ember_query_bar_dispose (GObject *object)
{
  EMBER_QUERY_BAR (object)->is_quiet = TRUE;
  G_OBJECT_CLASS (ember_query_bar_parent_class)->dispose (object);
}

static void
ember_query_bar_finalize (GObject *object)
{
  EmberQueryBar *self = EMBER_QUERY_BAR (object);

  g_array_unref (self->devices);
  g_clear_pointer (&self->presets, g_array_unref);
  g_object_unref (self->preset_action);
  g_object_unref (self->problem);
  G_OBJECT_CLASS (ember_query_bar_parent_class)->finalize (object);
}

static void
ember_query_bar_class_init (EmberQueryBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_query_bar_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_query_bar_finalize;
  signals[CHANGED] =
      g_signal_new ("changed", EMBER_TYPE_QUERY_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[PRESET_CHOSEN] =
      g_signal_new ("preset-chosen", EMBER_TYPE_QUERY_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_type_ensure (EMBER_TYPE_COMPLETER);
  g_type_ensure (EMBER_TYPE_FIELD_BUTTON);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCES "ember-query-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, view);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, completer);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, grouping);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, kinds);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, first_field);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, second_field);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, device);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, text);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, is_regex);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, limit);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, device_row);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, limit_row);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, options);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
}

static void
ember_query_bar_init (EmberQueryBar *self)
{
  self->is_quiet = TRUE;
  self->devices = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->preset_action = g_simple_action_new_stateful ("preset", G_VARIANT_TYPE_UINT32, g_variant_new_uint32 (0));
  self->problem = g_object_ref_sink (g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                                   PANGO_WRAP_WORD_CHAR, "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT,
                                                   "css-classes", (const char *[]){ "ember-problem", NULL }, NULL));
  gtk_widget_init_template (GTK_WIDGET (self));
}
