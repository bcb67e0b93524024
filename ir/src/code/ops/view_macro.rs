//! Makes the structs of `view.rs`, with the code that reads and builds them.

use super::Arity;
use super::view::FormId;
use crate::key::{AttrValue, Key};
use crate::{Attrs, Op, OpKind, Value};

/// How the regions of an operation run. It has no default, so that a new operation must say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nesting {
    /// Whether a region may run more than once each time that the operation does.
    pub repeats: bool,
    /// Whether stack slots made inside must stay inside, because each thread or iteration has its own.
    pub is_allocation_scope: bool,
    /// Whether other threads than the one that reaches the operation may run a region.
    pub on_other_threads: bool,
    /// Whether a region may have several blocks.
    pub allows_branches: bool,
}

/// What one struct of `view.rs` declares.
pub(crate) struct Form {
    pub operands: &'static [(&'static str, Arity)],
    pub regions: &'static [&'static str],
    pub nesting: Option<Nesting>,
    /// The first attribute that is required and missing, or that holds the wrong sort of value.
    pub faulty_attribute: fn(&Attrs) -> Option<&'static str>,
}

/// A verified operation's operands, attributes and regions, by name.
pub trait View<'a>: Sized {
    #[doc(hidden)]
    const FORM: FormId;

    #[doc(hidden)]
    fn read(op: &'a Op) -> Self;

    /// Replaces the operands of `op`, and leaves the rest of it alone.
    #[doc(hidden)]
    fn write_operands(&self, op: &mut Op);

    #[doc(hidden)]
    fn write_rest(self, op: &mut Op);

    /// `None` for an operation of another form.
    #[inline]
    fn of(op: &'a Op) -> Option<Self> {
        (op.kind.form() == Self::FORM).then(|| Self::read(op))
    }

    /// The one kind of operation that has this form. It does not compile if there are several.
    fn build(self) -> Op {
        self.build_as(const { OpKind::only(Self::FORM) })
    }

    /// One of the kinds of operation that share this form.
    fn build_as(self, kind: OpKind) -> Op {
        let mut op = Op::new(kind, &[]);
        op.set_operands(&self);
        self.write_rest(&mut op);
        op
    }
}

#[doc(hidden)]
impl Op {
    /// Panics for an operation of another form, which is a bug in the caller.
    #[inline]
    #[track_caller]
    pub fn view<'a, V: View<'a>>(&'a self) -> V {
        self.expect_form(V::FORM);
        V::read(self)
    }

    /// `None` for an operation of another form.
    #[inline]
    pub fn try_view<'a, V: View<'a>>(&'a self) -> Option<V> {
        V::of(self)
    }

    /// Replaces all operands by those of `view`.
    #[track_caller]
    pub fn set_operands<'a, V: View<'a>>(&mut self, view: &V) {
        self.expect_form(V::FORM);
        view.write_operands(self);
    }

    #[inline]
    #[track_caller]
    fn expect_form(&self, form: FormId) {
        assert!(self.kind.form() == form, "`{}` is not a `{form:?}`", self.kind.name());
    }
}

/// The type of one operand group in a view.
pub(super) trait Group<'a> {
    const ARITY: Arity;
    fn read(values: &'a [Value]) -> Self;
    fn values(&self) -> &[Value];
}

impl Group<'_> for Value {
    const ARITY: Arity = Arity::One;

    #[inline]
    fn read(values: &[Value]) -> Self {
        values[0]
    }

    fn values(&self) -> &[Value] {
        std::slice::from_ref(self)
    }
}

impl Group<'_> for Option<Value> {
    const ARITY: Arity = Arity::Optional;

    #[inline]
    fn read(values: &[Value]) -> Self {
        values.first().copied()
    }

    fn values(&self) -> &[Value] {
        self.as_slice()
    }
}

impl<'a> Group<'a> for &'a [Value] {
    const ARITY: Arity = Arity::Many;

    #[inline]
    fn read(values: &'a [Value]) -> Self {
        values
    }

    fn values(&self) -> &[Value] {
        self
    }
}

