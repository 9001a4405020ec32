// Sizes that the sparse kernels and their launch code agree on.
#pragma once

#define CLIMB_STEPS 16 // by which one launch divides the depth of a tree
