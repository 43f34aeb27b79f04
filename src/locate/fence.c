/* From a fault until its dump is written, the GPU runs nothing more for that context. A timed event needs the GPU but
 * no SM and no memory, so on a stream of its own it completes at once in a sound context, and after the dump in one
 * that has faulted. */
#include "locate/fence.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { notReady = 600, firstFaultCode = 700, lastFaultCode = 721, nonBlocking = 1, relaxedCapture = 2 };
enum {
  gapUs = 2000,
  patienceUs = 3000,
  idlePatienceUs = 200000,
  busyGapUs = 300000,
  drainUs = 2000000,
  dumpUs = 30000000
};

static struct {
  int (*ctxGetCurrent)(void**);
  int (*ctxGetId)(void*, unsigned long long*);
  int (*ctxPush)(void*);
  int (*ctxPop)(void**);
  int (*ctxRecordEvent)(void*, void*); /* optional: CUDA 12.5 */
  int (*deviceGetCount)(int*);
  int (*primaryGetState)(int, unsigned*, int*);
  int (*primaryRetain)(void**, int);
  int (*primaryRelease)(int);
  int (*exchangeCaptureMode)(int*);
  int (*streamCreate)(void**, unsigned);
  int (*eventCreate)(void**, unsigned);
  int (*eventRecord)(void*, void*);
  int (*eventQuery)(void*);
  int (*eventDestroy)(void*);
  int (*memGetInfo)(size_t*, size_t*);
  bool isLoaded;
} cu;

struct Watch {
  unsigned long long contextId;
  void* stream;
  int64_t lastFence;
  bool wasBusy;
};

static struct Watch watches[32];
static size_t watchCount;
static pthread_mutex_t stateMutex = PTHREAD_MUTEX_INITIALIZER;

static void unlockInChild(void) { pthread_mutex_init(&stateMutex, NULL); }
__attribute__((constructor)) static void prepareForFork(void) { pthread_atfork(NULL, NULL, unlockInChild); }

