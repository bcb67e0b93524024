//! Compiles and transforms FIR.

mod allocator;

fn main() -> std::process::ExitCode {
    firabi::commands::firabi()
}
