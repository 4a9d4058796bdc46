#include "analysis/operators/ember-formulas.h"

#include "analysis/operators/ember-operands.h"

#define UNKNOWN ((EmberOperatorWork){ NAN, NAN })
/* Going backward, attention makes five products where it made two. */
#define BACKWARD_ATTENTION_FACTOR 2.5

struct _EmberFormula
{
  const char *name;
  EmberOperatorWork (*apply) (const EmberFormula *self, const EmberOperand *inputs);
  EmberCategory category;
  guint first;            /* the place of its first operand: those before it are a bias or a gradient */
  guint causal;           /* of attention: the place of that flag */
  gboolean rows_go_first; /* of attention: its tensors are [B, N, H, D], and not [B, H, N, D] */
};

/* [B…, M, K] × [B…, K, N] */
static EmberOperatorWork
multiply (const EmberFormula *self, const EmberOperand *inputs)
{
  const EmberOperand *a = &inputs[self->first], *b = a + 1;
  guint axes = a->shape.count;
  if (axes < 2 || b->shape.count != axes || a->shape.at[axes - 1] != b->shape.at[axes - 2])
    return UNKNOWN;

  double products = ember_operand_count_elements (a) * b->shape.at[axes - 1];
  double output = products / a->shape.at[axes - 1] * a->element_size;
  return (EmberOperatorWork){ 2 * products, ember_operand_count_bytes (a) + ember_operand_count_bytes (b) + output
                                                + (self->first > 0 ? ember_operand_count_bytes (inputs) : 0) };
}

/* One number stands for all axes. */
static double
get_setting (const EmberOperand *input, guint axis)
{
  return input->value.count > 0 ? input->value.at[MIN (axis, input->value.count - 1)] : NAN;
}

/* @positions is the elements of the output, or of the input if it is transposed. */
static double
count_convolution_flops (double positions, const EmberOperand *weight)
{
  return 2 * positions * ember_operand_count_elements (weight) / weight->shape.at[0];
}

static EmberOperatorWork
convolve (const EmberFormula *self, const EmberOperand *inputs)
{
  enum
  {
    INPUT,
    WEIGHT,
    BIAS,
    STRIDE,
    PADDING,
    DILATION,
    TRANSPOSED,
    OUTPUT_PADDING,
    GROUPS
  };
  const EmberNumbers *input = &inputs[INPUT].shape, *weight = &inputs[WEIGHT].shape;
  gboolean is_transposed = get_setting (&inputs[TRANSPOSED], 0) == 1;
  if (input->count < 3 || weight->count != input->count || inputs[TRANSPOSED].value.count == 0)
    return UNKNOWN;

  double output = input->at[0] * (is_transposed ? weight->at[1] * get_setting (&inputs[GROUPS], 0) : weight->at[0]);
  for (guint axis = 0; axis + 2 < input->count; axis++)
    {
      double size = input->at[axis + 2], stride = get_setting (&inputs[STRIDE], axis);
      double reach = get_setting (&inputs[DILATION], axis) * (weight->at[axis + 2] - 1) + 1
                     - 2 * get_setting (&inputs[PADDING], axis);

      output *= is_transposed ? (size - 1) * stride + reach + get_setting (&inputs[OUTPUT_PADDING], axis)
                              : floor ((size - reach) / stride) + 1;
    }
  return (EmberOperatorWork){
    count_convolution_flops (is_transposed ? ember_operand_count_elements (&inputs[INPUT]) : output, &inputs[WEIGHT]),
    ember_operand_count_bytes (&inputs[INPUT]) + ember_operand_count_bytes (&inputs[WEIGHT])
        + ember_operand_count_bytes (&inputs[BIAS]) + output * inputs[INPUT].element_size
  };
}

/* The gradients of the input and of the weight each cost a forward pass, read one of the two and write the other. */
static EmberOperatorWork
convolve_backward (const EmberFormula *self, const EmberOperand *inputs)
{
  enum
  {
    GRADIENT,
    INPUT,
    WEIGHT,
    TRANSPOSED = 7,
    WANTED = 10
  };
  const EmberNumbers *wanted = &inputs[WANTED].value;
  if (inputs[WEIGHT].shape.count < 3 || wanted->count < 2 || inputs[TRANSPOSED].value.count == 0)
    return UNKNOWN;

  double passes = wanted->at[0] + wanted->at[1];
  double positions =
      ember_operand_count_elements (&inputs[get_setting (&inputs[TRANSPOSED], 0) == 1 ? INPUT : GRADIENT]);
  return (EmberOperatorWork){
    passes * count_convolution_flops (positions, &inputs[WEIGHT]),
    ember_operand_count_bytes (&inputs[GRADIENT])
        + passes * (ember_operand_count_bytes (&inputs[INPUT]) + ember_operand_count_bytes (&inputs[WEIGHT]))
  };
}

