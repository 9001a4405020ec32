#include "bindings.h"

void open_csv(lua_State *L) {
  (void)L;
}
