#include "offline/analyse/filter/long_regions.h"

namespace extrae::filter {
namespace {

class Finder final : public model::Sink {
 public:
  Finder(const Window& window, uint64_t min_duration, LongRegions& found)
      : window_(window), min_duration_(min_duration), found_(found) {}

  void end(const model::Slice& slice, const model::End& end) override {
    if (end.time - slice.begin >= min_duration_ && end.time >= window_.from && slice.begin <= window_.to)
      found_.add(slice.number);
  }

 private:
  Window window_;
  uint64_t min_duration_;
  LongRegions& found_;
};

}  // namespace

void find_long_regions(model::Trace& trace, const Window& window, uint64_t min_duration, LongRegions& found) {
  Finder finder(window, min_duration, found);
  trace.replay(finder);
  found.finish();
}

}  // namespace extrae::filter
