/* The columns and cells of a table view. */
#include "app/table/ember-table-view-private.h"
#include "base/ember-escape.h"
#include "query/ember-fields.h"

#include <math.h>

enum
{
  MEASURED_ROWS = 60,
  MAX_CHARS = 34,
  MAX_SPOKEN_CHARS = 120,
  MIN_WIDE_CHARS = 26,
  MAX_WIDE_CHARS = 52, /* that minor columns make room for */
  CELL_PADDING = 16,
  HEADER_PADDING = 28,
  FEW_COLUMNS = 5,
  EXTRA_ROOM = 24
};

static guint
column_of (gpointer object)
{
  return GPOINTER_TO_UINT (g_object_get_data (object, "ember-column"));
}

static const EmberColumn *
spec_of (EmberTableView *self, guint column)
{
  return &g_array_index (self->column_specs, EmberColumn, column);
}

static gboolean
is_shown (EmberTableView *self, guint column)
{
  gpointer choice = NULL;

  return g_hash_table_lookup_extended (self->choices, spec_of (self, column)->field.id, NULL, &choice)
             ? GPOINTER_TO_INT (choice)
             : !(spec_of (self, column)->flags & EMBER_COLUMN_EXTRA);
}

static EmberCellStyle
describe_cell (EmberTableView *self, guint row, guint column, GString *text)
{
  const EmberColumn *spec = spec_of (self, column);
  EmberCellStyle style = { NAN, spec->field.sense != EMBER_SENSE_TEXT };

  ember_table_format (self->table, row, column, g_string_truncate (text, 0));
  if (ember_table_get (self->table, row, column).type == EMBER_VALUE_ABSENT && !style.aligns_right)
    g_string_truncate (text, 0);
  if (spec->flags & EMBER_COLUMN_BAR)
    style.bar = ember_value_to_double (ember_table_get (self->table, row, column));
  if (self->hooks->decorate)
    self->hooks->decorate (self->owner, row, spec, &style, text);
  style.keeps_ends = (spec->flags & EMBER_COLUMN_CHAIN) != 0;
  if (ember_explain_placeholder (text->str))
    g_string_append_printf (text, " (%s)", _ (ember_explain_placeholder (text->str)));
  return style;
}

static void
fill_cell (EmberTableView *self, GtkListItem *item)
{
  GtkWidget *cell = gtk_list_item_get_child (item);
  guint position = gtk_list_item_get_position (item), column = column_of (cell);
  if (!self->table || position >= ember_table_count_rows (self->table) || column >= self->column_specs->len)
    return;

  g_autoptr (GString) text = g_string_new (NULL);
  EmberCellStyle style = describe_cell (self, ember_table_view_row_at (self, position), column, text);
  g_object_set_data (G_OBJECT (cell), "ember-position", GUINT_TO_POINTER (position));
  ember_cell_widget_set (EMBER_CELL_WIDGET (cell), text->str, &style);
}

static void
name_row (EmberTableView *self, GtkWidget *row, guint position)
{
  g_autoptr (GString) name = g_string_new (NULL), text = g_string_new (NULL);
  for (guint column = 0; column < self->columns->len; column++)
    if (self->columns->pdata[column])
      {
        describe_cell (self, ember_table_view_row_at (self, position), column, text);

        g_autofree char *visible = ember_visible_text (text->str, MAX_SPOKEN_CHARS);
        if (*visible)
          g_string_append_printf (name, "%s%s %s", name->len ? ", " : "", _ (spec_of (self, column)->field.title),
                                  visible);
      }
  ember_set_accessible_name (row, name->str);
}

void
ember_table_view_name_rows (EmberTableView *self)
{
  guint selected = ember_table_view_get_selected (self);
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, self->bound);
  for (gpointer item; self->table && g_hash_table_iter_next (&iter, &item, NULL);)
    {
      GtkWidget *holder = gtk_widget_get_parent (gtk_list_item_get_child (item)),
                *row = holder ? gtk_widget_get_parent (holder) : NULL;
      guint position = gtk_list_item_get_position (item);

      if (row && !gtk_widget_get_prev_sibling (holder) && position < ember_table_count_rows (self->table)
          && (gtk_widget_is_focus (row) || ember_table_view_row_at (self, position) == selected))
        name_row (self, row, position);
    }
}

