/* The operator decides first, because convolutions launch GEMM kernels and GEMMs launch memsets. */
#include "query/relations/ember-category.h"

#include "model/ember-kept.h"
#include "query/relations/ember-relations.h"

const char *const ember_category_names[] = { "gemm",        "convolution",   "attention", "normalization", "reduction",
                                             "elementwise", "communication", "copy",      "other",         NULL };

/* The first row holds whose pattern is found in a name, in any letter case. */
typedef struct
{
  EmberCategory category;
  const char *pattern;
} Clue;

static const Clue operator_clues[] = {
  { EMBER_CATEGORY_ATTENTION, "attention|attn|sdpa" },
  { EMBER_CATEGORY_CONVOLUTION, "convolution|conv(_transpose|_depthwise)?[123]d" },
  { EMBER_CATEGORY_GEMM, "::(_\\w+_)?(add|addb|baddb|b)?mm$|matmul|gemm|::(linear|addmv|mv|dot|_addmm_activation)$" },
  { EMBER_CATEGORY_REDUCTION,
    "vector_norm|foreach_norm|softmax|::(sum|mean|prod|amax|amin|argmax|argmin|norm|var|std)$" },
  { EMBER_CATEGORY_NORMALIZATION, "_norm|(layer|batch|rms|group)norm" },
  { EMBER_CATEGORY_COPY, "::(copy_|_to_copy|cat|clone|contiguous)$" },
};

/* Attention and convolutions come before GEMM, since all three may be built from the same library. */
static const Clue kernel_clues[] = {
  { EMBER_CATEGORY_ATTENTION, "flash|fmha|attention|attn" },
  { EMBER_CATEGORY_CONVOLUTION, "fprop|dgrad|wgrad|convol|conv[123]d|winograd|igemm_(fwd|bwd|wrw)|cudnn_\\d+x\\d+" },
  { EMBER_CATEGORY_GEMM, "gemm|gemv|nvjet|cijk_|matmul|matrixmul|triton_tem|(^|_)bmm_" },
  { EMBER_CATEGORY_NORMALIZATION, "(layer|batch|rms|group|instance)_?norm|bn_[fb]w" },
  { EMBER_CATEGORY_REDUCTION, "reduc|softmax|triton_(red|per)" },
  { EMBER_CATEGORY_ELEMENTWISE, "elementwise|pointwise|triton_poi|multi_tensor_apply" },
  { EMBER_CATEGORY_COPY, "batchedcopy" },
};

struct _EmberCategories
{
  const EmberProfile *profile;
  const guint32 *operators;
  guint8 *of_operators, *of_kernels; /* by name */
};

typedef struct
{
  const Clue *clues;
  GPtrArray *patterns;
  guint8 *categories; /* by name */
} Judge;

static Judge
make_judge (const EmberProfile *profile, const Clue *clues, guint n_clues)
{
  guint32 n_names = ember_strings_count (profile->strings);
  Judge judge = { clues, g_ptr_array_new_with_free_func ((GDestroyNotify) g_regex_unref),
                  memset (g_malloc (n_names), EMBER_CATEGORY_NONE, n_names) };

  for (guint i = 0; i < n_clues; i++)
    g_ptr_array_add (judge.patterns, g_regex_new (clues[i].pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL));
  return judge;
}

static EmberCategory
find_clue (const Judge *judge, const char *name)
{
  for (guint i = 0; i < judge->patterns->len; i++)
    if (g_regex_match (judge->patterns->pdata[i], name, 0, NULL))
      return judge->clues[i].category;
  return EMBER_CATEGORY_OTHER;
}

/* A kernel's template arguments speak only where its own name does not. */
static void
judge_kernel (const Judge *judge, const EmberProfile *profile, guint32 name)
{
  if (judge->categories[name] != EMBER_CATEGORY_NONE)
    return;
  judge->categories[name] = find_clue (judge, ember_profile_short_name (profile, name));
  if (judge->categories[name] == EMBER_CATEGORY_OTHER)
    judge->categories[name] = find_clue (judge, ember_profile_name (profile, name));
}

static gpointer
categorize (const EmberProfile *profile, gconstpointer unused)
{
  Judge operators = make_judge (profile, operator_clues, G_N_ELEMENTS (operator_clues));
  Judge kernels = make_judge (profile, kernel_clues, G_N_ELEMENTS (kernel_clues));
  const EmberCategories self = { profile, ember_get_relation (profile, EMBER_RELATION_OPERATOR), operators.categories,
                                 kernels.categories };

  for (guint i = 0; i < profile->n_tracks; i++)
    for (guint j = 0; j < profile->tracks[i]->n_slices; j++)
      {
        const EmberSlice *slice = &profile->tracks[i]->slices[j];
        guint32 short_name = profile->shortened[slice->name];

        if (slice->kind == EMBER_KIND_KERNEL)
          judge_kernel (&kernels, profile, slice->name);
        else if (ember_slice_is_operator (slice) && self.of_operators[short_name] == EMBER_CATEGORY_NONE)
          self.of_operators[short_name] = find_clue (&operators, ember_profile_string (profile, short_name));
      }
  for (guint i = 0; i < profile->n_totals; i++)
    if (profile->totals[i].kind == EMBER_KIND_KERNEL)
      judge_kernel (&kernels, profile, profile->totals[i].name);
  for (guint i = 0; i < profile->n_metrics; i++)
    judge_kernel (&kernels, profile, profile->metrics[i].kernel);
  g_ptr_array_unref (operators.patterns);
  g_ptr_array_unref (kernels.patterns);
  return g_memdup2 (&self, sizeof self);
}

static void
free_categories (gpointer data)
{
  EmberCategories *self = data;

  g_free (self->of_operators);
  g_free (self->of_kernels);
  g_free (self);
}

const EmberCategories *
ember_get_categories (const EmberProfile *profile)
{
  static const EmberKeptType type = { categorize, free_categories };

  return ember_profile_keep (profile, &type, NULL);
}

EmberCategory
ember_categories_find (const EmberCategories *self, const EmberItem *item)
{
  const EmberProfile *profile = self->profile;
  guint32 operator_id = self->operators && item->slice ? self->operators[item->id] : EMBER_NONE;
  EmberCategory of_operator =
      operator_id == EMBER_NONE
          ? EMBER_CATEGORY_NONE
          : self->of_operators[profile->shortened[ember_profile_slice (profile, operator_id)->name]];

  if (ember_item_get_flags (item) & EMBER_FLAG_COMMUNICATION)
    return EMBER_CATEGORY_COMMUNICATION;
  if (of_operator < EMBER_CATEGORY_OTHER || !ember_kind_is_gpu_work (item->kind))
    return of_operator;
  return item->kind == EMBER_KIND_KERNEL ? self->of_kernels[item->name] : EMBER_CATEGORY_COPY;
}
