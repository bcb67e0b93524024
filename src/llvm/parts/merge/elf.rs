//! Merges relocatable ELF objects as `ld -r` would, without the cost of starting a linker.
//!
//! Sections with the same name are concatenated, and symbols and relocations move with them. No byte
//! of a section changes, since every relocation carries its own addend. That holds for DWARF too:
//! each part has its own compile unit, and offsets into other debug sections are relocations. A hidden
//! symbol that one part leaves undefined is the local symbol of that name in another part.
//!
//! The priority of a constructor or destructor is part of its section's name, as in
//! `.init_array.101`. Such sections therefore stay separate, and the linker sorts them.

use std::fmt::Display;

use object::elf;
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{LittleEndian as Le, SectionIndex};
use rustc_hash::FxHashMap;

use super::elf_file::{File, Group, Header, Place, Relocation, Section, Symbol};
use super::{Merged, Stop, invalid, unsupported};

type Sections<'d> = object::read::elf::SectionTable<'d, Header>;
type Symbols<'d> = object::read::elf::SymbolTable<'d, Header>;

/// Where an input section has gone: the output section, and the offset in it. `None` for the tables
/// that are rebuilt.
type Placement = Option<(usize, u64)>;

#[derive(Default)]
struct Output<'d> {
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
    /// For each symbol, the output symbol and what to add to a relocation's addend.
    targets: Vec<Option<(usize, u64)>>,
}

pub(super) fn merge(parts: &[Vec<u8>]) -> Merged<Vec<u8>> {
    let mut output = Output::default();
    let mut inputs = Vec::new();
    for data in parts.iter().map(Vec::as_slice) {
        let sections =
            Header::parse(data).and_then(|it| it.sections(Le, data)).map_err(malformed)?;
        let symbols = sections.symbols(Le, data, elf::SHT_SYMTAB).map_err(malformed)?;
        let placements = output.add_sections(data, &sections)?;
        let mut input = Input { data, sections, symbols, placements, targets: Vec::new() };
        output.add_definitions(&mut input)?;
        inputs.push(input);
    }
    for input in &mut inputs {
        output.resolve(input)?;
        output.add_relocations_and_groups(input)?;
    }
    Ok(output.file.write(Header::parse(parts[0].as_slice()).map_err(malformed)?))
}

fn malformed(what: impl Display) -> Stop {
    invalid(format_args!("an object cannot be read: {what}"))
}

fn refuse<T>(kind: &str, name: &[u8], problem: &str) -> Merged<T> {
    Err(unsupported(format_args!("the {kind} `{}` {problem}", String::from_utf8_lossy(name))))
}

impl Input<'_> {
    fn placement(&self, section: usize) -> Merged<(usize, u64)> {
        let placement = self.placements.get(section).copied().flatten();
        placement.ok_or_else(|| malformed(format_args!("section {section} has no contents")))
    }

    fn target(&self, symbol: u32) -> Merged<(usize, u64)> {
        let target = self.targets.get(symbol as usize).copied().flatten();
        target.ok_or_else(|| malformed(format_args!("it has no symbol {symbol}")))
    }
}

impl<'d> Output<'d> {
    fn add_sections(&mut self, data: &'d [u8], table: &Sections<'d>) -> Merged<Vec<Placement>> {
        let place = |header: &elf::SectionHeader64<Le>| {
            let name = table.section_name(Le, header).map_err(malformed)?;
            match header.sh_type(Le) {
                elf::SHT_NULL
                | elf::SHT_SYMTAB
                | elf::SHT_SYMTAB_SHNDX
                | elf::SHT_STRTAB
                | elf::SHT_RELA
                | elf::SHT_GROUP => Ok(None),
                _ if header.sh_link(Le) != 0 => refuse("section", name, "is linked to another"),
                elf::SHT_PROGBITS
                | elf::SHT_NOBITS
                | elf::SHT_NOTE
                | elf::SHT_X86_64_UNWIND
                | elf::SHT_PREINIT_ARRAY
                | elf::SHT_INIT_ARRAY
                | elf::SHT_FINI_ARRAY => {
                    self.append(name, header, header.data(Le, data).map_err(malformed)?).map(Some)
                }
                other => refuse("section", name, &format!("has the unknown type {other:#x}")),
            }
        };
        table.iter().map(place).collect()
    }

