#include "compat_names.c"  // NOLINT(bugprone-suspicious-include): the same source, as C++
