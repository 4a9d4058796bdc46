/* Shared by the tests: loading text, dumping a profile, and running the command line. */
#pragma once

#include "import/ember-load.h"
#include "import/ember-producers.h"
#include "model/ember-builder.h"

#include <json-glib/json-glib.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define EMBER_SANITIZED TRUE
#elif defined(__has_feature)
#define EMBER_SANITIZED (__has_feature (address_sanitizer) || __has_feature (thread_sanitizer))
#else
#define EMBER_SANITIZED FALSE
#endif

/* @length may be -1. */
EmberProfile *ember_test_try_load (const char *text, gssize length, GError **error);
/* These assert that it loads. An example is a file in examples/. */
EmberProfile *ember_test_load (const char *text);
EmberProfile *ember_test_load_file (const char *path);
char *ember_test_example_path (const char *name);

/* Returns: (transfer full): a stable text form of all that @profile holds */
char *ember_test_dump (const EmberProfile *profile);

/* A row of an importer's table. It must give @dump, also with CRLF line ends and a byte order mark, and gzipped.
 * A @dump that starts with "error: " is instead a part of the message that it must be refused with. */
typedef struct
{
  const char *name, *input, *dump;
} EmberImportCase;

void ember_test_add_import_cases (const EmberImportCase *cases, guint count);
/* Checks the row's dump against other bytes than its input. */
void ember_test_check_import (const EmberImportCase *row, const char *input, gsize length);
/* Returns: (transfer none): the arguments of the first slice called @name, as JSON; or "" */
const char *ember_test_get_args (const EmberProfile *profile, const char *name);
/* Returns: (transfer full): the path of a database made from SQL, or from a file of it in fixtures/ */
char *ember_test_make_database (const char *input);

GBytes *ember_test_gzip (const void *bytes, gsize length);

/* Returns: (transfer full): a path in the running test's own folder. Needs ember_test_init(). */
char *ember_test_path (const char *name);
char *ember_test_write (const char *name, const char *text);
/* g_test_init() with a folder for each test, and a fixed seed unless one is given. */
void ember_test_init (int *argc, char ***argv);
/* A sanitizer or an emulator needs more address space than a test's limit gives. */
gboolean ember_test_can_limit_memory (void);
/* Marks the running test as skipped where its memory cannot be limited. Returns: whether it did */
gboolean ember_test_skip_without_memory_limit (void);

typedef struct
{
  int status;
  char *out, *err;
} EmberRunResult;

/* Runs emberline-cli with the words that follow; @input, which may be NULL, is its standard input. */
EmberRunResult ember_test_cli (const char *input, ...) G_GNUC_NULL_TERMINATED;
EmberRunResult ember_test_cli_words (const char *input, const char *const *arguments);
char *ember_test_cli_path (void);
void ember_run_result_clear (EmberRunResult *self);
/* Returns: (transfer full): the object in @text, which must be valid JSON */
JsonObject *ember_test_parse_json (const char *text);

#define ember_assert_contains(text, part)                                                                              \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    if (!strstr ((text), (part)))                                                                                      \
      g_error ("%s: “%s” is not in:\n%s", G_STRLOC, (part), (text));                                                   \
  }                                                                                                                    \
  G_STMT_END

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberRunResult, ember_run_result_clear)
