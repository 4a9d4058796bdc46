/* Random programs of threads, streams and waits are run by a simulator that shares nothing with the analysis. From the
 * recording alone, the analysis must find the simulator's path, and predict what it does after a change. */
#include "analysis/path/ember-what-if.h"
#include "ember-test-recorder.h"

enum
{
  N_PROGRAMS = 150,
  N_ORDERS = 60,
  N_STREAMS = 3,
  N_EVENTS = 3,
  MAIN_THREAD = 1,
  HELPER_THREAD = 2
};

/* What an instant on the way to a time was spent on. */
typedef enum
{
  GEMM,
  RELU,
  NORM,
  COPIES,
  DECODE,
  AUGMENT,
  OTHER_HOST,
  LATENCY,
  N_USES
} Use;

static const char *const names[] = { "gemm", "relu", "norm", NULL, "decode", "augment" };

/* A time that knows the chain of causes which led to it. */
typedef struct
{
  gint64 time, spent[N_USES];
} Clock;

typedef enum
{
  COMPUTE,
  LAUNCH,
  LAUNCH_GRAPH,
  COPY_PINNED,
  COPY_BLOCKING,
  RECORD_EVENT,
  WAIT_IN_STREAM,
  SYNC_EVENT,
  SYNC_STREAM,
  SYNC_DEVICE,
  FREE,
  SWITCH_THREAD,
} Verb;

typedef struct
{
  Verb verb;
  Use use;
  guint stream, event;
  gint64 length, call, delay; /* of its work, of its call, and before its work starts */
} Order;

typedef struct
{
  EmberRecorder *recorder;
  const double *factors; /* by use */
  guint thread;
  Clock host, streams[N_STREAMS], events[N_EVENTS];
} Machine;

/* A target of --what-if, and the uses that it stands for. */
static const struct
{
  const char *target;
  Use first, last;
} targets[] = { { "gemm", GEMM, GEMM }, { "gpu", GEMM, COPIES }, { "decode", DECODE, DECODE } };

static const double unchanged[N_USES] = { 1, 1, 1, 1, 1, 1, 1, 1 };

static Clock
later (Clock a, Clock b)
{
  return b.time > a.time ? b : a;
}

static EmberRange
spend (const Machine *self, Clock *clock, Use use, gint64 length)
{
  length = (gint64) ((double) length * self->factors[use]);
  clock->spent[use] += length;
  clock->time += length;
  return (EmberRange){ clock->time - length, clock->time };
}

static guint
note_call (Machine *self, const Order *order, EmberRange time, const char *function)
{
  return ember_recorder_add_call (self->recorder, self->thread, time, function, 1 + order->stream, order->event);
}

static guint
call (Machine *self, const Order *order, const char *function)
{
  return note_call (self, order, spend (self, &self->host, OTHER_HOST, order->call), function);
}

static EmberRange
run_work (Machine *self, const Order *order, Clock launched, Use use)
{
  Clock *stream = &self->streams[order->stream];

  *stream = later (*stream, launched);
  spend (self, stream, LATENCY, order->delay);
  return spend (self, stream, use, order->length);
}

static void
launch (Machine *self, const Order *order, const char *function, guint count)
{
  const Clock launched = self->host;
  guint id = call (self, order, function);

  for (guint i = 0; i < count; i++)
    ember_recorder_add_work (self->recorder, id, 1 + order->stream, run_work (self, order, launched, order->use),
                             order->use == COPIES ? "pinned" : names[order->use]);
}

static guint
wait_for (Machine *self, const Order *order, Clock awaited, const char *function)
{
  gint64 start = self->host.time;

  self->host = later (self->host, awaited);
  spend (self, &self->host, self->host.time > start ? LATENCY : OTHER_HOST, order->call);
  return note_call (self, order, (EmberRange){ start, self->host.time }, function);
}

static Clock
get_device_time (const Machine *self)
{
  Clock all = { 0 };

  for (guint i = 0; i < N_STREAMS; i++)
    all = later (all, self->streams[i]);
  return all;
}

static void
obey (Machine *self, const Order *order)
{
  EmberRange time;

  switch (order->verb)
    {
    case COMPUTE:
      time = spend (self, &self->host, order->use, order->length);
      ember_recorder_add_host (self->recorder, self->thread, time, names[order->use]);
      break;
    case LAUNCH:
    case LAUNCH_GRAPH:
      launch (self, order, order->verb == LAUNCH ? "LaunchKernel" : "GraphLaunch", order->verb == LAUNCH ? 1 : 3);
      break;
    case COPY_PINNED:
      launch (self, order, "MemcpyAsync", 1);
      break;
    case COPY_BLOCKING:
      time = run_work (self, order, self->host, COPIES);
      ember_recorder_add_work (self->recorder, wait_for (self, order, self->streams[order->stream], "Memcpy"),
                               1 + order->stream, time, "download");
      break;
    case RECORD_EVENT:
      self->events[order->event] = self->streams[order->stream];
      call (self, order, "EventRecord");
      break;
    case WAIT_IN_STREAM:
      self->streams[order->stream] = later (self->streams[order->stream], self->events[order->event]);
      call (self, order, "StreamWaitEvent");
      break;
    case SYNC_EVENT:
      wait_for (self, order, self->events[order->event], "EventSynchronize");
      break;
    case SYNC_STREAM:
      wait_for (self, order, self->streams[order->stream], "StreamSynchronize");
      break;
    default:
      wait_for (self, order, get_device_time (self), order->verb == FREE ? "Free" : "DeviceSynchronize");
    }
}

