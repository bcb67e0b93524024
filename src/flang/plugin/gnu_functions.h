// gfortran knows the types of its own functions, so programs use `iargc()` under `implicit none`.
// Only semantics can tell that a name has no other meaning, so such a source is analysed again.

#pragma once

#include "flang/Parser/parse-tree.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"
#include "llvm/ADT/STLExtras.h"

#include <map>

namespace firabi {

class GnuFunctions {
public:
  // Whether this analysis has found any more that lack a type. It reports each name in one unit only.
  bool findMore(Fortran::semantics::SemanticsContext &context) {
    const size_t known = untyped.size();
    find(context.globalScope(), context);
    return untyped.size() > known;
  }

  // `program` is a new parse of the same text.
  void declareIn(Fortran::parser::Program &program) {
    missing = untyped;
    visitAll(program.v);
  }

private:
  struct Result {
    bool isLogical;
    unsigned kind;
  };

  static std::optional<Result> resultOf(llvm::StringRef name) {
    if (llvm::is_contained({"iargc", "ierrno", "mclock", "access", "chmod", "fget", "fgetc", "fput", "fputc", "fnum",
                            "fstat", "kill", "link", "lstat", "stat", "symlnk", "umask"}, name))
      return Result{false, 4};
    if (name == "mclock8" || name == "time8")
      return Result{false, 8};
    return name == "isatty" ? std::optional(Result{true, 4}) : std::nullopt;
  }

  void find(const Fortran::semantics::Scope &scope, Fortran::semantics::SemanticsContext &context) {
    for (const auto &[name, symbol] : scope)
      if (symbol->has<Fortran::semantics::ProcEntityDetails>() && !symbol->GetType() && context.HasError(*symbol) &&
          !Fortran::semantics::IsDummy(*symbol) && resultOf(name.ToString()))
        untyped.emplace(name.begin(), name);
    for (const auto &inner : scope.children())
      if (!inner.IsModuleFile())
        find(inner, context);
  }

  template <typename List> void visitAll(List &units) {
    for (auto &unit : units)
      std::visit([&](auto &it) { visit(it.value()); }, unit.u);
  }

  // In source order, each unit takes the names that come before its `contains` or its `end`.
  template <typename Unit> void visit(Unit &unit) {
    using namespace Fortran::parser;
    if constexpr (llvm::is_one_of<Unit, MainProgram, FunctionSubprogram, SubroutineSubprogram, SeparateModuleSubprogram,
                                  Module, Submodule>::value) {
      constexpr size_t last = std::tuple_size_v<decltype(unit.t)> - 1;
      auto &contained = std::get<last - 1>(unit.t);
      const CharBlock end = contained ? std::get<0>(contained->t).source : std::get<last>(unit.t).source;
      for (; !missing.empty() && missing.begin()->first < end.begin(); missing.erase(missing.begin()))
        declare(missing.begin()->second, std::get<SpecificationPart>(unit.t));
      if (contained)
        visitAll(std::get<1>(contained->t));
    }
  }

  static void declare(Fortran::parser::CharBlock name, Fortran::parser::SpecificationPart &part) {
    using namespace Fortran::parser;
    const Result result = resultOf(name.ToString()).value_or(Result{});
    std::optional<KindSelector> kind{KindSelector{KindSelector::StarSize{uint64_t{result.kind}}}};
    IntrinsicTypeSpec type = result.isLogical ? IntrinsicTypeSpec{IntrinsicTypeSpec::Logical{std::move(kind)}}
                                              : IntrinsicTypeSpec{IntegerTypeSpec{std::move(kind)}};
    std::list<EntityDecl> entities;
    entities.emplace_back(Name{name}, std::optional<ArraySpec>{}, std::optional<CoarraySpec>{},
                          std::optional<CharLength>{}, std::optional<Initialization>{});
    Statement<Fortran::common::Indirection<TypeDeclarationStmt>> statement{
        std::nullopt, TypeDeclarationStmt{DeclarationTypeSpec{std::move(type)}, std::list<AttrSpec>{}, std::move(entities)}};
    statement.source = name;
    std::get<std::list<DeclarationConstruct>>(part.t).emplace_front(SpecificationConstruct{std::move(statement)});
  }

  std::map<const char *, Fortran::parser::CharBlock> untyped, missing;
};

} // namespace firabi
