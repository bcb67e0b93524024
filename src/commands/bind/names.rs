//! C's names as Fortran names, which ignore case, start with a letter and have 63 characters at most.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

const LONGEST: usize = 63;

/// The intrinsic types and procedures of Fortran 2023. A module that exported one of these names
/// would hide the intrinsic from its users.
const INTRINSICS: &str = "character complex doublecomplex doubleprecision integer logical real \
    abs achar acos acosd acosh acospi adjustl adjustr aimag aint all allocated anint any asin asind \
    asinh asinpi associated atan atan2 atan2d atan2pi atand atanh atanpi atomic_add atomic_and \
    atomic_cas atomic_define atomic_fetch_add atomic_fetch_and atomic_fetch_or atomic_fetch_xor \
    atomic_or atomic_ref atomic_xor bessel_j0 bessel_j1 bessel_jn bessel_y0 bessel_y1 bessel_yn bge \
    bgt bit_size ble blt btest ceiling char cmplx co_broadcast co_max co_min co_reduce co_sum \
    command_argument_count conjg cos cosd cosh coshape cospi count cpu_time cshift date_and_time \
    dble digits dim dot_product dprod dshiftl dshiftr eoshift epsilon erf erfc erfc_scaled \
    event_query execute_command_line exp exponent extends_type_of failed_images findloc floor \
    fraction gamma get_command get_command_argument get_environment_variable get_team huge hypot \
    iachar iall iand iany ibclr ibits ibset ichar ieor image_index image_status index int ior \
    iparity is_contiguous is_iostat_end is_iostat_eor ishft ishftc kind lbound lcobound leadz len \
    len_trim lge lgt lle llt log log10 log_gamma maskl maskr matmul max maxexponent maxloc maxval \
    merge merge_bits min minexponent minloc minval mod modulo move_alloc mvbits nearest new_line \
    nint norm2 not null num_images out_of_range pack parity popcnt poppar precision present product \
    radix random_init random_number random_seed range rank reduce repeat reshape rrspacing \
    same_type_as scale scan selected_char_kind selected_int_kind selected_logical_kind \
    selected_real_kind set_exponent shape shifta shiftl shiftr sign sin sind sinh sinpi size spacing \
    split spread sqrt stopped_images storage_size sum system_clock tan tand tanh tanpi team_number \
    this_image tiny tokenize trailz transfer transpose trim ubound ucobound unpack verify";

/// What `iso_c_binding` exports in flang and gfortran, after `c_`.
const C_BINDING: &str = "alert associated backspace bool carriage_return char devloc devptr double \
    double_complex f_pointer f_procpointer f_strpointer float float128 float128_complex \
    float_complex form_feed funloc funptr horizontal_tab int int128_t int16_t int32_t int64_t int8_t \
    int_fast128_t int_fast16_t int_fast32_t int_fast64_t int_fast8_t int_least128_t int_least16_t \
    int_least32_t int_least64_t int_least8_t intmax_t intptr_t loc long long_double \
    long_double_complex long_long new_line null_char null_devptr null_funptr null_ptr ptr ptrdiff_t \
    short signed_char size_t sizeof uint128_t uint16_t uint32_t uint64_t uint8_t uint_fast128_t \
    uint_fast16_t uint_fast32_t uint_fast64_t uint_fast8_t uint_least128_t uint_least16_t \
    uint_least32_t uint_least64_t uint_least8_t uintmax_t unsigned unsigned_char unsigned_long \
    unsigned_long_long unsigned_short vertical_tab";

static RESERVED: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let own = INTRINSICS.split(' ').chain(["iso_c_binding", "f_c_string"]).map(str::to_owned);
    own.chain(C_BINDING.split(' ').map(|name| format!("c_{name}"))).collect()
});

/// The index of a name among those of the module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NameId(pub usize);

/// What a name stands for. Where names clash, the earliest class keeps its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Procedure,
    Variable,
    Type,
    Constant,
    Callback,
    Kind,
}

impl Class {
    fn suffix(self) -> &'static str {
        match self {
            Self::Procedure => "_proc",
            Self::Variable => "_var",
            Self::Type => "_type",
            Self::Constant => "_const",
            Self::Callback => "_callback",
            Self::Kind => "_kind",
        }
    }
}

pub(super) fn is_c_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

/// Whether a module can have or export this name.
pub(super) fn is_usable(name: &str) -> bool {
    exported(name) == name
}

/// The nearest name that a module can export.
pub(super) fn exported(c_name: &str) -> String {
    let name = legal_characters(c_name);
    let prefix = match name.chars().next() {
        Some('_') => "c",
        Some('a'..='z' | 'A'..='Z') if !RESERVED.contains(&name.to_ascii_lowercase()) => "",
        _ => "c_",
    };
    let name = with_suffix(&format!("{prefix}{name}"), "");
    if RESERVED.contains(&name.to_ascii_lowercase()) { name + "_" } else { name }
}

