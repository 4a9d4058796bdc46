#include "app/pages/ember-ranks-pane.h"

#include "analysis/ranks/ember-ranks-words.h"
#include "app/pages/ember-split.h"
#include "app/state/ember-loader.h"
#include "app/table/ember-table-view.h"
#include "app/views/ember-heat-map-view.h"
#include "app/widgets/ember-toolbar.h"
#include "base/ember-escape.h"
#include "report/ember-ranks-table.h"

enum
{
  MAX_REMARK_CHARS = 400
};

enum
{
  RANKS,
  COLLECTIVES,
  N_TABLES
};

struct _EmberRanksPane
{
  GtkBox parent_instance;
  EmberRanks *job;
  GPtrArray *files;
  guint32 rank; /* that would be compared */
  GtkLabel *sentence;
  GtkBox *remarks;
  GtkWidget *body, *compare, *menus[N_TABLES];
  GtkToggleButton *shows_collectives;
  EmberHeatMapView *map;
  EmberTableView *tables[N_TABLES];
};

G_DEFINE_FINAL_TYPE (EmberRanksPane, ember_ranks_pane, GTK_TYPE_BOX)

static guint chosen_signal;

const EmberRanks *
ember_ranks_pane_get_job (EmberRanksPane *self)
{
  return self->job;
}

GFile *
ember_ranks_pane_get_file (EmberRanksPane *self, guint32 rank)
{
  const EmberRankDigest *digest = self->job->ranks[rank].digest;

  if (!self->files)
    return g_file_new_for_path (digest->digest->path);
  return digest->run <= self->files->len ? g_object_ref (self->files->pdata[digest->run - 1]) : NULL;
}

/* The typical rank itself is compared with the straggler. Returns: FALSE unless each has a file of its own */
static gboolean
find_pair (EmberRanksPane *self, guint32 *late, GFile **base, GFile **file)
{
  *late = self->rank != self->job->typical ? self->rank : self->job->straggler;
  if (*late == EMBER_NONE || self->job->typical == EMBER_NONE)
    return FALSE;
  *base = ember_ranks_pane_get_file (self, self->job->typical);
  *file = ember_ranks_pane_get_file (self, *late);
  return *base && *file && !g_file_equal (*base, *file);
}

static void
set_rank (EmberRanksPane *self, guint32 rank)
{
  g_autoptr (GFile) base = NULL, file = NULL;

  self->rank = rank;
  gtk_widget_set_visible (self->compare, find_pair (self, &rank, &base, &file));
  if (!gtk_widget_get_visible (self->compare))
    return;

  g_autofree char *label =
      g_strdup_printf (_ ("Compare Rank %ld with Typical Rank %ld"), (long) self->job->ranks[rank].number,
                       (long) self->job->ranks[self->job->typical].number);
  gtk_button_set_label (GTK_BUTTON (self->compare), label);
}

static void
compare (EmberRanksPane *self)
{
  g_autoptr (GFile) base = NULL, file = NULL;
  guint32 rank;
  if (!find_pair (self, &rank, &base, &file))
    return;

  g_autofree char *from = g_file_get_uri (base), *to = g_file_get_uri (file);
  gtk_widget_activate_action (GTK_WIDGET (self), "tab.compare-files", "(ss)", from, to);
}

/* The rank that came last meets @rank; or if that is the last itself or EMBER_NONE, a typical one. */
static void
choose_meeting (EmberRanksPane *self, guint32 index, guint32 rank)
{
  if (index == EMBER_NONE)
    return;

  const EmberCollective *collective = &self->job->collectives[index];
  const EmberParticipant late = collective->members[collective->last != EMBER_NONE ? collective->last : 0];
  guint32 other = ember_collective_find_typical (self->job, collective, late.rank);

  rank = rank == EMBER_NONE || rank == late.rank ? self->job->typical : rank;
  for (guint32 i = 0; rank != late.rank && i < collective->n_members; i++)
    other = collective->members[i].rank == rank ? i : other;
  g_signal_emit (self, chosen_signal, 0, &(EmberMeeting){ collective, late, collective->members[other] });
}

static void
on_spot_chosen (EmberRanksPane *self, guint rank, guint period)
{
  set_rank (self, rank);
  choose_meeting (self, ember_ranks_find_worst (self->job, rank, period), rank);
}

static void
on_rank_chosen (EmberRanksPane *self, guint row)
{
  on_spot_chosen (self, ember_table_get_source_row (ember_table_view_get_table (self->tables[RANKS]), row), EMBER_NONE);
}

static void
on_collective_chosen (EmberRanksPane *self, guint row)
{
  choose_meeting (self, ember_table_get_source_row (ember_table_view_get_table (self->tables[COLLECTIVES]), row),
                  EMBER_NONE);
}

static void
show_table (EmberRanksPane *self)
{
  for (int i = 0; i < N_TABLES; i++)
    {
      gboolean is_shown = gtk_toggle_button_get_active (self->shows_collectives) == (i == COLLECTIVES);

      gtk_widget_set_visible (GTK_WIDGET (self->tables[i]), is_shown);
      gtk_widget_set_visible (self->menus[i], is_shown);
    }
}

void
ember_ranks_pane_add_remark (EmberRanksPane *self, const char *text, const char *css_class)
{
  g_autofree char *visible = ember_visible_text (text, MAX_REMARK_CHARS);

  gtk_box_append (self->remarks, ember_line_label_new (visible, css_class));
}

