file(GLOB sources CONFIGURE_DEPENDS *.c)
accel_module(native ${sources})
accel_sees(native core io math ops)
target_include_directories(native SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_compile_definitions(native PRIVATE ACCEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(native PRIVATE accel_static ${Z_LIBRARY} ${JANSSON_LIBRARY})
target_compile_options(native PRIVATE -fno-plt) # converting a table is all calls into Lua
install(FILES accel.h DESTINATION ${ACCEL_INCLUDE_DIR})
