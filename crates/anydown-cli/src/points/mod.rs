//! Lists of points, as spreadsheets and people write them.
//!
//! 1. The text is split into rows, at the delimiter that gives the most numbers.
//! 2. The heading, if there is one, says which columns hold the coordinates. Rows above it are titles.
//! 3. Each later row is a comment, a row of units, a title or data. Whatever is none of the first three
//!    is data, and so either gives a point or is refused.
//! 4. The numbers are read, in the notation that the file as a whole shows.

mod heading;
mod number;
mod rows;
#[cfg(test)]
mod tests;

use std::path::Path;

use anydown::formats::{Problem, read_text};
use anydown::glam::Vec3;

use self::heading::HeadingError;
use self::number::{NumberError, NumberReader};
use self::rows::Row;
use crate::failure::Refusal;
use crate::{terminal, vector};

/// Labels of a row that a spreadsheet works out from the others.
const SUMMARY_LABELS: &[&str] = &[
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "average",
    "mean",
    "summe",
    "gesamt",
    "somme",
    "totale",
];
/// Headings that tell a table's heading from a title, where only spaces divide either.
const COMMON_HEADINGS: &[&str] = &[
    "id", "index", "name", "time", "east", "north", "lat", "lon", "height",
];
/// The part of a sum by which a total may differ from it through rounding.
const SUM_TOLERANCE: f32 = 1e-4;

/// The points of a file, `N` in each row.
struct PointList<const N: usize> {
    rows: Vec<[Vec3; N]>,
    /// Names the first title that was skipped below the heading, in case it was meant as a point.
    warning: Option<Problem>,
}

/// Reads a file with `N` points in each row, and prints any warning. `check` may refuse a row.
pub(crate) fn read<const N: usize>(
    path: &Path,
    check: impl FnMut([Vec3; N]) -> Result<(), Refusal>,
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
    mut check: impl FnMut([Vec3; N]) -> Result<(), Refusal>,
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
    let table = file.table(&rows)?;
    if table.data.is_empty() {
        return Err(Problem::new(path, "no row has numbers in it", file.row_format()).at(text, 0));
    }
    let cells = table
        .data
        .iter()
        .flat_map(|data| data.cells.iter().copied());
    let numbers = NumberReader::new(cells, file.delimiter);
    let mut points = Vec::with_capacity(table.data.len());
    for data in &table.data {
        let values = file.values(data, &numbers)?;
        let row = std::array::from_fn(|point| Vec3::from_slice(&values[point * 3..]));
        check(row).map_err(|refusal| file.problem(data.row, refusal.cause, refusal.fix))?;
        points.push(row);
    }
    if let Some(row) = find_summary(&table.data, &points) {
        let cause = "this row seems to sum up the others, and not to be a point";
        return Err(file.problem(
            row,
            cause,
            "remove it, or if it is a point, give it another name",
        ));
    }
    let warning = table.titles.first().map(|row| {
        let cause = match table.titles.len() {
            1 => "this row is skipped as a title".to_owned(),
            count => format!("this row and {} more are skipped as titles", count - 1),
        };
        file.problem(row, cause, "begin it with `# `, if it is no point")
    });
    Ok(PointList {
        rows: points,
        warning,
    })
}

/// A file that is being read.
struct PointFile<'a> {
    path: &'a Path,
    text: &'a str,
    delimiter: u8,
    points_per_row: usize,
}

/// The rows of a file that are points or might have been.
#[derive(Default)]
struct Table<'a> {
    data: Vec<DataRow<'a>>,
    /// The titles below the heading or the first point.
    titles: Vec<&'a Row>,
}

/// A row that must give points.
struct DataRow<'a> {
    row: &'a Row,
    /// The cells of its coordinates: x, y and z of each point in turn.
    cells: Vec<&'a str>,
}

/// Where a heading puts the coordinates.
struct Layout {
    /// The columns of x, y and z of each point in turn.
    columns: Vec<usize>,
    /// The columns in which each row gives its own unit.
    unit_columns: Vec<usize>,
    /// How many columns the heading has.
    width: usize,
}

