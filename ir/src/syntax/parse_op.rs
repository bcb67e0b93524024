//! Reading operations, values, blocks and regions.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cursor::{PARENS, SQUARE, lossy};
use super::parse_type::TypeList;
use super::unsigned_bits::{is_unsigned_form, may_lack_conversion};
use super::{Parser, Syntax};
use crate::code::ops::Arity;
use crate::{
    Attr, Block, Body, Definition, Diagnostic, Op, OpKind, Region, Result, Successor, Type, Value,
};

/// An operation that is read but has no results yet.
pub(crate) struct Parsed {
    pub op: Op,
    pub results: TypeList,
    pub start: usize,
}

/// A value's name where it is defined.
#[derive(Clone, Copy)]
pub(super) struct Binding<'t> {
    name: &'t [u8],
    offset: usize,
}

pub(super) type Values = SmallVec<[Value; 4]>;

/// The names in force within one item.
#[derive(Default)]
pub(super) struct Scope<'t> {
    values: ValueNames<'t>,
    /// In order of definition, so that leaving a region can forget its own.
    defined: Vec<&'t [u8]>,
    /// Uses that came before the definition: the result number, a placeholder and the offset.
    early_uses: FxHashMap<&'t [u8], Vec<(usize, Value, usize)>>,
    /// The types stated for those, to check once they are defined.
    early_types: Vec<(Value, Type, usize)>,
    /// Whether the next block's arguments are [`Self::untyped`].
    pub takes_stated_types: bool,
    /// The arguments of a `target` region that have not been used yet. MLIR prints the types of the
    /// map's entries for them, but flang makes a descriptor of the one for an assumed-shape array.
    untyped: FxHashSet<Value>,
    /// Of the innermost region: each label, with where it was first used while it is undefined.
    labels: FxHashMap<&'t [u8], (Block, Option<usize>)>,
}

type Bound = SmallVec<[Value; 2]>;

#[derive(Default)]
struct ValueNames<'t> {
    /// Nearly all names are small numbers.
    numbered: Vec<Option<Bound>>,
    others: FxHashMap<&'t [u8], Bound>,
}

impl<'t> ValueNames<'t> {
    fn number(name: &[u8]) -> Option<usize> {
        if name.len() > 5 || matches!(name, [b'0', _, ..]) {
            return None;
        }
        name.iter().try_fold(0, |number, digit| {
            digit.is_ascii_digit().then(|| 10 * number + usize::from(digit - b'0'))
        })
    }

    fn get(&self, name: &[u8]) -> Option<&Bound> {
        match Self::number(name) {
            Some(number) => self.numbered.get(number)?.as_ref(),
            None => self.others.get(name),
        }
    }

    /// Gives what the name stood for until now.
    fn insert(&mut self, name: &'t [u8], values: &[Value]) -> Option<Bound> {
        let values = Bound::from_slice(values);
        let Some(number) = Self::number(name) else { return self.others.insert(name, values) };
        if self.numbered.len() <= number {
            self.numbered.resize(number + 1, None);
        }
        self.numbered[number].replace(values)
    }

    fn remove(&mut self, name: &[u8]) {
        match Self::number(name) {
            Some(number) => self.numbered[number] = None,
            None => drop(self.others.remove(name)),
        }
    }
}

impl<'t> Parser<'t> {
    pub fn value(&mut self) -> Result<Value> {
        let Binding { name, offset } = self.binding()?;
        let has_number = self.rest().starts_with(b"#");
        let number = if has_number { self.expect("#").and_then(|()| self.count())? } else { 0 };
        if let Some(values) = self.scope.values.get(name) {
            return values
                .get(number)
                .copied()
                .ok_or_else(|| self.no_such_result(name, number, offset));
        }
        let placeholder = self.body.new_placeholder(Type::NONE);
        self.scope.early_uses.entry(name).or_default().push((number, placeholder, offset));
        Ok(placeholder)
    }

    fn no_such_result(&self, name: &[u8], number: usize, offset: usize) -> Diagnostic {
        self.error_at(offset, format!("`%{}` has no result #{number}", lossy(name)))
    }

    /// Values separated by commas, perhaps none. A comma before anything else is left alone.
    pub fn values(&mut self) -> Result<Values> {
        let mut values = Values::new();
        let mut end = self.at;
        while self.peek() == b'%' {
            values.push(self.value()?);
            end = self.at;
            if !self.eat(",") {
                break;
            }
        }
        self.at = end;
        Ok(values)
    }

