// The clock by which a test's kernel gives up. Another process's fault sets clock64 back, and a kernel that counts on
// that one may then spin for as long as the GPU had been in use.
#pragma once

/// A macro, so that a dump shows the caller's line.
#define GPU_NANOSECONDS()                                   \
  __extension__({                                           \
    long long now = 0;                                      \
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); \
    now;                                                    \
  })

// NOLINTBEGIN(bugprone-infinite-loop): the check does not see the assembly write
#define REPEAT_FOR(nanoseconds) \
  for (const long long start = GPU_NANOSECONDS(); GPU_NANOSECONDS() - start < (nanoseconds);)
// NOLINTEND(bugprone-infinite-loop)