impl PointFile<'_> {
    fn problem(&self, row: &Row, cause: impl Into<String>, fix: impl Into<String>) -> Problem {
        Problem::new(self.path, cause, fix).at(self.text, row.offset)
    }

    fn row_format(&self) -> String {
        format!(
            "write each row as {}, or begin it with `# `",
            vec!["X,Y,Z"; self.points_per_row].join(",")
        )
    }

    fn heading_format(&self) -> &'static str {
        match self.points_per_row {
            1 => "name the columns x, y and z",
            _ => "name the columns from_x, from_y, from_z, to_x, to_y and to_z",
        }
    }

    /// Sorts the rows into data and the rest.
    fn table<'a>(&self, rows: &'a [Row]) -> Result<Table<'a>, Problem> {
        let (mut layout, body) = self.split_off_heading(rows)?;
        let has_numbered_labels = body
            .iter()
            .filter(|row| row.is_like_data())
            .all(is_numbered_label);
        let mut table = Table::default();
        let mut is_under_heading = true;
        for (index, row) in body.iter().enumerate() {
            if row.uncommented(self.delimiter).is_some() {
                if !layout
                    .as_ref()
                    .is_some_and(|layout| layout.could_be_labelled_point(row))
                {
                    continue;
                }
                if !has_numbered_labels {
                    let cause = "this row may be a comment, or a point whose name begins with `#`";
                    return Err(self.problem(
                        row,
                        cause,
                        "put a space after the `#`, or rename the point",
                    ));
                }
            } else if layout.is_some() && heading::count_axes(row) == 3 {
                // Lists that were joined end to end each bring their heading.
                layout = Some(self.layout(row, body[..index].last())?);
                is_under_heading = true;
                continue;
            } else if is_under_heading && self.is_unit_row(row, layout.as_ref())? {
                continue;
            } else if is_title(row, layout.as_ref()) {
                table.titles.push(row);
                continue;
            }
            is_under_heading = false;
            table.data.push(DataRow {
                row,
                cells: self.coordinate_cells(row, layout.as_ref())?,
            });
        }
        Ok(table)
    }

    /// Returns the layout that the heading gives, if there is one, and the rows below the heading and the titles.
    fn split_off_heading<'a>(
        &self,
        rows: &'a [Row],
    ) -> Result<(Option<Layout>, &'a [Row]), Problem> {
        let is_comment = |row: &Row| row.uncommented(self.delimiter).is_some();
        let first_point = rows
            .iter()
            .position(|row| row.count_numbers() >= 3 && !is_comment(row));
        let top = &rows[..first_point.unwrap_or(rows.len())];
        if let Some(index) = top
            .iter()
            .position(|row| !is_comment(row) && heading::count_axes(row) == 3)
        {
            return Ok((
                Some(self.layout(&rows[index], top[..index].last())?),
                &rows[index + 1..],
            ));
        }
        // A heading may be written as a comment, or have `#` over a column of numbers.
        let fits_data = |heading: &Row| match first_point {
            Some(index) => {
                rows[index].cells.len() == heading.cells.len() || heading.cell(0).is_empty()
            }
            None => true,
        };
        let mut commented = top
            .iter()
            .enumerate()
            .filter_map(|(index, row)| Some((index, row.uncommented(self.delimiter)?)));
        if let Some((index, heading)) =
            commented.rfind(|(_, row)| heading::count_axes(row) >= 2 && fits_data(row))
            && !top[..index]
                .iter()
                .any(|row| !is_comment(row) && row.is_like_data())
        {
            return Ok((Some(self.layout(&heading, None)?), &rows[index + 1..]));
        }
        let titles = top
            .iter()
            .take_while(|row| is_comment(row) || !row.is_like_data())
            .count();
        for (index, row) in top.iter().enumerate().filter(|(_, row)| !is_comment(row)) {
            if heading::count_axes(row) == 2 {
                // This names the axis that is missing.
                self.layout(row, None)?;
            }
            if index < titles && self.is_like_heading(row) && !self.is_unit_row(row, None)? {
                let cause =
                    "this row is not a point, and as a heading it does not name the coordinates";
                return Err(self.problem(
                    row,
                    cause,
                    format!("{}, or begin it with `# `", self.heading_format()),
                ));
            }
        }
        Ok((None, &rows[titles..]))
    }

    /// Whether a row of words is too much like a table's first row to be skipped as a title.
    fn is_like_heading(&self, row: &Row) -> bool {
        let is_common = |cell: &str| {
            COMMON_HEADINGS
                .iter()
                .any(|word| cell.eq_ignore_ascii_case(word))
        };
        let width = row.filled().count();
        match self.delimiter {
            b' ' => width == self.points_per_row * 3 && row.filled().any(is_common),
            _ => width >= self.points_per_row * 3,
        }
    }

    fn layout(&self, heading: &Row, above: Option<&Row>) -> Result<Layout, Problem> {
        let points = heading::find_columns(heading, above, self.points_per_row)
            .map_err(|error| self.heading_problem(heading, error))?;
        Ok(Layout {
            columns: points.concat(),
            unit_columns: heading::find_unit_columns(heading),
            width: heading.cells.len(),
        })
    }

    fn is_unit_row(&self, row: &Row, layout: Option<&Layout>) -> Result<bool, Problem> {
        let columns = layout.map_or_else(
            || Vec::from_iter(0..row.cells.len()),
            |layout| layout.columns.clone(),
        );
        heading::is_unit_row(row, &columns).map_err(|error| self.heading_problem(row, error))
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
        self.problem(row, cause, self.heading_format())
    }

    fn coordinate_cells<'a>(
        &self,
        row: &'a Row,
        layout: Option<&Layout>,
    ) -> Result<Vec<&'a str>, Problem> {
        let wrong_count = |count: usize| {
            self.problem(
                row,
                vector::wrong_count(self.points_per_row, count),
                self.row_format(),
            )
        };
        let Some(layout) = layout else {
            let cells = Vec::from_iter(row.cells[row.first_column()..].iter().map(String::as_str));
            if cells.len() > self.points_per_row * 3 {
                let cause = vector::wrong_count(self.points_per_row, cells.len());
                return Err(self.problem(
                    row,
                    cause,
                    format!("add a heading, and {}", self.heading_format()),
                ));
            }
            return if cells.len() == self.points_per_row * 3 {
                Ok(cells)
            } else {
                Err(wrong_count(cells.len()))
            };
        };
        // A stray delimiter, as in an unquoted `1,5`, has moved the numbers out of their columns.
        if row
            .cells
            .iter()
            .skip(layout.width)
            .any(|cell| number::is_number(cell))
        {
            let cause = format!(
                "this row has {} cells, and the heading has {}",
                row.cells.len(),
                layout.width
            );
            return Err(self.problem(
                row,
                cause,
                "name every column, and quote any cell that holds a delimiter",
            ));
        }
        heading::check_unit_cells(row, &layout.unit_columns)
            .map_err(|error| self.heading_problem(row, error))?;
        let cells = Vec::from_iter(layout.columns.iter().map(|&column| row.cell(column)));
        match cells.iter().filter(|cell| !cell.is_empty()).count() {
            filled if filled < cells.len() => Err(wrong_count(filled)),
            _ => Ok(cells),
        }
    }

    fn values(&self, data: &DataRow<'_>, numbers: &NumberReader) -> Result<Vec<f32>, Problem> {
        let value = |cell: &&str| match numbers.parse(cell) {
            Ok(value) => vector::check_coordinate(cell, value)
                .map_err(|cause| self.problem(data.row, cause, "give a point nearer the origin")),
            Err(NumberError::NotNumber) => Err(self.problem(
                data.row,
                format!("`{cell:.40}` is not a number"),
                self.row_format(),
            )),
            Err(NumberError::Ambiguous([one, other])) => {
                let cause = format!(
                    "`{cell}` may be {one} or {other}: its mark may be for decimals or for thousands"
                );
                Err(self.problem(
                    data.row,
                    cause,
                    "leave out a mark for thousands, or add a fourth decimal",
                ))
            }
        };
        data.cells.iter().map(value).collect()
    }
}

