// Finds the code that flang would share among threads, although they would race in it.

#pragma once

#include "flang/Optimizer/Dialect/FIROps.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace firabi {

// For a constructor, the result of a transformational function, and what a `forall` saves, flang gives
// each thread a temporary, and lets only one fill it.
inline bool isSharedCorrectly(mlir::omp::WorkshareOp workshare) {
  using namespace hlfir;
  const auto visit = [](mlir::Operation *op) {
    const bool isElementwise = mlir::isa<DesignateOp, ElementalOp, ApplyOp, YieldElementOp, NoReassocOp, AssignOp,
                                         DestroyOp, WhereOp, ElseWhereOp, RegionAssignOp, YieldOp>(op);
    const bool isScalarReduction = mlir::isa<SumOp, ProductOp, MaxvalOp, MinvalOp, AnyOp, AllOp, CountOp, DotProductOp>(op) &&
                                   !mlir::isa<ExprType>(op->getResult(0).getType());
    const bool isSafe = isElementwise || isScalarReduction || op->getName().getDialectNamespace() != "hlfir";
    return isSafe ? mlir::WalkResult::advance() : mlir::WalkResult::interrupt();
  };
  return !workshare->walk(visit).wasInterrupted();
}

inline void runOnOneThread(mlir::omp::WorkshareOp workshare) {
  mlir::OpBuilder builder(workshare);
  mlir::omp::SingleOperands clauses;
  clauses.nowait = workshare.getNowaitAttr();
  mlir::omp::SingleOp::create(builder, workshare.getLoc(), clauses).getRegion().takeBody(workshare.getRegion());
  workshare.erase();
}

// The variable that a subscript is, or null.
inline mlir::Value variableOf(mlir::Value subscript) {
  while (auto conversion = subscript.getDefiningOp<fir::ConvertOp>())
    subscript = conversion.getValue();
  auto load = subscript.getDefiningOp<fir::LoadOp>();
  return load ? load.getMemref() : nullptr;
}

// Whether no two iterations have the same memory at this address.
inline bool belongsToIteration(fir::DoConcurrentLoopOp loop, mlir::Value address) {
  llvm::DenseSet<mlir::Value> missing;
  for (auto index : loop->getBlock()->getOps<hlfir::DeclareOp>())
    missing.insert(index.getBase());
  for (mlir::Operation *op = address.getDefiningOp(); op && loop->getParentOp()->isAncestor(op); op = address.getDefiningOp()) {
    if (auto part = mlir::dyn_cast<hlfir::DesignateOp>(op)) {
      for (const auto [at, isTriplet] : llvm::enumerate(part.getIsTriplet()))
        if (!isTriplet)
          missing.erase(variableOf(part.getIndices()[at + 2 * llvm::count(part.getIsTriplet().take_front(at), true)]));
    } else if (!mlir::isa<hlfir::DeclareOp, fir::LoadOp, fir::ConvertOp, fir::BoxAddrOp, fir::EmboxOp, fir::ReboxOp>(op)) {
      return missing.empty() || mlir::isa<fir::AllocaOp, fir::AllocMemOp, hlfir::AssociateOp>(op);
    }
    address = op->getOperand(0);
    if (mlir::isa<hlfir::DeclareOp>(op) && address.getDefiningOp<fir::AllocaOp>())
      return true;
  }
  const auto local = mlir::dyn_cast<mlir::BlockArgument>(address);
  return missing.empty() || (local && loop->isAncestor(local.getOwner()->getParentOp()));
}

// With no locality clause, an iteration may use any variable as a temporary. flang shares them all.
inline bool mayRace(fir::DoConcurrentLoopOp loop) {
  const auto isOwn = [&](mlir::Value it) { return fir::isa_trivial(it.getType()) || belongsToIteration(loop, it); };
  const auto visit = [&](mlir::Operation *op) {
    bool isSafe = !mlir::isa<hlfir::RegionAssignOp>(op);
    if (mlir::isa<hlfir::AssignOp, fir::StoreOp>(op))
      isSafe = isOwn(op->getOperand(1));
    else if (auto call = mlir::dyn_cast<fir::CallOp>(op); call || mlir::isa<fir::DispatchOp>(op)) {
      // A pure function defines none of its arguments.
      const bool isRuntime = call && call.getCallee() && call.getCallee()->getRootReference().getValue().starts_with("_Fortran");
      isSafe = (op->getNumResults() > 0 && !isRuntime) || llvm::all_of(op->getOperands(), isOwn);
    }
    return isSafe ? mlir::WalkResult::advance() : mlir::WalkResult::interrupt();
  };
  return loop->walk(visit).wasInterrupted();
}

} // namespace firabi
