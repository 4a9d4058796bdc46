/* The frame statistics of every run of both sides. */
#include "app/compare/ember-compare-page.h"
#include "app/table/ember-table-view.h"
#include "report/ember-frames-table.h"

G_DECLARE_FINAL_TYPE (EmberCapturesPage, ember_captures_page, EMBER, CAPTURES_PAGE, EmberPage)

struct _EmberCapturesPage
{
  EmberPage parent_instance;
  EmberTableView *table;
  GtkBox *warnings;
};

G_DEFINE_FINAL_TYPE (EmberCapturesPage, ember_captures_page, EMBER_TYPE_PAGE)

static void
show_captures (gpointer owner, gpointer result, const GError *error)
{
  g_autoptr (GArray) captures = result;
  const GArray *remarks = ember_pairing_get_comparison (ember_compare_page_get_pairing (owner))->remarks;

  ember_box_clear (EMBER_CAPTURES_PAGE (owner)->warnings);
  for (guint i = 0; i < remarks->len; i++)
    {
      g_autofree char *warning = g_strconcat ("⚠ ", g_array_index (remarks, EmberRemark, i).message, NULL);

      if (g_array_index (remarks, EmberRemark, i).is_warning)
        gtk_box_append (EMBER_CAPTURES_PAGE (owner)->warnings, ember_line_label_new (warning, "warning"));
    }
  ember_table_view_set_table (EMBER_CAPTURES_PAGE (owner)->table, ember_captures_table_new (captures, FALSE), FALSE);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = EMBER_CAPTURES_JOB (show_captures);

  ember_compare_page_find_captures (page, &type);
}

static void
build (EmberPage *page)
{
  static const EmberTableHooks hooks = { NULL };

  EMBER_CAPTURES_PAGE (page)->table = ember_table_view_new (_ ("Captures"), &hooks, page);
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (EMBER_CAPTURES_PAGE (page)->table));
  EMBER_CAPTURES_PAGE (page)->warnings =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "margin-start", 8, NULL);
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (EMBER_CAPTURES_PAGE (page)->warnings));
}

static void
ember_captures_page_class_init (EmberCapturesPageClass *klass)
{
  ember_page_class_define (
      klass, &(EmberPageSpec){ "captures", N_ ("Captures"), 0, ember_profile_is_capture, build, refresh });
}

static void
ember_captures_page_init (EmberCapturesPage *self)
{
}
