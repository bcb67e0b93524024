// Lowering has no power and no `nint` for `integer(16)`. It reports an error, computes with as few
// as 8 bits, and goes on as if all were well. This takes the narrowing out again. It must happen
// before any pass, since those fold the narrowed constants.

#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/MapVector.h"

namespace firabi {

class WideIntegers {
public:
  explicit WideIntegers(mlir::MLIRContext &context)
      : handler(&context, [this](mlir::Diagnostic &it) { return hold(it); }) {}

  // Returns whether every narrowed operation could be widened. The others are reported.
  bool widen(mlir::ModuleOp module) {
    isHolding = false;
    if (held.empty())
      return true;
    llvm::DenseMap<mlir::Location, size_t> widened;
    module->walk([&](mlir::Operation *op) {
      if (held.contains(op->getLoc()) && (widenPower(op) || widenRounding(op)))
        widened[op->getLoc()]++;
    });
    bool isComplete = true;
    for (const auto &[location, messages] : held) {
      if (widened[location] >= messages.size())
        continue;
      isComplete = false;
      for (const std::string &message : messages)
        mlir::emitError(location, message);
    }
    return isComplete;
  }

private:
  mlir::LogicalResult hold(mlir::Diagnostic &diagnostic) {
    const std::string message = diagnostic.str();
    // Where lowering finds no function at all, it says "intrinsic" and ends the process.
    if (!isHolding || message.find("no math runtime available") == std::string::npos)
      return mlir::failure();
    held[diagnostic.getLocation()].push_back(message);
    return mlir::success();
  }

  static bool is(mlir::Operation *op, llvm::StringRef name) {
    return op != nullptr && op->getName().getStringRef() == name;
  }

  // What `value` was narrowed from, or null.
  static mlir::Value wideSource(mlir::Value value) {
    mlir::Operation *source = value.getDefiningOp();
    const bool isNarrowed = is(source, "fir.convert") && source->getOperand(0).getType().isInteger(128);
    return isNarrowed ? source->getOperand(0) : nullptr;
  }

  // The conversion to 128 bits that is the only use of the result, or null.
  static mlir::Operation *wideUser(mlir::Operation *op) {
    if (op->getNumResults() != 1 || !op->hasOneUse())
      return nullptr;
    mlir::Operation *user = *op->user_begin();
    return is(user, "fir.convert") && user->getResult(0).getType().isInteger(128) ? user : nullptr;
  }

  static bool widenPower(mlir::Operation *op) {
    const bool isOfInteger = is(op, "math.ipowi");
    if (!isOfInteger && !is(op, "math.fpowi") && !is(op, "complex.powi"))
      return false;
    const mlir::Value exponent = wideSource(op->getOperand(1));
    if (!exponent)
      return false;
    if (isOfInteger) {
      const mlir::Value base = wideSource(op->getOperand(0));
      if (!base || wideUser(op) == nullptr)
        return false;
      op->setOperand(0, base);
      op->getResult(0).setType(base.getType());
    }
    op->setOperand(1, exponent);
    return true;
  }

  static bool widenRounding(mlir::Operation *op) {
    const auto callee = op->getAttrOfType<mlir::SymbolRefAttr>("callee");
    if (!callee || wideUser(op) == nullptr)
      return false;
    const llvm::StringRef name = callee.getLeafReference().getValue();
    if (!name.starts_with("llvm.lround.") && name != "_FortranALlroundF128")
      return false;
    const mlir::Value real = op->getOperand(0);
    mlir::OperationState rounding(op->getLoc(), "math.round", real, real.getType());
    wideUser(op)->setOperand(0, mlir::OpBuilder(op).create(rounding)->getResult(0));
    op->erase();
    return true;
  }

  bool isHolding = true;
  llvm::MapVector<mlir::Location, std::vector<std::string>> held;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace firabi
