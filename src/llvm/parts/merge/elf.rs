//! Joins relocatable ELF objects as `ld -r` would, without the cost of starting a linker.
//!
//! Sections of one name are laid end to end, and symbols and relocations move with them. No byte of
//! a section changes, since every relocation carries its own addend. A hidden symbol that one part
//! lacks is the local symbol of that name in another.

use object::elf;
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{LittleEndian as Le, SectionIndex};
use rustc_hash::FxHashMap;

use super::elf_file::{File, Group, Header, Place, Relocation, Section, Symbol};

type Sections<'d> = object::read::elf::SectionTable<'d, Header>;
type Symbols<'d> = object::read::elf::SymbolTable<'d, Header>;

/// Where an input's section has gone: the joined section, and the offset in it.
type Placement = Option<(usize, u64)>;

#[derive(Default)]
struct Joined<'d> {
    file: File<'d>,
    /// The sections that are in no group, by name.
    shared_sections: FxHashMap<&'d [u8], usize>,
    globals: FxHashMap<&'d [u8], usize>,
    locals: FxHashMap<&'d [u8], usize>,
    section_symbols: FxHashMap<usize, usize>,
}

struct Input<'d> {
    data: &'d [u8],
    sections: Sections<'d>,
    symbols: Symbols<'d>,
    placements: Vec<Placement>,
    /// For each symbol, the joined one and what to add to an addend.
    targets: Vec<Option<(usize, u64)>>,
}

pub(super) fn join(parts: &[Vec<u8>]) -> Option<Vec<u8>> {
    let mut joined = Joined::default();
    let mut inputs = Vec::new();
    for data in parts.iter().map(Vec::as_slice) {
        let sections = Header::parse(data).ok()?.sections(Le, data).ok()?;
        let symbols = sections.symbols(Le, data, elf::SHT_SYMTAB).ok()?;
        let placements = joined.add_sections(data, &sections)?;
        let mut input = Input { data, sections, symbols, placements, targets: Vec::new() };
        joined.add_definitions(&mut input)?;
        inputs.push(input);
    }
    for input in &mut inputs {
        joined.resolve(input)?;
        joined.add_relocations_and_groups(input)?;
    }
    joined.file.write(Header::parse(parts.first()?.as_slice()).ok()?)
}

impl<'d> Joined<'d> {
    fn add_sections(&mut self, data: &'d [u8], table: &Sections<'d>) -> Option<Vec<Placement>> {
        let place = |header: &elf::SectionHeader64<Le>| match header.sh_type(Le) {
            elf::SHT_NULL | elf::SHT_SYMTAB | elf::SHT_STRTAB | elf::SHT_RELA | elf::SHT_GROUP => {
                Some(None)
            }
            elf::SHT_PROGBITS | elf::SHT_NOBITS | elf::SHT_NOTE | elf::SHT_X86_64_UNWIND
                if header.sh_link(Le) == 0 =>
            {
                let name = table.section_name(Le, header).ok()?;
                self.append(name, header, header.data(Le, data).ok()?).map(Some)
            }
            _ => None,
        };
        table.iter().map(place).collect()
    }

    fn append(
        &mut self,
        name: &'d [u8],
        header: &elf::SectionHeader64<Le>,
        bytes: &[u8],
    ) -> Option<(usize, u64)> {
        let (kind, flags, entry_size) =
            (header.sh_type(Le), header.sh_flags(Le), header.sh_entsize(Le));
        let new = self.file.sections.len();
        let at = match flags & u64::from(elf::SHF_GROUP) {
            0 => *self.shared_sections.entry(name).or_insert(new),
            _ => new,
        };
        if at == new {
            self.file.sections.push(Section {
                name,
                kind,
                flags,
                entry_size,
                ..Section::default()
            });
        }
        let section = &mut self.file.sections[at];
        if name == b".note.GNU-stack" {
            // One part's `llvm.init.trampoline` makes the stack executable for all.
            section.flags |= flags;
        } else if (section.kind, section.flags, section.entry_size) != (kind, flags, entry_size) {
            return None;
        }
        // A note speaks of the whole object.
        if kind == elf::SHT_NOTE && at != new {
            return (section.bytes == bytes).then_some((at, 0));
        }
        let align = header.sh_addralign(Le).max(1);
        let offset = section.size.next_multiple_of(align);
        // Zeros between two parts' call frames would end the list.
        if name == b".eh_frame" && offset != section.size {
            return None;
        }
        section.align = section.align.max(align);
        section.size = offset + header.sh_size(Le);
        if kind != elf::SHT_NOBITS {
            section.bytes.resize(offset as usize, 0);
            section.bytes.extend_from_slice(bytes);
        }
        Some((at, offset))
    }

