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

void fuseCircularShifts(mlir::ModuleOp module) {
  module->walk([](hlfir::CShiftOp shift) {
    const hlfir::Entity array(shift.getArray());
    const bool isAlongColumns = !shift.getDim() || fir::getIntIfConstant(shift.getDim()) == 1;
    const auto readsElement = [](mlir::Operation *user) {
      auto loop = mlir::dyn_cast<hlfir::ElementalOp>(user->getParentOp());
      return mlir::isa<hlfir::ApplyOp>(user) && loop && !loop.isOrdered();
    };
    const bool isOperand = llvm::count_if(shift->getUsers(), readsElement) == 1 && llvm::all_of(shift->getUsers(), [&](auto *user) {
      return readsElement(user) || mlir::isa<hlfir::DestroyOp, hlfir::ShapeOfOp>(user);
    });
    if (!isAlongColumns || !isOperand || !array.isVariable() || !fir::isa_trivial(array.getFortranElementType()) ||
        hlfir::Entity(shift.getShift()).isArray() || shift->getParentOfType<mlir::omp::WorkshareOp>())
      return;
    fir::FirOpBuilder builder(shift, fir::getKindMapping(shift.getOperation()));
    const mlir::Location place = shift.getLoc();
    const auto element = [&](mlir::Location at, fir::FirOpBuilder &inner, mlir::ValueRange indices) {
      return hlfir::loadTrivialScalar(at, inner, hlfir::getElementAt(at, inner, array, indices));
    };
    const mlir::Value same = hlfir::genElementalOp(place, builder, array.getFortranElementType(),
                                                   hlfir::genShape(place, builder, array), {}, element, /*isUnordered=*/true);
    shift.getArrayMutable().set(same);
    builder.setInsertionPointAfter(shift);
    for (mlir::Operation *user : shift->getUsers())
      if (mlir::isa<hlfir::DestroyOp>(user))
        builder.setInsertionPointAfter(user);
    hlfir::DestroyOp::create(builder, place, same);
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
