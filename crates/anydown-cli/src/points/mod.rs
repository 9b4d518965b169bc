//! Reads lists of points from CSV and similar text, as spreadsheets and people write it.
//!
//! 1. [`rows`] splits the text into rows, at the delimiter that gives the most numbers.
//! 2. [`heading`] finds the columns of the coordinates, if the file has a heading.
//! 3. [`table`] skips comments, titles and rows of [`units`]. Every other row is data, so it either
//!    gives a point or is an error.
//! 4. [`number`] parses the coordinates, in the notation that the file as a whole uses.
//! 5. [`totals`] looks for a row of totals, which is an error.

mod heading;
mod number;
mod rows;
mod table;
#[cfg(test)]
mod tests;
mod totals;
mod units;
mod words;

use std::path::Path;

use anydown::formats::{Problem, read_text};
use anydown::glam::Vec3;

use self::heading::HeadingError;
use self::number::{NumberError, NumberReader};
use self::rows::Row;
use self::table::{DataRow, Table};
use crate::failure::LimitError;
use crate::terminal;

/// The points of a file, `N` in each row.
struct PointList<const N: usize> {
    rows: Vec<[Vec3; N]>,
    /// Names the first title that was skipped below the heading, in case it was meant as a point.
    warning: Option<Problem>,
}

/// Reads a file with `N` points in each row, and prints any warning. `check` may reject a row.
pub(crate) fn read<const N: usize>(
    path: &Path,
    check: impl FnMut([Vec3; N]) -> Result<(), LimitError>,
) -> Result<Vec<[Vec3; N]>, Problem> {
    let list = parse(path, &read_text(path)?, check)?;
    if let Some(warning) = list.warning {
        terminal::warn(terminal::describe(&warning));
    }
    Ok(list.rows)
}

fn parse<const N: usize>(
    path: &Path,
    text: &str,
    mut check: impl FnMut([Vec3; N]) -> Result<(), LimitError>,
) -> Result<PointList<N>, Problem> {
    let file = PointFile {
        path,
        text,
        delimiter: rows::find_delimiter(text),
        points_per_row: N,
    };
    let rows = rows::split(text, file.delimiter);
    if let Some(row) = rows.iter().find(|row| row.has_open_quote) {
        let cause = "a quotation mark in this row is not closed, so it takes in the rows below";
        return Err(file.problem(row, cause, "close it, or remove it"));
    }
    let table = Table::new(&file, &rows)?;
    if table.data.is_empty() {
        let problem = Problem::new(path, "no row has numbers in it", file.row_advice());
        return Err(problem.at(text, 0));
    }

    let cells = table
        .data
        .iter()
        .flat_map(|data| data.cells.iter().copied());
    let numbers = NumberReader::new(cells, file.delimiter);
    let mut points = Vec::with_capacity(table.data.len());
    for data in &table.data {
        let coordinates = file.parse_coordinates(data, &numbers)?;
        let row = std::array::from_fn(|point| Vec3::from_slice(&coordinates[point * 3..]));
        check(row).map_err(|error| file.problem(data.row, error.cause, error.fix))?;
        points.push(row);
    }
    if let Some(row) = totals::find(&table.data, &points) {
        let cause = "this row seems to sum up the others, and not to be a point";
        let fix = "remove it, or if it is a point, give it another name";
        return Err(file.problem(row, cause, fix));
    }
    Ok(PointList {
        rows: points,
        warning: file.title_warning(&table.titles),
    })
}

/// A file that is being read, with what is needed to report a problem in it.
struct PointFile<'a> {
    path: &'a Path,
    text: &'a str,
    delimiter: u8,
    points_per_row: usize,
}

impl PointFile<'_> {
    /// Returns the number of coordinates that each row must have.
    fn coordinates_per_row(&self) -> usize {
        self.points_per_row * 3
    }

    fn parse_coordinates(
        &self,
        data: &DataRow<'_>,
        numbers: &NumberReader,
    ) -> Result<Vec<f32>, Problem> {
        let mut coordinates = Vec::new();
        for cell in &data.cells {
            let value = numbers
                .parse(cell)
                .map_err(|error| self.number_problem(data.row, cell, error))?;
            crate::parse::check_coordinate(cell, value)
                .map_err(|cause| self.problem(data.row, cause, "give a point nearer the origin"))?;
            coordinates.push(value);
        }
        Ok(coordinates)
    }

    /// Creates a problem that points at `row`.
    fn problem(&self, row: &Row, cause: impl Into<String>, fix: impl Into<String>) -> Problem {
        Problem::new(self.path, cause, fix).at(self.text, row.offset)
    }

    /// Returns the advice on how to write a row of data.
    fn row_advice(&self) -> String {
        let format = vec!["X,Y,Z"; self.points_per_row].join(",");
        format!("write each row as {format}, or begin it with `# `")
    }

    /// Returns the advice on how to write a heading.
    fn heading_advice(&self) -> &'static str {
        match self.points_per_row {
            1 => "name the columns x, y and z",
            _ => "name the columns from_x, from_y, from_z, to_x, to_y and to_z",
        }
    }

    fn heading_problem(&self, row: &Row, error: HeadingError) -> Problem {
        let cause = match error {
            HeadingError::TooFew { axis, found: 0 } => {
                format!("there is no `{axis}` column in the heading")
            }
            HeadingError::TooFew { axis, .. } => {
                format!("the heading has one `{axis}` column, and a pair of points is six numbers")
            }
            HeadingError::TooMany { axis, found } => {
                format!(
                    "the heading has {found} columns for `{axis}`, and does not say which to take"
                )
            }
            HeadingError::SameEnd => "the heading does not say which point is the start".to_owned(),
            HeadingError::Unit(unit) => {
                let cause = format!("the coordinates are in `{unit}`, and a scene is in metres");
                return self.problem(row, cause, "convert them to metres");
            }
        };
        self.problem(row, cause, self.heading_advice())
    }

    fn number_problem(&self, row: &Row, cell: &str, error: NumberError) -> Problem {
        match error {
            NumberError::NotNumber => {
                let cause = format!("`{cell:.40}` is not a number");
                self.problem(row, cause, self.row_advice())
            }
            NumberError::Ambiguous {
                with_point,
                with_comma,
            } => {
                let cause = format!(
                    "`{cell}` may be {with_point} or {with_comma}: \
                     its mark may be for decimals or for thousands"
                );
                let fix = "leave out a mark for thousands, or add a fourth decimal";
                self.problem(row, cause, fix)
            }
        }
    }

    /// Returns a warning that points at the first of the skipped `titles`, if there are any.
    fn title_warning(&self, titles: &[&Row]) -> Option<Problem> {
        let (first, others) = titles.split_first()?;
        let cause = match others.len() {
            0 => "this row is skipped as a title".to_owned(),
            count => format!("this row and {count} more are skipped as titles"),
        };
        Some(self.problem(first, cause, "begin it with `# `, if it is no point"))
    }
}
