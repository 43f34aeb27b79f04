// One std::error_category per library. They all live here, users' too, because categories compare by address and a
// header's would be duplicated in each shared library with hidden symbols.
#include <fmt/format.h>

#include <array>
#include <atomic>
#include <cstring>
#include <optional>
#include <thread>
#include <utility>

#include "status/tables.hpp"

namespace gpucheck::detail {
namespace {

std::optional<std::errc> errcOf(Condition condition) noexcept {
  switch (condition) {
    case Condition::outOfMemory: return std::errc::not_enough_memory;
    case Condition::invalidArgument: return std::errc::invalid_argument;
    case Condition::notSupported: return std::errc::not_supported;
    case Condition::contextLost: return std::errc::state_not_recoverable;
    case Condition::notReady: return std::errc::resource_unavailable_try_again;
    default: return std::nullopt;
  }
}

class ConditionCategory final : public std::error_category {
 public:
  [[nodiscard]] const char* name() const noexcept override { return "gpucheck condition"; }

  [[nodiscard]] std::string message(int value) const override {
    switch (static_cast<Condition>(value)) {
      case Condition::outOfMemory: return "out of memory";
      case Condition::invalidArgument: return "invalid argument";
      case Condition::notSupported: return "not supported";
      case Condition::notInitialized: return "not initialised";
      case Condition::contextLost: return "context lost";
      case Condition::notReady: return "not ready";
    }
    return fmt::format("unknown condition {}", value);
  }
};

class StatusCategory : public std::error_category {
 public:
  [[nodiscard]] const char* name() const noexcept override { return library().name; }

  [[nodiscard]] std::string message(int code) const override {
    const StatusInfo& info = infoOf(library(), code);
    if (!isKnown(info)) return fmt::format("unknown {} status {}", name(), code);
    return fmt::format("{} ({}): {}", info.name, code, info.description);
  }

  [[nodiscard]] std::error_condition default_error_condition(int code) const noexcept override {
    const Condition condition = infoOf(library(), code).condition;
    return condition > Condition{} ? make_error_condition(condition) : std::error_condition(code, *this);
  }

  using std::error_category::equivalent;
  [[nodiscard]] bool equivalent(int code, const std::error_condition& condition) const noexcept override {
    const std::optional<std::errc> errc = errcOf(infoOf(library(), code).condition);
    return condition == default_error_condition(code) || (errc && condition == *errc);
  }

 private:
  [[nodiscard]] virtual const Library& library() const noexcept = 0;
};

class BuiltInCategory final : public StatusCategory {
 public:
  constexpr BuiltInCategory(int id) noexcept : id_(id) {}

 private:
  [[nodiscard]] const Library& library() const noexcept override { return builtInLibrary(id_); }
  int id_;
};

/// A slot that goes to the first library name that asks for it.
class UserCategory final : public StatusCategory {
 public:
  bool serves(const Library& library) noexcept {
    const std::size_t length = strnlen(library.name, name_.size() - 1);
    if (!taken_.exchange(true)) {
      std::memcpy(name_.data(), library.name, length);
    } else {
      while (library_.load() == nullptr) std::this_thread::yield();
      if (std::string_view(library.name, length) != name_.data()) return false;
    }
    library_ = &library;  // the latest, in case the plugin that came first has been unloaded
    return true;
  }

  [[nodiscard]] const char* name() const noexcept override { return name_.data(); }

 private:
  [[nodiscard]] const Library& library() const noexcept override { return *library_; }

  std::atomic<bool> taken_{false};
  std::atomic<const Library*> library_{nullptr};
  std::array<char, 64> name_{};
};

struct Categories {
  template <int... Id>
  constexpr explicit Categories(std::integer_sequence<int, Id...> /*ids*/) : builtIn{{{Id}...}} {}

  ConditionCategory condition{};
  std::array<BuiltInCategory, libraryCount> builtIn;
  std::array<UserCategory, 64> user{};
};

// Built at compile time and never destroyed, so checks work in static constructors and destructors.
union Immortal {
  constexpr Immortal() : categories(std::make_integer_sequence<int, libraryCount>()) {}
  ~Immortal() {}  // NOLINT(modernize-use-equals-default): a defaulted one would be deleted
  Categories categories;
} immortal;

}  // namespace

const std::error_category& categoryOf(const Library& library) noexcept {
  const Library& resolved = resolve(library);
  if (resolved.id == 0 && resolved.begin != nullptr) {
    for (UserCategory& slot : immortal.categories.user)
      if (slot.serves(resolved)) return slot;
  }
  return immortal.categories.builtIn[static_cast<std::size_t>(resolved.id)];
}

const std::error_category& conditionCategory() noexcept { return immortal.categories.condition; }

}  // namespace gpucheck::detail
