/* A document's bookmarks, each with a button that goes there, its note, and a button that removes it. */
#pragma once

#include "app/state/ember-document.h"
#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_BOOKMARK_LIST (ember_bookmark_list_get_type ())
G_DECLARE_FINAL_TYPE (EmberBookmarkList, ember_bookmark_list, EMBER, BOOKMARK_LIST, GtkBox)

/* For a popover, which it closes when the user is done. @title may be NULL. */
EmberBookmarkList *ember_bookmark_list_new (EmberDocument *document, const char *title);
void ember_bookmark_list_edit (EmberBookmarkList *self, guint index);
