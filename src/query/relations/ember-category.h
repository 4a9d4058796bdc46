/* The sort of computation that work is. No file says, so it is read from the names of operators and kernels. */
#pragma once

#include "model/ember-item.h"

typedef enum
{
  EMBER_CATEGORY_GEMM,
  EMBER_CATEGORY_CONVOLUTION,
  EMBER_CATEGORY_ATTENTION,
  EMBER_CATEGORY_NORMALIZATION,
  EMBER_CATEGORY_REDUCTION,
  EMBER_CATEGORY_ELEMENTWISE,
  EMBER_CATEGORY_COMMUNICATION,
  EMBER_CATEGORY_COPY,
  EMBER_CATEGORY_OTHER,
  EMBER_CATEGORY_NONE, /* host time outside every operator */
} EmberCategory;

/* By category; NULL for none. */
extern const char *const ember_category_names[];

typedef struct _EmberCategories EmberCategories;

/* Returns: (transfer none) */
const EmberCategories *ember_get_categories (const EmberProfile *profile);
EmberCategory ember_categories_find (const EmberCategories *self, const EmberItem *item);
