// The way to a value in a tree: `consumers.billers.replicas`, `topics."orders.v1"`, `faults[0].at`.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace pubsim {

// Each step is a map's key. In a list it is an index from 0, or the `name` of an item.
using Path = std::vector<std::string>;

absl::StatusOr<Path> ParsePath(std::string_view text);
std::string FormatPath(const Path& path);  // Which ParsePath reads back.
// The place of the `=` in PATH=VALUE, or npos. A quoted name may hold others.
size_t EndOfPath(std::string_view assignment);

// A name as one step of a path or the subject of an expectation: in double quotes if it needs them.
std::string QuoteName(std::string_view name);

// Takes one name, bare or quoted, off the front of `text`.
absl::StatusOr<std::string> ConsumeName(std::string_view& text);

}  // namespace pubsim
