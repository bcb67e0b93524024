// Prints a module with each derived type spelled out only once.
//
// flang spells a type's components at every use, and those of the types that it points to, which
// takes exponential time for types that point at each other. MLIR's aliases do not help, since it
// spells a cycle out inside each alias. But FIR's parsers, flang's too, take a bare
// `!fir.type<name>` anywhere. So the types are defined ahead of the module, and only named after that.

#pragma once

#include "flang/Optimizer/Dialect/FIRDialect.h"
#include "flang/Optimizer/Dialect/FIRType.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/SetVector.h"

namespace firabi {

// Takes the place of the FIR dialect, whose constructor is private: hence `-fno-access-control`.
class RecordPrinter : public fir::FIROpsDialect {
public:
  explicit RecordPrinter(mlir::MLIRContext *context) : FIROpsDialect(context) {}

  static void loadInto(mlir::MLIRContext &context) {
    context.getOrLoadDialect(getDialectNamespace(), mlir::TypeID::get<FIROpsDialect>(),
                             [&] { return std::make_unique<RecordPrinter>(&context); });
  }

  static void print(mlir::ModuleOp module, llvm::raw_ostream &out) {
    auto &self = *static_cast<RecordPrinter *>(module->getContext()->getLoadedDialect<FIROpsDialect>());
    self.isPrintingModule = true;
    const auto flags = mlir::OpPrintingFlags().assumeVerified().useLocalScope();
    mlir::AsmState state(module->getContext(), flags);
    const auto records = recordsIn(module);
    self.defined.insert(records.begin(), records.end());
    for (auto [number, record] : llvm::enumerate(records)) {
      self.defined.erase(record);
      out << "!t" << number << " = ";
      record.print(out, state);
      out << "\n";
    }
    module->print(out, flags);
    out << "\n";
  }

  // A type that `recordsIn` did not find is defined where it is first used.
  void printType(mlir::Type type, mlir::DialectAsmPrinter &printer) const override {
    auto record = mlir::dyn_cast<fir::RecordType>(type);
    if (record && isPrintingModule && !defined.insert(type).second)
      printer << "type<" << record.getName() << ">";
    else
      FIROpsDialect::printType(type, printer);
  }

private:
  static llvm::SmallVector<mlir::Type> recordsIn(mlir::ModuleOp module) {
    llvm::SetVector<mlir::Type> records;
    mlir::AttrTypeWalker walker;
    walker.addWalk([&](fir::RecordType record) { records.insert(record); });
    module->walk([&](mlir::Operation *op) {
      llvm::for_each(op->getResultTypes(), [&](mlir::Type type) { walker.walk(type); });
      if (op->getNumRegions() > 0 || op->getNumResults() == 0)
        walker.walk(op->getAttrDictionary());
    });
    // The walker does not look inside a record, and the list grows meanwhile.
    for (size_t at = 0; at < records.size(); ++at)
      for (const auto &component : mlir::cast<fir::RecordType>(records[at]).getTypeList())
        walker.walk(component.second);
    return records.takeVector();
  }

  // Until then, error messages show types as flang does.
  bool isPrintingModule = false;
  mutable llvm::DenseSet<mlir::Type> defined;
};

} // namespace firabi
