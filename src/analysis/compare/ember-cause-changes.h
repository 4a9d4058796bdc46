/* Why it changed: the difference of the two sides' critical paths. A wait is on no path, so it is never a cause; what
 * it waited for is. The query's filter does not bear on this. */
#pragma once

#include "analysis/compare/ember-compare.h"
#include "analysis/findings/ember-findings.h"
#include "analysis/path/ember-path.h"

typedef enum
{
  EMBER_SHIFT_NONE,
  EMBER_SHIFT_ADDED,
  EMBER_SHIFT_REMOVED,
  /* Most of its change is not in its own time, but in how much of that overlaps other work. */
  EMBER_SHIFT_EXPOSED,
  EMBER_SHIFT_HIDDEN,
} EmberShift;

/* Where a cause is longest in the first profile of a side: on the path, if it is there at all. */
typedef struct
{
  EmberRange time; /* empty if that profile lacks the cause */
  guint32 slice;   /* or EMBER_NONE */
  gboolean is_on_path;
} EmberCausePlace;

typedef struct
{
  EmberCauseType type;
  EmberPathPart part;
  const char *name, *brief;  /* with both spellings where they differ; show ember_cause_change_get_title() */
  const char *operator_name; /* of GPU work: that of its longest piece, or NULL */
  gboolean is_by_operator;   /* it is the work of an operator whose kernels differ, and has that operator's name */
  double path[2], total[2];  /* on the path; and on or off it */
  double delta;
  EmberShift shift;
  EmberCausePlace places[2];
} EmberCauseChange;

typedef struct
{
  const EmberFinding *finding; /* in the first profile of its side */
  guint side;                  /* the base's is gone, and the other's is new */
} EmberFindingChange;

typedef struct
{
  EmberComparison *comparison;
  gboolean has_paths; /* every run has one; or else there are no rows, and the windows are NAN */
  double windows[2];
  GArray *rows;            /* EmberCauseChange, the largest change first; they add up to the change of the windows */
  GArray *finding_changes; /* EmberFindingChange: the new ones, then those that are gone */
  EmberFindings *findings[2];
  GStringChunk *texts;
} EmberCauses;

/* Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberCauses *ember_causes_new (EmberComparison *comparison, GCancellable *cancellable);
void ember_causes_free (EmberCauses *self);

/* Returns: how many rows, at most @limit, are worth showing; @rest is set to the change of all others */
guint ember_causes_count_leading (const EmberCauses *self, guint limit, double *rest);
/* Returns: (nullable): the row whose own time did most to move the window the way it went */
const EmberCauseChange *ember_causes_find_chief (const EmberCauses *self);
/* These are translated. */
const char *ember_cause_change_get_title (const EmberCauseChange *self, gboolean is_brief);
/* Returns: (nullable): an id, which is also an untranslated message */
const char *ember_shift_get_id (EmberShift shift);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCauses, ember_causes_free)
