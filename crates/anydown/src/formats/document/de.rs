//! A serde deserializer for the tree, which gives each error the offset of the key or value that caused it.
//!
//! - Keys and variant names match in any spelling that [`is_spelling_of`] accepts.
//! - An enum is read from its variant's name, or from a table whose tag key, `type` or `rule`, names it.
//! - A key whose value is null is read as if it were absent.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Error, Unexpected, Visitor};

use super::error::DocumentError;
use super::{Entry, Node, Value, is_spelling_of};

/// The tag key of most enums, such as shapes.
const TYPE_TAG: &str = "type";
/// The tag key of a source's merge rule. Every enum accepts either tag.
const RULE_TAG: &str = "rule";
/// A whole number below this magnitude is passed to serde as an integer. An `f64` is exact up to 2⁵³.
const MAX_EXACT_INTEGER: f64 = 9e15;

impl<'de> de::Deserializer<'de> for &'de Node {
    type Error = DocumentError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        match &self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(boolean) => visitor.visit_bool(*boolean),
            Value::Number(number) if number.fract() == 0.0 && number.abs() < MAX_EXACT_INTEGER => {
                visitor.visit_i64(*number as i64)
            }
            Value::Number(number) => visitor.visit_f64(*number),
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Array(items) => visitor.visit_seq(ArrayReader(items.iter())),
            Value::Table(entries) => visitor.visit_map(TableReader::new(entries)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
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
    ) -> Result<V::Value, Self::Error> {
        if let Value::Array(items) = &self.value
            && items.len() != length
        {
            let cause = format!("this list has {} values", items.len());
            return Err(DocumentError::new(cause, format!("give {length}")));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        match &self.value {
            Value::Array(_) if name == super::ARRAY_OR_TABLE => self.deserialize_any(visitor),
            // serde would fill the fields from an array by position, which no author intends.
            Value::Array(_) => Err(DocumentError::invalid_type(Unexpected::Seq, &visitor)),
            Value::Table(entries) => {
                visitor.visit_map(TableReader::new(entries).with_fields(fields))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        let reader = match &self.value {
            Value::String(_) => EnumReader {
                variant_name: self,
                variants,
                content: TableReader::new(&[]),
            },
            Value::Table(entries) => EnumReader::from_tagged_table(entries, variants)?,
            _ => {
                let fix = format!("give one of {}", quoted_list(variants));
                return Err(DocumentError::new("this value does not fit here", fix));
            }
        };
        visitor.visit_enum(reader)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq map identifier
    }
}

/// Deserializes `node`. An error that has no offset yet gets the node's.
fn deserialize_node<'de, S: DeserializeSeed<'de>>(
    seed: S,
    node: &'de Node,
) -> Result<S::Value, DocumentError> {
    seed.deserialize(node)
        .map_err(|error| error.at(node.offset))
}

/// Returns the one of `names` of which `written` is a spelling.
fn canonical_name(written: &str, names: &[&'static str]) -> Option<&'static str> {
    let mut names = names.iter().copied();
    names.find(|name| is_spelling_of(written, name))
}

/// Deserializes a key or a variant name, in its canonical spelling if it is one of `names`.
fn deserialize_name<'de, S: DeserializeSeed<'de>>(
    seed: S,
    written: &str,
    names: &[&'static str],
) -> Result<S::Value, DocumentError> {
    let name = canonical_name(written, names).unwrap_or(written);
    seed.deserialize(StrDeserializer::new(name))
}

fn quoted_list(names: &[&str]) -> String {
    format!("`{}`", names.join("`, `"))
}

/// Passes the items of an array to serde.
struct ArrayReader<'de>(std::slice::Iter<'de, Node>);

impl<'de> de::SeqAccess<'de> for ArrayReader<'de> {
    type Error = DocumentError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Self::Error> {
        let item = self.0.next();
        item.map(|node| deserialize_node(seed, node)).transpose()
    }
}

/// Passes the entries of a table to serde, as a map, a struct or the content of an enum variant.
struct TableReader<'de> {
    /// The entries that have not been read yet.
    remaining: &'de [Entry],
    /// The offset of the enum's tag key, which is skipped.
    tag_offset: Option<usize>,
    /// The struct's field names. The list is empty if the table is read as a map.
    fields: &'static [&'static str],
}

impl<'de> TableReader<'de> {
    fn new(entries: &'de [Entry]) -> Self {
        Self {
            remaining: entries,
            tag_offset: None,
            fields: &[],
        }
    }

    fn with_fields(self, fields: &'static [&'static str]) -> Self {
        Self { fields, ..self }
    }

    fn is_tag(&self, entry: &Entry) -> bool {
        Some(entry.key_offset) == self.tag_offset
    }

    /// Returns whether `entry` is the tag or is null. A misspelt key is never skipped, so that it is reported.
    fn should_skip(&self, entry: &Entry) -> bool {
        let is_known =
            || self.fields.is_empty() || canonical_name(&entry.key, self.fields).is_some();
        self.is_tag(entry) || (entry.node.is_null() && is_known())
    }

    /// Fails if one of the `later` entries sets the same field as `entry`, in any spelling.
    fn check_unique(&self, entry: &Entry, later: &[Entry]) -> Result<(), DocumentError> {
        let Some(field) = canonical_name(&entry.key, self.fields) else {
            return Ok(());
        };
        for other in later {
            if is_spelling_of(&other.key, field) && !other.node.is_null() {
                return Err(DocumentError::duplicate_field(field).at(other.key_offset));
            }
        }
        Ok(())
    }
}

