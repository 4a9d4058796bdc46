#include "analysis/ranks/ember-ranks-words.h"

#include "analysis/path/ember-sentence.h"
#include "base/ember-escape.h"

#include <glib/gi18n.h>

/* Of the time: waiting that is worth a word though nobody is to blame. */
#define NOTABLE_SHARE 0.05

enum
{
  FEWEST_TO_JUDGE = 3
};

typedef struct
{
  GString *text;
  gint64 first, last;
  guint count;
} Numbers;

static void
end_run (Numbers *self)
{
  if (self->count == 0)
    return;
  g_string_append_printf (self->text, "%s%" G_GINT64_FORMAT, self->text->len > 0 ? ", " : "", self->first);
  if (self->last > self->first)
    g_string_append_printf (self->text, "–%" G_GINT64_FORMAT, self->last);
}

static void
add_numbers (Numbers *self, gint64 first, gint64 last)
{
  if (last < first)
    return;
  if (self->count == 0 || first != self->last + 1)
    {
      end_run (self);
      self->first = first;
    }
  self->last = last;
  self->count += (guint) MIN (last - first + 1, G_MAXINT);
}

static char *
finish_numbers (Numbers *self)
{
  end_run (self);
  return g_string_free (self->text, self->count == 0);
}

static char *
list_ranks (const EmberRanks *self, gboolean (*is_listed) (const EmberRanks *, const EmberRank *), guint *count)
{
  Numbers numbers = { g_string_new (NULL) };

  for (const EmberRank *rank = self->ranks; rank < self->ranks + self->n_ranks; rank++)
    if (is_listed (self, rank))
      add_numbers (&numbers, rank->number, rank->number);
  *count = numbers.count;
  return finish_numbers (&numbers);
}

char *
ember_ranks_describe_missing (const EmberRanks *self)
{
  Numbers numbers = { g_string_new (NULL) };
  gint64 next = 0;

  for (guint i = 0; !self->is_numbered_by_order && i <= self->n_ranks; i++)
    {
      gint64 number = i < self->n_ranks ? self->ranks[i].number : ember_or_zero (self->world_size);

      add_numbers (&numbers, next, number - 1);
      next = number + 1;
    }
  return finish_numbers (&numbers);
}

static EmberText
format_per_step (gint64 time, guint n_steps)
{
  return ember_format_time (time / MAX (n_steps, 1));
}

static void
append_cause (const EmberRanks *self, GString *out)
{
  const EmberExcess *cause = ember_ranks_get_cause (self), *shown = cause ? cause : &self->excess_part;
  const EmberText own = format_per_step (shown->time, self->n_compared_steps);
  const EmberText typical = format_per_step (shown->typical, self->n_compared_steps);
  g_autofree char *name = cause ? ember_visible_text (cause->name, EMBER_LONGEST_NAME) : NULL;
  g_autofree char *amounts = g_strdup_printf (self->n_compared_steps > 0 ? _ ("%s a step, against %s on a typical rank")
                                                                         : _ ("%s, against %s on a typical rank"),
                                              own.text, typical.text);

  g_string_append_c (out, ' ');
  if (cause)
    g_string_append_printf (out, _ ("The cause is “%s”: %s."), name, amounts);
  else if (self->ranks[self->straggler].digest->n_activities == 0)
    g_string_append (out, _ ("The file does not say what it did meanwhile."));
  else if (shown->time - shown->typical <= self->delay / 4)
    g_string_append (out, _ ("Nothing that it recorded accounts for that."));
  else
    g_string_append_printf (out,
                            shown->part == EMBER_PATH_HOST      ? _ ("Its host work is slower all round: %s.")
                            : shown->part == EMBER_PATH_COMPUTE ? _ ("Its kernels are slower all round: %s.")
                                                                : _ ("Its copies are slower all round: %s."),
                            amounts);
}

static char *
describe_straggler (const EmberRanks *self)
{
  const EmberRank *rank = &self->ranks[self->straggler];
  GString *out = g_string_new (NULL);
  gint64 lateness = 0;
  guint n_steps = 0;

  for (guint32 i = 0; self->step_numbers && i < self->n_periods; i++)
    {
      n_steps += ember_ranks_get_cell (self, self->straggler, i)->length > 0;
      lateness = ember_add (lateness, ember_ranks_get_cell (self, self->straggler, i)->lateness);
    }
  g_string_printf (out,
                   n_steps > 0 ? _ ("Rank %ld is the straggler: a typical rank waits %s a step for it.")
                               : _ ("Rank %ld is the straggler: a typical rank waits %s for it."),
                   (long) rank->number, format_per_step (n_steps > 0 ? lateness : rank->lateness, n_steps).text);
  append_cause (self, out);
  return g_string_free (out, FALSE);
}

