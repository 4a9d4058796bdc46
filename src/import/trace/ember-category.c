/* What the category of an event says about it. */
#include "import/trace/ember-batch.h"

/* Kineto's, of every year, in lower case. */
static const struct
{
  const char *name;
  EmberKind kind;
  EmberTrackRole role;
} known_categories[] = {
  { "cpu_op", EMBER_KIND_OP },
  { "operator", EMBER_KIND_OP },
  { "python_function", EMBER_KIND_OP },
  { "user_annotation", EMBER_KIND_RANGE },
  { "cuda_runtime", EMBER_KIND_API },
  { "cuda_driver", EMBER_KIND_API },
  { "runtime", EMBER_KIND_API },
  { "mtia_runtime", EMBER_KIND_API },
  { "xpu_runtime", EMBER_KIND_API },
  { "xpu_driver", EMBER_KIND_API },
  { "privateuse1_runtime", EMBER_KIND_API },
  { "privateuse1_driver", EMBER_KIND_API },
  { "kernel", EMBER_KIND_KERNEL },
  { "mtia_ccp_events", EMBER_KIND_KERNEL },
  { "gpu_memcpy", EMBER_KIND_MEMCPY },
  { "memcpy", EMBER_KIND_MEMCPY },
  { "gpu_memset", EMBER_KIND_MEMSET },
  { "memset", EMBER_KIND_MEMSET },
  { "gpu_user_annotation", EMBER_KIND_RANGE, EMBER_TRACK_ANNOTATIONS },
  { "cuda_sync", EMBER_KIND_WAIT, EMBER_TRACK_WAITS },
  { "trace", EMBER_KIND_OVERVIEW },
};

EmberCategory
ember_category_classify (const char *name)
{
  EmberCategory category = { .kind = EMBER_KIND_OP,
                             .is_launch = g_str_equal (name, "ac2g") || g_str_equal (name, "async")
                                          || g_str_equal (name, "async_cpu_to_gpu"),
                             .is_accelerator = g_str_equal (name, "mtia_ccp_events"),
                             .may_hold_copies = g_str_equal (name, "Kernel") || g_str_equal (name, "mtia_ccp_events") };

  for (guint i = 0; i < G_N_ELEMENTS (known_categories); i++)
    if (g_ascii_strcasecmp (name, known_categories[i].name) == 0)
      {
        category.kind = known_categories[i].kind;
        category.role = known_categories[i].role;
        category.is_known = TRUE;
      }
  if (g_str_has_prefix (name, "ember.") && ember_kind_from_name (name + strlen ("ember.")) != EMBER_N_KINDS)
    {
      category.kind = ember_kind_from_name (name + strlen ("ember."));
      category.role = category.kind == EMBER_KIND_PAGING ? EMBER_TRACK_PAGING : EMBER_TRACK_THREAD;
      category.is_known = category.is_our_own = TRUE;
    }
  return category;
}

/* MTIA lists its DMA requests among its kernels, and ONNX Runtime its copies, as in "MemcpyHostToDevice". */
gboolean
ember_category_names_copy (EmberCategory category, const char *name)
{
  if (category.is_accelerator)
    return strstr (name, "dma") != NULL;
  return g_str_has_prefix (name, "MemcpyHost") || g_str_has_prefix (name, "MemcpyDevice");
}