/* The main thread sleeps while autograd's thread obeys the orders up to the next switch. Returns: the last of them */
static const Order *
run_backward (Machine *self, const Order *order, const Order *end)
{
  gint64 start = self->host.time;

  self->thread = HELPER_THREAD;
  spend (self, &self->host, OTHER_HOST, order->call);
  for (order++; order < end && order->verb != SWITCH_THREAD; order++)
    obey (self, order);
  spend (self, &self->host, OTHER_HOST, EMBER_MICROSECOND);
  ember_recorder_add_host (self->recorder, HELPER_THREAD, (EmberRange){ start, self->host.time },
                           "autograd::engine::evaluate_function: MmBackward0");
  self->thread = MAIN_THREAD;
  ember_recorder_add_host (self->recorder, MAIN_THREAD, spend (self, &self->host, OTHER_HOST, EMBER_MICROSECOND),
                           "aten::add_");
  return order;
}

/* Returns: when it ends */
static Clock
simulate (const Order *program, const double *factors, EmberRecorder *recorder)
{
  Machine machine = { recorder, factors, MAIN_THREAD };
  const Order *end = program + N_ORDERS;

  ember_recorder_add_host (recorder, MAIN_THREAD, spend (&machine, &machine.host, OTHER_HOST, EMBER_MICROSECOND),
                           "aten::empty");
  for (const Order *order = program; order < end; order++)
    {
      spend (&machine, &machine.host, OTHER_HOST, order->call);
      if (order->verb == SWITCH_THREAD)
        order = run_backward (&machine, order, end);
      else
        obey (&machine, order);
    }
  ember_recorder_add_host (recorder, MAIN_THREAD, spend (&machine, &machine.host, OTHER_HOST, EMBER_MICROSECOND),
                           "aten::item");
  return later (machine.host, get_device_time (&machine));
}

/* Lengths are even, so that halving them is exact. */
static gint64
pick_length (int least_us, int most_us)
{
  return (gint64) g_test_rand_int_range (least_us * 500, most_us * 500) * 2;
}

static void
write_program (Order *program)
{
  static const Verb verbs[] = { COMPUTE,      COMPUTE,      COMPUTE,      LAUNCH,         LAUNCH,         LAUNCH,
                                LAUNCH,       LAUNCH,       LAUNCH,       LAUNCH_GRAPH,   COPY_PINNED,    COPY_BLOCKING,
                                RECORD_EVENT, RECORD_EVENT, RECORD_EVENT, WAIT_IN_STREAM, WAIT_IN_STREAM, SYNC_EVENT,
                                SYNC_STREAM,  SYNC_DEVICE,  FREE,         SWITCH_THREAD };
  gboolean is_recorded[N_EVENTS] = { FALSE };
  int host_pace = g_test_rand_int_range (20, 900);

  for (Order *order = program; order < program + N_ORDERS; order++)
    {
      *order = (Order){ verbs[g_test_rand_int_range (0, G_N_ELEMENTS (verbs))] };
      order->use = order->verb == COMPUTE       ? (Use) g_test_rand_int_range (DECODE, AUGMENT + 1)
                   : order->verb == COPY_PINNED ? COPIES
                                                : (Use) g_test_rand_int_range (GEMM, NORM + 1);
      order->stream = (guint) g_test_rand_int_range (0, N_STREAMS);
      order->event = (guint) g_test_rand_int_range (0, N_EVENTS);
      order->length = pick_length (5, order->verb == COMPUTE ? host_pace : 500);
      order->call = pick_length (1, 8);
      order->delay = pick_length (1, 10);
      if ((order->verb == WAIT_IN_STREAM || order->verb == SYNC_EVENT) && !is_recorded[order->event])
        order->verb = RECORD_EVENT;
      is_recorded[order->event] |= order->verb == RECORD_EVENT;
    }
}

static gint64
find_on_path (const EmberExplanation *explanation, const char *name)
{
  for (guint i = 0; i < explanation->n_rows; i++)
    if (g_str_equal (explanation->rows[i].cause->name, name))
      return explanation->rows[i].time;
  return 0;
}