/// The type in a view of an attribute that holds a `T`.
pub(super) trait Field<T>: Sized {
    /// `None` if the operation is not valid.
    fn read(attrs: &Attrs, key: Key<T>) -> Option<Self>;
    fn write(self, attrs: &mut Attrs, key: Key<T>);
}

impl<T: AttrValue> Field<T> for T {
    #[inline]
    fn read(attrs: &Attrs, key: Key<T>) -> Option<Self> {
        attrs.raw(key).map_or(T::EMPTY, T::from_attr)
    }

    fn write(self, attrs: &mut Attrs, key: Key<T>) {
        if T::EMPTY.is_none_or(|empty| empty != self) {
            attrs.write(key, self);
        }
    }
}

impl<T: AttrValue> Field<T> for Option<T> {
    #[inline]
    fn read(attrs: &Attrs, key: Key<T>) -> Option<Self> {
        Some(attrs.read(key))
    }

    fn write(self, attrs: &mut Attrs, key: Key<T>) {
        self.into_iter().for_each(|value| attrs.write(key, value));
    }
}

impl Field<()> for bool {
    #[inline]
    fn read(attrs: &Attrs, key: Key<()>) -> Option<Self> {
        Some(attrs.holds(key))
    }

    fn write(self, attrs: &mut Attrs, key: Key<()>) {
        if self {
            attrs.mark(key);
        }
    }
}

macro_rules! views {
    ($(
        $(#[$doc:meta])* struct $view:ident $(<$life:lifetime>)? { $($operand:ident: $group:ty),* }
        $(attrs { $($attribute:ident: $field:ty = $key:ident),* })?
        $(regions { $($region:ident),* } run $nesting:expr,)?
    )*) => {
        /// Names one of the structs of this module.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum FormId { $($view),* }

        /// By [`FormId`].
        pub(crate) const FORMS: &[Form] = &[$($view::DECLARED),*];

        $(
            $(#[$doc])*
            #[derive(Clone, Debug)]
            pub struct $view $(<$life>)? {
                $(pub $operand: $group,)*
                $($(pub $attribute: $field,)*)?
                $($(pub $region: Region,)*)?
            }

            impl $(<$life>)? $view $(<$life>)? {
                const DECLARED: Form = Form {
                    operands: &[$((stringify!($operand), <$group as Group>::ARITY)),*],
                    regions: &[$($(stringify!($region)),*)?],
                    nesting: views!(@optional $($nesting)?),
                    faulty_attribute: |_attrs| {
                        $($(if <$field as Field<_>>::read(_attrs, key::$key).is_none() {
                            return Some(key::$key.as_str());
                        })*)?
                        None
                    },
                };
            }

            views!(@implement $view ($($life)?) {
                const FORM: FormId = FormId::$view;

                #[inline]
                fn read(_op: &$($life)? Op) -> Self {
                    let (mut _groups, mut _regions) = (_op.groups(Self::DECLARED.operands.len()), _op.regions.iter());
                    Self {
                        $($operand: Group::read(_groups.next().unwrap_or_default()),)*
                        $($($attribute: Field::read(&_op.attrs, key::$key).expect("the verifier requires it"),)*)?
                        $($($region: *_regions.next().expect("the verifier counts the regions"),)*)?
                    }
                }

                fn write_operands(&self, op: &mut Op) {
                    op.set_groups::<&[Value]>(&[$(self.$operand.values()),*]);
                }

                fn write_rest(self, _op: &mut Op) {
                    $($(Field::write(self.$attribute, &mut _op.attrs, key::$key);)*)?
                    $($(_op.regions.push(self.$region);)*)?
                }
            });
        )*
    };
    (@optional) => { None };
    (@optional $value:expr) => { Some($value) };
    (@implement $view:ident () $items:tt) => { impl View<'_> for $view $items };
    (@implement $view:ident ($life:lifetime) $items:tt) => { impl<$life> View<$life> for $view<$life> $items };
}

pub(super) use views;
