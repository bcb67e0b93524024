// Lowering takes differences that can overflow although the program's own arithmetic does not. These
// are mended before any pass, since those fold constants and reorder operations.

#pragma once

#include "flang/Optimizer/Dialect/FIROps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace firabi {

// MLIR's matchers go by traits, which a plug-in that another compiler has built does not recognise.
inline bool isConstant(mlir::Value value, int number) {
  auto constant = value.getDefiningOp<mlir::arith::ConstantOp>();
  const auto integer = constant ? mlir::dyn_cast<mlir::IntegerAttr>(constant.getValue()) : nullptr;
  return integer && integer.getValue() == number;
}

// `dim(x, y)` asks whether `x - y` is positive, and becomes `max(x, y) - y`. It differs from a user's
// `max(x - y, 0)` in making its zero before the difference.
inline void repairDim(mlir::arith::SelectOp choice) {
  using namespace mlir::arith;
  auto test = choice.getCondition().getDefiningOp<CmpIOp>();
  auto difference = choice.getTrueValue().getDefiningOp<SubIOp>();
  const mlir::Value zero = choice.getFalseValue();
  if (!test || !difference || !mlir::isa<mlir::IntegerType>(zero.getType()) ||
      test.getPredicate() != CmpIPredicate::sgt || test.getLhs() != difference || test.getRhs() != zero ||
      !isConstant(zero, 0) || difference->getPrevNode() != zero.getDefiningOp())
    return;
  mlir::ImplicitLocOpBuilder b(choice.getLoc(), difference);
  difference.getLhsMutable().set(MaxSIOp::create(b, difference.getLhs(), difference.getRhs()));
  choice.replaceAllUsesWith(difference.getResult());
  choice.erase();
  test.erase();
}

// A count that no loop could finish is cut to the largest number of its type.
inline mlir::Value tripCount(mlir::ImplicitLocOpBuilder &b, mlir::IntegerType type, mlir::ValueRange control) {
  using namespace mlir::arith;
  const auto number = [&](const llvm::APInt &it) -> mlir::Value { return ConstantOp::create(b, b.getIntegerAttr(type, it)); };
  const auto widened = [&](unsigned at) -> mlir::Value { return b.createOrFold<fir::ConvertOp>(type, control[at]); };
  const mlir::Value first = widened(0), last = widened(1), step = widened(2);
  const unsigned bits = type.getWidth();
  const mlir::Value zero = number({bits, 0}), rises = CmpIOp::create(b, CmpIPredicate::sgt, step, zero);
  const auto either = [&](mlir::Value up, mlir::Value down) -> mlir::Value { return SelectOp::create(b, rises, up, down); };
  const mlir::Value forwards = SubIOp::create(b, last, first), backwards = SubIOp::create(b, first, last);
  const mlir::Value distance = either(forwards, backwards), stride = either(step, SubIOp::create(b, zero, step));
  mlir::Value steps = DivUIOp::create(b, distance, stride);
  if (type == control[0].getType())
    steps = MinUIOp::create(b, steps, number(llvm::APInt::getSignedMaxValue(bits) - 1));
  const mlir::Value isBelow = CmpIOp::create(b, CmpIPredicate::sle, first, last);
  const mlir::Value runs = either(isBelow, CmpIOp::create(b, CmpIPredicate::sge, first, last));
  return SelectOp::create(b, runs, AddIOp::create(b, steps, number({bits, 1})), zero);
}

