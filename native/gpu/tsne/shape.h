// Sizes that the t-SNE kernels and their launch code agree on.
#pragma once

#define TEAM 16  // threads that share one point's links or sources
#define TEAMS 16 // in a group
