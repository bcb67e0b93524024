// The files that a compilation reads, and the modules that it writes, for `-MD`.

#pragma once

#include "flang/Parser/provenance.h"
#include "flang/Semantics/scope.h"
#include "flang/Semantics/symbol.h"
#include "llvm/Support/raw_ostream.h"

namespace firabi {

// Each entry is a `<` and a path, or a `>` and the name of a module file, and then a NUL.
inline void listFilesRead(const Fortran::parser::AllSources &sources, llvm::raw_ostream &list) {
  for (size_t at = 1; at <= sources.size();) {
    size_t offset = 0;
    const auto *file = sources.GetSourceFile(at, &offset);
    // A macro's text also answers with the file that uses it.
    const bool isStart = file && offset == 0 && &sources[at] == file->content().data();
    if (isStart)
      list << '<' << file->path() << '\0';
    at += isStart ? std::max<size_t>(file->bytes(), 1) : 1;
  }
}

inline void listModulesWritten(const Fortran::semantics::Scope &scope, llvm::raw_ostream &list) {
  for (const auto &inner : scope.children()) {
    if (inner.kind() != Fortran::semantics::Scope::Kind::Module)
      continue;
    if (!inner.symbol()->test(Fortran::semantics::Symbol::Flag::ModFile)) {
      const auto *ancestor = inner.symbol()->get<Fortran::semantics::ModuleDetails>().ancestor();
      list << '>' << (ancestor ? ancestor->symbol()->name().ToString() + "-" : "") << inner.symbol()->name().ToString() << ".mod" << '\0';
    }
    listModulesWritten(inner, list);
  }
}

} // namespace firabi