impl<'de> de::MapAccess<'de> for TableReader<'de> {
    type Error = DocumentError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Self::Error> {
        while let [entry, later @ ..] = self.remaining {
            if self.should_skip(entry) {
                self.remaining = later;
                continue;
            }
            // The entry stays first in `remaining` until its value is read.
            self.check_unique(entry, later)?;
            let key = deserialize_name(seed, &entry.key, self.fields)
                .map_err(|error| error.at(entry.key_offset))?;
            return Ok(Some(key));
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, Self::Error> {
        match self.remaining.split_off_first() {
            Some(entry) => deserialize_node(seed, &entry.node),
            None => Err(DocumentError::custom("a key has no value")),
        }
    }
}

/// The value of a newtype variant is deserialized from the entries beside the tag.
impl<'de> de::Deserializer<'de> for TableReader<'de> {
    type Error = DocumentError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_map(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        visitor.visit_map(self.with_fields(fields))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de> de::VariantAccess<'de> for TableReader<'de> {
    type Error = DocumentError;

    fn unit_variant(self) -> Result<(), Self::Error> {
        match self.remaining.iter().find(|entry| !self.is_tag(entry)) {
            Some(extra) => Err(DocumentError::unknown_field(&extra.key, &[]).at(extra.key_offset)),
            None => Ok(()),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<S::Value, Self::Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(
        self,
        _length: usize,
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        visitor.visit_map(self)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        visitor.visit_map(self.with_fields(fields))
    }
}

/// Passes an enum to serde: first the name of its variant, and then that variant's content.
struct EnumReader<'de> {
    variant_name: &'de Node,
    variants: &'static [&'static str],
    content: TableReader<'de>,
}

impl<'de> EnumReader<'de> {
    fn from_tagged_table(
        entries: &'de [Entry],
        variants: &'static [&'static str],
    ) -> Result<Self, DocumentError> {
        let is_tag = |entry: &&Entry| canonical_name(&entry.key, &[TYPE_TAG, RULE_TAG]).is_some();
        let Some(tag) = entries.iter().find(is_tag) else {
            let is_merge_rule = variants.contains(&"defer");
            let tag_key = if is_merge_rule { RULE_TAG } else { TYPE_TAG };
            let fix = format!("add `{tag_key}`: one of {}", quoted_list(variants));
            return Err(DocumentError::new(format!("`{tag_key}` is missing"), fix));
        };
        Ok(Self {
            variant_name: &tag.node,
            variants,
            content: TableReader {
                tag_offset: Some(tag.key_offset),
                ..TableReader::new(entries)
            },
        })
    }
}

impl<'de> de::EnumAccess<'de> for EnumReader<'de> {
    type Error = DocumentError;
    type Variant = TableReader<'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), Self::Error> {
        let offset = self.variant_name.offset;
        let Value::String(name) = &self.variant_name.value else {
            let error = DocumentError::new("this value does not fit here", "give a name in quotes");
            return Err(error.at(offset));
        };
        let variant =
            deserialize_name(seed, name, self.variants).map_err(|error| error.at(offset))?;
        Ok((variant, self.content))
    }
}
