// For the formats that are read through the C ABI, since they work with threads, files and the
// budget.
#pragma once

#include <longaxis.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>

void require(bool holds, const char* what);
/// Any refusal will do, but an internal error.
bool succeeds(lx_status status);

/// The path of a name in the process's own folder.
std::string path_of(const std::string& name);
/// Gives its path. An empty file is removed instead.
std::string written(const std::string& name, std::span<const uint8_t> bytes);
/// The same for some files, whose contents have a line of "~~~" between them.
void write_each(std::initializer_list<const char*> names, std::span<const uint8_t> bytes);

/// Each array that is listed must open as it is listed, and read the same as a copy and mapped.
void check_members(const std::string& path);
