/* [PERF] logs, frame-time CSV, Katana profiles, folded stacks and closed formats. All inputs are synthetic. */
#include "ember-test.h"

static const EmberImportCase cases[] = {
  { "/perf/nesting",
    "12:00:01 INFO   [PERF]   read: a=1: wall=10.0ms cpu=1.0ms (I/O/Net-bound)\n"
    "other output [x]\n"
    "  [PERF]     inner: wall=2.0ms cpu=0.9ms (CPU-bound)\n"
    "  [PERF]   격자 (n=4): wall=20.1ms cpu=40.0ms (CPU-bound)\n"
    "  [PERF] build: wall=30.0ms cpu=41.0ms (CPU-bound)\n",
    "op build cpu-bound calls=1 total=30000000 self=0 cpu=41000000\n"
    "op read: a=1 in=build io-bound calls=1 total=10000000 cpu=1000000\n"
    "op 격자 (n=4) in=build cpu-bound calls=1 total=20100000 self=18100000 cpu=40000000\n"
    "op inner in=격자 (n=4) cpu-bound calls=1 total=2000000 cpu=900000\n" },
  { "/perf/orphans",
    "[PERF]   unwrapped: wall=50.0ms cpu=0.0ms (I/O/Net-bound)\n"
    "[PERF]   fits: wall=4.0ms cpu=0.0ms (I/O/Net-bound)\n"
    "[PERF] next: wall=5.0ms cpu=0.0ms (I/O/Net-bound)\n"
    "[PERF]   last: wall=0.0ms cpu=0.0ms (I/O/Net-bound)\n",
    "op unwrapped io-bound calls=1 total=50000000 cpu=0\n"
    "op next io-bound calls=1 total=5000000 self=1000000 cpu=0\n"
    "op fits in=next io-bound calls=1 total=4000000 cpu=0\n"
    "op last io-bound calls=1 total=0 cpu=0\n"
    "note orphan-block x2\n" },
  { "/perf/timeline",
    "[PERF]   inner: wall=2.0ms cpu=2.0ms (CPU-bound) start=1766000000001.5ms thread=MainThread\n"
    "[PERF] fetch: wall=1.0ms cpu=0.0ms (I/O/Net-bound) start=1766000000002.0ms thread=Thread-1 (run)\n"
    "[PERF] outer: wall=2.0ms cpu=2.0ms (CPU-bound) start=1766000000001.5ms thread=MainThread\n",
    "[[PERF] / MainThread]\n"
    " op outer 0+2000000 cpu-bound cpu=2000000\n"
    "  op inner 0+2000000 cpu-bound cpu=2000000\n"
    "[[PERF] / Thread-1 (run)]\n"
    " op fetch 500000+1000000 io-bound cpu=0\n" },
  { "/perf/rounded-starts",
    "[PERF]   a: wall=1.1ms start=10.0ms\n"
    "[PERF]   b: wall=1.0ms start=11.0ms\n"
    "[PERF]   c: wall=1.1ms start=14.0ms\n"
    "[PERF] all: wall=5.0ms start=10.0ms\n",
    "[[PERF] / Main]\n"
    " op all 0+5000000\n"
    "  op a 0+1100000\n"
    "  op b 1100000+1000000\n"
    "  op c 3900000+1100000\n" },
  { "/perf/fps",
    "  [FPS] 58.3\n"
    "note: [FPS] counter on\n"
    "  [fps] 60,5\n",
    "series [FPS] 0:58.3 1000000000:60.5\n"
    "note skipped x1: a tagged line with no figures\n" },
  { "/perf/cut",
    "[PERF] a: wall=1,5ms cpu=1,0ms (CPU-bound)\n"
    "[PERF] b: wall=12",
    "op a cpu-bound calls=1 total=1500000 cpu=1000000\n"
    "note cut x1\n" },
  { "/perf/thousands", "[PERF] a: wall=1.5ms\n[PERF] b: wall=9,000ms\n",
    "op a calls=1 total=1500000\nop b calls=1 total=9000000000\n" },
  { "/perf/three-decimals", "[PERF] a: wall=9,000ms cpu=0,125ms\n",
    "op a io-bound calls=1 total=9000000 cpu=125000\n" },
  { "/perf/thousands-or-decimals", "[PERF] a: wall=9,000ms\n", "error: line 1, “9,000” could have" },
  { "/perf/damaged-records", "[FPS] 60.0\n[PERF] a: wal cpu=1.0ms\n[FPS] nan\n",
    "series [FPS] 0:60\nnote bad-row x2\n" },
  { "/perf/beside-nvprof",
    "[FPS] 30.0\n"
    "Start Duration Name\n"
    "1.0000ms 2.0000us cudaFree\n"
    "[PERF] a: wall=1.0ms cpu=1.0ms (CPU-bound)\n",
    "[CPU / API calls]\n"
    " api cudaFree 0+2000\n"
    "op a cpu-bound calls=1 total=1000000 cpu=1000000\n"
    "series [FPS] 0:30\n" },
  { "/frames/swap-chains",
    "//GameName=demo\n"
    "Application,ProcessID,SwapChainAddress,FrameTime,msBetweenPresents,GPU\n"
    "dwm.exe,1,0x1,9,16.5,\"Model, A\"\n"
    "demo.exe,2,0x2,9,10\n"
    "demo.exe,2,0x3,9, 4 \n"
    "demo.exe,2,0x2,9,NA\n"
    "demo.exe,2,0x2,9,20\n"
    "idle.exe,3,0x0,9,0\n",
    "series dwm.exe 0:16.5\n"
    "series demo.exe (2, 0x2) 0:10 10000000:20\n"
    "series demo.exe (2, 0x3) 0:4\n"
    "note skipped x1: idle.exe has no rendered frame\n" },
  { "/frames/from-a-spreadsheet",
    "Capture 1;;\n"
    ";;\n"
    "APPLICATION;FRAMETIME;\n"
    "demo.exe;16,667;\n"
    ";;\n"
    "demo.exe;1.000,5;\n",
    "series demo.exe 0:16.667 16667000:1000.5\n" },
  { "/frames/busy-and-wait",
    "Application,CPUBusy,CPUWait\n"
    "demo.exe,10,6.5\n",
    "series demo.exe 0:16.5\n" },
  { "/frames/ambiguous",
    "Application,FrameTime\n"
    "demo.exe,\"16,667\"\n",
    "error: line 2, “16,667” could have" },
  { "/frames/bad-and-cut-rows",
    "Application,FrameTime,GPUBusy\n"
    "demo.exe,16,1\n"
    "demo.exe,#REF!,1\n"
    "demo.exe,1",
    "series demo.exe 0:16\n"
    "note bad-row x1\n"
    "note cut x1\n" },
  { "/frames/mangohud",
    "os,cpu\n"
    "Linux,Model C\n"
    "fps,frametime,elapsed\n"
    "100,10,10000000\n"
    "50,20,30000000\n",
    "series MangoHud 0:10 10000000:20\n" },
  { "/frames/mangohud-sampled-microseconds",
    "os,cpu\n"
    "Linux,Model C\n"
    "fps,frametime,elapsed\n"
    "100,10000,5000\n"
    "50,20000,100005000\n",
    "series MangoHud 0:10 100000000:20\n"
    "note sampled-frames x1\n" },
  { "/frames/mangohud-faster-than-the-game",
    "fps,frametime,elapsed\n"
    "25,40,0\n"
    "50,20,20000000\n50,20,40000000\n"
    "25,40,60000000\n"
    "50,20,80000000\n50,20,100000000\n",
    "series MangoHud 0:40 20000000:20 60000000:40 80000000:20\n"
    "note sampled-frames x1: rows that repeat a frame were left out\n" },
  { "/frames/mangohud-equal-frames-are-no-repeats",
    "fps,frametime,elapsed\n50,20,0\n50,20,20000000\n50,20,40000000\n25,40,80000000\n",
    "series MangoHud 0:20 20000000:20 40000000:20 60000000:40\n" },
  { "/frames/generated-within-a-present",
    "Application,FrameType,TimeInMs,MsBetweenPresents,MsBetweenDisplayChange\n"
    "demo.exe,AMD AFMF,0,20,10\ndemo.exe,Application,0,20,10\n"
    "demo.exe,AMD AFMF,30,30,15\ndemo.exe,Application,30,30,NA\n",
    "series demo.exe 0:20 20000000:30\n"
    "series demo.exe (displayed) 0:10 10000000:10 20000000:15\n" },
  { "/frames/generated-with-their-own-presents",
    "Application,FrameType,TimeInMs,MsBetweenPresents\n"
    "demo.exe,Intel XeSS-FG,10,10\ndemo.exe,Application,20,10\n"
    "demo.exe,Intel XeSS-FG,32,12\ndemo.exe,Application,45,13\n",
    "series demo.exe 0:20 20000000:25\n" },
  { "/frames/generated-with-no-time", "Application,FrameTime,DisplayedTime\ndemo.exe,0,8\ndemo.exe,16,8\n",
    "series demo.exe 0:16\nseries demo.exe (displayed) 0:8 8000000:8\n" },
  { "/frames/short-last-row", "Application,FrameTime,GPUBusy\ndemo.exe,16,1\ndemo.exe,17,1\ndemo.exe,18\n",
    "series demo.exe 0:16 16000000:17 33000000:18\nnote cut x1\n" },
  { "/frames/only-the-first-row-is-long", "Application,FrameTime,GPU\ndemo.exe,16,Model A\ndemo.exe,17\ndemo.exe,18",
    "series demo.exe 0:16 16000000:17 33000000:18\n" },
  { "/frames/grouped-digits-are-no-stacks",
    "fps;frametime;elapsed\n"
    "100;10,5;10 000 000\n",
    "series MangoHud 0:10.5\n" },
  { "/frames/total-row-and-a-broken-cell",
    "Application,FrameTime,Note\n"
    "demo.exe,16,\n"
    "demo.exe,17,\"a\n"
    "b\",99\n"
    "Total,33,\n",
    "series demo.exe 0:16\n"
    "note bad-row x2\n" },
  { "/katana/header-and-ops",
    "{\"renderer\":\"dl\",\"renderMethodName\":\"previewRender\",\"profileMode\":\"basic\",\"environment\":{\"KATANA_RELEASE\":\"3.5v1\",\"KATANA_ROOT\":\"/x\"},\n"
    "\"ops\":[{\"opId\":2,\"opName\":\"op9\",\"opType\":\"Merge\",\"nodeName\":\"_NoName_\",\"nodeType\":\"_NoType_\",\"cpuTime\":1.5,\"memoryUsed\":10728607911}],\n"
    "\"numOps\":1,\"wallTime\":1,\"cpuTime\":1.5,\"memoryUsed\":10728607911}",
    "Renderer: dl\n"
    "Katana release: 3.5v1\nRender method: previewRender\nProfile mode: basic\nKATANA_ROOT: /x\n"
    "Implicit ops: 1\n"
    "op op9 id=2 _NoType_/_NoName_/Merge total=1500000000 memory=10728607911\n" },
  { "/katana/no-memory-and-a-wrong-header",
    "{\"numOps\":3,\"cpuTime\":9,\"ops\":[\n"
    "{\"opId\":\"2\",\"opName\":\"op9\",\"opType\":\"Merge\",\"nodeName\":\"_NoName_\",\"nodeType\":\"_NoType_\",\"cpuTime\":1.5},\n"
    "{\"opId\":3}]}",
    "Implicit ops: 1\n"
    "op op9 id=2 _NoType_/_NoName_/Merge total=1500000000\n"
    "note bad-row x1\n"
    "note cut x1: numOps counts more ops than are listed\n"
    "note header-mismatch x1: numOps 3 ≠ 1\n"
    "note header-mismatch x1: cpuTime 9.000 s ≠ 1.500 s\n" },
  { "/katana/no-ops", "{\"numOps\":0,\"ops\":[]}", "note empty x1\n" },
  { "/katana/cut",
    "{\"ops\":[\n"
    "{\"opId\":2,\"opName\":\"op9\",\"opType\":\"Merge\",\"nodeName\":\"_NoName_\",\"nodeType\":\"_NoType_\",\"cpuTime\":1.5},\n"
    "{\"opId\":3,\"opNa",
    "Implicit ops: 1\n"
    "op op9 id=2 _NoType_/_NoName_/Merge total=1500000000\n"
    "note cut x1\n" },
  { "/katana/two-profiles",
    "{\"ops\":[{\"opId\":1,\"opName\":\"a\",\"cpuTime\":1}]}\n{\"ops\":[{\"opId\":1,\"opName\":\"b\",\"cpuTime\":2}]}\ndone\n",
    "op a id=1 // run=1 total=1000000000\nop b id=1 // run=2 total=2000000000\nnote skipped x1\n" },
  { "/katana/not-json", "{\"ops\":[{\"opId\":1,,}]}", "error: not valid JSON" },
  { "/folded/tree",
    "# made by hand\n"
    "main;parse 2\n"
    "main;parse;main 1\n"
    "main;parse 3\n"
    "main;operator new(int) 4\n",
    "op main samples=10 self_samples=0\n"
    "op parse in=main samples=6 self_samples=5\n"
    "op main in=parse samples=1 self_samples=1\n"
    "op operator new(int) in=main samples=4 self_samples=4\n" },
  { "/folded/frame-with-no-name",
    "main;  3\n"
    "main;a 1\n",
    "op main samples=4 self_samples=0\n"
    "op [unnamed] in=main samples=3 self_samples=3\n"
    "op a in=main samples=1 self_samples=1\n" },
  { "/folded/empty-stack", "a;b 1\n 5\n",
    "op a samples=1 self_samples=0\n"
    "op b in=a samples=1 self_samples=1\n"
    "op [unnamed] samples=5 self_samples=5\n" },
  { "/perf/records-on-one-line", "[PERF] a [FPS] b: wall=1,200.5 ms[PERF] c wall=2,5ms[FPS] 1,200.5\n",
    "op a [FPS] b calls=1 total=1200500000\n"
    "op c calls=1 total=2500000\n"
    "series [FPS] 0:1200.5\n" },
  { "/folded/one-frame", "main 5\n", "op main samples=5 self_samples=5\n" },
  { "/folded/bad-line",
    "a;b 1\n"
    "oops\n",
    "op a samples=1 self_samples=0\n"
    "op b in=a samples=1 self_samples=1\n"
    "note bad-row x1\n" },
  { "/folded/fps-lines-are-no-stacks", "a;b [FPS] 60\n", "series [FPS] 0:60\n" },
  { "/foreign/nsight-report", "NVIDIA Tegra Profiler Report 2024@1", "error: nsys export --type sqlite 'input'" },
  { "/foreign/visual-profiler",
    "<?xml version=\"1.0\"?>\n"
    "<session label=\"a\"/>",
    "error: Visual Profiler XML session" },
  { "/foreign/mangohud-summary",
    "0.1% Min FPS,1% Min FPS\n"
    "1,2\n",
    "error: MangoHud’s summary" },
  { "/foreign/prose",
    "Time flies.\n"
    "Start the duration timer, name it, and wait.\n"
    "Invocations of this tool are logged.\n",
    "error: not a profile" },
};

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_import_cases (cases, G_N_ELEMENTS (cases));
  return g_test_run ();
}
