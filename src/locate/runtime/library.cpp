// libgpucheck-locate as one unit.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "locate/dump/reader.cpp"
#include "locate/fence/fence.cpp"
#include "locate/fence/guard.cpp"
#include "locate/fence/own_dumps.cpp"
#include "locate/fence/sm_errors.cpp"
#include "locate/fence/watch.cpp"
#include "locate/runtime/in_process.cpp"
#include "platform/optional/imports.cpp"
#include "platform/optional/page_faults.cpp"
// NOLINTEND(bugprone-suspicious-include)
