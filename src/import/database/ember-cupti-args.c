/* What a record holds beyond the model's columns becomes the arguments of its slice. */
#include "import/database/ember-cupti.h"

enum
{
  BLOCK_SIZE = 1 << 15
};

typedef struct
{
  EmberTrack *track;
  guint index;
} Owner;

static void
pack (EmberCupti *self)
{
  GBytes *block = ember_args_pack (self->args->str, self->args->len);
  guint32 first =
      ember_args_add_block (ember_builder_get_args (self->builder), block, self->args->len, self->arg_owners->len);

  for (guint i = 0; i < self->arg_owners->len; i++)
    {
      const Owner *owner = &g_array_index (self->arg_owners, Owner, i);

      owner->track->slices[owner->index].args = first + i;
    }
  g_string_truncate (self->args, 0);
  g_array_set_size (self->arg_owners, 0);
}

void
ember_cupti_set_args (EmberCupti *self, EmberTrack *track, const char *format, ...)
{
  const Owner owner = { track, track->n_slices - 1 };
  va_list arguments;

  if (!self->args)
    {
      self->args = g_string_new (NULL);
      self->arg_owners = g_array_new (FALSE, FALSE, sizeof (Owner));
    }
  va_start (arguments, format);
  g_string_append_vprintf (self->args, format, arguments);
  va_end (arguments);
  g_string_append_c (self->args, '\0');
  g_array_append_val (self->arg_owners, owner);
  if (self->args->len >= BLOCK_SIZE)
    pack (self);
}

void
ember_cupti_end_args (EmberCupti *self)
{
  if (!self->args)
    return;
  if (self->args->len > 0)
    pack (self);
  g_string_free (g_steal_pointer (&self->args), TRUE);
  g_clear_pointer (&self->arg_owners, g_array_unref);
}
