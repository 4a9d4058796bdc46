#include "base/ember-room.h"

#include "base/ember-error.h"
#include "base/ember-parallel.h"
#include "base/ember-units.h"

#include <glib/gi18n.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#define STACK_SIZE ((gsize) 8 << 20)

/* The fields of /proc/self/statm. */
enum
{
  MAPPED = 0,
  RESIDENT = 1,
  DATA = 5
};

typedef struct
{
  const char *refusal; /* untranslated; it takes the size */
  guint64 size;
  guint64 taken; /* by the program itself */
} Limit;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static guint64 budget;
static char *lack;
static _Atomic guint64 claimed;

/* A container sees its own cgroup as the root, so a folder that is missing is passed over. */
static guint64
read_least_upwards (const char *mount, const char *path, const char *name)
{
  g_autofree char *folder = g_strconcat ("/", path, NULL);
  guint64 least = G_MAXUINT64;

  for (char *end = folder + strlen (folder); end; end = strrchr (folder, '/'))
    {
      *end = '\0';

      g_autofree char *file = g_build_filename (mount, folder, name, NULL), *text = NULL;
      if (g_file_get_contents (file, &text, NULL, NULL) && g_ascii_isdigit (*text))
        least = MIN (least, g_ascii_strtoull (text, NULL, 10));
    }
  return least;
}

guint64
ember_room_read_cgroup_limit (const char *membership, const char *root)
{
  g_auto (GStrv) lines = g_strsplit (membership, "\n", -1);
  guint64 least = G_MAXUINT64;

  for (char **line = lines; *line; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, ":", 3);
      if (g_strv_length (fields) < 3)
        continue;

      /* Version 2 lists no controllers. */
      g_auto (GStrv) controllers = g_strsplit (fields[1], ",", -1);
      if (controllers[0] && !g_strv_contains ((const char *const *) controllers, "memory"))
        continue;

      g_autofree char *mount = g_build_filename (root, fields[1], NULL);
      guint64 limit = read_least_upwards (mount, fields[2], controllers[0] ? "memory.limit_in_bytes" : "memory.max");
      least = MIN (least, limit);
    }
  return least;
}

static guint64
find_cgroup_limit (void)
{
  g_autofree char *membership = NULL;

  g_file_get_contents ("/proc/self/cgroup", &membership, NULL, NULL);
  return ember_room_read_cgroup_limit (membership ? membership : "", "/sys/fs/cgroup");
}

static guint64
find_ulimit (int resource)
{
  struct rlimit limit;

  return getrlimit (resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : G_MAXUINT64;
}

gboolean
ember_room_has_ulimit (void)
{
  return find_ulimit (RLIMIT_AS) != G_MAXUINT64 || find_ulimit (RLIMIT_DATA) != G_MAXUINT64;
}

static guint64
measure_process (guint field)
{
  g_autofree char *text = NULL;
  guint64 pages = 0;

  g_file_get_contents ("/proc/self/statm", &text, NULL, NULL);
  for (char *at = text; at; at = field-- > 0 ? at : NULL)
    pages = g_ascii_strtoull (at, &at, 10);
  return pages * (guint64) sysconf (_SC_PAGESIZE);
}

/* Under a ulimit, what a thread only reserves counts too: a stack as large as `ulimit -s`, and 64 MiB for an arena.
 * This runs before main(), since GTK starts threads long before anything is claimed. */
__attribute__ ((constructor)) static void
make_threads_thrifty (void)
{
  pthread_attr_t defaults;

  if (!ember_room_has_ulimit ())
    return;
  pthread_attr_init (&defaults);
  pthread_attr_setstacksize (&defaults, STACK_SIZE);
  pthread_setattr_default_np (&defaults);
  pthread_attr_destroy (&defaults);
  mallopt (M_ARENA_MAX, 1);
}

/* The last quarter is for what nothing claims: buffers, the allocator's waste and, in RAM, other programs. */
static guint64
get_budget (const Limit *limit)
{
  return (limit->size - MIN (limit->taken, limit->size)) / 4 * 3;
}

static void
find_budget (void)
{
  const guint64 stacks = STACK_SIZE * ember_parallel_threads ();
  const Limit limits[] = {
    { N_ ("There are more events than fit in memory: this machine has %s"),
      (guint64) sysconf (_SC_PHYS_PAGES) * (guint64) sysconf (_SC_PAGESIZE), measure_process (RESIDENT) },
    { N_ ("There are more events than fit in memory: the container or cgroup allows %s"), find_cgroup_limit (),
      measure_process (RESIDENT) },
    { N_ ("There are more events than fit in memory: ulimit -v allows %s"), find_ulimit (RLIMIT_AS),
      measure_process (MAPPED) + stacks },
    { N_ ("There are more events than fit in memory: ulimit -d allows %s"), find_ulimit (RLIMIT_DATA),
      measure_process (DATA) + stacks },
  };
  const Limit *tightest = limits;

  for (guint i = 1; i < G_N_ELEMENTS (limits); i++)
    if (get_budget (&limits[i]) < get_budget (tightest))
      tightest = &limits[i];
  budget = get_budget (tightest);
  lack = g_strdup_printf (_ (tightest->refusal), ember_format ((double) tightest->size, EMBER_UNIT_BYTES).text);
}

const char *
ember_room_describe_lack (void)
{
  pthread_once (&once, find_budget);
  return lack;
}

gboolean
ember_room_claim (guint64 *claim, guint64 bytes, GError **error)
{
  guint64 all = atomic_load (&claimed);

  pthread_once (&once, find_budget);
  do
    {
      guint64 others = all - *claim;

      if (bytes > budget - others)
        return bytes > budget ? ember_fail (error, EMBER_ERROR_LIMIT, "%s", lack)
                              : ember_fail (error, EMBER_ERROR_LIMIT, _ ("%s, and what is already read needs %s"), lack,
                                            ember_format ((double) others, EMBER_UNIT_BYTES).text);
    }
  while (!atomic_compare_exchange_weak (&claimed, &all, all - *claim + bytes));
  *claim = bytes;
  return TRUE;
}

void
ember_room_release (guint64 *claim)
{
  atomic_fetch_sub (&claimed, *claim);
  *claim = 0;
}
