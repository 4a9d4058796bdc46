/* The inputs of an operator's call, read from PyTorch's three lists. */
#pragma once

#include <glib.h>

enum
{
  EMBER_MAX_INPUTS = 16,
  EMBER_MAX_AXES = 6
};

typedef struct
{
  double at[EMBER_MAX_AXES];
  guint count; /* 0 if there are none, or they cannot be read */
} EmberNumbers;

typedef struct
{
  EmberNumbers shape;
  EmberNumbers value;  /* of a scalar or a list of them; True is 1 */
  const char *type;    /* static, or NULL */
  double element_size; /* or NAN */
} EmberOperand;

/* Any of the JSON texts may be NULL. */
void ember_operands_read (EmberOperand inputs[EMBER_MAX_INPUTS], const char *shapes, const char *type_names,
                          const char *values);
/* Returns: 0 for an input that is no tensor */
double ember_operand_count_elements (const EmberOperand *self);
double ember_operand_count_bytes (const EmberOperand *self);
