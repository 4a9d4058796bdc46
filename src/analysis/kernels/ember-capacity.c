/* What a multiprocessor of each NVIDIA architecture holds, for files that do not say it all. */
#include "analysis/kernels/ember-occupancy.h"

#define KIB 1024

/* Each is a compute capability, and patterns for the names of models that have it. Logs cut a name to 15 characters. */
static const struct
{
  EmberCapacity capacity;
  const char *models;
} architectures[] = {
  { { 3, 0, 32, 2048, 16, 64 * KIB, 48 * KIB }, "Tesla K10*|GRID K*" },
  { { 3, 2, 32, 2048, 16, 64 * KIB, 48 * KIB }, "GK20A*" },
  { { 3, 5, 32, 2048, 16, 64 * KIB, 48 * KIB }, "Tesla K20*|Tesla K40*" },
  { { 3, 7, 32, 2048, 16, 128 * KIB, 112 * KIB }, "Tesla K80*" },
  { { 5, 0, 32, 2048, 32, 64 * KIB, 64 * KIB }, "Tesla M10*" },
  { { 5, 2, 32, 2048, 32, 64 * KIB, 96 * KIB }, "Tesla M4*|Tesla M6*|*GTX 970*|*GTX 980*" },
  { { 5, 3, 32, 2048, 32, 64 * KIB, 64 * KIB }, "*Tegra X1*" },
  { { 6, 0, 32, 2048, 32, 64 * KIB, 64 * KIB }, "Tesla P100*|Quadro GP100*" },
  { { 6, 1, 32, 2048, 32, 64 * KIB, 96 * KIB }, "Tesla P4*|*GTX 10?*|*TITAN Xp*|Quadro P*" },
  { { 6, 2, 32, 2048, 32, 64 * KIB, 64 * KIB }, "*Tegra X2*" },
  { { 7, 0, 32, 2048, 32, 64 * KIB, 96 * KIB }, "*V100*|*TITAN V*" },
  { { 7, 2, 32, 2048, 32, 64 * KIB, 96 * KIB }, "Xavier*" },
  { { 7, 5, 32, 1024, 16, 64 * KIB, 64 * KIB },
    "Tesla T4*|*GTX 16?*|*GeForce RTX 206*|*GeForce RTX 207*|*GeForce RTX 208*|*TITAN RTX*|Quadro RTX*" },
  { { 8, 0, 32, 2048, 32, 64 * KIB, 164 * KIB }, "NVIDIA A100*|A100*|NVIDIA A800*|NVIDIA A30" },
  { { 8, 6, 32, 1536, 16, 64 * KIB, 100 * KIB }, "*GeForce RTX 30*|NVIDIA A10|NVIDIA A10G|NVIDIA A40|NVIDIA RTX A*" },
  { { 8, 7, 32, 1536, 16, 64 * KIB, 164 * KIB }, "Orin*" },
  { { 8, 9, 32, 1536, 24, 64 * KIB, 100 * KIB }, "*GeForce RTX 40*|NVIDIA L4*" },
  { { 9, 0, 32, 2048, 32, 64 * KIB, 228 * KIB }, "NVIDIA H100*|NVIDIA H20*|NVIDIA H800*|NVIDIA GH200*" },
  { { 10, 0, 32, 2048, 32, 64 * KIB, 228 * KIB }, "NVIDIA B200*|NVIDIA GB200*" },
  { { 10, 3, 32, 2048, 32, 64 * KIB, 228 * KIB }, "NVIDIA B300*|NVIDIA GB300*" },
  { { 12, 0, 32, 1536, 24, 64 * KIB, 100 * KIB }, "*GeForce RTX 50*" },
  { { 12, 1, 32, 1536, 24, 64 * KIB, 100 * KIB }, "NVIDIA GB10" },
};

static gboolean
matches_any (const char *patterns, const char *name)
{
  g_auto (GStrv) each = g_strsplit (patterns, "|", -1);

  for (char **pattern = each; *pattern; pattern++)
    if (g_pattern_match_simple (*pattern, name))
      return TRUE;
  return FALSE;
}

static void
fill_in (guint32 *limit, guint32 usual)
{
  *limit = *limit ? *limit : usual;
}

gboolean
ember_capacity_complete (EmberCapacity *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (architectures); i++)
    {
      const EmberCapacity *usual = &architectures[i].capacity;
      if (usual->major != self->major || usual->minor != self->minor)
        continue;

      fill_in (&self->warp_size, usual->warp_size);
      fill_in (&self->threads, usual->threads);
      fill_in (&self->blocks, usual->blocks);
      fill_in (&self->registers, usual->registers);
      fill_in (&self->shared_memory, usual->shared_memory);
    }
  /* Before 3.0, registers were handed out by other rules. */
  return self->major >= 3 && self->warp_size && self->threads >= self->warp_size && self->blocks && self->registers
         && self->shared_memory;
}

EmberOccupancyState
ember_capacity_find (const EmberProfile *profile, const EmberGroup *device, EmberCapacity *capacity)
{
  const char *model = device ? ember_profile_string (profile, device->name) : "";

  *capacity = device ? device->capacity : (EmberCapacity){ 0 };
  /* ROCm fills in the compute capability with numbers of its own. */
  if (capacity->warp_size > architectures->capacity.warp_size || strstr (model, "AMD") || strstr (model, "Radeon"))
    return EMBER_OCCUPANCY_OTHER_VENDOR;
  for (guint i = 0; *model && capacity->major == 0 && i < G_N_ELEMENTS (architectures); i++)
    if (matches_any (architectures[i].models, model))
      *capacity = architectures[i].capacity;
  return ember_capacity_complete (capacity) ? EMBER_OCCUPANCY_KNOWN : EMBER_OCCUPANCY_LACKS_DEVICE;
}
