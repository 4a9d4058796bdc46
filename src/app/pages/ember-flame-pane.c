#include "app/pages/ember-flame-pane.h"

#include "app/pages/ember-page.h"

#define CPU_KINDS (EMBER_KINDS (EMBER_KIND_API) | EMBER_KINDS (EMBER_KIND_RANGE) | EMBER_KINDS (EMBER_KIND_OP))

static const struct
{
  const char *title;
  guint kinds;
  gboolean needs_both;
} weights[] = {
  { N_ ("GPU time"), EMBER_KINDS_GPU_WORK },
  { N_ ("CPU time"), CPU_KINDS },
  { N_ ("GPU and CPU time"), EMBER_KINDS_DEFAULT, TRUE },
  { N_ ("CPU samples"), EMBER_KINDS (EMBER_KIND_SAMPLE) },
  { N_ ("OS calls"), EMBER_KINDS (EMBER_KIND_OS) },
};

enum
{
  OP_TIME,
  OP_MEMORY
};

struct _EmberFlamePane
{
  GtkBox parent_instance;
  EmberFlameView *view;
  GtkWidget *direction, *weight, *search;
  GtkLabel *matched;

  gboolean has_records;
  guint kinds[G_N_ELEMENTS (weights)]; /* of those that are offered */
};

G_DEFINE_FINAL_TYPE (EmberFlamePane, ember_flame_pane, GTK_TYPE_BOX)

static guint changed_signal;

static guint
get_weight (EmberFlamePane *self)
{
  return self->weight ? gtk_drop_down_get_selected (GTK_DROP_DOWN (self->weight)) : 0;
}

EmberTreeFlags
ember_flame_pane_get_flags (EmberFlamePane *self)
{
  return (gtk_drop_down_get_selected (GTK_DROP_DOWN (self->direction)) ? EMBER_TREE_BOTTOM_UP : 0)
         | (self->has_records && get_weight (self) == OP_MEMORY ? EMBER_TREE_BY_MEMORY : 0);
}

guint
ember_flame_pane_get_kinds (EmberFlamePane *self)
{
  guint kinds = self->kinds[MIN (get_weight (self), G_N_ELEMENTS (weights) - 1)];

  return kinds ? kinds : EMBER_KINDS_DEFAULT;
}

EmberFlameView *
ember_flame_pane_get_view (EmberFlamePane *self)
{
  return self->view;
}

static void
search (EmberFlamePane *self)
{
  const char *typed = gtk_editable_get_text (GTK_EDITABLE (self->search));
  double share = ember_flame_view_search (self->view, typed);
  g_autofree char *text = g_strdup_printf (_ ("%s of the whole"), ember_format (share, EMBER_UNIT_SHARE).text);

  gtk_label_set_text (self->matched, *typed ? text : "");
}

void
ember_flame_pane_set_tree (EmberFlamePane *self, EmberCallTree *tree)
{
  ember_flame_view_set_tree (self->view, tree);
  search (self);
}

static void
on_choice (EmberFlamePane *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
show_all (EmberFlamePane *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self->view), "view.show-all", NULL);
}

static void
save_image (EmberFlamePane *self)
{
  ember_view_save_image (EMBER_VIEW (self->view), NULL);
}

static void
offer_weights (EmberFlamePane *self, const EmberProfile *profile)
{
  gboolean has_both = (profile->kinds & EMBER_KINDS_GPU_WORK) && (profile->kinds & CPU_KINDS);
  const char *titles[G_N_ELEMENTS (weights) + 1] = { NULL };
  guint count = 0;

  for (guint i = 0; i < G_N_ELEMENTS (weights); i++)
    if ((profile->kinds & weights[i].kinds) && (has_both || !weights[i].needs_both))
      {
        titles[count] = _ (weights[i].title);
        self->kinds[count++] = weights[i].kinds;
      }
  if (count > 1)
    self->weight = ember_drop_down_new (_ ("Weigh By"), titles, G_CALLBACK (on_choice), self);
  else if (self->kinds[0] & EMBER_KINDS_DEFAULT)
    self->kinds[0] = EMBER_KINDS_DEFAULT;
}

