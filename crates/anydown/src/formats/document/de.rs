//! Lets serde read the tree, with errors in a designer's words and at the right place.
//!
//! An enum is read from its name, or from a table whose `type` or `rule` key gives the name.
//! A key whose value is null is read as if it were left out.

use std::fmt::Display;
use std::path::Path;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error, Expected, Unexpected, Visitor};

use super::{Entry, Node, Value, is_spelling_of};
use crate::formats::Problem;
use crate::invalid::suggest;

const TAGS: [&str; 2] = ["type", "rule"];

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(in crate::formats) struct Mistake {
    pub(super) offset: Option<usize>,
    pub(super) cause: String,
    pub(super) fix: String,
}

impl Mistake {
    pub(super) fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            offset: None,
            cause: cause.into(),
            fix: fix.into(),
        }
    }

    /// The innermost place is the one that is kept.
    pub(super) fn at(self, offset: usize) -> Self {
        Self {
            offset: self.offset.or(Some(offset)),
            ..self
        }
    }

    pub(super) fn in_file(self, path: &Path, text: &str) -> Problem {
        Problem::new(path, self.cause, self.fix).at(text, self.offset.unwrap_or(0))
    }
}

impl Error for Mistake {
    /// A message may hold a fix after a semicolon.
    fn custom<T: Display>(message: T) -> Self {
        let message = message.to_string();
        let (cause, fix) = message
            .split_once("; ")
            .unwrap_or((&message, "correct this value"));
        Self::new(cause, fix)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "a table".to_owned(),
            Unexpected::Unit => "null".to_owned(),
            Unexpected::Str(text) => {
                format!("the text \"{}\"", text.chars().take(40).collect::<String>())
            }
            Unexpected::Float(number) => format!("the number {number}"),
            Unexpected::Signed(number) => format!("the number {number}"),
            other => other.to_string(),
        };
        let expected = expected.to_string();
        let wanted = match expected.as_str() {
            "f32" | "f64" => "a number",
            "i32" | "i64" => "a whole number",
            "u32" | "u64" | "usize" => "a whole number, zero or more",
            "u8" => "a whole number from 0 to 255",
            "u16" => "a whole number from 0 to 65,535",
            "a boolean" => "true or false",
            "a string" => "text in quotes",
            "a sequence" => "a list: in TOML, [ ... ] or a [[double-bracketed]] heading",
            name if name.ends_with("f32 values") => "a list of numbers, such as [0, 1, 0]",
            name if name.starts_with("struct ") || name == "a map" => "a table of keys",
            other => other,
        };
        Self::new(
            format!("{found} does not fit here"),
            format!("give {wanted}"),
        )
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::new(
            format!("`{name}` is not one of the choices"),
            suggest(name, known.iter().copied()),
        )
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        let fix = if known.is_empty() {
            "remove it".to_owned()
        } else {
            suggest(key, known.iter().copied())
        };
        Self::new(format!("unknown key `{key}`"), fix)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("`{key}` is missing"), format!("add `{key}`"))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::new(format!("`{key}` is given twice"), "keep one")
    }
}

pub(super) fn read<T: DeserializeOwned>(node: &Node) -> Result<T, Mistake> {
    T::deserialize(node).map_err(|mistake| mistake.at(node.offset))
}

fn seeded<'de, S: DeserializeSeed<'de>>(seed: S, node: &'de Node) -> Result<S::Value, Mistake> {
    seed.deserialize(node)
        .map_err(|mistake| mistake.at(node.offset))
}

