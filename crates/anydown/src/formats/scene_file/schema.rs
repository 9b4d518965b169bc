//! Generates the scene file's JSON Schema.
//!
//! The macros in `keys` declare each table's struct and its schema together, so the two cannot drift apart.

use std::collections::BTreeMap;

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::keys::{LayerKeys, MergeKeys, SceneKeys, ShapeKeys, TargetKeys};
use super::values::{Layers, PadTarget, Paint, Rotation, Scale};
use crate::field::{Combine, Falloff};
use crate::formats::document::SCHEMA_KEY;
use crate::scene::{Fault, NavLinkKind, Pattern};
use crate::vehicle::{CarSettings, ShipSettings, VehicleKind};

/// A type that a key may hold, and that has a JSON Schema.
pub(super) trait JsonSchema {
    /// Whether a key of this type may be left out even if it has no default.
    const IS_OPTIONAL: bool = false;

    fn schema() -> Value;
}

/// A builder for the schema of a table.
#[derive(Default)]
pub(super) struct TableSchema {
    properties: Map<String, Value>,
    required: Vec<&'static str>,
}

impl TableSchema {
    /// Adds the key for the struct field called `field`. `attributes` holds the source text of the field's
    /// attributes, which give the key's description and say whether it has a default.
    pub(super) fn key<T: JsonSchema>(mut self, field: &'static str, attributes: &[&str]) -> Self {
        // A field that is accepted but never read is named with a leading underscore.
        let key = field.trim_start_matches('_');
        let mut schema = T::schema();
        let has_default = attributes
            .iter()
            .any(|attribute| attribute.starts_with("serde") && attribute.contains("default"));
        if T::IS_OPTIONAL || has_default {
            schema = json!({ "anyOf": [schema, { "type": "null" }] });
        } else {
            self.required.push(key);
        }
        let description: String = attributes.iter().copied().filter_map(doc_text).collect();
        if !description.is_empty() {
            schema["description"] = description.trim().into();
        }
        self.properties.insert(key.into(), schema);
        self
    }

    pub(super) fn build(self) -> Value {
        json!({
            "type": "object",
            "properties": self.properties,
            "required": self.required,
            "additionalProperties": false,
        })
    }
}

/// Returns the text between the quotes of a `doc = "…"` attribute, or `None` for any other attribute.
fn doc_text(attribute: &str) -> Option<&str> {
    let (_, after_opening_quote) = attribute.strip_prefix("doc")?.split_once('"')?;
    let (text, _) = after_opening_quote.rsplit_once('"')?;
    Some(text)
}

/// Adds a required key called `tag` to the schema of a `table`. Its value is `variant` in lower case.
pub(super) fn with_tag(tag: &str, variant: &str, mut table: Value) -> Value {
    table["properties"][tag] = json!({ "const": variant.to_lowercase() });
    if let Some(required) = table["required"].as_array_mut() {
        required.push(tag.into());
    }
    table
}

fn number_array(min_items: usize, max_items: usize) -> Value {
    json!({
        "type": "array",
        "items": { "type": "number" },
        "minItems": min_items,
        "maxItems": max_items,
    })
}

/// Returns the schema of a merge rule, which is a rule's name, or a table with the name and two angles.
fn merge_schema() -> Value {
    let rules = ["add", "defer", "override"];
    let angles = TableSchema::default()
        .key::<Option<f32>>("within", &[])
        .key::<Option<f32>>("feather", &[])
        .build();
    let tables = rules.map(|rule| with_tag("rule", rule, angles.clone()));
    json!({ "anyOf": [{ "enum": rules }, { "oneOf": tables }] })
}

/// Returns the schema of a table of optional numbers and flags, from its `defaults`.
fn settings_schema(defaults: &Value) -> Value {
    let mut table = TableSchema::default();
    for (key, default) in defaults.as_object().into_iter().flatten() {
        let mut schema = if default.is_boolean() {
            bool::schema()
        } else {
            f32::schema()
        };
        schema["description"] = match default.as_f64() {
            Some(number) => format!("{} by default.", number as f32).into(),
            None => format!("It is {default} by default.").into(),
        };
        table.properties.insert(key.clone(), schema);
    }
    table.build()
}

macro_rules! impl_json_schema {
    ($($type:ty => $schema:expr;)*) => {$(
        impl JsonSchema for $type {
            fn schema() -> Value {
                $schema
            }
        }
    )*};
}

impl_json_schema! {
    bool => json!({ "type": "boolean" });
    i32 => json!({ "type": "integer" });
    f32 => json!({ "type": "number" });
    String => json!({ "type": "string" });
    serde::de::IgnoredAny => json!({ "type": "integer", "minimum": 1, "maximum": super::FORMAT_VERSION });
    Vec3 => number_array(3, 3);
    Rotation => number_array(3, 4);
    Scale => json!({ "anyOf": [f32::schema(), Vec3::schema()] });
    Paint => json!({ "anyOf": [String::schema(), number_array(3, 4)] });
    Layers => json!({ "anyOf": [String::schema(), Vec::<LayerKeys>::schema()] });
    PadTarget => json!({ "anyOf": [Vec3::schema(), TargetKeys::schema()] });
    Falloff => json!({ "enum": [Falloff::Constant, Falloff::Linear, Falloff::Inverse, Falloff::InverseSquare] });
    Combine => json!({ "enum": [Combine::Nearest, Combine::Sum, Combine::Weighted] });
    Pattern => json!({ "enum": ["checks", "tiles", "patches", "bands", "spots", "plain"] });
    NavLinkKind => json!({ "enum": ["walk", "jump", "drop", "climb", "custom"] });
    Fault => json!({ "enum": Fault::ALL });
    // A shape can hold shapes, so its schema is defined once under `$defs` and referred to.
    ShapeKeys => json!({ "$ref": "#/$defs/shape" });
    MergeKeys => merge_schema();
    VehicleKind => json!({ "enum": [VehicleKind::Car, VehicleKind::Ship] });
    CarSettings => settings_schema(&json!(CarSettings::default()));
    ShipSettings => settings_schema(&json!(ShipSettings::default()));
}

impl<T: JsonSchema> JsonSchema for Option<T> {
    const IS_OPTIONAL: bool = true;

    fn schema() -> Value {
        T::schema()
    }
}

impl<T: JsonSchema> JsonSchema for Vec<T> {
    fn schema() -> Value {
        json!({ "type": "array", "items": T::schema() })
    }
}

impl<T: JsonSchema> JsonSchema for BTreeMap<String, T> {
    fn schema() -> Value {
        json!({ "type": "object", "additionalProperties": T::schema() })
    }
}

/// Returns the JSON Schema of a scene file, with which an editor can complete and check TOML or JSON keys.
pub fn scene_schema() -> String {
    let mut schema = SceneKeys::schema();
    schema["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    schema["title"] = "anydown scene".into();
    schema["properties"][SCHEMA_KEY] =
        json!({ "type": "string", "description": "Where an editor finds this schema." });
    // Visual Studio Code reads these two keywords, and validators ignore them.
    schema["allowComments"] = true.into();
    schema["allowTrailingCommas"] = true.into();
    schema["$defs"] = json!({ "shape": { "anyOf": [{ "const": "plane" }, { "oneOf": ShapeKeys::variant_schemas() }] } });
    format!("{schema:#}")
}
