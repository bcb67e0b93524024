//! Data layout and C calling conventions for many targets, without LLVM.
