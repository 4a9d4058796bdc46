/* Nesting, links, clocks and the index, held to their definitions on random profiles. */
#include "base/ember-bisect.h"
#include "base/ember-parallel.h"
#include "ember-test-sketch.h"
#include "model/ember-index.h"

#include <math.h>

#define EPOCH (G_GINT64_CONSTANT (1790000000) * EMBER_SECOND)

static EmberTrack *
begin_thread (EmberBuilder *builder)
{
  ember_builder_begin_run (builder, "run", "test");
  return ember_builder_get_track (builder, ember_builder_get_process (builder, 1), EMBER_TRACK_THREAD, 1);
}

static EmberProfile *
make_random (EmberKind kind, int count, int span, int longest)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new ();
  EmberTrack *track = begin_thread (builder);

  for (int i = 0; i < count; i++)
    ember_builder_add_slice (builder, track, kind, 0, g_test_rand_int_range (0, span),
                             g_test_rand_int_range (0, longest) >> g_test_rand_int_range (0, 8));
  return ember_builder_finish (builder, ember_producers_classify);
}

static void
check_nesting (const EmberTrack *track)
{
  g_autofree gint64 *row_ends = g_new0 (gint64, track->n_rows), *in_children = g_new0 (gint64, track->n_slices);

  for (guint i = 0; i < track->n_slices; i++)
    {
      const EmberSlice *slice = &track->slices[i];

      g_assert_cmpint (slice->start, >=, track->slices[MAX (i, 1) - 1].start);
      g_assert_cmpuint (slice->row, <, track->n_rows);
      g_assert_cmpint (slice->start, >=, row_ends[slice->row]);
      row_ends[slice->row] = ember_slice_end (slice);
      if (slice->parent == EMBER_NONE)
        continue;
      g_assert_false (ember_kind_is_gpu_work (slice->kind));
      g_assert_cmpuint (slice->parent, <, i);
      g_assert_cmpuint (slice->row, ==, track->slices[slice->parent].row + 1);
      g_assert_cmpint (ember_slice_end (slice), <=, ember_slice_end (&track->slices[slice->parent]));
      in_children[slice->parent] += slice->duration;
    }
  for (guint i = 0; i < track->n_slices; i++)
    {
      g_assert_cmpint (track->slices[i].self, ==, track->slices[i].duration - in_children[i]);
      g_assert_cmpint (track->slices[i].self, >=, 0);
    }
}

static void
test_random_nesting (void)
{
  for (int round = 0; round < 40; round++)
    {
      g_autoptr (EmberProfile) profile =
          make_random (round % 4 ? EMBER_KIND_OP : EMBER_KIND_KERNEL, 600, 20 << round % 10, 2000);

      g_assert_cmpuint (profile->n_slices, ==, 600);
      check_nesting (profile->tracks[0]);
    }
}

/* Work that never nests needs as many lanes as ever run at once. */
static void
test_fewest_lanes (void)
{
  g_autoptr (EmberProfile) profile = make_random (EMBER_KIND_KERNEL, 2000, 5000, 2000);
  const EmberTrack *track = profile->tracks[0];
  guint most = 0;

  for (guint i = 0; i < track->n_slices; i++)
    {
      guint running = 1;

      for (guint earlier = 0; earlier < i; earlier++)
        running += ember_slice_end (&track->slices[earlier]) > track->slices[i].start;
      most = MAX (most, running);
    }
  g_assert_cmpuint (track->n_rows, ==, most);
}

static void
test_stairs (gconstpointer nests)
{
  const int count = 10000;
  g_autoptr (EmberBuilder) builder = ember_builder_new ();
  EmberTrack *track = begin_thread (builder);

  for (gint64 i = count - 1; i >= 0; i--)
    ember_builder_add_slice (builder, track, EMBER_KIND_OP, 0, i, nests ? 2 * (count - i) : count);

  g_autoptr (EmberProfile) profile = ember_builder_finish (builder, ember_producers_classify);
  check_nesting (track);
  g_assert_cmpuint (track->n_rows, ==, count);
  g_assert_cmpuint (track->slices[count - 1].parent, ==, nests ? (guint32) count - 2 : EMBER_NONE);
  g_assert_cmpuint (profile->n_notes, ==, nests ? 0 : 1);
}

