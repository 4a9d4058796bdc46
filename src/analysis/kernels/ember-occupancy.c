#include "analysis/kernels/ember-occupancy.h"

#include <glib/gi18n.h>

enum
{
  REGISTER_GRAIN = 256, /* of a warp */
  FEWEST_REGISTERS = 16,
  MOST_THREADS = 1024,        /* of a block */
  DRIVER_SHARED_MEMORY = 1024 /* of each block, from compute capability 8.0 */
};

static guint64
round_up (guint64 number, guint64 grain)
{
  return (number + grain - 1) / grain * grain;
}

static guint32
get_shared_memory_grain (const EmberCapacity *capacity)
{
  return capacity->major >= 8 ? 128 : 256;
}

static guint32
get_driver_shared_memory (const EmberCapacity *capacity)
{
  return capacity->major >= 8 ? DRIVER_SHARED_MEMORY : 0;
}

/* The registers are divided among the schedulers, and those of a warp all lie with one. */
static guint32
limit_by_registers (const EmberCapacity *capacity, guint32 registers, guint32 block_warps)
{
  guint32 schedulers = capacity->major == 6 && capacity->minor == 0 ? 2 : 4;
  guint64 of_warp = round_up ((guint64) registers * capacity->warp_size, REGISTER_GRAIN);

  return of_warp ? (guint32) (capacity->registers / schedulers / of_warp * schedulers / block_warps) : EMBER_NONE;
}

static guint32
limit_by_shared_memory (const EmberCapacity *capacity, guint32 bytes)
{
  guint64 of_block =
      round_up ((guint64) bytes + get_driver_shared_memory (capacity), get_shared_memory_grain (capacity));

  return of_block ? (guint32) (capacity->shared_memory / of_block) : EMBER_NONE;
}

static EmberOccupancy
make_unknown (EmberOccupancyState state)
{
  return (EmberOccupancy){ state, .share = NAN, .grid_share = NAN };
}

EmberOccupancy
ember_occupancy_compute (const EmberCapacity *capacity, EmberBlockNeeds needs)
{
  guint32 block_warps = (guint32) (round_up (MAX (needs.threads, 1), capacity->warp_size) / capacity->warp_size);
  guint32 most_warps = capacity->threads / capacity->warp_size;
  EmberOccupancy self = { EMBER_OCCUPANCY_KNOWN,
                          *capacity,
                          needs,
                          { most_warps / block_warps, capacity->blocks,
                            limit_by_registers (capacity, needs.registers, block_warps),
                            limit_by_shared_memory (capacity, needs.shared_memory) } };

  for (EmberLimit limit = 0; limit < EMBER_N_LIMITS; limit++)
    if (self.limits[limit] < self.limits[self.limiter])
      self.limiter = limit;
  self.blocks = self.limits[self.limiter];
  self.warps = self.blocks * block_warps;
  self.share = self.grid_share = (double) self.warps / most_warps;
  return self.blocks > 0 ? self : make_unknown (EMBER_OCCUPANCY_CANNOT_FIT);
}

EmberOccupancy
ember_occupancy_of_launch (const EmberProfile *profile, const EmberGroup *device, const EmberDetail *launch)
{
  EmberCapacity capacity;
  EmberOccupancyState state = ember_capacity_find (profile, device, &capacity);
  double threads = ember_triple_count (launch->block), grid = ember_triple_count (launch->grid);
  gint64 shared_memory = ember_detail_get_shared_memory (launch);

  if (state != EMBER_OCCUPANCY_OTHER_VENDOR
      && (threads == 0 || launch->registers == EMBER_NONE || shared_memory == EMBER_ABSENT))
    state = EMBER_OCCUPANCY_LACKS_LAUNCH;
  if (state != EMBER_OCCUPANCY_KNOWN)
    return make_unknown (state);

  EmberOccupancy self =
      ember_occupancy_compute (&capacity, (EmberBlockNeeds){ (guint32) MIN (threads, G_MAXINT32), launch->registers,
                                                             (guint32) MIN (shared_memory, G_MAXINT32) });
  if (self.state == EMBER_OCCUPANCY_KNOWN && grid > 0 && device->multiprocessors > 0)
    self.grid_share *= MIN (1, grid / (double) device->multiprocessors / self.blocks);
  return self;
}

/* Of the sizes that do best, takes the nearest. */
static EmberOccupancy
lift_by_block_size (const EmberOccupancy *self)
{
  EmberOccupancy best = *self;
  EmberBlockNeeds needs = self->needs;

  for (needs.threads = self->capacity.warp_size; needs.threads <= MOST_THREADS;
       needs.threads += self->capacity.warp_size)
    {
      const EmberOccupancy other = ember_occupancy_compute (&self->capacity, needs);
      gint64 step = (gint64) needs.threads - self->needs.threads,
             best_step = (gint64) best.needs.threads - self->needs.threads;

      if (other.share > best.share || (other.share == best.share && ABS (step) < ABS (best_step)))
        best = other;
    }
  return best;
}

/* Makes room for one more block. */
static EmberOccupancy
lift_by_resources (const EmberOccupancy *self)
{
  const EmberCapacity *capacity = &self->capacity;
  guint32 wanted = self->blocks + 1, grain = get_shared_memory_grain (capacity);
  guint32 room = capacity->shared_memory / wanted / grain * grain;
  EmberBlockNeeds needs = self->needs;

  if (self->limits[EMBER_LIMIT_SHARED_MEMORY] < wanted)
    needs.shared_memory = room - MIN (room, get_driver_shared_memory (capacity));
  while (needs.registers > FEWEST_REGISTERS
         && limit_by_registers (capacity, needs.registers, self->warps / self->blocks) < wanted)
    needs.registers--;

  const EmberOccupancy lifted = ember_occupancy_compute (capacity, needs);
  return lifted.share > self->share ? lifted : *self;
}

EmberOccupancy
ember_occupancy_lift (const EmberOccupancy *self)
{
  if (self->state != EMBER_OCCUPANCY_KNOWN)
    return *self;
  return self->limiter <= EMBER_LIMIT_BLOCKS ? lift_by_block_size (self) : lift_by_resources (self);
}

const char *
ember_limit_get_id (EmberLimit limit)
{
  static const char *const ids[] = { N_ ("warps"), N_ ("blocks"), N_ ("registers"), N_ ("shared memory") };

  return ids[limit];
}

const char *
ember_limit_get_title (EmberLimit limit)
{
  static const char *const titles[] = { N_ ("Warps"), N_ ("Blocks"), N_ ("Registers"), N_ ("Shared memory") };

  return titles[limit];
}
