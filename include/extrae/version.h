/* Two versions: this SDK's own, and the release of BSC Extrae whose user API it implements. */
#ifndef EXTRAE_SDK_VERSION_H
#define EXTRAE_SDK_VERSION_H

#define EXTRAE_SDK_VERSION "0.1.0"

#define EXTRAE_MAJOR 5
#define EXTRAE_MINOR 1
#define EXTRAE_MICRO 2
#define EXTRAE_VERSION "5.1.2"

#endif