static void
test_busy_time_is_the_union (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new ();
  gboolean is_busy[2100] = { TRUE };
  gint64 expected = 0, times[G_N_ELEMENTS (is_busy)], lengths[G_N_ELEMENTS (is_busy)];

  begin_thread (builder);
  for (int i = 0; i < 200; i++)
    {
      EmberTrack *stream =
          ember_builder_get_track (builder, ember_builder_get_device (builder, 0), EMBER_TRACK_STREAM, i % 5);
      int start = i ? g_test_rand_int_range (0, 2000) : 0, duration = g_test_rand_int_range (1, 20);

      ember_builder_add_slice (builder, stream, EMBER_KIND_KERNEL, 0, start, duration);
      while (duration-- > 0)
        is_busy[start + duration] = TRUE;
    }

  g_autoptr (EmberProfile) profile = ember_builder_finish (builder, ember_producers_classify);
  const GArray *busy = profile->groups[0]->busy;
  for (guint i = 0; i < G_N_ELEMENTS (times); i++)
    times[i] = i;
  ember_spans_lengths_before (busy, times, G_N_ELEMENTS (times), lengths);
  for (guint i = 0; i < G_N_ELEMENTS (times); expected += is_busy[i++])
    g_assert_cmpint (lengths[i], ==, expected);
  g_assert_cmpint (ember_spans_length (busy), ==, expected);
  g_assert_cmpint (ember_spans_length_within (busy, (EmberRange){ -50, G_MAXINT64 }), ==, expected);
}

/* Each launch owns two kernels, as a graph's does, and both runs use the same correlation ids. */
static void
test_links (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new ();

  for (int run = 0; run < 2; run++)
    {
      EmberTrack *thread = begin_thread (builder);
      EmberTrack *stream =
          ember_builder_get_track (builder, ember_builder_get_device (builder, 0), EMBER_TRACK_STREAM, 7);

      for (guint32 i = 0; i < 3000; i++)
        ember_builder_add_slice (builder, i % 3 ? stream : thread, i % 3 ? EMBER_KIND_KERNEL : EMBER_KIND_API, 0, i, 1)
            ->correlation = i / 3 * 4096;
    }

  g_autoptr (EmberProfile) profile = ember_builder_finish (builder, ember_producers_classify);
  for (guint32 id = 0; id < profile->n_slices; id++)
    {
      const EmberSlice *slice = ember_profile_slice (profile, id);

      g_assert_cmpint (ember_profile_slice (profile, slice->link)->start, ==,
                       slice->start / 3 * 3 + (slice->kind == EMBER_KIND_API));
      g_assert_true (ember_profile_track_of (profile, slice->link)->group->run
                     == ember_profile_track_of (profile, id)->group->run);
    }
}

static void
test_details_are_shared_only_if_equal (void)
{
  enum
  {
    N_SHAPES = 20000
  };
  g_autoptr (EmberBuilder) builder = ember_builder_new ();

  for (guint i = 0; i < N_SHAPES; i++)
    {
      EmberDetail detail = EMBER_DETAIL_INIT;

      detail.bytes = i / 2;
      detail.target = (guint8) (i % 2);

      guint32 index = ember_builder_add_detail (builder, &detail);
      g_assert_cmpuint (ember_builder_add_detail (builder, &detail), ==, index);
      g_assert_cmpint (ember_builder_get_detail (builder, index).bytes, ==, i / 2);
      g_assert_cmpuint (ember_builder_get_detail (builder, index).target, ==, i % 2);
    }
}

