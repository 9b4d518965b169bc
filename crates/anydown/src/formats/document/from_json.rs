//! Parses JSON with comments (JSONC) into a tree of nodes.

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast, parse_to_ast};

use super::error::{CHECK_PUNCTUATION, DocumentError};
use super::{Entry, MAX_DEPTH, Node, Value, lowercase_if_boolean};

/// The fix for a block comment that is not closed.
const CLOSE_COMMENT: &str = "end it with `*/`";

/// The dialect allows comments and trailing commas, as editors do in their own settings files.
const JSON_DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(text: &str) -> Result<Node, DocumentError> {
    let corrected = lowercase_booleans(text);
    let parsed = parse_to_ast(&corrected, &CollectOptions::default(), &JSON_DIALECT)
        .map_err(|error| syntax_error(&error, text))?;
    let Some(root) = parsed.value else {
        let fix = "write the keys between { and }";
        return Err(DocumentError::new("the file holds only comments", fix));
    };
    convert(root, 0)
}

/// Lowercases `TRUE` and the like, which the scanner takes for bare words. No span moves.
fn lowercase_booleans(text: &str) -> String {
    let mut corrected = text.to_owned();
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    while let Ok(Some(token)) = scanner.scan() {
        if let Token::Word(_) = token {
            lowercase_if_boolean(&mut corrected[scanner.token_start()..scanner.token_end()]);
        }
    }
    corrected
}

fn convert(parsed: ast::Value<'_>, depth: usize) -> Result<Node, DocumentError> {
    let offset = parsed.start();
    if depth > MAX_DEPTH {
        return Err(DocumentError::nested_too_deep(offset));
    }
    let value = match parsed {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(literal) => Value::Bool(literal.value),
        ast::Value::StringLit(literal) => Value::String(literal.value.into_owned()),
        ast::Value::NumberLit(literal) => match literal.value.parse::<f64>() {
            Ok(number) if number.is_finite() => Value::Number(number),
            _ => return Err(DocumentError::number_too_large(offset)),
        },
        ast::Value::Array(array) => {
            let elements = array.elements.into_iter();
            let items = elements.map(|element| convert(element, depth + 1));
            Value::Array(items.collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let mut entries = Vec::new();
            for property in object.properties {
                entries.push(Entry {
                    key_offset: property.name.start(),
                    key: property.name.into_string(),
                    node: convert(property.value, depth + 1)?,
                });
            }
            Value::Table(entries)
        }
    };
    Ok(Node { offset, value })
}

/// Rewords the parser's error. If an unclosed comment is the likely cause, the error points at that.
fn syntax_error(error: &ParseError, text: &str) -> DocumentError {
    let offset = error.range().start;
    if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) {
        return DocumentError::nested_too_deep(offset);
    }
    if matches!(error.kind(), ParseErrorKind::UnterminatedCommentBlock) {
        return DocumentError::new("this comment is never closed", CLOSE_COMMENT).at(offset);
    }
    if let Some(comment_offset) = find_unclosed_comment(text, error.range().end) {
        let cause = "this comment is not closed before the next one begins";
        return DocumentError::new(cause, CLOSE_COMMENT).at(comment_offset);
    }
    let cause = format!("this is not valid JSON: {}", error.kind());
    DocumentError::new(cause, CHECK_PUNCTUATION).at(offset)
}

/// Returns the offset of the first block comment that contains the start of another, among those that the
/// parser passed before it stopped at byte `error_end`.
///
/// An unclosed comment ends at the `*/` of the next one. The parser then fails because the text between
/// them is missing, and that failure may be far from its cause.
fn find_unclosed_comment(text: &str, error_end: usize) -> Option<usize> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::CommentBlock(comment) if contains_comment_start(comment) => {
                return Some(scanner.token_start());
            }
            Token::CommentBlock(_) | Token::CommentLine(_) => {}
            _ if scanner.token_start() >= error_end => break,
            _ => {}
        }
    }
    None
}

/// Returns whether `comment` has a `/*` where JSON would allow one. The one in `meshes/*.obj` does not count.
fn contains_comment_start(comment: &str) -> bool {
    let may_precede = |c: char| c.is_whitespace() || "{}[],:\"".contains(c);
    comment
        .match_indices("/*")
        .any(|(offset, _)| comment[..offset].ends_with(may_precede))
}
