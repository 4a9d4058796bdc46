/* Random traces are grouped by fields that vary by event, and held to a naive grouping of what was generated. */
#include "ember-test-trace.h"
#include "query/ember-query.h"

enum
{
  N_ROUNDS = 60,
  N_QUERIES = 12,
  MAX_DEPTH = 3
};

typedef enum
{
  KIND,
  NAME,
  OPERATOR,
  SHAPE,
  RANGE,
  STREAM,
  REGISTERS,
  TAG,
  N_TRAITS
} Trait;

static const char *const field_names[N_TRAITS] = { "kind",  "name",   "operator",  "shape",
                                                   "range", "stream", "registers", "arg:tag" };

/* What the generator knows of an event. An empty trait is null. */
typedef struct
{
  char traits[N_TRAITS][24];
  gint64 duration, launched; /* the GPU time that it launched itself */
  int parent;
} Event;

typedef struct
{
  GString *json;
  GArray *events;
  gint64 now, gpu_now;
} Program;

#define SET(event, trait, ...) g_snprintf ((event)->traits[trait], sizeof (event)->traits[trait], __VA_ARGS__)

static void
write_event (Program *self, const Event *event, const char *category, gint64 start, const char *args)
{
  gboolean is_kernel = *event->traits[STREAM] != '\0';

  g_string_append_printf (self->json,
                          "{'ph':'X','cat':'%s','name':'%s','pid':%d,'tid':%s,'ts':%" G_GINT64_FORMAT
                          ",'dur':%" G_GINT64_FORMAT ",'args':{%s}},\n",
                          category, event->traits[NAME], is_kernel ? 0 : 100, is_kernel ? event->traits[STREAM] : "100",
                          start, event->duration, args);
}

static void
add_launch (Program *self, Event call)
{
  guint id = self->events->len + 1;
  g_autoptr (GString) args = g_string_new (NULL);
  Event kernel = call;

  SET (&call, KIND, "api");
  SET (&call, NAME, "cudaLaunchKernel");
  call.duration = 1;
  call.launched = kernel.duration = g_test_rand_int_range (1, 50);
  g_string_printf (args, "'correlation':%u", id);
  write_event (self, &call, "cuda_runtime", self->now, args->str);
  g_array_append_val (self->events, call);
  self->now += 2;

  SET (&kernel, KIND, "kernel");
  SET (&kernel, NAME, "k%d", g_test_rand_int_range (0, 2));
  SET (&kernel, STREAM, "%d", g_test_rand_int_range (7, 9));
  SET (&kernel, REGISTERS, "%d", 16 << g_test_rand_int_range (0, 3));
  g_string_append_printf (args, ",'device':0,'stream':%s,'registers per thread':%s", kernel.traits[STREAM],
                          kernel.traits[REGISTERS]);
  if (g_test_rand_bit ())
    {
      SET (&kernel, TAG, "%d", g_test_rand_int_range (0, 3));
      g_string_append_printf (args, ",'tag':%s", kernel.traits[TAG]);
    }
  kernel.parent = -1;
  self->gpu_now = MAX (self->gpu_now, self->now);
  write_event (self, &kernel, "kernel", self->gpu_now, args->str);
  g_array_append_val (self->events, kernel);
  self->gpu_now += kernel.duration;
}

/* @event starts as a copy of what surrounds it. */
static void
add_block (Program *self, Event event, guint depth)
{
  gboolean is_range = g_test_rand_int_range (0, 3) == 0;
  guint index = self->events->len;
  gint64 start = self->now++;
  g_autofree char *args = NULL;

  SET (&event, KIND, is_range ? "range" : "op");
  SET (&event, NAME, is_range ? "r%d" : "aten::o%d", g_test_rand_int_range (0, 3));
  memcpy (event.traits[is_range ? RANGE : OPERATOR], event.traits[NAME], sizeof event.traits[NAME]);
  if (!is_range)
    {
      SET (&event, SHAPE, "[[%d, 2]]", g_test_rand_int_range (0, 3));
      SET (&event, TAG, "%d", g_test_rand_int_range (2, 5));
      args = g_strdup_printf ("'Input Dims':%s,'tag':%s", event.traits[SHAPE], event.traits[TAG]);
    }
  g_array_append_val (self->events, event);
  event.parent = (int) index;
  for (int count = g_test_rand_int_range (0, 4); count > 0; count--)
    if (depth < MAX_DEPTH && g_test_rand_bit ())
      add_block (self, event, depth + 1);
    else
      add_launch (self, event);
  g_array_index (self->events, Event, index).duration = event.duration = self->now++ - start;
  write_event (self, &event, is_range ? "user_annotation" : "cpu_op", start, args ? args : "");
}

