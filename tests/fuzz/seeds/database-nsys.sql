-- The tables of an Nsight Systems export that no fixture has. Synthetic.
PRAGMA page_size = 512;
CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);
INSERT INTO StringIds VALUES (1, 'cudaMalloc'), (2, 'Flush');
CREATE TABLE TARGET_INFO_SESSION_START_TIME AS SELECT 1700000000000000000 utcEpochNs;
CREATE TABLE TARGET_INFO_GPU AS SELECT 1 id, 'Model B' name, 8 smCount;
CREATE TABLE TARGET_INFO_CUDA_DEVICE AS SELECT 1 gpuId, 0 cudaId, 1 pid;
CREATE TABLE MPI_RANKS AS SELECT 16777221 globalTid, 3 rank;
CREATE TABLE DIAGNOSTIC_EVENT AS SELECT 3 severity, 'Not all events were collected' text;
CREATE TABLE PROFILER_OVERHEAD AS SELECT 5 start, 9 end, 16777221 globalTid, 2 nameId;
CREATE TABLE CUDA_UM_GPU_PAGE_FAULT_EVENTS AS SELECT 5 start, 9 end, 0 deviceId, 16777216 globalPid, 2 numberOfPageFaults;
CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME AS SELECT 10 start, 20 end, 16777221 globalTid, 1 correlationId, 1 nameId;
CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE AS SELECT 30 start, 40 end, 0 deviceId, 7 streamId, 1 correlationId,
  16777216 globalPid, 4 graphId;
CREATE TABLE CUPTI_ACTIVITY_KIND_CUDA_EVENT (globalPid, eventId, correlationId, streamId);
INSERT INTO CUPTI_ACTIVITY_KIND_CUDA_EVENT VALUES (16777216, 1, 1, 7), (16777216, 1, 2, 7);
CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION AS SELECT 41 start, 42 end, 0 deviceId, 8 streamId, 3 correlationId,
  16777216 globalPid, 2 syncType, 1 eventId;
CREATE TABLE CUDA_GPU_MEMORY_USAGE_EVENTS (start, globalPid, deviceId, address, bytes, memKind, memoryOperationType,
  correlationId);
INSERT INTO CUDA_GPU_MEMORY_USAGE_EVENTS VALUES (15, 16777216, 0, 4096, 64, 2, 0, 1), (50, 16777216, 0, 4096, 64, 2, 1, 2);
