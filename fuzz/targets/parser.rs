#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_target!(|fir: &[u8]| firabi_fuzz::check_parser(fir));

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    // libFuzzer's own mutations break the syntax in ways that ours do not.
    let ours =
        (!seed.is_multiple_of(2)).then(|| firabi_fuzz::mutate_in_place(data, size, room, seed));
    ours.flatten().unwrap_or_else(|| fuzzer_mutate(data, size, room))
});