    fn append(
        &mut self,
        name: &'d [u8],
        header: &elf::SectionHeader64<Le>,
        bytes: &[u8],
    ) -> Merged<(usize, u64)> {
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
            return refuse("section", name, "differs in type or flags between parts");
        }
        // A note describes the whole object, so one copy is kept.
        if kind == elf::SHT_NOTE && at != new {
            let is_same = section.bytes == bytes;
            return if is_same {
                Ok((at, 0))
            } else {
                refuse("note", name, "differs between parts")
            };
        }
        let align = header.sh_addralign(Le).max(1);
        let offset = section.size.next_multiple_of(align);
        // Zeros would end a list of call frames early, or be called as a constructor.
        let is_list = name == b".eh_frame"
            || matches!(kind, elf::SHT_PREINIT_ARRAY | elf::SHT_INIT_ARRAY | elf::SHT_FINI_ARRAY);
        if is_list && offset != section.size {
            return refuse("section", name, "would need padding between parts");
        }
        section.align = section.align.max(align);
        section.size = offset + header.sh_size(Le);
        if kind != elf::SHT_NOBITS {
            section.bytes.resize(offset as usize, 0);
            section.bytes.extend_from_slice(bytes);
        }
        Ok((at, offset))
    }

    fn add_definitions(&mut self, input: &mut Input<'d>) -> Merged<()> {
        for (index, symbol) in input.symbols.enumerate() {
            let section = input.symbols.symbol_section(Le, symbol, index).map_err(malformed)?;
            let (place, offset) = match (section, symbol.st_shndx(Le)) {
                (Some(SectionIndex(section)), _) => {
                    let (section, offset) = input.placement(section)?;
                    (Place::Section(section), offset)
                }
                (None, elf::SHN_UNDEF) => {
                    input.targets.push(None);
                    continue;
                }
                (None, special) => (Place::Special(special), 0),
            };
            let name = input.symbols.symbol_name(Le, symbol).map_err(malformed)?;
            let new = self.file.symbols.len();
            let (at, shift) = match (symbol.st_type(), place) {
                (elf::STT_SECTION, Place::Section(section)) => {
                    (*self.section_symbols.entry(section).or_insert(new), offset)
                }
                (elf::STT_FILE, _) if new > 0 => (0, 0),
                _ if symbol.is_local() => {
                    self.locals.insert(name, new);
                    (new, 0)
                }
                _ if self.globals.insert(name, new).is_none() => (new, 0),
                // The code generator defines some itself, such as the thunks of retpolines.
                _ => return refuse("symbol", name, "is defined in two parts"),
            };
            if at == new {
                let value = symbol.st_value(Le) + offset - shift;
                self.file.symbols.push(Symbol { name, place, value, entry: *symbol });
            }
            input.targets.push(Some((at, shift)));
        }
        Ok(())
    }

    /// Finds the output symbol for each symbol that a part leaves undefined.
    fn resolve(&mut self, input: &mut Input<'d>) -> Merged<()> {
        let all = input.symbols.iter().zip(&mut input.targets).skip(1);
        for (symbol, target) in all.filter(|(_, target)| target.is_none()) {
            let name = input.symbols.symbol_name(Le, symbol).map_err(malformed)?;
            let at = match (symbol.st_visibility(), self.locals.get(name)) {
                (elf::STV_HIDDEN, Some(&local)) => local,
                (elf::STV_HIDDEN, None) => {
                    let name = String::from_utf8_lossy(name);
                    return Err(invalid(format_args!(
                        "the local symbol `{name}` is defined in none"
                    )));
                }
                _ => *self.globals.entry(name).or_insert_with(|| {
                    let place = Place::Special(elf::SHN_UNDEF);
                    self.file.symbols.push(Symbol { name, place, value: 0, entry: *symbol });
                    self.file.symbols.len() - 1
                }),
            };
            *target = Some((at, 0));
        }
        Ok(())
    }

    fn add_relocations_and_groups(&mut self, input: &Input<'d>) -> Merged<()> {
        for header in input.sections.iter() {
            if let Some((entries, _)) = header.rela(Le, input.data).map_err(malformed)? {
                let (section, start) = input.placement(header.sh_info(Le) as usize)?;
                for entry in entries {
                    let (symbol, shift) = input.target(entry.r_sym(Le, false))?;
                    self.file.sections[section].relocations.push(Relocation {
                        offset: start + entry.r_offset.get(Le),
                        kind: entry.r_type(Le, false),
                        symbol,
                        addend: entry.r_addend.get(Le) + shift as i64,
                    });
                }
            } else if let Some((flags, members)) =
                header.group(Le, input.data).map_err(malformed)?
            {
                let is_relocations = |index: &usize| {
                    let member = input.sections.section(SectionIndex(*index));
                    member.is_ok_and(|member| member.sh_type(Le) == elf::SHT_RELA)
                };
                let members = members.iter().map(|it| it.get(Le) as usize);
                let members = members.filter(|it| !is_relocations(it));
                let members =
                    members.map(|it| Ok(input.placement(it)?.0)).collect::<Merged<_>>()?;
                let signature = input.target(header.sh_info(Le))?.0;
                self.file.groups.push(Group { flags, signature, members });
            }
        }
        Ok(())
    }
}

