//! A Fortran compiler that takes flang's command line.

mod allocator;

fn main() -> std::process::ExitCode {
    firabi::commands::firabi_fc()
}
