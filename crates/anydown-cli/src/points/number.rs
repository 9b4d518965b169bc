//! Parses numbers that have a decimal point or a decimal comma, and perhaps thousands separators.
//!
//! `1.200` and `1,200` can each mean two things. The file's other numbers must settle which, or
//! else the number is rejected as ambiguous.

/// Characters that only ever separate thousands: spaces of three widths, and two apostrophes.
const NEUTRAL_SEPARATORS: [char; 6] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '\u{2019}'];
/// The minus sign and the en dash, which word processors put in place of a hyphen.
const MINUS_SIGNS: [char; 2] = ['\u{2212}', '\u{2013}'];

/// One of the two ways to write numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Notation {
    /// `1,200.5`
    DecimalPoint,
    /// `1.200,5`
    DecimalComma,
}

impl Notation {
    fn decimal_mark(self) -> char {
        match self {
            Self::DecimalPoint => '.',
            Self::DecimalComma => ',',
        }
    }

    fn thousands_separator(self) -> char {
        match self {
            Self::DecimalPoint => ',',
            Self::DecimalComma => '.',
        }
    }

    /// Returns the value of `cell`, if it is a number in this notation.
    fn parse(self, cell: &str) -> Option<f32> {
        let cell = cell.chars().map(to_ascii).collect::<String>();
        let (whole, fraction) = match cell.split_once(self.decimal_mark()) {
            Some((whole, fraction)) => (whole, format!(".{fraction}")),
            None => (cell.as_str(), String::new()),
        };
        let is_separator =
            |mark: char| mark == self.thousands_separator() || NEUTRAL_SEPARATORS.contains(&mark);
        let groups: Vec<&str> = whole.split(is_separator).collect();
        if groups.len() > 1 && !are_thousands_groups(groups[0], &groups[1..]) {
            return None;
        }
        let plain = groups.concat() + &fraction;
        // Rust would also parse the words `inf` and `nan`.
        if !plain.contains(|character: char| character.is_ascii_digit()) {
            return None;
        }
        plain.parse().ok()
    }
}

/// Returns whether the groups of digits are as in `12,345,678`: one to three digits with no leading
/// zero, and then exactly three in each.
fn are_thousands_groups(first: &str, later: &[&str]) -> bool {
    let first = first.trim_start_matches(['-', '+']);
    let is_three_digits =
        |group: &&str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    (1..=3).contains(&first.len()) && !first.starts_with('0') && later.iter().all(is_three_digits)
}

/// Returns the ASCII form of a minus sign, or of a full-width character from an East Asian
/// keyboard.
fn to_ascii(character: char) -> char {
    /// How far each full-width form is from its ASCII character in Unicode.
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;

    match character {
        '\u{ff01}'..='\u{ff5e}' => {
            char::from_u32(u32::from(character) - FULL_WIDTH_OFFSET).unwrap_or(character)
        }
        _ if MINUS_SIGNS.contains(&character) => '-',
        _ => character,
    }
}

/// What a cell can mean.
enum Reading {
    NotNumber,
    /// The same value in both notations.
    Plain(f32),
    /// A number in this notation only.
    Only(Notation, f32),
    /// A different value in each notation.
    Either {
        with_point: f32,
        with_comma: f32,
    },
}

fn read(cell: &str) -> Reading {
    let with_point = Notation::DecimalPoint.parse(cell);
    let with_comma = Notation::DecimalComma.parse(cell);
    match (with_point, with_comma) {
        (None, None) => Reading::NotNumber,
        (Some(value), None) => Reading::Only(Notation::DecimalPoint, value),
        (None, Some(value)) => Reading::Only(Notation::DecimalComma, value),
        (Some(with_point), Some(with_comma)) if with_point == with_comma => {
            Reading::Plain(with_point)
        }
        (Some(with_point), Some(with_comma)) => Reading::Either {
            with_point,
            with_comma,
        },
    }
}

/// Returns whether `cell` is a number in either notation.
pub(super) fn is_number(cell: &str) -> bool {
    Notation::DecimalPoint
        .parse(cell)
        .or_else(|| Notation::DecimalComma.parse(cell))
        .is_some()
}

/// Reads the numbers of one file.
pub(super) struct NumberReader {
    /// The notation that the file is known or taken to be in.
    notation: Option<Notation>,
    /// Whether some number shows for certain that the file separates thousands.
    separates_thousands: bool,
}

impl NumberReader {
    /// Infers the notation from the `cells` that can be read in only one way, or else from the
    /// `delimiter`.
    pub(super) fn new<'a>(cells: impl Iterator<Item = &'a str>, delimiter: u8) -> Self {
        let mut seen = Vec::new();
        let mut separates_thousands = false;
        for cell in cells {
            if let Reading::Only(notation, _) = read(cell) {
                separates_thousands |= cell.contains(notation.thousands_separator());
                if !seen.contains(&notation) {
                    seen.push(notation);
                }
            }
        }
        let notation = match seen[..] {
            [only] => Some(only),
            // Spreadsheets put semicolons between cells where the comma is the decimal mark.
            [] if delimiter == b';' => Some(Notation::DecimalComma),
            [] => Some(Notation::DecimalPoint),
            _ => None,
        };
        Self {
            notation,
            separates_thousands,
        }
    }

    /// Returns the value of `cell`, or why it has none.
    pub(super) fn parse(&self, cell: &str) -> Result<f32, NumberError> {
        match read(cell) {
            Reading::NotNumber => Err(NumberError::NotNumber),
            Reading::Plain(value) | Reading::Only(_, value) => Ok(value),
            Reading::Either {
                with_point,
                with_comma,
            } => {
                let is_settled = |notation: &Notation| {
                    self.separates_thousands || cell.contains(notation.decimal_mark())
                };
                match self.notation.filter(is_settled) {
                    Some(Notation::DecimalPoint) => Ok(with_point),
                    Some(Notation::DecimalComma) => Ok(with_comma),
                    None => Err(NumberError::Ambiguous {
                        with_point,
                        with_comma,
                    }),
                }
            }
        }
    }
}

/// Why a cell has no value.
pub(super) enum NumberError {
    NotNumber,
    /// The cell has a different value in each notation, and the file does not settle which.
    Ambiguous {
        with_point: f32,
        with_comma: f32,
    },
}
