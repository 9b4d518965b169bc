//! Parses TOML into a tree of nodes.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{CHECK_PUNCTUATION, DocumentError};
use super::{Entry, MAX_DEPTH, Node, Value, lowercase_if_boolean};

pub(super) fn parse(text: &str) -> Result<Node, DocumentError> {
    let text = lowercase_booleans(text);
    let table = DeTable::parse(&text).map_err(|error| {
        let cause = format!("this is not valid TOML: {}", error.message());
        let offset = error.span().map_or(0, |span| span.start);
        DocumentError::new(cause, CHECK_PUNCTUATION).at(offset)
    })?;
    let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    convert(&root, 0)
}

/// Lowercases `TRUE` and the like, which the parser flags as errors. No span moves.
fn lowercase_booleans(text: &str) -> String {
    let mut corrected = text.to_owned();
    let (_, errors) = DeTable::parse_recoverable(text);
    for span in errors.iter().filter_map(toml::de::Error::span) {
        if let Some(word) = corrected.get_mut(span) {
            lowercase_if_boolean(word);
        }
    }
    corrected
}

fn convert(spanned: &Spanned<DeValue<'_>>, depth: usize) -> Result<Node, DocumentError> {
    let offset = spanned.span().start;
    if depth > MAX_DEPTH {
        return Err(DocumentError::nested_too_deep(offset));
    }
    let value = match spanned.get_ref() {
        DeValue::String(text) => Value::String(text.to_string()),
        DeValue::Datetime(datetime) => Value::String(datetime.to_string()),
        DeValue::Boolean(boolean) => Value::Bool(*boolean),
        DeValue::Integer(integer) => {
            match i128::from_str_radix(integer.as_str(), integer.radix()) {
                Ok(number) => Value::Number(number as f64),
                Err(_) => return Err(DocumentError::number_too_large(offset)),
            }
        }
        DeValue::Float(float) => match float.as_str().parse() {
            Ok(number) => Value::Number(number),
            Err(_) => return Err(DocumentError::number_too_large(offset)),
        },
        DeValue::Array(array) => {
            let items = array.iter().map(|item| convert(item, depth + 1));
            Value::Array(items.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let mut entries = Vec::new();
            for (key, value) in table {
                entries.push(Entry {
                    key: key.get_ref().to_string(),
                    key_offset: key.span().start,
                    node: convert(value, depth + 1)?,
                });
            }
            // The parser's table does not keep the order in which the keys are written.
            entries.sort_by_key(|entry| entry.key_offset);
            Value::Table(entries)
        }
    };
    Ok(Node { offset, value })
}
