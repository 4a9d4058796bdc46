/* Writes the arguments of events as JSON, for importers of formats that are not JSON themselves. It numbers them
 * before they are packed, so nothing else may add arguments to the profile while it lives. */
#pragma once

#include "model/ember-builder.h"

typedef struct
{
  GString *text; /* of the block that is being filled; a value is appended here, after its key */
  gsize start;   /* of the object that is being written */
  guint32 next_id;
} EmberArgWriter;

EmberArgWriter *ember_arg_writer_new (EmberBuilder *builder);
/* Packs what is left. */
void ember_arg_writer_free (EmberArgWriter *self);
/* Begins a member. Returns: (transfer none): where its value goes */
GString *ember_arg_writer_add (EmberArgWriter *self, const char *key);
/* The same for a key that is used many times, and was prepared by ember_arg_spell_key(). */
GString *ember_arg_writer_add_spelled (EmberArgWriter *self, const GString *key);
/* These leave out what is absent, or NULL. */
void ember_arg_writer_add_integer (EmberArgWriter *self, const char *key, gint64 number);
void ember_arg_writer_add_text (EmberArgWriter *self, const char *key, const char *text);
/* Returns: the id of the members added since the last end, or 0 if there are none */
guint32 ember_arg_writer_end (EmberArgWriter *self);

/* A file can name one long text many times over, so an importer adds no more to an object of this size. */
static inline gboolean
ember_arg_writer_is_full (const EmberArgWriter *self)
{
  return self->text->len - self->start > (1 << 20);
}

/* Returns: (transfer full) */
GString *ember_arg_spell_key (const char *key);

/* Each appends one JSON value. */
void ember_arg_append_unsigned (GString *out, guint64 number);
void ember_arg_append_integer (GString *out, gint64 number);
void ember_arg_append_real (GString *out, double number);
void ember_arg_append_text (GString *out, const void *bytes, gsize length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberArgWriter, ember_arg_writer_free)
