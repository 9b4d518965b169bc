//! Finds the columns of the coordinates from the words of a heading.

use super::rows::Row;

const AXES: [&str; 3] = ["x", "y", "z"];
/// Words that say only that a column is a position.
const POSITION_WORDS: &[&str] = &[
    "pos",
    "position",
    "p",
    "point",
    "coord",
    "coordinate",
    "loc",
    "location",
    "translation",
    "world",
];
/// Words for quantities that have an x, a y and a z and are not positions.
const OTHER_QUANTITIES: &[&str] = &[
    "angle",
    "dir",
    "direction",
    "euler",
    "extent",
    "facing",
    "force",
    "gravity",
    "normal",
    "quat",
    "rot",
    "rotation",
    "scale",
    "size",
    "speed",
    "vel",
    "velocity",
];
const START_WORDS: &[&str] = &[
    "from", "start", "begin", "origin", "source", "src", "first", "a", "s",
];
const GOAL_WORDS: &[&str] = &[
    "to",
    "goal",
    "end",
    "finish",
    "target",
    "destination",
    "dest",
    "dst",
    "second",
    "b",
    "g",
];
const METRES: &[&str] = &["m", "metre", "metres", "meter", "meters"];
const OTHER_LENGTHS: &[&str] = &[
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
/// What a row of units may have in the columns that are not coordinates, if its coordinates have only dashes.
const UNIT_LABELS: &[&str] = &["unit", "units", "text", "s", "kg", "deg"];

/// The columns of one point's x, y and z.
pub(super) type PointColumns = [usize; 3];

/// Why a heading does not say where the coordinates are.
pub(super) enum HeadingError {
    /// An axis has fewer columns than there are points in a row.
    TooFew { axis: &'static str, found: usize },
    /// An axis has more, and nothing tells which are meant.
    TooMany { axis: &'static str, found: usize },
    /// Both points of a pair are named as the start, or both as the goal.
    SameEnd,
    /// A coordinate is in this unit, which is not metres.
    Unit(String),
}

/// A column that holds one coordinate of some position.
#[derive(Clone)]
struct Column {
    index: usize,
    axis: usize,
    /// The words of its heading that say which position: `start` in `Start X (m)`.
    qualifier: Vec<String>,
    /// The unit of length that its heading ends with, unless that is metres.
    unit: Option<String>,
}

/// The words of `cell` in lower case. `startX2` has three.
pub(super) fn words(cell: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in cell.chars() {
        let begins_word = previous.is_lowercase() && letter.is_uppercase()
            || previous.is_ascii_digit() != letter.is_ascii_digit();
        if begins_word {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() {
            letter
        } else {
            ' '
        });
        previous = letter;
    }
    spaced
        .to_lowercase()
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

fn has_any(words: &[String], list: &[&str]) -> bool {
    words.iter().any(|word| list.contains(&word.as_str()))
}

/// Splits an axis off a word such as `posx`, if the heading's `all` words have that stem with another axis too.
fn split_axis(word: &str, all: &[Vec<String>]) -> Vec<String> {
    let is_used = |name: String| all.iter().flatten().any(|other| *other == name);
    for axis in AXES {
        let mut others = AXES.into_iter().filter(|other| *other != axis);
        let stem = match (word.strip_suffix(axis), word.strip_prefix(axis)) {
            (Some(stem), _)
                if others
                    .clone()
                    .any(|other| is_used(format!("{stem}{other}"))) =>
            {
                stem
            }
            (_, Some(stem)) if others.any(|other| is_used(format!("{other}{stem}"))) => stem,
            _ => continue,
        };
        return [axis, stem]
            .into_iter()
            .filter(|part| !part.is_empty())
            .map(str::to_owned)
            .collect();
    }
    vec![word.to_owned()]
}

fn coordinate_columns(row: &Row) -> Vec<Column> {
    let all = Vec::from_iter(row.cells.iter().map(|cell| words(cell)));
    let column = |(index, words): (usize, &Vec<String>)| {
        let mut words = Vec::from_iter(words.iter().flat_map(|word| split_axis(word, &all)));
        let axes = Vec::from_iter(words.extract_if(.., |word| AXES.contains(&word.as_str())));
        let [axis] = &axes[..] else { return None };
        if has_any(&words, OTHER_QUANTITIES) {
            return None;
        }
        let unit = words.pop_if(|word| OTHER_LENGTHS.contains(&word.as_str()));
        words.retain(|word| {
            !POSITION_WORDS.contains(&word.as_str()) && !METRES.contains(&word.as_str())
        });
        Some(Column {
            index,
            axis: AXES.iter().position(|name| name == axis)?,
            qualifier: words,
            unit,
        })
    };
    all.iter().enumerate().filter_map(column).collect()
}

/// How many of x, y and z `row` has a column for. A row with numbers in it is no heading, and has none.
pub(super) fn count_axes(row: &Row) -> usize {
    if row.count_numbers() >= 2 {
        return 0;
    }
    let columns = coordinate_columns(row);
    (0..AXES.len())
        .filter(|&axis| columns.iter().any(|column| column.axis == axis))
        .count()
}

/// The columns of each of the `count` points of a row; of two, the start's come first.
///
/// The row `above` the heading may name the ends, as in `to,,,from,,` over `x,y,z,x,y,z`.
pub(super) fn find_columns(
    heading: &Row,
    above: Option<&Row>,
    count: usize,
) -> Result<Vec<PointColumns>, HeadingError> {
    let all = coordinate_columns(heading);
    let mut by_axis = [
        columns_of(&all, 0, count)?,
        columns_of(&all, 1, count)?,
        columns_of(&all, 2, count)?,
    ];
    if let Some(unit) = by_axis
        .iter()
        .flatten()
        .find_map(|column| column.unit.clone())
    {
        return Err(HeadingError::Unit(unit));
    }
    // Columns with the same qualifier belong together, even in the order `x1,x2,y2,y1`.
    let [xs, others @ ..] = &mut by_axis;
    for columns in others {
        let partner = |column: &Column| xs.iter().position(|x| x.qualifier == column.qualifier);
        if columns.iter().all(|column| partner(column).is_some()) {
            columns.sort_by_key(partner);
        }
    }
    let mut points =
        Vec::from_iter((0..count).map(|point| by_axis.each_ref().map(|columns| &columns[point])));
    if let [first, second] = points[..] {
        let above = above.filter(|above| above.filled().count() >= 2);
        if is_reversed(&end_words(first, above), &end_words(second, above))? {
            points.reverse();
        }
    }
    Ok(points
        .into_iter()
        .map(|point| point.map(|column| column.index))
        .collect())
}

/// The `count` columns of one axis. Of more, it takes the plain ones or those that name a route's ends.
fn columns_of(all: &[Column], axis: usize, count: usize) -> Result<Vec<Column>, HeadingError> {
    let mut columns = Vec::from_iter(all.iter().filter(|column| column.axis == axis).cloned());
    let found = columns.len();
    if found < count {
        return Err(HeadingError::TooFew {
            axis: AXES[axis],
            found,
        });
    }
    if found > count {
        columns.retain(|Column { qualifier, .. }| match count {
            1 => qualifier.is_empty(),
            _ => has_any(qualifier, START_WORDS) || has_any(qualifier, GOAL_WORDS),
        });
    }
    if columns.len() != count {
        return Err(HeadingError::TooMany {
            axis: AXES[axis],
            found,
        });
    }
    Ok(columns)
}

/// The words that say which end of a route a point is.
fn end_words(point: [&Column; 3], above: Option<&Row>) -> Vec<String> {
    let own = Vec::from_iter(point.iter().flat_map(|column| column.qualifier.clone()));
    match above {
        Some(above) if own.is_empty() => point
            .iter()
            .flat_map(|column| words(above.cell(column.index)))
            .collect(),
        _ => own,
    }
}

/// Whether the point named `first` is the goal. Words decide, then numbers, and then the order of the columns.
fn is_reversed(first: &[String], second: &[String]) -> Result<bool, HeadingError> {
    // Only the words that tell the two apart count: both `route to x1` and `route to x2` have `to`.
    let own = |words: &[String], other: &[String]| {
        Vec::from_iter(words.iter().filter(|word| !other.contains(word)).cloned())
    };
    let ends = [own(first, second), own(second, first)];
    let ranks = ends
        .each_ref()
        .map(|words| i8::from(has_any(words, GOAL_WORDS)) - i8::from(has_any(words, START_WORDS)));
    let numbers = ends
        .each_ref()
        .map(|words| words.iter().find_map(|word| word.parse::<u32>().ok()));
    match ranks {
        [0, 0] => Ok(numbers[0] > numbers[1]),
        [first, second] if first == second => Err(HeadingError::SameEnd),
        [first, second] => Ok(first > second),
    }
}

/// Whether `row` gives units, or is a line of dashes. `columns` are those of the coordinates.
///
/// # Errors
/// If it gives a coordinate in a unit other than metres.
pub(super) fn is_unit_row(row: &Row, columns: &[usize]) -> Result<bool, HeadingError> {
    let cells = Vec::from_iter(columns.iter().map(|&column| words(row.cell(column))));
    // The unit is a cell's last word, as in `in m`.
    let units = Vec::from_iter(cells.iter().filter_map(|words| words.last()));
    if !cells.iter().flatten().all(|word| is_length(word)) {
        return Ok(false);
    }
    if let Some(&unit) = units.iter().find(|unit| !METRES.contains(&unit.as_str())) {
        return Err(HeadingError::Unit(unit.clone()));
    }
    if !units.is_empty() {
        return Ok(true);
    }
    // With a name beside them, dashes are a point that has no position yet.
    let is_unit_or_dash = |cell: &str| {
        let is_dash = cell
            .chars()
            .all(|mark| "-=_\u{2013}\u{2014}".contains(mark));
        is_dash
            || cell.starts_with(['(', '['])
            || has_any(&words(cell), UNIT_LABELS) && words(cell).len() == 1
    };
    Ok(row.filled().all(is_unit_or_dash))
}

/// Returns the columns in which each row gives the unit of its coordinates, such as `unit` or `Length Units`.
pub(super) fn find_unit_columns(heading: &Row) -> Vec<usize> {
    let is_expected = |word: &String| {
        [UNIT_WORDS, UNIT_QUALIFIERS, POSITION_WORDS, &AXES]
            .iter()
            .any(|list| list.contains(&word.as_str()))
    };
    let is_unit_column = |&column: &usize| {
        let words = words(heading.cell(column));
        has_any(&words, UNIT_WORDS) && words.iter().all(is_expected)
    };
    (0..heading.cells.len()).filter(is_unit_column).collect()
}

/// Refuses a row that names a length other than metres in one of `unit_columns`.
///
/// Any other text there is left alone, since in a game a unit may be a soldier.
pub(super) fn check_unit_cells(row: &Row, unit_columns: &[usize]) -> Result<(), HeadingError> {
    for &column in unit_columns {
        if let [unit] = &words(row.cell(column))[..]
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
