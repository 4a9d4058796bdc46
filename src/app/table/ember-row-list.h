/* A list model that is only a count: a row is known by its position, so a million of them cost nothing. */
#pragma once

#include <gio/gio.h>

#define EMBER_TYPE_ROW_LIST (ember_row_list_get_type ())
G_DECLARE_FINAL_TYPE (EmberRowList, ember_row_list, EMBER, ROW_LIST, GObject)

EmberRowList *ember_row_list_new (void);
/* Adds or removes rows at the end. */
void ember_row_list_resize (EmberRowList *self, guint count);
