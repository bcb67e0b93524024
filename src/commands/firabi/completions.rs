//! `firabi completions`: prints a shell completion script for `firabi` or `firabi-fc`.

use clap::CommandFactory;

use crate::commands::Destination;
use crate::commands::fc;
use crate::process::Failure;

pub(super) const EXAMPLES: &str = "\
Examples:
  source <(firabi completions bash)
  firabi completions zsh > ~/.zfunc/_firabi
  firabi completions fish firabi-fc > ~/.config/fish/completions/firabi-fc.fish";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The shell that will read the script
    shell: Shell,

    /// The command to complete
    #[arg(default_value = "firabi")]
    command: Completed,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shell {
    Bash,
    Fish,
    Zsh,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Completed {
    Firabi,
    FirabiFc,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    Destination::StandardOutput.write(&match arguments.command {
        Completed::Firabi => for_firabi(arguments.shell),
        Completed::FirabiFc => for_driver(arguments.shell).into_bytes(),
    })
}

fn for_firabi(shell: Shell) -> Vec<u8> {
    let generator = match shell {
        Shell::Bash => clap_complete::Shell::Bash,
        Shell::Fish => clap_complete::Shell::Fish,
        Shell::Zsh => clap_complete::Shell::Zsh,
    };
    let mut script = Vec::new();
    clap_complete::generate(generator, &mut super::Command::command(), "firabi", &mut script);
    script
}

/// The script for `firabi-fc`, whose flags clap cannot describe. A word that starts with a dash is
/// completed as a flag, and any other as a file.
fn for_driver(shell: Shell) -> String {
    let (open, whole): (Vec<_>, Vec<_>) = fc::accepted_flags().partition(|flag| flag.1);
    let [open, whole] =
        [open, whole].map(|flags| flags.iter().map(|flag| flag.0).collect::<Vec<_>>().join(" "));
    match shell {
        Shell::Bash => format!(
            r#"_firabi_fc() {{
    [[ $2 == -* ]] || return 0
    mapfile -t COMPREPLY < <(compgen -W '{whole} {open}' -- "$2")
    if [[ ' {open} ' == *" ${{COMPREPLY[0]-}} "* ]]; then compopt -o nospace; fi
}}
complete -o default -F _firabi_fc firabi-fc
"#
        ),
        Shell::Fish => format!(
            "complete -c firabi-fc -n 'string match -q -- \"-*\" (commandline -ct)' \
             -a '{whole} {open}'\n"
        ),
        Shell::Zsh => format!(
            "#compdef firabi-fc
if [[ $PREFIX == -* ]]; then
    local whole='{whole}' open='{open}'
    compadd -- ${{=whole}}
    compadd -S '' -- ${{=open}}
else
    _files
fi
"
        ),
    }
}
