use anydown::formats::{Loaded, Problem, load};
use tempfile::TempDir;

/// Writes these files to a fresh folder, and loads the first.
pub(crate) fn load_files(files: &[(&str, &[u8])]) -> Result<Loaded, Problem> {
    let folder = TempDir::new().unwrap();
    files
        .iter()
        .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    load(folder.path().join(files[0].0))
}

#[track_caller]
pub(crate) fn assert_says(problem: &Problem, line: impl Into<Option<usize>>, words: &[&str]) {
    let text = problem.to_string();
    assert!(
        problem.line() == line.into() && words.iter().all(|word| text.contains(word)),
        "{text}"
    );
}
