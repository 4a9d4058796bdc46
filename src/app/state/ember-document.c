#include "analysis/ember-call-tree.h"
#include "analysis/ember-neighbours.h"
#include "analysis/ember-search.h"
#include "app/state/ember-document-private.h"
#include "app/state/ember-job.h"
#include "query/ember-typed.h"
#include "render/ember-saved-view.h"

#include <glib/gi18n.h>

/* A slice that takes less of the view than this is too thin to make out. */
#define MIN_VISIBLE_SHARE 0.004

G_DEFINE_FINAL_TYPE (EmberDocument, ember_document, G_TYPE_OBJECT)

static guint changed_signal;

void
ember_document_announce (EmberDocument *self, guint changes)
{
  if (changes & EMBER_CHANGED_VIEWPORT)
    ember_document_begin_move (self, FALSE);
  if (changes & (EMBER_CHANGED_PROFILE | EMBER_CHANGED_RANGE))
    self->memory_point.counter = NULL;
  g_signal_emit (self, changed_signal, 0, changes);
  if (changes & EMBER_CHANGED_VIEWPORT)
    ember_document_end_move (self);
}

void
ember_document_set_lit (EmberDocument *self, EmberMatches *matches, EmberLitPath *path)
{
  g_clear_pointer (&self->path, ember_lit_path_free);
  self->timeline.path = self->path = path;
  self->stretch = NULL;
  g_clear_pointer (&self->lit, ember_matches_free);
  self->timeline.lit = self->lit = matches;
  g_free (self->lit_title);
  self->lit_title = matches ? g_strdup (self->next_lit_title) : NULL;
}

/* A reload keeps the view. Slice ids and names are those of the old profile, so the selection goes. */
static void
take_profile (EmberDocument *self, const EmberProfile *profile)
{
  g_autoptr (EmberLayout) old = self->timeline.layout;
  g_autoptr (GKeyFile) view = ember_saved_view_new ();
  const EmberViewport zoomed = self->timeline.viewport;

  if (old)
    ember_document_save_view (self, view, EMBER_VIEW_PROFILE);
  self->timeline.layout = ember_layout_new (profile);
  self->timeline.viewport = ember_first_viewport (profile, ember_document_get_bounds (self));
  ember_saved_view_apply (view, EMBER_VIEW_PROFILE, &self->timeline, ember_document_get_bounds (self));
  if (g_key_file_has_key (view, EMBER_VIEW_PROFILE, "From", NULL))
    self->timeline.viewport = zoomed;
  ember_viewport_clamp (&self->timeline.viewport, ember_document_get_bounds (self));
  self->timeline.layout->is_settled = old && old->is_settled && old->profile->n_tracks > 0;
  self->history.present =
      old ? self->history.present : (EmberPlace){ { self->timeline.viewport, self->timeline.viewport } };
  if (profile->n_slices == 0)
    self->timeline.range = EMBER_ALL_TIME;
  self->timeline.selected = EMBER_NONE;
  self->timeline.counterpart = 0;
  self->timeline.joined = NULL;
  ember_job_cancel (&self->lighting);
  ember_document_set_lit (self, NULL, NULL);
  ember_document_set_gap (self, NULL);
  ember_document_announce (self,
                           EMBER_CHANGED_PROFILE | EMBER_CHANGED_RANGE | EMBER_CHANGED_SELECTION | EMBER_CHANGED_LIT);
}

EmberDocument *
ember_document_open (EmberLoader *loader, const EmberProfile *profile)
{
  EmberDocument *self = g_object_new (EMBER_TYPE_DOCUMENT, NULL);

  self->loader = loader;
  g_signal_connect_object (loader, "loaded", G_CALLBACK (take_profile), self, G_CONNECT_SWAPPED);
  if (profile)
    take_profile (self, profile);
  else
    ember_loader_load (loader);
  return self;
}

EmberLoader *
ember_document_get_loader (EmberDocument *self)
{
  return self->loader;
}

const EmberProfile *
ember_document_get_profile (EmberDocument *self)
{
  return self->timeline.layout ? self->timeline.layout->profile : NULL;
}

EmberTimeline
ember_document_get_timeline (EmberDocument *self)
{
  EmberTimeline timeline = self->timeline;

  timeline.keeps_path_row = self->partner && self->partner->path;
  return timeline;
}

EmberRange
ember_document_get_bounds (EmberDocument *self)
{
  const EmberRange extent = ember_document_get_profile (self)->extent;

  return ember_range_is_all (self->bounds) ? (EmberRange){ extent.start, MAX (extent.end, 1) } : self->bounds;
}

