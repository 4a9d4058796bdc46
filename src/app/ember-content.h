/* What a tab shows: a picture above a panel. The base of the profile view and the comparison. */
#pragma once

#include "app/ember-panel.h"

#define EMBER_TYPE_CONTENT (ember_content_get_type ())
/* Actions: "content.find", "content.save-image", "panel.toggle", "panel.show" (s), "panel.show-nth" (i). */
G_DECLARE_DERIVABLE_TYPE (EmberContent, ember_content, EMBER, CONTENT, GtkBox)

struct _EmberContentClass
{
  GtkBoxClass parent_class;
};

/* @lower holds @panel. @top may be NULL. @key is the setting with its share of the height. */
void ember_content_arrange (EmberContent *self, GtkWidget *top, GtkWidget *lower, EmberPanel *panel, const char *key);
/* Puts the focus on the picture, so that the keys work at once. */
void ember_content_focus (EmberContent *self);
/* Puts the focus in the nearest filter or search entry in sight. */
void ember_content_focus_filter (EmberContent *self);
