/* Reads protobuf's wire format in place. It never recurses or allocates: a nested message is a field's bytes, and no
 * length is believed beyond the message that holds it. */
#pragma once

#include <glib.h>

typedef struct
{
  const guint8 *at, *end;
} EmberWire;

typedef enum
{
  EMBER_WIRE_VARINT = 0,
  EMBER_WIRE_FIXED64 = 1,
  EMBER_WIRE_BYTES = 2,
  EMBER_WIRE_FIXED32 = 5
} EmberWireType;

/* A field of an unexpected type is harmless: a number has no bytes, and bytes have the value 0. */
typedef struct
{
  guint32 number;
  EmberWireType type;
  guint64 value;
  EmberWire bytes;
} EmberWireField;

static inline EmberWire
ember_wire (const void *bytes, gsize length)
{
  return (EmberWire){ bytes, (const guint8 *) bytes + length };
}

/* Returns: the bytes left. After ember_wire_next() has failed, any mean that the message is damaged. */
static inline gsize
ember_wire_length (EmberWire self)
{
  return (gsize) (self.end - self.at);
}

static inline __attribute__ ((always_inline)) gboolean
ember_wire_read_varint (EmberWire *self, guint64 *value)
{
  const guint8 *at = self->at;
  guint64 sum = 0;

  if (G_LIKELY (at < self->end && *at < 0x80))
    {
      *value = *self->at++;
      return TRUE;
    }
  /* A timestamp takes up to eight bytes, whose groups of seven bits are closed up without a loop. */
  if (ember_wire_length (*self) >= sizeof sum)
    {
      guint64 word;

      memcpy (&word, at, sizeof word);
      word = GUINT64_FROM_LE (word);

      guint64 stops = ~word & 0x8080808080808080;
      if (stops)
        {
          word &= stops ^ (stops - 1);
          word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
          word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
          *value = (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
          self->at += __builtin_ctzll (stops) / 8 + 1;
          return TRUE;
        }
    }
  for (guint shift = 0; at < self->end && shift < 64; shift += 7)
    {
      sum |= (guint64) (*at & 0x7f) << shift;
      if (*at++ < 0x80)
        {
          self->at = at;
          *value = sum;
          return TRUE;
        }
    }
  return FALSE;
}

static inline gboolean
ember_wire_read_fixed (EmberWire *self, gsize size, guint64 *value)
{
  guint64 bits = 0;

  if (ember_wire_length (*self) < size)
    return FALSE;
  memcpy (&bits, self->at, size);
  self->at += size;
  *value = GUINT64_FROM_LE (bits);
  return TRUE;
}

/* With @takes_cut, bytes that reach beyond the end are given as far as they go. */
static inline __attribute__ ((always_inline)) gboolean
ember_wire_next_full (EmberWire *self, EmberWireField *field, gboolean takes_cut)
{
  EmberWire rest = *self;
  guint64 tag, length = 0, value = 0;
  gboolean is_whole;

  if (!ember_wire_read_varint (&rest, &tag) || tag < 8 || tag > G_MAXUINT32)
    return FALSE;
  if ((tag & 7) == EMBER_WIRE_VARINT)
    is_whole = ember_wire_read_varint (&rest, &value);
  else if ((tag & 7) == EMBER_WIRE_BYTES)
    is_whole = ember_wire_read_varint (&rest, &length) && (takes_cut || length <= ember_wire_length (rest));
  else if ((tag & 7) == EMBER_WIRE_FIXED64)
    is_whole = ember_wire_read_fixed (&rest, sizeof (guint64), &value);
  else
    is_whole = (tag & 7) == EMBER_WIRE_FIXED32 && ember_wire_read_fixed (&rest, sizeof (guint32), &value);
  if (!is_whole)
    return FALSE;
  if (takes_cut)
    length = MIN (length, ember_wire_length (rest));
  *field = (EmberWireField){ (guint32) (tag >> 3), (EmberWireType) (tag & 7), value, ember_wire (rest.at, length) };
  self->at = field->bytes.end;
  return TRUE;
}

/* Returns: FALSE at the end, or at a field that is cut or damaged, where @self then stays */
static inline __attribute__ ((always_inline)) gboolean
ember_wire_next (EmberWire *self, EmberWireField *field)
{
  return ember_wire_next_full (self, field, FALSE);
}

/* Returns: the first field of @message with this @number. If there is none, its own number is 0, and it is empty. */
static inline EmberWireField
ember_wire_find (EmberWire message, guint32 number)
{
  for (EmberWireField field; ember_wire_next (&message, &field);)
    if (field.number == number)
      return field;
  return (EmberWireField){ .bytes = { message.end, message.end } };
}

/* Whether @message is nothing but whole fields. */
static inline gboolean
ember_wire_is_message (EmberWire message)
{
  for (EmberWireField field; ember_wire_next (&message, &field);)
    continue;
  return ember_wire_length (message) == 0;
}

/* Takes the next number out of a repeated @field, which may be packed or not. @type is that of one number. */
static inline gboolean
ember_wire_take_number (EmberWireField *field, EmberWireType type, guint64 *value)
{
  if (field->type != EMBER_WIRE_BYTES)
    {
      *value = field->value;
      field->type = EMBER_WIRE_BYTES;
      return TRUE;
    }
  return type == EMBER_WIRE_VARINT ? ember_wire_read_varint (&field->bytes, value)
                                   : ember_wire_read_fixed (&field->bytes, sizeof (guint64), value);
}

static inline double
ember_wire_double (EmberWireField field)
{
  double real;

  memcpy (&real, &field.value, sizeof real);
  return real;
}
