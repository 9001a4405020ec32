--- lua5.4 -l accel.auto script.lua
return require("accel").install()
