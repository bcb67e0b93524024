// The steps that flang adds to lowering under `-fopenmp`.

#pragma once

#include "hlfir.h"

#include "flang/Frontend/CompilerInstance.h"
#include "flang/Optimizer/OpenMP/Support/RegisterOpenMPExtensions.h"
#include "flang/Tools/CrossToolHelpers.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Pass/PassManager.h"

#include <csignal>
#include <cstdlib>

// The header that declares these includes most of MLIR, which is slow to compile.
namespace fir {
enum class EnableOpenMP { None, Simd, Full };
struct OpenMPFIRPassPipelineOpts {
  bool isTargetDevice;
  Fortran::frontend::CodeGenOptions::DoConcurrentMappingKind doConcurrentMappingKind;
};
void createOpenMPFIRPassPipeline(mlir::PassManager &, OpenMPFIRPassPipelineOpts);
} // namespace fir

namespace firabi {

inline fir::EnableOpenMP openMpMode(Fortran::frontend::CompilerInvocation &invocation) {
  if (invocation.getLangOpts().OpenMPSimd)
    return fir::EnableOpenMP::Simd;
  const auto &features = invocation.getFrontendOpts().features;
  return features.IsEnabled(Fortran::common::LanguageFeature::OpenMP) ? fir::EnableOpenMP::Full
                                                                      : fir::EnableOpenMP::None;
}

inline void prepareForOpenMp(Fortran::frontend::CompilerInvocation &invocation, mlir::ModuleOp module) {
  mlir::DialectRegistry registry;
  fir::omp::registerOpenMPExtensions(registry);
  module->getContext()->appendDialectRegistry(registry);
  setOffloadModuleInterfaceAttributes(module, invocation.getLangOpts());
  setOpenMPVersionAttribute(module, invocation.getLangOpts().OpenMPVersion);
}

// These come straight after lowering, even before the verifier.
inline bool runOpenMpPasses(Fortran::frontend::CompilerInvocation &invocation, mlir::ModuleOp module) {
  // `loop` has `order(concurrent)` whether it says so or not, and flang's pass fails if it does.
  module->walk([](mlir::omp::LoopOp loop) {
    loop.removeOrderAttr();
    loop.removeOrderModAttr();
  });
  serialiseUnsafeWorkshares(module);
  const auto racing = findRacingLoops(module);
  mlir::PassManager passes(module->getName(), mlir::OpPassManager::Nesting::Implicit);
  passes.enableVerifier(false);
  fir::createOpenMPFIRPassPipeline(passes, {false, invocation.getCodeGenOpts().getDoConcurrentMapping()});
  if (mlir::failed(passes.run(module)))
    return false;
  module->walk([&](mlir::omp::ParallelOp team) {
    mlir::OpBuilder builder(team);
    if (racing.contains(team.getLoc()))
      team.getIfExprMutable().assign(mlir::arith::ConstantIntOp::create(builder, team.getLoc(), 0, 1));
  });
  return true;
}

// Lowering crashes on some valid directives. While this object lives, a crash becomes an error at
// the last line that has been lowered.
class CrashLocator {
public:
  explicit CrashLocator(mlir::ModuleOp module)
      : onAbort(std::signal(SIGABRT, report)), onFault(std::signal(SIGSEGV, report)) {
    lowered = module;
  }
  CrashLocator(const CrashLocator &) = delete;
  CrashLocator &operator=(const CrashLocator &) = delete;
  ~CrashLocator() {
    (void)std::signal(SIGABRT, onAbort);
    (void)std::signal(SIGSEGV, onFault);
  }

private:
  // The process is lost anyway, so a second crash in here costs nothing.
  // NOLINTBEGIN(bugprone-signal-handler)
  static void report(int signal) {
    (void)std::signal(signal, SIG_DFL);
    auto last = mlir::dyn_cast<mlir::FileLineColLoc>(lowered->getLoc());
    lowered->walk([&](mlir::Operation *op) {
      // Every procedure is declared before any is lowered.
      const auto place = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>();
      const bool isCode = op->getParentOp() && op->getParentOp() != lowered &&
                          op->getParentOp()->getName().getStringRef() != "fir.global";
      if (place && isCode && (!last || (place.getFilename() == last.getFilename() && place.getLine() > last.getLine())))
        last = place;
    });
    if (last)
      llvm::errs() << last.getFilename().getValue() << ":" << last.getLine() << ":" << last.getColumn() << ": ";
    llvm::errs() << "error: flang's front end cannot lower a statement or an OpenMP directive here "
                    "or just below\n";
    std::_Exit(EXIT_FAILURE);
  }
  // NOLINTEND(bugprone-signal-handler)

  static inline mlir::Operation *lowered = nullptr;
  void (*onAbort)(int);
  void (*onFault)(int);
};

} // namespace firabi
