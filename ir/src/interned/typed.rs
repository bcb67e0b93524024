//! Reading and writing the [known attributes](super::key) as Rust values.

use std::marker::PhantomData;

use super::key;
use crate::{Attr, Attrs, Name, Type};

/// The name of a known attribute, whose value is a `T`. A `Key<()>` is a flag.
pub struct Key<T>(u32, PhantomData<T>);

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> Key<T> {
    pub(super) const fn new(position: u32) -> Self {
        Self(position, PhantomData)
    }

    /// Its text in FIR.
    pub const fn as_str(self) -> &'static str {
        key::NAMES[self.0 as usize]
    }

    /// Its name, for a list of keys whose values differ in type.
    pub const fn name(self) -> Name {
        Name::known(self.0)
    }
}

impl<T> From<Key<T>> for Name {
    fn from(key: Key<T>) -> Self {
        key.name()
    }
}

/// What a known attribute can hold.
pub trait AttrValue: Sized + PartialEq {
    /// The value that a missing attribute stands for, as with a list or a set of flags.
    const EMPTY: Option<Self> = None;

    /// `None` if the attribute holds something else.
    fn from_attr(attr: Attr) -> Option<Self>;

    /// The attribute that holds this value.
    fn into_attr(self) -> Attr;
}

macro_rules! values {
    ($($ty:ty: $read:expr, $write:expr $(, $empty:expr)?;)*) => {$(
        impl AttrValue for $ty {
            $(const EMPTY: Option<Self> = Some($empty);)?

            #[inline]
            fn from_attr(attr: Attr) -> Option<Self> {
                ($read)(attr)
            }

            fn into_attr(self) -> Attr {
                ($write)(self)
            }
        }
    )*};
}

fn number<T: TryFrom<i128>>(attr: Attr) -> Option<T> {
    attr.as_int()?.try_into().ok()
}

values! {
    Attr: Some, |attr| attr;
    (): |_| Some(()), |()| Attr::UNIT;
    bool: |attr: Attr| Some(attr.as_int() != Some(0)), Attr::bool, false;
    i32: number, |value: i32| Attr::int(value.into(), Type::I32);
    u64: number, |value: u64| Attr::int(value.into(), Type::I64);
    Type: Attr::as_type, Attr::of_type;
    Name: Attr::as_symbol, Attr::symbol;
    &'static str: Attr::as_str, Attr::string;
    &'static [Attr]: Attr::as_array, |items: &[Attr]| Attr::array(items.iter().copied()), &[];
    Vec<i64>: Attr::as_ints, |values| Attr::int_array(Type::I64, values), Vec::new();
}

#[doc(hidden)]
impl Attrs {
    /// The attribute as it is stored.
    #[inline]
    pub fn raw(&self, key: impl Into<Name>) -> Option<Attr> {
        let name = key.into();
        self.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// Whether the attribute is there, whatever it holds.
    #[inline]
    pub fn holds(&self, key: impl Into<Name>) -> bool {
        self.raw(key).is_some()
    }

    #[inline]
    pub fn read<T: AttrValue>(&self, key: Key<T>) -> Option<T> {
        T::from_attr(self.raw(key)?)
    }

    /// A list, a set of flags or a boolean, which is empty or false where it is missing.
    #[inline]
    pub fn or_empty<T: AttrValue + Default>(&self, key: Key<T>) -> T {
        self.read(key).unwrap_or_default()
    }

    pub fn write<T: AttrValue>(&mut self, key: Key<T>, value: T) {
        self.set(key, value.into_attr());
    }

    pub fn mark(&mut self, key: Key<()>) {
        self.set(key, Attr::UNIT);
    }

    /// Returns whether the attribute was there.
    pub fn erase(&mut self, key: impl Into<Name>) -> bool {
        let name = key.into();
        self.holds(name) && self.remove(name.as_str()).is_some()
    }

    /// [`Self::write`], for a chain of calls.
    #[must_use]
    pub fn having<T: AttrValue>(mut self, key: Key<T>, value: T) -> Self {
        self.write(key, value);
        self
    }
}
