//! The structure of the source code: the direction of imports, how operations are read, and the list of folders in the docs.

mod imports;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rstest::rstest;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// The crates whose folders `docs/architecture.md` lists one by one.
const DOCUMENTED_SOURCES: [&str; 5] = ["src", "abi/src", "capi/src", "ir/src", "passes/src"];

/// Every file below `folder`, in a fixed order.
fn files_in(folder: &Path) -> BTreeSet<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { [path].into() }).collect()
}

#[rstest]
fn top_level_modules_form_no_import_cycle(
    #[values("src", "abi/src", "ir/src", "passes/src", "fuzz/src", "tests/signatures/src")] sources: &str,
) {
    let cycles = imports::cycles(&Path::new(CHECKOUT).join(sources));
    assert!(cycles.is_empty(), "in {sources}:\n{}", cycles.join("\n"));
}

/// These accessors take a position or a string, and are there only for front ends.
#[rstest]
fn operations_are_read_through_views_and_keys(
    #[values("passes/src", "src/llvm/emit")] sources: &str,
) {
    let by_position = [
        ".operands[0",
        ".operands[1",
        ".operands[2",
        ".group(",
        ".optional(",
        "::grouped(",
        "set_groups(",
    ];
    let by_string =
        ["get", "has", "set", "remove", "str", "int", "ty"].map(|it| format!("attrs.{it}(\""));
    for file in files_in(&Path::new(CHECKOUT).join(sources)) {
        let code: String = std::fs::read_to_string(&file).unwrap().split_whitespace().collect();
        let mut accessors =
            by_string.iter().map(String::as_str).chain(by_position).chain([".with(\""]);
        assert_eq!(accessors.find(|it| code.contains(it)), None, "in {}", file.display());
    }
}

#[test]
fn the_architecture_page_lists_every_source_folder_and_no_missing_one() {
    let checkout = Path::new(CHECKOUT);
    let page = std::fs::read_to_string(checkout.join("docs/architecture.md")).unwrap();
    let first_cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    let paths = first_cells.flat_map(|cell| cell.split('`')).filter(|text| text.contains('/'));
    let listed: BTreeSet<_> = paths.map(|path| checkout.join(path)).collect();

    let missing: Vec<_> = listed.iter().filter(|path| !path.exists()).collect();
    assert!(missing.is_empty(), "docs/architecture.md lists what does not exist: {missing:#?}");

    let mut unlisted = BTreeSet::new();
    for sources in DOCUMENTED_SOURCES.map(|sources| checkout.join(sources)) {
        for file in files_in(&sources) {
            let folders = file.ancestors().skip(1).take_while(|&folder| folder != sources);
            unlisted.extend(folders.filter(|&it| !listed.contains(it)).map(Path::to_owned));
        }
    }
    assert!(unlisted.is_empty(), "docs/architecture.md has no row for {unlisted:#?}");
}
