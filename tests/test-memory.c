/* One memory budget for the process: profiles share it, and what does not fit is refused with the limit's name. */
#include "base/ember-error.h"
#include "base/ember-parallel.h"
#include "base/ember-room.h"
#include "ember-test.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

enum
{
  MEBIBYTE = 1 << 20,
  N_COPIES = 12
};

static GString *
make_trace (guint n_events)
{
  GString *text = g_string_new ("[");

  for (guint i = 0; i < n_events; i++)
    g_string_append_printf (text, "{\"ph\":\"X\",\"name\":\"f%u\",\"ts\":%u,\"dur\":1},\n", i % 100, 2 * i + 1);
  return g_string_append (text, "{\"ph\":\"X\",\"name\":\"last\",\"ts\":1,\"dur\":1,\"tid\":2}]");
}

static guint64
measure_room (void)
{
  guint64 claim = 0, room;

  for (guint64 step = (guint64) 1 << 62; step > 0; step /= 2)
    ember_room_claim (&claim, claim + step, NULL);
  room = claim;
  ember_room_release (&claim);
  return room;
}

static void
assert_refused (const char *text, gsize length)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (ember_test_try_load (text, (gssize) length, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_LIMIT);
  ember_assert_contains (error->message, ember_room_describe_lack ());
}

/* As in a reload, where the old profile is on show until the new one is read. */
static void
test_profiles_share (void)
{
  g_autoptr (GString) trace = make_trace (10000);
  guint64 room = measure_room (), filler = 0;
  EmberProfile *old = ember_test_load (trace->str);

  g_assert_cmpuint (measure_room (), ==, room - old->claim);
  g_assert_true (ember_room_claim (&filler, room - old->claim * 7 / 4, NULL));
  assert_refused (trace->str, trace->len);
  ember_profile_unref (old);
  ember_profile_unref (ember_test_load (trace->str));
  ember_room_release (&filler);
  g_assert_cmpuint (measure_room (), ==, room);
}

static void
test_whole_file (void)
{
  g_autoptr (GString) text = g_string_new ("{\"renderMethodName\": \"x\", \"ops\": []}");
  guint64 room = measure_room (), filler = 0;

  g_string_append_printf (text, "%*s", 2 * MEBIBYTE, "");
  ember_profile_unref (ember_test_load (text->str));
  g_assert_true (ember_room_claim (&filler, room - MEBIBYTE, NULL));
  assert_refused (text->str, text->len);
  ember_room_release (&filler);
  g_assert_cmpuint (measure_room (), ==, room);
}

static void
claim_what_is_left (guint index, gpointer claims)
{
  guint64 *claim = (guint64 *) claims + index;

  while (ember_room_claim (claim, *claim + 1, NULL))
    continue;
}

static void
test_threads (void)
{
  guint64 filler = 0, claims[EMBER_MAX_THREADS] = { 0 }, sum = 0;

  g_assert_true (ember_room_claim (&filler, measure_room () - MEBIBYTE, NULL));
  ember_parallel_for (G_N_ELEMENTS (claims), claim_what_is_left, claims);
  for (guint i = 0; i < G_N_ELEMENTS (claims); i++)
    {
      sum += claims[i];
      ember_room_release (&claims[i]);
    }
  ember_room_release (&filler);
  g_assert_cmpuint (sum, ==, MEBIBYTE);
}

static void
test_cgroups (void)
{
  static const char *const files[][2] = {
    { "memory.max", "9000\n" },
    { "a/memory.max", "5000\n" },
    { "a/b/memory.max", "max\n" },
    { "a/c/memory.max", "3000\n" },
    { "memory/memory.limit_in_bytes", "8000\n" },
    { "memory/a/memory.limit_in_bytes", "4000\n" },
    { "memory/a/b:c/memory.limit_in_bytes", "9223372036854771712\n" },
  };
  static const struct
  {
    const char *membership;
    guint64 limit;
  } cases[] = {
    { "0::/\n", 9000 },
    { "0::/a/b\n", 5000 },
    { "0::/a/c\n", 3000 },
    { "5:cpu,cpuacct:/a/c\n4:memory:/a/b:c\n0::/\n", 4000 },
    { "4:memory:/docker/unseen\n", 8000 },
    { "5:cpu:/a\n", G_MAXUINT64 },
    { "", G_MAXUINT64 },
  };
  g_autofree char *root = ember_test_path ("cgroup");

  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *path = g_build_filename (root, files[i][0], NULL), *folder = g_path_get_dirname (path);

      g_mkdir_with_parents (folder, 0700);
      g_assert_true (g_file_set_contents (path, files[i][1], -1, NULL));
    }
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpuint (ember_room_read_cgroup_limit (cases[i].membership, root), ==, cases[i].limit);
}

