//! The passes that lower FIR, and the pipeline that orders them.
