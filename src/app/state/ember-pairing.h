/* The two sides of a comparison, how they are to be compared, and the result, kept up to date. */
#pragma once

#include "analysis/compare/ember-compare.h"
#include "app/state/ember-document.h"

#define EMBER_TYPE_PAIRING (ember_pairing_get_type ())
/* Signal: "changed", once there is a new comparison. */
G_DECLARE_FINAL_TYPE (EmberPairing, ember_pairing, EMBER, PAIRING, GObject)

/* @sides are two arrays of EmberDocument. Nothing is compared until there is a query. */
EmberPairing *ember_pairing_new (GPtrArray *const *sides);
/* Returns: the first run of @side, which is the one shown */
EmberDocument *ember_pairing_get_document (EmberPairing *self, guint side);
/* Returns: (transfer full): every run of both sides */
GPtrArray *ember_pairing_list_documents (EmberPairing *self);
/* Returns: (transfer none) (nullable) */
EmberComparison *ember_pairing_get_comparison (EmberPairing *self);
/* Compares with the default query, unless it has one. */
void ember_pairing_start (EmberPairing *self);
/* Takes @query. */
void ember_pairing_set_query (EmberPairing *self, EmberQuery query);
void ember_pairing_set_per_step (EmberPairing *self, gboolean per_step);
/* Takes two names for the same work; with NULL, forgets all such pairs. */
void ember_pairing_pair (EmberPairing *self, const char *base_name, const char *new_name);
