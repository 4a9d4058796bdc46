/* Collects what importers read, in any order and on the file's own clock, and turns it into a profile. */
#pragma once

#include "model/ember-profile.h"

typedef struct _EmberBuilder EmberBuilder;

typedef enum
{
  EMBER_FLOW_STARTS = 1 << 0,
  EMBER_FLOW_ENDS = 1 << 1,
  EMBER_FLOW_TO_NEXT = 1 << 2,   /* binds to the next slice to start, not the enclosing one */
  EMBER_FLOW_IS_LAUNCH = 1 << 3, /* its id is a correlation id */
} EmberFlowFlags;

/* Says what a slice or total of this @kind and @name is. Only a kernel may turn out to be of another kind, and
 * operators, ranges and overviews must be read alike. Called on several threads. */
typedef EmberMeaning (*EmberClassifyFunc) (EmberKind kind, const char *name);

EmberBuilder *ember_builder_new (void);
void ember_builder_free (EmberBuilder *self);
/* Returns: (transfer full). After this, @self can only be freed. */
EmberProfile *ember_builder_finish (EmberBuilder *self, EmberClassifyFunc classify);
/* Fails once the profile has outgrown the memory that this process may use. Importers ask now and then.
 * @pending_bytes is what the importer holds itself. */
gboolean ember_builder_check_room (EmberBuilder *self, gsize pending_bytes, GError **error);
/* Returns: a number that grows with whatever data is added */
guint64 ember_builder_count_records (const EmberBuilder *self);

/* All that follows belongs to this run. */
EmberRun *ember_builder_begin_run (EmberBuilder *self, const char *file, const char *format);
/* The same, but goes on with the run that was begun with this @key, if there is one: a run may lie in several files. */
EmberRun *ember_builder_join_run (EmberBuilder *self, const char *file, const char *format, const char *key);
EmberRun *ember_builder_get_run (EmberBuilder *self);

/* Mends text that is not UTF-8. @length may be -1. */
guint32 ember_builder_intern (EmberBuilder *self, const char *text, gssize length);
guint32 ember_builder_intern_printf (EmberBuilder *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
const char *ember_builder_string (EmberBuilder *self, guint32 id);
EmberArgs *ember_builder_get_args (EmberBuilder *self);

/* These find or make. What stays empty is left out of the profile. */
EmberGroup *ember_builder_get_process (EmberBuilder *self, gint64 key);
EmberGroup *ember_builder_get_device (EmberBuilder *self, gint64 device);
/* Where one run holds several ranks or hosts, each @owner numbers its own devices. The usual owner is 0. */
EmberGroup *ember_builder_get_owned_device (EmberBuilder *self, guint32 owner, gint64 device);
/* @key is the stream's number for the tracks of a GPU, and the name for a counter. */
EmberTrack *ember_builder_get_track (EmberBuilder *self, EmberGroup *group, EmberTrackRole role, gint64 key);

/* An absent @duration makes it unfinished, an absent @start untimed. Returns: valid until the next slice is added */
EmberSlice *ember_builder_add_slice (EmberBuilder *self, EmberTrack *track, EmberKind kind, guint32 name, gint64 start,
                                     gint64 duration);
/* Returns: what a slice keeps of a correlation id, which may be absent */
guint32 ember_builder_add_correlation (EmberBuilder *self, gint64 id);
guint32 ember_builder_add_detail (EmberBuilder *self, const EmberDetail *detail);
EmberDetail ember_builder_get_detail (EmberBuilder *self, guint32 index);
/* Finds or makes. @caller is another frame, or 0. */
guint32 ember_builder_get_stack_frame (EmberBuilder *self, guint32 caller, guint32 name);
void ember_builder_add_point (EmberBuilder *self, EmberTrack *counter, gint64 time, double value);
/* Points with one @id are joined in time order. */
void ember_builder_add_flow_point (EmberBuilder *self, EmberTrack *track, gint64 time, guint64 id,
                                   EmberFlowFlags flags);
/* Returns: a total with every number absent, valid until the next is added. Its index goes to @index if not NULL. */
EmberTotal *ember_builder_add_total (EmberBuilder *self, EmberKind kind, guint32 name, guint32 *index);
EmberTotal *ember_builder_get_total (EmberBuilder *self, guint32 index);
/* Says what the records among the totals are. */
void ember_builder_set_schema (EmberBuilder *self, const EmberSchema *schema);
/* Adds a stack's @weight, from 0 to EMBER_TIME_LIMIT, to the total at @leaf and to those above it. */
void ember_builder_add_samples (EmberBuilder *self, guint32 leaf, double weight);
void ember_builder_add_metric (EmberBuilder *self, const EmberMetric *metric);
void ember_builder_add_pc_sample (EmberBuilder *self, const EmberPcSample *sample);
/* Returns: (transfer none): the array of EmberPoint to fill */
GArray *ember_builder_add_series (EmberBuilder *self, const char *name, EmberSeriesType type, gboolean is_compositor);
/* @label is a static, untranslated message. An empty @value adds nothing. */
void ember_builder_add_fact (EmberBuilder *self, const char *label, const char *value);

/* Notes of one kind and detail in one file add up. */
void ember_builder_note (EmberBuilder *self, EmberNoteKind kind, EmberPosition position);
void ember_builder_note_full (EmberBuilder *self, EmberNoteKind kind, EmberPosition position, guint64 count,
                              const char *detail);

/* A file is cut only once, though both its compressed stream and its text show it. */
void ember_builder_note_cut (EmberBuilder *self, EmberPosition position);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberBuilder, ember_builder_free)
