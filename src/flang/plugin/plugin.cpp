// A plug-in for flang's front end: `flang -fc1 -load FILE -plugin firabi`.
//
// It takes the same steps as `-emit-fir`, with the same functions of flang. In between, it does what
// cannot be done from outside: it tells semantics about the target, it restores and records what
// lowering loses, and it prints each derived type once. `mod.rs` decides what the target's facts
// are. The headers beside this file are part of it or of `hlfir.cpp`, so that flang's and MLIR's own
// headers are compiled only twice.

#include "buffers.h"
#include "dependencies.h"
#include "directives.h"
#include "gnu_functions.h"
#include "hlfir.h"
#include "literals.h"
#include "openmp.h"
#include "record_printer.h"
#include "source_facts.h"
#include "target_facts.h"
#include "wide_integers.h"

#include "flang/Frontend/CompilerInstance.h"
#include "flang/Frontend/FrontendActions.h"
#include "flang/Frontend/FrontendPluginRegistry.h"
#include "flang/Frontend/ParserActions.h"
#include "flang/Lower/Bridge.h"
#include "flang/Optimizer/Dialect/CUF/CUFDialect.h"
#include "flang/Optimizer/Dialect/MIF/MIFDialect.h"
#include "flang/Optimizer/HLFIR/HLFIRDialect.h"
#include "flang/Parser/parsing.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"
#include "llvm/Support/CommandLine.h"

#include <cstdlib>
#include <optional>

// The header that declares this includes most of MLIR, which is slow to compile.
namespace fir {
void createHLFIRToFIRPassPipeline(mlir::PassManager &, EnableOpenMP, llvm::OptimizationLevel);
} // namespace fir

