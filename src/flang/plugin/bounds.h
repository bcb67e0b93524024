// The part of `-fcheck=bounds` that needs HLFIR. FIR no longer has both ends of a section or of a
// substring, nor the shapes of both operands of an array operation.

#pragma once

#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "mlir/IR/IRMapping.h"

#include <string>

namespace firabi {

// `firabi.check`, which `passes/src/checks/marks.rs` describes. It needs some effect to stay in place.
// A write would keep flang from merging loads, and so from seeing that two sections are the same.
class CheckOp : public mlir::Op<CheckOp, mlir::OpTrait::ZeroResults, mlir::OpTrait::VariadicOperands,
                                mlir::MemoryEffectOpInterface::Trait> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckOp)
  using Op::Op;
  static llvm::StringRef getOperationName() { return "firabi.check"; }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() { return {}; }
  static void getEffects(llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance> &effects) {
    effects.emplace_back(mlir::MemoryEffects::Allocate::get(), fir::DebuggingResource::get());
  }
};

class CheckDialect : public mlir::Dialect {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckDialect)
  explicit CheckDialect(mlir::MLIRContext *context) : Dialect(getDialectNamespace(), context, resolveTypeID()) {
    addOperations<CheckOp>(); // NOLINT(clang-analyzer-core.StackAddressEscape): inside MLIR's own header.
  }
  static constexpr llvm::StringLiteral getDialectNamespace() { return llvm::StringLiteral("firabi"); }
};

class BoundsMarker {
  using Value = mlir::Value;
  using Predicate = mlir::arith::CmpIPredicate;

public:
  explicit BoundsMarker(mlir::ModuleOp module) : plain(module), builder(plain, module), location(module.getLoc()) {}

