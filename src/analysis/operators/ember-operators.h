/* How fast matrix products, convolutions and attention ran on the GPU, against a roof. */
#pragma once

#include "analysis/operators/ember-formulas.h"
#include "query/ember-filter.h"

/* What is not known is NAN. */
typedef struct
{
  double tflops, gbps;
} EmberRates;

typedef struct
{
  const char *type; /* of the operands, or NULL */
  EmberRates rates;
} EmberRoof;

typedef struct
{
  EmberItem first;
  const char *name, *shape, *dtype;
  EmberCategory category;
  EmberOperatorWork work; /* of one call */
  gint64 calls, gpu;      /* those that launched work, and the summed time of that */
  EmberRates rates;
  guint roof;
  gboolean is_memory_bound; /* at the roof */
  double efficiency;        /* its time at the roof over its real time */
  gint64 saving;            /* or absent */
  gboolean mixes_values;    /* its calls differ in scalar inputs that change none of this */
} EmberOperatorRow;

typedef struct
{
  EmberProfile *profile;
  EmberOperatorRow *rows; /* the greatest saving first */
  EmberRoof *roofs;       /* one for each type; all have the same bandwidth */
  guint n_rows, n_roofs;
  EmberRates given;      /* the rest of a roof is the best that any row of the whole profile reached */
  gint64 gpu, whole_gpu; /* the time of the rows, and of all GPU work in the filter's range */
} EmberOperators;

/* It is cheap, and may err towards TRUE. */
gboolean ember_profile_has_gpu_operators (const EmberProfile *profile);
/* Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberOperators *ember_operators_new (const EmberProfile *profile, const EmberFilter *filter, EmberRates given,
                                     GCancellable *cancellable);
EmberOperators *ember_operators_ref (const EmberOperators *self);
void ember_operators_unref (EmberOperators *self);
/* Makes @filter choose the calls of @row. */
void ember_operators_require (const EmberOperators *self, guint row, EmberFilter *filter);
/* Returns: (transfer full): where the roof comes from and what the rows cover, in translated sentences */
char *ember_operators_describe (const EmberOperators *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberOperators, ember_operators_unref)
