/* Theoretical occupancy. Each row is worked out in its comment. */
#include "analysis/kernels/ember-occupancy.h"
#include "ember-test.h"

typedef struct
{
  const char *name;
  guint32 major, minor;
  EmberBlockNeeds needs;
  EmberLimit limiter;
  guint32 blocks;
  double share;
  EmberBlockNeeds lifted;
  double lifted_share;
} Case;

static const Case cases[] = {
  /* 48 warps hold one block of 32, or two of 24. */
  { "/occupancy/warps", 8, 6, { 1024, 16, 0 }, EMBER_LIMIT_WARPS, 1, 32.0 / 48, { 768, 16, 0 }, 1 },
  /* 33 threads take two warps, and 32 such blocks all 64. */
  { "/occupancy/part-of-a-warp", 8, 0, { 33, 16, 0 }, EMBER_LIMIT_WARPS, 32, 1, { 33, 16, 0 }, 1 },
  /* Blocks of one warp: 16 of 32 warps, 24 of 48, and 32 of 64. */
  { "/occupancy/blocks-turing", 7, 5, { 32, 16, 0 }, EMBER_LIMIT_BLOCKS, 16, 0.5, { 64, 16, 0 }, 1 },
  { "/occupancy/blocks-ada", 8, 9, { 32, 16, 0 }, EMBER_LIMIT_BLOCKS, 24, 0.5, { 64, 16, 0 }, 1 },
  { "/occupancy/blocks-hopper", 9, 0, { 32, 16, 0 }, EMBER_LIMIT_BLOCKS, 32, 0.5, { 64, 16, 0 }, 1 },
  /* 33 × 32 = 1056 registers round up to 1280. A quarter, 16384, holds 12 such warps; 48 warps are 6 blocks. */
  { "/occupancy/registers-round-up", 8, 0, { 256, 33, 0 }, EMBER_LIMIT_REGISTERS, 6, 0.75, { 256, 32, 0 }, 1 },
  /* A warp takes 6400. A quarter holds 2, so 8 warps are 2 blocks of 3. At 168 × 32 = 5376 it holds 3. */
  { "/occupancy/registers-by-quarter",
    7,
    0,
    { 96, 200, 0 },
    EMBER_LIMIT_REGISTERS,
    2,
    6.0 / 64,
    { 96, 168, 0 },
    12.0 / 64 },
  /* A half, 32768, holds 5, so 10 warps are 3 blocks. */
  { "/occupancy/registers-by-half",
    6,
    0,
    { 96, 200, 0 },
    EMBER_LIMIT_REGISTERS,
    3,
    9.0 / 64,
    { 96, 168, 0 },
    12.0 / 64 },
  /* 19500 rounds up to 77 × 256 = 19712, and 98304 holds 4 of those. It holds 5 of 76 × 256. */
  { "/occupancy/shared-rounds-up",
    7,
    0,
    { 128, 32, 19500 },
    EMBER_LIMIT_SHARED_MEMORY,
    4,
    0.25,
    { 128, 32, 19456 },
    20.0 / 64 },
  /* 41984 is a quarter of 167936, but the driver takes 1024 more for each block. */
  { "/occupancy/shared-of-the-driver",
    8,
    0,
    { 128, 32, 41984 },
    EMBER_LIMIT_SHARED_MEMORY,
    3,
    12.0 / 64,
    { 128, 32, 40960 },
    0.25 },
  /* Beyond 48 KiB. Both allow one block of 12 warps. Two need 6 warps of 2560 a quarter, and 233472 / 2 − 1024. */
  { "/occupancy/opted-in",
    9,
    0,
    { 384, 168, 200000 },
    EMBER_LIMIT_REGISTERS,
    1,
    12.0 / 64,
    { 384, 80, 115712 },
    24.0 / 64 },
};

static void
test_case (gconstpointer data)
{
  const Case *row = data;
  EmberCapacity capacity = { row->major, row->minor };

  g_assert_true (ember_capacity_complete (&capacity));

  const EmberOccupancy occupancy = ember_occupancy_compute (&capacity, row->needs),
                       lifted = ember_occupancy_lift (&occupancy);
  g_assert_cmpint (occupancy.limiter, ==, row->limiter);
  g_assert_cmpuint (occupancy.blocks, ==, row->blocks);
  g_assert_cmpfloat (occupancy.share, ==, row->share);
  g_assert_cmpmem (&lifted.needs, sizeof lifted.needs, &row->lifted, sizeof row->lifted);
  g_assert_cmpfloat (lifted.share, ==, row->lifted_share);
}

static void
test_unknown (void)
{
  EmberCapacity fermi = { 2, 0, 32, 1536, 8, 32768, 49152 }, unheard_of = { 99, 0 }, volta = { 7, 0 };

  g_assert_false (ember_capacity_complete (&fermi));
  g_assert_false (ember_capacity_complete (&unheard_of));
  g_assert_true (ember_capacity_complete (&volta));
  g_assert_cmpint (ember_occupancy_compute (&volta, (EmberBlockNeeds){ 1024, 255, 0 }).state, ==,
                   EMBER_OCCUPANCY_CANNOT_FIT);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_case);
  g_test_add_func ("/occupancy/unknown", test_unknown);
  return g_test_run ();
}
