#include "offline/write/otf2/texts.h"

#include <numeric>
#include <vector>

#include "offline/io/escapes.h"
#include "offline/io/findings.h"
#include "offline/io/text.h"
#include "shared/platform/text.h"

namespace extrae::writers::otf2 {

void Texts::note(const model::Key& key, const std::string& text) {
  numbers_.edit(numbers_.size()) =
      store_.share(0, key.replaces ? io::escaped_for_c(text) : io::replaced(text, '\0', " "));
}

void Texts::send_to_leader(uint32_t sender, io::Team& team) {
  constexpr size_t kBatchSize = size_t{1} << 20;
  for (uint32_t number = 1;;) {
    std::string batch;
    for (; team.rank() == sender && number <= store_.count(0) && batch.size() < kBatchSize; ++number)
      batch.append(store_.text(0, number)).push_back('\0');
    batch = std::move(team.exchange(batch)[sender]);
    if (batch.empty()) return;
    for (std::string_view rest = batch; team.leads() && !rest.empty();)
      store_.append(0, platform::take_item(rest, '\0'));
  }
}

void Texts::pool(io::Team& team) {
  const std::vector<uint32_t> counts = team.gather<uint32_t>({store_.count(0)});
  const uint64_t total = std::accumulate(counts.begin(), counts.end(), uint64_t{0});
  if (total > INT32_MAX) throw io::Error("the texts of the attributes are more than OTF2 can number");
  count_ = static_cast<uint32_t>(total);
  before_own_ = std::accumulate(counts.begin(), counts.begin() + team.rank(), 0U);
  for (uint32_t sender = 1; sender < team.size(); ++sender) {
    if (counts[sender] > 0) send_to_leader(sender, team);
  }
}

}  // namespace extrae::writers::otf2
