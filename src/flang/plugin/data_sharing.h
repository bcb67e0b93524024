// Corrects the data-sharing attributes that flang's semantics gives to variables, and refuses those that
// its lowering gets wrong. A correction becomes a clause, since lowering heeds those.

#pragma once

#include "flang/Evaluate/fold.h"
#include "flang/Parser/parse-tree.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/openmp-directive-sets.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace firabi {

namespace parser = Fortran::parser;
namespace semantics = Fortran::semantics;

// `Directives` tells it of each node, in the order of the source.
class DataSharing {
public:
  explicit DataSharing(semantics::SemanticsContext &context) : context(context) {}

  void enter(parser::OmpDirectiveSpecification &directive) {
    auto *scope = &context.FindScope(directive.source);
    const bool isOwn = scope->kind() == Scope::Kind::OtherConstruct && (open.empty() || open.back().scope != scope);
    open.push_back({&directive, scope, isOwn});
  }

  void reduces(const parser::OmpObjectList &objects) {
    for (const auto &object : objects.v) {
      const auto *variable = std::get_if<parser::Designator>(&object.u);
      const parser::Name *name = variable && !open.empty() ? &parser::GetFirstName(*variable) : nullptr;
      if (!name || !name->symbol)
        continue;
      // flang reduces the whole array, whatever part is named.
      if (semantics::IsAssumedSizeArray(name->symbol->GetUltimate()))
        refuse(name->source, "a reduction of part of an assumed-size array. Declare its extent");
      if (!open.back().reduced.insert(&name->symbol->GetUltimate()).second)
        refuse(name->source, "two reductions of parts of one array. Use a variable for each");
    }
  }

  // flang shares the index of an implied DO in an I/O statement.
  void countsWith(const parser::Name &index) {
    for (size_t at = open.size(); index.symbol && at-- > 0;) {
      Symbol *local = open[at].find(*index.symbol);
      const bool isDecided = local && (isCopy(*local) || local->test(Flag::OmpExplicit));
      if (isDecided || !isOuterVariable(*index.symbol, *open[at].scope))
        return;
      if (open[at].hasScope && (open[at].isTeam() || open[at].isTask()))
        return give(open[at], *index.symbol, Flag::OmpPrivate);
    }
  }

  void names(const parser::Name &name) {
    
    for (size_t at = 0; name.symbol && at < open.size(); ++at)
      if (open[at].hasScope && !open[at].directive->source.Contains(name.source) &&
          isOuterVariable(*name.symbol, *open[at].scope))
        decide(*name.symbol, at);
  }

  void leave() {
    const Construct construct = std::move(open.back());
    open.pop_back();
    if (!construct.hasScope)
      return;
    const bool isBlock = llvm::omp::getDirectiveAssociation(construct.id()) == llvm::omp::Association::Block;
    for (auto &[name, symbol] : *construct.scope) {
      if (!isCopy(*symbol) || !isOuterVariable(*symbol, *construct.scope) || construct.given.contains(&symbol->GetUltimate()))
        continue;
      refuseWrongCopy(construct, *symbol);
      // Lowering overlooks a loop's index if an inner construct names it first.
      const bool isIndex = symbol->test(Flag::OmpPreDetermined) && !symbol->test(Flag::OmpExplicit);
      if (isIndex && isBlock && (construct.isTeam() || construct.isTask()))
        addClause(*construct.directive, *symbol);
    }
    for (const auto &[variable, copy] : construct.given) {
      refuseWrongCopy(construct, *copy);
      addClause(*construct.directive, *copy);
    }
  }

private:
  using Directive = llvm::omp::Directive;
  using Scope = semantics::Scope;
  using Symbol = semantics::Symbol;
  using Flag = Symbol::Flag;
  using Default = parser::OmpDefaultClause::DataSharingAttribute;

