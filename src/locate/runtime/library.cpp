// libgpucheck-locate as one unit.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "locate/dump/reader.cpp"
#include "locate/fence/fence.cpp"
#include "locate/fence/guard.cpp"
#include "locate/runtime/in_process.cpp"
#include "locate/runtime/late_start.cpp"
#include "platform/optional/imports.cpp"
// NOLINTEND(bugprone-suspicious-include)
