//! A plan as the text of an LLVM signature. Nothing here knows a target's rules.

use firabi_abi::{
    Argument, Attributes, Extension, PieceType, Plan, Return, Signature, Target, Type,
};

/// A parameter or a return value.
pub struct Slot {
    pub ty: String,
    attributes: Vec<String>,
}

impl Slot {
    fn direct(ty: &Type, extension: Option<Extension>) -> Self {
        let attributes = extension.map(|extension| extension.llvm_name().into());
        Self { ty: scalar_type(ty).to_string(), attributes: attributes.into_iter().collect() }
    }

    fn piece(ty: &PieceType, attributes: Attributes) -> Self {
        let attributes = [
            attributes.inreg.then(|| "inreg".into()),
            attributes.extension.map(|extension| extension.llvm_name().into()),
            attributes.stack_align.map(|align| format!("alignstack({align})")),
        ];
        Self { ty: ty.to_string(), attributes: attributes.into_iter().flatten().collect() }
    }

    fn pointer(attribute: &str, size: u64, align: u64, address_space: u32) -> Self {
        let attributes =
            vec![format!("{attribute}({{ [{size} x i8] }})"), format!("align {align}")];
        Self { ty: PieceType::Pointer(address_space).to_string(), attributes }
    }

    fn plain(ty: &str) -> Self {
        Self { ty: ty.into(), attributes: Vec::new() }
    }

    pub fn as_parameter(&self) -> String {
        format!("{} {}", self.ty, self.attributes.join(" "))
    }

    pub fn as_return(&self) -> String {
        format!("{} {}", self.attributes.join(" "), self.ty)
    }
}

/// An LLVM signature, with the parameters grouped by what they carry.
pub struct Lowered {
    pub result: Slot,
    pub result_pointer: Option<Slot>,
    pub arguments: Vec<Vec<Slot>>,
    named: Option<usize>,
}

impl Lowered {
    pub fn new(target: &Target, signature: &Signature, plan: &Plan) -> Self {
        let size = |ty: &Type| target.data_layout().layout(ty).unwrap().size;
        let result_type = || signature.result.as_ref().unwrap();
        let mut result_pointer = None;
        let result = match &plan.result {
            Return::Ignored => Slot::plain("void"),
            Return::Direct { extension } => Slot::direct(result_type(), *extension),
            Return::Pieces { pieces } if pieces.len() == 1 => {
                Slot::piece(&pieces[0].ty, pieces[0].attributes)
            }
            Return::Pieces { pieces } => {
                let fields = pieces.iter().map(|piece| piece.ty.clone()).collect();
                Slot::piece(&PieceType::Struct { fields, packed: false }, pieces[0].attributes)
            }
            Return::Pointer { align, address_space } => {
                result_pointer =
                    Some(Slot::pointer("sret", size(result_type()), *align, *address_space));
                Slot::plain("void")
            }
        };
        let argument = |(ty, argument): (&Type, &Argument)| match argument {
            Argument::Ignored => vec![],
            Argument::Direct { extension } => vec![Slot::direct(ty, *extension)],
            Argument::Pieces { pieces } => {
                pieces.iter().map(|piece| Slot::piece(&piece.ty, piece.attributes)).collect()
            }
            Argument::StackCopy { align } => vec![Slot::pointer("byval", size(ty), *align, 0)],
            Argument::CallerCopy { .. } => vec![Slot::plain("ptr")],
            Argument::Constant { align, address_space } => {
                vec![Slot::pointer("byref", size(ty), *align, *address_space)]
            }
        };
        let arguments = signature.arguments.iter().zip(&plan.arguments).map(argument).collect();
        Self { result, result_pointer, arguments, named: plan.named }
    }

    /// The parameters of the first `count` arguments, after the result's.
    fn parameters(&self, count: usize) -> impl Iterator<Item = &Slot> {
        self.result_pointer.iter().chain(self.arguments[..count].iter().flatten())
    }

    /// The argument that the parameter at `position` belongs to. `None` for the result's.
    pub fn argument_of(&self, position: usize) -> Option<usize> {
        (0..=self.arguments.len()).rfind(|&count| self.parameters(count).count() <= position)
    }

    /// What a call states before its callee: the result, and the type of a variadic function.
    pub fn call_prefix(&self) -> String {
        let Some(named) = self.named else { return self.result.as_return() };
        let types: Vec<_> = self.parameters(named).map(|it| &*it.ty).chain(["..."]).collect();
        format!("{} ({})", self.result.as_return(), types.join(", "))
    }

    /// What follows `declare`.
    pub fn declaration(&self, name: &str) -> String {
        let named =
            self.parameters(self.named.unwrap_or(self.arguments.len())).map(Slot::as_parameter);
        let parameters: Vec<_> = named.chain(self.named.map(|_| "...".into())).collect();
        format!("{} @{name}({})", self.result.as_return(), parameters.join(", "))
    }

    /// `RESULT @name(PARAMETER, ...)`, as in a call but without values.
    pub fn header(&self, name: &str) -> String {
        let parameters: Vec<_> =
            self.parameters(self.arguments.len()).map(Slot::as_parameter).collect();
        format!("{} @{name}({})", self.call_prefix(), parameters.join(", "))
    }
}

/// The LLVM type of a value that is passed directly.
fn scalar_type(ty: &Type) -> PieceType {
    match ty {
        Type::Bool => PieceType::Int(1),
        Type::Int { bits, .. } => PieceType::Int(*bits),
        Type::Float(kind) => PieceType::Float(*kind),
        Type::Pointer { address_space } => PieceType::Pointer(*address_space),
        Type::Vector { element, len } => PieceType::Vector(Box::new(scalar_type(element)), *len),
        _ => panic!("{ty} must not travel directly"),
    }
}
