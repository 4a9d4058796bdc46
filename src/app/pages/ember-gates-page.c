#include "app/pages/ember-gates-pane.h"
#include "app/pages/ember-page.h"

G_DECLARE_FINAL_TYPE (EmberGatesPage, ember_gates_page, EMBER, GATES_PAGE, EmberPage)

struct _EmberGatesPage
{
  EmberPage parent_instance;
};

G_DEFINE_FINAL_TYPE (EmberGatesPage, ember_gates_page, EMBER_TYPE_PAGE)

static void
on_verdict_chosen (EmberPage *page, const EmberVerdict *verdict)
{
  ember_document_show_verdict (ember_page_get_document (page), verdict);
}

static void
build (EmberPage *page)
{
  GtkWidget *pane = ember_gates_pane_new (ember_page_get_gates (page), NULL);

  gtk_box_append (GTK_BOX (page), pane);
  g_signal_connect_swapped (pane, "verdict-chosen", G_CALLBACK (on_verdict_chosen), page);
}

static void
ember_gates_page_class_init (EmberGatesPageClass *klass)
{
  ember_page_class_define (klass, &(EmberPageSpec){ "gates", N_ ("Gates"), 0, NULL, build });
}

static void
ember_gates_page_init (EmberGatesPage *self)
{
}
