#pragma once

inline const char* const name_file = "data/name.txt";