void
ember_document_set_bounds (EmberDocument *self, EmberRange bounds)
{
  self->bounds = bounds;
}

void
ember_document_set_viewport (EmberDocument *self, EmberViewport viewport)
{
  self->timeline.viewport = viewport;
  ember_document_begin_move (self, TRUE);
  ember_document_announce (self, EMBER_CHANGED_VIEWPORT);
  ember_document_end_move (self);
}

void
ember_document_set_range (EmberDocument *self, EmberRange range)
{
  range = range.end > range.start ? range : EMBER_ALL_TIME;
  if (range.start == self->timeline.range.start && range.end == self->timeline.range.end)
    return;
  self->timeline.range = range;
  ember_document_announce (self, EMBER_CHANGED_RANGE);
}

/* Centring something near the start would fill half of the view with the time before the run. */
static void
keep_to_run (EmberDocument *self)
{
  ember_viewport_pan (&self->timeline.viewport,
                      MAX (0, ember_viewport_place (&self->timeline.viewport, ember_document_get_bounds (self).start)
                                  - EMBER_SLICE_MARGIN));
}

void
ember_document_bring_into_view (EmberDocument *self, EmberRange time)
{
  EmberViewport *viewport = &self->timeline.viewport;
  double left = ember_viewport_place (viewport, time.start), right = ember_viewport_place (viewport, time.end);

  if (time.end > time.start && right - left < MIN_VISIBLE_SHARE)
    *viewport = ember_viewport_fit (time, 0.1 / MIN_VISIBLE_SHARE);
  else if (right < 0.02 || left > 0.98)
    ember_viewport_pan (viewport, right - left < 0.8 ? (left + right - 1) / 2 : left - 0.1);
  keep_to_run (self);
}

void
ember_document_select (EmberDocument *self, guint32 slice_id, EmberShow show)
{
  self->timeline.selected = slice_id;
  ember_document_set_gap (self, NULL);
  if (slice_id == EMBER_NONE || show == EMBER_SHOW_IN_PLACE)
    {
      ember_document_announce (self, EMBER_CHANGED_SELECTION);
      return;
    }

  const EmberSlice *slice = ember_profile_slice (ember_document_get_profile (self), slice_id);
  const EmberRange time = { slice->start, ember_slice_end (slice) };
  if (show == EMBER_SHOW_FITTED && slice->duration > 0)
    self->timeline.viewport = ember_viewport_fit (time, EMBER_SLICE_MARGIN);
  ember_document_bring_into_view (self, time);
  ember_document_announce (self, EMBER_CHANGED_SELECTION | EMBER_CHANGED_VIEWPORT | EMBER_CHANGED_REVEAL);
}

const EmberTrack *
ember_document_get_revealed_track (EmberDocument *self)
{
  return self->timeline.selected == EMBER_NONE
             ? self->revealed
             : ember_profile_track_of (ember_document_get_profile (self), self->timeline.selected);
}

static gboolean
go_to_relative (EmberDocument *self, guint32 (*find) (const EmberProfile *profile, guint32 id))
{
  guint32 target = self->timeline.selected == EMBER_NONE
                       ? EMBER_NONE
                       : find (ember_document_get_profile (self), self->timeline.selected);

  if (target != EMBER_NONE)
    ember_document_select (self, target, EMBER_SHOW_IN_VIEW);
  return target != EMBER_NONE;
}

gboolean
ember_document_follow_link (EmberDocument *self)
{
  return go_to_relative (self, ember_slice_find_linked);
}

gboolean
ember_document_go_to_operator (EmberDocument *self)
{
  return go_to_relative (self, ember_slice_find_operator);
}

static gpointer
find_matches (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;

  return ember_matches_new (request->profile, &request->query.filter, cancellable);
}

static void
show_matches (gpointer owner, gpointer result, const GError *error)
{
  EmberDocument *self = owner;

  ember_document_set_lit (self, result, NULL);
  ember_document_announce (self, EMBER_CHANGED_LIT);
  if (!self->lit || self->lit->longest == EMBER_NONE)
    return;
  if (self->show_when_lit != EMBER_SHOW_IN_PLACE || self->lit->ids->len == 1)
    ember_document_select (self, self->lit->longest, self->show_when_lit);
  else if (self->timeline.selected != EMBER_NONE && !ember_matches_contain (self->lit, self->timeline.selected))
    ember_document_select (self, EMBER_NONE, EMBER_SHOW_IN_PLACE);
}

static void
prepare_to_light (EmberDocument *self, const EmberFilter *filter, const char *title, EmberShow show)
{
  g_free (self->next_lit_title);
  self->next_lit_title = g_strdup (title);
  self->show_when_lit = show;
  ember_job_cancel (&self->lighting);
  ember_filter_clear (&self->lit_filter);
  self->lit_filter = filter ? ember_filter_copy (filter) : EMBER_FILTER_INIT;
}

