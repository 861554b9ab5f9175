#include "offline/write/html/arrow_sample.h"

namespace extrae::writers::html {

// Taking every Nth instead would keep only some of the pairs of a regular exchange.
void ArrowSample::add(const model::Arrow& message) {
  if (unseen_ == 0) return;
  const uint64_t lot = random_() % unseen_;
  --unseen_;
  if (lot >= wanted_ - kept_) return;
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

void ArrowSample::write(Bytes& bytes) const {
  bytes.natural(kept_);
  bytes.append(arrows_);
}

}  // namespace extrae::writers::html
