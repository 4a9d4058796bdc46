/* The lower part of a tab: pages under their tabs. */
#pragma once

#include "app/state/ember-document.h"
#include "app/state/ember-gatekeeper.h"
#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_PANEL (ember_panel_get_type ())
G_DECLARE_FINAL_TYPE (EmberPanel, ember_panel, EMBER, PANEL, GtkBox)

/* The tab of the page "gates" shows the worst verdict of @gates. */
EmberPanel *ember_panel_new (EmberGatekeeper *gates);
/* @page is an EmberPage. */
void ember_panel_add_page (EmberPanel *self, GtkWidget *page);
/* Shows the page that was last chosen, and remembers the next. */
void ember_panel_remember_page (EmberPanel *self);
void ember_panel_show (EmberPanel *self, const char *id);
/* Counts from 0, and moves the focus there. */
void ember_panel_show_nth (EmberPanel *self, int index);
void ember_panel_set_corner (EmberPanel *self, GtkWidget *widget);
/* The page in sight, and what each page keeps. */
void ember_panel_save_view (EmberPanel *self, GKeyFile *view);
void ember_panel_restore_view (EmberPanel *self, GKeyFile *view);
