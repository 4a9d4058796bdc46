/* The process's one memory budget. Whatever grows with a file claims its share first, so that too much is refused
 * before an allocation fails or the kernel ends the process. Any thread may call these. */
#pragma once

#include <glib.h>

/* Makes @claim, which starts at 0, @bytes large. It stays as it was if that does not fit; shrinking never fails. */
gboolean ember_room_claim (guint64 *claim, guint64 bytes, GError **error);
void ember_room_release (guint64 *claim);
/* Returns: whether `ulimit -v` or `-d` is set, so that an allocation can fail while there is free memory */
gboolean ember_room_has_ulimit (void);
/* Returns: a translated sentence that names the tightest limit and its size */
const char *ember_room_describe_lack (void);

/* Returns: the least limit on a process's cgroups and their ancestors, or G_MAXUINT64. @membership is the text of its
 * /proc/PID/cgroup, and @root is where cgroups are mounted. */
guint64 ember_room_read_cgroup_limit (const char *membership, const char *root);