impl<'de> de::Deserializer<'de> for &'de Node {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match &self.value {
            Value::Null => visitor.visit_unit(),
            &Value::Bool(truth) => visitor.visit_bool(truth),
            &Value::Number(number) if number.fract() == 0.0 && number.abs() < 9e15 => {
                visitor.visit_i64(number as i64)
            }
            &Value::Number(number) => visitor.visit_f64(number),
            Value::Text(text) => visitor.visit_borrowed_str(text),
            Value::List(items) => visitor.visit_seq(Items(items.iter())),
            Value::Table(entries) => visitor.visit_map(Entries {
                entries,
                tag: None,
                known: &[],
            }),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        if self.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        match &self.value {
            Value::List(items) if items.len() != length => Err(Mistake::new(
                format!("this list has {} values", items.len()),
                format!("give {length}"),
            )),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        match &self.value {
            // serde would fill the fields in order, which nobody means.
            Value::List(_) => Err(Mistake::invalid_type(Unexpected::Seq, &visitor)),
            Value::Table(entries) => visitor.visit_map(Entries {
                entries,
                tag: None,
                known,
            }),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let choices = || format!("`{}`", names.join("`, `"));
        match &self.value {
            Value::Text(_) => visitor.visit_enum(Choice {
                name: self,
                names,
                rest: Entries {
                    entries: &[],
                    tag: None,
                    known: &[],
                },
            }),
            Value::Table(entries) => {
                let Some(tag) = entries
                    .iter()
                    .find(|entry| TAGS.iter().any(|tag| is_spelling_of(&entry.key, tag)))
                else {
                    let tag = if names.contains(&"defer") {
                        TAGS[1]
                    } else {
                        TAGS[0]
                    };
                    return Err(Mistake::new(
                        format!("`{tag}` is missing"),
                        format!("add `{tag}`: one of {}", choices()),
                    ));
                };
                visitor.visit_enum(Choice {
                    name: &tag.node,
                    names,
                    rest: Entries {
                        entries,
                        tag: Some(tag.key_offset),
                        known: &[],
                    },
                })
            }
            _ => Err(Mistake::new(
                "this value does not fit here",
                format!("give one of {}", choices()),
            )),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq map identifier
    }
}

struct Items<'de>(std::slice::Iter<'de, Node>);

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Mistake;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        self.0.next().map(|node| seeded(seed, node)).transpose()
    }
}

struct Entries<'de> {
    entries: &'de [Entry],
    /// The offset of a key to pass over.
    tag: Option<usize>,
    /// The keys that are expected, as they are spelt in the code.
    known: &'static [&'static str],
}

impl Entries<'_> {
    /// Whether `entry` is the tag or a null. A misspelt key is not skipped, so that it is still reported.
    fn skips(&self, entry: &Entry) -> bool {
        let is_known = || {
            self.known.is_empty()
                || self
                    .known
                    .iter()
                    .any(|known| is_spelling_of(&entry.key, known))
        };
        Some(entry.key_offset) == self.tag || (entry.node.is_null() && is_known())
    }
}

/// Reads the one of `known` that `written` is a spelling of, or else `written` itself.
fn word<'de, S: DeserializeSeed<'de>>(
    seed: S,
    written: &str,
    known: &[&str],
) -> Result<S::Value, Mistake> {
    seed.deserialize(StrDeserializer::new(
        known
            .iter()
            .find(|known| is_spelling_of(written, known))
            .unwrap_or(&written),
    ))
}

/// What is left of a table once its tag has been read.
impl<'de> de::Deserializer<'de> for Entries<'de> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_map(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_map(Self { known, ..self })
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de> de::MapAccess<'de> for Entries<'de> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        while self.entries.first().is_some_and(|entry| self.skips(entry)) {
            self.entries = &self.entries[1..];
        }
        let Some(entry) = self.entries.first() else {
            return Ok(None);
        };
        let known = self
            .known
            .iter()
            .find(|known| is_spelling_of(&entry.key, known));
        if let Some((known, again)) = known.and_then(|known| {
            Some((
                known,
                self.entries[1..]
                    .iter()
                    .find(|later| is_spelling_of(&later.key, known) && !later.node.is_null())?,
            ))
        }) {
            return Err(Mistake::duplicate_field(known).at(again.key_offset));
        }
        word(seed, &entry.key, self.known)
            .map(Some)
            .map_err(|mistake| mistake.at(entry.key_offset))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        let entry = self
            .entries
            .split_off_first()
            .ok_or_else(|| Mistake::custom("a key has no value"))?;
        seeded(seed, &entry.node)
    }
}

struct Choice<'de> {
    name: &'de Node,
    names: &'static [&'static str],
    rest: Entries<'de>,
}

impl<'de> de::EnumAccess<'de> for Choice<'de> {
    type Error = Mistake;
    type Variant = Entries<'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Entries<'de>), Mistake> {
        match &self.name.value {
            Value::Text(name) => Ok((
                word(seed, name, self.names).map_err(|mistake| mistake.at(self.name.offset))?,
                self.rest,
            )),
            _ => Err(
                Mistake::new("this value does not fit here", "give a name in quotes")
                    .at(self.name.offset),
            ),
        }
    }
}

impl<'de> de::VariantAccess<'de> for Entries<'de> {
    type Error = Mistake;

    fn unit_variant(self) -> Result<(), Mistake> {
        let extra = self
            .entries
            .iter()
            .find(|entry| Some(entry.key_offset) != self.tag);
        extra.map_or(Ok(()), |entry| {
            Err(Mistake::unknown_field(&entry.key, &[]).at(entry.key_offset))
        })
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Mistake> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_map(self)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_map(Self { known, ..self })
    }
}
