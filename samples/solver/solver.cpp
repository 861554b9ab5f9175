// Implicit steps of the heat equation. One of them takes far too long a time step, and so many more sweeps.
//
//   extrae run -o solver.prv -- ./solver
//   extrae report solver.prv
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <extrae/extrae.hpp>
#include <vector>

namespace {

using Field = std::vector<double>;

// One sweep of Gauss and Seidel's method. Returns the largest change.
double sweep(const Field& before, Field& after, double dt) {
  double change = 0;
  for (size_t cell = 1; cell + 1 < after.size(); ++cell) {
    const double next = (before[cell] + dt * (after[cell - 1] + after[cell + 1])) / (1 + 2 * dt);
    change = std::max(change, std::abs(next - after[cell]));
    after[cell] = next;
  }
  return change;
}

Field solve(const Field& before, double dt, double tolerance) {
  EXTRAE_SCOPE("solve", "tolerance", tolerance);
  Field after = before;
  int sweeps = 1;
  while (sweep(before, after, dt) > tolerance) ++sweeps;
  EXTRAE_ATTRIBUTE("sweeps", sweeps);
  return after;
}

}  // namespace

int main() {
  Field heat(2000);
  heat.front() = 100;
  for (int cycle = 1; cycle <= 500; ++cycle) {
    const double dt = cycle == 317 ? 2500 : 0.25;
    EXTRAE_SCOPE("step", "cycle", cycle, "dt", dt);
    heat = solve(heat, dt, 1e-9);
    if (cycle % 100 != 0) continue;
    EXTRAE_SCOPE_IN("io", "print");
    std::printf("%d %g\n", cycle, heat[10]);
  }
}
