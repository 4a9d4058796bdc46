#include "app/widgets/ember-columns.h"

enum
{
  COLUMN_GAP = 20,
  ROW_GAP = 6,
  LEAST_FIRST = 250,
  MOST_ALONE = 700, /* wider, the figures of the second would stand far from their names */
  SPARE = 130       /* beyond the least width of the second, at which its names are all cut away */
};

struct _EmberColumns
{
  GtkLayoutManager parent_instance;
};

G_DEFINE_FINAL_TYPE (EmberColumns, ember_columns, GTK_TYPE_LAYOUT_MANAGER)

static int
get_least (GtkWidget *child, GtkOrientation orientation, int for_size)
{
  int least = 0;

  if (gtk_widget_should_layout (child))
    gtk_widget_measure (child, orientation, for_size, &least, NULL, NULL, NULL);
  return least;
}

/* Returns: the height of both */
static int
arrange (GtkWidget *widget, int width, GtkAllocation *places)
{
  GtkWidget *first = gtk_widget_get_first_child (widget), *second = gtk_widget_get_last_child (widget);
  int right = MAX (width * 11 / 20, get_least (second, GTK_ORIENTATION_HORIZONTAL, -1) + SPARE),
      left = width - right - COLUMN_GAP;
  gboolean has_both = gtk_widget_should_layout (first) && gtk_widget_should_layout (second);
  gboolean is_beside = left >= MAX (LEAST_FIRST, get_least (first, GTK_ORIENTATION_HORIZONTAL, -1)) && has_both;

  places[0] = (GtkAllocation){ 0, 0, is_beside ? left : width };
  places[1] =
      (GtkAllocation){ is_beside ? width - right : 0, 0, is_beside ? right : MIN (width, MAX (right, MOST_ALONE)) };
  places[0].height = get_least (first, GTK_ORIENTATION_VERTICAL, places[0].width);
  places[1].height = get_least (second, GTK_ORIENTATION_VERTICAL, places[1].width);
  /* Tab goes by the middles of widgets, so it takes columns in order only if they are of one height. */
  if (is_beside)
    places[0].height = places[1].height = MAX (places[0].height, places[1].height);
  places[1].y = has_both && !is_beside ? places[0].height + ROW_GAP : 0;
  for (guint i = 0; i < 2 && gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL; i++)
    places[i].x = width - places[i].x - places[i].width;
  return MAX (places[0].height, places[1].y + places[1].height);
}

static void
measure (GtkLayoutManager *manager, GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
         int *natural, int *minimum_baseline, int *natural_baseline)
{
  GtkAllocation places[2];
  int least_width = MAX (get_least (gtk_widget_get_first_child (widget), GTK_ORIENTATION_HORIZONTAL, -1),
                         get_least (gtk_widget_get_last_child (widget), GTK_ORIENTATION_HORIZONTAL, -1));

  *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL
                            ? least_width
                            : arrange (widget, for_size < 0 ? G_MAXINT16 : for_size, places);
}

static void
allocate (GtkLayoutManager *manager, GtkWidget *widget, int width, int height, int baseline)
{
  GtkWidget *children[] = { gtk_widget_get_first_child (widget), gtk_widget_get_last_child (widget) };
  GtkAllocation places[2];

  arrange (widget, width, places);
  for (guint i = 0; i < 2; i++)
    if (gtk_widget_should_layout (children[i]))
      gtk_widget_size_allocate (children[i], &places[i], -1);
}

static GtkSizeRequestMode
get_request_mode (GtkLayoutManager *manager, GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ember_columns_class_init (EmberColumnsClass *klass)
{
  GTK_LAYOUT_MANAGER_CLASS (klass)->measure = measure;
  GTK_LAYOUT_MANAGER_CLASS (klass)->allocate = allocate;
  GTK_LAYOUT_MANAGER_CLASS (klass)->get_request_mode = get_request_mode;
}

static void
ember_columns_init (EmberColumns *self)
{
}
