//! `firabi.check`, and the pass `expand-checks` that turns it into a test.
//!
//! It stops the program unless its first operand lies between the other two, inclusive. Its `message`
//! may show the three as `{0}`, `{1}` and `{2}`. The plug-in writes these marks too.

use firabi_ir::view::View;
use firabi_ir::{Module, Name, OpKind, Result, Rewrite, view};

use crate::build::callees::for_each_caller;
use crate::build::expansion::may_contain;
use crate::build::{self, Code, Term};
use crate::context::Context;

pub fn is_mark(kind: OpKind) -> bool {
    kind == OpKind::Check
}

pub(super) fn check(c: &Code, operands: [Term; 3], message: &str) {
    let [value, low, high] = operands.map(|it| it.index().value);
    c.push(view::Check { value, low, high, message: Name::new(message).as_str() }.build(), &[]);
}

pub(super) fn require(c: &Code, condition: Term, message: &str) {
    let one = c.index(1);
    check(c, [c.term(condition.value).select(one, 0), one, one], message);
}

pub(super) fn holds<'c>([value, low, high]: [Term<'c>; 3]) -> Term<'c> {
    !value.is_below(low) & !value.is_above(high)
}

pub fn expand(module: &mut Module, context: &Context) -> Result<()> {
    if !may_contain(module, is_mark) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        function.body.rewrite(|b, id| {
            let Some(view::Check { value, low, high, message }) = b.body[id].try_view() else {
                return Ok(Rewrite::Keep);
            };
            build::write(b, callees, |c| {
                let operands = [value, low, high].map(|it| c.term(it));
                c.when(!holds(operands), || {
                    let shown = operands.map(|it| it.to(firabi_ir::Type::I64));
                    c.call("firabi_check_failed", &[c.report(message), shown].concat(), &[]);
                });
            });
            Ok(Rewrite::Done)
        })
    })
}
