// Scripts and mods for Diorama, in C++17. Include this alone.
//
// A function that Diorama refuses throws diorama::Error. An exception that leaves a callback stops the script, as an
// error does in Luau.
#pragma once

#include "diorama/value.hpp"

#include "diorama/api.hpp"
#include "diorama/fields.hpp"
#include "diorama/script.hpp"
