//! Copying the bytes of one array's elements into another's of the same shape and element size.

use firabi_ir::IntPredicate;

use super::{Array, Code, Dimension, Term};

impl Code<'_, '_> {
    /// For arrays that do not overlap.
    pub fn copy_elements(&self, to: &Array, from: &Array) {
        if to.rank() == 0 {
            return self.copy_bytes(to.base, from.base, to.size);
        }
        self.either(
            to.is_contiguous() & from.is_contiguous(),
            || self.copy_bytes(to.base, from.base, to.bytes()),
            || self.on_arrays("copy", to, from, copy_lines),
        );
    }

    /// For arrays that may overlap.
    pub fn move_elements(&self, to: &Array, from: &Array) {
        if to.rank() == 0 {
            return self.move_bytes(to.base, from.base, to.size);
        }
        self.either(
            to.is_contiguous() & from.is_contiguous(),
            || self.move_bytes(to.base, from.base, to.bytes()),
            || self.on_arrays("move", to, from, move_with_gaps),
        );
    }

    /// Calls a helper that serves all arrays of this rank and element size.
    fn on_arrays(
        &self,
        verb: &str,
        to: &Array,
        from: &Array,
        define: for<'c> fn(&'c Code, &Array<'c>, &Array<'c>),
    ) {
        let (element, size) = (to.element, to.size.constant());
        let width = size.map_or("n".into(), |size| size.to_string());
        let mut arguments = vec![to.base, from.base, to.size];
        for (to, from) in to.dimensions.iter().zip(&from.dimensions) {
            arguments.extend([to.extent, to.stride, from.stride]);
        }
        self.helper(
            &format!("{verb}.rank{}.size{width}", to.rank()),
            &arguments,
            &[],
            |c, given| {
                let (size, lower) =
                    (size.map_or(given[2], |size| c.index(size as i64)), c.index(1));
                let [to, from] = [0, 1].map(|side| {
                    let each = given[3..].chunks(3);
                    let each =
                        each.map(|it| Dimension { lower, extent: it[0], stride: it[1 + side] });
                    Array { base: given[side], element, size, dimensions: each.collect() }
                });
                c.when(to.bytes().is_above(0), || define(c, &to, &from));
                Vec::new()
            },
        );
    }
}

fn copy_lines<'c>(c: &'c Code, to: &Array<'c>, from: &Array<'c>) {
    let outer = to.dimensions[to.rank() - 1];
    if to.rank() > 1 {
        return c.repeat(outer.extent, |at| copy_lines(c, &to.slab(at), &from.slab(at)));
    }
    c.either(
        outer.stride.equals(to.size) & from.dimensions[0].stride.equals(to.size),
        || c.copy_bytes(to.base, from.base, to.bytes()),
        || c.repeat(outer.extent, |at| c.copy_bytes(to.slab(at).base, from.slab(at).base, to.size)),
    );
}

fn move_with_gaps<'c>(c: &'c Code, to: &Array<'c>, from: &Array<'c>) {
    let ([to_start, to_end], [from_start, from_end]) = (span(to), span(from));
    let precedes = |end: Term<'c>, start| end.compare(IntPredicate::Ule, start);
    let copy = |to: &Array, from: &Array| c.on_arrays("copy", to, from, copy_lines);
    c.either(
        precedes(to_end, from_start) | precedes(from_end, to_start),
        || copy(to, from),
        || {
            let held = from.allocate_like();
            copy(&held, from);
            copy(to, &held);
            c.free(held.base);
        },
    );
}

/// The lowest address in an array that has elements, and the one past the highest.
fn span<'c>(array: &Array<'c>) -> [Term<'c>; 2] {
    let base = array.base.index();
    array.dimensions.iter().fold([base, base + array.size], |[start, end], dimension| {
        let reach = (dimension.extent - 1) * dimension.stride;
        [start + reach.min(0), end + reach.max(0)]
    })
}