/* A causal mask leaves a triangle, and beside or below it a rectangle. It starts at the top left, except in the
 * functions whose rows go first, where it ends at the bottom right. */
static double
count_pairs (const EmberFormula *self, double queries, double keys, double is_causal)
{
  double side = fmin (queries, keys), rectangle = side * ((self->rows_go_first ? keys : queries) - side);

  return is_causal == 0 ? queries * keys : is_causal == 1 ? side * side / 2 + rectangle : NAN;
}

static EmberOperatorWork
attend (const EmberFormula *self, const EmberOperand *inputs)
{
  const EmberOperand *query = &inputs[self->first], *key = query + 1, *value = query + 2;
  guint rows = self->rows_go_first ? 1 : 2, heads = 3 - rows;
  if (query->shape.count != 4 || key->shape.count != 4 || value->shape.count != 4)
    return UNKNOWN;

  const double *q = query->shape.at;
  double pairs =
      q[0] * q[heads] * count_pairs (self, q[rows], key->shape.at[rows], get_setting (&inputs[self->causal], 0));
  double bytes = ember_operand_count_bytes (query) + ember_operand_count_bytes (key) + ember_operand_count_bytes (value)
                 + q[0] * q[heads] * q[rows] * value->shape.at[3] * query->element_size;
  double flops = 2 * pairs * (q[3] + value->shape.at[3]);
  /* Backward, each of the four tensors has a gradient too. */
  return self->first > 0 ? (EmberOperatorWork){ flops * BACKWARD_ATTENTION_FACTOR, 2 * bytes }
                         : (EmberOperatorWork){ flops, bytes };
}

#define GEMM multiply, EMBER_CATEGORY_GEMM
#define ATTENTION attend, EMBER_CATEGORY_ATTENTION

static const EmberFormula formulas[] = {
  { "aten::mm", GEMM },
  { "aten::bmm", GEMM },
  { "aten::_scaled_mm", GEMM },
  { "aten::_int_mm", GEMM },
  { "aten::addmm", GEMM, 1 },
  { "aten::_addmm_activation", GEMM, 1 },
  { "aten::baddbmm", GEMM, 1 },
  { "aten::convolution", convolve, EMBER_CATEGORY_CONVOLUTION },
  { "aten::convolution_backward", convolve_backward, EMBER_CATEGORY_CONVOLUTION, 1 },
  { "aten::_scaled_dot_product_flash_attention", ATTENTION, 0, 4 },
  { "aten::_scaled_dot_product_flash_attention_backward", ATTENTION, 1, 11 },
  { "aten::_scaled_dot_product_efficient_attention", ATTENTION, 0, 6 },
  { "aten::_scaled_dot_product_efficient_attention_backward", ATTENTION, 1, 11 },
  { "aten::_scaled_dot_product_cudnn_attention", ATTENTION, 0, 6 },
  { "aten::_scaled_dot_product_cudnn_attention_backward", ATTENTION, 1, 14 },
  { "aten::_flash_attention_forward", ATTENTION, 0, 8, TRUE },
  { "aten::_flash_attention_backward", ATTENTION, 1, 11, TRUE },
};

const EmberFormula *
ember_formula_find (const char *name)
{
  gsize length = strcspn (name, ",");

  for (guint i = 0; g_str_has_prefix (name, "aten::") && i < G_N_ELEMENTS (formulas); i++)
    if (strncmp (formulas[i].name, name, length) == 0 && !formulas[i].name[length])
      return &formulas[i];
  return NULL;
}

EmberCategory
ember_formula_get_category (const EmberFormula *self)
{
  return self->category;
}

EmberOperatorWork
ember_formula_apply (const EmberFormula *self, const char *shapes, const char *types, const char *values)
{
  EmberOperand inputs[EMBER_MAX_INPUTS];

  ember_operands_read (inputs, shapes, types, values);

  EmberOperatorWork work = self->apply (self, inputs);
  work.flops = work.flops >= 0 && work.flops < (double) EMBER_TIME_LIMIT ? work.flops : NAN;
  work.bytes = work.bytes > 0 && work.bytes < (double) EMBER_TIME_LIMIT ? work.bytes : NAN;
  work.type = inputs[self->first].type;
  return work;
}