void
ember_document_light (EmberDocument *self, const EmberFilter *filter, const char *title, EmberShow show)
{
  static const EmberJobType type = { find_matches, show_matches, ember_request_free,
                                     (GDestroyNotify) ember_matches_free };

  prepare_to_light (self, filter, title, show);
  if (filter)
    ember_job_start (&self->lighting, &type, self,
                     ember_request_new (ember_document_get_profile (self), &(EmberQuery){ *filter }, 0));
  else if (self->lit || self->path)
    show_matches (self, NULL, NULL);
}

typedef struct
{
  EmberRequest *request;
  GStrv words;
} Search;

static gpointer
search (gpointer input, GCancellable *cancellable, GError **error)
{
  const Search *asked = input;

  return ember_search (asked->request->profile, &asked->request->query.filter, asked->words, cancellable);
}

static void
free_search (gpointer input)
{
  Search *asked = input;

  ember_request_free (asked->request);
  g_strfreev (asked->words);
  g_free (asked);
}

void
ember_document_search (EmberDocument *self, const char *typed, GError **error)
{
  static const EmberJobType type = { search, show_matches, free_search, (GDestroyNotify) ember_matches_free };
  g_auto (EmberFilter) filter = { .kinds = EMBER_KINDS_EVERY, .range = EMBER_ALL_TIME };
  g_autoptr (GError) mistake = NULL;
  Search asked = { .words = ember_filter_add_typed (&filter, typed, &mistake) };

  if (mistake || (!*asked.words && !filter.conditions))
    filter.kinds = 0;
  asked.request = ember_request_new (ember_document_get_profile (self), &(EmberQuery){ filter }, 0);
  /* Tables find their row by the name alone: they ask on the main thread, where a condition could take a pass. */
  filter.kinds = filter.conditions ? 0 : filter.kinds;
  g_clear_pointer (&filter.conditions, g_ptr_array_unref);
  ember_filter_set_words (&filter, asked.words, FALSE, NULL);
  prepare_to_light (self, &filter, typed, EMBER_SHOW_IN_PLACE);
  ember_job_start (&self->lighting, &type, self, g_memdup2 (&asked, sizeof asked));
  if (mistake)
    g_propagate_error (error, g_steal_pointer (&mistake));
}

void
ember_document_light_row (EmberDocument *self, const EmberSummary *summary, const EmberRow *row, EmberShow show)
{
  g_auto (EmberFilter) members = ember_summary_get_members (summary, row);
  g_autofree char *title = ember_summary_describe (summary, row);

  if (summary->profile == ember_document_get_profile (self))
    ember_document_light (self, &members, title, show);
}

void
ember_document_light_name (EmberDocument *self, guint32 name, EmberShow show)
{
  const EmberProfile *profile = ember_document_get_profile (self);
  EmberFilter filter = EMBER_FILTER_INIT;

  filter.keys[filter.n_keys].field = &ember_field_short_name;
  filter.keys[filter.n_keys++].key = profile->shortened[name];
  ember_document_light (self, &filter, ember_profile_short_name (profile, name), show);
}

typedef struct
{
  EmberRequest *request;
  guint32 node;
} Bar;

static gpointer
find_bar_matches (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = ((Bar *) input)->request;
  g_autoptr (GArray) ids = ember_call_tree_list_slices (request->profile, &request->query.filter, request->option,
                                                        ((Bar *) input)->node, cancellable);

  return ids ? ember_matches_new_for_ids (request->profile, ids) : NULL;
}

static void
free_bar (gpointer bar)
{
  ember_request_free (((Bar *) bar)->request);
  g_free (bar);
}

void
ember_document_light_bar (EmberDocument *self, const EmberFilter *filter, guint tree_flags, guint32 node,
                          const char *title)
{
  static const EmberJobType type = { find_bar_matches, show_matches, free_bar, (GDestroyNotify) ember_matches_free };
  const Bar bar = { ember_request_new (ember_document_get_profile (self), &(EmberQuery){ *filter }, tree_flags), node };

  /* No filter chooses a bar's slices, so tables find no row of their own in it. */
  prepare_to_light (self, &(EmberFilter){ .range = filter->range }, title, EMBER_SHOW_IN_PLACE);
  ember_job_start (&self->lighting, &type, self, g_memdup2 (&bar, sizeof bar));
}

const char *
ember_document_get_asked_title (EmberDocument *self)
{
  return self->lighting ? self->next_lit_title : self->lit_title;
}

