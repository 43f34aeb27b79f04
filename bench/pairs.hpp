// Times two versions of a loop against each other.
#pragma once

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <vector>

struct Comparison {
  double plain;  // the median of the nanoseconds a step, on each thread
  double extra;  // and of what the other version adds
};

/// Runs `loop(thread, isOther)`, which makes `steps` steps, in pairs of alternating order. All threads start together.
template <class Loop>
Comparison compare(unsigned threads, std::size_t pairs, int steps, Loop loop) {
  using Clock = std::chrono::steady_clock;
  const auto isOther = [](std::size_t turn) { return turn % 2 != turn / 2 % 2; };
  std::vector<std::vector<double>> times(threads, std::vector<double>(2 * pairs));
  std::vector<std::thread> workers;
  pthread_barrier_t start;
  pthread_barrier_init(&start, nullptr, threads);
  workers.reserve(threads);
  for (unsigned thread = 0; thread < threads; ++thread) {
    workers.emplace_back([&, thread] {
      for (std::size_t turn = 0; turn < 2 * pairs; ++turn) {
        pthread_barrier_wait(&start);
        const Clock::time_point began = Clock::now();
        loop(thread, isOther(turn));
        times[thread][turn] = std::chrono::duration<double, std::nano>(Clock::now() - began).count() / steps;
      }
    });
  }
  for (std::thread& worker : workers) worker.join();
  pthread_barrier_destroy(&start);

  std::vector<double> plain(pairs);
  std::vector<double> extra(pairs);
  for (const std::vector<double>& own : times) {
    for (std::size_t turn = 0; turn < 2 * pairs; ++turn) {
      extra[turn / 2] += (isOther(turn) ? own[turn] : -own[turn]) / threads;
      plain[turn / 2] += isOther(turn) ? 0 : own[turn] / threads;
    }
  }
  std::sort(plain.begin(), plain.end());
  std::sort(extra.begin(), extra.end());
  return {plain[pairs / 2], extra[pairs / 2]};
}