/// No FIR gives a constructor yet, so these tests take their parts from clang.
#[cfg(test)]
mod tests {
    use std::process::Command;

    use rstest::rstest;
    use tempfile::TempDir;

    use super::*;

    fn shell(folder: &TempDir, line: &str) -> String {
        let output = Command::new("sh").args(["-c", line]).current_dir(folder).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Compiles each source, and leaves the result of merging them in `merged.o`.
    fn merge_sources(language: &str, sources: &[&str]) -> Merged<TempDir> {
        let folder = TempDir::new().unwrap();
        let compile = |source| {
            std::fs::write(folder.path().join("part"), source).unwrap();
            shell(&folder, &format!("clang-22 -c -fno-addrsig -x {language} part -o part.o"));
            std::fs::read(folder.path().join("part.o")).unwrap()
        };
        let merged = merge(&sources.iter().map(compile).collect::<Vec<_>>())?;
        std::fs::write(folder.path().join("merged.o"), merged).unwrap();
        Ok(folder)
    }

    #[rstest]
    fn constructors_and_destructors_run_by_priority(#[values("bfd", "lld")] linker: &str) {
        let part = |name: &str, priority: u32| {
            let hooks = [
                ("constructor".to_owned(), format!("init_{name}")),
                (format!("constructor({priority})"), format!("init_{priority}")),
                ("destructor".to_owned(), format!("fini_{name}")),
                (format!("destructor({priority})"), format!("fini_{priority}")),
            ];
            let define = |(attribute, name)| {
                format!(
                    "__attribute__(({attribute})) static void {name}(void) {{ puts(__func__); }}"
                )
            };
            format!("int puts(const char *); {}", hooks.map(define).concat())
        };
        let main = "int puts(const char *); int main(void) { puts(__func__); }";
        let folder = merge_sources("c", &[&part("a", 300), &part("b", 200), main]).unwrap();
        let printed = shell(&folder, &format!("clang-22 -fuse-ld={linker} merged.o && ./a.out"));
        assert_eq!(
            printed.replace('\n', " "),
            "init_200 init_300 init_a init_b main fini_b fini_a fini_300 fini_200 "
        );
    }

    /// Each string literal and type description has a COMDAT group, and so two sections or three.
    #[test]
    fn more_sections_than_16_bits_can_number() {
        let part = |numbers: std::ops::Range<u32>| -> String {
            let group = |n| {
                format!(
                    ".section .rodata.x{n},\"aG\",@progbits,x{n},comdat\n.weak x{n}\nx{n}: .long {n}\n"
                )
            };
            numbers.map(group).collect()
        };
        let folder =
            merge_sources("assembler", &[&part(0..33_000), &part(33_000..33_100)]).unwrap();
        let main = "int printf(const char *, ...); extern const int x7, x32999, x33099;
            int main(void) { printf(\"%d %d %d\", x7, x32999, x33099); }";
        std::fs::write(folder.path().join("main.c"), main).unwrap();
        let printed = shell(&folder, "clang-22 -fuse-ld=lld main.c merged.o && ./a.out");
        assert_eq!(printed, "7 32999 33099");
    }

    #[rstest]
    #[case(".globl x\nx:", "the symbol `x` is defined in two parts")]
    #[case(".section odd,\"a\",@0x60000001", "the section `odd` has the unknown type 0x60000001")]
    #[case(
        ".section .init_array\n.p2align 4\nx: .quad x",
        "the section `.init_array` would need padding between parts"
    )]
    fn a_refusal_names_its_cause(#[case] source: &str, #[case] reason: &str) {
        assert_eq!(
            merge_sources("assembler", &[source; 2]).unwrap_err().summary(),
            (true, reason.into())
        );
    }

    #[test]
    fn invalid_parts_are_an_error() {
        let stop = merge_sources("assembler", &[".hidden x\n.quad x"]).unwrap_err();
        assert_eq!(stop.summary(), (false, "the local symbol `x` is defined in none".into()));
        let (falls_back, cause) = merge(&[b"\x7fELF".to_vec()]).unwrap_err().summary();
        assert!(!falls_back && cause.starts_with("an object cannot be read"), "{cause}");
    }
}
