//! `--help`, and shell completions.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

#[test]
fn every_help_has_examples() {
    let sandbox = Sandbox::with(&[]);
    assert_contains(&sandbox.sh("$FC --help").succeeds(), "Examples:\n  firabi-fc ");
    let overview = sandbox.sh("$FIRABI --help").succeeds();
    assert_contains(&overview, "Examples:\n  firabi ");

    let listed = overview.split("Commands:\n").nth(1).unwrap().lines();
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"compile"), "{overview}");
    for name in names.into_iter().filter(|&name| name != "help") {
        let help = sandbox.sh(&format!("$FIRABI {name} --help")).succeeds();
        let examples = help.split_once("Examples:\n").map_or("", |parts| parts.1);
        assert_contains(examples, &format!("firabi {name}"));
    }
}

/// Each script completes `$LINE` as a press of the tab key would, and prints the choices.
const BASH: &str = r#"source completions
    COMP_WORDS=($LINE) COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    registered=$(complete -p "$COMP_WORDS") registered=${registered#*-F }
    "${registered%% *}" "$COMP_WORDS" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[@]}""#;
const FISH: &str = "source completions; complete --do-complete $LINE";
const ZSH: &str = r#"cp completions _${LINE%% *}; zmodload zsh/zpty; zpty shell zsh -f -i
    zpty -w shell 'zstyle ":completion:*" insert-tab false'
    zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; echo is${:-}ready'
    zpty -r shell seen '*isready*'
    zpty -w shell "$LINE"$'\t\C-aecho be${:-}gin \C-e en${:-}d'
    zpty -r shell seen '*begin*end*'
    echo "${seen##*begin}""#;

#[rstest]
#[case::bash("bash", BASH)]
#[ignore = "needs fish"]
#[case::fish("fish", FISH)]
#[ignore = "needs zsh"]
#[case::zsh("zsh", ZSH)]
fn shells_complete(
    #[case] shell: &str,
    #[case] script: &str,
    #[values(
        ("firabi tar", "targets"),
        ("firabi compile --message-format j", "json"),
        ("firabi-fc -fstack-arr", "-fstack-arrays")
    )]
    (line, completed): (&str, &str),
) {
    let sandbox = Sandbox::with(&[("script", script)]);
    let command = line.split(' ').next().unwrap();
    let choices = sandbox.sh(&format!(
        "$FIRABI completions {shell} {command} > completions && \
         HOME=$PWD LINE='{line}' timeout 60 {shell} script"
    ));
    assert_contains(&choices.succeeds(), completed);
}
