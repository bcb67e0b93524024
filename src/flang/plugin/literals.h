// `-fno-range-check`: gfortran wraps a literal that is too large for a default integer, where flang makes it wider.

#pragma once

#include "flang/Parser/parse-tree.h"
#include "flang/Semantics/semantics.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <deque>
#include <limits>
#include <string>

namespace firabi {

inline void wrapLargeLiteral(Fortran::parser::Expr &expression, Fortran::semantics::SemanticsContext &context) {
  using namespace Fortran::parser;
  auto *constant = std::get_if<LiteralConstant>(&expression.u);
  auto *literal = constant ? std::get_if<IntLiteralConstant>(&constant->u) : nullptr;
  uint64_t value = 0;
  if (!literal || std::get<1>(literal->t) || llvm::StringRef(std::get<0>(literal->t).ToString()).getAsInteger(10, value) ||
      value <= std::numeric_limits<int32_t>::max())
    return;
  static std::deque<std::string> texts;
  const int64_t wrapped = static_cast<int32_t>(value);
  std::get<0>(literal->t) = texts.emplace_back(std::to_string(std::abs(wrapped)));
  context.UpdateScopeIndex(context.globalScope(), std::get<0>(literal->t));
  if (wrapped >= 0)
    return;
  const CharBlock source = expression.source;
  Expr negative{Expr::Negate{std::move(expression)}};
  negative.source = source;
  expression = Expr{Expr::Parentheses{std::move(negative)}};
  expression.source = source;
}

} // namespace firabi