char *
ember_ranks_describe (const EmberRanks *self)
{
  if (self->straggler != EMBER_NONE)
    return describe_straggler (self);
  if (self->n_ranks < 2)
    return g_strdup (self->n_ranks == 0 ? _ ("There are no ranks here: nothing communicates.")
                                        : _ ("There is only one rank here, so nothing can be matched."));
  if (self->typical == EMBER_NONE)
    return g_strdup (
        _ ("No collective in which all ranks wait could be matched, so the files cannot say who is late."));

  if (self->n_waiting < FEWEST_TO_JUDGE)
    return g_strdup (_ ("Too few collectives match to say whether a rank is regularly late."));
  if (ember_ranks_count_missing (self) > 0)
    return g_strdup_printf (_ ("None of the %u ranks at hand is regularly late, but a missing one may be."),
                            self->n_ranks);

  double sum = 0, count = 0;
  for (guint i = 0; i < self->n_ranks; i++)
    {
      sum += isnan (self->ranks[i].share) ? 0 : self->ranks[i].share;
      count += !isnan (self->ranks[i].share);
    }
  return g_strdup_printf (
      sum / count < NOTABLE_SHARE
          ? _ ("There is no straggler: a rank loses %s of its time waiting for others.")
          : _ (
              "A rank loses %s of its time waiting for others, but none is late regularly enough to be called a straggler."),
      ember_format_rough_share (sum / count).text);
}

static gboolean
is_also_late (const EmberRanks *self, const EmberRank *rank)
{
  return rank->is_late && rank != &self->ranks[self->straggler];
}

static gboolean
is_stranger (const EmberRanks *self, const EmberRank *rank)
{
  return rank->n_matched == 0 && self->n_collectives > 0;
}

static gboolean
lost_data (const EmberRanks *self, const EmberRank *rank)
{
  return rank->digest->digest->lost_data;
}

static void
add_caveat (GPtrArray *caveats, const char *format, char *ranks)
{
  g_autofree char *brief = ranks ? ember_visible_text (ranks, EMBER_LONGEST_NAME) : NULL;

  if (brief)
    g_ptr_array_add (caveats, g_strdup_printf (format, brief));
  g_free (ranks);
}

/* Ranks start to record at different times, which looks like lateness at the first collective. */
static char *
describe_first_wait (const EmberRanks *self)
{
  guint32 worst = ember_ranks_find_worst (self, self->straggler, EMBER_NONE);
  const EmberCollective *first = self->collectives;

  while (first->last == EMBER_NONE)
    first++;
  if (first != &self->collectives[worst] || self->n_periods > 1)
    return NULL;
  return g_strdup_printf (
      _ ("Its longest delay, %s, is at the first collective, and may come from starting to record later."),
      ember_format_time (first->wait).text);
}

GStrv
ember_ranks_list_caveats (const EmberRanks *self)
{
  GPtrArray *caveats = g_ptr_array_new ();
  char *first_wait = self->straggler != EMBER_NONE ? describe_first_wait (self) : NULL;
  guint count;
  char *ranks = list_ranks (self, is_also_late, &count);

  add_caveat (caveats, ngettext ("Rank %s is late too.", "Ranks %s are late too.", count), ranks);
  if (first_wait)
    g_ptr_array_add (caveats, first_wait);
  add_caveat (caveats,
              ngettext ("Rank %s is missing. If it comes last, waiting for it counts as transfer.",
                        "Ranks %s are missing. Where one of them comes last, waiting for it counts as transfer.",
                        (gulong) ember_ranks_count_missing (self)),
              ember_ranks_describe_missing (self));
  ranks = list_ranks (self, is_stranger, &count);
  add_caveat (caveats,
              ngettext ("Rank %s shares no collective with the others.",
                        "Ranks %s share no collective with the others.", count),
              ranks);
  ranks = list_ranks (self, lost_data, &count);
  add_caveat (caveats, ngettext ("The file of rank %s lost events.", "The files of ranks %s lost events.", count),
              ranks);
  if (self->n_unmatched > 0 && self->n_ranks > 1)
    g_ptr_array_add (caveats,
                     g_strdup_printf (ngettext ("%u call is left out, since it could not be matched on every rank.",
                                                "%u calls are left out, since they could not be matched on every rank.",
                                                self->n_unmatched),
                                      self->n_unmatched));
  if (self->n_others > 0 && self->n_ranks > 1)
    g_ptr_array_add (
        caveats, g_strdup_printf (ngettext ("%u call is a send, a receive or of no known kind, and is not matched.",
                                            "%u calls are sends, receives or of no known kind, and are not matched.",
                                            self->n_others),
                                  self->n_others));
  if (self->is_numbered_by_order && self->n_ranks > 1)
    g_ptr_array_add (caveats,
                     g_strdup (_ ("The files give no ranks, so these are numbered by file, process and GPU.")));
  g_ptr_array_add (caveats, NULL);
  return (GStrv) g_ptr_array_free (caveats, FALSE);
}
