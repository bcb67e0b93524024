// The steps that read HLFIR in detail. They are compiled apart from `plugin.cpp`, and at the same time.

#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace firabi {

// Adds a `firabi.check` for each subscript and each pair of shapes that must conform.
void markBounds(mlir::ModuleOp module);

// Makes `dim` and the trip counts of DO loops right for numbers that are far apart.
void repairOverflows(mlir::ModuleOp module);

// flang's inline code for `cshift` and `eoshift` takes the lower bounds of a descriptor to be one.
// This makes them so.
void rebaseShiftedArrays(mlir::ModuleOp module);

// flang computes a `cshift` of a variable's columns into a temporary, but not that of an expression. This
// makes an expression of the variable, if the result is only used element by element.
void fuseCircularShifts(mlir::ModuleOp module);

// Makes a `single` of each `workshare` that flang would share out wrongly.
void serialiseUnsafeWorkshares(mlir::ModuleOp module);

// The position of each `do concurrent` whose iterations might write to the same variable.
llvm::DenseSet<mlir::Location> findRacingLoops(mlir::ModuleOp module);

} // namespace firabi
