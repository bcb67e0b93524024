//! From the syntax tree to a module. firabi's verifier checks the calls, so nothing here does.

use firabi::ir::{
    Attr, Builder, FloatPredicate, Function, Item, Module, Op, OpKind, Region, Result, Type, Value,
};

use crate::syntax::{Definition, Expression, Form};

pub fn module(definitions: &[Definition]) -> Result<Module> {
    let mut module = Module::default();
    for definition in definitions {
        module.items.push(Item::Function(function(definition)?));
    }
    Ok(module)
}

fn function(definition: &Definition) -> Result<Function> {
    let name = definition.name.into();
    let (inputs, results) = (vec![Type::F64; definition.parameters.len()], vec![Type::F64]);
    let mut function = match &definition.body {
        None => Function::declaration(name, inputs, results),
        Some(body) => Function::define(name, inputs, results, |builder, arguments| {
            let scope = Scope { names: &definition.parameters, values: arguments };
            scope.lower(builder, body).map(|result| _ = builder.ret(&[result]))
        })?,
    };
    function.location = definition.location;
    // Values travel as in C, where Fortran has conventions of its own.
    function.attrs.set("fir.proc_attrs", Attr::dialect("fir.proc_attrs", "bind_c"));
    Ok(function)
}

struct Scope<'a> {
    names: &'a [&'a str],
    values: &'a [Value],
}

impl Scope<'_> {
    fn lower(&self, builder: &mut Builder, expression: &Expression) -> Result<Value> {
        let operands = expression.operands.iter().map(|operand| self.lower(builder, operand));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        builder.location = expression.location;
        Ok(match &expression.form {
            Form::Number(number) => builder.float(*number, Type::F64),
            Form::Variable(name) => match self.names.iter().position(|known| known == name) {
                Some(at) => self.values[at],
                None => return Err(builder.location.error(format!("there is no `{name}` here"))),
            },
            Form::Arithmetic(operator) => {
                let kind = match *operator {
                    "+" => OpKind::AddF,
                    "-" => OpKind::SubF,
                    "*" => OpKind::MulF,
                    _ => OpKind::DivF,
                };
                builder.op(kind, &operands, Type::F64)
            }
            Form::Call(name) => {
                let call = builder.call((*name).into(), &operands, &[Type::F64]);
                builder.body[call].result()
            }
            Form::IfLess(arms) => {
                let less = Attr::int(FloatPredicate::Olt as i128, Type::I64);
                let compare = Op::new(OpKind::CmpF, &operands).with("predicate", less);
                let mut choice = Op::new(OpKind::If, &[builder.value(compare, Type::I1)]);
                for arm in &**arms {
                    choice.regions.push(self.arm(builder, arm)?);
                }
                builder.value(choice, Type::F64)
            }
        })
    }

    fn arm(&self, builder: &mut Builder, expression: &Expression) -> Result<Region> {
        builder.nested(&[], |builder, _| {
            let value = self.lower(builder, expression)?;
            builder.push(Op::new(OpKind::Result, &[value]), &[]);
            Ok(())
        })
    }
}
