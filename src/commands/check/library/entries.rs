//! Walks the entries of an object's DWARF.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::PathBuf;

use firabi_abi::Target;
use gimli::{
    AttributeValue, DebuggingInformationEntry, DwAt, DwTag, DwarfSections, EndianSlice, Operation,
    Reader as _, RelocateReader, RunTimeEndian, UnitOffset, UnitRef, constants as dw,
};
use object::read::RelocationMap;
use object::{Object, ObjectSection};

use super::{Fallible, procedures, variables};
use crate::FortranPosition;
use crate::commands::check::side::Source;
use crate::commands::interop::unit;

/// The wanted symbols that an object defines, each with whether the linker merges it with others.
pub(super) type Exports = HashMap<String, bool>;

pub(super) type Bytes<'a> = RelocateReader<EndianSlice<'a, RunTimeEndian>, &'a Relocations>;

/// An object that has not been linked has its references between sections still to be made.
#[derive(Debug, Default)]
pub(super) struct Relocations(RelocationMap);

impl gimli::Relocate for &Relocations {
    fn relocate_address(&self, offset: usize, value: u64) -> gimli::Result<u64> {
        Ok(self.0.relocate(offset as u64, value))
    }

    fn relocate_offset(&self, offset: usize, value: usize) -> gimli::Result<usize> {
        Ok(self.0.relocate(offset as u64, value as u64) as usize)
    }
}

/// Adds the exported procedures and variables to `source`.
pub(super) fn describe(
    file: &object::File,
    exports: &Exports,
    target: &Target,
    source: &mut Source,
) -> Fallible<()> {
    let sections = DwarfSections::load(|id| -> Fallible<_> {
        let Some(section) = file.section_by_name(id.name()) else {
            return Ok((Cow::default(), Relocations::default()));
        };
        let mut map = RelocationMap::default();
        for (offset, relocation) in section.relocations() {
            // Those that it refuses are for thread-local data and for distances in code.
            let _ = map.add(file, offset, relocation);
        }
        Ok((section.uncompressed_data()?, Relocations(map)))
    })?;
    let order = if file.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big };
    let dwarf =
        sections.borrow(|(data, map)| RelocateReader::new(EndianSlice::new(data, order), map));
    let units: Vec<_> =
        dwarf.units().map(|header| dwarf.unit(header?)).collect::<Result<_, _>>()?;
    let units: Vec<_> = units.iter().map(|unit| unit.unit_ref(&dwarf)).collect();

    for (index, unit) in units.iter().enumerate() {
        let Some(root) = Entry::at(&units, index, unit.header.root_offset()) else { continue };
        let mut entries = root.children();
        while let Some(entry) = entries.pop() {
            let is_exported = |symbol: &String| exports.contains_key(symbol);
            match entry.tag() {
                dw::DW_TAG_subprogram if let Some(symbol) = entry.symbol().filter(is_exported) => {
                    source.definitions.extend(procedures::definition(&entry, symbol, target));
                }
                dw::DW_TAG_variable | dw::DW_TAG_common_block => {
                    let known = &source.variables;
                    let variable = variables::definition(&entry, exports, target).filter(|new| {
                        !known.iter().any(|it| it.symbol == new.symbol && it.data == new.data)
                    });
                    source.variables.extend(variable);
                }
                _ => {}
            }
            let has_blocks = entry.tag() == dw::DW_TAG_subprogram && root.is_fortran();
            if has_blocks || matches!(entry.tag(), dw::DW_TAG_module | dw::DW_TAG_namespace) {
                entries.extend(entry.children());
            }
        }
    }
    Ok(())
}

#[derive(Clone)]
pub(super) struct Entry<'a> {
    units: &'a [UnitRef<'a, Bytes<'a>>],
    unit: usize,
    own: DebuggingInformationEntry<Bytes<'a>>,
}

impl<'a> Entry<'a> {
    fn at(units: &'a [UnitRef<'a, Bytes<'a>>], unit: usize, offset: UnitOffset) -> Option<Self> {
        Some(Self { units, unit, own: units[unit].entry(offset).ok()? })
    }

    fn root(&self) -> Option<Self> {
        Self::at(self.units, self.unit, self.units[self.unit].header.root_offset())
    }

    pub fn tag(&self) -> DwTag {
        self.own.tag()
    }

    pub fn children(&self) -> Vec<Self> {
        let mut all = Vec::new();
        if let Ok(mut tree) = self.units[self.unit].entries_tree(Some(self.own.offset()))
            && let Ok(mut children) = tree.root().map(|it| it.children())
        {
            while let Ok(Some(child)) = children.next() {
                all.push(Self { own: child.entry().clone(), ..*self });
            }
        }
        all
    }

