// Rewrites OpenMP's directives in the parse tree, where flang would refuse them or get them wrong.

#pragma once

#include "flang/Parser/parse-tree-visitor.h"
#include "flang/Parser/parse-tree.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/openmp-directive-sets.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"

namespace firabi {

namespace parser = Fortran::parser;
namespace semantics = Fortran::semantics;

// One class does the work before and after semantics, since each walk takes long to compile.
class Directives {
public:
  // Replaces what flang refuses by something that means the same.
  static void simplify(parser::Program &program) { Directives(nullptr).walk(program); }

  // Lists each task's implicitly `firstprivate` variables in a clause. Left to itself, flang overlooks
  // those that only the directives and tasks inside the task use, so the task races for them.
  static void spellOutCaptures(parser::Program &program, semantics::SemanticsContext &context) {
    Directives(&context).walk(program);
  }

  template <typename Node> bool Pre(Node &) { return true; }
  template <typename Node> void Post(Node &) {}

  // `declare simd` asks only for more versions of a procedure, which nothing need call.
  bool Pre(parser::SpecificationPart &part) {
    const auto isSimd = [](const parser::OpenMPDeclarativeConstruct &it) {
      return std::holds_alternative<parser::OpenMPDeclareSimdConstruct>(it.u);
    };
    std::get<std::list<parser::OpenMPDeclarativeConstruct>>(part.t).remove_if(isSimd);
    std::get<std::list<parser::DeclarationConstruct>>(part.t).remove_if([&](const auto &it) {
      const auto *directive = parser::Unwrap<parser::OpenMPDeclarativeConstruct>(it);
      return directive && isSimd(*directive);
    });
    return true;
  }

  // Partial results of `-` are added.
  bool Pre(parser::OmpReductionClause &clause) {
    using Operator = parser::DefinedOperator::IntrinsicOperator;
    if (auto &modifiers = std::get<0>(clause.t))
      for (auto &modifier : *modifiers)
        if (auto *identifier = std::get_if<parser::OmpReductionIdentifier>(&modifier.u))
          if (auto *named = std::get_if<parser::DefinedOperator>(&identifier->u))
            if (auto *own = std::get_if<Operator>(&named->u); own && *own == Operator::Subtract)
              *own = Operator::Add;
    return noteReduced(std::get<parser::OmpObjectList>(clause.t));
  }

  bool Pre(parser::OmpInReductionClause &clause) { return noteReduced(std::get<parser::OmpObjectList>(clause.t)); }

  bool Pre(parser::OmpClauseList &clauses) {
    // `affinity` is only a hint.
    clauses.v.remove_if([](const auto &it) { return it.Id() == llvm::omp::Clause::OMPC_affinity; });
    giveEachObjectAClause<parser::OmpClause::Copyin>(clauses.v);
    giveEachObjectAClause<parser::OmpClause::Copyprivate>(clauses.v);
    return true;
  }

  bool Pre(parser::OpenMPLoopConstruct &construct) {
    return enter(std::get<parser::OmpBeginLoopDirective>(construct.t));
  }
  void Post(parser::OpenMPLoopConstruct &) { leave(); }

  bool Pre(parser::OmpBlockConstruct &construct) {
    return enter(std::get<parser::OmpBeginDirective>(construct.t));
  }
  void Post(parser::OmpBlockConstruct &) { leave(); }

  bool Pre(parser::OpenMPSectionsConstruct &construct) { return enter(std::get<0>(construct.t)); }
  void Post(parser::OpenMPSectionsConstruct &) { leave(); }

  // flang's semantics sees no use of a variable in the expression of a clause.
  void Post(parser::Name &name) {
    for (size_t at = 0; name.symbol && at < open.size(); ++at)
      if (open[at].isTask && !open[at].directive->source.Contains(name.source) && isCapturedUnseen(*name.symbol, at))
        addCapture(*open[at].scope, *name.symbol);
  }

private:
  using Directive = llvm::omp::Directive;
  using Flag = semantics::Symbol::Flag;

  struct Construct {
    parser::OmpDirectiveSpecification *directive;
    semantics::Scope *scope;
    bool isTask;
    // Its scope has no symbols for these, although they are not captured.
    std::vector<parser::CharBlock> reduced = {};
  };

  explicit Directives(semantics::SemanticsContext *context) : context(context) {}

  void walk(parser::Program &program) { parser::Walk(program, *this); }

  static bool has(const parser::OmpDirectiveSpecification &directive, llvm::omp::Clause clause) {
    return llvm::any_of(directive.Clauses().v, [&](const auto &it) { return it.Id() == clause; });
  }

