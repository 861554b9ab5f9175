# Keeps configure's summary for `extrae info`. Include it once every feature has been decided.

feature_summary(WHAT ENABLED_FEATURES VAR features_on)
feature_summary(WHAT DISABLED_FEATURES VAR features_off)
file(CONFIGURE OUTPUT generated/build_facts.inc @ONLY CONTENT [[
constexpr std::string_view kFeaturesOn = R"summary(@features_on@)summary";
constexpr std::string_view kFeaturesOff = R"summary(@features_off@)summary";
constexpr std::string_view kCompiler = "@CMAKE_CXX_COMPILER_ID@ @CMAKE_CXX_COMPILER_VERSION@";
]])