static EmberRunResult
run_limited (const char *flag, guint mebibytes, const char *words, const char *path, guint n_copies)
{
  g_autofree char *cli = ember_test_cli_path ();
  g_autoptr (GString) script = g_string_new (NULL);
  EmberRunResult result = { 0 };
  int status = 0;

  g_string_printf (script, "ulimit %s %u && exec \"$0\" %s", flag, mebibytes * 1024, words);
  for (guint i = 0; i < n_copies; i++)
    g_string_append (script, " \"$1\"");
  g_assert_true (g_spawn_sync (NULL, (char *[]){ "/bin/sh", "-c", script->str, cli, (char *) path, NULL }, NULL, 0,
                               NULL, NULL, &result.out, &result.err, &status, NULL));
  g_assert_true (WIFEXITED (status));
  result.status = WEXITSTATUS (status);
  return result;
}

/* Returns: the least of the limits tried under which the command runs. Under each below that, it must be refused. */
static guint
find_least_limit (const char *flag, const char *words, const char *path, guint n_copies)
{
  for (guint mebibytes = 64; mebibytes < 1000; mebibytes += 16)
    {
      g_auto (EmberRunResult) result = run_limited (flag, mebibytes, words, path, n_copies);
      g_autofree char *limit = g_strdup_printf ("ulimit %s allows %u", flag, mebibytes);

      if (result.status != 2)
        {
          g_assert_cmpstr (result.err, ==, "");
          g_assert_cmpint (result.status, ==, 0);
          return mebibytes;
        }
      /* Only the budget names the file: no allocation failed. */
      ember_assert_contains (result.err, path);
      ember_assert_contains (result.err, limit);
      g_assert_cmpstr (result.out, ==, "");
    }
  g_assert_not_reached ();
}

static void
test_ulimit (gconstpointer flag)
{
  if (ember_test_skip_without_memory_limit ())
    return;

  g_autoptr (GString) trace = make_trace (200000);
  g_autofree char *path = ember_test_write ("trace.json", trace->str);
  guint for_one = find_least_limit (flag, "gate", path, 1);

  g_assert_cmpuint (find_least_limit (flag, "gate", path, N_COPIES), ==, for_one);

  g_auto (EmberRunResult) no_path = run_limited (flag, for_one, "explain", path, 1);
  g_assert_cmpint (no_path.status, ==, 2);
  ember_assert_contains (no_path.err, "what is already read needs");

  guint for_two = find_least_limit (flag, "compare", path, 2);
  g_auto (EmberRunResult) tight = run_limited (flag, for_two, "compare", path, 2);
  g_auto (EmberRunResult) roomy = run_limited (flag, for_two + 256, "compare", path, 2);

  g_assert_cmpuint (for_two, >, for_one);
  ember_assert_contains (tight.out, "The causes are left out");
  ember_assert_contains (roomy.out, "The time stays the same");
}

/* One event's text is held before anything is claimed for it. */
static void
test_failed_allocation (void)
{
  if (ember_test_skip_without_memory_limit ())
    return;

  g_autofree char *trace = g_strdup_printf ("[{\"ph\":\"X\",\"ts\":1,%*s\"dur\":1}]", 40 * MEBIBYTE, "");
  g_autofree char *path = ember_test_write ("trace.json", trace);
  g_auto (EmberRunResult) result = run_limited ("-d", 40, "summary", path, 1);

  g_assert_cmpint (result.status, ==, 2);
  ember_assert_contains (result.err, "ulimit -d allows 40");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/memory/profiles-share", test_profiles_share);
  g_test_add_func ("/memory/whole-file", test_whole_file);
  g_test_add_func ("/memory/threads", test_threads);
  g_test_add_func ("/memory/cgroups", test_cgroups);
  g_test_add_data_func ("/memory/ulimit/address-space", "-v", test_ulimit);
  g_test_add_data_func ("/memory/ulimit/data", "-d", test_ulimit);
  g_test_add_func ("/memory/ulimit/failed-allocation", test_failed_allocation);
  return g_test_run ();
}
