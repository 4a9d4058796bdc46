/* The Markdown that the manual uses, as widgets: headings, paragraphs, lists, tables and code. Pictures are left out.
 */
#pragma once

#include "app/widgets/ember-ui.h"

/* Returns: a box, in which each heading has its "#anchor" as its name. A link to a page is one only if that is a
 * resource in @folder. @follow handles "activate-link", with @owner first. */
GtkWidget *ember_markdown_new (const char *text, const char *folder, GCallback follow, gpointer owner);
