//! What the front end's table of symbols knows and its FIR leaves out: the dummy arguments of an
//! interface block, the names of dummy procedures, and the interfaces that nothing calls.

use std::collections::HashMap;

use firabi_passes::names;

use super::procedure::Dummy;

#[derive(Default)]
pub(crate) struct Symbols {
    /// By the procedure's name in FIR.
    dummies: HashMap<String, Vec<Dummy>>,
    /// The interface blocks that the source's own modules make public.
    pub interfaces: Vec<Interface>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Interface {
    pub module: String,
    pub name: String,
}

struct Scope<'a> {
    indent: usize,
    module: Option<&'a str>,
    /// The FIR name of each procedure that it lists.
    procedures: HashMap<&'a str, String>,
    /// The FIR name of the procedure that it belongs to.
    owner: Option<String>,
}

impl Symbols {
    /// Reads the output of `-fdebug-dump-symbols`, whose indentation shows the scopes.
    pub fn read(dump: &str) -> Self {
        let mut symbols = Self::default();
        let (mut scopes, mut own_modules) = (Vec::<Scope>::new(), Vec::new());
        for line in dump.lines() {
            let Some((head, details)) = line.trim_start().split_once(": ") else { continue };
            let indent = line.len() - line.trim_start().len();
            scopes.truncate(scopes.iter().take_while(|scope| scope.indent < indent).count());
            if let Some(kind) = head.strip_suffix(" scope") {
                let name = details.split(' ').next().unwrap_or_default();
                let owner = scopes.last().and_then(|outer| outer.procedures.get(name)).cloned();
                let module = (kind == "Module").then_some(name);
                scopes.push(Scope { indent, module, procedures: HashMap::new(), owner });
                continue;
            }
            let is_global = scopes.len() == 1;
            let Some(scope) = scopes.last_mut() else { continue };
            let (name, attributes) = head.split_at(head.find([',', ' ']).unwrap_or(head.len()));
            let has = |attribute| attributes.contains(attribute);
            let words: Vec<_> = details.split(' ').collect();
            match words[..] {
                ["Module", ..] if !has("ModFile") => own_modules.push(name),
                ["Subprogram", ..] if !has("ABSTRACT") && !words.contains(&"dummy") => {
                    let label = words.iter().find_map(|word| word.strip_prefix("bindName:"));
                    let unique = match (label, scope.module) {
                        (Some(label), _) => label.to_owned(),
                        _ if is_global || has("EXTERNAL") => names::procedure(None, name),
                        (_, Some(_)) => names::procedure(scope.module, name),
                        _ => continue,
                    };
                    if let Some(module) = scope.module.filter(|it| own_modules.contains(it))
                        && words.contains(&"isInterface")
                        && has("PUBLIC")
                        && !has("ELEMENTAL")
                    {
                        symbols
                            .interfaces
                            .push(Interface { module: module.into(), name: name.into() });
                    }
                    symbols.dummies.entry(unique.clone()).or_insert_with(|| dummies(details));
                    scope.procedures.insert(name, unique);
                }
                ["ObjectEntity", "dummy", ..] => {
                    let list = scope.owner.as_ref().and_then(|it| symbols.dummies.get_mut(it));
                    if let Some(dummy) = list.into_iter().flatten().find(|it| it.name == name) {
                        dummy.is_value = has("VALUE");
                        dummy.is_read_only = has("INTENT(IN)");
                        dummy.is_c_funptr = details.contains("c_funptr)");
                    }
                }
                _ => {}
            }
        }
        symbols
    }

    pub fn dummies(&self, unique_name: &str) -> &[Dummy] {
        self.dummies.get(unique_name).map_or(&[], Vec::as_slice)
    }
}

/// From the list at the end of `... result:REAL(4) f (CHARACTER(*,1) s,*,REAL(4) x)`.
fn dummies(details: &str) -> Vec<Dummy> {
    let (mut depth, mut listed, mut outermost) = (0, Vec::new(), String::new());
    for character in details.chars().rev() {
        depth += i32::from(character == ')') - i32::from(character == '(');
        match (depth, character) {
            (0, '(') => break,
            (1, ')' | '(') => {}
            (1, _) => outermost.insert(0, character),
            _ => {}
        }
    }
    for declaration in outermost.split(',').filter(|it| !["", "*"].contains(it)) {
        let name = declaration.rsplit(' ').next().unwrap_or_default();
        listed.push(Dummy { name: name.to_owned(), ..Dummy::default() });
    }
    listed
}