typedef struct
{
  Trait grouped[2], shown, tested;
  const char *wanted; /* of the tested trait, or NULL for any */
} Question;

static gboolean
is_member (const Event *event, const Question *question, GStrv keys)
{
  return (!question->wanted || g_str_equal (event->traits[question->tested], question->wanted))
         && g_str_equal (event->traits[question->grouped[0]], keys[0])
         && g_str_equal (event->traits[question->grouped[1]], keys[1]);
}

static char *
spell (EmberValue value)
{
  return value.type == EMBER_VALUE_INTEGER ? g_strdup_printf ("%" G_GINT64_FORMAT, value.integer)
                                           : g_strdup (value.type == EMBER_VALUE_TEXT ? value.text : "");
}

/* Returns: how many members the row has */
static guint
check_row (const GArray *events, const Question *question, const EmberSummary *summary, const EmberRow *row)
{
  const Event *all = (const Event *) events->data;
  g_autofree char *first = spell (ember_summary_get (summary, row, summary->query.group_by[0])),
                  *second = spell (ember_summary_get (summary, row, summary->query.group_by[1])),
                  *shown = spell (ember_summary_get (summary, row, summary->query.shown[0]));
  char *keys[] = { first, second };
  const char *shared = NULL;
  gboolean is_mixed = FALSE;
  gint64 total = 0, gpu = 0;
  guint members = 0;

  for (int i = 0; i < (int) events->len; i++)
    {
      int holder = i;

      while (holder >= 0 && !is_member (&all[holder], question, keys))
        holder = all[holder].parent;
      gpu += holder >= 0 ? all[i].launched : 0;
      if (holder != i)
        continue;
      members++;
      total += all[i].duration;
      is_mixed |= shared && !g_str_equal (shared, all[i].traits[question->shown]);
      shared = all[i].traits[question->shown];
    }
  g_assert_cmpuint (row->members, ==, members);
  g_assert_cmpint (row->total, ==, total * EMBER_MICROSECOND);
  g_assert_cmpint (ember_or_zero (row->gpu), ==, gpu * EMBER_MICROSECOND);
  g_assert_cmpstr (shown, ==, is_mixed ? "" : shared);
  return members;
}

static Trait
choose_trait (void)
{
  return g_test_rand_int_range (0, N_TRAITS);
}

static const EmberField *
find_field (Trait trait)
{
  return ember_field_parse (field_names[trait], EMBER_FIELDS_OF_EVENTS, NULL);
}

static void
check_question (const EmberProfile *profile, const GArray *events)
{
  const Event *sample = &g_array_index (events, Event, g_test_rand_int_range (0, (int) events->len));
  Question question = { { choose_trait (), choose_trait () }, choose_trait (), choose_trait () };
  g_auto (EmberQuery) query = { EMBER_FILTER_INIT,
                                { find_field (question.grouped[0]), find_field (question.grouped[1]) },
                                2,
                                &ember_field_total,
                                .shown = { find_field (question.shown), &ember_field_gpu },
                                2 };
  guint chosen = 0;

  if (g_test_rand_bit ())
    {
      question.wanted = sample->traits[question.tested];

      g_autofree char *condition =
          g_strconcat (field_names[question.tested], "=", *question.wanted ? question.wanted : "null", NULL);
      g_assert_true (ember_filter_add_condition (&query.filter, condition, NULL));
    }
  for (guint i = 0; i < events->len; i++)
    chosen +=
        !question.wanted || g_str_equal (g_array_index (events, Event, i).traits[question.tested], question.wanted);

  g_autoptr (EmberSummary) summary = ember_summarize (profile, &query, NULL);
  for (guint i = 0; i < summary->n_rows; i++)
    chosen -= check_row (events, &question, summary, &summary->rows[i]);
  g_assert_cmpuint (chosen, ==, 0);
}

static void
test_against_naive (void)
{
  for (guint round = 0; round < N_ROUNDS; round++)
    {
      g_autoptr (GString) json = g_string_new ("[");
      g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (Event));
      Program program = { json, events, 1 };

      for (int count = g_test_rand_int_range (1, 12); count > 0; count--)
        add_block (&program, (Event){ .parent = -1 }, 0);

      g_autofree char *text = ember_test_requote (g_string_append (json, "{}]")->str);
      g_autoptr (EmberProfile) profile = ember_test_load (text);
      for (guint i = 0; i < N_QUERIES; i++)
        check_question (profile, events);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/grouper/against-naive", test_against_naive);
  return g_test_run ();
}
