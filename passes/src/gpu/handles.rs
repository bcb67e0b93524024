//! The host's globals by which the support code finds a module, its kernels and its variables.
//! `src/llvm/runtime/cuda/launches.c` declares them as structs.

use firabi_ir::dialect::{CudaProcedure, Linkage};
use firabi_ir::{Builder, Function, Global, Module, Name, Result, Type, key};

use super::imports::{self, Import, Kind};
use super::is_device_variable;
use super::needs::Reach;
use super::runtime::{foreign_handle, handle_name, managed_slot};
use crate::build::globals::{c_string, internal_global, with_value};
use crate::layout::Layouts;

/// The words before a module's imports, which hold its lock.
const LOCK_WORDS: usize = 6;

#[derive(Clone, Copy)]
enum Word {
    Address(Name),
    Number(u64),
}

/// CUDA Fortran's kernels can be launched from other files. Others are known only to their module.
fn is_exported(kernel: &Function) -> bool {
    kernel.cuda_procedure() == CudaProcedure::Global
}

pub fn of_kernel(module: Name, kernel: &Function) -> Name {
    match is_exported(kernel) {
        true => handle_name(kernel.name),
        false => handle_name(Name::new(&format!("{module}.{}", kernel.name))),
    }
}

#[derive(Default)]
pub struct Globals {
    pub defined: Vec<Global>,
    /// What those refer to, for a host that lacks it.
    pub needed: Vec<Global>,
}

impl Globals {
    /// Adds the module's state and code, and a handle for each kernel and variable that it defines.
    pub fn add_module(
        &mut self,
        host: &Module,
        name: Name,
        device: &Module,
        layouts: &Layouts,
    ) -> Result<()> {
        let own = |what| Name::new(&format!("__firabi_{what}_{name}"));
        let [state, image, table] = ["state", "image", "imports"].map(own);
        let mut code = c_string(image, b"");
        code.attrs.write(key::IMAGE_OF, name);
        self.defined.push(code);

        let imports = imports::of(device);
        let mut words = vec![Word::Number(imports.len() as u64)];
        for import in &imports {
            words.extend(
                self.describe(import, table, layouts).map_err(|error| error.at(device.location))?,
            );
        }
        self.defined.push(constant(table, false, &words));
        let zero = Word::Number(0);
        let words = [&[zero; LOCK_WORDS][..], &[Word::Address(table), zero, zero]].concat();
        self.defined.push(filled(internal_global(state, Type::NONE), &words));

        let start = [state, image].map(Word::Address);
        let reach = Reach::new(device);
        for kernel in device.functions().filter(|it| it.is_kernel() && !it.is_declaration()) {
            let handle = of_kernel(name, kernel);
            let needs = [reach.prints(kernel).into(), reach.automatic_arrays(kernel) as u64]
                .map(Word::Number);
            let words = [&start[..], &[self.text(handle, kernel.name)], &needs].concat();
            self.defined.push(constant(handle, is_exported(kernel), &words));
        }
        let is_here = |variable: &Global| device.globals().any(|it| it.name == variable.name);
        for variable in host
            .globals()
            .filter(|it| is_device_variable(it) && !it.is_declaration() && is_here(it))
        {
            let handle = handle_name(variable.name);
            let words = [&start[..], &[self.text(handle, variable.name)]].concat();
            self.defined.push(constant(
                handle,
                variable.known_linkage() != Some(Linkage::Internal),
                &words,
            ));
        }
        Ok(())
    }

    fn text(&mut self, owner: Name, text: Name) -> Word {
        let name = Name::new(&format!("{owner}.name"));
        self.defined.push(c_string(name, text.as_str().as_bytes()));
        Word::Address(name)
    }

    fn refer(&mut self, global: Global) -> Word {
        let address = Word::Address(global.name);
        self.needed.push(global);
        address
    }

    fn describe(
        &mut self,
        import: &Import,
        table: Name,
        layouts: &Layouts,
    ) -> Result<[Word; 5], crate::LayoutError> {
        let (variable, none) = (Global::declaration(import.variable, import.ty), Word::Number(0));
        let (source, slot) = match import.kind {
            Kind::Descriptor => (self.refer(variable), none),
            Kind::DeviceAddress => (self.refer(foreign_handle(handle_name(import.variable))), none),
            Kind::ManagedAddress => {
                (self.refer(variable), self.refer(managed_slot(import.variable)))
            }
            Kind::ArrayLimit => (none, none),
        };
        let size = if import.kind == Kind::DeviceAddress { 0 } else { layouts.of(import.ty)?.size };
        Ok([
            Word::Number(import.kind as u64),
            self.text(Name::new(&format!("{table}.{}", import.variable)), import.name()),
            source,
            Word::Number(size),
            slot,
        ])
    }
}

fn constant(name: Name, is_exported: bool, words: &[Word]) -> Global {
    let mut global = if is_exported {
        Global::declaration(name, Type::NONE)
    } else {
        internal_global(name, Type::NONE)
    };
    global.attrs.mark(key::CONSTANT);
    filled(global, words)
}

fn filled(mut global: Global, words: &[Word]) -> Global {
    let type_of = |word: &Word| {
        if matches!(word, Word::Number(_)) { Type::I64 } else { Type::I8.reference() }
    };
    let ty = Type::tuple(words.iter().map(type_of).collect());
    let value = |b: &mut Builder, word: &Word| match *word {
        Word::Address(name) => b.address_of(name, Type::I8.reference()),
        Word::Number(number) => b.int(number.into(), Type::I64),
    };
    global.ty = ty;
    with_value(global, |b| {
        let members: Vec<_> = words.iter().map(|word| value(b, word)).collect();
        b.aggregate(&members, ty)
    })
}