    /// `%a, %b : T, U`
    pub fn typed_values(&mut self) -> Result<Values> {
        let (start, values) = (self.position(), self.values()?);
        self.expect(":")?;
        let types = self.types()?;
        self.state_types(&values, &types, start)?;
        Ok(values)
    }

    /// `%a : T`
    pub fn typed_value(&mut self) -> Result<Value> {
        let (start, value) = (self.position(), self.value()?);
        self.expect(":")?;
        let ty = self.ty()?;
        self.state_types(&[value], &[ty], start).map(|()| value)
    }

    /// Checks the types that the text gives for some operands.
    pub fn state_types(&mut self, values: &[Value], types: &[Type], offset: usize) -> Result<()> {
        if values.len() != types.len() {
            let message = format!("{} operands are given {} types", values.len(), types.len());
            return Err(self.error_at(offset, message));
        }
        for (&value, &stated) in values.iter().zip(types) {
            if !self.scope.untyped.is_empty()
                && self.scope.untyped.remove(&value)
                && stated.is_box()
            {
                self.body.set_type(value, stated);
            }
            let actual = self.body.ty(self.body.resolve(value));
            if self.body.definition(value) == Definition::Placeholder {
                self.scope.early_types.push((value, stated, offset));
            } else if actual != stated
                && !(self.ignores_unsigned && is_unsigned_form(actual, stated))
            {
                let message = format!("a value of type `{actual}` is used as `{stated}`");
                return Err(self.error_at(offset, message));
            }
        }
        Ok(())
    }

