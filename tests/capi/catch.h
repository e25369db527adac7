// The macros that Catch2 2 and 3 have in common.
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#else
#define CATCH_CONFIG_DISABLE_MATCHERS
#include <catch2/catch.hpp>
#endif