    pub fn has(&self, name: DwAt) -> bool {
        self.own.has_attr(name)
    }

    pub fn value(&self, name: DwAt) -> Option<AttributeValue<Bytes<'a>>> {
        self.own.attr_value(name)
    }

    pub fn is(&self, flag: DwAt) -> bool {
        matches!(self.value(flag), Some(AttributeValue::Flag(true)))
    }

    pub fn number(&self, name: DwAt) -> Option<i128> {
        match self.own.attr_value_raw(name)? {
            AttributeValue::Sdata(value) => Some(value.into()),
            other => other.udata_value().map(i128::from),
        }
    }

    pub fn size(&self, name: DwAt) -> Option<u64> {
        self.number(name)?.try_into().ok()
    }

    pub fn text(&self, name: DwAt) -> Option<String> {
        self.string(self.value(name)?)
    }

    fn string(&self, value: AttributeValue<Bytes<'a>>) -> Option<String> {
        Some(self.units[self.unit].attr_string(value).ok()?.to_string_lossy().ok()?.into_owned())
    }

    pub fn name(&self) -> String {
        self.text(dw::DW_AT_name).unwrap_or_default()
    }

    pub fn follow(&self, name: DwAt) -> Option<Self> {
        match self.value(name)? {
            AttributeValue::UnitRef(offset) => Self::at(self.units, self.unit, offset),
            AttributeValue::DebugInfoRef(offset) => {
                self.units.iter().enumerate().find_map(|(index, unit)| {
                    Self::at(self.units, index, offset.to_unit_offset(&unit.header)?)
                })
            }
            _ => None,
        }
    }

    /// The declaration that this entry completes, or else the entry itself.
    pub fn declaration(&self) -> Self {
        self.follow(dw::DW_AT_specification).unwrap_or_else(|| self.clone())
    }

    /// `None` for what is only declared, or private to its file.
    pub fn symbol(&self) -> Option<String> {
        let declared = self.declaration();
        let names = [dw::DW_AT_linkage_name, dw::DW_AT_MIPS_linkage_name, dw::DW_AT_name];
        let is_public = declared.is(dw::DW_AT_external) && !self.is(dw::DW_AT_declaration);
        names.into_iter().filter(|_| is_public).find_map(|name| declared.text(name))
    }

    pub fn is_fortran(&self) -> bool {
        let language = self.root().and_then(|it| it.value(dw::DW_AT_language));
        matches!(language, Some(AttributeValue::Language(it)) if it.static_string().is_some_and(|it| it.contains("Fortran")))
    }

    pub fn unit_has_types(&self) -> bool {
        self.root()
            .is_some_and(|it| it.children().iter().any(|it| it.tag() == dw::DW_TAG_base_type))
    }

    pub fn is_from_gcc(&self) -> bool {
        self.root()
            .and_then(|it| it.text(dw::DW_AT_producer))
            .is_some_and(|it| it.starts_with("GNU"))
    }

    pub fn position(&self) -> Option<FortranPosition> {
        let unit = &self.units[self.unit];
        let header = unit.line_program.as_ref()?.header();
        let file = header.file(self.size(dw::DW_AT_decl_file)?)?;
        let folder = file.directory(header).and_then(|it| self.string(it));
        let parts = [self.root()?.text(dw::DW_AT_comp_dir), folder, self.string(file.path_name())];
        let path: PathBuf = parts.into_iter().flatten().collect();
        let column = self.size(dw::DW_AT_decl_column).unwrap_or(1);
        Some(unit::position(&path, self.size(dw::DW_AT_decl_line)? as u32, column as u32))
    }

    /// The operations that give its location when its procedure starts.
    pub fn location(&self) -> Option<Vec<Operation<Bytes<'a>>>> {
        let unit = &self.units[self.unit];
        let expression = match self.value(dw::DW_AT_location)? {
            AttributeValue::Exprloc(expression) => expression,
            list => unit.attr_locations(list).ok()??.next().ok()??.data,
        };
        expression.operations(unit.encoding()).collect::<Result<_, _>>().ok()
    }

    /// Where a variable is in its object's data.
    pub fn address(&self) -> Option<u64> {
        let location = self.location()?;
        let start = match location.first()? {
            Operation::Address { address } => *address,
            Operation::AddressIndex { index } => self.units[self.unit].address(*index).ok()?,
            _ => return None,
        };
        match location[1..] {
            [] => Some(start),
            [Operation::PlusConstant { value }] => start.checked_add(value),
            _ => None,
        }
    }
}
