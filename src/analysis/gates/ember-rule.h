/* One gate as people write it: a name and some keys with text. */
#pragma once

#include "query/ember-query.h"

typedef enum
{
  EMBER_KEY_MEASURE,
  EMBER_KEY_MATCH,
  EMBER_KEY_KIND,
  EMBER_KEY_WHERE,
  EMBER_KEY_EACH,
  EMBER_KEY_FRAME,
  EMBER_KEY_SOURCE,
  EMBER_KEY_AT_MOST,
  EMBER_KEY_AT_LEAST,
  EMBER_KEY_FAIL_ABOVE,
  EMBER_KEY_FAIL_BELOW,
  EMBER_N_RULE_KEYS
} EmberRuleKey;

typedef enum
{
  EMBER_MEASURE_FPS,
  EMBER_MEASURE_LOW1_FPS,
  EMBER_MEASURE_P99_FRAME,
  EMBER_MEASURE_STUTTERS,
  EMBER_MEASURE_TOTAL,
  EMBER_MEASURE_SELF,
  EMBER_MEASURE_MAX,
  EMBER_MEASURE_MEAN,
  EMBER_MEASURE_CALLS,
  EMBER_MEASURE_SHARE,
  EMBER_MEASURE_MEMORY,
  EMBER_MEASURE_GPU_BUSY,
  EMBER_MEASURE_CHANGE,
  EMBER_MEASURE_METRIC,
  EMBER_MEASURE_VALUE,
  EMBER_MEASURE_SUM,
  EMBER_MEASURE_GPU_COMPUTE,
  EMBER_MEASURE_HOTSPOT,
  EMBER_MEASURE_AVERAGE,
  EMBER_MEASURE_RANK_WAIT,
  EMBER_N_MEASURES
} EmberMeasure;

typedef struct
{
  const char *id;
  const char *title;   /* an untranslated message */
  const char *example; /* of a limit */
  EmberUnit unit;
  gboolean uses_frames; /* it takes frame and source; the others take match, kind, where and each */
  gboolean takes_name;  /* it is written "id:NAME" */
  gboolean wants_more;  /* its usual limit is at-least */
  gboolean is_of_run;   /* it takes no key that chooses rows or frames */
  gboolean is_of_job;   /* all files are measured together, and it takes only each=rank */
} EmberMeasureInfo;

const EmberMeasureInfo *ember_measure_info (EmberMeasure measure);
/* Reads "total" or "metric:NAME". @name points into @text. Returns: EMBER_N_MEASURES if it is unknown */
EmberMeasure ember_measure_parse (const char *text, const char **name);
gboolean ember_measure_takes_key (EmberMeasure measure, EmberRuleKey key);
const char *ember_rule_key_name (EmberRuleKey key);

typedef struct
{
  char *name;
  char *values[EMBER_N_RULE_KEYS]; /* NULL where a key is not set */
} EmberRule;

EmberRule *ember_rule_new (const char *name);
/* Returns: (transfer full): a budget for all of the profile that has @row's short name, or failing that for each of its
 * groups. The limit is a tenth above what the rule measures now, which takes a pass over the profile. */
EmberRule *ember_rule_new_budget (const EmberSummary *summary, const EmberRow *row);
void ember_rule_free (EmberRule *self);
/* Both trim @text. NULL or blank text unsets a key. */
void ember_rule_set_name (EmberRule *self, const char *text);
void ember_rule_set (EmberRule *self, EmberRuleKey key, const char *text);
/* The error names the gate and the key. @culprit, if not NULL, gets that key, or EMBER_N_RULE_KEYS for the name. */
gboolean ember_rule_check (const EmberRule *self, EmberRuleKey *culprit, GError **error);
/* The same for a form, which points at @culprit itself: the error says only what is wrong. */
gboolean ember_rule_check_keys (const EmberRule *self, EmberRuleKey *culprit, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRule, ember_rule_free)
