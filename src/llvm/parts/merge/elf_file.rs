//! Writes a relocatable, 64-bit, little-endian ELF object.

use object::pod::{bytes_of, bytes_of_slice};
use object::{I64, LittleEndian as Le, U16, U32, U64, elf};

pub(super) type Header = elf::FileHeader64<Le>;
type SectionHeader = elf::SectionHeader64<Le>;
type SymbolEntry = elf::Sym64<Le>;
type RelocationEntry = elf::Rela64<Le>;

/// Sections and symbols refer to each other by their positions in these lists.
#[derive(Default)]
pub(super) struct File<'d> {
    pub sections: Vec<Section<'d>>,
    pub symbols: Vec<Symbol<'d>>,
    pub groups: Vec<Group>,
}

#[derive(Default)]
pub(super) struct Section<'d> {
    pub name: &'d [u8],
    pub kind: u32,
    pub flags: u64,
    pub entry_size: u64,
    pub align: u64,
    /// Exceeds the length of `bytes` in an `SHT_NOBITS` section.
    pub size: u64,
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

pub(super) struct Relocation {
    pub offset: u64,
    pub kind: u32,
    pub symbol: usize,
    pub addend: i64,
}

pub(super) struct Symbol<'d> {
    pub name: &'d [u8],
    pub place: Place,
    pub value: u64,
    /// Gives the binding, type, visibility and size.
    pub entry: SymbolEntry,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Section(usize),
    /// Undefined, absolute or common.
    Special(u16),
}

pub(super) struct Group {
    pub flags: u32,
    pub signature: usize,
    pub members: Vec<usize>,
}

/// The index of each section and symbol in the file. A group must come before its members, so the order
/// is: groups, each section followed by its relocations, symbols, names.
struct Numbers {
    sections: Vec<u32>,
    symbol_table: u32,
    symbols: Vec<u32>,
}

struct Writer {
    bytes: Vec<u8>,
    headers: Vec<SectionHeader>,
    /// One string table, for both sections and symbols.
    names: Vec<u8>,
}

impl File<'_> {
    /// The machine and its flags are copied from `like`.
    pub fn write(&self, like: &Header) -> Vec<u8> {
        let is_local = |at: &usize| self.symbols[*at].entry.st_bind() == elf::STB_LOCAL;
        let (locals, globals): (Vec<_>, Vec<_>) = (0..self.symbols.len()).partition(is_local);
        let order = [&locals[..], &globals].concat();
        let numbers = self.numbers(&order);
        // A symbol has 16 bits for its section. Larger numbers go in a table of their own.
        let has_long_numbers = numbers.symbol_table > elf::SHN_LORESERVE.into();
        let names_table = numbers.symbol_table + 1 + u32::from(has_long_numbers);

        let mut writer =
            Writer { bytes: bytes_of(like).to_vec(), headers: Vec::new(), names: vec![0] };
        writer.headers.push(section_header(0, &Section::default(), 0, [0, 0]));
        self.groups.iter().for_each(|group| self.write_group(group, &numbers, &mut writer));
        for (section, &number) in self.sections.iter().zip(&numbers.sections) {
            writer.section(section, [0, 0]);
            write_relocations(section, number, &numbers, &mut writer);
        }
        let entries = order.iter().map(|&at| self.symbols[at].encode(&numbers, &mut writer));
        let entries: Vec<_> = std::iter::once(SymbolEntry::default()).chain(entries).collect();
        let first_global = 1 + locals.len() as u32;
        writer.section(&table(b".symtab", elf::SHT_SYMTAB, &entries), [names_table, first_global]);
        if has_long_numbers {
            let long = order.iter().map(|&at| self.symbols[at].section_number(&numbers).1);
            let long: Vec<_> = std::iter::once(0).chain(long).map(|it| U32::new(Le, it)).collect();
            let long = table(b".symtab_shndx", elf::SHT_SYMTAB_SHNDX, &long);
            writer.section(&long, [numbers.symbol_table, 0]);
        }
        writer.finish(*like)
    }

    fn numbers(&self, symbol_order: &[usize]) -> Numbers {
        let mut next = 1 + self.groups.len() as u32;
        let number = |section: &Section| {
            let own = next;
            next += 1 + u32::from(!section.relocations.is_empty());
            own
        };
        let sections = self.sections.iter().map(number).collect();
        let mut symbols = vec![0; self.symbols.len()];
        symbol_order.iter().zip(1..).for_each(|(&at, number)| symbols[at] = number);
        Numbers { sections, symbol_table: next, symbols }
    }

    fn write_group(&self, group: &Group, numbers: &Numbers, writer: &mut Writer) {
        let members = group.members.iter().flat_map(|&at| {
            let has_relocations = !self.sections[at].relocations.is_empty();
            numbers.sections[at]..=numbers.sections[at] + u32::from(has_relocations)
        });
        let words: Vec<_> =
            std::iter::once(group.flags).chain(members).map(|word| U32::new(Le, word)).collect();
        let links = [numbers.symbol_table, numbers.symbols[group.signature]];
        writer.section(&table(b".group", elf::SHT_GROUP, &words), links);
    }
}

