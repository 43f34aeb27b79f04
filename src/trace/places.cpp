#include "trace/places.hpp"

#include <algorithm>
#include <set>

#include "platform/optional/stack.hpp"
#include "trace/containers.hpp"
#include "trace/signature.hpp"

namespace gpucheck::detail::trace {
namespace {

struct InternedStacks {
  SpinLock lock;
  std::set<Stack> all;
};

/// Null once there are too many.
const Stack* intern(const Stack& stack) {
  constexpr std::size_t mostStacks = 16384;
  auto& stacks = forGood<InternedStacks>();
  const SpinLock::Held held(stacks.lock);
  const auto found = stacks.all.size() < mostStacks ? stacks.all.insert(stack).first : stacks.all.find(stack);
  return found != stacks.all.end() ? &*found : nullptr;
}

/// The slot may lie in what has since become another frame's padding.
__attribute__((no_sanitize("address", "thread"))) Word slotAt(Word address) noexcept {
  return *reinterpret_cast<const Word*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

Stack stackFrom(Word returnAddress) {
  constexpr std::size_t deepest = 64;
  Stack stack;
  stack.reserve(deepest);
  walkStack([&](Word address, Word /*stackPointer*/) {
    if (returnAddress == 0 || address == returnAddress || !stack.empty()) stack.push_back(address);
    return stack.size() < deepest;
  });
  if (stack.empty()) stack.push_back(returnAddress);
  return stack;
}

bool PlaceCache::Known::matches(const Invocation& call) const noexcept {
  if (frame != call.frame || stack->front() != call.returnAddress) return false;
  // In order: each slot that agrees shows that the next frame is still there.
  for (std::size_t i = 1; i < stack->size(); ++i)
    if (slotAt(frame + offsets[i]) != (*stack)[i]) return false;
  return true;
}

__attribute__((noinline)) Place PlaceCache::placeOf(const Invocation& call) {
  auto& set = sets_[hashOf(call.returnAddress ^ call.frame, setBits)];
  ++calls_;
  for (const Known& known : set)
    if (known.matches(call)) return {call.returnAddress, known.stack};
  // A program with more stacks than fit pays for one unwinding in a thousand calls, and otherwise gets one address.
  if (unwound_ > 2000 + calls_ / 1000) return {call.returnAddress};

  Known fresh{call.frame};
  Stack stack;
  stack.reserve(depth);
  walkStack([&](Word address, Word stackPointer) {
    if (stack.empty() && address != call.returnAddress) return true;
    // Where calls push their return address, as on x86-64, it lies just below the caller's stack pointer.
    const Word slot = stackPointer - sizeof(Word);
    if (!stack.empty() && (slot - call.frame > (1U << 20U) || slotAt(slot) != address)) return false;
    fresh.offsets[stack.size()] = static_cast<std::uint32_t>(slot - call.frame);
    stack.push_back(address);
    return stack.size() < depth;
  });
  ++unwound_;
  fresh.stack = stack.empty() ? nullptr : intern(stack);
  if (fresh.stack != nullptr) {
    std::rotate(set.begin(), set.end() - 1, set.end());
    set.front() = fresh;
  }
  return {call.returnAddress, fresh.stack};
}

}  // namespace gpucheck::detail::trace
