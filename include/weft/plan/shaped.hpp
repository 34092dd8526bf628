// The terms of values that take their shape from an operand that they never read.
#pragma once

#include <weft/expr/linspace.hpp>
#include <weft/plan/bytecode.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class V, class X, class Unread, class C, int AtPort, int AtParam>
struct Bind<Apply<ShapedLike, V, X, Unread>, C, AtPort, AtParam> : Bind<X, C, AtPort, AtParam> {};

template <int Limit, class... Args, class Scope>
struct Assemble<Term<PositionOrZero, Whole, Limit, Args...>, Scope>
    : Assemble<Term<And, Whole, Limit, Args...>, Scope> {};

}  // namespace weft::detail::inline WEFT_ISA
