//! What the plug-in lists and FIR itself leaves out: the dummy arguments of an interface block, the
//! names of dummy procedures, and the interfaces that nothing calls.

use std::collections::HashMap;
use std::fmt::Write;

use firabi_ir::{Attr, Attrs, Module, key};

use super::procedure::Dummy;

/// The names of the two generated procedures: one refers to the unused interfaces, and passes them
/// to the other.
pub(crate) const PROBE: [&str; 2] = ["firabi_probe", "firabi_sink"];

#[derive(Default)]
pub(crate) struct Symbols {
    /// By the procedure's name in FIR.
    dummies: HashMap<&'static str, Vec<Dummy>>,
    /// The interface blocks that the source's own modules make public.
    pub interfaces: Vec<Interface>,
}

pub(crate) struct Interface {
    pub module: String,
    pub name: String,
    /// Its name in FIR.
    pub symbol: &'static str,
}

impl Symbols {
    pub fn of(module: &Module) -> Self {
        let mut symbols = Self::default();
        for procedure in dictionaries(module.attrs.or_empty(key::PROCEDURES)) {
            let dummies = || dictionaries(procedure.or_empty(key::DUMMIES)).map(dummy).collect();
            let symbol = procedure.or_empty(key::PROCEDURE_SYMBOL);
            symbols.dummies.entry(symbol).or_insert_with(dummies);
            let names = procedure.read(key::MODULE_NAME).zip(procedure.read(key::NAME));
            symbols.interfaces.extend(names.map(|it| Interface {
                module: it.0.into(),
                name: it.1.into(),
                symbol,
            }));
        }
        symbols
    }

    pub fn dummies(&self, unique_name: &str) -> &[Dummy] {
        self.dummies.get(unique_name).map_or(&[], Vec::as_slice)
    }

    /// FIR declares only what is used. So this Fortran passes each interface as an argument.
    pub fn probe(&self) -> String {
        let [probe, sink] = PROBE;
        let (mut uses, mut calls) = (String::new(), String::new());
        for (index, Interface { module, name, .. }) in self.interfaces.iter().enumerate() {
            // This continuation is right in both source forms, so `-ffixed-form` does no harm.
            let parts = ["use", module, &format!(", only: p{index} =>"), name];
            let _ =
                writeln!(uses, "      {}", parts.map(|it| format!("{it:66}")).join("&\n     &"));
            let _ = writeln!(calls, "      call {sink}(p{index})");
        }
        format!("      subroutine {probe}\n{uses}{calls}      end\n")
    }
}

fn dictionaries(list: &'static [Attr]) -> impl Iterator<Item = &'static Attrs> {
    list.iter().filter_map(|item| item.as_dictionary())
}

fn dummy(facts: &Attrs) -> Dummy {
    Dummy {
        name: facts.or_empty(key::NAME).into(),
        is_value: facts.holds(key::HAS_VALUE),
        is_read_only: facts.holds(key::HAS_INTENT_IN),
        is_c_funptr: facts.holds(key::IS_C_FUNPTR),
        ..Dummy::default()
    }
}
