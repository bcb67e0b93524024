//! The C functions that are variadic, although the program declares them with fixed arguments.

use std::collections::BTreeMap;
use std::str::FromStr;

/// The variadic functions of C and POSIX, by how many arguments come before their `...`.
const C_LIBRARY: [&str; 3] = [
    "printf scanf wprintf wscanf syscall prctl",
    "fprintf fscanf fwprintf fwscanf sprintf sscanf swscanf dprintf asprintf syslog \
     open open64 fcntl ioctl execl execle execlp mq_open sem_open",
    "snprintf swprintf openat openat64 semctl strfmon",
];

/// Names the functions whose declarations are to be treated as variadic.
#[derive(Clone, Debug, Default)]
pub struct VariadicFunctions(BTreeMap<String, usize>);

impl VariadicFunctions {
    /// Adds a function by its symbol, with the number of arguments that come before its `...`.
    pub fn add(&mut self, symbol: &str, named: usize) {
        self.0.insert(symbol.to_owned(), named);
    }

    #[doc(hidden)]
    pub fn named_arguments(&self, symbol: &str) -> Option<usize> {
        self.0.get(symbol).copied()
    }

    /// How many named arguments a variadic function of the C library has.
    pub(crate) fn of_c_library(symbol: &str) -> Option<usize> {
        Some(1 + C_LIBRARY.iter().position(|names| names.split(' ').any(|it| it == symbol))?)
    }

    #[doc(hidden)]
    pub fn merge(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }
}

/// Reads a list such as `log_values:2,printf`. The number may be left out for the functions of C
/// and POSIX.
impl FromStr for VariadicFunctions {
    type Err = &'static str;

    fn from_str(list: &str) -> Result<Self, Self::Err> {
        let read = |entry: &str| match entry.trim().rsplit_once(':') {
            Some(("", _)) => Err("a name is missing"),
            Some((name, named)) => match named.parse() {
                Ok(named) => Ok((name.to_owned(), named)),
                Err(_) => Err("a number of arguments must follow the colon"),
            },
            None => match Self::of_c_library(entry.trim()) {
                Some(named) => Ok((entry.trim().to_owned(), named)),
                None => Err("write NAME:N, where N arguments come before the `...`"),
            },
        };
        let entries = list.split(',').filter(|entry| !entry.trim().is_empty());
        entries.map(read).collect::<Result<_, _>>().map(Self)
    }
}
