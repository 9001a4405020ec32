-- busted, for whichever Lua runs this file. The system's `busted` command may mean Lua 5.1.
require "busted.runner" { standalone = false }
