//! Writes the TOML of an exported scene file. Only the keys that the generators use are supported.

use std::collections::BTreeMap;

use glam::Vec3;
use serde_json::{Value, json};

use crate::field::{Merge, Source};
use crate::formats::gltf::solids::motion;
use crate::formats::gltf::write::{number, numbers};
use crate::scene::Scene;
use crate::shape::Shape;
use crate::space::Placement;

const HEADER: &str = "# Made by anydown's generator. Once this file is edited, it is replaced only with --force.\nformat = 1\n";
/// The keys that identify a table. They are written before its other keys.
const LEADING_KEYS: [&str; 4] = ["name", "tag", "type", "rule"];

/// One `[[kind]]` table of a scene file. Keys whose value is null are left out.
pub(super) struct Table {
    kind: &'static str,
    keys: Value,
}

/// The text of a scene file that is being written.
#[derive(Debug)]
pub(super) struct SceneText {
    text: String,
    /// The number of tables of each kind in the text.
    table_counts: BTreeMap<&'static str, usize>,
}

/// An earlier state of a [`SceneText`].
pub(super) struct Checkpoint {
    length: usize,
    table_counts: BTreeMap<&'static str, usize>,
}

impl SceneText {
    pub(super) fn new() -> Self {
        Self {
            text: HEADER.to_owned(),
            table_counts: BTreeMap::new(),
        }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.text
    }

    /// Returns the number of tables of the most common kind.
    pub(super) fn max_table_count(&self) -> usize {
        self.table_counts.values().copied().max().unwrap_or(0)
    }

    pub(super) fn append(&mut self, tables: &[Table]) {
        for Table { kind, keys } in tables {
            *self.table_counts.entry(kind).or_default() += 1;
            self.text += &format!("\n[[{kind}]]\n");
            for line in key_value_pairs(keys) {
                self.text += &line;
                self.text.push('\n');
            }
        }
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            length: self.text.len(),
            table_counts: self.table_counts.clone(),
        }
    }

    /// Removes everything that was appended since `checkpoint`.
    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.text.truncate(checkpoint.length);
        self.table_counts = checkpoint.table_counts;
    }
}

/// Returns the tables that put `scene` in a new `frame` at `origin`, with its solids imported from
/// `mesh_file`. Returns `None` if the scene has a shape that no generator makes.
pub(super) fn scene_tables(
    frame: &str,
    mesh_file: &str,
    origin: Vec3,
    scene: &Scene,
) -> Option<Vec<Table>> {
    let mut tables = Vec::new();
    let mut add = |kind: &'static str, keys: Value| tables.push(Table { kind, keys });
    add(
        "frame",
        json!({ "name": frame, "position": vector(origin) }),
    );
    add("import", json!({ "file": mesh_file, "parent": frame }));
    for source in &scene.sources {
        let mut keys = source_keys(source);
        keys["shape"] = shape_keys(&source.shape)?;
        if let Some(bounds) = &source.bounds {
            keys["bounds"] = json!({
                "shape": shape_keys(&bounds.shape)?,
                "position": vector(bounds.pose.position),
                "fade": number(bounds.fade),
            });
        }
        add("source", with_placement(keys, &source.placement, frame));
    }
    for area in &scene.areas {
        let shape = shape_keys(&area.shape)?;
        let keys =
            json!({ "name": area.name, "shape": shape, "refuses_powers": area.refuses_powers });
        add("area", with_placement(keys, &area.placement, frame));
    }
    for trigger in &scene.triggers {
        let shape = shape_keys(&trigger.shape)?;
        let keys = json!({ "tag": trigger.tag, "text": trigger.text, "shape": shape });
        add("trigger", with_placement(keys, &trigger.placement, frame));
    }
    for spawn in &scene.spawns {
        // A generated spawn has no parent, so its position is in the file's own frame.
        let position = vector(spawn.position + origin);
        add(
            "spawn",
            json!({ "position": position, "facing": vector(spawn.facing) }),
        );
    }
    for marker in &scene.markers {
        let keys = json!({ "tag": marker.tag, "text": marker.text });
        add("marker", with_placement(keys, &marker.placement, frame));
    }
    Some(tables)
}

/// Formats each key of `table` that has a value as `key = value`.
fn key_value_pairs(table: &Value) -> Vec<String> {
    let mut entries: Vec<_> = table.as_object().into_iter().flatten().collect();
    entries.retain(|(_, value)| !value.is_null());
    entries.sort_by_key(|(key, _)| (!LEADING_KEYS.contains(&key.as_str()), key.as_str()));
    entries
        .into_iter()
        .map(|(key, value)| format!("{key} = {}", inline_toml(value)))
        .collect()
}

fn inline_toml(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(inline_toml).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(_) => format!("{{ {} }}", key_value_pairs(value).join(", ")),
        // A JSON string is valid TOML, except that TOML forbids a raw delete character.
        _ => value.to_string().replace('\u{7f}', "\\u007f"),
    }
}

fn vector(value: Vec3) -> Value {
    numbers(&value.to_array())
}

fn with_placement(mut keys: Value, placement: &Placement, parent: &str) -> Value {
    keys["parent"] = parent.into();
    keys["position"] = vector(placement.pose.position);
    keys["rotation"] = numbers(&placement.pose.rotation.to_array());
    keys["motion"] = motion(placement).into();
    keys
}

/// Returns the keys of a shape, or `None` if no generator gives gravity or a volume that shape.
fn shape_keys(shape: &Shape) -> Option<Value> {
    Some(match *shape {
        Shape::Plane => json!({ "type": "plane" }),
        Shape::Sphere { radius } => json!({ "type": "sphere", "radius": number(radius) }),
        Shape::Box {
            size,
            rounding: 0.0,
        } => json!({ "type": "box", "size": vector(size) }),
        Shape::Capsule { radius, height } => {
            json!({ "type": "capsule", "radius": number(radius), "height": number(height) })
        }
        Shape::Cylinder {
            radius,
            height,
            rounding,
        } => {
            json!({ "type": "cylinder", "radius": number(radius), "height": number(height), "rounding": number(rounding) })
        }
        Shape::Torus {
            major_radius,
            minor_radius,
        } => {
            json!({ "type": "torus", "major_radius": number(major_radius), "minor_radius": number(minor_radius) })
        }
        _ => return None,
    })
}

/// Returns the keys of a source, except those for its shape, bounds and placement.
fn source_keys(source: &Source) -> Value {
    let layers = source.above.iter().map(|layer| {
        json!({ "until": layer.until.map(number), "falloff": layer.falloff, "factor": number(layer.factor) })
    });
    let merge = match source.merge {
        Merge::Override { within, .. } => {
            Some(json!({ "rule": "override", "within": number(within) }))
        }
        _ => None,
    };
    json!({
        "name": source.name,
        "solid": false,
        "strength": number(source.strength),
        "above": Value::from_iter(layers),
        "inside": source.inside.then_some(true),
        "thickness": source.inside.then(|| number(source.thickness)),
        "tier": source.tier,
        "merge": merge,
        "direction": source.direction.map(vector),
        "always_present": source.always_present.then_some(true),
    })
}
