//! Recognizes units of length. Coordinates must be in metres, and any other unit is an error.

use super::heading::{AXES, HeadingError, POSITION_WORDS};
use super::rows::Row;
use super::words::{has_any, split_words};

pub(super) const METRES: &[&str] = &["m", "metre", "metres", "meter", "meters"];
pub(super) const OTHER_LENGTHS: &[&str] = &[
    "mm",
    "cm",
    "km",
    "ft",
    "feet",
    "in",
    "inch",
    "inches",
    "yd",
    "millimetre",
    "millimeter",
    "centimetre",
    "centimeter",
    "kilometre",
    "kilometer",
    "millimetres",
    "millimeters",
    "centimetres",
    "centimeters",
    "kilometres",
    "kilometers",
];
/// Words that head a column in which each row gives its own unit.
const UNIT_WORDS: &[&str] = &["unit", "units", "uom"];
/// Words that may stand beside one of [`UNIT_WORDS`], besides [`POSITION_WORDS`] and the axes.
const UNIT_QUALIFIERS: &[&str] = &["length", "distance", "of", "measure"];
/// Words that a row of units may have in its other columns, if its coordinates are only dashes.
const UNIT_LABELS: &[&str] = &["unit", "units", "text", "s", "kg", "deg"];
/// The characters of a line of dashes.
const DASHES: [char; 5] = ['-', '=', '_', '\u{2013}', '\u{2014}'];

/// Returns whether `row` gives units, or is a line of dashes. `columns` are those of the
/// coordinates.
///
/// # Errors
/// Returns an error if the row gives a coordinate in a unit other than metres.
pub(super) fn is_unit_row(row: &Row, columns: &[usize]) -> Result<bool, HeadingError> {
    let mut units = Vec::new();
    for &column in columns {
        let mut words = split_words(row.cell(column));
        if !words.iter().all(|word| is_length(word)) {
            return Ok(false);
        }
        // The unit is a cell's last word, as in `in m`.
        units.extend(words.pop());
    }
    if let Some(unit) = units.iter().find(|unit| !METRES.contains(&unit.as_str())) {
        return Err(HeadingError::Unit(unit.clone()));
    }
    if !units.is_empty() {
        return Ok(true);
    }
    // With a name beside them, dashes are a point that has no position yet.
    Ok(row.filled().all(is_unit_or_dashes))
}

fn is_unit_or_dashes(cell: &str) -> bool {
    let is_dashes = cell.chars().all(|character| DASHES.contains(&character));
    let is_bracketed = cell.starts_with(['(', '[']);
    let words = split_words(cell);
    let is_unit_label = words.len() == 1 && has_any(&words, UNIT_LABELS);
    is_dashes || is_bracketed || is_unit_label
}

/// Returns the columns in which each row gives the unit of its coordinates, such as `unit` or
/// `Length Units`.
pub(super) fn find_unit_columns(heading: &Row) -> Vec<usize> {
    let is_expected = |word: &String| {
        [UNIT_WORDS, UNIT_QUALIFIERS, POSITION_WORDS, &AXES]
            .iter()
            .any(|list| list.contains(&word.as_str()))
    };
    let is_unit_column = |&column: &usize| {
        let words = split_words(heading.cell(column));
        has_any(&words, UNIT_WORDS) && words.iter().all(is_expected)
    };
    (0..heading.cells.len()).filter(is_unit_column).collect()
}

/// Rejects a row that names a length other than metres in one of `unit_columns`.
///
/// Any other text there is left alone, since in a game a unit may be a soldier.
pub(super) fn check_unit_cells(row: &Row, unit_columns: &[usize]) -> Result<(), HeadingError> {
    for &column in unit_columns {
        if let [unit] = &split_words(row.cell(column))[..]
            && OTHER_LENGTHS.contains(&unit.as_str())
        {
            return Err(HeadingError::Unit(unit.clone()));
        }
    }
    Ok(())
}

fn is_length(word: &str) -> bool {
    METRES.contains(&word) || OTHER_LENGTHS.contains(&word)
}