static void
test_clocks (void)
{
  static const struct
  {
    gint64 epochs[2], starts[2], second_start;
    guint n_notes;
  } cases[] = {
    { { EMBER_ABSENT, EMBER_ABSENT }, { EPOCH, EPOCH + 40 }, 40, 0 },
    { { EPOCH, EPOCH + 25 }, { 10, 5 }, 20, 0 },
    { { EPOCH, EMBER_ABSENT }, { 10, EPOCH + 15 }, 5, 0 },
    { { EMBER_ABSENT, EMBER_ABSENT }, { EPOCH, EPOCH + 5000 }, 0, 1 },
    { { EMBER_ABSENT, EMBER_ABSENT }, { 10, 50 }, 0, 1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (EmberBuilder) builder = ember_builder_new ();

      for (int run = 0; run < 2; run++)
        {
          ember_builder_add_slice (builder, begin_thread (builder), EMBER_KIND_OP, 0, cases[i].starts[run], 100);
          ember_builder_get_run (builder)->epoch = cases[i].epochs[run];
        }

      g_autoptr (EmberProfile) profile = ember_builder_finish (builder, ember_producers_classify);
      g_assert_cmpint (profile->tracks[0]->slices[0].start, ==, 0);
      g_assert_cmpint (profile->tracks[1]->slices[0].start, ==, cases[i].second_start);
      g_assert_cmpint (profile->span, ==, cases[i].second_start + 100);
      g_assert_cmpuint (profile->n_notes, ==, cases[i].n_notes);
    }
}

/* Every slice in view lies in a block, a long one in its own, and there are about as many blocks as buckets. */
static void
check_blocks (const EmberTrack *track, guint row, EmberRange range, guint shift)
{
  g_autoptr (GArray) array = g_array_new (FALSE, FALSE, sizeof (EmberBlock));
  guint at = 0;

  ember_track_get_blocks (track, row, range, shift, array);
  g_assert_cmpint (array->len, <=, 2 * (((range.end - range.start) >> shift) + 3));
  for (guint i = 0; i < track->n_slices; i++)
    {
      const EmberSlice *slice = &track->slices[i];
      if (slice->row != row || ember_slice_end (slice) <= range.start || slice->start > range.end)
        continue;

      const EmberBlock *blocks = (const EmberBlock *) array->data;
      while (at < array->len && blocks[at].end < ember_slice_end (slice))
        at++;
      g_assert_cmpuint (at, <, array->len);
      g_assert_cmpint (blocks[at].start, <=, slice->start);
      g_assert_cmpuint (track->slices[blocks[at].longest].row, ==, row);
      if (slice->duration >> shift > 0)
        {
          g_assert_cmpuint (blocks[at].count, ==, 1);
          g_assert_cmpuint (blocks[at].longest, ==, i);
        }
    }
}

static void
test_block_goes_by_its_longest (void)
{
  g_autoptr (EmberProfile) profile = ember_test_sketch ("op 0 2 first|api 3 9 longest|op 20 4 last");
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (EmberBlock));

  ember_track_get_blocks (profile->tracks[0], 0, (EmberRange){ 0, 100 }, 6, blocks);
  g_assert_cmpuint (blocks->len, ==, 1);

  const EmberBlock *block = &g_array_index (blocks, EmberBlock, 0);
  g_assert_true (block->start == 0 && block->end == 24 && block->count == 3 && block->busy == 15);
  g_assert_true (block->longest == 1 && block->kind == EMBER_KIND_API);
  g_assert_cmpstr (ember_profile_name (profile, block->name), ==, "longest");
}

static void
check_nearest (const EmberTrack *track, guint row, gint64 time, gint64 slack)
{
  guint32 found = ember_track_find_near (track, row, time, slack);
  gint64 least = G_MAXINT64, distance_found = G_MAXINT64;

  for (guint i = 0; i < track->n_slices; i++)
    {
      gint64 distance = MAX (0, MAX (track->slices[i].start - time, time - ember_slice_end (&track->slices[i])));

      if (track->slices[i].row == row && distance <= slack)
        least = MIN (least, distance);
      if (i == found)
        distance_found = distance;
    }
  g_assert_cmpint (distance_found, ==, least);
}

static void
test_index (void)
{
  const int span = 1 << 22;
  g_autoptr (EmberProfile) profile = make_random (EMBER_KIND_OP, 20000, span, 1500);
  const EmberTrack *track = profile->tracks[0];

  for (int round = 0; round < 300; round++)
    {
      guint row = (guint) g_test_rand_int_range (0, 3), shift = (guint) g_test_rand_int_range (0, 22);
      gint64 start = g_test_rand_int_range (-1000, span);

      check_blocks (track, row, (EmberRange){ start, start + (G_GINT64_CONSTANT (200) << shift) }, shift);
      check_nearest (track, row, start, 1 << shift / 2);
    }
}

