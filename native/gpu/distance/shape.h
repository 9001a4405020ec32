// The size of a distance tile, for kernels and their launch code alike.
#pragma once

// A group compares TILE rows with TILE others.
#define TILE 64
