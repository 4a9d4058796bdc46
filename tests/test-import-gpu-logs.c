/* nvprof's text and CSV, and the reports of `nsys stats`. All inputs are synthetic, and most are unaligned. */
#include "ember-test.h"

static const EmberImportCase cases[] = {
  { "/nvprof-log/summary",
    "==7== NVPROF is profiling process 7, command: ./heat\n"
    "step 1 of 2\n"
    "==7== Profiling application: ./heat\n"
    "==7== Profiling result:\n"
    "Type  Time(%)  Time  Calls  Avg  Min  Max  Name\n"
    " GPU activities:  75.00%  3.0000ms  2  1.5000ms  1.0000ms  2.0000ms  step(float*, int)\n"
    "  25.00%  1.0000ms  1  1.0000ms  1.0000ms  1.0000ms  [CUDA memcpy HtoD]\n"
    "  API calls:  100.00%  1.2e+03s  3  400.000s  999ns  1.12360s  cudaFree\n"
    " OpenACC (excl):  100.00%  5.0000us  1  5.0000us  5.0000us  5.0000us  acc_wait@heat.c:69\n",
    "Command: ./heat\n"
    "kernel step(float*, int) calls=2 total=3000000 min=1000000 max=2000000\n"
    "memcpy [CUDA memcpy HtoD] calls=1 total=1000000\n"
    "api cudaFree calls=3 total=1200000000000 min=999 max=1123600000\n"
    "op acc_wait@heat.c:69 exclusive calls=1 total=5000\n" },
  { "/nvprof-log/old-summary-two-runs",
    "==7== Profiling result:\n"
    "Time(%) Time Calls Avg Min Max Name\n"
    "100.00% 2.0000us 1 2.0000us 2.0000us 2.0000us cudaNamedKernel\n"
    "\n"
    "==7== API calls:\n"
    "Time(%) Time Calls Avg Min Max Name\n"
    "100.00% 4.0000us 1 4.0000us 4.0000us 4.0000us cudaMalloc\n"
    "me@host:~$ nvprof ./heat\n"
    "==8== Profiling result:\n"
    "Time(%) Time Calls Avg Min Max Name\n"
    "100.00% 3.0000us 1 3.0000us 3.0000us 3.0000us [CUDA memset]\n",
    "kernel cudaNamedKernel run=1 calls=1 total=2000\n"
    "api cudaMalloc run=1 calls=1 total=4000\n"
    "memset [CUDA memset] run=2 calls=1 total=3000\n" },
  { "/nvprof-log/per-gpu-with-units",
    "======== Profiling result:\n"
    "======== Device \"Model A (3)\"\n"
    "Type Time(%) Time Calls Avg Min Max Name\n"
    "% ns us us ms\n"
    "GPU activities: 100.00 1.72e+08 2 86000 72000 100 step\n",
    "kernel step device=3 calls=2 total=172000000 min=72000000 max=100000000\n" },
  { "/nvprof-log/nvtx-rows-are-not-added",
    "==7== Profiling result:\n"
    "No kernels were profiled.\n"
    "==7== NVTX result:\n"
    "==7==   Thread \"<unnamed>\" (id = 5)\n"
    "==7==     Range \"a: b\"\n"
    "Type Time(%) Time Calls Avg Min Max Name\n"
    "Range: 100.00% 9.0000us 1 9.0000us 9.0000us 9.0000us a: b\n"
    "GPU activities: 100.00% 2.0000us 1 2.0000us 2.0000us 2.0000us step\n",
    "range a: b calls=1 total=9000\n" },
  { "/nvprof-log/unified-memory",
    "==7== Unified Memory profiling result:\n"
    "Device \"Model A (0)\"\n"
    "Count Avg Size Min Size Max Size Total Size Total Time Name\n"
    "2 4.0000KB 4.0000KB 4.0000KB 8.0000KB 3.0000us Host To Device\n"
    "12 - - - - 9.0000us Gpu page fault groups\n"
    "Total CPU Page faults: 154\n"
    "\"Device\",\"Count\",\"Avg Size\",\"Min Size\",\"Max Size\",\"Total Size\",\"Total Time\",\"\"\n"
    "\"Model A (1)\",,,,,21B,0.000000,\"Gpu page fault groups\"\n",
    "paging [Unified Memory Memcpy HtoD] device=0 calls=2 total=3000 bytes=8192\n"
    "paging [Unified Memory GPU page faults] device=0 calls=12 total=9000\n"
    "paging [Unified Memory CPU page faults] calls=154\n"
    "paging [Unified Memory GPU page faults] device=1 calls=21\n" },
  { "/nvprof-log/every-form-of-a-time",
    "Type Time(%) Time Calls Avg Min Max Name\n"
    "API calls: 0% 1.050us 1 1us 1.0505us 2,05us plain\n"
    "100% 999999999.000000001s 1 1s 0.5ns 1000000000s long\n",
    "api plain calls=1 total=1050 min=1051 max=2050\n"
    "api long calls=1 total=999999999000000001 min=1 max=1000000000000000000\n" },
  { "/nvprof-log/cpu-samples-are-no-summary",
    "==7== Profiling result:\n"
    "======== CPU profiling result (bottom up):\n"
    "Time(%) Time Name\n"
    "74.40% 2.52616s | main\n",
    "note skipped x1: CPU profiling result\n"
    "note empty x1\n" },
  { "/nvprof-log/warnings",
    "==7== Profiling application: ./heat\n"
    "==7== Warning: 2 records have invalid timestamps.\n"
    "==7== Warning: Times may be equal.\n"
    "The timer is coarse.\n"
    "==7== Profiling result:\n"
    "No kernels were profiled.\n",
    "Command: ./heat\n"
    "note profiler-loss x1: Warning: 2 records have invalid timestamps.\n"
    "note profiler-message x1: Warning: Times may be equal. The timer is coarse.\n"
    "note empty x1\n" },
  { "/nvprof-log/only-an-error",
    "==7== NVPROF is profiling process 7, command: ./heat\n"
    "======== Error: CUDA profiling error.\n",
    "error: nvprof recorded no profile: CUDA profiling error" },
  { "/nvprof-log/an-error-over-several-lines",
    "===== Error:\n"
    "The variable HEAT\n"
    "is set.\n"
    "===== Error: bad environment.\n",
    "error: nvprof recorded no profile: The variable HEAT is set" },
  { "/nvprof-log/shares-fall-short",
    "Type Time(%) Time Calls Avg Min Max Name\n"
    "GPU activities: 99.90% 9.9900ms 1 9.9900ms 9.9900ms 9.9900ms step\n"
    "API calls: 100.00% 2us 1 2us 2us 2us cudaFree\n",
    "kernel step calls=1 total=9990000\n"
    "api cudaFree calls=1 total=2000\n"
    "note cut x1: a table’s shares add up to 99.90%\n" },
  { "/nsys-csv/rounded-and-truncated-shares",
    "Time (%),Total Time (ns),Instances,Name\n"
    "33.3,1000,1,a\n33.3,1000,1,b\n33.3,1000,1,c\n"
    "Time (%),Total Time (ns),Num Calls,Name\n"
    "66.0,2000,1,cudaFree\n33.0,1000,1,cudaMalloc\n",
    "kernel a calls=1 total=1000\nkernel b calls=1 total=1000\nkernel c calls=1 total=1000\n"
    "api cudaFree calls=1 total=2000\napi cudaMalloc calls=1 total=1000\n" },
  { "/nvprof-log/output-ran-into-a-row",
    "Start Duration Name\n"
    "1.0000ms 2.0000us cudaFree\n"
    "done2.0000ms 2.0000us cudaFree\n",
    "[CPU / API calls]\n"
    " api cudaFree 0+2000\n"
    "note bad-row x1\n" },
  { "/nvprof-log/valgrind-is-no-profile",
    "==7== Memcheck, a memory error detector\n"
    "==7== Warning: set address range perms\n",
    "error: not a profile" },
  { "/nvprof-log/csv",
    "==7== Profiling result:\n"
    "\"Type\",\"Time(%)\",\"Time\",\"Calls\",\"Avg\",\"Min\",\"Max\",\"Name\"\n"
    ",%,ms,,us,us,ms,\n"
    "\"GPU activities\",100.000000,1234.500000,1200,1028.750000,0.500000,2.000000,\"step(float*, int)\"\n",
    "kernel step(float*, int) calls=1200 total=1234500000 min=500 max=2000000\n" },
  { "/nvprof-log/csv-from-a-spreadsheet",
    "My run;;;;;;;\n"
    ";;;;;;;\n"
    "==7== Profiling result:;;;;;;;\n"
    "TYPE;TIME(%);TIME;CALLS;AVG;MIN;MAX;NAME\n"
    ";%;ms;;us;us;ms;\n"
    ";;;;;;;\n"
    "GPU activities;100;1.234,5;1.200;1.028,75;0,5;2;step(float*, int)\n",
    "kernel step(float*, int) calls=1200 total=1234500000 min=500 max=2000000\n" },
  { "/nvprof-log/csv-all-quoted",
    "\"==7== Profiling result:\"\n"
    "\"==7== Device \"\"Model A (3)\"\"\"\n"
    "\"Type\",\"Time(%)\",\"Time\",\"Calls\",\"Name\"\n"
    "\"\",\"%\",\"us\",\"\",\"\"\n"
    "\"GPU activities\",\"100.000000\",\"2.000000\",\"1\",\"step\"\n"
    "\"Total CPU Page faults: 4\"\n",
    "kernel step device=3 calls=1 total=2000\n"
    "paging [Unified Memory CPU page faults] calls=4\n" },
  { "/nvprof-log/csv-with-tabs",
    "Device\tCount\tAvg Size\tTotal Size\tTotal Time\t\n"
    "Model A (0)\t2\t4.000000KB\t8.000000KB\t0.000000\tHost To Device\n",
    "paging [Unified Memory Memcpy HtoD] device=0 calls=2 bytes=8192\n" },
  { "/nvprof-log/csv-ambiguous",
    "Type;Time(%);Time;Calls;Avg;Min;Max;Name\n"
    ";%;ms;;ms;ms;ms;\n"
    "API calls;100;1.234;1;1.234;1.234;1.234;cudaFree\n",
    "error: line 3, “1.234” could have" },
  { "/nvprof-log/csv-without-units",
    "==7== Profiling result:\n"
    "\"Type\",\"Time(%)\",\"Time\",\"Calls\",\"Avg\",\"Min\",\"Max\",\"Name\"\n"
    "\"GPU activities\",100.000000,1234.500000,1200,1028.750000,0.500000,2.000000,\"step(float*, int)\"\n",
    "error: has no unit" },
  { "/nvprof-log/metric-cut-before-its-mean",
    "==7== Metric result:\n"
    "Invocations Metric Name Metric Description Min Max Avg\n"
    "Kernel: k\n"
    "2 ipc Executed IPC 1.000000 2.000000 1.500000\n"
    "2 flop_sp_efficiency FLOP Efficiency(Peak Single) 1.00% 9.00%",
    "metric ipc of k 2x 1/2/1.5\nnote cut x1\n" },
  { "/nvprof-log/csv-cut-in-a-name",
    "==7== Profiling result:\n"
    "\"Type\",\"Time(%)\",\"Time\",\"Calls\",\"Avg\",\"Min\",\"Max\",\"Name\"\n"
    ",%,ms,,us,us,ms,\n"
    "\"GPU activities\",100.000000,1234.500000,1200,1028.750000,0.500000,2.000000,\"step(float*, int)\"\n"
    "\"GPU activities\",1.0,1.0,1,1.0,1.0,1.0,\"oth",
    "kernel step(float*, int) calls=1200 total=1234500000 min=500 max=2000000\n"
    "note cut x1\n" },
  { "/nvprof-log/bad-row",
    "Time(%) Time Calls Avg Min Max Name\n"
    "50.00% 2.0000us one 2.0000us 2.0000us 2.0000us step\n",
    "note bad-row x1\n"
    "note empty x1\n" },
  { "/nvprof-log/both-traces",
    "Start Duration Grid Size Block Size Regs* SSMem* DSMem* Size Throughput SrcMemType DstMemType Device Context Stream Name\n"
    "1.0000ms 5.0000us - - - - - - - - - - - - cudaLaunchKernel (step(float*, int) [12])\n"
    "the program says 3 things\n"
    "2.0000ms 1.5000us (4 2 1) (32 1 1) 16 1.0000KB 0B - - - - GeForce GTX 105 1 7 step(float*, int) [12]\n"
    "3.0000ms 1.0000us - - - - - 0.9766KB 1.0GB/s Pageable Device GeForce GTX 105 2 9 [CUDA memcpy HtoD]\n"
    "\n"
    "Regs: Number of registers.\n",
    "[CPU / API calls]\n"
    " api cudaLaunchKernel 0+5000 corr=12 link=1000000\n"
    "[GPU 0: GeForce GTX 105 / Stream 7]\n"
    " kernel step(float*, int) 1000000+1500 corr=12 grid=4x2x1 block=32x1x1 regs=16 ssmem=1024 dsmem=0 ctx=1 link=0\n"
    "[GPU 1: GeForce GTX 105 / Stream 9]\n"
    " memcpy [CUDA memcpy HtoD] 2000000+1000 ctx=2 bytes=1000 from=Pageable to=Device\n" },
  { "/nvprof-log/unified-memory-trace",
    "Start  Duration  Grid Size  Block Size  Regs*  SSMem*  DSMem*  Device  Context  Stream  Unified Memory  Virtual Address  Name\n"
    "1.00000s  -  -  -  -  -  -  -  -  -  PC 0x4034d6  0x7f00  [Unified Memory CPU page faults]\n"
    "1.10000s  2.0000us  -  -  -  -  -  Model A (0)  -  -  49  0x7f00  [Unified Memory GPU page faults]\n"
    "1.20000s  3.0000us  -  -  -  -  -  Model A (0)  -  -  48.000000KB  0x7f00  [Unified Memory Memcpy HtoD]\n",
    "[GPU 0: Model A / Unified memory]\n"
    " paging [Unified Memory CPU page faults] 0+0 count=1\n"
    " paging [Unified Memory GPU page faults] 100000000+2000 count=49\n"
    " paging [Unified Memory Memcpy HtoD] 200000000+3000 bytes=49152\n" },
  { "/nvprof-log/api-trace-with-nvtx",
    "Start Duration Name\n"
    "0ns - [Range start] solve (Domain: <unnamed>)\n"
    "10ns 50ns cudaFree\n"
    "20ns 5ns cudaGetDevice\n"
    "70ns - [Marker] ready\n"
    "80ns - [Range end] solve (Domain: <unnamed>)\n"
    "90ns - [Range end] earlier (Domain: <unnamed>)\n",
    "[CPU / NVTX ranges]\n"
    " range solve 0+80\n"
    "  mark ready 70+0\n"
    "[CPU / API calls]\n"
    " api cudaFree 10+50\n"
    "  api cudaGetDevice 20+5\n"
    "note stray-end x1\n" },
  { "/nvprof-log/trace-csv",
    "\"Start\",\"Duration\",\"Grid X\",\"Grid Y\",\"Grid Z\",\"Block X\",\"Block Y\",\"Block Z\",\"Static SMem\",\"Size\",\"Device\",\"Context\",\"Stream\",\"Name\"\n"
    "s,ms,,,,,,,KB,MB,,,,\n"
    "1.000000,2.304000e-03,4,2,1,32,1,1,2.000000,,\"Model A (1)\",\"1\",\"7\",\"step(int) [110]\"\n"
    "1.500000,1.000000,,,,,,,,0.500000,\"Model A (1)\",\"1\",\"7\",\"[CUDA memset]\"\n",
    "[GPU 1: Model A / Stream 7]\n"
    " kernel step(int) 0+2304 corr=110 grid=4x2x1 block=32x1x1 ssmem=2048 ctx=1\n"
    " memset [CUDA memset] 500000000+1000000 ctx=1 bytes=524288\n" },
  { "/nvprof-log/summary-and-trace-count-once",
    "==7== Profiling result:\n"
    "Time(%) Time Calls Avg Min Max Name\n"
    "100.00% 1.5000us 1 1.5000us 1.5000us 1.5000us step(float*, int)\n"
    "Start Duration Grid Size Block Size Regs* SSMem* DSMem* Size Throughput SrcMemType DstMemType Device Context Stream Name\n"
    "2.0000ms 1.5000us (4 2 1) (32 1 1) 16 1.0000KB 0B - - - - GeForce GTX 105 1 7 step(float*, int) [12]\n"
    "Regs: Number of registers.\n",
    "[GPU 0: GeForce GTX 105 / Stream 7]\n"
    " kernel step(float*, int) 0+1500 corr=12 grid=4x2x1 block=32x1x1 regs=16 ssmem=1024 dsmem=0 ctx=1\n" },
  { "/nvprof-log/no-header-summary",
    "50.00% 2.0000us 1 2.0000us 2.0000us 2.0000us step(int)\n"
    "50.00% 2.0000us 1 2.0000us 2.0000us 2.0000us cudaFree\n",
    "kernel step(int) calls=1 total=2000\n"
    "api cudaFree calls=1 total=2000\n"
    "note no-header x1\n" },
  { "/nvprof-log/no-header-gpu-trace",
    "2.0000ms 1.5000us (4 2 1) (32 1 1) 16 1.0000KB 0B - - - - GeForce GTX 105 1 7 step(float*, int) [12]\n",
    "[GPU 0: GeForce GTX 105 / Stream 7]\n"
    " kernel step(float*, int) 0+1500 corr=12 grid=4x2x1 block=32x1x1 regs=16 ssmem=1024 dsmem=0 ctx=1\n"
    "note no-header x1\n" },
  { "/nvprof-log/no-header-api-trace", "1.0000ms 2.0000us cudaFree\n",
    "[CPU / API calls]\n"
    " api cudaFree 0+2000\n"
    "note no-header x1\n" },
  { "/nvprof-log/colours-and-lone-returns",
    "Start Duration Name\r\033[1;32m1.0000ms\033[0m\302\2402.0000us cudaFree\033[K\r",
    "[CPU / API calls]\n"
    " api cudaFree 0+2000\n" },
  { "/nvprof-log/metrics",
    "==7== Profiling result:\n"
    "==7== Metric result:\n"
    "Invocations Metric Name Metric Description Min Max Avg\n"
    "Device \"Model A (1)\"\n"
    "\tKernel: step(float*, int)\n"
    "2 branch_efficiency Branch Efficiency 50.00% 100.00% 75.00%\n"
    "2 gld_throughput Load 2 Throughput 0.00000B/s 2.0000KB/s 1.0000KB/s\n"
    "2 dram_utilization Memory Utilization Idle (0) Low (2) Low (1)\n"
    "2 inst_executed Instructions <OVERFLOW> <OVERFLOW> <OVERFLOW>\n"
    "2 sm_efficiency (2 instances) Activity - - [ 97.00% 98.50% ]\n",
    "metric branch_efficiency of step(float*, int) 2x 50/100/75% device=1\n"
    "metric gld_throughput of step(float*, int) 2x 0/2048/1024B/s device=1\n"
    "metric dram_utilization of step(float*, int) 2x 0/2/1level device=1\n"
    "metric sm_efficiency of step(float*, int) 2x nan/nan/97% device=1 instance=0\n"
    "metric sm_efficiency of step(float*, int) 2x nan/nan/98.5% device=1 instance=1\n"
    "note invalid-metric x1\n" },
  { "/nvprof-log/events",
    "==7== Event result:\n"
    "Invocations\n"
    "Kernel: step\n"
    "2 warps_launched 4 8 6 12\n"
    "2 active_cycles 1 3 2\n",
    "event warps_launched of step 2x 4/8/6\n"
    "event active_cycles of step 2x 1/3/2\n" },
  { "/nvprof-log/metrics-csv",
    "\"Device\",\"Kernel\",\"Invocations\",\"Metric Name\",\"Metric Description\",\"Min\",\"Max\",\"Avg\"\n"
    "\"Model A (0)\",\"step(int, int)\",2,\"gld_throughput\",\"Load\",1.000000KB/s,3.000000KB/s,2.000000KB/s\n"
    "\"Model A (0)\",\"step(int, int)\",2,\"ipc (2 instances)\",\"IPC\",,,\"0.5,1.5\"\n",
    "metric gld_throughput of step(int, int) 2x 1024/3072/2048B/s device=0\n"
    "metric ipc of step(int, int) 2x nan/nan/0.5 device=0 instance=0\n"
    "metric ipc of step(int, int) 2x nan/nan/1.5 device=0 instance=1\n" },
  { "/nvprof-log/metric-trace",
    "Device Context Stream Kernel gld_throughput dram_utilization ipc (0) sm_efficiency\n"
    "KB/s %\n"
    "GeForce GTX 105 1 7 step(float*, unsigne 2.0 Low (1) 0.5 97.50\n",
    "metric gld_throughput of step(float*, unsigne 1x 2048/2048/2048B/s device=0 launch=1\n"
    "metric dram_utilization of step(float*, unsigne 1x 1/1/1level device=0 launch=1\n"
    "metric ipc of step(float*, unsigne 1x 0.5/0.5/0.5 device=0 launch=1 instance=0\n"
    "metric sm_efficiency of step(float*, unsigne 1x 97.5/97.5/97.5% device=0 launch=1\n" },
  { "/nvprof-log/tagged-by-a-launcher",
    "12:00:09 [1,0]<stderr>:==7== Profiling result:\n"
    "12:00:10 [1,0]<stderr>:Start Duration Name\n"
    "12:00:10 [1,0]<stderr>:1.0000ms 2.0000us cudaFree\n",
    "[CPU / API calls]\n"
    " api cudaFree 0+2000\n" },
  { "/nvprof-log/csv-with-a-column-and-a-total-added",
    "Time(%),Time,Calls,Max,Name,Notes\n"
    "%,us,,us,,mine\n"
    "100,2,1,2,cudaFree,slow\n"
    "Total,2,1,2,,\n",
    "api cudaFree calls=1 total=2000\n" },
  { "/nvprof-log/csv-ambiguous-count",
    "Time(%);Time;Calls;Max;Name\n"
    "%;us;;us;\n"
    "100;2.5;6.000;2.5;cudaFree\n",
    "error: “6.000” could have" },
  { "/nvprof-log/csv-without-names",
    "Time(%),Time,Calls,Max\n"
    "%,us,,us\n"
    "100,2,1,2\n",
    "error: table on line 1 lacks a column" },
  { "/nsys-csv/summaries",
    "Processing [run.sqlite] with [cuda_gpu_kern_sum.py]...\n"
    "Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Name\n"
    "100.0,30,2,15.0,15.0,10,20,7.1,\"add(int, int)\"\n"
    "\n"
    "Time(%),Total Time (ns),Num Calls,Average,Minimum,Maximum,Name\n"
    "100.0,7,1,7.0,7,7,cudaFree\n"
    "\n"
    "Time (%),Total Time (us),Instances,Min (us),Max (us),Style,Range\n"
    "100.0,1.5,1,1.5,1.5,PushPop,:solve\n"
    "\n"
    "Time (%),Total Time (ns),Instances,Min (ns),Max (ns),Category,Operation\n"
    "100.0,30,2,10,20,CUDA_KERNEL,\"add(int, int)\"\n"
    "\n"
    "Total (MB),Count,Avg (MB),Min (MB),Max (MB),Operation\n"
    "1.000,1,1.000,1.000,1.000,[CUDA memset]\n",
    "kernel add(int, int) calls=2 total=30 min=10 max=20 median=15\n"
    "api cudaFree calls=1 total=7\n"
    "range solve calls=1 total=1500\n"
    "note skipped x1: Total (MB),Count,Avg (MB),Min (MB),Max (MB),Operation\n" },
  { "/nsys-columns/summaries",
    " Time (%)  Total Time (ns)  Instances  Med (ns)  StdDev (ns)   GridXYZ   Name\n"
    " --------  ---------------  ---------  --------  -----------  --------  ------\n"
    "     50.0        1,234,567      1,200   1,028.0          0.0   4  4  1  add(int, int)\n"
    "50.0 12,34,567 1,200 1,028.0 0.0 8 1 1 add(int, int)\n"
    "2 reports to go\n"
    " Total (MB)  Count  Avg (MB)  Operation\n"
    " ----------  -----  --------  ---------\n"
    "      1.000      1     1.000  [CUDA memset]\n"
    " Time (%)  Total Time (us)  Instances   Style   Range\n"
    " --------  ---------------  ---------  -------  -----\n"
    "    100,0          1.234,5      2 000  PushPop  :a b\n"
    " Address  Faults  Moved  To  From\n"
    " -------  ------\n"
    "    4096  12  3  GPU  CPU\n",
    "kernel add(int, int) calls=1200 total=1234567 median=1028\n"
    "kernel add(int, int) calls=1200 total=1234567 median=1028\n"
    "range a b calls=2000 total=1234500\n"
    "note skipped x1: Total (MB)  Count  Avg (MB)  Operation\n"
    "note skipped x1: -------  ------\n" },
  { "/nsys-columns/damaged-headers",
    " Time (%)  Total Time (ns)  Instances  Nme\n"
    " --------  ---------------  ---------  ---\n"
    "    100.0               30          2  a\n"
    " Tme (%)  Totl (ns)  Instnces  Name\n"
    " -------  ---------  --------  ----\n"
    "   100.0         30         2  b\n"
    " Time (%)  Total Time (ns)  Num Calls  Name\n"
    " --------  ---------------  ---------  ----\n"
    "    100.0                7          1  cudaFree\n",
    "api cudaFree calls=1 total=7\n"
    "note skipped x1: Time (%)  Total Time (ns)  Instances  Nme\n"
    "note skipped x1: -------  ---------  --------  ----\n" },
  { "/nsys-columns/old-and-in-a-comment",
    "# Time(%)  Total Time  Calls  Average  Minimum  Maximum  Name\n"
    "# 50.0  30  2  15.0  10  20  cudaFree\n"
    "# 50.0  30  2  15.0  10  20  poll\n"
    "# Time(%)  Total Time  Instances  Average  Minimum  Maximum  Name\n"
    "# 100.0  7  1  7.0  7  7  add\n",
    "api cudaFree calls=2 total=30 min=10 max=20\n"
    "op poll calls=2 total=30 min=10 max=20\n"
    "kernel add calls=1 total=7\n" },
  { "/nsys-columns/quoted-with-empty-lines",
    "> Time (%)  Total Time (ms)  Instances  Name\n"
    ">\n"
    "> 100.0  7.5  1  add\n",
    "kernel add calls=1 total=7500000\n" },
  { "/nsys-columns/trace-with-blank-cells",
    "Start (ns)  Duration (ns)  Bytes (MB)    Device     Ctx  GreenCtx  Strm  Name\n"
    "----------  -------------  ----------  -----------  ---  --------  ----  ----\n"
    "     1,000          2,000       0.004  Model B (2)    1              13  [CUDA memset]\n",
    "[GPU 2: Model B / Stream 13]\n"
    " memset [CUDA memset] 0+2000 ctx=1 bytes=4000\n" },
  { "/nsys-csv/migration-is-no-copy",
    "Time (%),Total Time (ns),Count,Operation\n"
    "100.0,30,2,[CUDA memcpy Unified Host-to-Device]\n",
    "paging [CUDA memcpy Unified Host-to-Device] calls=2 total=30\n" },
  { "/nsys-csv/mpi-is-no-kernel",
    "Time (%),Total Time (ns),Instances,Source,Name\n"
    "100.0,30,2,MPI_P2P_EVENTS,MPI_Send\n",
    "op MPI_Send communication calls=2 total=30\n" },
  { "/nvprof-log/decimal-commas",
    "Time(%) Time Calls Avg Min Max Name\n"
    "100,00% 2,500us 1 2,500us 2,500us 2,500us step\n",
    "kernel step calls=1 total=2500\n" },
  { "/nvprof-log/mixed-ranks",
    "[1,9]<stderr>:==7== Profiling result:\n"
    "[1,9]<stderr>:Type Time(%) Time Calls Avg Min Max Name\n"
    "[1,9]<stderr>:API calls: 50.00% 2us 1 2us 2us 2us cudaFree\n"
    "[1,10]<stderr>:50.00% 3us 1 3us 3us 3us step(int)\n",
    "api cudaFree calls=1 total=2000\n"
    "kernel step(int) calls=1 total=3000\n" },
  { "/nsys-csv/trace",
    "Start (ns),Duration (ns),CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Bytes (MB),SrcMemKd,Device,Ctx,Strm,Name\n"
    "100,20,21,2,2,2,8,8,8,None,None,Model B (2),1,13,add\n"
    "150,30,22,,,,,,,0.004,Pinned,Model B (2),1,13,[CUDA memcpy Host-to-Device]\n",
    "[GPU 2: Model B / Stream 13]\n"
    " kernel add 0+20 corr=21 grid=2x2x2 block=8x8x8 ctx=1\n"
    " memcpy [CUDA memcpy Host-to-Device] 50+30 corr=22 ctx=1 bytes=4000 from=Pinned\n" },
};

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_import_cases (cases, G_N_ELEMENTS (cases));
  return g_test_run ();
}