/* Returns: the time that the path puts down to something else than the simulator does */
static gint64
measure_path_error (const EmberProfile *profile, const Clock *end)
{
  g_autoptr (EmberExplanation) explanation = ember_explain (profile, EMBER_ALL_TIME, EMBER_ROWS_BY_CAUSE);
  const gint64 *parts = explanation->parts;
  gint64 error = ABS (parts[EMBER_PATH_COPIES] - end->spent[COPIES])
                 + ABS (parts[EMBER_PATH_LATENCY] - end->spent[LATENCY])
                 + ABS (parts[EMBER_PATH_HOST] - end->spent[DECODE] - end->spent[AUGMENT] - end->spent[OTHER_HOST]);

  g_assert_cmpint (explanation->window.end - explanation->window.start, ==, end->time);
  g_assert_cmpint (ember_explanation_get_length (explanation), ==, end->time);
  for (Use use = GEMM; use <= NORM; use++)
    error += ABS (find_on_path (explanation, names[use]) - end->spent[use]);
  return error / 2;
}

static gint64
predict (const EmberProfile *profile, const char *target, double factor)
{
  g_autoptr (EmberWhatIf) what_if = ember_what_if_new (profile, EMBER_ALL_TIME);

  ember_what_if_scale (what_if, factor);
  ember_what_if_add_target (what_if, target);
  return ember_what_if_predict (what_if).window;
}

static gint64
simulate_change (const Order *program, guint target, double factor)
{
  EmberRecorder *unused = ember_recorder_new (EMBER_AS_PYTORCH, FALSE);
  double factors[N_USES];

  for (Use use = 0; use < N_USES; use++)
    factors[use] = use >= targets[target].first && use <= targets[target].last ? factor : 1;

  gint64 end = simulate (program, factors, unused).time;
  ember_recorder_free (unused);
  return end;
}

static void
test_recorded_waits (gconstpointer dialect)
{
  static const double factors[] = { 0, 0.5, 1, 3 };

  for (guint i = 0; i < N_PROGRAMS; i++)
    {
      Order program[N_ORDERS];
      EmberRecorder *recorder = ember_recorder_new (GPOINTER_TO_UINT (dialect), TRUE);

      write_program (program);

      const Clock end = simulate (program, unchanged, recorder);
      g_autoptr (EmberProfile) profile = ember_recorder_finish (recorder);
      g_assert_cmpint (measure_path_error (profile, &end), ==, 0);
      for (guint target = 0; target < G_N_ELEMENTS (targets); target++)
        for (guint f = 0; f < G_N_ELEMENTS (factors); f++)
          g_assert_cmpint (predict (profile, targets[target].target, factors[f]), ==,
                           simulate_change (program, target, factors[f]));
    }
}

/* A wait that cost nothing leaves no trace, so here the answers are only close. */
static void
test_inferred_waits (gconstpointer dialect)
{
  double path_error = 0, errors[G_N_ELEMENTS (targets)] = { 0 };

  for (guint i = 0; i < N_PROGRAMS; i++)
    {
      Order program[N_ORDERS];
      EmberRecorder *recorder = ember_recorder_new (GPOINTER_TO_UINT (dialect), FALSE);

      write_program (program);

      const Clock end = simulate (program, unchanged, recorder);
      g_autoptr (EmberProfile) profile = ember_recorder_finish (recorder);
      path_error += (double) measure_path_error (profile, &end) / (double) end.time / N_PROGRAMS;
      g_assert_cmpint (predict (profile, "gpu", 1), ==, end.time);
      for (guint target = 0; target < G_N_ELEMENTS (targets); target++)
        errors[target] += fabs ((double) predict (profile, targets[target].target, 0.5)
                                    / (double) simulate_change (program, target, 0.5)
                                - 1)
                          / N_PROGRAMS;
    }
  g_test_message ("Mean errors: %.2f%% of the path, and %.2f%%, %.2f%% and %.2f%% of a predicted time",
                  100 * path_error, 100 * errors[0], 100 * errors[1], 100 * errors[2]);
  g_assert_cmpfloat (path_error, <, 0.01);
  for (guint target = 0; target < G_N_ELEMENTS (targets); target++)
    g_assert_cmpfloat (errors[target], <, 0.01);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (EmberDialect dialect = 0; dialect < EMBER_N_DIALECTS; dialect++)
    {
      g_autofree char *recorded = g_strconcat ("/simulated/recorded-waits/", ember_dialect_get_name (dialect), NULL);
      g_autofree char *inferred = g_strconcat ("/simulated/inferred-waits/", ember_dialect_get_name (dialect), NULL);

      if (dialect != EMBER_AS_PYTORCH_ROCM)
        g_test_add_data_func (recorded, GUINT_TO_POINTER (dialect), test_recorded_waits);
      g_test_add_data_func (inferred, GUINT_TO_POINTER (dialect), test_inferred_waits);
    }
  return g_test_run ();
}
