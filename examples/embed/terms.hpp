#pragma once

#include <larmor/term_library.hpp>

larmor::TermLibrary my_terms();
