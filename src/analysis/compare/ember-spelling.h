/* Spellings that stay the same from one profiler, demangler or run to the next. */
#pragma once

#include "model/ember-profile.h"

/* From the strictest to the loosest. */
typedef enum
{
  EMBER_SPELL_WHOLE,     /* one way to write copies, memsets, literals, lambdas and anonymous namespaces */
  EMBER_SPELL_TEMPLATE,  /* and no parameters, which Nsight writes as T1, T2 */
  EMBER_SPELL_WORDS,     /* and each word once, since nvprof resolves some back-references to the wrong type */
  EMBER_SPELL_SHORT,     /* the short name */
  EMBER_SPELL_NO_ASIDES, /* and no numbers in parentheses: "(4000 points)", "file.py(31)" */
  EMBER_N_SPELLINGS
} EmberSpelling;

typedef struct _EmberSpeller EmberSpeller;

EmberSpeller *ember_speller_new (void);
void ember_speller_free (EmberSpeller *self);
/* Returns: (transfer full) */
char *ember_speller_spell (const EmberSpeller *self, EmberSpelling spelling, EmberKind kind, const char *name,
                           const char *short_name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSpeller, ember_speller_free)