  struct Construct {
    parser::OmpDirectiveSpecification *directive;
    // If it has none of its own, this is the one around it.
    Scope *scope;
    bool hasScope;
    llvm::DenseSet<const Symbol *> reduced = {};
    // The copies that need a clause, by their variables.
    llvm::MapVector<const Symbol *, Symbol *> given = {};

    Directive id() const { return directive->DirId(); }
    bool isTask() const { return id() == Directive::OMPD_task || id() == Directive::OMPD_taskloop; }
    bool isTeam() const { return llvm::omp::allParallelSet.test(id()) || llvm::omp::allTeamsSet.test(id()); }

    Symbol *find(const Symbol &variable) const {
      if (Symbol *copy = given.lookup(&variable.GetUltimate()))
        return copy;
      const auto found = scope->find(variable.name());
      const bool isSame = hasScope && found != scope->end() && &found->second->GetUltimate() == &variable.GetUltimate();
      return isSame ? &*found->second : nullptr;
    }

    std::optional<Default> statedDefault() const {
      for (const auto &clause : directive->Clauses().v)
        if (const auto *stated = std::get_if<parser::OmpClause::Default>(&clause.u))
          if (const auto *attribute = std::get_if<Default>(&stated->v.u))
            return *attribute;
      return std::nullopt;
    }
  };

  static bool isCopy(const Symbol &symbol) {
    return (symbol.flags() & Symbol::Flags{Flag::OmpPrivate, Flag::OmpFirstPrivate, Flag::OmpLastPrivate, Flag::OmpLinear}).any();
  }

  static bool isOuterVariable(const Symbol &symbol, const Scope &construct) {
    const auto &ultimate = symbol.GetUltimate();
    const auto home = ultimate.owner().kind();
    return (ultimate.has<semantics::ObjectEntityDetails>() || semantics::IsProcedurePointer(ultimate)) &&
           !semantics::IsNamedConstant(ultimate) && !ultimate.test(Flag::OmpThreadprivate) &&
           home != Scope::Kind::DerivedType && !construct.Contains(ultimate.owner());
  }

  // For a variable that the construct uses. flang misses procedure pointers, and for tasks has faults both ways.
  void decide(const Symbol &variable, size_t at) {
    Construct &construct = open[at];
    Symbol *local = construct.find(variable);
    if (construct.reduced.contains(&variable.GetUltimate()) ||
        (local && (local->test(Flag::OmpExplicit) || local->test(Flag::OmpPreDetermined))))
      return;
    if (const auto stated = construct.statedDefault()) {
      if (semantics::IsProcedurePointer(variable) && (stated == Default::Private || stated == Default::Firstprivate))
        give(construct, variable, stated == Default::Private ? Flag::OmpPrivate : Flag::OmpFirstPrivate);
    } else if (construct.isTask() && !construct.given.contains(&variable.GetUltimate())) {
      if (!isSharedByTeam(variable, at))
        give(construct, variable, Flag::OmpFirstPrivate);
      else if (local)
        local->flags() = (local->flags() & ~Symbol::Flags{Flag::OmpFirstPrivate, Flag::OmpImplicit}) | Symbol::Flags{Flag::OmpShared};
    }
  }

  bool isSharedByTeam(const Symbol &variable, size_t task) const {
    const auto &ultimate = variable.GetUltimate();
    for (size_t at = task; at-- > 0;) {
      const Construct &outer = open[at];
      if (outer.hasScope && outer.scope->Contains(ultimate.owner()))
        break;
      // A `taskgroup` makes no copies of what it reduces.
      const bool isReduced = outer.reduced.contains(&ultimate) && outer.id() != Directive::OMPD_taskgroup;
      if (const Symbol *local = outer.find(variable); isReduced || (local && isCopy(*local)))
        return false;
      if (outer.isTeam() || llvm::omp::allTargetSet.test(outer.id()))
        return true;
    }
    const Scope &unit = semantics::GetProgramUnitContaining(*open[task].scope);
    return semantics::IsSaved(ultimate) || semantics::FindCommonBlockContaining(ultimate) ||
           semantics::IsAssumedSizeArray(ultimate) || ultimate.owner().kind() == Scope::Kind::MainProgram ||
           !unit.Contains(ultimate.owner());
  }

