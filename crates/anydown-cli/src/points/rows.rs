//! Splits delimited text into rows of cells.

use super::number;

/// The delimiters that are tried. Of those that do equally well, the last is taken.
const DELIMITERS: [u8; 5] = [b' ', b'|', b',', b'\t', b';'];
/// How many lines with a digit in them are looked at to choose the delimiter.
const SAMPLE_LINES: usize = 200;
/// What a comment begins with.
const COMMENT_MARKS: [&str; 2] = ["#", "//"];
/// The line above and below a list that was copied from Markdown.
const CODE_FENCE: &str = "```";
/// What people and programs write in place of a value, in lower case.
const MISSING_VALUES: [&str; 9] = [
    "n/a", "na", "nan", "null", "none", "nil", "?", "tbd", "#n/a",
];

/// A row that is not empty.
#[derive(Clone)]
pub(super) struct Row {
    /// The trimmed cells, up to the last that is not empty.
    pub(super) cells: Vec<String>,
    /// Whether there is a delimiter in the row, even if only before an empty cell.
    pub(super) is_delimited: bool,
    /// Whether a quotation mark in the row is not closed, so that later rows became part of it.
    pub(super) has_open_quote: bool,
    /// The byte of the text at which the row begins.
    pub(super) offset: usize,
}

/// Returns the delimiter that splits the most lines of `text` into three or more numbers. Lines
/// with two numbers break a tie. If no delimiter gives even that, it is the comma.
pub(super) fn find_delimiter(text: &str) -> u8 {
    let sample: Vec<&str> = text
        .lines()
        .filter(|line| line.contains(|character: char| character.is_ascii_digit()))
        .filter(|line| !line.starts_with("# "))
        .take(SAMPLE_LINES)
        .collect();
    let count_lines = |delimiter: u8, min_numbers: usize| {
        sample
            .iter()
            .filter(|line| count_numbers(line, delimiter) >= min_numbers)
            .count()
    };
    let best = DELIMITERS
        .into_iter()
        .max_by_key(|&delimiter| (count_lines(delimiter, 3), count_lines(delimiter, 2)));
    match best {
        Some(delimiter) if count_lines(delimiter, 2) > 0 => delimiter,
        _ => b',',
    }
}

/// Returns the rows of `text`, leaving out empty ones and code fences.
pub(super) fn split(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut rows = Vec::new();
    let mut start = 0;
    // Valid text in memory, with rows of any length, cannot fail to parse.
    while let Ok(true) = reader.read_record(&mut record) {
        let end = reader.position().byte() as usize;
        let source = text
            .get(start..end)
            .unwrap_or_default()
            .trim_start_matches(['\r', '\n']);
        let mut row = Row {
            cells: cells(&record, delimiter),
            is_delimited: record.len() > 1,
            has_open_quote: has_open_quote(source, &record, delimiter),
            offset: end - source.len(),
        };
        row.remove_trailing_comment();
        while row.cells.last().is_some_and(String::is_empty) {
            row.cells.pop();
        }
        if !row.cells.is_empty() && !row.cell(0).starts_with(CODE_FENCE) {
            rows.push(row);
        }
        start = end;
    }
    rows
}

/// Returns the trimmed cells of `record`.
fn cells(record: &csv::StringRecord, delimiter: u8) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for cell in record {
        // The CSV reader leaves the quotation marks on a cell that has a space before it.
        let cell = cell.trim().trim_matches('"').trim();
        if delimiter == b' ' {
            // Several spaces are one delimiter.
            if cell.is_empty() {
                continue;
            }
            // The unit in `x (m)` is not a column of its own.
            if cell.starts_with(['(', '['])
                && let Some(previous) = cells.last_mut()
                && previous.ends_with(char::is_alphabetic)
            {
                previous.push_str(cell);
                continue;
            }
        }
        cells.push(cell.to_owned());
    }
    cells
}

/// Returns whether a quoted cell has swallowed later rows by mistake. A quoted cell may span
/// several lines, but not if its quote is never closed or if one of those lines is a point.
fn has_open_quote(source: &str, record: &csv::StringRecord, delimiter: u8) -> bool {
    if !source.trim_end().contains('\n') {
        return false;
    }
    let mut lines = record
        .iter()
        .filter(|cell| cell.contains('\n'))
        .flat_map(str::lines);
    source.matches('"').count() % 2 == 1 || lines.any(|line| holds_point(line, delimiter))
}

