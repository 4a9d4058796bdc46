#include "app/pages/ember-query-bar.h"

enum
{
  CHANGED,
  PRESET_CHOSEN,
  N_SIGNALS
};

/* The bar groups by two fields. */
G_STATIC_ASSERT (EMBER_MAX_GROUP_FIELDS >= 2);
/* The chosen kinds are a mask. */
G_STATIC_ASSERT (EMBER_N_KINDS < sizeof (guint) * CHAR_BIT);

#define BY_NAME { &ember_field_kind, &ember_field_stem }, &ember_field_total

/* For a profile with no schema. */
static const EmberPreset presets[] = {
  { N_ ("All"), EMBER_KINDS_DEFAULT, BY_NAME },
  { N_ ("GPU Activities"), EMBER_KINDS_GPU_WORK, BY_NAME },
  { N_ ("API Calls"), EMBER_KINDS (EMBER_KIND_API), BY_NAME },
  { NULL },
};

struct _EmberQueryBar
{
  GtkBox parent_instance;
  /* owned by the template */
  GtkBox *presets, *grouping, *kinds;
  GtkDropDown *first_field, *second_field, *device;
  GtkEditable *text;
  GtkCheckButton *is_regex;
  GtkSpinButton *limit;
  GtkWidget *device_row, *limit_row, *options;

  GtkCheckButton *kind_buttons[EMBER_N_KINDS];
  GPtrArray *fields;
  const EmberField *cost;
  GArray *devices;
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

static const EmberField *
get_field (EmberQueryBar *self, guint place)
{
  guint chosen = gtk_drop_down_get_selected (place ? self->second_field : self->first_field) - place;

  return chosen < self->fields->len ? self->fields->pdata[chosen] : NULL;
}

EmberQuery
ember_query_bar_get_query (EmberQueryBar *self)
{
  EmberQuery query = { EMBER_FILTER_INIT, .sort_by = self->cost,
                       .limit = (guint) gtk_spin_button_get_value_as_int (self->limit) };
  guint device = gtk_drop_down_get_selected (self->device) - 1;
  g_autoptr (GError) error = NULL;

  for (guint place = 0; place < 2; place++)
    if (get_field (self, place) && (place == 0 || get_field (self, 0) != get_field (self, 1)))
      query.group_by[query.n_group_by++] = get_field (self, place);
  query.filter.kinds = get_kinds (self);
  if (device < self->devices->len)
    query.filter.devices = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (gint64)),
                                                &g_array_index (self->devices, gint64, device), 1);

  /* Half a regular expression is looked for as plain text. */
  if (!ember_filter_set_text (&query.filter, gtk_editable_get_text (self->text),
                              gtk_check_button_get_active (self->is_regex), &error))
    ember_filter_set_text (&query.filter, gtk_editable_get_text (self->text), FALSE, NULL);
  ember_set_css_class (self->text, "error", error != NULL);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->text), error ? error->message : NULL);
  return query;
}

static gboolean
follows_preset (EmberQueryBar *self, const EmberPreset *preset)
{
  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    if (self->kind_buttons[kind] && ((get_kinds (self) ^ preset->kinds) & EMBER_KINDS (kind)))
      return FALSE;
  return get_field (self, 0) == preset->group_by[0] && get_field (self, 1) == preset->group_by[1];
}

static void
on_changed (EmberQueryBar *self)
{
  gboolean is_narrowed = gtk_drop_down_get_selected (self->device) - 1 < self->devices->len
                         || gtk_spin_button_get_value_as_int (self->limit) > 0;
  gboolean has_preset = FALSE;

  if (self->is_quiet)
    return;
  for (GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (self->presets)); button;
       button = gtk_widget_get_next_sibling (button))
    {
      gboolean is_active = !has_preset && follows_preset (self, g_object_get_data (G_OBJECT (button), "preset"));

      gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (button), is_active);
      has_preset |= is_active;
    }
  is_narrowed |= !has_preset && get_kinds (self) != EMBER_KINDS_DEFAULT;
  ember_set_css_class (self->options, "accent", is_narrowed);
  g_signal_emit (self, signals[CHANGED], 0);
}