namespace firabi {
namespace {

namespace cl = llvm::cl;
using Fortran::frontend::CompilerInstance;

enum class Output { Fir, Nothing, Dump, Scan };

cl::opt<Output> output("firabi-output", cl::init(Output::Fir),
                       cl::values(clEnumValN(Output::Fir, "fir", "as -emit-fir"),
                                  clEnumValN(Output::Nothing, "nothing", "as -fsyntax-only"),
                                  clEnumValN(Output::Dump, "dump", "as -fdebug-dump-all"),
                                  clEnumValN(Output::Scan, "scan", "only find the included files")));
cl::opt<std::string> dependencies("firabi-dependencies", cl::desc("List the files used in this one"));
cl::opt<bool> listsProcedures("firabi-procedures", cl::desc("List every procedure's dummies"));
cl::opt<bool> marksBounds("firabi-bounds", cl::desc("Check subscripts and shapes"));
cl::opt<bool> keepsOverflows("firabi-flangs-overflows", cl::desc("For comparing with -emit-fir"));
cl::opt<bool> checksLiterals("firabi-check-literals", cl::desc("For gfortran's -fno-range-check"));
cl::opt<bool> isBigEndian("firabi-big-endian");
cl::list<unsigned> integers("firabi-integers", cl::CommaSeparated, cl::desc("Kind, size, alignment"));
cl::list<unsigned> reals("firabi-reals", cl::CommaSeparated, cl::desc("Kind, size, alignment"));
cl::opt<std::string> modules("firabi-modules", cl::desc("Intrinsic modules that hide flang's"));

// Tells `mod.rs` that the plug-in runs, so that a failure from now on is the source's.
constexpr const char *greeting = "// From firabi's plug-in.\n";

void loadDialects(mlir::MLIRContext &context) {
  RecordPrinter::loadInto(context);
  context.loadDialect<hlfir::hlfirDialect, cuf::CUFDialect, mif::MIFDialect>();
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  for (const char *name : {"arith", "cf", "complex", "dlti", "func", "gpu", "index", "llvm", "math",
                           "nvvm", "scf", "vector", "acc", "omp", "affine"})
    registry.getDialectAllocator(name)(&context);
}

bool succeeds(CompilerInstance &compiler, bool hasSucceeded, const char *complaint) {
  auto &diagnostics = compiler.getDiagnostics();
  if (!hasSucceeded)
    diagnostics.Report(diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0")) << complaint;
  return hasSucceeded;
}

bool finishHlfir(CompilerInstance &compiler, mlir::ModuleOp module) {
  auto &invocation = compiler.getInvocation();
  if (!keepsOverflows)
    repairOverflows(module);
  const bool isSerial = openMpMode(invocation) == fir::EnableOpenMP::None;
  const bool isLowered = isSerial || runOpenMpPasses(invocation, module);
  if (isLowered && marksBounds)
    markBounds(module);
  return succeeds(compiler, isLowered && mlir::succeeded(mlir::verify(module)), "verification of lowering to FIR failed");
}

mlir::ModuleOp lowerToHlfir(CompilerInstance &compiler, mlir::MLIRContext &context) {
  auto &invocation = compiler.getInvocation();
  auto &semantics = compiler.getSemanticsContext();
  const auto &defaults = semantics.defaultKinds();
  using Category = Fortran::common::TypeCategory;
  const auto kindOf = [&](Category it) { return fir::KindTy(defaults.GetDefaultKind(it)); };
  fir::KindMapping kinds(&context, {kindOf(Category::Character), kindOf(Category::Complex),
                                    fir::KindTy(defaults.doublePrecisionKind()),
                                    kindOf(Category::Integer), kindOf(Category::Logical),
                                    kindOf(Category::Real)});
  auto bridge = Fortran::lower::LoweringBridge::create(
      context, semantics, defaults, semantics.intrinsics(), semantics.targetCharacteristics(),
      compiler.getAllCookedSources(), invocation.getTargetOpts().triple, kinds,
      invocation.getLoweringOpts(), invocation.getFrontendOpts().envDefaults,
      invocation.getFrontendOpts().features, compiler.getTargetMachine(),
      invocation.getTargetOpts(), invocation.getCodeGenOpts());
  if (invocation.getLangOpts().FastRealMod)
    bridge.getModule()->setAttr("fir.fast_real_mod", mlir::BoolAttr::get(&context, true));
  std::optional<CrashLocator> crashLocator;
  if (openMpMode(invocation) != fir::EnableOpenMP::None) {
    prepareForOpenMp(invocation, bridge.getModule());
    crashLocator.emplace(bridge.getModule());
  }
  // The latest handler of diagnostics comes first, and the bridge has one too.
  WideIntegers wideIntegers(context);
  Fortran::frontend::parseAndLowerTree(compiler, bridge);
  if (!wideIntegers.widen(bridge.getModule()))
    std::_Exit(EXIT_FAILURE);
  return bridge.getModuleAndRelease();
}

bool lowerToFir(CompilerInstance &compiler, mlir::ModuleOp module) {
  using Level = llvm::OptimizationLevel;
  const Level levels[] = {Level::O0, Level::O1, Level::O2, Level::O3};
  const unsigned level = compiler.getInvocation().getCodeGenOpts().OptimizationLevel;
  if (level > 0)
    rebaseShiftedArrays(module);
  if (level > 1 && !keepsOverflows)
    fuseCircularShifts(module);
  mlir::PassManager passes(module->getName(), mlir::OpPassManager::Nesting::Implicit);
  // flang verifies after every pass. Once, at the end, is enough.
  passes.enableVerifier(false);
  fir::createHLFIRToFIRPassPipeline(
      passes, openMpMode(compiler.getInvocation()), levels[level]);
  return succeeds(compiler, mlir::succeeded(passes.run(module)) && mlir::succeeded(mlir::verify(module)),
                  "Lowering to FIR failed");
}

class Action : public Fortran::frontend::PluginParseTreeAction {
public:
  Action() { (llvm::outs() << greeting).flush(); }

private:
  bool beginSourceFileAction() override {
    if (output == Output::Scan)
      return runPrescan() && listDependencies();
    return runPrescan() && runParse(/*emitMessages=*/false) && runSemantics() &&
           generateRtTypeTables() && listDependencies();
  }

  bool listDependencies() {
    if (dependencies.empty())
      return true;
    std::error_code error;
    llvm::raw_fd_ostream list(dependencies, error);
    if (!succeeds(getInstance(), !error, "cannot write the list of dependencies"))
      return false;
    listFilesRead(getInstance().getAllSources(), list);
    if (output != Output::Scan)
      listModulesWritten(getInstance().getSemanticsContext().globalScope(), list);
    return true;
  }

  bool runSemantics() {
    CompilerInstance &compiler = getInstance();
    analyse();
    GnuFunctions functions;
    Buffers buffers;
    const auto findsRepairs = [&] {
      const size_t known = buffers.count();
      Directives::forEachCall(*compiler.getParsing().parseTree(), [&](auto &call) { buffers.find(call, compiler.getSemanticsContext()); });
      return functions.findMore(compiler.getSemanticsContext()) || buffers.count() > known;
    };
    while (compiler.getSemanticsContext().AnyFatalError() && findsRepairs() && runParse(/*emitMessages=*/false)) {
      auto &program = *compiler.getParsing().parseTree();
      functions.declareIn(program);
      Directives::forEachCall(program, [&](auto &call) { buffers.disguise(call); });
      analyse();
    }
    if (reportFatalSemanticErrors())
      return false;
    compiler.getSemantics().EmitMessages(compiler.getSemaOutputStream());
    padCommonBlocksAsFlang(compiler.getSemanticsContext());
    return true;
  }

  void analyse() {
    CompilerInstance &compiler = getInstance();
    auto &context = compiler.createNewSemanticsContext();
    describeTarget(context.targetCharacteristics(), integers, reals, isBigEndian);
    auto folders = context.intrinsicModuleDirectories();
    const std::string flangsOwn = folders.back();
    if (!modules.empty())
      folders.insert(folders.end() - 1, modules);
    context.set_intrinsicModuleDirectories(folders);
    context.messages().Copy(compiler.getParsing().messages());
    Buffers::prepare(context);
    auto &program = *compiler.getParsing().parseTree();
    const bool hasDirectives = openMpMode(compiler.getInvocation()) != fir::EnableOpenMP::None;
    if (hasDirectives)
      Directives::simplify(program);
    compiler.setSemantics(std::make_unique<Fortran::semantics::Semantics>(context, program));
    auto &semantics = compiler.getSemantics();
    semantics.set_hermeticModuleFileOutput(compiler.getInvocation().getHermeticModuleFileOutput());
    semantics.Perform();
    if (checksLiterals && context.GetDefaultKind(Fortran::common::TypeCategory::Integer) == 4)
      LargeLiterals::refuseOperands(program, context);
    if (!modules.empty())
      renameModuleFiles(context, modules, flangsOwn);
    if (hasDirectives && !context.AnyFatalError())
      Directives::correct(program, context);
  }

  void executeAction() override {
    CompilerInstance &compiler = getInstance();
    if (output == Output::Dump) {
      Fortran::frontend::dumpTree(compiler);
      compiler.getSemantics().DumpSymbols(llvm::outs());
    }
    if (output != Output::Fir)
      return;
    // Neither is ever destroyed, since that would only take time.
    auto &context = *new mlir::MLIRContext;
    loadDialects(context);
    const mlir::ModuleOp module = lowerToHlfir(compiler, context);
    if (!finishHlfir(compiler, module) || !lowerToFir(compiler, module))
      return;
    recordTargetFacts(module, compiler.getSemanticsContext().targetCharacteristics());
    SourceFacts(module, listsProcedures).record(compiler.getSemanticsContext());
    RecordPrinter::print(module, llvm::outs());
    llvm::outs().flush();
    std::_Exit(llvm::outs().has_error() ? EXIT_FAILURE : EXIT_SUCCESS);
  }
};

const Fortran::frontend::FrontendPluginRegistry::Add<Action> action("firabi", "FIR for firabi");

} // namespace
} // namespace firabi
