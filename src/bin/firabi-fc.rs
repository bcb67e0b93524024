//! A Fortran compiler that takes flang's command line.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    firabi::commands::firabi_fc()
}
