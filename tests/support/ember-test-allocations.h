/* A synthetic trace with allocations and matrix products. */
#pragma once

#define EMBER_TEST_SLICE(category, name, start, duration, args)                                                        \
  "{'ph':'X','cat':'" category "','name':'" name "','pid':9,'tid':9,'ts':" #start ",'dur':" #duration ",'args':{" args \
  "}},"
#define EMBER_TEST_CHANGE(time, address, bytes, total)                                                                 \
  "{'ph':'i','s':'t','name':'[memory]','pid':9,'tid':9,'ts':" #time                                                    \
  ",'args':{'Device Type':1,'Device Id':0,'Addr':" #address ",'Bytes':" #bytes ",'Total Allocated':" #total            \
  ",'Total Reserved':4000}},"
#define EMBER_TEST_PRODUCT(start, rows, duration)                                                                      \
  EMBER_TEST_SLICE ("cpu_op", "aten::mm", start, 3,                                                                    \
                    "'Input Dims':[[" #rows ",1000],[1000,1000]],'Input type':['float','float']")                      \
  EMBER_TEST_SLICE ("cuda_runtime", "cudaLaunchKernel", start, 1, "'correlation':" #start)                             \
  "{'ph':'X','cat':'kernel','name':'k','pid':0,'tid':7,'ts':" #start ".5,'dur':" #duration                             \
  ",'args':{'device':0,'stream':7,'correlation':" #start "}},"

/* 1000 bytes are there before it, of which 100 are freed. Address 1 is used twice. The peak is at 45 µs. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments become JSON */
#define EMBER_TEST_ALLOCATIONS(last_bytes, peak)                                                                       \
  "{'traceEvents':[" EMBER_TEST_SLICE ("user_annotation", "forward", 0, 35, "") EMBER_TEST_SLICE (                     \
      "python_function", "nn.Module: Linear_0", 9, 12, "") EMBER_TEST_SLICE ("cpu_op", "aten::linear", 10, 10, "")     \
      EMBER_TEST_SLICE ("cpu_op", "aten::empty", 11, 3, "") EMBER_TEST_CHANGE (12, 1, 200, 1200)                       \
          EMBER_TEST_CHANGE (15, 2, 300, 1500) EMBER_TEST_CHANGE (25, 1, -200, 1300)                                   \
              EMBER_TEST_CHANGE (30, 7, -100, 1200) EMBER_TEST_SLICE ("cpu_op", "aten::add", 40, 10, "")               \
                  EMBER_TEST_CHANGE (45, 1, last_bytes, peak) EMBER_TEST_CHANGE (60, 1, -last_bytes, 1200)             \
                      EMBER_TEST_PRODUCT (70, 1000, 4) EMBER_TEST_PRODUCT (                                            \
                          80, 10, 2) "{'ph':'X','cat':'cpu_op','name':'end','pid':9,'tid':9,'ts':99,'dur':1}]}"
/* NOLINTEND(bugprone-macro-parentheses) */