// A DO loop that is left by a branch counts down a slot with no name from `(last - first + step) / step`,
// in the kind of its variable. So `do i = 0, huge(i)` would not run at all.
inline void repairTripCount(fir::StoreOp start) {
  using namespace mlir::arith;
  auto slot = start.getMemref().getDefiningOp<fir::AllocaOp>();
  auto quotient = start.getValue().getDefiningOp<DivSIOp>();
  auto sum = quotient ? quotient.getLhs().getDefiningOp<AddIOp>() : nullptr;
  auto span = sum ? sum.getLhs().getDefiningOp<SubIOp>() : nullptr;
  if (!slot || slot.getUniqName() || !span || sum.getRhs() != quotient.getRhs() || !mlir::isa<mlir::IntegerType>(span.getType()))
    return;
  if (isConstant(span.getRhs(), 1) && isConstant(sum.getRhs(), 1))
    return;
  llvm::SmallVector<mlir::Operation *> readers;
  for (mlir::Operation *user : slot->getUsers())
    if (mlir::isa<fir::LoadOp>(user) && user->hasOneUse() && mlir::isa<CmpIOp, SubIOp>(*user->user_begin()))
      readers.push_back(*user->user_begin());
    else if (!mlir::isa<fir::StoreOp>(user))
      return;
  // A loop that never comes round has no decrement.
  if (llvm::count_if(readers, llvm::IsaPred<CmpIOp>) != 1)
    return;

  mlir::ImplicitLocOpBuilder b(start.getLoc(), start);
  const mlir::IntegerType type = b.getIntegerType(std::max(64U, span.getType().getIntOrFloatBitWidth()));
  start.getValueMutable().set(tripCount(b, type, {span.getRhs(), span.getLhs(), sum.getRhs()}));
  for (mlir::Operation *unused : std::initializer_list<mlir::Operation *>{quotient, sum, span})
    unused->erase();
  slot.setInType(type);
  slot.getResult().setType(fir::ReferenceType::get(type));
  for (mlir::Operation *reader : readers) {
    const bool isDecrement = mlir::isa<SubIOp>(reader);
    b.setInsertionPoint(reader);
    reader->getOperand(0).setType(type);
    reader->setOperand(1, ConstantOp::create(b, b.getIntegerAttr(type, isDecrement ? 1 : 0)));
    if (isDecrement)
      reader->getResult(0).setType(type);
  }
}

// Other loops count in `index`, which cuts the bounds of an `integer(16)` variable short. They count from
// zero instead.
inline void repairWideLoop(fir::DoLoopOp loop) {
  using namespace mlir::arith;
  const auto source = [](mlir::Value bound) -> mlir::Value {
    auto conversion = bound.getDefiningOp<fir::ConvertOp>();
    return conversion && conversion.getValue().getType().isInteger(128) ? conversion.getValue() : nullptr;
  };
  const mlir::Value first = source(loop.getLowerBound()), last = source(loop.getUpperBound());
  if (!first || !last || loop.getUnordered())
    return;
  mlir::ImplicitLocOpBuilder b(loop.getLoc(), loop);
  const auto wide = mlir::cast<mlir::IntegerType>(first.getType());
  const mlir::Value own = source(loop.getStep()), step = own ? own : fir::ConvertOp::create(b, wide, loop.getStep()).getResult();
  const auto whereWidened = [&](mlir::Value index, auto exact) {
    for (mlir::Operation *user : llvm::make_early_inc_range(index.getUsers()))
      if (auto conversion = mlir::dyn_cast<fir::ConvertOp>(user); conversion && conversion.getType() == wide && conversion != step.getDefiningOp()) {
        b.setInsertionPointAfter(conversion);
        exact(conversion.getResult());
      }
  };
  const auto number = [&](int64_t it) -> mlir::Value { return ConstantOp::create(b, b.getIntegerAttr(wide, it)); };
  const mlir::Value count = MinUIOp::create(b, tripCount(b, wide, {first, last, step}), number(INT64_MAX));
  const mlir::Value zero = ConstantIndexOp::create(b, 0), one = ConstantIndexOp::create(b, 1);
  const mlir::Value end = SubIOp::create(b, fir::ConvertOp::create(b, b.getIndexType(), count), one);
  whereWidened(loop.getLowerBound(), [&](mlir::Value it) { it.replaceAllUsesWith(first); });
  whereWidened(loop.getStep(), [&](mlir::Value it) { it.replaceAllUsesWith(step); });
  const auto fromCount = [&](mlir::Value it) {
    auto offset = MulIOp::create(b, it, step);
    it.replaceAllUsesExcept(AddIOp::create(b, first, offset), offset);
  };
  whereWidened(loop.getInductionVar(), fromCount);
  if (loop.getFinalValue())
    whereWidened(loop.getResult(0), fromCount);
  loop.setLowerBound(zero);
  loop.setUpperBound(end);
  loop.setStep(one);
}

} // namespace firabi