    fn add_definitions(&mut self, input: &mut Input<'d>) -> Option<()> {
        for symbol in input.symbols.iter() {
            let (place, offset) = match symbol.st_shndx(Le) {
                elf::SHN_UNDEF => {
                    input.targets.push(None);
                    continue;
                }
                special @ (elf::SHN_ABS | elf::SHN_COMMON) => (Place::Special(special), 0),
                index => {
                    let (section, offset) = (*input.placements.get(usize::from(index))?)?;
                    (Place::Section(section), offset)
                }
            };
            let (name, new) =
                (input.symbols.symbol_name(Le, symbol).ok()?, self.file.symbols.len());
            let (at, shift) = match (symbol.st_type(), place) {
                (elf::STT_SECTION, Place::Section(section)) => {
                    (*self.section_symbols.entry(section).or_insert(new), offset)
                }
                (elf::STT_FILE, _) if new > 0 => (0, 0),
                _ if symbol.is_local() => {
                    self.locals.insert(name, new);
                    (new, 0)
                }
                _ => self.globals.insert(name, new).is_none().then_some((new, 0))?,
            };
            if at == new {
                let value = symbol.st_value(Le) + offset - shift;
                self.file.symbols.push(Symbol { name, place, value, entry: *symbol });
            }
            input.targets.push(Some((at, shift)));
        }
        Some(())
    }

    /// Finds what the symbols that a part leaves undefined stand for.
    fn resolve(&mut self, input: &mut Input<'d>) -> Option<()> {
        let all = input.symbols.iter().zip(&mut input.targets).skip(1);
        for (symbol, target) in all.filter(|(_, target)| target.is_none()) {
            let name = input.symbols.symbol_name(Le, symbol).ok()?;
            let at = match symbol.st_visibility() {
                elf::STV_HIDDEN => *self.locals.get(name)?,
                _ => *self.globals.entry(name).or_insert_with(|| {
                    let place = Place::Special(elf::SHN_UNDEF);
                    self.file.symbols.push(Symbol { name, place, value: 0, entry: *symbol });
                    self.file.symbols.len() - 1
                }),
            };
            *target = Some((at, 0));
        }
        Some(())
    }

    fn add_relocations_and_groups(&mut self, input: &Input<'d>) -> Option<()> {
        let placement = |index: u32| *input.placements.get(index as usize)?;
        let target = |index: u32| *input.targets.get(index as usize)?;
        for header in input.sections.iter() {
            if let Some((entries, _)) = header.rela(Le, input.data).ok()? {
                let (section, start) = placement(header.sh_info(Le))?;
                for entry in entries {
                    let (symbol, shift) = target(entry.r_sym(Le, false))?;
                    self.file.sections[section].relocations.push(Relocation {
                        offset: start + entry.r_offset.get(Le),
                        kind: entry.r_type(Le, false),
                        symbol,
                        addend: entry.r_addend.get(Le) + shift as i64,
                    });
                }
            } else if let Some((flags, members)) = header.group(Le, input.data).ok()? {
                let is_relocations = |index: &u32| {
                    let member = input.sections.section(SectionIndex(*index as usize));
                    member.is_ok_and(|member| member.sh_type(Le) == elf::SHT_RELA)
                };
                let members = members.iter().map(|it| it.get(Le)).filter(|it| !is_relocations(it));
                let members = members.map(|it| Some(placement(it)?.0)).collect::<Option<_>>()?;
                let signature = target(header.sh_info(Le))?.0;
                self.file.groups.push(Group { flags, signature, members });
            }
        }
        Some(())
    }
}
