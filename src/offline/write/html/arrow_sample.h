// Keeps all messages, or a sample in which each had the same chance.
#pragma once

#include <cstdint>
#include <random>

#include "offline/model/trace.h"
#include "offline/write/html/bytes.h"

namespace extrae::writers::html {

class ArrowSample {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): one trace gives one page
  ArrowSample(uint64_t total, uint64_t wanted) : unseen_(total), wanted_(wanted) {}

  void add(const model::Arrow& message);
  void write(Bytes& bytes) const;
  uint64_t size() const { return kept_; }

 private:
  uint64_t unseen_;
  uint64_t wanted_;
  uint64_t kept_ = 0;
  uint64_t last_sent_ = 0;
  std::mt19937_64 random_;
  Bytes arrows_;
};

}  // namespace extrae::writers::html
