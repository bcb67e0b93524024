//! The reason given for each call, and how the commands print it.

use firabi_passes::Inlining;
use serde_json::{Value, json};

use super::{inline, read};
use crate::tools::{firabi, firabi_fc, output};

#[test]
fn each_refusal_has_its_reason() {
    let fir = include_str!("../../../llvm-fixtures/inline/refusals.fir");
    let remarks = inline(&mut read(fir), Inlining::All, Default::default());
    let found: Vec<_> = remarks.iter().map(|remark| (remark.is_inlined, &*remark.reason)).collect();
    let expected = fir.lines().filter_map(|line| line.trim().strip_prefix("// REMARK: "));
    assert_eq!(found, expected.map(|reason| (false, reason)).collect::<Vec<_>>());
}

fn messages(mut command: std::process::Command, file: &str, text: &str, flags: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), text).unwrap();
    let result = output(command.current_dir(&folder).args(flags.split(' ')).arg(file));
    assert!(result.status.success());
    String::from_utf8(result.stderr).unwrap()
}

const FIR: &str = "func.func @f() { return }
func.func @g(%target: () -> ()) {
  fir.call @f() : () -> ()
  fir.call %target() : () -> ()
  return
}";

#[test]
fn text_points_into_the_fir() {
    assert_eq!(
        messages(firabi(), "a.fir", FIR, "compile -O1 --remarks"),
        "a.fir:3:3: remark: inlined `f` into `g`: its cost of 0 is within the threshold of 20\n\
         a.fir:4:3: remark: did not inline a call into `g`: \
         its target is not a known function of this module\n"
    );
}

#[test]
fn json_has_one_object_for_each_call() {
    let text = messages(firabi(), "a.fir", FIR, "compile --remarks --message-format json");
    let objects: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
    let expected = json!({
        "kind": "remark", "file": "a.fir", "line": 3, "column": 3,
        "caller": "g", "callee": "f", "inlined": false, "reason": "inlining is off",
        "message": "did not inline `f` into `g`: inlining is off",
    });
    assert_eq!(objects[0], expected);
    assert_eq!((objects.len(), &objects[1]["callee"]), (2, &Value::Null));
}

#[test]
fn directives_are_honoured_and_text_points_into_the_fortran() {
    let source = "subroutine talk()
  print *, 1, 2, 3
end
subroutine caller()
  call talk()
  !dir$ inline
  call talk()
  !dir$ forceinline
  call talk()
  !dir$ noinline
  call talk()
end
";
    let text = messages(firabi_fc(), "a.f90", source, "-c -O2 -Xfirabi --remarks");
    let expected = [
        ("a.f90:5:3: remark: did not inline `_QPtalk`", "over the threshold of 20"),
        ("a.f90:7:3: remark: inlined `_QPtalk`", "within the threshold of 1000"),
        ("a.f90:9:3: remark: inlined `_QPtalk`", "`forceinline`"),
        ("a.f90:11:3: remark: did not inline `_QPtalk`", "`noinline`"),
    ];
    assert_eq!(text.lines().count(), expected.len(), "{text}");
    for (line, (start, end)) in text.lines().zip(expected) {
        assert!(line.contains(start) && line.ends_with(end), "{line}");
    }
}
