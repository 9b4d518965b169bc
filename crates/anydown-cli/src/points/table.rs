//! Classifies the rows of a file as headings, comments, units, titles or data.

use anydown::formats::Problem;

use super::number::is_number;
use super::rows::Row;
use super::{PointFile, heading, units};
use crate::parse::wrong_count;

/// Column names that mark a row as a heading and not a title, in a file that is split at spaces.
const COMMON_HEADINGS: &[&str] = &[
    "id", "index", "name", "time", "east", "north", "lat", "lon", "height",
];

/// The rows of a file that are points, or that might have been meant as points.
#[derive(Default)]
pub(super) struct Table<'a> {
    pub(super) data: Vec<DataRow<'a>>,
    /// The titles below the heading or the first point.
    pub(super) titles: Vec<&'a Row>,
}

/// A row that must give points.
pub(super) struct DataRow<'a> {
    pub(super) row: &'a Row,
    /// The cells of its coordinates: x, y and z of each point in turn.
    pub(super) cells: Vec<&'a str>,
}

/// The columns that a heading assigns to the coordinates.
struct Layout {
    /// The columns of x, y and z of each point in turn.
    columns: Vec<usize>,
    /// The columns in which each row gives its own unit.
    unit_columns: Vec<usize>,
    /// The number of columns in the heading.
    width: usize,
}

impl<'a> Table<'a> {
    /// Classifies the `rows` of `file`.
    pub(super) fn new(file: &PointFile<'_>, rows: &'a [Row]) -> Result<Self, Problem> {
        let (mut layout, body) = split_off_heading(file, rows)?;
        let has_numbered_labels = body
            .iter()
            .filter(|row| row.is_like_data())
            .all(has_numbered_label);
        let mut table = Self::default();
        let mut is_under_heading = true;
        for (index, row) in body.iter().enumerate() {
            if row.is_comment(file.delimiter) {
                let could_be_point = layout
                    .as_ref()
                    .is_some_and(|layout| layout.could_be_labelled_point(row));
                if !could_be_point {
                    continue;
                }
                if !has_numbered_labels {
                    let cause = "this row may be a comment, or a point whose name begins with `#`";
                    let fix = "put a space after the `#`, or rename the point";
                    return Err(file.problem(row, cause, fix));
                }
            } else if layout.is_some() && heading::count_axes(row) == 3 {
                // Lists that were joined end to end each bring their own heading.
                layout = Some(Layout::new(file, row, body[..index].last())?);
                is_under_heading = true;
                continue;
            } else if is_under_heading && is_unit_row(file, row, layout.as_ref())? {
                continue;
            } else if is_title(row, layout.as_ref()) {
                table.titles.push(row);
                continue;
            }
            is_under_heading = false;
            let cells = match &layout {
                Some(layout) => layout.coordinate_cells(file, row)?,
                None => cells_without_heading(file, row)?,
            };
            table.data.push(DataRow { row, cells });
        }
        Ok(table)
    }
}

impl Layout {
    /// Reads the layout from a `heading`. The row `above` it may name the endpoints of a route.
    fn new(file: &PointFile<'_>, heading: &Row, above: Option<&Row>) -> Result<Self, Problem> {
        let points = heading::find_columns(heading, above, file.points_per_row)
            .map_err(|error| file.heading_problem(heading, error))?;
        Ok(Self {
            columns: points.concat(),
            unit_columns: units::find_unit_columns(heading),
            width: heading.cells.len(),
        })
    }

    /// Returns whether a row that begins with `#` has that mark in a column of names, and has a
    /// number for every coordinate.
    fn could_be_labelled_point(&self, row: &Row) -> bool {
        has_numbered_label(row)
            && self
                .columns
                .iter()
                .all(|&column| is_number(row.cell(column)))
    }

    /// Returns the cells of `row` that hold its coordinates.
    fn coordinate_cells<'a>(
        &self,
        file: &PointFile<'_>,
        row: &'a Row,
    ) -> Result<Vec<&'a str>, Problem> {
        // A stray delimiter, as in an unquoted `1,5`, has moved the numbers out of their columns.
        let mut extra_cells = row.cells.iter().skip(self.width);
        if extra_cells.any(|cell| is_number(cell)) {
            let cause = format!(
                "this row has {} cells, and the heading has {}",
                row.cells.len(),
                self.width
            );
            let fix = "name every column, and quote any cell that holds a delimiter";
            return Err(file.problem(row, cause, fix));
        }
        units::check_unit_cells(row, &self.unit_columns)
            .map_err(|error| file.heading_problem(row, error))?;
        let cells: Vec<&str> = self
            .columns
            .iter()
            .map(|&column| row.cell(column))
            .collect();
        let filled_count = cells.iter().filter(|cell| !cell.is_empty()).count();
        if filled_count < cells.len() {
            let cause = wrong_count(file.points_per_row, filled_count);
            return Err(file.problem(row, cause, file.row_advice()));
        }
        Ok(cells)
    }
}

