/* Counts primes in blocks. Run it with EXTRAE_OUTPUT=primes.pftrace. */
#include <extrae/macros.h>
#include <stdio.h>

static int is_prime(int number) {
  for (int divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return 0;
  }
  return number > 1;
}

static int count_primes(int begin, int end) {
  EXTRAE_FUNCTION();
  int count = 0;
  for (int number = begin; number < end; ++number) count += is_prime(number);
  return count;
}

int main(void) {
  enum { kBlock = 10000 };
  for (int begin = 0; begin < 3 * kBlock; begin += kBlock) {
    EXTRAE_SCOPE("block");
    const int count = count_primes(begin, begin + kBlock);
    EXTRAE_COUNTER("Primes", count);
    EXTRAE_COUNTER("Density", (double)count / kBlock);
    printf("%d\n", count);
  }
  EXTRAE_MARK("done");
  return 0;
}