static void
test_counter_extremes (void)
{
  const int count = 5000;
  g_autoptr (EmberBuilder) builder = ember_builder_new ();
  EmberTrack *counter = ember_builder_get_track (builder, begin_thread (builder)->group, EMBER_TRACK_COUNTER, 0);

  for (int i = count; i > 0; i--)
    ember_builder_add_point (builder, counter, i, g_test_rand_double_range (-1, 1));

  g_autoptr (EmberProfile) profile = ember_builder_finish (builder, ember_producers_classify);
  for (int round = 0; round < 500; round++)
    {
      int first = g_test_rand_int_range (0, count), end = g_test_rand_int_range (first, count) + 1;
      EmberExtremes expected = { INFINITY, -INFINITY },
                    found = ember_track_get_extremes (counter, (guint) first, (guint) end);

      for (int i = first; i < end; i++)
        {
          expected.min = MIN (expected.min, g_array_index (counter->points, EmberPoint, i).value);
          expected.max = MAX (expected.max, g_array_index (counter->points, EmberPoint, i).value);
        }
      g_assert_cmpfloat (found.min, ==, expected.min);
      g_assert_cmpfloat (found.max, ==, expected.max);
      g_assert_cmpuint (ember_points_first_after (counter->points, first), ==, first + 1);
    }
}

typedef struct
{
  guint n_used, n_wanted;
} Usage;

static gpointer
make_index (guint index, gpointer data)
{
  g_usleep (index % 3 == 0 ? 200 : 0);
  return g_memdup2 (&index, sizeof index);
}

static gboolean
use_index (gpointer made, gpointer data)
{
  g_autofree guint *index = made;
  Usage *usage = data;

  g_assert_cmpuint (*index, >=, usage->n_used);
  g_assert_true (*index == usage->n_used || usage->n_used >= usage->n_wanted);
  return ++usage->n_used < usage->n_wanted;
}

static void
test_parallel_in_order (void)
{
  Usage all = { 0, G_MAXUINT }, few = { 0, 10 };

  ember_parallel_in_order (300, make_index, use_index, &all);
  g_assert_cmpuint (all.n_used, ==, 300);
  ember_parallel_in_order (300, make_index, use_index, &few);
  g_assert_cmpuint (few.n_used, >=, few.n_wanted);
  g_assert_cmpuint (few.n_used, <, few.n_wanted + EMBER_MAX_THREADS);
}

static gboolean
is_below (const void *bounds, guint index, gint64 key)
{
  g_assert_cmpuint (index, >=, ((const guint *) bounds)[0]);
  g_assert_cmpuint (index, <, ((const guint *) bounds)[1]);
  return index < key;
}

static void
test_any_guess_finds_the_same (void)
{
  for (guint low = 0; low < 3; low++)
    for (guint high = low; high < 40; high++)
      for (guint answer = low; answer <= high; answer++)
        for (guint guess = G_MAXUINT; guess != high + 2; guess++)
          g_assert_cmpuint (ember_bisect_near ((guint[]){ low, high }, low, high, is_below, answer, guess), ==, answer);
}

static void
ask_for_index (guint job, gpointer data)
{
  gconstpointer *slots = data;

  slots[job + 1] = ember_track_get_index (slots[0]);
}

static void
test_threads_share_one_index (void)
{
  g_autoptr (EmberProfile) profile = make_random (EMBER_KIND_OP, 20000, 1 << 22, 1500);
  gconstpointer slots[1 + EMBER_MAX_THREADS] = { profile->tracks[0] };

  g_assert_null (profile->tracks[0]->index);
  ember_parallel_for (EMBER_MAX_THREADS, ask_for_index, slots);
  for (guint job = 0; job < EMBER_MAX_THREADS; job++)
    g_assert_true (slots[job + 1] && slots[job + 1] == profile->tracks[0]->index);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/model/nesting/random", test_random_nesting);
  g_test_add_data_func ("/model/nesting/ten-thousand-deep", "nests", test_stairs);
  g_test_add_data_func ("/model/nesting/ten-thousand-lanes", NULL, test_stairs);
  g_test_add_func ("/model/nesting/fewest-lanes", test_fewest_lanes);
  g_test_add_func ("/model/busy-time", test_busy_time_is_the_union);
  g_test_add_func ("/model/links", test_links);
  g_test_add_func ("/model/details", test_details_are_shared_only_if_equal);
  g_test_add_func ("/model/clocks", test_clocks);
  g_test_add_func ("/model/index/slices", test_index);
  g_test_add_func ("/model/index/merged-block", test_block_goes_by_its_longest);
  g_test_add_func ("/model/index/counters", test_counter_extremes);
  g_test_add_func ("/model/index/made-once-on-first-use", test_threads_share_one_index);
  g_test_add_func ("/model/bisect/near", test_any_guess_finds_the_same);
  g_test_add_func ("/model/parallel/in-order", test_parallel_in_order);
  return g_test_run ();
}
