#include "hlfir.h"

#include "bounds.h"
#include "overflows.h"
#include "races.h"

namespace firabi {

void markBounds(mlir::ModuleOp module) {
  module->getContext()->loadDialect<CheckDialect>();
  for (auto function : module.getOps<mlir::func::FuncOp>())
    BoundsMarker(module).mark(function);
}

void repairOverflows(mlir::ModuleOp module) {
  module->walk(repairDim);
  module->walk(repairTripCount);
  module->walk(repairWideLoop);
}

void rebaseShiftedArrays(mlir::ModuleOp module) {
  module->walk([](mlir::Operation *op) {
    if (!mlir::isa<hlfir::CShiftOp, hlfir::EOShiftOp>(op))
      return;
    mlir::OpOperand &array = op->getOpOperand(0);
    if (mlir::isa<fir::BaseBoxType>(array.get().getType()) && hlfir::Entity(array.get()).mayHaveNonDefaultLowerBounds()) {
      mlir::OpBuilder builder(op);
      const mlir::Value one = mlir::arith::ConstantIndexOp::create(builder, op->getLoc(), 1);
      const llvm::SmallVector<mlir::Value> ones(hlfir::Entity(array.get()).getRank(), one);
      const mlir::Value shift = fir::ShiftOp::create(builder, op->getLoc(), fir::ShiftType::get(op->getContext(), ones.size()), ones);
      array.set(fir::ReboxOp::create(builder, op->getLoc(), array.get().getType(), array.get(), shift, mlir::Value()));
    }
  });
}

void serialiseUnsafeWorkshares(mlir::ModuleOp module) {
  module->walk([](mlir::omp::WorkshareOp workshare) {
    if (!isSharedCorrectly(workshare))
      runOnOneThread(workshare);
  });
}

llvm::DenseSet<mlir::Location> findRacingLoops(mlir::ModuleOp module) {
  llvm::DenseSet<mlir::Location> racing;
  module->walk([&](fir::DoConcurrentLoopOp loop) {
    if (mayRace(loop))
      racing.insert(loop.getLoc());
  });
  return racing;
}

} // namespace firabi
