//! Splits the cells of a heading into words.

/// Returns the words of `cell` in lower case. A word also ends at a capital letter and at the edge
/// of a number, so `startX2` has three.
pub(super) fn split_words(cell: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in cell.chars() {
        let is_camel_case_boundary = previous.is_lowercase() && character.is_uppercase();
        let is_number_boundary = previous.is_ascii_digit() != character.is_ascii_digit();
        if is_camel_case_boundary || is_number_boundary {
            spaced.push(' ');
        }
        if character.is_alphanumeric() {
            spaced.push(character);
        } else {
            spaced.push(' ');
        }
        previous = character;
    }
    spaced
        .to_lowercase()
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

/// Returns whether any of `words` is in `list`.
pub(super) fn has_any(words: &[String], list: &[&str]) -> bool {
    words.iter().any(|word| list.contains(&word.as_str()))
}
