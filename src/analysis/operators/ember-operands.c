#include "analysis/operators/ember-operands.h"

#include "base/ember-tokens.h"

#include <math.h>

/* A name matches by its start. */
static const struct
{
  const char *written, *name;
  double size;
} types[] = {
  { "double", "float64", 8 },      { "float", "float32", 4 },
  { "c10::Half", "float16", 2 },   { "c10::BFloat16", "bfloat16", 2 },
  { "c10::Float8", "float8", 1 },  { "signed char", "int8", 1 },
  { "unsigned char", "uint8", 1 }, { "bool", "bool", 1 },
  { "int", "int32", 4 },           { "long", "int64", 8 },
};

/* Reads "[3, 3]", "1" or "[True, False]". */
static EmberNumbers
read_numbers (const char *text)
{
  EmberNumbers numbers = { .count = 0 };

  for (const char *at = text + (*text == '['); *(at += strspn (at, ", \t\r\n")) && *at != ']'; at += strcspn (at, ",]"))
    {
      gboolean is_flag = g_str_has_prefix (at, "True") || g_str_has_prefix (at, "False");

      if (numbers.count == EMBER_MAX_AXES || !(is_flag || g_ascii_isdigit (*at)))
        return (EmberNumbers){ .count = 0 };
      numbers.at[numbers.count++] = is_flag ? *at == 'T' : g_ascii_strtod (at, NULL);
    }
  return numbers;
}

static void
read_shape (EmberOperand *input, const char *text)
{
  input->shape = read_numbers (text);
}

static void
read_value (EmberOperand *input, const char *text)
{
  input->value = read_numbers (text);
}

static void
read_type (EmberOperand *input, const char *text)
{
  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (g_str_has_prefix (text, types[i].written))
      {
        input->type = types[i].name;
        input->element_size = types[i].size;
      }
}

static void
read_list (EmberOperand *inputs, const char *json, void (*read) (EmberOperand *input, const char *text))
{
  if (!json || *json != '[')
    return;

  g_autofree char *padded = memcpy (g_malloc0 (strlen (json) + 1 + EMBER_JSON_PADDING), json, strlen (json));
  g_autoptr (GString) text = g_string_new (NULL);
  const char *cursor = padded, *stop;
  EmberToken token;
  if (!ember_json_scan_value (padded, &token, &stop))
    return;

  for (guint i = 0; i < EMBER_MAX_INPUTS && ember_json_next (&cursor, NULL, &token); i++)
    {
      ember_token_append (&token, g_string_truncate (text, 0));
      read (&inputs[i], text->str);
    }
}

void
ember_operands_read (EmberOperand inputs[EMBER_MAX_INPUTS], const char *shapes, const char *type_names,
                     const char *values)
{
  for (guint i = 0; i < EMBER_MAX_INPUTS; i++)
    inputs[i] = (EmberOperand){ .element_size = NAN };
  read_list (inputs, shapes, read_shape);
  read_list (inputs, type_names, read_type);
  read_list (inputs, values, read_value);
}

double
ember_operand_count_elements (const EmberOperand *self)
{
  double count = self->shape.count > 0;

  for (guint i = 0; i < self->shape.count; i++)
    count *= self->shape.at[i];
  return count;
}

double
ember_operand_count_bytes (const EmberOperand *self)
{
  return self->shape.count > 0 ? ember_operand_count_elements (self) * self->element_size : 0;
}
