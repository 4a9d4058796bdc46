/* Pieces of a trace, for the rows of ember_test_add_trace_cases(). */
#pragma once

#include "ember-test-trace.h"

#define EVENT(phase, name, ts, more) "{'ph':'" phase "','name':'" name "','pid':1,'tid':2,'ts':" #ts more "},\n"
#define SLICE(name, ts, dur) EVENT ("X", name, ts, ",'dur':" #dur)
#define ON(pid, tid, name, ts, dur, more)                                                                              \
  "{'ph':'X','name':'" name "','pid':" #pid ",'tid':" #tid ",'ts':" #ts ",'dur':" #dur more "},\n"
#define PROCESS(pid, name) "{'ph':'M','name':'process_name','pid':" #pid ",'args':{'name':'" name "'}},\n"
#define THREAD(pid, tid, name)                                                                                         \
  "{'ph':'M','name':'thread_name','pid':" #pid ",'tid':" #tid ",'args':{'name':'" name "'}},\n"
#define TRACE(events) "[" events "{}]"
#define MAIN "[Process 1 / Thread 2]\n"

/* As PyTorch writes them. @more is further arguments. */
#define CALL(pid, name, ts, id) ON (pid, 2, name, ts, 1, ",'cat':'cuda_runtime','args':{'correlation':" #id "}")
#define WORK(pid, name, ts, id, more) ON (pid, 7, name, ts, 1, ",'cat':'kernel','args':{'correlation':" #id more "}")