void
ember_table_view_refill_cells (EmberTableView *self)
{
  GHashTableIter iter;
  gpointer item = NULL;

  g_hash_table_iter_init (&iter, self->bound);
  while (g_hash_table_iter_next (&iter, &item, NULL))
    fill_cell (self, item);
  ember_table_view_name_rows (self);
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *cell = g_object_new (EMBER_TYPE_CELL_WIDGET, NULL);

  g_object_set_data (G_OBJECT (cell), "ember-column", GUINT_TO_POINTER (column_of (factory)));
  gtk_list_item_set_child (item, cell);
}

static void
on_bind (EmberTableView *self, GtkListItem *item)
{
  g_hash_table_add (self->bound, item);
  fill_cell (self, item);
}

static void
on_unbind (EmberTableView *self, GtkListItem *item)
{
  g_hash_table_remove (self->bound, item);
}

/* GTK 4.8 has no way to ask which header was clicked. Its sorter asks that column's first, and this one answers. */
static int
report_column (gconstpointer answer, gconstpointer unused, gpointer column)
{
  g_object_set_data ((gpointer) answer, "ember-column", column);
  return -1;
}

/* @is_reversed may be NULL. Returns: the column that shows the arrow, or EMBER_NONE */
static guint
find_sorted (EmberTableView *self, gboolean *is_reversed)
{
  g_autoptr (GObject) answer = g_object_new (G_TYPE_OBJECT, NULL);
  GtkOrdering order = gtk_sorter_compare (gtk_column_view_get_sorter (self->view), answer, self);

  if (is_reversed)
    *is_reversed = order == GTK_ORDERING_LARGER;
  return order == GTK_ORDERING_EQUAL ? EMBER_NONE : column_of (answer);
}

void
ember_table_view_read_order (EmberTableView *self)
{
  self->sort_column = find_sorted (self, &self->sort_reverse);
}

static int
measure (PangoLayout *layout, const char *text)
{
  int width = 0;

  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

/* A sample of rows may lack this form. Returns: "" for a unit that is no time */
static const char *
get_widest_time (EmberUnit unit)
{
  switch (unit)
    {
    case EMBER_UNIT_NANOSECONDS:
    case EMBER_UNIT_SECONDS:
      return "000.0 ms";
    case EMBER_UNIT_NANOSECONDS_CHANGE:
      return "+000.0 ms";
    case EMBER_UNIT_INSTANT:
      return "000.000000 ms";
    default:
      return "";
    }
}

/* Widths are set from a sample. GTK would lay out every cell of every row that it holds. */
static int
choose_width (EmberTableView *self, guint column, glong wide_chars)
{
  const EmberColumn *spec = spec_of (self, column);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self->view), NULL);
  guint n_rows = ember_table_count_rows (self->table), chars = 0;
  int width = measure (layout, get_widest_time (spec->field.unit)), room = 0;

  if (g_str_equal (spec->field.id, "kind"))
    width = measure (layout, ember_kind_name (EMBER_KIND_MEMCPY));
  if (spec->field.id == ember_field_grid.info.id || spec->field.id == ember_field_block.info.id)
    width = measure (layout, "00000×00×0");
  for (guint i = 0; i < MIN (n_rows, MEASURED_ROWS); i++)
    {
      EmberCellStyle style = describe_cell (self, i % 2 ? n_rows - 1 - i / 2 : i / 2, column, text);
      g_autofree char *visible =
          ember_visible_text (text->str, spec->flags & EMBER_COLUMN_WIDE ? wide_chars : MAX_CHARS);

      /* Digits are all as wide, and letters are not. */
      if (spec->field.unit == EMBER_UNIT_NONE || ember_text_width (visible) > chars)
        width = MAX (measure (layout, visible) * 21 / 20, width);
      chars = MAX (chars, ember_text_width (visible));
      room = MAX (room, EXTRA_ROOM * (style.is_tree + (style.icon_name != NULL) + !isnan (style.bar)));
    }
  return MAX (measure (layout, _ (spec->field.title)) * 11 / 10 + HEADER_PADDING, width + room + CELL_PADDING);
}

