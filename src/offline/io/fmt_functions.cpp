// What fmt 9 leaves to its library. Debian has no archive of that, and with headers alone every source that
// formats compiles these again, which takes it about half as long again.
#include <fmt/format-inl.h>

namespace fmt::detail {

template void buffer<char>::append(const char*, const char*);
template void vformat_to(buffer<char>&, string_view, basic_format_args<format_context>, locale_ref);
template std::locale locale_ref::get<std::locale>() const;
template locale_ref::locale_ref(const std::locale&);
template char decimal_point_impl<char>(locale_ref);
template thousands_sep_result<char> thousands_sep_impl<char>(locale_ref);
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;

}  // namespace fmt::detail