EmberFlamePane *
ember_flame_pane_new (const EmberProfile *profile)
{
  EmberFlamePane *self = g_object_new (EMBER_TYPE_FLAME_PANE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  GtkBox *toolbar = ember_toolbar_append_to (self);

  self->has_records = ember_profile_get_schema (profile) != NULL;
  self->direction = ember_drop_down_new (_ ("Direction"), (const char *[]){ _ ("Top-Down"), _ ("Bottom-Up"), NULL },
                                         G_CALLBACK (on_choice), self);
  g_settings_bind (ember_settings (), "flame-direction", self->direction, "selected",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES);
  gtk_box_append (toolbar, self->direction);
  if (self->has_records && profile->totals[0].memory != EMBER_ABSENT)
    self->weight = ember_drop_down_new (_ ("Weigh By"), (const char *[]){ _ ("CPU time"), _ ("Memory"), NULL },
                                        G_CALLBACK (on_choice), self);
  else if (profile->n_slices > 0 && !self->has_records)
    offer_weights (self, profile);
  if (self->weight)
    gtk_box_append (toolbar, self->weight);

  self->search = ember_search_entry_new (_ ("Highlight"), G_CALLBACK (search), self);
  self->matched = ember_toolbar_label_new ();
  self->view = g_object_new (EMBER_TYPE_FLAME_VIEW, NULL);
  gtk_box_append (toolbar, self->search);
  gtk_box_append (toolbar, GTK_WIDGET (self->matched));
  ember_toolbar_add_gap (toolbar);
  gtk_box_append (toolbar, ember_button_new ("zoom-fit-best-symbolic", _ ("Show All"), G_CALLBACK (show_all), self));
  gtk_box_append (toolbar,
                  ember_button_new ("document-save-symbolic", _ ("Save Image…"), G_CALLBACK (save_image), self));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->view));
  return self;
}

static void
move_control (GtkWidget *control, GtkBox *toolbar)
{
  g_autoptr (GtkWidget) held = g_object_ref (control);

  gtk_box_remove (GTK_BOX (gtk_widget_get_parent (control)), control);
  gtk_box_append (toolbar, control);
}

/* A measure is offered only if both have it. */
void
ember_flame_pane_pair (EmberFlamePane *self, EmberFlamePane *other, GtkBox *toolbar)
{
  move_control (self->direction, toolbar);
  g_object_bind_property (self->direction, "selected", other->direction, "selected", G_BINDING_SYNC_CREATE);
  if (self->weight && other->weight && self->has_records == other->has_records)
    {
      move_control (self->weight, toolbar);
      g_object_bind_property (self->weight, "selected", other->weight, "selected", G_BINDING_SYNC_CREATE);
    }
  move_control (self->search, toolbar);
  g_object_bind_property (self->search, "text", other->search, "text", G_BINDING_SYNC_CREATE);
  move_control (GTK_WIDGET (self->matched), toolbar);
  move_control (GTK_WIDGET (other->matched), toolbar);
  gtk_box_append (toolbar, ember_button_new ("zoom-fit-best-symbolic", _ ("Show All"), G_CALLBACK (show_all), self));
  gtk_widget_set_visible (gtk_widget_get_first_child (GTK_WIDGET (self)), FALSE);
  gtk_widget_set_visible (gtk_widget_get_first_child (GTK_WIDGET (other)), FALSE);
  ember_flame_view_pair (self->view, other->view);
}

static void
ember_flame_pane_class_init (EmberFlamePaneClass *klass)
{
  changed_signal =
      g_signal_new ("changed", EMBER_TYPE_FLAME_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_flame_pane_init (EmberFlamePane *self)
{
}