static int64_t nowUs(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static bool lookUp(void* library, const char* name, void* function) {
  void* symbol = dlsym(library, name);
  memcpy(function, (void*)&symbol, sizeof symbol);
  return symbol != NULL;
}

/* False unless the program has loaded a driver. */
static bool findDriver(void) {
  pthread_mutex_lock(&stateMutex);
  void* library = cu.isLoaded ? NULL : dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (library != NULL) {
    lookUp(library, "cuCtxRecordEvent", (void*)&cu.ctxRecordEvent);
    cu.isLoaded = lookUp(library, "cuCtxGetCurrent", (void*)&cu.ctxGetCurrent) &&
                  lookUp(library, "cuCtxGetId", (void*)&cu.ctxGetId) &&
                  lookUp(library, "cuCtxPushCurrent_v2", (void*)&cu.ctxPush) &&
                  lookUp(library, "cuCtxPopCurrent_v2", (void*)&cu.ctxPop) &&
                  lookUp(library, "cuDeviceGetCount", (void*)&cu.deviceGetCount) &&
                  lookUp(library, "cuDevicePrimaryCtxGetState", (void*)&cu.primaryGetState) &&
                  lookUp(library, "cuDevicePrimaryCtxRetain", (void*)&cu.primaryRetain) &&
                  lookUp(library, "cuDevicePrimaryCtxRelease_v2", (void*)&cu.primaryRelease) &&
                  lookUp(library, "cuThreadExchangeStreamCaptureMode", (void*)&cu.exchangeCaptureMode) &&
                  lookUp(library, "cuStreamCreate", (void*)&cu.streamCreate) &&
                  lookUp(library, "cuEventCreate", (void*)&cu.eventCreate) &&
                  lookUp(library, "cuEventRecord", (void*)&cu.eventRecord) &&
                  lookUp(library, "cuEventQuery", (void*)&cu.eventQuery) &&
                  lookUp(library, "cuEventDestroy_v2", (void*)&cu.eventDestroy) &&
                  lookUp(library, "cuMemGetInfo_v2", (void*)&cu.memGetInfo);
  }
  const bool isLoaded = cu.isLoaded;
  pthread_mutex_unlock(&stateMutex);
  return isLoaded;
}

static int isDumpWriter(struct dl_phdr_info* library, size_t size, void* unused) {
  (void)size;
  (void)unused;
  return strstr(library->dlpi_name, "libcudadebugger") != NULL;
}

/* The driver loads its dump writer at a fault, usually within 2 ms. */
static bool isDumping(void) { return dl_iterate_phdr(isDumpWriter, NULL) != 0; }

/* Gives up after `limitUs`, unless a dump has begun. */
static bool completes(void* event, int64_t limitUs) {
  const int64_t start = nowUs();
  while (cu.eventQuery(event) == notReady) {
    const int64_t waited = nowUs() - start;
    if (waited > dumpUs || (waited > limitUs && !isDumping())) return false;
    if (waited > patienceUs) usleep(200);
  }
  return true;
}

/* Call with the mutex held. A context's id is never reused, and its stream goes when it does. */
static struct Watch* watchOf(unsigned long long contextId) {
  const size_t capacity = sizeof watches / sizeof watches[0];
  for (size_t i = 0; i < watchCount && i < capacity; ++i)
    if (watches[i].contextId == contextId) return &watches[i];
  struct Watch* watch = &watches[watchCount++ % capacity];
  *watch = (struct Watch){contextId, NULL, 0, false};
  return watch;
}

static bool fence(bool always, bool deviceIsIdle) {
  void* context = NULL;
  unsigned long long id = 0;
  if (cu.ctxGetCurrent(&context) != 0 || context == NULL || cu.ctxGetId(context, &id) != 0) return false;
  pthread_mutex_lock(&stateMutex);
  struct Watch watch = *watchOf(id);
  pthread_mutex_unlock(&stateMutex);
  /* The stream can share a hardware queue with a long kernel. Back off then, so that a healthy run does not pay. */
  if (!always && nowUs() - watch.lastFence < (watch.wasBusy && !deviceIsIdle ? busyGapUs : gapUs)) return false;

  int mode = relaxedCapture; /* or a query would break another thread's stream capture */
  void* event = NULL;
  cu.exchangeCaptureMode(&mode);
  if ((watch.stream != NULL || cu.streamCreate(&watch.stream, nonBlocking) == 0) && cu.eventCreate(&event, 0) == 0) {
    watch.wasBusy =
        cu.eventRecord(event, watch.stream) == 0 && !completes(event, deviceIsIdle ? idlePatienceUs : patienceUs);
    cu.eventDestroy(event);
  }
  cu.exchangeCaptureMode(&mode);

  watch.lastFence = nowUs();
  pthread_mutex_lock(&stateMutex);
  *watchOf(id) = watch;
  pthread_mutex_unlock(&stateMutex);
  return true;
}

static int faultCode(void) {
  size_t free = 0;
  size_t total = 0;
  const int status = cu.memGetInfo(&free, &total);
  const int destroyed = 709;
  return status >= firstFaultCode && status <= lastFaultCode && status != destroyed ? status : 0;
}

static int drainCurrent(void* context) {
  void* event = NULL;
  const unsigned untimed = 2;
  if (cu.eventCreate(&event, untimed) == 0) {
    const int status = cu.ctxRecordEvent != NULL ? cu.ctxRecordEvent(context, event) : cu.eventRecord(event, NULL);
    if (status == 0) completes(event, drainUs);
    cu.eventDestroy(event);
  }
  fence(true, true);
  return isDumping() ? gpucheckAwaitFault() : faultCode();
}

bool gpucheckFence(bool deviceIsIdle) { return findDriver() && fence(false, deviceIsIdle) && isDumping(); }

int gpucheckDrain(void) {
  int count = 0;
  void* current = NULL;
  if (!findDriver() || cu.deviceGetCount(&count) != 0) return 0;
  int fault = cu.ctxGetCurrent(&current) == 0 && current != NULL ? drainCurrent(current) : 0;
  for (int device = 0; device < count && fault == 0; ++device) {
    unsigned flags = 0;
    int isActive = 0;
    void* context = NULL;
    if (cu.primaryGetState(device, &flags, &isActive) != 0 || !isActive || cu.primaryRetain(&context, device) != 0)
      continue;
    if (context != current && cu.ctxPush(context) == 0) {
      fault = drainCurrent(context);
      cu.ctxPop(&context);
    }
    cu.primaryRelease(device);
  }
  return fault;
}

int gpucheckAwaitFault(void) {
  const int64_t start = nowUs();
  int fault = 0;
  while (findDriver() && (fault = faultCode()) == 0 && nowUs() - start < drainUs) usleep(500);
  return fault;
}

/* What a C++ thread_local's destructor is registered with. exit runs these before any atexit handler, and the driver's
 * own atexit handler, registered later than ours can be, would otherwise come first. */
/* NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the C library's names */
extern int __cxa_thread_atexit_impl(void (*function)(void*), void* argument, void* library);
extern void* __dso_handle __attribute__((visibility("hidden")));
/* NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming) */

void gpucheckAtThreadExit(void (*function)(void*)) { __cxa_thread_atexit_impl(function, NULL, (void*)&__dso_handle); }
