/* Tables of calls to the command line, each with its input and what it must print. */
#pragma once

#include "ember-test.h"

typedef struct
{
  const char *name;
  const char *input;   /* JSON is written with ' for ", and what starts with CREATE is SQL that makes a database */
  const char *command; /* words between spaces; the file and --format=csv follow the first */
  const char *rows;    /* without the header; or, after a ~, a part of the output */
} EmberCommandCase;

void ember_test_add_command_cases (const EmberCommandCase *cases, guint count);
/* Returns: (transfer full): the path of a file that holds such an @input */
char *ember_test_write_input (const char *name, const char *input);
