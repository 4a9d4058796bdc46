/* What a tab shows: a picture above a panel. The base of the profile view and the comparison. */
#pragma once

#include "app/pages/ember-panel.h"

#define EMBER_TYPE_CONTENT (ember_content_get_type ())
/* Actions: "content.find", ".save-image", ".toggle-panel", ".show-page" (s) and ".show-nth-page" (i).
 * ".group-by" and ".filter-by" (su) take a field's id or a condition, and the kind of slice that must be shown. */
G_DECLARE_DERIVABLE_TYPE (EmberContent, ember_content, EMBER, CONTENT, GtkBox)

struct _EmberContentClass
{
  GtkBoxClass parent_class;

  /* Optional. Returns: (nullable): the picture that the keys are for, if not the first */
  GtkWidget *(*get_picture) (EmberContent *self);
  /* Optional. @sides are the groups of a saved view for the base and the other side. The second restores the
   * documents too. */
  void (*save_view) (EmberContent *self, GKeyFile *view, const char *const *sides);
  void (*restore_view) (EmberContent *self, GKeyFile *view, const char *const *sides);
};

/* @lower holds @panel. It and @top may be NULL. @key is the setting with its share of the height. */
void ember_content_arrange (EmberContent *self, GtkWidget *top, GtkWidget *lower, EmberPanel *panel, const char *key);
/* Puts the focus on the picture, so that the keys work at once. */
void ember_content_focus (EmberContent *self);
/* Puts the focus in the nearest filter or search entry in sight. */
void ember_content_focus_filter (EmberContent *self);
void ember_content_save_view (EmberContent *self, GKeyFile *view, const char *const *sides);
void ember_content_restore_view (EmberContent *self, GKeyFile *view, const char *const *sides);
