#include "import/ember-gunzip.h"

#include <isa-l/igzip_lib.h>

struct _EmberGunzip
{
  GObject parent_instance;
  struct inflate_state *state;
  gboolean between_members, was_cut;
};

static void implement_converter (GConverterIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (EmberGunzip, ember_gunzip, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_CONVERTER, implement_converter))

static void
reset (GConverter *converter)
{
  EmberGunzip *self = EMBER_GUNZIP (converter);

  isal_inflate_init (self->state);
  self->state->crc_flag = ISAL_GZIP;
  self->between_members = FALSE;
}

static GConverterResult
convert (GConverter *converter, const void *input, gsize input_size, void *output, gsize output_size,
         GConverterFlags flags, gsize *bytes_read, gsize *bytes_written, GError **error)
{
  EmberGunzip *self = EMBER_GUNZIP (converter);
  struct inflate_state *state = self->state;
  gboolean at_end = (flags & G_CONVERTER_INPUT_AT_END) != 0;

  *bytes_read = *bytes_written = 0;
  if (self->between_members && input_size > 0 && *(const guchar *) input == 0x1f)
    reset (converter);
  if (self->between_members && (input_size > 0 || at_end))
    return G_CONVERTER_FINISHED; /* padding may follow the last member */

  if (!self->between_members)
    {
      state->next_in = (guint8 *) input;
      state->avail_in = (guint32) MIN (input_size, G_MAXINT32);
      state->next_out = output;
      state->avail_out = (guint32) MIN (output_size, G_MAXINT32);
      self->was_cut = isal_inflate (state) < 0;
      *bytes_read = MIN (input_size, G_MAXINT32) - state->avail_in;
      *bytes_written = MIN (output_size, G_MAXINT32) - state->avail_out;
      self->between_members = state->block_state == ISAL_BLOCK_FINISH;
    }
  if (!self->was_cut && (*bytes_read > 0 || *bytes_written > 0))
    return G_CONVERTER_CONVERTED;
  if (self->was_cut || at_end)
    {
      self->was_cut |= !self->between_members;
      return G_CONVERTER_FINISHED;
    }
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, "More input is needed");
  return G_CONVERTER_ERROR;
}

static void
implement_converter (GConverterIface *iface)
{
  iface->convert = convert;
  iface->reset = reset;
}

static void
ember_gunzip_finalize (GObject *object)
{
  g_free (EMBER_GUNZIP (object)->state);
  G_OBJECT_CLASS (ember_gunzip_parent_class)->finalize (object);
}

static void
ember_gunzip_class_init (EmberGunzipClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_gunzip_finalize;
}

static void
ember_gunzip_init (EmberGunzip *self)
{
  self->state = g_new0 (struct inflate_state, 1);
  reset (G_CONVERTER (self));
}

GConverter *
ember_gunzip_new (void)
{
  return g_object_new (EMBER_TYPE_GUNZIP, NULL);
}

gboolean
ember_gunzip_was_cut (EmberGunzip *self)
{
  return self->was_cut;
}
