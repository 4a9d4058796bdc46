/* Synthetic GPU jobs with loops in them, as PyTorch would write them. */
#pragma once

#include "ember-test.h"

/* @text holds records with ; between them. Times are microseconds, and the GPU has 80 multiprocessors.
 *
 *   COUNT PERIOD CATEGORY START DURATION CORRELATION NAME [|ARGUMENTS]
 *
 * A record stands for COUNT events, PERIOD apart, whose correlation ids count up (0 is none).
 * ARGUMENTS are JSON members with ' for ". Returns: (transfer full): trace JSON */
char *ember_test_job (const char *text);