    pub fn binding(&mut self) -> Result<Binding<'t>> {
        Ok(Binding { offset: self.position(), name: self.local_name("%")? })
    }

    fn bind(&mut self, Binding { name, offset }: Binding<'t>, values: &[Value]) -> Result<()> {
        if self.scope.values.insert(name, values).is_some() {
            return Err(self.error_at(offset, format!("`%{}` is defined twice", lossy(name))));
        }
        self.scope.defined.push(name);
        if !self.scope.early_uses.is_empty() {
            for (number, placeholder, offset) in
                self.scope.early_uses.remove(name).unwrap_or_default()
            {
                let value =
                    values.get(number).ok_or_else(|| self.no_such_result(name, number, offset))?;
                self.body.replace_value(placeholder, *value);
            }
        }
        Ok(())
    }

    /// Takes the body of the item just read, once every name in it is known to be defined.
    pub fn finish_body(&mut self) -> Result<Body> {
        let undefined = self.scope.early_uses.iter().map(|(name, uses)| (uses[0].2, name)).min();
        if let Some((offset, name)) = undefined {
            return Err(self.error_at(offset, format!("`%{}` is not defined", lossy(name))));
        }
        for (value, ty, offset) in std::mem::take(&mut self.scope.early_types) {
            self.state_types(&[value], &[ty], offset)?;
        }
        self.scope.untyped.clear();
        self.body.apply_replacements();
        Ok(std::mem::take(&mut self.body))
    }

    fn label(&mut self) -> Result<(&'t [u8], Block)> {
        let (offset, name) = (self.position(), self.local_name("^")?);
        let entry = self.scope.labels.entry(name);
        Ok((name, entry.or_insert_with(|| (self.body.new_block(&[]), Some(offset))).0))
    }

    pub fn successor(&mut self) -> Result<Successor> {
        let (_, block) = self.label()?;
        let arguments =
            if self.sees("(") { self.within(PARENS, Self::typed_values)? } else { Values::new() };
        Ok(Successor::new(block, &arguments))
    }

    /// `{ ... }`, whose entry block takes `arguments` if the operation's syntax has named them.
    pub fn region(&mut self, arguments: &[(Binding<'t>, Type)]) -> Result<Region> {
        let region = self.body.new_region();
        self.nested(|p| p.fill_region(region, arguments)).map(|()| region)
    }

    pub fn fill_region(&mut self, region: Region, arguments: &[(Binding<'t>, Type)]) -> Result<()> {
        self.expect("{")?;
        let outer_labels = std::mem::take(&mut self.scope.labels);
        let outer_names = self.scope.defined.len();
        if !arguments.is_empty() || !matches!(self.peek(), b'^' | b'}') {
            let entry = self.body.new_block(&[]);
            self.block(region, entry, arguments)?;
        }
        while !self.eat("}") {
            let (offset, (name, block)) = (self.position(), self.label()?);
            if self.scope.labels.insert(name, (block, None)).is_some_and(|old| old.1.is_none()) {
                return Err(self.error_at(offset, format!("`^{}` is defined twice", lossy(name))));
            }
            let arguments =
                if self.sees("(") { self.list(PARENS, Self::block_argument)? } else { Vec::new() };
            self.expect(":")?;
            self.block(region, block, &arguments)?;
        }
        let labels = std::mem::replace(&mut self.scope.labels, outer_labels);
        if let Some((offset, name)) = labels.iter().filter_map(|(name, l)| Some((l.1?, name))).min()
        {
            return Err(self.error_at(offset, format!("`^{}` is not defined", lossy(name))));
        }
        for name in self.scope.defined.drain(outer_names..) {
            self.scope.values.remove(name);
        }
        Ok(())
    }

    fn block_argument(&mut self) -> Result<(Binding<'t>, Type)> {
        let binding = self.binding()?;
        self.expect(":")?;
        let ty = self.ty()?;
        self.location(binding.offset).map(|_| (binding, ty))
    }

    fn block(
        &mut self,
        region: Region,
        block: Block,
        arguments: &[(Binding<'t>, Type)],
    ) -> Result<()> {
        self.body.blocks_mut(region).push(block);
        for (at, &(binding, ty)) in arguments.iter().enumerate() {
            let value = self.body.insert_argument(block, at, ty);
            self.bind(binding, &[value])?;
        }
        if std::mem::take(&mut self.scope.takes_stated_types) {
            self.scope.untyped.extend(self.body.arguments(block));
        }
        while !matches!(self.peek(), b'^' | b'}') {
            self.statement(block)?;
        }
        Ok(())
    }

    fn statement(&mut self, block: Block) -> Result<()> {
        let start = self.position();
        let mut names = SmallVec::<[(Binding, u16); 2]>::new();
        while self.peek() == b'%' {
            names.push((self.binding()?, if self.eat(":") { self.count()? } else { 1 }));
            if !self.eat(",") {
                self.expect("=")?;
                break;
            }
        }
        let Parsed { mut op, results, .. } = self.op(start)?;
        self.convert_unsigned(block, &mut op, &results);
        let named: usize = names.iter().map(|name| usize::from(name.1)).sum();
        if !names.is_empty() && named != results.len() {
            let message =
                format!("`{}` has {} results here, not {named}", op.kind.name(), results.len());
            return Err(self.error_at(start, message));
        }
        let id = self.body.new_op(op, &results);
        self.body.ops_mut(block).push(id);
        let values = Values::from_slice(&self.body[id].results);
        let mut rest = &values[..];
        names.into_iter().try_for_each(|(binding, count)| {
            self.bind(binding, rest.split_off(..usize::from(count)).unwrap_or_default())
        })
    }

    /// The name of an operation, and whether it is in the generic form.
    pub fn op_name(&mut self) -> Result<(OpKind, bool)> {
        let start = self.position();
        let is_generic = self.eat("\"");
        let name = self.word();
        if name.is_empty() {
            return Err(self.expected("an operation"));
        }
        let kind =
            OpKind::named(name).ok_or_else(|| self.error_at(start, unsupported(&lossy(name))))?;
        if is_generic {
            self.expect("\"")?;
        }
        Ok((kind, is_generic))
    }

    /// An operation from its name to its location.
    pub fn op(&mut self, start: usize) -> Result<Parsed> {
        let (kind, is_generic) = self.op_name()?;
        let mut parsed = Parsed { op: Op::new(kind, &[]), results: TypeList::new(), start };
        self.ignores_unsigned = may_lack_conversion(kind);
        match Syntax::of(kind) {
            _ if is_generic => self.generic_op(&mut parsed)?,
            Syntax::Format(format) => format.parse(self, &mut parsed)?,
            Syntax::Custom(custom) => (custom.parse)(self, &mut parsed)?,
            Syntax::Clauses => super::openmp::parse(self, &mut parsed)?,
            Syntax::Generic => {
                return Err(self
                    .error_at(start, format!("`{}` is not read in this form here", kind.name())));
            }
        }
        self.ignores_unsigned = false;
        parsed.op.location = self.location(start)?;
        Ok(parsed)
    }

    /// `: (operand types) -> result types`
    pub fn functional_type(&mut self, parsed: &mut Parsed) -> Result<()> {
        self.expect(":")?;
        let inputs = self.type_list()?;
        self.expect("->")?;
        parsed.results = self.result_list()?;
        self.state_types(&parsed.op.operands, &inputs, parsed.start)
    }

    fn generic_op(&mut self, parsed: &mut Parsed) -> Result<()> {
        let op = &mut parsed.op;
        op.operands = self.within(PARENS, Self::values)?;
        if self.sees("[") {
            op.successors = self.list(SQUARE, |p| Ok(Successor::new(p.label()?.1, &[])))?;
        }
        if self.eat("<") {
            self.optional_attrs(&mut op.attrs)?;
            self.expect(">")?;
        }
        if self.sees("(") {
            op.regions = self.list(PARENS, |p| p.region(&[]))?.into();
        }
        self.optional_attrs(&mut op.attrs)?;
        self.functional_type(parsed)?;
        let name = parsed.op.kind.name();
        distribute_operands(&mut parsed.op).ok_or_else(|| {
            self.error_at(parsed.start, format!("the operands of `{name}` do not fit its groups"))
        })
    }
}

/// Sorts the flat operand list of the generic form into groups and successors' arguments.
fn distribute_operands(op: &mut Op) -> Option<()> {
    if !op.kind.clauses().is_empty() {
        return Some(());
    }
    let mut sizes = |name| op.attrs.remove(name).and_then(Attr::as_ints);
    let (segments, per_target) = (sizes("operandSegmentSizes"), sizes("target_operand_offsets"));
    sizes("compare_operand_offsets");
    let all = op.operands.clone();
    let mut rest = &all[..];
    let mut take = |count: i64| rest.split_off(..usize::try_from(count).ok()?);
    let declared = &op.kind.spec().operands;
    let segments = match segments {
        Some(segments) => gpu_segments(op.kind, segments)?,
        None if op.kind == OpKind::Branch => vec![all.len() as i64],
        None if op.kind == OpKind::CondBranch && all.len() == 1 => vec![1],
        None => {
            let leading = &declared[..declared.len().saturating_sub(1)];
            return leading.iter().all(|group| group.0 == Arity::One).then_some(());
        }
    };
    let groups: Vec<_> =
        segments.get(..declared.len())?.iter().map(|&n| take(n)).collect::<Option<_>>()?;
    let is_switch = op.kind.spec().successors.is_none();
    let passed = if is_switch {
        per_target.unwrap_or_default()
    } else {
        segments[declared.len()..].to_vec()
    };
    for (edge, count) in op.successors.iter_mut().zip(passed) {
        edge.arguments = take(count)?.to_vec();
    }
    op.set_groups(&groups);
    rest.is_empty().then_some(())
}

/// MLIR gives each of a launch's six sizes a segment. It also has segments for what we do not read:
/// asynchronous dependencies, clusters and streams.
fn gpu_segments(kind: OpKind, segments: Vec<i64>) -> Option<Vec<i64>> {
    use OpKind::{CufKernelLaunch, GpuAlloc, GpuLaunch, GpuLaunchFunc};
    Some(match (kind, &segments[..]) {
        (CufKernelLaunch, [1, 1, 1, 1, 1, 1, rest @ ..]) => [&[3, 3], rest].concat(),
        (GpuLaunchFunc, &[0, 1, 1, 1, 1, 1, 1, 0, 0, 0, shared, arguments, 0]) => {
            vec![3, 3, shared, arguments]
        }
        (GpuLaunch, &[0, 1, 1, 1, 1, 1, 1, 0, 0, 0, shared]) => vec![3, 3, shared],
        (GpuAlloc, &[0, extents, 0]) => vec![extents],
        (CufKernelLaunch | GpuLaunchFunc | GpuLaunch | GpuAlloc, _) => return None,
        _ => segments,
    })
}

fn unsupported(name: &str) -> String {
    let way_out = match name.split('.').next() {
        Some("omp") => ": it is not in the part of OpenMP that firabi compiles",
        Some("acc") => {
            ": firabi does not lower OpenACC yet; compile without -fopenacc, or this file with flang"
        }
        Some("mif") => {
            ": firabi does not lower coarrays yet; compile without -fcoarray, or this file with flang"
        }
        Some("cuf") => ": it is not in the part of CUDA Fortran that firabi compiles",
        Some("hlfir") => ": firabi reads FIR, which `flang -fc1 -emit-fir` prints, not HLFIR",
        _ => "",
    };
    format!("the operation `{name}` is not supported{way_out}")
}
