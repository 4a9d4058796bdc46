/* A whole trace file, taken in order and in stretches of any length: its events and all that is around them. */
#pragma once

#include "import/trace/ember-trace.h"

typedef struct _EmberContainer EmberContainer;

EmberContainer *ember_container_new (EmberBuilder *builder, EmberScanFunc scan);
void ember_container_free (EmberContainer *self);
/* @guess is @text scanned as if it began between two events. It is used if that turns out true. */
gboolean ember_container_add (EmberContainer *self, const EmberStretch *text, EmberBatch *guess, GError **error);
gboolean ember_container_finish (EmberContainer *self, GError **error);

/* Reads one member of the file's object, if it is of use. @value is valid JSON. */
void ember_header_read (EmberTrace *trace, const EmberToken *key, const EmberToken *value);
gboolean ember_header_is_of_use (const EmberToken *key);
/* Returns: (nullable): the name of a member that holds recorded data of a kind that is not read */
const char *ember_header_name_unread (const EmberToken *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberContainer, ember_container_free)
