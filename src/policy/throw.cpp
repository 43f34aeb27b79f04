#include <pthread.h>

#include <atomic>
#include <exception>

#include "error/record.hpp"
#include "policy/policies.hpp"
#include "report/handler.hpp"
#include "report/output.hpp"

namespace gpucheck::detail {
namespace {

// Each thread's last thrown Error. A thread_local with a destructor would allocate when first used, and be gone by the
// time static destructors run.
pthread_key_t lastThrown;
pthread_once_t keyOnce = PTHREAD_ONCE_INIT;
std::atomic<bool> hasKey{false};

void dropRecord(void* record) noexcept {
  if (record != nullptr) release(static_cast<Record*>(record));
}

void remember(const Error& error) noexcept {
  pthread_once(&keyOnce, [] { hasKey = pthread_key_create(&lastThrown, dropRecord) == 0; });
  if (!hasKey) return;
  void* previous = pthread_getspecific(lastThrown);
  if (pthread_setspecific(lastThrown, &recordOf(error)) != 0) return;
  retain(&recordOf(error));
  dropRecord(previous);
}

// Threads must not call into a plugin that holds a static copy of gpucheck after it is unloaded.
__attribute__((destructor(101))) void deleteKey() {
  if (!hasKey.exchange(false)) return;
  dropRecord(pthread_getspecific(lastThrown));
  pthread_key_delete(lastThrown);
}

template <class Thrown>
Thrown exceptionFor(const Error& error) {
  try {
    return Thrown(error);
  } catch (const std::bad_alloc&) {
    if (!recordOf(error).reported) deliver(error);
    throw;
  }
}

}  // namespace

void reportErrorInFlight() noexcept {
  if (std::uncaught_exceptions() == 0 || !hasKey) return;
  auto* record = static_cast<Record*>(pthread_getspecific(lastThrown));
  if (record == nullptr || record->exceptions == 0 || record->reported) return;
  retain(record);
  deliver(ErrorAccess::adopt(record));
}

}  // namespace gpucheck::detail

void gpucheck::Error::raise() const {
  if (std::uncaught_exceptions() > 0) {
    detail::reportErrorInFlight();
    detail::deliver(*this);
  }
  detail::remember(*this);
  detail::guardTermination(*this);
  switch (cause()) {
    case Cause::outOfMemory: throw detail::exceptionFor<OutOfMemory>(*this);
    case Cause::earlierFault:
    case Cause::kernelFault:
      detail::flushStandardStreams();  // a device assert's message is waiting in stdout, and nothing may catch this
      throw detail::exceptionFor<ContextLost>(*this);
    default: throw detail::exceptionFor<Exception>(*this);
  }
}