const char *
ember_document_get_lit_title (EmberDocument *self)
{
  return self->lit_title;
}

char *
ember_document_describe_matches (EmberDocument *self)
{
  if (!self->lit)
    return g_strdup ("");

  guint count = MAX (self->lit->ids->len, self->lit->durations->len);
  if (ember_matches_contain (self->lit, self->timeline.selected))
    return g_strdup_printf (_ ("%u of %u"), ember_matches_rank (self->lit, self->timeline.selected) + 1, count);
  return g_strdup_printf (ngettext ("%u call", "%u calls", count), count);
}

void
ember_document_step (EmberDocument *self, int direction)
{
  gint64 edge = ember_viewport_time_at (&self->timeline.viewport, direction > 0 ? 0 : 1);

  if (self->path)
    ember_document_step_along_path (self, direction);
  else if (self->lit && self->lit->ids->len > 0)
    ember_document_select (self, ember_matches_step (self->lit, self->timeline.selected, edge, direction),
                           EMBER_SHOW_IN_VIEW);
}

const EmberFilter *
ember_document_get_lit_filter (EmberDocument *self)
{
  return &self->lit_filter;
}

void
ember_document_show_verdict (EmberDocument *self, const EmberVerdict *verdict)
{
  if (verdict->profile != ember_document_get_profile (self))
    return;

  ember_document_light (self, verdict->rows.kinds ? &verdict->rows : NULL,
                        verdict->subject ? verdict->subject : verdict->name, EMBER_SHOW_IN_PLACE);
  if (verdict->slice != EMBER_NONE)
    ember_document_select (self, verdict->slice, EMBER_SHOW_FITTED);
  else if (verdict->frame != EMBER_NONE)
    {
      self->frame = verdict->time;
      ember_document_announce (self, EMBER_CHANGED_FRAME);
    }
  else if (!ember_range_is_all (verdict->time))
    {
      double place = ember_viewport_place (&self->timeline.viewport, verdict->time.start);

      ember_viewport_pan (&self->timeline.viewport, place - 0.5);
      ember_document_announce (self, EMBER_CHANGED_VIEWPORT);
    }
}

EmberRange
ember_document_take_frame (EmberDocument *self)
{
  EmberRange frame = self->frame;

  self->frame = EMBER_ALL_TIME;
  return frame;
}

void
ember_document_point_at_memory (EmberDocument *self, EmberMemoryPoint point)
{
  self->memory_point = point;
  ember_document_announce (self, EMBER_CHANGED_MEMORY);
}

EmberMemoryPoint
ember_document_get_memory_point (EmberDocument *self)
{
  return self->memory_point;
}

static void
ember_document_finalize (GObject *object)
{
  EmberDocument *self = EMBER_DOCUMENT (object);

  ember_filter_clear (&self->lit_filter);

  ember_job_cancel (&self->lighting);
  ember_document_set_lit (self, NULL, NULL);
  ember_document_set_gap (self, NULL);
  g_free (self->next_lit_title);
  g_clear_pointer (&self->timeline.layout, ember_layout_free);
  g_clear_object (&self->loader);
  g_clear_pointer (&self->joined, g_array_unref);
  g_clear_weak_pointer (&self->partner);
  g_array_unref (self->bookmarks);
  g_array_unref (self->history.past);
  g_array_unref (self->history.future);
  G_OBJECT_CLASS (ember_document_parent_class)->finalize (object);
}

static void
ember_document_class_init (EmberDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_document_finalize;
  changed_signal = g_signal_new ("changed", EMBER_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                 G_TYPE_UINT);
}

static void
ember_document_init (EmberDocument *self)
{
  self->bounds = self->frame = self->timeline.range = EMBER_ALL_TIME;
  self->timeline.bookmarks = self->bookmarks = ember_bookmarks_new ();
  self->history.past = g_array_new (FALSE, FALSE, sizeof (EmberPlace));
  self->history.future = g_array_new (FALSE, FALSE, sizeof (EmberPlace));
}

GPtrArray *
ember_documents_new (void)
{
  return g_ptr_array_new_with_free_func (g_object_unref);
}

GPtrArray *
ember_documents_get_profiles (const GPtrArray *documents)
{
  GPtrArray *profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);

  for (guint i = 0; i < documents->len; i++)
    g_ptr_array_add (profiles, ember_profile_ref (ember_document_get_profile (documents->pdata[i])));
  return profiles;
}

char *
ember_documents_describe (const GPtrArray *documents)
{
  return ember_name_several (ember_loader_get_title (ember_document_get_loader (documents->pdata[0])), documents->len);
}
