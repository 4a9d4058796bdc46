/* What stands above the rows of an explanation. */
#include "analysis/path/ember-sentence.h"
#include "analysis/ranks/ember-path-waits.h"
#include "base/ember-escape.h"
#include "report/ember-explain-table.h"

#include <glib/gi18n.h>

static void
append_time (GString *out, const char *name, gint64 time, const char *after)
{
  g_string_append_printf (out, "\"%s_ns\": ", name);
  if (time == EMBER_ABSENT)
    g_string_append (out, "null");
  else
    ember_append_integer (out, time);
  g_string_append (out, after);
}

static void
append_window (GString *out, EmberRange window, const gint64 *parts)
{
  append_time (out, "start", window.start, ", ");
  append_time (out, "window", window.end - window.start, ", \"parts\": {");
  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    append_time (out, ember_path_part_get_id (part), parts[part], part + 1 < EMBER_N_PATH_PARTS ? ", " : "}");
}

static void
append_steps (const EmberExplanation *explanation, GString *out)
{
  const EmberProfile *profile = explanation->profile;

  g_string_append (out, "\"steps\": [");
  for (guint i = 0; i < explanation->n_steps; i++)
    {
      const EmberPathStep *step = &explanation->steps[i];

      g_string_append (out, i > 0 ? ",\n{\"name\": " : "\n{\"name\": ");
      ember_append_json (out, ember_profile_name (profile, ember_profile_slice (profile, step->slice)->name));
      g_string_append (out, ", ");
      append_window (out, step->time, step->parts);
      g_string_append_c (out, '}');
    }
  g_string_append (out, "], ");
}

static void
append_waits (const EmberExplanation *explanation, GString *out)
{
  g_autoptr (EmberPathWaits) self = ember_path_waits_new (explanation);
  if (!self)
    {
      g_string_append (out, "\"communication\": null, ");
      return;
    }

  g_string_append (out, "\"communication\": {");
  append_time (out, "transfer", self->transfer, ", ");
  append_time (out, "unmatched", self->unmatched, ", \"waits\": [");
  for (guint i = 0; i < self->n_waits; i++)
    {
      g_string_append_printf (out, "%s{\"rank\": %" G_GINT64_FORMAT ", ", i > 0 ? ", " : "", self->waits[i].rank);
      append_time (out, "wait", self->waits[i].time, "}");
    }
  g_string_append (out, "]}, ");
}

void
ember_explain_append_json (const EmberExplanation *explanation, const EmberPrediction *what_if, GString *out)
{
  g_autofree char *sentence = ember_explanation_describe (explanation);
  g_auto (GStrv) caveats = ember_explanation_list_caveats (explanation);

  g_string_append (out, "\"sentence\": ");
  ember_append_json (out, sentence);
  g_string_append (out, ", \"caveats\": [");
  for (char **caveat = caveats; *caveat; caveat++)
    {
      ember_append_json (out, *caveat);
      g_string_append (out, caveat[1] ? ", " : "");
    }
  g_string_append (out, "], ");
  if (ember_profile_has_path (explanation->profile))
    append_window (out, explanation->window, explanation->parts);
  else
    g_string_append (out, "\"start_ns\": null, \"window_ns\": null, \"parts\": null");
  if (explanation->n_rows > 0)
    g_string_append_printf (out, ", \"bound\": \"%s\", ", ember_path_part_get_id (explanation->bound));
  else
    g_string_append (out, ", \"bound\": null, ");
  append_time (out, "step", explanation->step, ", ");
  append_steps (explanation, out);
  append_waits (explanation, out);
  if (!what_if)
    return;
  g_string_append (out, "\"what_if\": {");
  append_time (out, "window", what_if->window, ", ");
  append_time (out, "gain", what_if->gain, ", ");
  append_time (out, "step", what_if->step, "}, ");
}

char *
ember_prediction_describe (const EmberPrediction *self, const EmberExplanation *explanation)
{
  gint64 before = self->window + self->gain;
  const EmberText change = ember_format_time (ABS (self->gain)), share = ember_format_share (ABS (self->gain), before),
                  window = ember_format_time (self->window);
  GString *text = g_string_new (NULL);

  if (self->gain == 0)
    g_string_printf (text, _ ("The change would gain nothing: the time stays %s."), window.text);
  else if (self->gain > 0)
    g_string_printf (text, _ ("The change would gain %s (%s), for a time of %s."), change.text, share.text,
                     window.text);
  else
    g_string_printf (text, _ ("The change would cost %s (%s), for a time of %s."), change.text, share.text,
                     window.text);
  if (self->step != EMBER_ABSENT && explanation->step != EMBER_ABSENT && self->step != explanation->step)
    g_string_append_printf (g_string_append_c (text, ' '), _ ("A step would take %s instead of %s."),
                            ember_format_time (self->step).text, ember_format_time (explanation->step).text);
  return g_string_free (text, FALSE);
}

static void
append_line (GString *out, const char *text, gboolean is_markdown)
{
  (is_markdown ? ember_append_markdown : ember_append_visible) (out, text);
  g_string_append (out, is_markdown ? "\n\n" : "\n");
}

void
ember_explain_append_text (const EmberExplanation *explanation, const EmberPrediction *what_if, gboolean is_markdown,
                           GString *out)
{
  g_autofree char *sentence = ember_explanation_describe (explanation);
  g_auto (GStrv) caveats = ember_explanation_list_caveats (explanation);
  g_autofree char *prediction = what_if ? ember_prediction_describe (what_if, explanation) : NULL;
  g_autoptr (GString) parts = g_string_new (NULL);

  append_line (out, sentence, is_markdown);
  for (char **caveat = caveats; *caveat; caveat++)
    append_line (out, *caveat, is_markdown);
  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    if (explanation->parts[part] > 0)
      g_string_append_printf (
          parts, "%s%s %s (%s)", parts->len > 0 ? " · " : "", ember_path_part_get_title (part),
          ember_format_time (explanation->parts[part]).text,
          ember_format_share (explanation->parts[part], ember_explanation_get_length (explanation)).text);
  if (parts->len > 0)
    append_line (out, parts->str, is_markdown);
  if (prediction)
    append_line (g_string_append (out, is_markdown ? "" : "\n"), prediction, is_markdown);
  if (parts->len > 0 && !is_markdown)
    g_string_append_c (out, '\n');
}
