//! The one interface to `func.func` and `gpu.func`.

use crate::dialect::{CudaProcedure, Linkage};
use crate::{Attrs, Body, Builder, Location, Name, Type, Value, key};

/// Which operation a function is written as.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FunctionKind {
    /// `func.func`
    Func,
    /// `gpu.func`
    Gpu(Attributions),
}

/// The memory of a `gpu.func`, with the attributes of each piece. Attributions are the last
/// arguments of the entry block, workgroup ones first, and no part of the function's type.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attributions {
    /// Memory that the threads of a block share.
    pub workgroup: Vec<Attrs>,
    /// Memory of each thread's own.
    pub private: Vec<Attrs>,
}

/// Who may name the symbol in FIR. The linker goes by `llvm.linkage` instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// Anyone.
    #[default]
    Public,
    /// Only its own module.
    Private,
    /// Its own module, and those around it.
    Nested,
}

/// A function definition or declaration.
///
/// Methods that take a position panic when it is out of range, as `Vec`'s do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    /// `func.func` or `gpu.func`.
    pub kind: FunctionKind,
    /// Its symbol, without the `@`.
    pub name: Name,
    /// Who may name it in FIR.
    pub visibility: Visibility,
    /// The function's own attributes, not those of its arguments and results.
    pub attrs: Attrs,
    /// Its code, which is empty for a declaration.
    pub body: Body,
    /// Where it was written.
    pub location: Location,
    ty: Type,
    pub(crate) argument_attrs: Vec<Attrs>,
    pub(crate) result_attrs: Vec<Attrs>,
}

impl Function {
    /// A private `func.func` with no body.
    pub fn declaration(name: Name, inputs: Vec<Type>, results: Vec<Type>) -> Self {
        Self {
            kind: FunctionKind::Func,
            name,
            visibility: Visibility::Private,
            attrs: Attrs::default(),
            body: Body::default(),
            location: Location::default(),
            argument_attrs: vec![Attrs::default(); inputs.len()],
            result_attrs: vec![Attrs::default(); results.len()],
            ty: Type::function(inputs, results),
        }
    }

    /// A public `func.func` whose code `build` appends, given the arguments. It must end the code
    /// with a return.
    pub fn define<E>(
        name: Name,
        inputs: Vec<Type>,
        results: Vec<Type>,
        build: impl FnOnce(&mut Builder, &[Value]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut function = Self::declaration(name, inputs, results);
        function.visibility = Visibility::Public;
        let entry = function.body.new_block(function.inputs());
        let arguments = function.body.arguments(entry).to_vec();
        let mut builder = Builder::new(&mut function.body, Body::ROOT, entry, Location::default());
        builder.start(entry);
        build(&mut builder, &arguments)?;
        Ok(function)
    }

    /// Whether it has no code.
    pub fn is_declaration(&self) -> bool {
        self.body.entry().is_none()
    }

    /// Whether it has the attribute `gpu.kernel`.
    pub fn is_kernel(&self) -> bool {
        self.attrs.holds(key::IS_KERNEL)
    }

    /// CUDA Fortran's `attributes(...)`.
    #[doc(hidden)]
    pub fn cuda_procedure(&self) -> CudaProcedure {
        self.attrs.read(key::CUDA_PROCEDURE).unwrap_or(CudaProcedure::Host)
    }

    /// `None` for a word that we do not know, which the emitter refuses.
    #[doc(hidden)]
    pub fn known_linkage(&self) -> Option<Linkage> {
        Linkage::named(self.linkage())
    }

    /// The word in `llvm.linkage`, such as `internal` or `linkonce_odr`.
    pub fn linkage(&self) -> &'static str {
        let stated = self.attrs.raw(key::LINKAGE).and_then(|it| it.parameters().first());
        stated.map_or(Linkage::External.word(), |word| word.text)
    }

    /// Its function type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The type of each argument.
    pub fn inputs(&self) -> &'static [Type] {
        self.ty.signature().unwrap_or_default().0
    }

    /// The type of each result.
    pub fn results(&self) -> &'static [Type] {
        self.ty.signature().unwrap_or_default().1
    }

    /// Sets the type, truncating or padding the attribute lists. The body is left alone, so the
    /// caller brings the entry block and the returns into line.
    pub fn set_type(&mut self, inputs: Vec<Type>, results: Vec<Type>) {
        self.argument_attrs.resize(inputs.len(), Attrs::default());
        self.result_attrs.resize(results.len(), Attrs::default());
        self.ty = Type::function(inputs, results);
    }

    fn entry_arguments(&self) -> &[Value] {
        self.body.entry().map_or(&[], |entry| self.body.arguments(entry))
    }

    /// The entry block's arguments, without attributions; none for a declaration.
    pub fn arguments(&self) -> &[Value] {
        let all = self.entry_arguments();
        &all[..all.len().saturating_sub(self.attribution_count())]
    }

    /// The entry block's trailing arguments, workgroup ones first.
    pub fn attributions(&self) -> &[Value] {
        &self.entry_arguments()[self.arguments().len()..]
    }

    pub(crate) fn attribution_count(&self) -> usize {
        match &self.kind {
            FunctionKind::Func => 0,
            FunctionKind::Gpu(memory) => memory.workgroup.len() + memory.private.len(),
        }
    }

    /// Inserts an argument in the type, the attribute list and the entry block, if there is one.
    pub fn insert_argument(&mut self, at: usize, ty: Type, attrs: Attrs) {
        let mut inputs = self.inputs().to_vec();
        inputs.insert(at, ty);
        self.argument_attrs.insert(at, attrs);
        self.set_type(inputs, self.results().to_vec());
        if let Some(entry) = self.body.entry() {
            self.body.insert_argument(entry, at, ty);
        }
    }

    /// Erases an argument and gives back its attributes. The caller replaces any uses of it.
    pub fn erase_argument(&mut self, at: usize) -> Attrs {
        let mut inputs = self.inputs().to_vec();
        inputs.remove(at);
        let attrs = self.argument_attrs.remove(at);
        self.set_type(inputs, self.results().to_vec());
        if let Some(entry) = self.body.entry() {
            self.body.remove_argument(entry, at);
        }
        attrs
    }

    /// Inserts a result in the type and the attribute list. The caller updates the returns.
    pub fn insert_result(&mut self, at: usize, ty: Type, attrs: Attrs) {
        let mut results = self.results().to_vec();
        results.insert(at, ty);
        self.result_attrs.insert(at, attrs);
        self.set_type(self.inputs().to_vec(), results);
    }

    /// Erases a result and gives back its attributes. The caller updates the returns.
    pub fn erase_result(&mut self, at: usize) -> Attrs {
        let mut results = self.results().to_vec();
        results.remove(at);
        let attrs = self.result_attrs.remove(at);
        self.set_type(self.inputs().to_vec(), results);
        attrs
    }

    /// One dictionary for each argument.
    pub fn argument_attrs(&self) -> &[Attrs] {
        &self.argument_attrs
    }

    /// [`Self::argument_attrs`], to change them.
    pub fn argument_attrs_mut(&mut self) -> &mut [Attrs] {
        &mut self.argument_attrs
    }

    /// One dictionary for each result.
    pub fn result_attrs(&self) -> &[Attrs] {
        &self.result_attrs
    }

    /// [`Self::result_attrs`], to change them.
    pub fn result_attrs_mut(&mut self) -> &mut [Attrs] {
        &mut self.result_attrs
    }
}
