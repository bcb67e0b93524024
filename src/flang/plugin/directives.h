// Rewrites OpenMP's directives in the parse tree, where flang would refuse them or get them wrong.

#pragma once

#include "data_sharing.h"

#include "flang/Parser/parse-tree-visitor.h"

#include <functional>
#include <map>

namespace firabi {

// One class does the work before and after semantics, since each walk takes long to compile.
class Directives {
public:
  // Replaces what flang mishandles by something that means the same.
  static void simplify(parser::Program &program) { Directives().walk(program); }

  // These two simplify too, which does no harm. `visitValue` then gets each whole value that is given to a
  // variable or a constant, with the statement or the name.
  using Visit = std::function<void(const parser::Expr &)>;
  using VisitValue = std::function<void(const parser::Expr &, const parser::AssignmentStmt *, const parser::Name *)>;
  static void forEachExpression(parser::Program &program, Visit visit, VisitValue visitValue) {
    Directives directives;
    directives.visitExpression = std::move(visit);
    directives.visitValue = std::move(visitValue);
    directives.walk(program);
  }

  static void forEachCall(parser::Program &program, std::function<void(parser::Call &)> visit) {
    Directives directives;
    directives.visitCall = std::move(visit);
    directives.walk(program);
  }

  // It may report errors.
  static void correct(parser::Program &program, semantics::SemanticsContext &context) {
    Directives directives;
    directives.context = &context;
    directives.sharing.emplace(context);
    directives.walk(program);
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
    return reduces(std::get<parser::OmpObjectList>(clause.t));
  }
  bool Pre(parser::OmpInReductionClause &clause) { return reduces(std::get<parser::OmpObjectList>(clause.t)); }
  bool Pre(parser::OmpTaskReductionClause &clause) { return reduces(std::get<parser::OmpObjectList>(clause.t)); }

  bool Pre(parser::OmpClauseList &clauses) {
    // Both only permit something, and flang's semantics crashes on some untied tasks.
    using Clause = llvm::omp::Clause;
    clauses.v.remove_if([](const auto &it) { return it.Id() == Clause::OMPC_affinity || it.Id() == Clause::OMPC_untied; });
    giveEachObjectAClause<parser::OmpClause::Copyin>(clauses.v);
    giveEachObjectAClause<parser::OmpClause::Copyprivate>(clauses.v);
    return true;
  }

  bool Pre(parser::ProgramUnit &) { return enterUnit(); }
  bool Pre(parser::ModuleSubprogram &) { return enterUnit(); }
  bool Pre(parser::InternalSubprogram &) { return enterUnit(); }
  bool Pre(parser::InterfaceBody &) { return enterUnit(); }
  void Post(parser::ProgramUnit &) { commonBlocks.pop_back(); }
  void Post(parser::ModuleSubprogram &) { commonBlocks.pop_back(); }
  void Post(parser::InternalSubprogram &) { commonBlocks.pop_back(); }
  void Post(parser::InterfaceBody &) { commonBlocks.pop_back(); }

  void Post(parser::CommonStmt::Block &block) {
    if (const auto &name = std::get<0>(block.t))
      for (const auto &member : std::get<1>(block.t))
        commonBlocks.back()[name->source].push_back(std::get<parser::Name>(member.t).source);
  }
  bool Pre(parser::OmpClause::Private &clause) { return listMembers(clause.v); }
  bool Pre(parser::OmpClause::Firstprivate &clause) { return listMembers(clause.v); }
  bool Pre(parser::OmpClause::Shared &clause) { return listMembers(clause.v); }
  bool Pre(parser::OmpLastprivateClause &clause) { return listMembers(std::get<parser::OmpObjectList>(clause.t)); }

  bool Pre(parser::OpenMPLoopConstruct &construct) { return enter(std::get<parser::OmpBeginLoopDirective>(construct.t)); }
  bool Pre(parser::OmpBlockConstruct &construct) { return enter(std::get<parser::OmpBeginDirective>(construct.t)); }
  bool Pre(parser::OpenMPSectionsConstruct &construct) { return enter(std::get<0>(construct.t)); }
  void Post(parser::OpenMPLoopConstruct &) { leave(); }
  void Post(parser::OmpBlockConstruct &) { leave(); }
  void Post(parser::OpenMPSectionsConstruct &) { leave(); }

