//! The scene file's JSON Schema. The tables that the reader declares describe themselves, so the two cannot part.

use std::collections::BTreeMap;

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::keys::{LayerKeys, MergeKeys, SceneKeys, ShapeKeys};
use super::values::{Layers, Paint, Rotation, Scale};
use crate::field::{Combine, Falloff};
use crate::formats::document::SCHEMA_KEY;
use crate::scene::{Fault, Pattern};

/// Something that a key may hold.
pub(super) trait Described {
    /// A key that holds it may be left out, even with no default.
    const IS_OPTIONAL: bool = false;

    fn schema() -> Value;
}

/// A table that is being described.
#[derive(Default)]
pub(super) struct Table {
    properties: Map<String, Value>,
    required: Vec<&'static str>,
}

impl Table {
    /// `attributes` are the key's own, as they are written.
    pub(super) fn key<T: Described>(mut self, name: &'static str, attributes: &[&str]) -> Self {
        let (name, mut schema) = (name.trim_start_matches('_'), T::schema());
        let has_default = attributes
            .iter()
            .any(|text| text.starts_with("serde") && text.contains("default"));
        if T::IS_OPTIONAL || has_default {
            schema = json!({ "anyOf": [schema, { "type": "null" }] });
        } else {
            self.required.push(name);
        }
        let quoted = attributes
            .iter()
            .filter(|text| text.starts_with("doc"))
            .filter_map(|text| text.split_once('"')?.1.rsplit_once('"'));
        let description = String::from_iter(quoted.map(|(text, _)| text));
        if !description.is_empty() {
            schema["description"] = description.trim().into();
        }
        self.properties.insert(name.into(), schema);
        self
    }

    pub(super) fn schema(self) -> Value {
        json!({ "type": "object", "properties": self.properties, "required": self.required, "additionalProperties": false })
    }
}

/// `table`, with a key named `tag` that must be `name`.
pub(super) fn tagged(tag: &str, name: &str, mut table: Value) -> Value {
    table["properties"][tag] = json!({ "const": name.to_lowercase() });
    table["required"]
        .as_array_mut()
        .into_iter()
        .for_each(|required| required.push(tag.into()));
    table
}

fn numbers(least: usize, most: usize) -> Value {
    json!({ "type": "array", "items": { "type": "number" }, "minItems": least, "maxItems": most })
}

macro_rules! described {
    ($($kind:ty => $schema:expr;)*) => {$(
        impl Described for $kind {
            fn schema() -> Value {
                $schema
            }
        }
    )*};
}

described! {
    bool => json!({ "type": "boolean" });
    i32 => json!({ "type": "integer" });
    f32 => json!({ "type": "number" });
    String => json!({ "type": "string" });
    serde::de::IgnoredAny => json!({ "type": "integer", "minimum": 1, "maximum": super::FORMAT });
    Vec3 => numbers(3, 3);
    Rotation => numbers(3, 4);
    Scale => json!({ "anyOf": [f32::schema(), Vec3::schema()] });
    Paint => json!({ "anyOf": [String::schema(), numbers(3, 4)] });
    Layers => json!({ "anyOf": [String::schema(), Vec::<LayerKeys>::schema()] });
    Falloff => json!({ "enum": [Falloff::Constant, Falloff::Linear, Falloff::Inverse, Falloff::InverseSquare] });
    Combine => json!({ "enum": [Combine::Nearest, Combine::Sum, Combine::Weighted] });
    Pattern => json!({ "enum": ["checks", "tiles", "patches", "bands", "spots", "plain"] });
    Fault => json!({ "enum": Fault::ALL });
    // A shape holds shapes, so it is described once, by name.
    ShapeKeys => json!({ "$ref": "#/$defs/shape" });
    MergeKeys => {
        let angles = || Table::default().key::<Option<f32>>("within", &[]).key::<Option<f32>>("feather", &[]).schema();
        let rules = ["add", "defer", "override"];
        json!({ "anyOf": [{ "enum": rules }, { "oneOf": rules.map(|rule| tagged("rule", rule, angles())) }] })
    };
}

impl<T: Described> Described for Option<T> {
    const IS_OPTIONAL: bool = true;

    fn schema() -> Value {
        T::schema()
    }
}

impl<T: Described> Described for Vec<T> {
    fn schema() -> Value {
        json!({ "type": "array", "items": T::schema() })
    }
}

impl<T: Described> Described for BTreeMap<String, T> {
    fn schema() -> Value {
        json!({ "type": "object", "additionalProperties": T::schema() })
    }
}

/// The JSON Schema of a scene file, in TOML or JSON, for an editor to complete and check keys with.
pub fn scene_schema() -> String {
    let mut schema = SceneKeys::schema();
    (schema["$schema"], schema["title"]) = (
        "https://json-schema.org/draft/2020-12/schema".into(),
        "anydown scene".into(),
    );
    schema["properties"][SCHEMA_KEY] =
        json!({ "type": "string", "description": "Where an editor finds this schema." });
    // Visual Studio Code reads these two, and validators pass over them.
    schema["allowComments"] = true.into();
    schema["allowTrailingCommas"] = true.into();
    schema["$defs"] =
        json!({ "shape": { "anyOf": [{ "const": "plane" }, { "oneOf": ShapeKeys::choices() }] } });
    format!("{schema:#}")
}