/// Returns the cells of a row in a file with no heading, where every cell must be a coordinate.
fn cells_without_heading<'a>(file: &PointFile<'_>, row: &'a Row) -> Result<Vec<&'a str>, Problem> {
    let cells = &row.cells[row.first_column()..];
    if cells.len() == file.coordinates_per_row() {
        return Ok(cells.iter().map(String::as_str).collect());
    }
    let fix = if cells.len() > file.coordinates_per_row() {
        format!("add a heading, and {}", file.heading_advice())
    } else {
        file.row_advice()
    };
    Err(file.problem(row, wrong_count(file.points_per_row, cells.len()), fix))
}

/// Returns the heading's layout, if there is a heading, and the rows below the heading and titles.
fn split_off_heading<'a>(
    file: &PointFile<'_>,
    rows: &'a [Row],
) -> Result<(Option<Layout>, &'a [Row]), Problem> {
    let is_comment = |row: &Row| row.is_comment(file.delimiter);
    let preamble_length = rows
        .iter()
        .take_while(|row| row.count_numbers() < 3 || is_comment(row))
        .count();
    let preamble = &rows[..preamble_length];
    let first_point = rows.get(preamble_length);

    let is_heading = |row: &Row| !is_comment(row) && heading::count_axes(row) == 3;
    if let Some(index) = preamble.iter().position(is_heading) {
        let layout = Layout::new(file, &rows[index], rows[..index].last())?;
        return Ok((Some(layout), &rows[index + 1..]));
    }

    let title_count = preamble
        .iter()
        .take_while(|row| is_comment(row) || !row.is_like_data())
        .count();
    if let Some((index, heading)) = find_commented_heading(file, preamble, first_point)
        && index < title_count
    {
        let layout = Layout::new(file, &heading, None)?;
        return Ok((Some(layout), &rows[index + 1..]));
    }

    check_no_partial_heading(file, preamble, title_count)?;
    Ok((None, &rows[title_count..]))
}

/// Finds the last heading that is written as a comment, or that has `#` over a column of row
/// numbers. Returns its index, and the row without its comment mark.
fn find_commented_heading(
    file: &PointFile<'_>,
    preamble: &[Row],
    first_point: Option<&Row>,
) -> Option<(usize, Row)> {
    for (index, row) in preamble.iter().enumerate().rev() {
        let Some(heading) = row.uncommented(file.delimiter) else {
            continue;
        };
        let fits_data = heading.cell(0).is_empty()
            || first_point.is_none_or(|point| point.cells.len() == heading.cells.len());
        if fits_data && heading::count_axes(&heading) >= 2 {
            return Some((index, heading));
        }
    }
    None
}

/// Rejects a row above the first point that looks like a heading but does not name every
/// coordinate. The first `title_count` rows would otherwise be skipped as titles.
fn check_no_partial_heading(
    file: &PointFile<'_>,
    preamble: &[Row],
    title_count: usize,
) -> Result<(), Problem> {
    for (index, row) in preamble.iter().enumerate() {
        if row.is_comment(file.delimiter) {
            continue;
        }
        if heading::count_axes(row) == 2 {
            // This fails, with an error that names the missing axis.
            Layout::new(file, row, None)?;
        }
        if index < title_count && is_like_heading(file, row) && !is_unit_row(file, row, None)? {
            let cause =
                "this row is not a point, and as a heading it does not name the coordinates";
            let fix = format!("{}, or begin it with `# `", file.heading_advice());
            return Err(file.problem(row, cause, fix));
        }
    }
    Ok(())
}

/// Returns whether a row of words is too much like a heading to be skipped as a title.
fn is_like_heading(file: &PointFile<'_>, row: &Row) -> bool {
    let is_common = |cell: &str| {
        COMMON_HEADINGS
            .iter()
            .any(|word| cell.eq_ignore_ascii_case(word))
    };
    let width = row.filled().count();
    match file.delimiter {
        b' ' => width == file.coordinates_per_row() && row.filled().any(is_common),
        _ => width >= file.coordinates_per_row(),
    }
}

fn is_unit_row(file: &PointFile<'_>, row: &Row, layout: Option<&Layout>) -> Result<bool, Problem> {
    let columns = match layout {
        Some(layout) => layout.columns.clone(),
        None => (0..row.cells.len()).collect(),
    };
    units::is_unit_row(row, &columns).map_err(|error| file.heading_problem(row, error))
}

/// Returns whether the row's first cell is like `#1`, with no space after the mark.
fn has_numbered_label(row: &Row) -> bool {
    let label = row.cell(row.first_column()).strip_prefix('#');
    label.is_some_and(|label| label.starts_with(char::is_alphanumeric))
}

/// Returns whether `row` is a single cell of words. A name whose coordinates are empty is no title.
fn is_title(row: &Row, layout: Option<&Layout>) -> bool {
    let column = row.first_column();
    let is_name =
        row.is_delimited && layout.is_some_and(|layout| !layout.columns.contains(&column));
    let is_words = row.cell(column).starts_with(char::is_alphabetic);
    row.filled().count() == 1 && is_words && !is_name && !row.is_like_data()
}