static GtkColumnViewColumn *
make_column (EmberTableView *self, guint column)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkCustomSorter) sorter = gtk_custom_sorter_new (report_column, GUINT_TO_POINTER (column), NULL);

  g_object_set_data (G_OBJECT (factory), "ember-column", GUINT_TO_POINTER (column));
  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), NULL);
  g_signal_connect_object (factory, "bind", G_CALLBACK (on_bind), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (factory, "unbind", G_CALLBACK (on_unbind), self, G_CONNECT_SWAPPED);

  GtkColumnViewColumn *made = gtk_column_view_column_new (_ (spec_of (self, column)->field.title), factory);
  g_object_set (made, "sorter", sorter, "resizable", TRUE, "expand",
                (spec_of (self, column)->flags & EMBER_COLUMN_WIDE) != 0, NULL);
  return made;
}

/* A column has no say in where its title stands, so the header's widgets are set directly. They are in no order. */
static void
align_titles (EmberTableView *self)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->view));

  for (GtkWidget *title = header ? gtk_widget_get_first_child (header) : NULL; title;
       title = gtk_widget_get_next_sibling (title))
    {
      GtkWidget *box = gtk_widget_get_first_child (title), *label = box ? gtk_widget_get_first_child (box) : NULL;

      for (guint i = 0; GTK_IS_LABEL (label) && i < self->columns->len; i++)
        if (g_str_equal (gtk_label_get_text (GTK_LABEL (label)), _ (spec_of (self, i)->field.title)))
          gtk_widget_set_halign (box,
                                 spec_of (self, i)->field.sense == EMBER_SENSE_TEXT ? GTK_ALIGN_START : GTK_ALIGN_END);
    }
}

/* The bar takes spare room if no name wants it, or so much is left that the numbers would be far from their names. */
static void
stretch_bars (EmberTableView *self)
{
  gboolean has_wide = FALSE;

  for (guint i = 0; i < self->columns->len; i++)
    has_wide |= self->columns->pdata[i] && (spec_of (self, i)->flags & EMBER_COLUMN_WIDE);
  for (guint i = 0; i < self->columns->len; i++)
    if (self->columns->pdata[i] && (spec_of (self, i)->flags & EMBER_COLUMN_BAR))
      gtk_column_view_column_set_expand (
          self->columns->pdata[i],
          !has_wide || g_list_model_get_n_items (gtk_column_view_get_columns (self->view)) <= FEW_COLUMNS);
}

/* GTK 4.8 keeps room for an invisible column, so its width is put aside meanwhile. */
static int
get_width (GtkColumnViewColumn *column)
{
  return gtk_column_view_column_get_visible (column)
             ? gtk_column_view_column_get_fixed_width (column)
             : GPOINTER_TO_INT (g_object_get_data (G_OBJECT (column), "ember-width"));
}

static void
set_width (GtkColumnViewColumn *column, int width, gboolean is_visible)
{
  g_object_set_data (G_OBJECT (column), "ember-width", GINT_TO_POINTER (width));
  gtk_column_view_column_set_fixed_width (column, is_visible ? width : 0);
  gtk_column_view_column_set_visible (column, is_visible);
}

static void
show_tick (EmberTableView *self, guint column, gboolean is_ticked)
{
  g_autofree char *name = g_strdup_printf ("column-%u", column);
  GAction *action = g_action_map_lookup_action (G_ACTION_MAP (self->actions), name);

  if (action)
    g_simple_action_set_state (G_SIMPLE_ACTION (action), g_variant_new_boolean (is_ticked));
}

/* Marks columns with these @ids until there is @room for @wanted. One that the user chose or sorts by stays.
 * Returns: the room that there is then */
static int
make_room (EmberTableView *self, const char *const *ids, int room, int wanted, gboolean *gives_way)
{
  guint sorted = find_sorted (self, NULL);

  for (; ids && *ids; ids++)
    for (guint i = 0; i < self->columns->len && room < wanted; i++)
      if (self->columns->pdata[i] && g_str_equal (spec_of (self, i)->field.id, *ids) && i != sorted
          && !(spec_of (self, i)->flags & EMBER_COLUMN_WIDE) && !g_hash_table_contains (self->choices, *ids))
        {
          gives_way[i] = TRUE;
          room += get_width (self->columns->pdata[i]);
        }
  return room;
}

