//! Builds the tree from each parser's output.

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast, parse_to_ast};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::de::Mistake;
use super::{Entry, Node, Value};

/// Deeper nesting than this is refused, before it can exhaust the stack.
const DEEPEST: usize = 100;
const CHECK_PUNCTUATION: &str = "check the quotes, commas and brackets here";
const CLOSE_COMMENT: &str = "end it with `*/`";

/// JSON with comments and trailing commas, as editors write their own settings.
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

/// Spreadsheets write `TRUE`, and Python writes `True`.
fn lower_if_truth(word: &mut str) {
    if ["true", "false"]
        .iter()
        .any(|truth| word.eq_ignore_ascii_case(truth))
    {
        word.make_ascii_lowercase();
    }
}

pub(super) fn toml(text: &str) -> Result<Node, Mistake> {
    let mut mended = text.to_owned();
    for span in DeTable::parse_recoverable(text)
        .1
        .iter()
        .filter_map(toml::de::Error::span)
    {
        mended.get_mut(span).into_iter().for_each(lower_if_truth);
    }
    let table = DeTable::parse(&mended).map_err(|error| {
        let cause = format!("this is not valid TOML: {}", error.message());
        Mistake::new(cause, CHECK_PUNCTUATION).at(error.span().map_or(0, |span| span.start))
    })?;
    from_toml(&Spanned::new(0..0, DeValue::Table(table.into_inner())), 0)
}

fn from_toml(spanned: &Spanned<DeValue<'_>>, depth: usize) -> Result<Node, Mistake> {
    let offset = spanned.span().start;
    let value = match spanned.get_ref() {
        _ if depth > DEEPEST => return Err(too_deep(offset)),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Datetime(time) => Value::Text(time.to_string()),
        &DeValue::Boolean(truth) => Value::Bool(truth),
        DeValue::Integer(whole) => Value::Number(
            i128::from_str_radix(whole.as_str(), whole.radix()).map_err(|_| too_large(offset))?
                as f64,
        ),
        DeValue::Float(float) => {
            Value::Number(float.as_str().parse().map_err(|_| too_large(offset))?)
        }
        DeValue::Array(items) => Value::List(
            items
                .iter()
                .map(|item| from_toml(item, depth + 1))
                .collect::<Result<_, _>>()?,
        ),
        DeValue::Table(table) => {
            let mut entries = Vec::new();
            for (key, value) in table {
                entries.push(Entry {
                    key: key.get_ref().to_string(),
                    key_offset: key.span().start,
                    node: from_toml(value, depth + 1)?,
                });
            }
            entries.sort_by_key(|entry| entry.key_offset);
            Value::Table(entries)
        }
    };
    Ok(Node { offset, value })
}

fn too_deep(offset: usize) -> Mistake {
    Mistake::new(
        format!("values are nested over {DEEPEST} deep"),
        "flatten them",
    )
    .at(offset)
}

fn too_large(offset: usize) -> Mistake {
    Mistake::new("this number is too large", "give a smaller one").at(offset)
}

pub(super) fn json(text: &str) -> Result<Node, Mistake> {
    let mut mended = text.to_owned();
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    while let Ok(Some(token)) = scanner.scan() {
        if let Token::Word(_) = token {
            lower_if_truth(&mut mended[scanner.token_start()..scanner.token_end()]);
        }
    }
    let parsed = parse_to_ast(&mended, &CollectOptions::default(), &JSON_DIALECT)
        .map_err(|error| json_mistake(&error, text))?;
    let Some(root) = parsed.value else {
        return Err(Mistake::new(
            "the file holds only comments",
            "write the keys between { and }",
        ));
    };
    from_json(root, 0)
}

/// The offset of the first `/*` comment that has swallowed the start of another, among those that the
/// parser passed before it stopped at byte `error_end`.
///
/// An unclosed comment ends at the `*/` of the next one. The parser then stumbles over what the two
/// have hidden, which may be far from the cause.
fn find_runaway_comment(text: &str, error_end: usize) -> Option<usize> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::CommentBlock(comment) if holds_comment_start(comment) => {
                return Some(scanner.token_start());
            }
            Token::CommentBlock(_) | Token::CommentLine(_) => {}
            _ if scanner.token_start() >= error_end => break,
            _ => {}
        }
    }
    None
}

/// Whether `comment` has a `/*` where JSON would allow one. The one in `meshes/*.obj` does not count.
fn holds_comment_start(comment: &str) -> bool {
    let may_precede = |c: char| c.is_whitespace() || "{}[],:\"".contains(c);
    comment
        .match_indices("/*")
        .any(|(offset, _)| comment[..offset].ends_with(may_precede))
}

fn json_mistake(error: &ParseError, text: &str) -> Mistake {
    let offset = error.range().start;
    if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) {
        return too_deep(offset);
    }
    if matches!(error.kind(), ParseErrorKind::UnterminatedCommentBlock) {
        return Mistake::new("this comment is never closed", CLOSE_COMMENT).at(offset);
    }
    if let Some(start) = find_runaway_comment(text, error.range().end) {
        let cause = "this comment is not closed before the next one begins";
        return Mistake::new(cause, CLOSE_COMMENT).at(start);
    }
    Mistake::new(
        format!("this is not valid JSON: {}", error.kind()),
        CHECK_PUNCTUATION,
    )
    .at(offset)
}

fn from_json(parsed: ast::Value<'_>, depth: usize) -> Result<Node, Mistake> {
    let offset = parsed.start();
    let value = match parsed {
        _ if depth > DEEPEST => return Err(too_deep(offset)),
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(truth) => Value::Bool(truth.value),
        ast::Value::StringLit(text) => Value::Text(text.value.into_owned()),
        ast::Value::NumberLit(number) => match number.value.parse::<f64>() {
            Ok(number) if number.is_finite() => Value::Number(number),
            _ => return Err(too_large(offset)),
        },
        ast::Value::Array(array) => {
            let items = array
                .elements
                .into_iter()
                .map(|item| from_json(item, depth + 1));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let mut entries = Vec::new();
            for property in object.properties {
                entries.push(Entry {
                    key_offset: property.name.start(),
                    key: property.name.into_string(),
                    node: from_json(property.value, depth + 1)?,
                });
            }
            Value::Table(entries)
        }
    };
    Ok(Node { offset, value })
}
