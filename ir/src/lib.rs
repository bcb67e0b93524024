//! FIR in memory: types, operations, parser, printer and verifier.
