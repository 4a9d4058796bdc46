#include "app/table/ember-row-list.h"

struct _EmberRowList
{
  GObject parent_instance;
  guint count;
};

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return EMBER_ROW_LIST (model)->count;
}

static gpointer
get_item (GListModel *model, guint position)
{
  return position < get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
implement_list_model (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (EmberRowList, ember_row_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, implement_list_model))

static void
ember_row_list_class_init (EmberRowListClass *klass)
{
}

static void
ember_row_list_init (EmberRowList *self)
{
}

EmberRowList *
ember_row_list_new (void)
{
  return g_object_new (EMBER_TYPE_ROW_LIST, NULL);
}

void
ember_row_list_resize (EmberRowList *self, guint count)
{
  guint kept = MIN (count, self->count), removed = self->count - kept;

  self->count = count;
  if (count > kept || removed > 0)
    g_list_model_items_changed (G_LIST_MODEL (self), kept, removed, count - kept);
}
