/* The kernels that rules judge by their metrics. */
#pragma once

#include "analysis/findings/ember-finding-rule.h"
#include "analysis/kernels/ember-kernel-advice.h"

typedef struct
{
  EmberKernel facts;   /* the gauges of all its launches, and the shape of the longest */
  EmberTally launches; /* its time is 0 if the file has none */
} EmberKernelMetrics;

/* Returns: whether the kernel had the gauges that it takes */
typedef gboolean (*EmberKernelFunc) (EmberScan *scan, const EmberKernelMetrics *kernel);

/* Visits the kernels, those launched most often first. */
EmberLack ember_scan_judge_kernels (EmberScan *scan, EmberKernelFunc judge);
/* Returns: the kernel's launches, at a cost of this @part of their time. It borrows from @self. */
EmberTally ember_kernel_metrics_cost (const EmberKernelMetrics *self, double part);
/* Frees @text. Returns: a copy that lasts as long as the findings */
const char *ember_scan_keep_text (EmberScan *scan, char *text);
