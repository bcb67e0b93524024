//! Fortran's names as identifiers of C and C++.

use std::collections::HashSet;

/// Keywords, and the lower-case macros of the standard headers and of gcc.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    class co_await co_return co_yield compl complex concept const const_cast consteval constexpr \
    constinit continue decltype default delete do double dynamic_cast else enum errno explicit \
    export extern false float for friend goto i386 if imaginary inline int linux long \
    math_errhandling mutable namespace new noexcept noreturn not not_eq nullptr operator or or_eq \
    powerpc private protected public register reinterpret_cast requires restrict return short \
    signed sizeof sparc static static_assert static_cast stderr stdin stdout struct sun switch \
    template this thread_local throw true try typedef typeid typename typeof typeof_unqual union \
    unix unsigned using virtual void volatile while xor xor_eq";

/// The identifiers in use in one scope.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    /// The unused identifier that is nearest to `wanted`.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = identifier(wanted);
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

pub(super) fn identifier(text: &str) -> String {
    let mut name = text.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    if !name.starts_with(|first: char| !first.is_ascii_digit()) {
        name.insert(0, '_');
    }
    // An argument named `size_t` would hide the type from those after it.
    let is_type_name =
        name.ends_with("_t") && ["size", "int", "uint"].iter().any(|it| name.starts_with(it));
    if is_type_name || RESERVED.split(' ').any(|word| word == name) {
        name.push('_');
    }
    name
}