  static void give(Construct &construct, const Symbol &variable, Flag attribute) {
    // The scope may have the name already, for a variable of a BLOCK inside.
    Symbol *local = construct.find(variable);
    if (!local)
      local = &construct.scope->MakeSymbol(variable.name(), semantics::Attrs(), semantics::HostAssocDetails(variable));
    local->set(Flag::OmpShared, false);
    local->set(Flag::OmpFirstPrivate, false);
    local->set(attribute);
    construct.given[&variable.GetUltimate()] = local;
  }

  static void addClause(parser::OmpDirectiveSpecification &directive, Symbol &symbol) {
    symbol.set(Flag::OmpImplicit, false);
    symbol.set(Flag::OmpPreDetermined, false);
    std::list<parser::OmpObject> objects;
    objects.emplace_back(parser::Designator(parser::DataRef(parser::Name{symbol.name(), &symbol})));
    auto &clauses = std::get<std::optional<parser::OmpClauseList>>(directive.t);
    if (!clauses)
      clauses.emplace(std::list<parser::OmpClause>());
    if (symbol.test(Flag::OmpFirstPrivate))
      clauses->v.emplace_back(parser::OmpClause::Firstprivate(parser::OmpObjectList(std::move(objects))));
    else
      clauses->v.emplace_back(parser::OmpClause::Private(parser::OmpObjectList(std::move(objects))));
    clauses->v.back().source = directive.source;
  }

  void refuseWrongCopy(const Construct &construct, const Symbol &copy) {
    const auto &variable = copy.GetUltimate();
    const auto *type = variable.GetType();
    const bool isString = type && type->category() == semantics::DeclTypeSpec::Character;
    const std::string name = "'" + variable.name().ToString() + "'";
    if (semantics::IsOptional(variable) && !semantics::IsAllocatableOrPointer(variable) &&
        (variable.Rank() != 0 || isString) && !llvm::omp::allTargetSet.test(construct.id()))
      refuse(construct.directive->source, "a copy of the optional argument " + name + ". Make it shared");
    // For these, flang makes the copy itself, and gives it the declared type.
    const auto leaf = llvm::omp::getLeafConstructsOrSelf(construct.id()).back();
    const bool isMadeByFlang = leaf == Directive::OMPD_sections || leaf == Directive::OMPD_single || leaf == Directive::OMPD_teams;
    if (isMadeByFlang && type && type->IsPolymorphic() && semantics::IsAllocatable(variable))
      refuse(construct.directive->source, "a copy of the polymorphic " + name + " here. Declare it in a block");
    // It also loses the lower bounds of an array that is a copy already.
    const auto hasCopy = [&](const Construct &outer) {
      const Symbol *local = outer.find(variable);
      return outer.reduced.contains(&variable) || (local && isCopy(*local));
    };
    if (isMadeByFlang && hasOwnLowerBounds(variable) && llvm::any_of(open, hasCopy))
      refuse(construct.directive->source, "a second copy of " + name + " here, with its lower bounds. Declare it in a block");
  }

  static bool hasOwnLowerBounds(const Symbol &variable) {
    const auto *object = variable.detailsIf<semantics::ObjectEntityDetails>();
    const auto isShifted = [](const auto &it) {
      return !it.lbound().isColon() && Fortran::evaluate::ToInt64(it.lbound().GetExplicit()) != 1;
    };
    return object && !semantics::IsAllocatableOrPointer(variable) && llvm::any_of(object->shape(), isShifted);
  }

  void refuse(parser::CharBlock place, const std::string &what) {
    using namespace parser::literals;
    context.Say(place, "flang's front end cannot lower %s"_err_en_US, what);
  }

  semantics::SemanticsContext &context;
  // The constructs around the node being visited, the outermost first.
  std::vector<Construct> open;
};

} // namespace firabi
