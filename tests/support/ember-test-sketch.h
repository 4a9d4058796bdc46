/* Small synthetic profiles, written in a line. */
#pragma once

#include "ember-test.h"

/* @text holds records with | between them, each with its name last:
 *
 *   kernel 10 5 name     a slice of that kind with its start and duration in ns; a duration of - never ends
 *   launched 0 10 5 name a kernel, and at the first time the call that launched it
 *   sum kernel 3 50 name a total of 3 calls and 50 ns
 *   frames 10,20 name    frame times in ms; "compositor" and "samples" (FPS) are written alike
 *   counter 1,7 name     a counter's values; "bytes" is one of memory
 *   metric 0.5 2 % name kernel   an average, its launches and its unit (- for none)
 *   gpu 1 model          GPU work goes to this device from here on
 *   lost                 a note that the file was cut; "sampled" says that frames were skipped
 *
 * Text that starts with { or [ is instead a file's content, and so is what follows a leading #. */
EmberProfile *ember_test_sketch (const char *text);
/* Returns: (transfer full): a profile for each part of @text between &&; none for NULL */
GPtrArray *ember_test_sketch_runs (const char *text);

#define EMBER_TEST_OP(id, node, type, seconds, bytes)                                                                  \
  "{\"opId\": " #id ", \"opName\": \"op" #id "\", \"opType\": \"" type "\", \"nodeName\": \"" node                     \
  "\", \"nodeType\": \"Group\", \"cpuTime\": " #seconds ", \"memoryUsed\": " #bytes "}"
#define EMBER_TEST_BLOCK(label, wall, cpu, bound)                                                                      \
  "[PERF] " label ": wall=" #wall "ms cpu=" #cpu "ms (" bound "-bound)\n"