/* A column that gives way is still copied and spoken. */
static void
fit_columns (EmberTableView *self)
{
  g_autofree gboolean *gives_way = g_new0 (gboolean, self->columns->len + 1);
  int room = gtk_widget_get_width (GTK_WIDGET (self));
  if (!self->hooks->gives_way || room == 0)
    return;

  for (guint i = 0; i < self->columns->len; i++)
    room -= self->columns->pdata[i] ? get_width (self->columns->pdata[i]) : 0;
  room = make_room (self, self->hooks->minor, room, self->room_for_names, gives_way);
  make_room (self, self->hooks->gives_way, room, 0, gives_way);
  for (guint i = 0; i < self->columns->len; i++)
    if (self->columns->pdata[i])
      {
        set_width (self->columns->pdata[i], get_width (self->columns->pdata[i]), !gives_way[i]);
        show_tick (self, i, !gives_way[i]);
      }
}

static gboolean
fit_before_frame (GtkWidget *self, GdkFrameClock *clock, gpointer unused)
{
  EMBER_TABLE_VIEW (self)->fitting = 0;
  fit_columns (EMBER_TABLE_VIEW (self));
  return G_SOURCE_REMOVE;
}

void
ember_table_view_queue_fit (EmberTableView *self)
{
  if (!self->fitting)
    self->fitting = gtk_widget_add_tick_callback (GTK_WIDGET (self), fit_before_frame, NULL, NULL);
}

/* A hidden column is not in the view at all, where it would cost a widget for each row. */
static void
show_columns (EmberTableView *self)
{
  self->room_for_names = 0;
  for (guint i = 0, place = 0; i < self->columns->len; i++)
    {
      if (is_shown (self, i) && !self->columns->pdata[i])
        {
          g_autoptr (GtkColumnViewColumn) column = self->columns->pdata[i] = make_column (self, i);

          gtk_column_view_insert_column (self->view, place, column);
        }
      else if (!is_shown (self, i) && self->columns->pdata[i])
        gtk_column_view_remove_column (self->view, g_steal_pointer (&self->columns->pdata[i]));
      if (!self->columns->pdata[i])
        continue;

      GtkColumnViewColumn *column = self->columns->pdata[i];
      set_width (column, MAX (get_width (column), choose_width (self, i, MIN_WIDE_CHARS)),
                 gtk_column_view_column_get_visible (column));
      if (self->hooks->minor && (spec_of (self, i)->flags & EMBER_COLUMN_WIDE))
        self->room_for_names += MAX (0, choose_width (self, i, MAX_WIDE_CHARS) - get_width (column));
      place++;
    }
  align_titles (self);
  stretch_bars (self);
  ember_table_view_queue_fit (self);
}

void
ember_table_view_load_choices (EmberTableView *self)
{
  g_autoptr (GVariant) all = g_settings_get_value (ember_settings (), "columns");
  g_autofree char *prefix = g_strconcat (self->hooks->settings_id, "/", NULL);
  GVariantIter iter;
  const char *key = NULL;
  gboolean shown = FALSE;

  g_variant_iter_init (&iter, all);
  while (g_variant_iter_next (&iter, "{&sb}", &key, &shown))
    if (g_str_has_prefix (key, prefix))
      g_hash_table_insert (self->choices, (char *) g_intern_string (key + strlen (prefix)), GINT_TO_POINTER (shown));
}

/* Only a departure from the default is kept, so that a column that the next profile has no use for stays hidden. */
static void
remember_choice (EmberTableView *self, const EmberColumn *spec, gboolean shown)
{
  g_autoptr (GVariant) all = g_settings_get_value (ember_settings (), "columns");
  g_autofree char *key = g_strconcat (self->hooks->settings_id, "/", spec->field.id, NULL);
  gboolean is_default = shown == !(spec->flags & EMBER_COLUMN_EXTRA);
  GVariantBuilder kept;
  GVariantIter iter;
  const char *other = NULL;
  gboolean other_shown = FALSE;

  g_variant_builder_init (&kept, G_VARIANT_TYPE ("a{sb}"));
  g_variant_iter_init (&iter, all);
  while (g_variant_iter_next (&iter, "{&sb}", &other, &other_shown))
    if (!g_str_equal (other, key))
      g_variant_builder_add (&kept, "{sb}", other, other_shown);
  if (!is_default)
    g_variant_builder_add (&kept, "{sb}", key, shown);
  g_settings_set_value (ember_settings (), "columns", g_variant_builder_end (&kept));
}

