//! Stopping the program with a message, through `src/llvm/runtime/failures.c`.

use firabi_ir::view::View;
use firabi_ir::{Attr, Item, Name, Type, TypeKind, key, view};

use super::globals::{internal_global, with_value};
use super::{Code, Term, digest};

impl Code<'_, '_> {
    /// The message names the file and line, if they are known.
    pub fn stop_if(&self, condition: Term, message: &str) {
        self.when(condition, || {
            if !self.layouts.has_c_library() {
                return drop(self.call("llvm.trap", &[], &[]));
            }
            self.call("firabi_stop", &self.report(message), &[]);
        });
    }

    /// `malloc` and the same test of its result, with no branch in this function.
    pub fn allocate_or_stop(&self, size: Term, message: &str) -> Term<'_> {
        let [message, file, line] = self.report(message);
        self.call("firabi_allocate", &[size, message, file, line], &[Type::I8.reference()])[0]
    }

    /// A message, a file and a line, as support code takes them.
    pub fn report(&self, message: &str) -> [Term<'_>; 3] {
        let position = self.location.source().filter(|position| position.line > 0);
        let file =
            position.map_or_else(|| self.null(), |it| self.c_string(&self.shown_path(it.file)));
        let line = self.index(position.map_or(0, |position| position.line.into()));
        [self.c_string(message.as_bytes()), file, self.size_t(line)]
    }

    pub fn shown_path(&self, file: &[u8]) -> Vec<u8> {
        self.callees.borrow().context.options.message_paths.apply(file)
    }

    pub fn c_string(&self, text: &[u8]) -> Term<'_> {
        let name = Name::new(&format!("firabi.text.{}", digest(text)));
        let ty = Type::new(TypeKind::Char { kind: 1, len: Some(text.len() as u64 + 1) });
        self.callees.borrow_mut().require(name, || {
            let (size, text) =
                (Some(text.len() as u64 + 1), Some(Attr::string([text, &[0]].concat())));
            let mut global = internal_global(name, ty);
            global.attrs.mark(key::CONSTANT);
            Item::Global(with_value(global, |b| {
                b.value(view::StringLit { text, codes: None, size }.build(), ty)
            }))
        });
        self.value(|b| b.address_of(name, ty.reference())).bytes()
    }
}
