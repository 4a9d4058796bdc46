/* The arithmetic and the least memory traffic of one call of a PyTorch operator, from its inputs. */
#pragma once

#include "query/relations/ember-category.h"

typedef struct _EmberFormula EmberFormula;

/* What the inputs do not tell is NAN. */
typedef struct
{
  double flops;     /* two for a multiply-add; a bias, a scale and a softmax are not counted */
  double bytes;     /* each input read once, and each output written once */
  const char *type; /* of its first operand, such as "bfloat16"; static, or NULL */
} EmberOperatorWork;

/* @name may go on after a comma, as in an NVTX range. Returns: (nullable) */
const EmberFormula *ember_formula_find (const char *name);
EmberCategory ember_formula_get_category (const EmberFormula *self);
/* The three are JSON lists with an entry for each input, as PyTorch writes them. Any may be NULL. */
EmberOperatorWork ember_formula_apply (const EmberFormula *self, const char *shapes, const char *types,
                                       const char *values);
