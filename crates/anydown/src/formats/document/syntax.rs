//! Builds the tree from each parser's output.

use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::de::Mistake;
use super::{Entry, Node, Value};

/// Deeper nesting than this is refused, before it can exhaust the stack.
const DEEPEST: usize = 100;

/// Spreadsheets write `TRUE`, and Python writes `True`.
fn lower_if_truth(word: &mut str) {
    if ["true", "false"].iter().any(|truth| word.eq_ignore_ascii_case(truth)) {
        word.make_ascii_lowercase();
    }
}

pub(super) fn toml(text: &str) -> Result<Node, Mistake> {
    let mut mended = text.to_owned();
    for span in DeTable::parse_recoverable(text).1.iter().filter_map(toml::de::Error::span) {
        mended.get_mut(span).into_iter().for_each(lower_if_truth);
    }
    let table = DeTable::parse(&mended).map_err(|error| {
        let cause = format!("this is not valid TOML: {}", error.message());
        Mistake::new(cause, "check the quotes, commas and brackets here")
            .at(error.span().map_or(0, |span| span.start))
    })?;
    from_toml(&Spanned::new(0..0, DeValue::Table(table.into_inner())), 0)
}

fn from_toml(spanned: &Spanned<DeValue<'_>>, depth: usize) -> Result<Node, Mistake> {
    let offset = spanned.span().start;
    let too_large = || Mistake::new("this number is too large", "give a smaller one").at(offset);
    let value = match spanned.get_ref() {
        _ if depth > DEEPEST => return Err(too_deep(offset)),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Datetime(time) => Value::Text(time.to_string()),
        &DeValue::Boolean(truth) => Value::Bool(truth),
        DeValue::Integer(whole) => {
            Value::Number(i128::from_str_radix(whole.as_str(), whole.radix()).map_err(|_| too_large())? as f64)
        }
        DeValue::Float(float) => Value::Number(float.as_str().parse().map_err(|_| too_large())?),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| from_toml(item, depth + 1)).collect::<Result<_, _>>()?)
        }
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
    Mistake::new(format!("values are nested over {DEEPEST} deep"), "flatten them").at(offset)
}

pub(super) fn json(text: &str) -> Result<Node, Mistake> {
    let (mut mended, mut is_quoted, mut is_escaped) = (text.to_owned(), false, false);
    for (at, byte) in text.bytes().enumerate() {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        if !is_quoted && matches!(byte, b'T' | b'F') {
            mended.get_mut(at..at + 4 + usize::from(byte == b'F')).into_iter().for_each(lower_if_truth);
        }
    }
    from_json(&mended, serde_json::from_str(&mended).map_err(|error| json_mistake(text, &error))?, 0)
}

/// serde_json gives a line and a column of `text`, and repeats them in its message.
pub(in crate::formats) fn json_mistake(text: &str, error: &serde_json::Error) -> Mistake {
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let message = error.to_string();
    let cause = format!("this is not valid JSON: {}", message.split(" at line ").next().unwrap_or_default());
    Mistake::new(cause, "check the quotes, commas and brackets here")
        .at(line_start + error.column().saturating_sub(1))
}

/// A raw value borrows from the text, so its address tells where it was written.
fn from_json(text: &str, raw: &RawValue, depth: usize) -> Result<Node, Mistake> {
    let offset_of = |raw: &RawValue| raw.get().as_ptr().addr() - text.as_ptr().addr();
    let (offset, source) = (offset_of(raw), raw.get());
    let here = |error: serde_json::Error| Mistake { offset: Some(offset), ..json_mistake(source, &error) };
    let value = match source.as_bytes().first() {
        _ if depth > DEEPEST => return Err(too_deep(offset)),
        Some(b'{') => {
            let mut entries = Vec::new();
            for (key, value) in
                serde_json::Deserializer::from_str(source).deserialize_map(Pairs).map_err(here)?
            {
                let node = from_json(text, value, depth + 1)?;
                entries.push(Entry {
                    key: serde_json::from_str(key.get()).map_err(here)?,
                    key_offset: offset_of(key),
                    node,
                });
            }
            Value::Table(entries)
        }
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(source).map_err(here)?;
            Value::List(
                items.into_iter().map(|item| from_json(text, item, depth + 1)).collect::<Result<_, _>>()?,
            )
        }
        Some(b'"') => Value::Text(serde_json::from_str(source).map_err(here)?),
        Some(b'n') => Value::Null,
        Some(b't' | b'f') => Value::Bool(source == "true"),
        _ => Value::Number(serde_json::from_str(source).map_err(here)?),
    };
    Ok(Node { offset, value })
}

/// Reads an object's pairs in order, repeats included.
struct Pairs;

impl<'de> Visitor<'de> for Pairs {
    type Value = Vec<(&'de RawValue, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
