// The sweep for this metric alone, whose powers need many registers and take long to compile.
#define FOR_MINKOWSKI true
#include "gpu/spanning/sweep.clh"
