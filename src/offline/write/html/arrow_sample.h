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

  // Taking every Nth instead would keep only some of the pairs of a regular exchange.
  void add(const model::Arrow& message) {
    if (unseen_ == 0) return;
    const uint64_t draw = random_() % unseen_;
    --unseen_;
    if (draw >= wanted_ - kept_) return;
    ++kept_;
    // They come in order of departure, which is not quite that of sending.
    arrows_.number(static_cast<double>(static_cast<int64_t>(message.sent - last_sent_)));
    last_sent_ = message.sent;
    arrows_.natural(message.received - message.sent);
    arrows_.natural(message.sender.thread);
    arrows_.natural(uint64_t{message.receiver.thread} << 1 | (message.is_flow ? 1 : 0));
    if (message.is_flow) return;
    arrows_.natural(message.size);
    arrows_.number(static_cast<double>(message.tag));
  }

  void write(Bytes& bytes) const {
    bytes.natural(kept_);
    bytes.append(arrows_);
  }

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