/* Returns: its place among the fields */
static guint
offer_field (EmberQueryBar *self, const EmberField *field)
{
  guint place = self->fields->len;

  if (g_ptr_array_find (self->fields, field, &place))
    return place;
  g_ptr_array_add (self->fields, (gpointer) field);
  gtk_string_list_append (GTK_STRING_LIST (gtk_drop_down_get_model (self->first_field)), _ (field->info.title));
  gtk_string_list_append (GTK_STRING_LIST (gtk_drop_down_get_model (self->second_field)), _ (field->info.title));
  return self->fields->len - 1;
}

void
ember_query_bar_group_by (EmberQueryBar *self, const EmberField *first, const EmberField *second)
{
  self->is_quiet = TRUE;
  gtk_drop_down_set_selected (self->first_field, offer_field (self, first));
  gtk_drop_down_set_selected (self->second_field, second ? offer_field (self, second) + 1 : 0);
  self->is_quiet = FALSE;
  on_changed (self);
}

static void
on_preset_clicked (EmberQueryBar *self, GObject *button)
{
  const EmberPreset *preset = g_object_get_data (button, "preset");

  self->is_quiet = TRUE;
  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    if (self->kind_buttons[kind])
      gtk_check_button_set_active (self->kind_buttons[kind], (preset->kinds & EMBER_KINDS (kind)) != 0);
  g_signal_emit (self, signals[PRESET_CHOSEN], 0, preset->sort_by);
  ember_query_bar_group_by (self, preset->group_by[0], preset->group_by[1]);
}

static void
offer_presets (EmberQueryBar *self, const EmberSchema *schema, guint kinds)
{
  gboolean has_any = schema || (kinds & (EMBER_KINDS_GPU_WORK | EMBER_KINDS (EMBER_KIND_API)));

  for (const EmberPreset *preset = schema ? schema->presets : presets; has_any && preset->title; preset++)
    {
      if (!(preset->kinds & kinds))
        continue;

      GtkWidget *button = gtk_toggle_button_new_with_label (_ (preset->title));
      g_object_set_data (G_OBJECT (button), "preset", (gpointer) preset);
      g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_preset_clicked), self);
      gtk_box_append (self->presets, button);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->presets), has_any);
}

static void
offer_fields (EmberQueryBar *self, const EmberProfile *profile)
{
  g_autoptr (GtkStringList) first = gtk_string_list_new (NULL);
  g_autoptr (GtkStringList) second = gtk_string_list_new ((const char *[]){ _ ("No Subgroups"), NULL });
  g_autoptr (GPtrArray) fields = ember_fields_list (profile, EMBER_FIELDS_OF_EVENTS);

  gtk_drop_down_set_model (self->first_field, G_LIST_MODEL (first));
  gtk_drop_down_set_model (self->second_field, G_LIST_MODEL (second));
  for (guint i = 0; i < fields->len; i++)
    offer_field (self, fields->pdata[i]);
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

EmberQueryBar *
ember_query_bar_new (const EmberProfile *profile, const EmberProfile *other, gboolean can_group)
{
  guint kinds = profile->kinds | (other ? other->kinds : 0);
  EmberQueryBar *self = g_object_new (EMBER_TYPE_QUERY_BAR, NULL);
  const EmberSchema *schema = ember_profile_get_schema (profile);
  const EmberPreset *first = schema ? schema->presets : presets;

  self->is_quiet = TRUE;
  self->cost = ember_query_cost_field (profile);
  offer_presets (self, schema, kinds);
  offer_fields (self, profile);
  offer_kinds (self, kinds);
  offer_devices (self, (const EmberProfile *[]){ profile, other, NULL });
  gtk_widget_set_visible (GTK_WIDGET (self->grouping), can_group);
  gtk_widget_set_visible (self->limit_row, can_group);
  ember_query_bar_group_by (self, first->group_by[0], first->group_by[1]);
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
  g_array_unref (EMBER_QUERY_BAR (object)->devices);
  g_ptr_array_unref (EMBER_QUERY_BAR (object)->fields);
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
  signals[PRESET_CHOSEN] = g_signal_new ("preset-chosen", EMBER_TYPE_QUERY_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                         G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCES "ember-query-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, presets);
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
  self->fields = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