fn write_relocations(section: &Section, number: u32, numbers: &Numbers, writer: &mut Writer) {
    if section.relocations.is_empty() {
        return;
    }
    let encode = |it: &Relocation| RelocationEntry {
        r_offset: U64::new(Le, it.offset),
        r_info: RelocationEntry::r_info(Le, false, numbers.symbols[it.symbol], it.kind),
        r_addend: I64::new(Le, it.addend),
    };
    let entries: Vec<_> = section.relocations.iter().map(encode).collect();
    let name = [b".rela", section.name].concat();
    let flags = u64::from(elf::SHF_INFO_LINK) | section.flags & u64::from(elf::SHF_GROUP);
    let table = Section { flags, ..table(&name, elf::SHT_RELA, &entries) };
    writer.section(&table, [numbers.symbol_table, number]);
}

fn table<'d, Entry: object::Pod>(name: &'d [u8], kind: u32, entries: &[Entry]) -> Section<'d> {
    let (bytes, entry_size) = (bytes_of_slice(entries).to_vec(), size_of::<Entry>() as u64);
    let (size, align) = (bytes.len() as u64, entry_size.min(8));
    Section { name, kind, entry_size, align, size, bytes, ..Section::default() }
}

impl Symbol<'_> {
    /// `st_shndx`, and the symbol's entry in `.symtab_shndx`.
    fn section_number(&self, numbers: &Numbers) -> (u16, u32) {
        match self.place {
            Place::Section(at) => split_number(numbers.sections[at], elf::SHN_XINDEX),
            Place::Special(number) => (number, 0),
        }
    }

    fn encode(&self, numbers: &Numbers, writer: &mut Writer) -> SymbolEntry {
        SymbolEntry {
            st_name: U32::new(Le, writer.name(self.name)),
            st_shndx: U16::new(Le, self.section_number(numbers).0),
            st_value: U64::new(Le, self.value),
            ..self.entry
        }
    }
}

/// Splits a section number into a 16-bit field and its overflow field. If the number does not fit, the
/// first holds `escape`; otherwise the second is 0.
fn split_number(number: u32, escape: u16) -> (u16, u32) {
    if number < elf::SHN_LORESERVE.into() { (number as u16, 0) } else { (escape, number) }
}

impl Writer {
    fn name(&mut self, name: &[u8]) -> u32 {
        if name.is_empty() {
            return 0;
        }
        let offset = self.names.len() as u32;
        self.names.extend(name.iter().chain(&[0]));
        offset
    }

    /// `links` are the fields `sh_link` and `sh_info`.
    fn section(&mut self, section: &Section, links: [u32; 2]) {
        let name = self.name(section.name);
        let offset = self.append(&section.bytes, section.align);
        self.headers.push(section_header(name, section, offset, links));
    }

    fn append(&mut self, bytes: &[u8], align: u64) -> u64 {
        let offset = (self.bytes.len() as u64).next_multiple_of(align);
        self.bytes.resize(offset as usize, 0);
        self.bytes.extend_from_slice(bytes);
        offset
    }

    fn finish(mut self, mut header: Header) -> Vec<u8> {
        let name = self.name(b".strtab");
        let names = Section { entry_size: 0, ..table(b"", elf::SHT_STRTAB, &self.names) };
        let offset = self.append(&names.bytes, 1);
        self.headers.push(section_header(name, &names, offset, [0, 0]));

        let mut headers = std::mem::take(&mut self.headers);
        // The null section holds what does not fit in the file header.
        let (count, long_count) = split_number(headers.len() as u32, 0);
        let (names, long_names) = split_number(headers.len() as u32 - 1, elf::SHN_XINDEX);
        headers[0].sh_size.set(Le, long_count.into());
        headers[0].sh_link.set(Le, long_names);
        header.e_shoff.set(Le, self.append(bytes_of_slice(&headers), 8));
        header.e_shnum.set(Le, count);
        header.e_shstrndx.set(Le, names);
        self.bytes[..size_of::<Header>()].copy_from_slice(bytes_of(&header));
        self.bytes
    }
}

fn section_header(name: u32, section: &Section, offset: u64, links: [u32; 2]) -> SectionHeader {
    SectionHeader {
        sh_name: U32::new(Le, name),
        sh_type: U32::new(Le, section.kind),
        sh_flags: U64::new(Le, section.flags),
        sh_addr: U64::new(Le, 0),
        sh_offset: U64::new(Le, offset),
        sh_size: U64::new(Le, section.size),
        sh_link: U32::new(Le, links[0]),
        sh_info: U32::new(Le, links[1]),
        sh_addralign: U64::new(Le, section.align),
        sh_entsize: U64::new(Le, section.entry_size),
    }
}
