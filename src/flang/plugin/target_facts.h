// Gives semantics the target's kinds, sizes, alignments and byte order.

#pragma once

#include "flang/Evaluate/target.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

#include <map>

namespace firabi {

using Fortran::common::TypeCategory;
using Fortran::evaluate::TargetCharacteristics;
using Fortran::semantics::Scope;
using Fortran::semantics::SemanticsContext;
using Fortran::semantics::Symbol;

// Each list holds a kind, its size and its alignment, any number of times.
inline void describeTarget(TargetCharacteristics &target, const std::vector<unsigned> &integers,
                           const std::vector<unsigned> &reals, bool isBigEndian) {
  for (size_t at = 0; at + 2 < integers.size(); at += 3)
    for (auto category : {TypeCategory::Integer, TypeCategory::Unsigned, TypeCategory::Logical})
      target.EnableType(category, integers[at], integers[at + 1], integers[at + 2]);
  for (size_t at = 0; at + 2 < reals.size(); at += 3) {
    target.EnableType(TypeCategory::Real, reals[at], reals[at + 1], reals[at + 2]);
    target.EnableType(TypeCategory::Complex, reals[at], size_t{2} * reals[at + 1], reals[at + 2]);
  }
  target.set_isBigEndian(isBigEndian);
}

// Whether any number is less aligned than flang takes it to be.
inline bool packsNumbers(const TargetCharacteristics &target) {
  return llvm::any_of(std::array{8, 16}, [&](size_t kind) {
    return target.GetAlignment(TypeCategory::Integer, static_cast<int64_t>(kind)) < kind;
  });
}

inline void recordTargetFacts(mlir::ModuleOp module, const TargetCharacteristics &target) {
  if (packsNumbers(target))
    module->setAttr("firabi.target_alignments", mlir::UnitAttr::get(module.getContext()));
}

// Makes the modules that were read from the temporary folder `from` seem to be those in `to`, so
// that messages and debug information are the same from run to run.
inline void renameModuleFiles(SemanticsContext &context, llvm::StringRef from, llvm::StringRef to) {
  for (const auto &file : context.allCookedSources().allSources().ownedSourceFiles_) {
    llvm::SmallString<128> path(file->path());
    if (llvm::sys::path::replace_path_prefix(path, from, to))
      file->path_ = path.str();
  }
}

struct Layout {
  size_t size = 0;
  size_t alignment = 1;

  // Returns the member's offset.
  size_t append(Layout member) {
    const size_t offset = llvm::alignTo(size, member.alignment);
    size = offset + member.size;
    alignment = std::max(alignment, member.alignment);
    return offset;
  }
};

// The layout that flang would give a variable or component without the plug-in.
inline Layout layoutByFlang(const Symbol &symbol) {
  const auto type = Fortran::evaluate::DynamicType::From(symbol);
  if (symbol.size() == 0)
    return {};
  if (!type || Fortran::semantics::IsAllocatableOrPointer(symbol))
    return {symbol.size(), 8};
  if (type->category() != TypeCategory::Derived)
    return {symbol.size(), TargetCharacteristics().GetAlignment(type->category(), type->kind())};
  const Scope &components = *type->GetDerivedTypeSpec().scope();
  Layout record;
  for (const Symbol &component : components.GetSymbols())
    record.append(layoutByFlang(component));
  const size_t count = symbol.size() / components.size();
  return {llvm::alignTo(record.size, record.alignment) * count, record.alignment};
}

// Moves each member of a COMMON block, together with whatever is equivalenced to it.
inline Layout padAsFlang(Symbol &block, Scope &scope) {
  Layout whole;
  std::map<const Symbol *, size_t> shifts;
  for (const auto &member : block.get<Fortran::semantics::CommonBlockDetails>().objects()) {
    const size_t offset = whole.append(layoutByFlang(*member));
    shifts[&*member] = member->size() == 0 ? 0 : offset - member->offset();
  }
  for (size_t before = 0; before != shifts.size();) {
    before = shifts.size();
    for (const auto &set : scope.equivalenceSets())
      for (const auto &known : set)
        if (const auto found = shifts.find(&known.symbol); found != shifts.end())
          for (const auto &other : set)
            shifts.emplace(&other.symbol, found->second);
  }
  for (const auto &[symbol, shift] : shifts) {
    const_cast<Symbol *>(symbol)->set_offset(symbol->offset() + shift);
    whole.size = std::max(whole.size, symbol->offset() + symbol->size());
  }
  return whole;
}

// A COMMON block without BIND(C) is shared with objects that flang or an earlier firabi compiled, so
// it keeps flang's padding even where the target needs less.
inline void padCommonBlocksAsFlang(SemanticsContext &context) {
  if (!packsNumbers(context.targetCharacteristics()))
    return;
  std::map<std::string, std::pair<size_t, std::vector<Symbol *>>> sizesAndDeclarations;
  for (std::vector<Scope *> pending{&context.globalScope()}; !pending.empty();) {
    Scope &scope = *pending.back();
    pending.pop_back();
    for (Scope &inner : scope.children())
      pending.push_back(&inner);
    for (auto &[name, block] : scope.commonBlocks()) {
      if (block->attrs().test(Fortran::semantics::Attr::BIND_C))
        continue;
      const Layout layout = padAsFlang(*block, scope);
      block->get<Fortran::semantics::CommonBlockDetails>().set_alignment(layout.alignment);
      auto &[size, declarations] = sizesAndDeclarations[name.ToString()];
      size = std::max(size, layout.size);
      declarations.push_back(&*block);
    }
  }
  for (const auto &[name, entry] : sizesAndDeclarations)
    for (Symbol *block : entry.second)
      block->set_size(entry.first);
}

} // namespace firabi
