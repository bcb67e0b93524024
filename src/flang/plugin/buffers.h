// flang refuses to pass a whole `asynchronous` or `volatile` variable without an explicit interface,
// although the standard asks for one only if the dummy has that attribute. That is how programs give
// buffers to MPI. After such an error, this writes the argument in a way that means the same.

#pragma once

#include "flang/Evaluate/characteristics.h"
#include "flang/Parser/parse-tree.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/tools.h"

#include <map>

namespace firabi {

class Buffers {
public:
  size_t count() const { return found.size(); }

  // Semantics must be able to find a scope for every piece of text.
  static void prepare(Fortran::semantics::SemanticsContext &context) {
    context.UpdateScopeIndex(context.globalScope(), addressText());
  }

  // For a call that semantics has seen.
  void find(Fortran::parser::Call &call, Fortran::semantics::SemanticsContext &context) {
    using namespace Fortran;
    const auto *callee = std::get_if<parser::Name>(&std::get<0>(call.t).u);
    if (!callee || !callee->symbol || !isImplicit(callee->symbol->GetUltimate(), context))
      return;
    for (auto &argument : std::get<1>(call.t)) {
      const auto *designator = designatorOf(std::get<parser::ActualArg>(argument.t));
      const auto *last = designator && designator->EndsInBareName() ? parser::GetLastName(*designator).symbol : nullptr;
      if (!last || !semantics::ResolveAssociations(*last).attrs().HasAny({semantics::Attr::ASYNCHRONOUS, semantics::Attr::VOLATILE}))
        continue;
      const auto *type = last->GetType();
      const bool isText = type && type->category() == semantics::DeclTypeSpec::Character;
      const bool isOpenEnded = semantics::IsAssumedSizeArray(*last);
      // In `a(:)%x`, the rank is not that of the last name.
      const bool isWhole = std::holds_alternative<parser::Name>(std::get<parser::DataRef>(designator->u).u) || last->Rank() > 0;
      if (type && !type->IsPolymorphic() && !semantics::IsAssumedRank(*last) && !(isText && isOpenEnded) && isWhole)
        found.emplace(designator->source.begin(), Buffer{isOpenEnded ? 0 : last->Rank(), isText});
    }
  }

  // For a call in a new parse of the same text.
  void disguise(Fortran::parser::Call &call) const {
    using namespace Fortran::parser;
    for (auto &argument : std::get<1>(call.t)) {
      auto &actual = std::get<ActualArg>(argument.t);
      Designator *designator = designatorOf(actual);
      const auto buffer = designator ? found.find(designator->source.begin()) : found.end();
      if (buffer == found.end())
        continue;
      DataRef &whole = std::get<DataRef>(designator->u);
      if (buffer->second.rank > 0)
        designator->u = DataRef{Fortran::common::Indirection<ArrayElement>::Make(std::move(whole), colons(buffer->second.rank))};
      else if (buffer->second.isText)
        designator->u = Substring{std::move(whole), SubstringRange{Bound{}, Bound{}}};
      else
        actual.u = ActualArg::PercentVal{addressOf(std::move(*designator))};
    }
  }

private:
  static bool isImplicit(const Fortran::semantics::Symbol &callee, Fortran::semantics::SemanticsContext &context) {
    using namespace Fortran;
    if (callee.has<semantics::ProcEntityDetails>())
      return !callee.HasExplicitInterface();
    // An external procedure that this file defines.
    if (!callee.has<semantics::SubprogramDetails>() || !callee.owner().IsGlobal())
      return false;
    const auto procedure = evaluate::characteristics::Procedure::Characterize(callee, context.foldingContext());
    return procedure && procedure->CanBeCalledViaImplicitInterface();
  }

  static Fortran::parser::CharBlock addressText() {
    static constexpr char text[] = "%loc";
    return {text, sizeof text - 1};
  }

  using Bound = std::optional<Fortran::parser::ScalarIntExpr>;

  struct Buffer {
    int rank;
    bool isText;
  };

  static Fortran::parser::Designator *designatorOf(Fortran::parser::ActualArg &actual) {
    auto *expression = std::get_if<0>(&actual.u);
    auto *designator = expression ? std::get_if<Fortran::common::Indirection<Fortran::parser::Designator>>(&expression->value().u) : nullptr;
    return designator ? &designator->value() : nullptr;
  }

  static std::list<Fortran::parser::SectionSubscript> colons(int rank) {
    std::list<Fortran::parser::SectionSubscript> subscripts;
    while (rank-- > 0)
      subscripts.emplace_back(Fortran::parser::SubscriptTriplet{Bound{}, Bound{}, Bound{}});
    return subscripts;
  }

  static Fortran::parser::Expr addressOf(Fortran::parser::Designator &&designator) {
    using namespace Fortran::parser;
    Expr address{Expr::PercentLoc{Variable{Fortran::common::Indirection<Designator>{std::move(designator)}}}};
    // Semantics takes the function's name from the text.
    address.source = addressText();
    return address;
  }

  std::map<const char *, Buffer> found;
};

} // namespace firabi