  // flang ignores the rest of these lists after a COMMON block.
  template <typename Kind> static void giveEachObjectAClause(std::list<parser::OmpClause> &clauses) {
    for (auto at = clauses.begin(); at != clauses.end(); ++at) {
      auto *clause = std::get_if<Kind>(&at->u);
      while (clause && clause->v.v.size() > 1) {
        std::list<parser::OmpObject> first;
        first.splice(first.end(), clause->v.v, clause->v.v.begin());
        clauses.emplace(at, Kind(parser::OmpObjectList(std::move(first))))->source = at->source;
      }
    }
  }

  bool noteReduced(const parser::OmpObjectList &objects) {
    for (const auto &object : objects.v)
      if (const auto *variable = std::get_if<parser::Designator>(&object.u); variable && !open.empty())
        open.back().reduced.push_back(parser::GetFirstName(*variable).source);
    return true;
  }

  bool enter(parser::OmpDirectiveSpecification &directive) {
    const Directive id = directive.DirId();
    auto *scope = context ? &context->FindScope(directive.source) : nullptr;
    const bool isTask = scope && scope->kind() == semantics::Scope::Kind::OtherConstruct &&
                        (id == Directive::OMPD_task || id == Directive::OMPD_taskloop);
    open.push_back({&directive, scope, isTask});
    return true;
  }

  void leave() {
    const Construct construct = open.back();
    open.pop_back();
    if (!construct.isTask)
      return;
    std::list<parser::OmpObject> captured;
    for (auto &[name, symbol] : *construct.scope) {
      if (!symbol->test(Flag::OmpImplicit) || !symbol->test(Flag::OmpFirstPrivate) ||
          !isOuterVariable(*symbol, *construct.scope) || llvm::is_contained(construct.reduced, name))
        continue;
      symbol->set(Flag::OmpImplicit, false);
      captured.emplace_back(parser::Designator(parser::DataRef(parser::Name{name, &*symbol})));
    }
    if (captured.empty())
      return;
    auto &clauses = std::get<std::optional<parser::OmpClauseList>>(construct.directive->t);
    if (!clauses)
      clauses.emplace(std::list<parser::OmpClause>());
    clauses->v.emplace_back(parser::OmpClause::Firstprivate(parser::OmpObjectList(std::move(captured))));
    clauses->v.back().source = construct.directive->source;
  }

  static bool isOuterVariable(const semantics::Symbol &symbol, const semantics::Scope &task) {
    const auto &ultimate = symbol.GetUltimate();
    return ultimate.has<semantics::ObjectEntityDetails>() && !semantics::IsNamedConstant(ultimate) &&
           !ultimate.test(Flag::OmpThreadprivate) && !ultimate.owner().IsDerivedType() && !task.Contains(ultimate.owner());
  }

  // Whether a task has no symbol for a variable that the whole team does not share.
  bool isCapturedUnseen(const semantics::Symbol &symbol, size_t task) const {
    const semantics::Scope &scope = *open[task].scope;
    const auto &ultimate = symbol.GetUltimate();
    if (scope.find(symbol.name()) != scope.end() || !isOuterVariable(symbol, scope) ||
        llvm::is_contained(open[task].reduced, symbol.name()) ||
        has(*open[task].directive, llvm::omp::Clause::OMPC_default) || semantics::IsAssumedSizeArray(ultimate))
      return false;
    for (size_t at = task; at-- > 0;) {
      const Construct &outer = open[at];
      if (outer.scope->kind() != semantics::Scope::Kind::OtherConstruct)
        continue;
      if (outer.scope->Contains(ultimate.owner()))
        break;
      if (const auto found = outer.scope->find(symbol.name()); found != outer.scope->end()) {
        const auto &flags = found->second->flags();
        if ((flags & semantics::Symbol::Flags{Flag::OmpPrivate, Flag::OmpFirstPrivate, Flag::OmpLastPrivate}).any())
          return true;
      }
      const Directive id = outer.directive->DirId();
      if (llvm::omp::allParallelSet.test(id) || llvm::omp::allTeamsSet.test(id) || llvm::omp::allTargetSet.test(id))
        return false;
    }
    const auto home = ultimate.owner().kind();
    return !semantics::IsSaved(ultimate) && !semantics::FindCommonBlockContaining(ultimate) &&
           home != semantics::Scope::Kind::Module && home != semantics::Scope::Kind::MainProgram;
  }

  static void addCapture(semantics::Scope &task, const semantics::Symbol &symbol) {
    auto &added = *task.try_emplace(symbol.name(), semantics::Attrs(), semantics::HostAssocDetails(symbol)).first->second;
    added.set(Flag::OmpImplicit);
    added.set(Flag::OmpFirstPrivate);
  }

  semantics::SemanticsContext *context;
  // The constructs around the node being visited, the outermost first.
  std::vector<Construct> open;
};

} // namespace firabi
