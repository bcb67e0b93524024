// What semantics knows and FIR leaves out, as attributes. `ir/src/interned/key.rs` describes them.

#pragma once

#include "flang/Evaluate/fold.h"
#include "flang/Lower/Mangler.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringSet.h"

namespace firabi {

class SourceFacts {
  using Attr = Fortran::semantics::Attr;
  using Scope = Fortran::semantics::Scope;
  using Subprogram = Fortran::semantics::SubprogramDetails;
  using Symbol = Fortran::semantics::Symbol;

public:
  SourceFacts(mlir::ModuleOp module, bool listsProcedures)
      : module(module), table(module), builder(module), listsProcedures(listsProcedures) {}

  void record(Fortran::semantics::SemanticsContext &context) {
    visit(context.globalScope());
    for (auto function : module.getOps<mlir::func::FuncOp>()) {
      llvm::StringRef name = function.getSymName();
      if (function.getBody().empty() && name.consume_front("_QP") && !declared.contains(name))
        function->setAttr("firabi.undeclared", builder.getUnitAttr());
    }
    if (listsProcedures)
      module->setAttr("firabi.procedures", builder.getArrayAttr(procedures));
  }

private:
  void visit(const Scope &scope) {
    for (const auto &[name, symbol] : scope) {
      if (isDeclaredProcedure(*symbol))
        declared.insert(name.ToString());
      if (const auto *subprogram = symbol->detailsIf<Subprogram>())
        recordProcedure(*symbol, *subprogram);
      else if (const auto *group = symbol->detailsIf<Fortran::semantics::NamelistDetails>())
        recordNamelist(*group);
      else if (scope.kind() == Scope::Kind::Module)
        recordBounds(*symbol);
    }
    for (const Scope &inner : scope.children())
      if (!inner.IsDerivedType())
        visit(inner);
  }

  static bool isDeclaredProcedure(const Symbol &symbol) {
    const auto *entity = symbol.detailsIf<Fortran::semantics::ProcEntityDetails>();
    const bool isExternal = symbol.attrs().test(Attr::EXTERNAL) && !symbol.implicitAttrs().test(Attr::EXTERNAL);
    return symbol.has<Subprogram>() ? symbol.get<Subprogram>().isInterface() : entity && (isExternal || entity->procInterface());
  }

  void recordNamelist(const Fortran::semantics::NamelistDetails &group) {
    if (llvm::any_of(group.objects(), [](const Symbol &it) { return it.GetUltimate().test(Symbol::Flag::OmpThreadprivate); }))
      module->setAttr("firabi.threadprivate_namelist", builder.getUnitAttr());
  }

  void recordBounds(const Symbol &symbol) {
    const auto *object = symbol.detailsIf<Fortran::semantics::ObjectEntityDetails>();
    if (!object || !object->IsArray() || !object->shape().IsExplicitShape())
      return;
    llvm::SmallVector<int64_t> bounds;
    for (const auto &dimension : object->shape())
      bounds.push_back(Fortran::evaluate::ToInt64(dimension.lbound().GetExplicit()).value_or(1));
    if (llvm::all_of(bounds, [](int64_t bound) { return bound == 1; }))
      return;
    if (mlir::Operation *global = table.lookup(nameInFir(symbol)))
      global->setAttr("firabi.lower_bounds", builder.getDenseI64ArrayAttr(bounds));
  }

  void recordProcedure(const Symbol &symbol, const Subprogram &subprogram) {
    if (subprogram.isDummy() || subprogram.stmtFunction() || symbol.attrs().test(Attr::ABSTRACT))
      return;
    if (symbol.attrs().test(Attr::RECURSIVE))
      if (mlir::Operation *function = table.lookup(nameInFir(symbol)))
        function->setAttr("firabi.recursive", builder.getUnitAttr());
    if (!listsProcedures)
      return;
    llvm::SmallVector<mlir::Attribute> dummies;
    for (const Symbol *dummy : subprogram.dummyArgs())
      if (dummy) // An alternate return has none.
        dummies.push_back(describeDummy(*dummy));
    mlir::NamedAttrList fields;
    fields.set("firabi.procedure", builder.getStringAttr(nameInFir(symbol)));
    fields.set("firabi.dummies", builder.getArrayAttr(dummies));
    const Scope &owner = symbol.owner();
    if (subprogram.isInterface() && owner.IsModule() && !owner.IsModuleFile() &&
        !symbol.attrs().HasAny({Attr::PRIVATE, Attr::ELEMENTAL})) {
      fields.set("module_name", builder.getStringAttr(owner.symbol()->name().ToString()));
      fields.set("name", builder.getStringAttr(symbol.name().ToString()));
    }
    procedures.push_back(builder.getDictionaryAttr(fields));
  }

  mlir::Attribute describeDummy(const Symbol &dummy) {
    const auto *type = dummy.GetType();
    const auto *derived = type ? type->AsDerived() : nullptr;
    const std::pair<const char *, bool> flags[] = {
        {"firabi.value", dummy.attrs().test(Attr::VALUE)},
        {"firabi.intent_in", dummy.attrs().test(Attr::INTENT_IN)},
        {"firabi.c_funptr", derived && derived->typeSymbol().name() == "__builtin_c_funptr"}};
    mlir::NamedAttrList fields;
    fields.set("name", builder.getStringAttr(dummy.name().ToString()));
    for (const auto &[name, isSet] : flags)
      if (isSet)
        fields.set(name, builder.getUnitAttr());
    return builder.getDictionaryAttr(fields);
  }

  // No name here holds the number of a BLOCK: an interface in one is external, and so has no scope.
  static std::string nameInFir(const Symbol &symbol) {
    if (const std::string *label = symbol.GetBindName())
      return *label;
    Fortran::lower::mangle::ScopeBlockIdMap blocks;
    return Fortran::lower::mangle::mangleName(symbol, blocks);
  }

  mlir::ModuleOp module;
  mlir::SymbolTable table;
  mlir::Builder builder;
  bool listsProcedures;
  llvm::SmallVector<mlir::Attribute> procedures;
  llvm::StringSet<> declared;
};

} // namespace firabi
