#include "bindings.h"

void open_files(lua_State *L) {
  (void)L;
}