static void
show_words (EmberRanksPane *self, const EmberRanks *job)
{
  g_autofree char *sentence = ember_ranks_describe (job);
  g_autofree char *fault = job->faults->len > 0 ? ember_name_several (job->faults->pdata[0], job->faults->len) : NULL;
  g_auto (GStrv) caveats = ember_ranks_list_caveats (job);
  g_autofree char *line = g_strjoinv (" ", caveats);

  gtk_label_set_text (self->sentence, sentence);
  if (fault)
    ember_ranks_pane_add_remark (self, fault, "error");
  if (*line)
    ember_ranks_pane_add_remark (self, line, "dim-label");
}

/* The largest come first, so that the straggler of a thousand ranks is in sight. */
static void
set_table (EmberTableView *view, EmberTable *table, const char *order)
{
  guint column = 0;

  ember_table_hide_empty_columns (table);
  ember_table_find_column (table, order, &column, NULL);
  ember_table_sort (table, column, FALSE);
  ember_table_view_set_table (view, table, FALSE);
}

void
ember_ranks_pane_set_job (EmberRanksPane *self, const EmberRanks *job, GPtrArray *files)
{
  g_autoptr (EmberRanks) former = self->job;

  g_clear_pointer (&self->files, g_ptr_array_unref);
  self->job = job ? ember_ranks_ref (job) : NULL;
  self->files = files ? g_ptr_array_ref (files) : NULL;
  ember_box_clear (self->remarks);
  ember_heat_map_view_set_job (self->map, job);
  gtk_widget_set_visible (self->body, job != NULL);
  if (!job)
    {
      gtk_label_set_text (self->sentence, _ ("These runs are not the ranks of one job."));
      return;
    }
  show_words (self, job);
  gtk_widget_set_visible (GTK_WIDGET (self->map), job->n_periods > 0);
  set_table (self->tables[RANKS], ember_ranks_table_new (job), "late_ns");
  set_table (self->tables[COLLECTIVES], ember_collectives_table_new (job), "wait_ns");
  set_rank (self, job->straggler);
}

static GtkWidget *
build_tables (EmberRanksPane *self)
{
  static const char *const minor_of_ranks[] = { "unmatched", "compute_ns", "last", NULL };
  static const char *const minor_of_collectives[] = { "ranks", "start_ns", NULL };
  static const EmberTableHooks hooks[] = { { .settings_id = "ranks", .minor = minor_of_ranks },
                                           { .settings_id = "collectives", .minor = minor_of_collectives } };
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0)), *toolbar = ember_toolbar_append_to (box);
  GtkBox *switcher = g_object_new (GTK_TYPE_BOX, "css-classes", (const char *[]){ "linked", NULL }, NULL);
  GtkWidget *shows_ranks = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("By Rank"), "active", TRUE, NULL);

  self->shows_collectives =
      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("Collectives"), "group", shows_ranks, NULL);
  self->compare = ember_button_new (NULL, _ ("Compare"), G_CALLBACK (compare), self);
  gtk_box_append (switcher, shows_ranks);
  gtk_box_append (switcher, GTK_WIDGET (self->shows_collectives));
  gtk_box_append (toolbar, GTK_WIDGET (switcher));
  gtk_box_append (toolbar, self->compare);
  for (int i = 0; i < N_TABLES; i++)
    {
      self->tables[i] = ember_table_view_new (i == RANKS ? _ ("Ranks") : _ ("Collectives"), &hooks[i], self);
      self->menus[i] = ember_table_view_new_menu_button (self->tables[i]);
      ember_toolbar_pin (toolbar, self->menus[i]);
      gtk_box_append (box, GTK_WIDGET (self->tables[i]));
    }
  g_signal_connect_swapped (self->tables[RANKS], "row-chosen", G_CALLBACK (on_rank_chosen), self);
  g_signal_connect_swapped (self->tables[COLLECTIVES], "row-chosen", G_CALLBACK (on_collective_chosen), self);
  g_signal_connect_swapped (self->shows_collectives, "toggled", G_CALLBACK (show_table), self);
  show_table (self);
  return GTK_WIDGET (box);
}

static void
ember_ranks_pane_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_RANKS_PANE (object)->job, ember_ranks_unref);
  g_clear_pointer (&EMBER_RANKS_PANE (object)->files, g_ptr_array_unref);
  G_OBJECT_CLASS (ember_ranks_pane_parent_class)->finalize (object);
}

static void
ember_ranks_pane_class_init (EmberRanksPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_ranks_pane_finalize;
  chosen_signal = g_signal_new ("meeting-chosen", EMBER_TYPE_RANKS_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
ember_ranks_pane_init (EmberRanksPane *self)
{
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "vexpand", TRUE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
  self->sentence = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0,
                                 "lines", 3, "ellipsize", PANGO_ELLIPSIZE_END, "margin-start", 12, "margin-end", 12,
                                 "margin-top", 9, "css-classes", (const char *[]){ "heading", NULL }, NULL);
  self->remarks = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "margin-start", 12, "margin-end",
                                12, "margin-top", 3, "margin-bottom", 6, NULL);
  self->map = g_object_new (EMBER_TYPE_HEAT_MAP_VIEW, NULL);
  self->body =
      ember_split_new (GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET (self->map), build_tables (self), "heat-map-share");
  gtk_widget_set_visible (self->body, FALSE);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->sentence));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->remarks));
  gtk_box_append (GTK_BOX (self), self->body);
  g_signal_connect_swapped (self->map, "chosen", G_CALLBACK (on_spot_chosen), self);
}