/// The Fortran names of a module's entities.
pub(super) fn of_module(module: &str, entities: &[(String, Class)]) -> Vec<String> {
    let wish = |(name, class): &(String, Class)| Wish::new(name, exported(name), Some(*class));
    grant(
        &entities.iter().map(wish).collect::<Vec<_>>(),
        RESERVED.iter().map(|it| &**it),
        &[module],
    )
}

/// The Fortran names of dummy arguments or components, avoiding those that their scope uses.
pub(super) fn of_members(members: &[&str], used: &[&str]) -> Vec<String> {
    let wish = |(&c_name, position): (&&str, usize)| {
        let name = legal_characters(c_name);
        let name = match name.trim_start_matches('_') {
            "" => format!("arg{position}"),
            rest if rest.starts_with(|first: char| first.is_ascii_digit()) => format!("c_{rest}"),
            rest => rest.to_owned(),
        };
        Wish::new(c_name, with_suffix(&name, ""), None)
    };
    grant(&members.iter().zip(1..).map(wish).collect::<Vec<_>>(), [].into_iter(), used)
}

fn legal_characters(c_name: &str) -> String {
    c_name.replace(|it: char| !it.is_ascii_alphanumeric(), "_")
}

fn with_suffix(name: &str, suffix: &str) -> String {
    format!("{}{suffix}", &name[..name.len().min(LONGEST - suffix.len())])
}

struct Wish {
    name: String,
    /// The lower, the better its claim: a name that needed no change, and then by class.
    rank: (bool, Option<Class>),
}

impl Wish {
    fn new(c_name: &str, name: String, class: Option<Class>) -> Self {
        Self { rank: (name != c_name, class), name }
    }
}

/// Of wishes with equal claims to a name, none gets it. Otherwise a program that wrote `KEY_a`
/// would silently get the value of `KEY_A`.
fn grant<'a>(
    wishes: &[Wish],
    reserved: impl Iterator<Item = &'a str>,
    used: &[&'a str],
) -> Vec<String> {
    let forbidden: HashSet<_> =
        reserved.chain(used.iter().copied()).map(str::to_ascii_lowercase).collect();
    let mut rivals = HashMap::<_, Vec<_>>::new();
    for wish in wishes {
        rivals.entry(wish.name.to_ascii_lowercase()).or_default().push(wish.rank);
    }
    let mut taken: HashSet<_> = forbidden.iter().chain(rivals.keys()).cloned().collect();
    let mut grant = |wish: &Wish| {
        let key = wish.name.to_ascii_lowercase();
        let ranks = &rivals[&key];
        let is_tied = ranks.iter().filter(|&&rank| rank == wish.rank).count() > 1;
        if !is_tied && !forbidden.contains(&key) && ranks.iter().min() == Some(&wish.rank) {
            return wish.name.clone();
        }
        let by_class = (!is_tied).then(|| wish.rank.1.map_or("_", Class::suffix).to_owned());
        let suffixes = by_class.into_iter().chain((1..).map(|number| format!("_{number}")));
        let mut names = suffixes.map(|suffix| with_suffix(&wish.name, &suffix));
        names.find(|name| taken.insert(name.to_ascii_lowercase())).expect("numbers have no end")
    };
    wishes.iter().map(&mut grant).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_keeps_the_names_that_it_can() {
        let long = "x".repeat(70);
        let cases = [
            ("stat", Class::Type, "stat_type".to_owned()),
            ("stat", Class::Procedure, "stat".into()),
            ("KEY_A", Class::Constant, "KEY_A_2".into()),
            ("KEY_a", Class::Constant, "KEY_a_3".into()),
            ("KEY_A_1", Class::Constant, "KEY_A_1".into()),
            ("_exit", Class::Procedure, "c_exit_proc".into()),
            ("c_exit", Class::Constant, "c_exit".into()),
            ("sin", Class::Procedure, "c_sin".into()),
            ("_int", Class::Type, "c_int_".into()),
            ("C_PTR", Class::Constant, "c_C_PTR".into()),
            ("Lib", Class::Type, "Lib_type".into()),
            ("a$é", Class::Variable, "a__".into()),
            (&format!("{long}a"), Class::Constant, format!("{}_1", &long[..61])),
            (&format!("{long}b"), Class::Constant, format!("{}_2", &long[..61])),
        ];
        let entities: Vec<_> = cases.iter().map(|it| (it.0.to_owned(), it.1)).collect();
        assert_eq!(of_module("lib", &entities), cases.map(|it| it.2));
    }

    #[test]
    fn members_avoid_their_scope() {
        let members = ["__fd", "", "n", "N", "size", "_x", "x", "Point", "_1"];
        let expected = ["fd", "arg2", "n_1", "N_2", "size", "x_", "x", "Point_", "c_1"];
        assert_eq!(of_members(&members, &["point"]), expected);
    }
}
