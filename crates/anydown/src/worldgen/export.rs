//! Generated scenes as one scene file with GLB meshes beside it.

use std::path::{Path, PathBuf};

use glam::Vec3;
use serde_json::{Value, json};

use crate::field::{Merge, Source};
use crate::formats::gltf::write::{glb, number, numbers};
use crate::formats::{Problem, write_whole};
use crate::scene::Scene;
use crate::shape::Shape;
use crate::space::Placement;

const HEADING: &str =
    "# Made by anydown's generator. It replaces this file only while this line is first.\nformat = 1\n";

/// A folder that generated scenes are being written to. Each goes in a frame of its own, and only
/// one need be in memory at a time.
#[derive(Debug)]
pub struct Export {
    folder: PathBuf,
    text: String,
}

impl Export {
    /// Makes the folder if it is not there.
    ///
    /// # Errors
    /// If it cannot be made, or it holds a `scene.toml` that was not generated.
    pub fn create(folder: impl AsRef<Path>) -> Result<Self, Problem> {
        let (folder, first_line) = (folder.as_ref(), HEADING.lines().next().unwrap_or_default());
        let scene = folder.join("scene.toml");
        if scene.is_file() && !std::fs::read(&scene).is_ok_and(|old| old.starts_with(first_line.as_bytes())) {
            return Err(Problem::new(
                scene,
                "this scene was not generated, and would be lost",
                "move it, or name another folder",
            ));
        }
        std::fs::create_dir_all(folder).map_err(|error| {
            Problem::new(
                folder,
                format!("the folder cannot be made: {error}"),
                "name a place that may be written to",
            )
        })?;
        Ok(Self { folder: folder.to_owned(), text: HEADING.to_owned() })
    }

    /// Adds a scene that a generator made, with its origin at `position`. Its solids go in `name.glb` now.
    ///
    /// # Errors
    /// If that file cannot be written, or the scene has a kind of gravity that no generator makes.
    pub fn add(&mut self, name: &str, position: impl Into<[f32; 3]>, scene: &Scene) -> Result<(), Problem> {
        let (file, origin) = (format!("{name}.glb"), Vec3::from_array(position.into()));
        let path = self.folder.join(&file);
        let shape = |shape: &Shape| {
            shape_keys(shape).ok_or_else(|| {
                Problem::new(&path, "this scene was not generated", "export only what a generator made")
            })
        };
        self.table("frame", json!({ "name": name, "position": vector(origin) }));
        self.table("import", json!({ "file": file, "parent": name }));
        let placed = |placement: &Placement, keys: Value| with_placement(keys, placement, name);
        for source in &scene.sources {
            let mut keys = source_keys(source);
            keys["shape"] = shape(&source.shape)?;
            if let Some(bounds) = &source.bounds {
                keys["bounds"] = json!({ "shape": shape(&bounds.shape)?, "position": vector(bounds.pose.position), "fade": number(bounds.fade) });
            }
            self.table("source", placed(&source.placement, keys));
        }
        for area in &scene.areas {
            let keys = json!({ "name": area.name, "shape": shape(&area.shape)?, "refuses_powers": area.refuses_powers });
            self.table("area", placed(&area.placement, keys));
        }
        for trigger in &scene.triggers {
            let keys = json!({ "tag": trigger.tag, "text": trigger.text, "shape": shape(&trigger.shape)? });
            self.table("trigger", placed(&trigger.placement, keys));
        }
        for spawn in &scene.spawns {
            self.table(
                "spawn",
                json!({ "position": vector(spawn.position + origin), "facing": vector(spawn.facing) }),
            );
        }
        for marker in &scene.markers {
            self.table(
                "marker",
                placed(&marker.placement, json!({ "tag": marker.tag, "text": marker.text })),
            );
        }
        write_whole(&path, &glb(&scene.solids))
    }

    /// Writes `scene.toml`, and returns its path.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn finish(self) -> Result<PathBuf, Problem> {
        let path = self.folder.join("scene.toml");
        write_whole(&path, self.text.as_bytes()).map(|()| path)
    }

    fn table(&mut self, name: &str, keys: Value) {
        self.text += &format!("\n[[{name}]]\n");
        pairs(&keys).for_each(|pair| self.text += &(pair + "\n"));
    }
}

/// Each key that has a value, as TOML, with those that say what the table is first.
fn pairs(table: &Value) -> impl Iterator<Item = String> {
    let mut entries =
        Vec::from_iter(table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()));
    entries.sort_by_key(|(key, _)| (!["name", "tag", "type", "rule"].contains(&key.as_str()), key.as_str()));
    entries.into_iter().map(|(key, value)| format!("{key} = {}", inline(value)))
}

fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", ")),
        Value::Object(_) => format!("{{ {} }}", Vec::from_iter(pairs(value)).join(", ")),
        _ => value.to_string(),
    }
}

fn vector(value: Vec3) -> Value {
    numbers(&value.to_array())
}

fn with_placement(mut keys: Value, placement: &Placement, parent: &str) -> Value {
    (keys["parent"], keys["position"]) = (parent.into(), vector(placement.pose.position));
    keys["rotation"] = numbers(&placement.pose.rotation.to_array());
    keys["motion"] = crate::formats::gltf::write::motion(placement).into();
    keys
}

fn shape_keys(shape: &Shape) -> Option<Value> {
    Some(match *shape {
        Shape::Plane => json!({ "type": "plane" }),
        Shape::Sphere { radius } => json!({ "type": "sphere", "radius": number(radius) }),
        Shape::Box { size, rounding: 0.0 } => json!({ "type": "box", "size": vector(size) }),
        Shape::Capsule { radius, height } => {
            json!({ "type": "capsule", "radius": number(radius), "height": number(height) })
        }
        Shape::Cylinder { radius, height, rounding } => {
            json!({ "type": "cylinder", "radius": number(radius), "height": number(height), "rounding": number(rounding) })
        }
        Shape::Torus { major_radius, minor_radius } => {
            json!({ "type": "torus", "major_radius": number(major_radius), "minor_radius": number(minor_radius) })
        }
        _ => return None,
    })
}

fn source_keys(source: &Source) -> Value {
    let layers = source.above.iter().map(|layer| {
        json!({ "until": layer.until.map(number), "falloff": layer.falloff, "factor": number(layer.factor) })
    });
    let merge = match source.merge {
        Merge::Override { within, .. } => Some(json!({ "rule": "override", "within": number(within) })),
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
