// Heat spreading along a rod, on two threads. It writes heat.pftrace, or the file that is named.
#include <cmath>
#include <cstdio>
#include <extrae/extrae.hpp>
#include <future>
#include <string>
#include <vector>

// NOLINTBEGIN(misc-use-internal-linkage): the namespace shows in the names of regions
namespace heat {

enum class Phase { Prepare, Solve };

class Rod {
 public:
  explicit Rod(size_t cells) : now_(cells), next_(cells) { now_.front() = next_.front() = 100; }

  double step() {
    EXTRAE_FUNCTION();
    const size_t middle = now_.size() / 2;
    auto right = std::async(std::launch::async, [this, middle, handover = extrae::Flow()]() mutable {
      handover.end();
      return relax(middle, now_.size() - 1);
    });
    const double left = relax(1, middle);
    EXTRAE_BEGIN(waiting, "wait");
    const double change = left + right.get();
    EXTRAE_END(waiting);
    now_.swap(next_);
    return change;
  }

 private:
  double relax(size_t begin, size_t end) {
    EXTRAE_SCOPE("relax");
    double change = 0;
    for (size_t cell = begin; cell < end; ++cell) {
      next_[cell] = (now_[cell - 1] + now_[cell + 1]) / 2;
      change += std::abs(next_[cell] - now_[cell]);
    }
    return change;
  }

  std::vector<double> now_;
  std::vector<double> next_;
};

}  // namespace heat
// NOLINTEND(misc-use-internal-linkage)

int main(int argc, char** argv) {
  const extrae::Session session(argc > 1 ? argv[1] : "heat.pftrace");
  const extrae::EnumType<heat::Phase> phase("Phase");

  phase.set(heat::Phase::Prepare);
  heat::Rod rod(1'000'000);

  phase.set(heat::Phase::Solve);
  for (int step = 1; step <= 3; ++step) {
    EXTRAE_MARK("step " + std::to_string(step));
    const double change = rod.step();
    EXTRAE_COUNTER("Change", change);
    std::printf("%g\n", change);
  }
  phase.end();
}
