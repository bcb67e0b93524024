// `-fno-range-check`. flang widens a literal that is too large for a default integer. gfortran keeps its
// kind, folds its true value, and wraps whatever it has not folded. The two agree if the literal is just
// converted to a variable's type, so any other use is refused.

#pragma once

#include "directives.h"

#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"
#include "llvm/ADT/SetVector.h"

#include <cstdint>

namespace firabi {

class LargeLiterals {
public:
  static void refuseOperands(parser::Program &program, semantics::SemanticsContext &context) {
    using namespace parser::literals;
    LargeLiterals literals;
    Directives::forEachExpression(
        program, [&](const auto &it) { literals.add(it); },
        [&](const auto &value, const auto *statement, const auto *name) {
          if (statement ? converts(*statement) : name->symbol && converts(*name->symbol))
            literals.allow(value);
        });
    for (const parser::Expr *literal : literals.refused)
      context.Say(literal->source,
                  "this literal is too large for a default integer, and gfortran might wrap it here. Give it a kind, "
                  "or write the value that it wraps to"_err_en_US);
  }

private:
  static constexpr uint64_t smallestTooLarge = uint64_t{1} << 31;

  // Zero for anything but an integer literal with no kind.
  static uint64_t valueOf(const parser::Expr &expression) {
    const auto *constant = std::get_if<parser::LiteralConstant>(&expression.u);
    const auto *literal = constant ? std::get_if<parser::IntLiteralConstant>(&constant->u) : nullptr;
    uint64_t value = 0;
    if (literal && !std::get<1>(literal->t) && llvm::StringRef(std::get<0>(literal->t).ToString()).getAsInteger(10, value))
      return UINT64_MAX;
    return value;
  }

  static bool converts(const parser::AssignmentStmt &statement) {
    const auto *assignment = semantics::GetAssignment(statement);
    if (!assignment || !std::holds_alternative<Fortran::evaluate::Assignment::Intrinsic>(assignment->u))
      return false;
    return !std::holds_alternative<Fortran::evaluate::Expr<Fortran::evaluate::SomeDerived>>(assignment->lhs.u);
  }

  // A named constant of gfortran's keeps even a value that its kind cannot hold.
  static bool converts(const semantics::Symbol &symbol) {
    const auto type = Fortran::evaluate::DynamicType::From(symbol);
    const bool isNarrow = !type || (type->category() == Fortran::common::TypeCategory::Integer && type->kind() <= 4);
    return !isNarrow || !symbol.attrs().test(semantics::Attr::PARAMETER);
  }

  // An operand is visited before its operation.
  void add(const parser::Expr &expression) {
    const auto *negation = std::get_if<parser::Expr::Negate>(&expression.u);
    if (valueOf(expression) >= smallestTooLarge)
      refused.insert(&expression);
    else if (negation && valueOf(negation->v.value()) == smallestTooLarge)
      refused.remove(&negation->v.value());
  }

  void allow(const parser::Expr &value) {
    const auto *negation = std::get_if<parser::Expr::Negate>(&value.u);
    refused.remove(negation ? &negation->v.value() : &value);
  }

  llvm::SetVector<const parser::Expr *> refused;
};

} // namespace firabi
