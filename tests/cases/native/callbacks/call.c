#include "_cgo_export.h"

void call_back(void) { unlockAndWait(); }
