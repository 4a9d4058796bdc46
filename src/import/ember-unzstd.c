#include "import/ember-unzstd.h"

#include "base/ember-error.h"

#include <glib/gi18n.h>
#include <zstd.h>
#include <zstd_errors.h>

struct _EmberUnzstd
{
  GObject parent_instance;
  ZSTD_DCtx *context;
  gboolean is_in_frame, was_cut;
};

static void implement_converter (GConverterIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (EmberUnzstd, ember_unzstd, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_CONVERTER, implement_converter))

static void
reset (GConverter *converter)
{
  EmberUnzstd *self = EMBER_UNZSTD (converter);

  ZSTD_DCtx_reset (self->context, ZSTD_reset_session_only);
  self->is_in_frame = self->was_cut = FALSE;
}

static GConverterResult
convert (GConverter *converter, const void *input, gsize input_size, void *output, gsize output_size,
         GConverterFlags flags, gsize *bytes_read, gsize *bytes_written, GError **error)
{
  EmberUnzstd *self = EMBER_UNZSTD (converter);
  ZSTD_inBuffer in = { input, input_size, 0 };
  ZSTD_outBuffer out = { output, output_size, 0 };
  size_t status = ZSTD_decompressStream (self->context, &out, &in);

  *bytes_read = in.pos;
  *bytes_written = out.pos;
  if (ZSTD_getErrorCode (status) == ZSTD_error_frameParameter_windowTooLarge)
    {
      ember_fail (error, EMBER_ERROR_LIMIT,
                  _ ("It was packed with a window of over 128 MiB; unpack it with zstd -d --long=31"));
      return G_CONVERTER_ERROR;
    }
  if (!ZSTD_isError (status) && (in.pos > 0 || out.pos > 0))
    {
      self->is_in_frame = status != 0;
      return G_CONVERTER_CONVERTED;
    }
  if (!ZSTD_isError (status) && !(flags & G_CONVERTER_INPUT_AT_END))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, "More input is needed");
      return G_CONVERTER_ERROR;
    }
  self->was_cut = ZSTD_isError (status) || self->is_in_frame;
  return G_CONVERTER_FINISHED;
}

static void
implement_converter (GConverterIface *iface)
{
  iface->convert = convert;
  iface->reset = reset;
}

static void
ember_unzstd_finalize (GObject *object)
{
  ZSTD_freeDCtx (EMBER_UNZSTD (object)->context);
  G_OBJECT_CLASS (ember_unzstd_parent_class)->finalize (object);
}

static void
ember_unzstd_class_init (EmberUnzstdClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_unzstd_finalize;
}

static void
ember_unzstd_init (EmberUnzstd *self)
{
  self->context = ZSTD_createDCtx ();
}

GConverter *
ember_unzstd_new (void)
{
  return g_object_new (EMBER_TYPE_UNZSTD, NULL);
}

gboolean
ember_unzstd_was_cut (GConverter *self)
{
  return EMBER_UNZSTD (self)->was_cut;
}
