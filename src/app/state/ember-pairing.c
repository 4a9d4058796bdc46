#include "app/state/ember-pairing.h"

#include "app/state/ember-job.h"

typedef struct
{
  GPtrArray *profiles[2];
  EmberRange ranges[2];
  EmberQuery query;
  gboolean per_step;
  GPtrArray *paired; /* names, two by two */
} Comparing;

struct _EmberPairing
{
  GObject parent_instance;
  GPtrArray *sides[2], *paired;
  EmberQuery query;
  gboolean per_step;
  EmberComparison *comparison;
  GCancellable *job;
};

G_DEFINE_FINAL_TYPE (EmberPairing, ember_pairing, G_TYPE_OBJECT)

static guint changed_signal;

EmberDocument *
ember_pairing_get_document (EmberPairing *self, guint side)
{
  return self->sides[side]->pdata[0];
}

GPtrArray *
ember_pairing_list_documents (EmberPairing *self)
{
  GPtrArray *all = ember_documents_new ();

  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < self->sides[side]->len; i++)
      g_ptr_array_add (all, g_object_ref (self->sides[side]->pdata[i]));
  return all;
}

EmberComparison *
ember_pairing_get_comparison (EmberPairing *self)
{
  return self->comparison;
}

static Comparing *
make_request (EmberPairing *self)
{
  Comparing *request = g_new (Comparing, 1);

  *request = (Comparing){ .query = self->query,
                          .per_step = self->per_step,
                          .paired = g_ptr_array_copy (self->paired, (GCopyFunc) (GCallback) g_strdup, NULL) };
  request->query.filter = ember_filter_copy (&self->query.filter);
  for (guint side = 0; side < 2; side++)
    {
      request->profiles[side] = ember_documents_get_profiles (self->sides[side]);
      request->ranges[side] = ember_document_get_timeline (ember_pairing_get_document (self, side)).range;
    }
  return request;
}

static gpointer
compare (gpointer request, GCancellable *cancellable, GError **error)
{
  const Comparing *asked = request;
  g_autofree EmberPair *pairs = g_new (EmberPair, asked->paired->len / 2);
  EmberCompareOptions options = {
    .query = &asked->query, .per_step = asked->per_step, .pairs = pairs, .n_pairs = asked->paired->len / 2
  };

  for (guint i = 0; i < options.n_pairs * 2; i++)
    pairs[i / 2].names[i % 2] = asked->paired->pdata[i];
  for (guint side = 0; side < 2; side++)
    {
      options.profiles[side] = (EmberProfile **) asked->profiles[side]->pdata;
      options.n_profiles[side] = asked->profiles[side]->len;
      options.ranges[side] = asked->ranges[side];
    }
  return ember_compare (&options, cancellable);
}

static void
free_request (gpointer request)
{
  Comparing *asked = request;

  g_ptr_array_unref (asked->profiles[0]);
  g_ptr_array_unref (asked->profiles[1]);
  g_ptr_array_unref (asked->paired);
  ember_query_clear (&asked->query);
  g_free (asked);
}

static void
take_comparison (gpointer owner, gpointer comparison, const GError *error)
{
  EmberPairing *self = owner;

  g_clear_pointer (&self->comparison, ember_comparison_unref);
  self->comparison = comparison;
  g_signal_emit (self, changed_signal, 0);
}

static void
compare_again (EmberPairing *self)
{
  static const EmberJobType type = { compare, take_comparison, free_request, (GDestroyNotify) ember_comparison_unref };

  if (self->query.n_group_by > 0)
    ember_job_start (&self->job, &type, self, make_request (self));
}

static void
on_document_changed (EmberPairing *self, guint changes)
{
  if (changes & (EMBER_CHANGED_PROFILE | EMBER_CHANGED_RANGE))
    compare_again (self);
}

void
ember_pairing_set_query (EmberPairing *self, EmberQuery query)
{
  ember_query_clear (&self->query);
  self->query = query;
  compare_again (self);
}

void
ember_pairing_start (EmberPairing *self)
{
  if (self->query.n_group_by == 0)
    ember_pairing_set_query (
        self, ember_query_default (ember_document_get_profile (ember_pairing_get_document (self, EMBER_NEW))));
}

void
ember_pairing_set_per_step (EmberPairing *self, gboolean per_step)
{
  self->per_step = per_step;
  compare_again (self);
}

void
ember_pairing_pair (EmberPairing *self, const char *base_name, const char *new_name)
{
  if (base_name)
    {
      g_ptr_array_add (self->paired, g_strdup (base_name));
      g_ptr_array_add (self->paired, g_strdup (new_name));
    }
  else
    g_ptr_array_set_size (self->paired, 0);
  compare_again (self);
}

EmberPairing *
ember_pairing_new (GPtrArray *const *sides)
{
  EmberPairing *self = g_object_new (EMBER_TYPE_PAIRING, NULL);

  for (guint side = 0; side < 2; side++)
    {
      self->sides[side] = g_ptr_array_ref (sides[side]);
      for (guint i = 0; i < sides[side]->len; i++)
        g_signal_connect_object (sides[side]->pdata[i], "changed", G_CALLBACK (on_document_changed), self,
                                 G_CONNECT_SWAPPED);
    }
  return self;
}

static void
ember_pairing_finalize (GObject *object)
{
  EmberPairing *self = EMBER_PAIRING (object);

  ember_job_cancel (&self->job);
  g_clear_pointer (&self->comparison, ember_comparison_unref);
  g_ptr_array_unref (self->sides[0]);
  g_ptr_array_unref (self->sides[1]);
  g_ptr_array_unref (self->paired);
  ember_query_clear (&self->query);
  G_OBJECT_CLASS (ember_pairing_parent_class)->finalize (object);
}

static void
ember_pairing_class_init (EmberPairingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_pairing_finalize;
  changed_signal = g_signal_new ("changed", EMBER_TYPE_PAIRING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_pairing_init (EmberPairing *self)
{
  self->paired = g_ptr_array_new_with_free_func (g_free);
}
