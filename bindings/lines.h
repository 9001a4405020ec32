#pragma once

#include <lua.h>

void open_lines(lua_State *L);
