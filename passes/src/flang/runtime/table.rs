//! The functions of flang's runtime that passes recognise or call, with their parameters by name.
//!
//! `tests/suite/runtime_table.rs` compares each row with what flang declares.

use super::Class;

macro_rules! entries {
    ($($($entry:ident $(= $symbol:literal)?)|+ => $signature:tt $(-> $result:ident)?;)*) => {
        /// A function of the runtime. Its symbol is its name after `_FortranA`, unless the table gives one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Entry { $($($entry,)+)* }

        impl Entry {
            pub const ALL: &[Self] = &[$($(Self::$entry,)+)*];

            pub fn symbol(self) -> &'static str {
                match self { $($(Self::$entry => entries!(@symbol $entry $($symbol)?),)+)* }
            }

            pub fn parameters(self) -> &'static [(Parameter, Class)] {
                match self { $($(Self::$entry)|+ => entries!(@parameters $signature),)* }
            }

            pub fn result(self) -> Option<Class> {
                match self { $($(Self::$entry)|+ => [$(Class::$result)?].first().copied(),)* }
            }
        }
    };
    (@symbol $entry:ident) => { concat!("_FortranA", stringify!($entry)) };
    (@symbol $entry:ident $symbol:literal) => { $symbol };
    (@parameters ($($name:ident: $class:ident),*)) => { &[$((Parameter::$name, Class::$class)),*] };
}

/// The role of an argument. `To` is what a call changes or makes, and `From` is its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Parameter {
    Attribute, Back, Copier, Copies, Corank, Description, Dim, DividendImaginary, DividendReal,
    DivisorImaginary, DivisorReal, File, From, HasEnd, HasEor, HasErr, HasStat,
    Kind, Length, Line, Lower, Mask, Message,
    Mold, Object, Pattern, PatternLength, Position, Rank, Size, State, Stream, TakesLengths, Text, To,
    Unit, Upper, Vector, Wanted,
}

entries! {
    // Assignment.
    Assign | AssignTemporary | AssignPolymorphic | AssignExplicitLengthCharacter | CopyInAssign
        => (To: Variable, From: Descriptor, File: Address, Line: Integer);
    CopyOutAssign => (To: Variable, From: Variable, File: Address, Line: Integer);
    ShallowCopyDirect => (To: Descriptor, From: Descriptor, File: Address, Line: Integer);

    // Derived types.
    Initialize | Finalize => (Object: Descriptor, File: Address, Line: Integer);
    Destroy | DestroyWithoutFinalization => (Object: Descriptor);
    ClassIs => (Object: Descriptor, Description: Address) -> Integer;

    // Allocation.
    AllocatableSetBounds | PointerSetBounds => (To: Variable, Dim: Integer, Lower: Integer, Upper: Integer);
    AllocatableInitCharacterForAllocate | PointerNullifyCharacter
        => (To: Variable, Length: Integer, Kind: Integer, Rank: Integer, Corank: Integer);
    AllocatableApplyMold => (To: Variable, Mold: Descriptor, Rank: Integer);
    AllocatableAllocate => (
        To: Variable, Stream: Address, HasStat: Integer, Message: Descriptor, File: Address,
        Line: Integer, Copier: Address
    ) -> Integer;
    PointerAllocate => (
        To: Variable, HasStat: Integer, Message: Descriptor, File: Address, Line: Integer, Copier: Address
    ) -> Integer;
    AllocatableAllocateSource | PointerAllocateSource => (
        To: Variable, From: Descriptor, HasStat: Integer, Message: Descriptor, File: Address, Line: Integer
    ) -> Integer;
    AllocatableDeallocate | PointerDeallocate
        => (To: Variable, HasStat: Integer, Message: Descriptor, File: Address, Line: Integer) -> Integer;
    AllocatableDeallocatePolymorphic | PointerDeallocatePolymorphic => (
        To: Variable, Description: Address, HasStat: Integer, Message: Descriptor, File: Address,
        Line: Integer
    ) -> Integer;
    MoveAlloc => (
        To: Variable, From: Variable, Description: Address, HasStat: Integer, Message: Descriptor,
        File: Address, Line: Integer
    ) -> Integer;

    // Array constructors, and the stack that holds the right-hand sides of a `forall` or `where`.
    InitArrayConstructorVector
        => (State: Address, To: Variable, TakesLengths: Integer, File: Address, Line: Integer);
    PushArrayConstructorSimpleScalar => (State: Address, From: Address);
    PushArrayConstructorValue | PushValue => (State: Address, From: Descriptor);
    CreateValueStack => (File: Address, Line: Integer) -> Address;
    ValueAt => (State: Address, Position: Integer, To: Variable);
    DestroyValueStack => (State: Address);

    // Input and output.
    BeginUnformattedOutput = "_FortranAioBeginUnformattedOutput" | BeginUnformattedInput = "_FortranAioBeginUnformattedInput"
        => (Unit: Integer, File: Address, Line: Integer) -> Address;
    EnableHandlers = "_FortranAioEnableHandlers"
        => (State: Address, HasStat: Integer, HasErr: Integer, HasEnd: Integer, HasEor: Integer, Message: Integer);
    OutputDescriptor = "_FortranAioOutputDescriptor" | InputDescriptor = "_FortranAioInputDescriptor"
        => (State: Address, Object: Descriptor) -> Integer;

    // Descriptors.
    IsContiguous | IsAssumedSize => (Object: Descriptor) -> Integer;
    IsContiguousUpTo => (Object: Descriptor, Dim: Integer) -> Integer;
    Size => (Object: Descriptor, File: Address, Line: Integer) -> Integer;
    PointerIsAssociatedWith => (Object: Descriptor, Wanted: Descriptor) -> Integer;
    CopyAndUpdateDescriptor
        => (To: Variable, From: Descriptor, Description: Address, Attribute: Integer, Lower: Integer);

    // Intrinsic functions.
    Transfer => (To: Variable, From: Descriptor, Mold: Descriptor, File: Address, Line: Integer);
    TransferSize
        => (To: Variable, From: Descriptor, Mold: Descriptor, File: Address, Line: Integer, Size: Integer);
    Trim | Adjustl | Adjustr => (To: Variable, From: Descriptor, File: Address, Line: Integer);
    Repeat => (To: Variable, From: Descriptor, Copies: Integer, File: Address, Line: Integer);
    Index1 | Scan1 | Verify1
        => (Text: Address, Length: Integer, Pattern: Address, PatternLength: Integer, Back: Integer) -> Integer;
    Pack => (To: Variable, From: Descriptor, Mask: Descriptor, Vector: Descriptor, File: Address, Line: Integer);
    Spread => (To: Variable, From: Descriptor, Dim: Integer, Copies: Integer, File: Address, Line: Integer);
    Findloc => (
        To: Variable, From: Descriptor, Wanted: Descriptor, Kind: Integer, File: Address, Line: Integer,
        Mask: Descriptor, Back: Integer
    );
    FindlocDim => (
        To: Variable, From: Descriptor, Wanted: Descriptor, Kind: Integer, Dim: Integer, File: Address,
        Line: Integer, Mask: Descriptor, Back: Integer
    );
    Norm2_4 | Norm2_8 => (From: Descriptor, File: Address, Line: Integer, Dim: Integer) -> Real;

    RandomNumber => (Object: Descriptor, File: Address, Line: Integer);

    // The C compiler's support library.
    DivideSingle = "__divsc3" | DivideDouble = "__divdc3"
        => (DividendReal: Real, DividendImaginary: Real, DivisorReal: Real, DivisorImaginary: Real) -> Complex;
}