  void mark(mlir::func::FuncOp function) {
    // This comes first, since it copies designators that need checks too.
    for (mlir::Operation *op : operationsOf(function))
      if (mlir::isa<hlfir::WhereOp, hlfir::RegionAssignOp>(op) && !mlir::isa<hlfir::OrderedAssignmentTreeOpInterface>(op->getParentOp()))
        markMasked(op);
    for (mlir::Operation *op : operationsOf(function)) {
      moveBefore(op);
      if (auto part = mlir::dyn_cast<hlfir::DesignateOp>(op); part && !op->use_empty() && !markOperand(op))
        markDesignator(part);
      else if (mlir::isa<hlfir::ApplyOp>(op))
        markOperand(op);
      else if (auto assignment = mlir::dyn_cast<hlfir::AssignOp>(op); assignment && !assignment.isAllocatableAssignment())
        conform(assignment.getRhs(), "the right-hand side", assignment.getLhs(), "the left-hand side");
      else
        markIntrinsic(op);
    }
  }

private:
  // Device code has no checks.
  static std::vector<mlir::Operation *> operationsOf(mlir::func::FuncOp function) {
    std::vector<mlir::Operation *> all;
    function->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
      if (op->hasAttr("cuf.proc_attr") || op->getName().getStringRef() == "cuf.kernel")
        return mlir::WalkResult::skip();
      all.push_back(op);
      return mlir::WalkResult::advance();
    });
    return all;
  }

  void moveBefore(mlir::Operation *op) {
    builder.setInsertionPoint(op);
    location = op->getLoc();
  }

  // Such as `grid%cells`.
  static std::string nameOf(Value entity, const std::string &otherwise) {
    mlir::Operation *op = entity.getDefiningOp();
    if (auto part = mlir::dyn_cast_or_null<hlfir::DesignateOp>(op)) {
      const std::string whole = nameOf(part.getMemref(), otherwise);
      const llvm::StringRef field = part.getComponent() ? part.getComponent()->getValue() : "";
      return field.empty() ? whole : whole + "%" + field.substr(field.rfind('.') + 1).str();
    }
    if (auto variable = mlir::dyn_cast_or_null<hlfir::DeclareOp>(op)) {
      // Capitals divide the parts of a unique name. Those that flang makes up have a dot.
      const llvm::StringRef unique = variable.getUniqName();
      const bool isUsers = !unique.contains('.') && !unique.starts_with("_QQ");
      return isUsers ? unique.substr(unique.find_last_of("EC") + 1).str() : otherwise;
    }
    return mlir::isa_and_nonnull<fir::LoadOp, fir::BoxAddrOp, fir::EmboxCharOp>(op) ? nameOf(op->getOperand(0), otherwise) : otherwise;
  }

  Value number(int64_t value) { return builder.createIntegerConstant(location, builder.getIndexType(), value); }
  Value index(Value value) { return builder.createConvert(location, builder.getIndexType(), value); }
  template <typename Op> Value make(Value left, Value right) { return Op::create(builder, location, left, right); }
  Value compare(Predicate how, Value left, Value right) { return mlir::arith::CmpIOp::create(builder, location, how, left, right); }
  Value select(Value condition, Value yes, Value no) { return mlir::arith::SelectOp::create(builder, location, condition, yes, no); }

  void check(llvm::SmallVector<Value, 3> operands, const std::string &message, Value isExcused = {}) {
    if (llvm::all_equal(operands))
      return;
    for (Value &operand : operands)
      operand = isExcused ? select(isExcused, number(0), operand) : operand;
    mlir::OperationState state(location, CheckOp::getOperationName());
    state.addOperands(operands);
    state.addAttribute("message", builder.getStringAttr(message));
    builder.create(state);
  }

  std::pair<Value, Value> boundsOf(hlfir::DesignateOp part, unsigned dimension) {
    Value lower, extent;
    bool mayBeAssumed = false;
    if (const Value shape = part.getComponentShape()) {
      auto shifted = shape.getDefiningOp<fir::ShapeShiftOp>();
      lower = shifted ? index(shifted.getOrigins()[dimension]) : number(1);
      extent = hlfir::getIndexExtents(location, builder, shape)[dimension];
    } else {
      const hlfir::Entity array(part.getMemref());
      lower = index(hlfir::genLBound(location, builder, array, dimension));
      extent = index(hlfir::genExtent(location, builder, array, dimension));
      mayBeAssumed = dimension + 1 == part.getIsTriplet().size() && !array.getDefiningOp<fir::LoadOp>() &&
                     !extent.getDefiningOp<mlir::arith::SelectOp>();
    }
    const Value upper = make<mlir::arith::AddIOp>(extent, make<mlir::arith::SubIOp>(lower, number(1)));
    // The last extent of an assumed-size array is negative.
    return {lower, mayBeAssumed ? select(compare(Predicate::slt, extent, number(0)), number(INT64_MAX), upper) : upper};
  }

  void markDesignator(hlfir::DesignateOp part) {
    auto subscripts = part.getIndices().begin();
    for (const auto [dimension, isTriplet] : llvm::enumerate(part.getIsTriplet())) {
      const auto [lower, upper] = boundsOf(part, dimension);
      const std::string message =
          "subscript " + std::to_string(dimension + 1) + " of " + nameOf(part, "an array") + " is {0}, outside {1}:{2}";
      const Value first = index(*subscripts++);
      if (!isTriplet) {
        check({first, lower, upper}, message);
        continue;
      }
      const Value limit = index(*subscripts++), step = index(*subscripts++);
      const Value isEmpty = select(compare(Predicate::slt, step, number(0)), compare(Predicate::slt, first, limit),
                                   compare(Predicate::sgt, first, limit));
      const Value overshoot = make<mlir::arith::RemSIOp>(make<mlir::arith::SubIOp>(limit, first), step);
      check({first, lower, upper}, message, isEmpty);
      check({make<mlir::arith::SubIOp>(limit, overshoot), lower, upper}, message, isEmpty);
    }
    if (const Value length = part.getSubstring().empty() ? Value() : lengthBefore(part)) {
      const Value first = index(part.getSubstring()[0]), last = index(part.getSubstring()[1]);
      const Value isEmpty = compare(Predicate::sgt, first, last);
      const std::string name = "a substring of " + nameOf(part, "a string");
      check({first, number(1), length}, name + " starts at {0}, outside {1}:{2}", isEmpty);
      check({last, number(1), length}, name + " ends at {0}, outside {1}:{2}", isEmpty);
    }
  }

  // The length of the string that a substring is taken from, if it is known.
  Value lengthBefore(hlfir::DesignateOp part) {
    const hlfir::Entity base(part.getMemref());
    if (!part.getComponent())
      return index(hlfir::genCharLength(location, builder, base));
    const mlir::Type field = mlir::cast<fir::RecordType>(base.getFortranElementType()).getType(*part.getComponent());
    auto string = mlir::dyn_cast<fir::CharacterType>(fir::unwrapSequenceType(field));
    return string && string.hasConstantLen() ? number(string.getLen()) : Value();
  }

  llvm::SmallVector<Value> extentsOf(Value entity) {
    const bool isShape = mlir::isa<fir::ShapeType>(entity.getType());
    if (!isShape && (!hlfir::isFortranEntity(entity) || hlfir::Entity(entity).getRank() <= 0))
      return {};
    return hlfir::getIndexExtents(location, builder, isShape ? entity : hlfir::genShape(location, builder, hlfir::Entity(entity)));
  }

  // Each is an array, a shape or a scalar. The texts stand in for names.
  void conform(Value one, const std::string &oneText, Value other, const std::string &otherText) {
    const auto extents = extentsOf(one);
    const auto wanted = extents.empty() ? extents : extentsOf(other);
    for (size_t at = 0; extents.size() == wanted.size() && at < extents.size(); ++at)
      check({extents[at], wanted[at], wanted[at]}, "extent " + std::to_string(at + 1) + " of " + nameOf(one, oneText) +
                                                       " is {0}, but that of " + nameOf(other, otherText) + " is {1}");
  }

  // An elemental operation has the shape of one operand, and reads them all at its own indices. If `op`
  // is such a read, this compares the shapes.
  bool markOperand(mlir::Operation *op) {
    auto elemental = mlir::dyn_cast<hlfir::ElementalOp>(op->getParentOp());
    auto part = mlir::dyn_cast<hlfir::DesignateOp>(op);
    Value array = op->getOperand(0);
    if (!elemental || elemental->isAncestor(array.getParentBlock()->getParentOp()) || (part && part.getComponent()))
      return false;
    const auto isOwnIndex = [](Value subscript, Value own) {
      auto shifted = subscript.getDefiningOp<mlir::arith::AddIOp>();
      return own == (shifted ? shifted.getLhs() : subscript);
    };
    const mlir::ValueRange subscripts = part ? part.getIndices() : mlir::cast<hlfir::ApplyOp>(op).getIndices();
    if (subscripts.size() != elemental.getIndices().size() || !llvm::all_of_zip(subscripts, elemental.getIndices(), isOwnIndex))
      return false;
    builder.setInsertionPoint(elemental);
    conform(array, "an operand", elemental.getShape(), "another operand");
    return true;
  }

  // At -O0 the runtime compares some of these too, but flang's inline code does not.
  void markIntrinsic(mlir::Operation *op) {
    if (mlir::isa<hlfir::DotProductOp>(op)) {
      conform(op->getOperand(1), "the second vector", op->getOperand(0), "the first vector");
    } else if (mlir::isa<hlfir::MatmulOp>(op)) {
      const Value wanted = extentsOf(op->getOperand(0)).back();
      check({extentsOf(op->getOperand(1)).front(), wanted, wanted},
            "extent 1 of " + nameOf(op->getOperand(1), "the second factor") + " is {0}, but the last of " +
                nameOf(op->getOperand(0), "the first factor") + " is {1}");
    } else if (const Value mask = maskOf<hlfir::SumOp, hlfir::ProductOp, hlfir::MaxvalOp, hlfir::MinvalOp, hlfir::MaxlocOp, hlfir::MinlocOp>(op)) {
      const bool mayBeAbsent = hlfir::Entity(mask).isVariable() && (hlfir::Entity(mask).mayBeOptional() || mask.getDefiningOp<fir::LoadOp>());
      if (!mayBeAbsent)
        conform(mask, "the mask", op->getOperand(0), "the array");
    }
  }

  template <typename... Ops> static Value maskOf(mlir::Operation *op) {
    Value mask;
    ((mask = mlir::isa<Ops>(op) ? Value(mlir::cast<Ops>(op).getMask()) : mask), ...);
    return mask;
  }

  // The mask and each side of a `where`, or of an assignment with a vector subscript, are in regions that
  // cannot see each other. Their shapes are worked out again in front.
  void markMasked(mlir::Operation *construct) {
    if (auto assignment = mlir::dyn_cast<hlfir::RegionAssignOp>(construct); assignment && !assignment.getUserDefinedAssignment().empty())
      return;
    Value first;
    mlir::IRMapping copies;
    construct->walk<mlir::WalkOrder::PreOrder>([&](hlfir::OrderedAssignmentTreeOpInterface statement) {
      llvm::SmallVector<mlir::Region *> leaves;
      statement.getLeafRegions(leaves);
      builder.setInsertionPoint(construct);
      location = statement.getLoc();
      for (mlir::Region *leaf : llvm::reverse(leaves))
        if (const Value shaped = leaf->empty() ? Value() : copyOut(shapeSource(leaf->back().back()), construct, copies); shaped && first)
          conform(shaped, "an array", first, mlir::isa<hlfir::WhereOp>(construct) ? "the mask" : "the left-hand side");
        else if (shaped && !extentsOf(shaped).empty())
          first = shaped;
    });
  }

  static Value shapeSource(mlir::Operation &end) {
    if (auto elements = mlir::dyn_cast<hlfir::ElementalAddrOp>(end))
      return elements.getShape();
    auto yield = mlir::dyn_cast<hlfir::YieldOp>(end);
    auto elemental = yield ? yield.getEntity().getDefiningOp<hlfir::ElementalOp>() : nullptr;
    return elemental ? elemental.getShape() : yield ? yield.getEntity() : Value();
  }

  // Null if it takes more than reading memory.
  Value copyOut(Value value, mlir::Operation *construct, mlir::IRMapping &copies) {
    if (!value || !construct->isAncestor(value.getParentBlock()->getParentOp()))
      return value;
    mlir::Operation *op = value.getDefiningOp();
    if (!copies.contains(value) && op && op->getNumRegions() == 0 && !mlir::isa<hlfir::ExprType>(value.getType()) &&
        (mlir::isa<fir::LoadOp>(op) || mlir::isMemoryEffectFree(op)) &&
        llvm::all_of(op->getOperands(), [&](Value it) { return bool(copyOut(it, construct, copies)); }))
      builder.clone(*op, copies);
    return copies.lookupOrNull(value);
  }

  mlir::OpBuilder plain;
  fir::FirOpBuilder builder;
  mlir::Location location;
};

} // namespace firabi
