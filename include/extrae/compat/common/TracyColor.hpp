// The names of X11's and the web's colours, which Tracy's macros take. A trace keeps no colours, so these are
// merely different numbers.
#ifndef EXTRAE_SDK_TRACY_COLOR_HPP
#define EXTRAE_SDK_TRACY_COLOR_HPP

#define EXTRAE_5_(name) name, name##1, name##2, name##3, name##4
#define EXTRAE_10_(name) \
  name##0, name##1, name##2, name##3, name##4, name##5, name##6, name##7, name##8, name##9
#define EXTRAE_101_(name)                                                                               \
  EXTRAE_10_(name), EXTRAE_10_(name##1), EXTRAE_10_(name##2), EXTRAE_10_(name##3), EXTRAE_10_(name##4), \
      EXTRAE_10_(name##5), EXTRAE_10_(name##6), EXTRAE_10_(name##7), EXTRAE_10_(name##8),               \
      EXTRAE_10_(name##9), name##100

namespace tracy {

struct Color {
  // clang-format off
  enum ColorType : unsigned {
    AliceBlue, Aqua, Beige, Black, BlanchedAlmond, BlueViolet, CornflowerBlue, Crimson, DarkBlue, DarkCyan,
    DarkGray, DarkGreen, DarkGrey, DarkKhaki, DarkMagenta, DarkRed, DarkSalmon, DarkSlateBlue,
    DarkSlateGrey, DarkTurquoise, DarkViolet, DimGray, DimGrey, FloralWhite, ForestGreen, Fuchsia,
    Gainsboro, GhostWhite, Gray, GreenYellow, Grey, Indigo, Lavender, LawnGreen, LightCoral,
    LightGoldenrodYellow, LightGray, LightGreen, LightGrey, LightSeaGreen, LightSlateBlue, LightSlateGray,
    LightSlateGrey, Lime, LimeGreen, Linen, MediumAquamarine, MediumBlue, MediumSeaGreen, MediumSlateBlue,
    MediumSpringGreen, MediumTurquoise, MediumVioletRed, MidnightBlue, MintCream, Moccasin, Navy, NavyBlue,
    OldLace, Olive, PaleGoldenrod, PapayaWhip, Peru, PowderBlue, RebeccaPurple, SaddleBrown, SandyBrown,
    Silver, SlateGrey, Teal, Violet, WebGray, WebGreen, WebGrey, WebMaroon, WebPurple, White, WhiteSmoke,
    X11Gray, X11Green, X11Grey, X11Maroon, X11Purple, YellowGreen,
    EXTRAE_5_(AntiqueWhite), EXTRAE_5_(Aquamarine), EXTRAE_5_(Azure), EXTRAE_5_(Bisque), EXTRAE_5_(Blue),
    EXTRAE_5_(Brown), EXTRAE_5_(Burlywood), EXTRAE_5_(CadetBlue), EXTRAE_5_(Chartreuse),
    EXTRAE_5_(Chocolate), EXTRAE_5_(Coral), EXTRAE_5_(Cornsilk), EXTRAE_5_(Cyan), EXTRAE_5_(DarkGoldenrod),
    EXTRAE_5_(DarkOliveGreen), EXTRAE_5_(DarkOrange), EXTRAE_5_(DarkOrchid), EXTRAE_5_(DarkSeaGreen),
    EXTRAE_5_(DarkSlateGray), EXTRAE_5_(DeepPink), EXTRAE_5_(DeepSkyBlue), EXTRAE_5_(DodgerBlue),
    EXTRAE_5_(Firebrick), EXTRAE_5_(Gold), EXTRAE_5_(Goldenrod), EXTRAE_5_(Green), EXTRAE_5_(Honeydew),
    EXTRAE_5_(HotPink), EXTRAE_5_(IndianRed), EXTRAE_5_(Ivory), EXTRAE_5_(Khaki), EXTRAE_5_(LavenderBlush),
    EXTRAE_5_(LemonChiffon), EXTRAE_5_(LightBlue), EXTRAE_5_(LightCyan), EXTRAE_5_(LightGoldenrod),
    EXTRAE_5_(LightPink), EXTRAE_5_(LightSalmon), EXTRAE_5_(LightSkyBlue), EXTRAE_5_(LightSteelBlue),
    EXTRAE_5_(LightYellow), EXTRAE_5_(Magenta), EXTRAE_5_(Maroon), EXTRAE_5_(MediumOrchid),
    EXTRAE_5_(MediumPurple), EXTRAE_5_(MistyRose), EXTRAE_5_(NavajoWhite), EXTRAE_5_(OliveDrab),
    EXTRAE_5_(Orange), EXTRAE_5_(OrangeRed), EXTRAE_5_(Orchid), EXTRAE_5_(PaleGreen),
    EXTRAE_5_(PaleTurquoise), EXTRAE_5_(PaleVioletRed), EXTRAE_5_(PeachPuff), EXTRAE_5_(Pink),
    EXTRAE_5_(Plum), EXTRAE_5_(Purple), EXTRAE_5_(Red), EXTRAE_5_(RosyBrown), EXTRAE_5_(RoyalBlue),
    EXTRAE_5_(Salmon), EXTRAE_5_(SeaGreen), EXTRAE_5_(Seashell), EXTRAE_5_(Sienna), EXTRAE_5_(SkyBlue),
    EXTRAE_5_(SlateBlue), EXTRAE_5_(SlateGray), EXTRAE_5_(Snow), EXTRAE_5_(SpringGreen),
    EXTRAE_5_(SteelBlue), EXTRAE_5_(Tan), EXTRAE_5_(Thistle), EXTRAE_5_(Tomato), EXTRAE_5_(Turquoise),
    EXTRAE_5_(VioletRed), EXTRAE_5_(Wheat), EXTRAE_5_(Yellow),
    EXTRAE_101_(Gray), EXTRAE_101_(Grey)
  };
  // clang-format on
};

}  // namespace tracy

#undef EXTRAE_5_
#undef EXTRAE_10_
#undef EXTRAE_101_

#endif
