#pragma once

#include <cstdint>
#include <initializer_list>

namespace lx {

/// In the order in which values may be stored without being asked to convert.
enum class Kind : uint8_t { boolean, unsigned_integer, signed_integer, floating };

/// The one of four values that goes with a kind.
template <class T>
constexpr T by_kind(Kind kind, T boolean, T unsigned_integer, T signed_integer, T floating) {
  if (kind == Kind::boolean) return boolean;
  if (kind == Kind::floating) return floating;
  return kind == Kind::signed_integer ? signed_integer : unsigned_integer;
}

/// A set of kinds.
class Kinds {
 public:
  constexpr Kinds(std::initializer_list<Kind> members = {}) {
    for (const Kind kind : members) bits_ |= bit(kind);
  }

  constexpr bool contains(Kind kind) const { return (bits_ & bit(kind)) != 0; }

 private:
  static constexpr int bit(Kind kind) { return 1 << static_cast<int>(kind); }

  int bits_ = 0;
};

namespace kinds {
inline constexpr Kinds floats{Kind::floating};
inline constexpr Kinds integers{Kind::unsigned_integer, Kind::signed_integer};
inline constexpr Kinds integers_and_bool{Kind::boolean, Kind::unsigned_integer,
                                         Kind::signed_integer};
inline constexpr Kinds signed_numbers{Kind::signed_integer, Kind::floating};
inline constexpr Kinds numbers{Kind::unsigned_integer, Kind::signed_integer, Kind::floating};
inline constexpr Kinds any_kind{Kind::boolean, Kind::unsigned_integer, Kind::signed_integer,
                                Kind::floating};
}  // namespace kinds

}  // namespace lx
