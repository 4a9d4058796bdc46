#include "import/ember-gunzip.h"

#include <isa-l/igzip_lib.h>

enum
{
  LONGEST_HEADER = 1 << 20
};

struct _EmberGunzip
{
  GObject parent_instance;
  struct inflate_state *state;
  gboolean between_members, follows_padding, was_cut;
};

static void implement_converter (GConverterIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (EmberGunzip, ember_gunzip, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_CONVERTER, implement_converter))

static void
reset (GConverter *converter)
{
  EmberGunzip *self = EMBER_GUNZIP (converter);

  self->between_members = TRUE;
  self->follows_padding = self->was_cut = FALSE;
}

static GConverterResult
ask_for_more (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, "More input is needed");
  return G_CONVERTER_ERROR;
}

static GConverterResult
give_up (EmberGunzip *self)
{
  self->was_cut = TRUE;
  return G_CONVERTER_FINISHED;
}

/* isal_inflate() forgets a header's flags between calls, so the header is read apart, and only once it is all there. */
static GConverterResult
begin_member (EmberGunzip *self, const guint8 *input, gsize size, gboolean at_end, gsize *bytes_read, GError **error)
{
  struct inflate_state *state = self->state;
  struct isal_gzip_header header;

  while (*bytes_read < size && (!input[*bytes_read] || g_ascii_isspace (input[*bytes_read])))
    self->follows_padding |= !input[(*bytes_read)++];
  if (*bytes_read > 0)
    return G_CONVERTER_CONVERTED;
  if (size == 0)
    return at_end ? G_CONVERTER_FINISHED : ask_for_more (error);
  /* Zeros may pad the last member. Before more data, they stand in place of some. */
  self->was_cut |= self->follows_padding;

  isal_inflate_init (state);
  isal_gzip_header_init (&header);
  state->next_in = (guint8 *) input;
  state->avail_in = (guint32) size;

  int status = isal_read_gzip_header (state, &header);
  if (status == ISAL_END_INPUT && !at_end && size < LONGEST_HEADER)
    return ask_for_more (error);
  if (status != ISAL_DECOMP_OK)
    return give_up (self);
  *bytes_read = size - state->avail_in;
  isal_inflate_init (state);
  state->crc_flag = ISAL_GZIP_NO_HDR_VER;
  self->between_members = FALSE;
  return G_CONVERTER_CONVERTED;
}

static GConverterResult
convert (GConverter *converter, const void *input, gsize input_size, void *output, gsize output_size,
         GConverterFlags flags, gsize *bytes_read, gsize *bytes_written, GError **error)
{
  EmberGunzip *self = EMBER_GUNZIP (converter);
  struct inflate_state *state = self->state;
  gboolean at_end = (flags & G_CONVERTER_INPUT_AT_END) != 0;

  input_size = MIN (input_size, G_MAXINT32);
  output_size = MIN (output_size, G_MAXINT32);
  *bytes_read = *bytes_written = 0;
  if (self->between_members)
    return begin_member (self, input, input_size, at_end, bytes_read, error);

  state->next_in = (guint8 *) input;
  state->avail_in = (guint32) input_size;
  state->next_out = output;
  state->avail_out = (guint32) output_size;

  gboolean is_damaged = isal_inflate (state) < 0;
  *bytes_read = input_size - state->avail_in;
  *bytes_written = output_size - state->avail_out;
  self->between_members = state->block_state == ISAL_BLOCK_FINISH;
  if (is_damaged)
    return give_up (self);
  if (*bytes_read > 0 || *bytes_written > 0)
    return G_CONVERTER_CONVERTED;
  if (self->between_members)
    return begin_member (self, input, input_size, at_end, bytes_read, error);
  return at_end ? give_up (self) : ask_for_more (error);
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
ember_gunzip_was_cut (GConverter *self)
{
  return EMBER_GUNZIP (self)->was_cut;
}
