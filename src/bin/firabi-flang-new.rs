//! `firabi-fc` under a name that fpm, which goes by the name alone, takes for flang.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    firabi::commands::firabi_fc()
}
