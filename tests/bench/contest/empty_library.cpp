// The least that a call into a shared library can cost.
extern "C" [[gnu::visibility("default")]] void do_nothing(unsigned /*type*/, unsigned long long /*value*/) {}
