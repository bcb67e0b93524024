//! `-ffile-prefix-map`.

/// Replaces the start of a source's path where that is written into the output.
#[derive(Clone, Debug, Default)]
pub struct PathMap(Vec<(Vec<u8>, Vec<u8>)>);

impl PathMap {
    pub fn add(&mut self, old: &[u8], new: &[u8]) {
        self.0.push((old.to_vec(), new.to_vec()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As in gcc, the last prefix that matches counts, and it need not end with a folder.
    pub fn apply(&self, path: &[u8]) -> Vec<u8> {
        let mut rules = self.0.iter().rev();
        let mapped =
            rules.find_map(|(old, new)| Some([new, path.strip_prefix(&old[..])?].concat()));
        mapped.unwrap_or_else(|| path.to_vec())
    }
}