void
ember_table_view_choose_column (EmberTableView *self, const char *id)
{
  g_hash_table_insert (self->choices, (char *) id, GINT_TO_POINTER (TRUE));
  if (self->hooks->settings_id)
    remember_choice (self, &(EmberColumn){ { id }, EMBER_COLUMN_EXTRA }, TRUE);
}

GPtrArray *
ember_table_view_list_chosen (EmberTableView *self)
{
  GPtrArray *ids = g_ptr_array_new ();
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, self->choices);
  for (gpointer id, is_chosen; g_hash_table_iter_next (&iter, &id, &is_chosen);)
    if (is_chosen)
      g_ptr_array_add (ids, id);
  return ids;
}

static void
on_column_toggled (GSimpleAction *action, GVariant *shown, EmberTableView *self)
{
  const EmberColumn *spec = spec_of (self, column_of (action));

  if (!g_variant_get_boolean (shown) && g_list_model_get_n_items (gtk_column_view_get_columns (self->view)) == 1)
    return;
  g_simple_action_set_state (action, shown);
  g_hash_table_insert (self->choices, (char *) spec->field.id, GINT_TO_POINTER (g_variant_get_boolean (shown)));
  if (self->hooks->settings_id)
    remember_choice (self, spec, g_variant_get_boolean (shown));
  show_columns (self);
  ember_table_view_refill_cells (self);
}

/* Whether it is what programs read of a column that people see in another form. */
static gboolean
is_twin (EmberTableView *self, guint column)
{
  for (guint i = 0; i < self->column_specs->len && (spec_of (self, column)->flags & EMBER_COLUMN_EXTRA); i++)
    if (i > column && g_str_equal (spec_of (self, i)->field.title, spec_of (self, column)->field.title))
      return TRUE;
  return FALSE;
}

static void
add_column_action (EmberTableView *self, guint column)
{
  g_autofree char *name = g_strdup_printf ("table.column-%u", column);
  g_autoptr (GSimpleAction) action =
      g_simple_action_new_stateful (name + strlen ("table."), NULL, g_variant_new_boolean (is_shown (self, column)));

  g_object_set_data (G_OBJECT (action), "ember-column", GUINT_TO_POINTER (column));
  g_signal_connect_object (action, "change-state", G_CALLBACK (on_column_toggled), self, 0);
  g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (action));

  /* An argument's name may hold what a menu takes for a mnemonic. */
  g_autoptr (GString) label = g_string_new (NULL);
  ember_append_visible (label, _ (spec_of (self, column)->field.title));
  g_string_replace (label, "_", "__", 0);
  g_menu_append (self->column_menu, label->str, name);
}

static gboolean
keeps_column (EmberTableView *self, guint column)
{
  if (column >= ember_table_count_columns (self->table))
    return FALSE;

  const EmberColumn *old = spec_of (self, column), *next = ember_table_get_column (self->table, column);
  return old->field.id == next->field.id && old->field.title == next->field.title;
}

void
ember_table_view_update_columns (EmberTableView *self)
{
  guint count = ember_table_count_columns (self->table);

  for (guint i = 0; i < self->columns->len; i++)
    {
      if (keeps_column (self, i))
        continue;
      if (self->columns->pdata[i])
        gtk_column_view_remove_column (self->view, g_steal_pointer (&self->columns->pdata[i]));
      if (self->sort_column == i)
        self->sort_column = EMBER_NONE;
    }
  g_ptr_array_set_size (self->columns, (int) count);
  g_array_set_size (self->column_specs, 0);
  g_menu_remove_all (self->column_menu);
  for (guint i = 0; i < count; i++)
    g_array_append_vals (self->column_specs, ember_table_get_column (self->table, i), 1);
  for (guint i = 0; i < count; i++)
    if (is_shown (self, i) || !is_twin (self, i))
      add_column_action (self, i);
  show_columns (self);
}