impl Layout {
    /// Whether a row that begins with `#` has it in a column of names, and a number for every coordinate.
    fn could_be_labelled_point(&self, row: &Row) -> bool {
        is_numbered_label(row)
            && self
                .columns
                .iter()
                .all(|&column| number::is_number(row.cell(column)))
    }
}

/// Whether the row's first cell is like `#1`, with no space after the mark.
fn is_numbered_label(row: &Row) -> bool {
    let label = row.cell(row.first_column()).strip_prefix('#');
    label.is_some_and(|label| label.starts_with(char::is_alphanumeric))
}

/// Whether `row` is one cell of words. A name with empty cells for its coordinates is not a title.
fn is_title(row: &Row, layout: Option<&Layout>) -> bool {
    let is_name = row.is_delimited
        && layout.is_some_and(|layout| !layout.columns.contains(&row.first_column()));
    let is_words = row
        .cell(row.first_column())
        .starts_with(char::is_alphabetic);
    row.filled().count() == 1 && is_words && !is_name && !row.is_like_data()
}

/// A row that is labelled as a total, or a last row that alone has no label and is the sum of the others.
fn find_summary<'a, const N: usize>(data: &[DataRow<'a>], points: &[[Vec3; N]]) -> Option<&'a Row> {
    let is_labelled = |data: &&DataRow<'_>| {
        let label = data
            .row
            .filled()
            .find(|cell| !number::is_number(cell))
            .unwrap_or_default();
        SUMMARY_LABELS.contains(&heading::words(label).join(" ").as_str())
    };
    if let Some(summary) = data.iter().find(is_labelled) {
        return Some(summary.row);
    }
    let (last, others) = data.split_last()?;
    let (last_points, other_points) = points.split_last()?;
    let is_sum = (0..N).all(|point| {
        let sum: Vec3 = other_points.iter().map(|row| row[point]).sum();
        sum.abs_diff_eq(last_points[point], sum.abs().max_element() * SUM_TOLERANCE)
    });
    let has_label = |data: &DataRow<'_>| data.row.filled().count() > data.cells.len();
    (others.len() >= 2 && is_sum && !has_label(last) && others.iter().all(has_label))
        .then_some(last.row)
}
