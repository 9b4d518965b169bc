//! Lists of points, as spreadsheets and people write them.

use std::path::Path;

use anydown::formats::{Problem, read_text};
use anydown::glam::Vec3;

use crate::vector;

/// A row's cells, without the empty ones at its ends, and the byte at which it begins.
struct Row {
    cells: Vec<String>,
    /// How many empty cells came first.
    indent: usize,
    offset: usize,
}

fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let mut options = csv::ReaderBuilder::new();
    options.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
    let row = |record: csv::StringRecord| {
        let cells = record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty());
        let mut cells = Vec::from_iter(
            cells.map(|cell| cell.trim().trim_matches('"').replace(['\u{2212}', '\u{2013}'], "-")),
        );
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let indent = cells.iter().position(|cell| !cell.is_empty())?;
        // A row's position is where the last one ended, before any blank lines.
        let rest = text.get(record.position()?.byte() as usize..)?;
        Some(Row { cells: cells.split_off(indent), indent, offset: text.len() - rest.trim_start().len() })
    };
    options.from_reader(text.as_bytes()).records().flatten().filter_map(row).collect()
}

impl Row {
    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| cell.replace(',', ".").parse::<f32>().is_ok()).count()
    }

    /// A title, a note or a heading.
    fn is_words(&self) -> bool {
        let is_failed_formula =
            |cell: &String| cell.starts_with('#') && (cell.ends_with(['!', '?']) || cell == "#N/A");
        self.numbers() < 2
            && self.cells[0].parse::<f32>().is_err()
            && !self.cells.iter().any(is_failed_formula)
    }

    /// If it is a heading with `points` columns for each axis: where each number of a row is.
    fn columns(&self, points: usize) -> Option<Vec<usize>> {
        let names = |cell: &str, axis: &str| {
            cell.split(|letter: char| !letter.is_alphabetic()).any(|word| word.eq_ignore_ascii_case(axis))
        };
        let of = |axis: &str| {
            Vec::from_iter(
                (self.indent..)
                    .zip(&self.cells)
                    .filter(|(_, cell)| names(cell, axis))
                    .map(|(column, _)| column),
            )
        };
        let axes = Some(["x", "y", "z"].map(of))
            .filter(|axes| axes.iter().all(|columns| columns.len() == points))?;
        let mut all = Vec::from_iter((0..points).map(|point| axes.each_ref().map(|columns| columns[point])));
        let is_goal = |column: usize| {
            ["to", "goal", "end"].iter().any(|word| names(&self.cells[column - self.indent], word))
        };
        all.iter().all(|[x, y, z]| x != y && y != z && z != x).then_some(())?;
        all.sort_by_key(|columns| is_goal(columns[0]));
        Some(all.concat())
    }
}

/// With this mark between cells, a comma in one is a decimal point, unless it may as well mark thousands.
fn with_decimal_point(cell: &str, delimiter: u8) -> Result<String, String> {
    match cell.split_once(',') {
        Some((whole, rest))
            if rest.contains([',', '.']) || whole.contains('.') || (delimiter != b';' && rest.len() == 3) =>
        {
            Err(format!("in `{cell:.40}`, a mark may be for decimals or for thousands"))
        }
        _ => Ok(cell.replace(',', ".")),
    }
}

/// `N` points a row, between commas, semicolons, tabs or spaces. Rows of words before the first are
/// passed over, and if the last of them names the columns x, y and z, other columns are too.
pub(crate) fn read<const N: usize>(path: &Path) -> Result<Vec<[Vec3; N]>, Problem> {
    let (text, fix) = (
        read_text(path)?.replace("\r\n", "\n").replace('\r', "\n"),
        format!("write each row as {}, with a point for decimals", ["X,Y,Z"; N].join(",")),
    );
    let sample = &text[..text.floor_char_boundary(1 << 14)];
    let score = |&delimiter: &u8| rows(sample, delimiter).iter().filter(|row| row.numbers() >= 2).count();
    let delimiter = [b' ', b',', b'\t', b';']
        .into_iter()
        .max_by_key(score)
        .filter(|best| score(best) > 0)
        .unwrap_or(b',');
    let all = rows(&text, delimiter);
    let (heading, body) = all.split_at(all.iter().position(|row| !row.is_words()).unwrap_or(all.len()));
    if body.is_empty() {
        return Err(Problem::new(path, "no row has numbers in it", fix).at(&text, 0));
    }
    let columns = heading.last().and_then(|heading| heading.columns(N));
    let points = |row: &Row| {
        let named = |columns: &Vec<usize>| {
            columns.iter().filter_map(|column| row.cells.get(column.checked_sub(row.indent)?)).collect()
        };
        let width = heading.last().map_or(0, |heading| heading.indent + heading.cells.len());
        let cells: Vec<&String> = columns
            .as_ref()
            .filter(|_| row.indent + row.cells.len() <= width)
            .map_or_else(|| row.cells.iter().collect(), named);
        let cells =
            cells.into_iter().map(|cell| with_decimal_point(cell, delimiter)).collect::<Result<Vec<_>, _>>();
        cells
            .and_then(|cells| vector::from_words(&Vec::from_iter(cells.iter().map(String::as_str))))
            .map_err(|cause| Problem::new(path, cause, &fix).at(&text, row.offset))
    };
    body.iter().map(points).collect()
}