/// Counts the numbers in a line. Quotation marks are ignored, so that an open one hides nothing.
fn count_numbers(line: &str, delimiter: u8) -> usize {
    let cells = line
        .split(char::from(delimiter))
        .map(|cell| cell.trim().trim_matches('"'));
    cells.filter(|cell| number::is_number(cell)).count()
}

fn holds_point(line: &str, delimiter: u8) -> bool {
    count_numbers(line, delimiter) >= 3
}

/// Returns whether `cell` stands for a value that is not there, as a spreadsheet's `#REF!` does.
fn is_missing_value(cell: &str) -> bool {
    let is_formula_error = cell.starts_with('#')
        && cell.ends_with(['!', '?'])
        && !cell.contains(|letter: char| letter.is_lowercase() || letter.is_whitespace());
    is_formula_error
        || MISSING_VALUES
            .iter()
            .any(|word| cell.eq_ignore_ascii_case(word))
}

impl Row {
    /// Returns the cell in `column`, which is empty past the row's end.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Returns the cells that are not empty.
    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells
            .iter()
            .map(String::as_str)
            .filter(|cell| !cell.is_empty())
    }

    /// Returns the first column that is not empty.
    pub(super) fn first_column(&self) -> usize {
        self.cells.iter().take_while(|cell| cell.is_empty()).count()
    }

    pub(super) fn count_numbers(&self) -> usize {
        self.filled().filter(|cell| number::is_number(cell)).count()
    }

    /// Returns whether the row was probably meant as a point, whether or not it is a valid one.
    pub(super) fn is_like_data(&self) -> bool {
        let begins_like_number = |cell: &&str| {
            let digits = cell.trim_start_matches(['-', '+', '.', '(', '[', '\u{2212}']);
            digits.starts_with(|letter: char| letter.is_ascii_digit())
        };
        let first = self.cell(self.first_column());
        number::is_number(first)
            || self.filled().filter(begins_like_number).count() >= 2
            || self.filled().any(is_missing_value)
            || DELIMITERS
                .into_iter()
                .any(|delimiter| holds_point(first, delimiter))
    }

    pub(super) fn is_comment(&self, delimiter: u8) -> bool {
        self.uncommented(delimiter).is_some()
    }

    /// Returns the row without its leading comment mark, or `None` if it is not a comment.
    pub(super) fn uncommented(&self, delimiter: u8) -> Option<Self> {
        let column = self.first_column();
        let first = self.cell(column);
        let mark = COMMENT_MARKS
            .into_iter()
            .find(|mark| first.starts_with(mark))?;
        let rest = first.trim_start_matches(mark).trim_start();
        // A spreadsheet shows a number that is too wide for its column as `####`.
        let is_overflow =
            first.len() > 2 && rest.is_empty() && delimiter != b' ' && self.count_numbers() > 0;
        if is_overflow || is_missing_value(first) {
            return None;
        }
        let mut row = self.clone();
        row.cells[column] = rest.to_owned();
        if delimiter == b' ' && rest.is_empty() {
            row.cells.remove(column);
        }
        Some(row)
    }

    /// Cuts off a comment that follows three or more numbers, as in `1, 2, 3 # door`.
    fn remove_trailing_comment(&mut self) {
        let mut numbers = 0;
        for (column, cell) in self.cells.iter().enumerate() {
            let mark = COMMENT_MARKS
                .into_iter()
                .filter_map(|mark| cell.find(mark))
                .min();
            let before = cell[..mark.unwrap_or(cell.len())].trim_end();
            let is_number = number::is_number(before);
            if is_number {
                numbers += 1;
            }
            // A cell such as `#4` or `#ff0000` is a value, so a mark that begins a cell needs a
            // space after it.
            let is_mark_alone = COMMENT_MARKS
                .iter()
                .any(|mark| cell.split(' ').next() == Some(mark));
            if mark.is_some() && numbers >= 3 && (is_number || is_mark_alone) {
                self.cells[column] = before.to_owned();
                self.cells.truncate(column + 1);
                return;
            }
        }
    }
}