  bool Pre(parser::InputImpliedDo &loop) { return countsWith(std::get<1>(loop.t)); }
  bool Pre(parser::OutputImpliedDo &loop) { return countsWith(std::get<1>(loop.t)); }

  void Post(parser::Expr &expression) {
    if (visitExpression)
      visitExpression(expression);
  }

  void Post(parser::AssignmentStmt &statement) {
    if (visitValue)
      visitValue(std::get<parser::Expr>(statement.t), &statement, nullptr);
  }
  void Post(parser::NamedConstantDef &definition) {
    if (visitValue)
      visitValue(std::get<parser::ConstantExpr>(definition.t).thing.value(), nullptr, &std::get<0>(definition.t).v);
  }
  void Post(parser::EntityDecl &entity) {
    const auto &initialization = std::get<std::optional<parser::Initialization>>(entity.t);
    if (const auto *value = initialization && visitValue ? std::get_if<parser::ConstantExpr>(&initialization->u) : nullptr)
      visitValue(value->thing.value(), nullptr, &std::get<0>(entity.t));
  }

  void Post(parser::Call &call) {
    if (visitCall)
      visitCall(call);
  }

  void Post(parser::Name &name) {
    if (sharing && name.symbol && name.symbol->has<semantics::UserReductionDetails>())
      makeUnique(name);
    else if (sharing)
      sharing->names(name);
  }

private:
  void walk(parser::Program &program) { parser::Walk(program, *this); }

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

  bool enterUnit() {
    commonBlocks.emplace_back();
    return true;
  }

  // flang mixes up the copies of a COMMON block that two directives name.
  bool listMembers(parser::OmpObjectList &objects) {
    for (auto at = objects.v.begin(); at != objects.v.end();) {
      const auto *block = std::get_if<parser::Name>(&at->u);
      const auto declares = [&](const auto &unit) { return block && unit.count(block->source) != 0; };
      const auto unit = std::find_if(commonBlocks.rbegin(), commonBlocks.rend(), declares);
      if (unit == commonBlocks.rend()) {
        ++at;
        continue;
      }
      for (const parser::CharBlock member : unit->at(block->source)) {
        parser::Designator variable(parser::DataRef(parser::Name{member}));
        variable.source = block->source;
        objects.v.emplace(at, std::move(variable));
      }
      at = objects.v.erase(at);
    }
    return true;
  }

  // Lowering knows a user's reduction only by its name, which another procedure may use too.
  void makeUnique(parser::Name &name) {
    auto &namesakes = reductions[name.source];
    if (!llvm::is_contained(namesakes, name.symbol)) {
      if (!namesakes.empty())
        name.symbol->name_ = context->SaveTempName(name.ToString() + "." + std::to_string(namesakes.size()));
      namesakes.push_back(name.symbol);
    }
    if (namesakes.front() != name.symbol)
      name.source = name.symbol->name();
  }

  bool reduces(const parser::OmpObjectList &objects) {
    if (sharing)
      sharing->reduces(objects);
    return true;
  }

  bool countsWith(const parser::IoImpliedDoControl &control) {
    if (sharing)
      sharing->countsWith(control.name.thing.thing);
    return true;
  }

  bool enter(parser::OmpDirectiveSpecification &directive) {
    if (sharing)
      sharing->enter(directive);
    return true;
  }

  void leave() {
    if (sharing)
      sharing->leave();
  }

  std::function<void(parser::Call &)> visitCall;
  Visit visitExpression;
  VisitValue visitValue;
  // These two are there only after semantics.
  semantics::SemanticsContext *context = nullptr;
  std::optional<DataSharing> sharing;
  // The members of each block, for each program unit around the node being visited.
  std::vector<std::map<parser::CharBlock, std::vector<parser::CharBlock>>> commonBlocks;
  std::map<parser::CharBlock, std::vector<const semantics::Symbol *>> reductions;
};

} // namespace firabi
