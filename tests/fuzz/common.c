/* What every target is linked with. */
#include <glib.h>
#include <signal.h>
#include <time.h>

int LLVMFuzzerInitialize (int *argc, char ***argv);

/* Stands in for GLib's. Starting threads would cost more than a small input does, and make runs differ. */
guint
g_get_num_processors (void)
{
  return 1;
}

/* Ends a run after FUZZ_SECONDS of CPU time. libFuzzer's own limit counts wall time, of which a busy machine gives it
 * only a part. */
int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  const char *seconds = g_getenv ("FUZZ_SECONDS");
  const struct itimerspec limit = { .it_value.tv_sec = seconds ? g_ascii_strtoll (seconds, NULL, 10) : 0 };
  struct sigevent graceful_exit = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1 };
  timer_t timer;

  if (timer_create (CLOCK_PROCESS_CPUTIME_ID, &graceful_exit, &timer) != 0
      || timer_settime (timer, 0, &limit, NULL) != 0)
    g_error ("The CPU time cannot be limited: %s", g_strerror (errno));
  return 0;
}
