//! Escapes control characters, so that names in a user's files cannot control the terminal.

use std::fmt::Display;
use std::io::{self, Write};

use anydown::formats::Problem;

/// Returns whether `character` acts on a terminal or the layout of text, instead of being shown.
fn is_control(character: char) -> bool {
    let is_line_separator = matches!(character, '\u{2028}' | '\u{2029}');
    let is_bidi_control = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    // XML forbids these two, so an SVG could not hold them.
    let is_noncharacter = matches!(character, '\u{fffe}' | '\u{ffff}');
    character.is_control() || is_line_separator || is_bidi_control || is_noncharacter
}

/// Returns `text` on one line, with each control character escaped as in JSON and TOML: `\u001b`.
pub(crate) fn escape(text: impl Display) -> String {
    escape_where(&text.to_string(), is_control)
}

/// Returns the message of `problem`. Its own line breaks stay, and those in the user's text are
/// escaped.
pub(crate) fn describe(problem: &Problem) -> String {
    let file = problem.file().display().to_string();
    let mut message = problem.to_string();
    for part in [&file, problem.cause(), problem.fix()] {
        message = message.replacen(part, &escape(part), 1);
    }
    message
}

fn escape_where(text: &str, must_escape: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if must_escape(character) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// A writer that escapes every control character except the line feed. Escaped JSON has the same
/// meaning as the original.
///
/// Each write must hold whole characters, as those of `write!` and `serde_json` do.
pub(crate) struct Escaping<W>(pub(crate) W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
            return self.0.write(bytes);
        }
        let text = String::from_utf8_lossy(bytes);
        let escaped = escape_where(&text, |character| {
            character != '\n' && is_control(character)
        });
        self.0.write_all(escaped.as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Prints a line on stderr. Unlike `eprintln!`, it ignores a failed write, because there is
/// nowhere left to report it.
pub(crate) fn report(message: impl Display) {
    _ = Escaping(io::stderr()).write_all(format!("{message}\n").as_bytes());
}

/// Prints a warning on stderr.
pub(crate) fn warn(message: impl Display) {
    report(format_args!("warning: {message}"));
}
