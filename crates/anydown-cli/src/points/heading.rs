//! Finds the columns of the coordinates from the words of a heading.
//!
//! 1. A cell that names exactly one axis, and no other quantity such as a rotation, is a candidate.
//! 2. If an axis has too many candidates, the plain ones or those that name endpoints are kept.
//! 3. The columns are grouped into points by their remaining words.
//! 4. The two points of a pair are put in order, with the start first.

use super::rows::Row;
use super::units::{METRES, OTHER_LENGTHS};
use super::words::{has_any, split_words};

pub(super) const AXES: [&str; 3] = ["x", "y", "z"];
/// Words that say only that a column is a position.
pub(super) const POSITION_WORDS: &[&str] = &[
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
/// Words that name the start of a route.
const START_WORDS: &[&str] = &[
    "from", "start", "begin", "origin", "source", "src", "first", "a", "s",
];
/// Words that name the goal of a route.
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

/// The columns of one point's x, y and z.
pub(super) type PointColumns = [usize; 3];

/// Why a heading does not say where the coordinates are.
pub(super) enum HeadingError {
    /// An axis has fewer columns than there are points in a row.
    TooFew { axis: &'static str, found: usize },
    /// An axis has more columns than there are points, and nothing says which are meant.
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

/// Splits the axis off a word such as `posx`, if `heading` has the same stem with another axis too.
fn split_axis(word: &str, heading: &[Vec<String>]) -> Vec<String> {
    let is_in_heading = |name: String| heading.iter().flatten().any(|other| *other == name);
    for axis in AXES {
        let other_axes = || AXES.into_iter().filter(move |other| *other != axis);
        let stem = if let Some(stem) = word.strip_suffix(axis)
            && other_axes().any(|other| is_in_heading(format!("{stem}{other}")))
        {
            stem
        } else if let Some(stem) = word.strip_prefix(axis)
            && other_axes().any(|other| is_in_heading(format!("{other}{stem}")))
        {
            stem
        } else {
            continue;
        };
        let mut parts = vec![axis.to_owned()];
        if !stem.is_empty() {
            parts.push(stem.to_owned());
        }
        return parts;
    }
    vec![word.to_owned()]
}

/// Returns every column of `row` whose heading names one coordinate of a position.
fn coordinate_columns(row: &Row) -> Vec<Column> {
    let heading: Vec<Vec<String>> = row.cells.iter().map(|cell| split_words(cell)).collect();
    let mut columns = Vec::new();
    for (index, cell_words) in heading.iter().enumerate() {
        let mut axes = Vec::new();
        let mut qualifier = Vec::new();
        for word in cell_words
            .iter()
            .flat_map(|word| split_axis(word, &heading))
        {
            match AXES.iter().position(|axis| *axis == word) {
                Some(axis) => axes.push(axis),
                None => qualifier.push(word),
            }
        }
        if axes.len() != 1 || has_any(&qualifier, OTHER_QUANTITIES) {
            continue;
        }
        let unit = qualifier.pop_if(|word| OTHER_LENGTHS.contains(&word.as_str()));
        qualifier.retain(|word| {
            !POSITION_WORDS.contains(&word.as_str()) && !METRES.contains(&word.as_str())
        });
        columns.push(Column {
            index,
            axis: axes[0],
            qualifier,
            unit,
        });
    }
    columns
}

/// Returns how many of x, y and z `row` has a column for. A row with numbers in it is not a
/// heading, so it has none.
pub(super) fn count_axes(row: &Row) -> usize {
    if row.count_numbers() >= 2 {
        return 0;
    }
    let columns = coordinate_columns(row);
    (0..AXES.len())
        .filter(|&axis| columns.iter().any(|column| column.axis == axis))
        .count()
}

/// Returns the columns of each of the `count` points of a row. Of a pair, the start comes first.
///
/// The row `above` the heading may name the endpoints, as in `to,,,from,,` over `x,y,z,x,y,z`.
pub(super) fn find_columns(
    heading: &Row,
    above: Option<&Row>,
    count: usize,
) -> Result<Vec<PointColumns>, HeadingError> {
    let all = coordinate_columns(heading);
    let xs = axis_columns(&all, 0, count)?;
    let mut ys = axis_columns(&all, 1, count)?;
    let mut zs = axis_columns(&all, 2, count)?;
    for column in xs.iter().chain(&ys).chain(&zs) {
        if let Some(unit) = &column.unit {
            return Err(HeadingError::Unit(unit.clone()));
        }
    }
    sort_to_match(&mut ys, &xs);
    sort_to_match(&mut zs, &xs);

    let mut points: Vec<[&Column; 3]> = (0..count)
        .map(|point| [&xs[point], &ys[point], &zs[point]])
        .collect();
    if let [first, second] = points[..] {
        let above = above.filter(|above| above.filled().count() >= 2);
        if is_reversed(
            &endpoint_words(first, above),
            &endpoint_words(second, above),
        )? {
            points.reverse();
        }
    }
    let indices = points.iter().map(|point| point.map(|column| column.index));
    Ok(indices.collect())
}

/// Puts `columns` in the order of the `xs` that have the same qualifiers, if each has such a
/// partner. This groups a heading such as `x1,x2,y2,y1` correctly.
fn sort_to_match(columns: &mut [Column], xs: &[Column]) {
    let partner = |column: &Column| xs.iter().position(|x| x.qualifier == column.qualifier);
    if columns.iter().all(|column| partner(column).is_some()) {
        columns.sort_by_key(partner);
    }
}

/// Returns the `count` columns of one axis. If there are more, it takes those with no qualifier for
/// a single point, and those that name a route's endpoints for a pair.
fn axis_columns(all: &[Column], axis: usize, count: usize) -> Result<Vec<Column>, HeadingError> {
    let mut columns = all.to_vec();
    columns.retain(|column| column.axis == axis);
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

/// Returns the words that say which endpoint of a route a point is: those of its own columns, or
/// else those in the row `above` them.
fn endpoint_words(point: [&Column; 3], above: Option<&Row>) -> Vec<String> {
    let mut words = Vec::new();
    for column in point {
        words.extend_from_slice(&column.qualifier);
    }
    if words.is_empty()
        && let Some(above) = above
    {
        for column in point {
            words.extend(split_words(above.cell(column.index)));
        }
    }
    words
}

/// Returns whether the point whose words are `first` is the goal. Words decide this, then numbers,
/// and then the order of the columns.
fn is_reversed(first: &[String], second: &[String]) -> Result<bool, HeadingError> {
    // Only the words that differ count: both `route to x1` and `route to x2` have `to`.
    let only_first = difference(first, second);
    let only_second = difference(second, first);
    let first_endpoint = Endpoint::named_by(&only_first);
    let second_endpoint = Endpoint::named_by(&only_second);
    if first_endpoint != second_endpoint {
        Ok(first_endpoint > second_endpoint)
    } else if first_endpoint == Endpoint::Unknown {
        Ok(first_number(&only_first) > first_number(&only_second))
    } else {
        Err(HeadingError::SameEnd)
    }
}

/// The endpoint of a route that a heading names. The points of a pair are sorted in this order.
#[derive(PartialEq, PartialOrd)]
enum Endpoint {
    Start,
    Unknown,
    Goal,
}

impl Endpoint {
    fn named_by(words: &[String]) -> Self {
        match (has_any(words, START_WORDS), has_any(words, GOAL_WORDS)) {
            (true, false) => Self::Start,
            (false, true) => Self::Goal,
            _ => Self::Unknown,
        }
    }
}

/// Returns those of `words` that are not in `others`.
fn difference(words: &[String], others: &[String]) -> Vec<String> {
    words
        .iter()
        .filter(|word| !others.contains(word))
        .cloned()
        .collect()
}

fn first_number(words: &[String]) -> Option<u32> {
    words.iter().find_map(|word| word.parse().ok())
}
