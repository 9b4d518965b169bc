//! Generated scenes as one scene file with GLB meshes beside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::Vec3;
use serde_json::{Value, json};

use super::world_folder::{MANIFEST_FILE, Replace, WorldFolder};
use crate::field::{Merge, Source};
use crate::formats::Problem;
use crate::formats::gltf::write::{glb, number, numbers};
use crate::formats::limits;
use crate::scene::{Scene, Solid};
use crate::shape::Shape;
use crate::space::Placement;

const HEADING: &str = "# Made by anydown's generator. Once this file is edited, it is replaced only with --force.\nformat = 1\n";
const SCENE_FILE: &str = "scene.toml";
/// The most tables of one kind, and the most bytes, in a scene file that can be opened.
const MAX_TABLES: usize = limits::TABLES.max();
const MAX_SCENE_BYTES: usize = limits::DOCUMENT.max();
/// The most triangles in a model that can be opened.
const MAX_TRIANGLES: usize = limits::TRIANGLES.max();

/// A folder that generated scenes are being written to. Each goes in a frame of its own, and only
/// one need be in memory at a time.
///
/// The folder does not change until [`Self::finish`], so an export that fails or is dropped leaves
/// the old world whole.
#[derive(Debug)]
pub struct Export {
    folder: WorldFolder,
    text: String,
    /// How many tables of each kind `text` has.
    tables: BTreeMap<&'static str, usize>,
}

impl Export {
    /// Begins an export that replaces only files which an earlier export wrote, and which are unchanged.
    ///
    /// # Errors
    /// If the folder cannot be written to, or it holds any other `scene.toml`.
    pub fn create(folder: impl AsRef<Path>) -> Result<Self, Problem> {
        Self::begin(folder.as_ref(), Replace::Generated)
    }

    /// Begins an export that replaces any file which has the name of one of its own, unless that is read-only.
    ///
    /// # Errors
    /// If the folder or its `scene.toml` cannot be written to.
    pub fn force(folder: impl AsRef<Path>) -> Result<Self, Problem> {
        Self::begin(folder.as_ref(), Replace::Any)
    }

    fn begin(folder: &Path, replace: Replace) -> Result<Self, Problem> {
        let folder = WorldFolder::open(folder, replace)?;
        folder.check(SCENE_FILE)?;
        Ok(Self {
            folder,
            text: HEADING.to_owned(),
            tables: BTreeMap::new(),
        })
    }

    /// Checks that scenes with these `names` could be added, before the work of making them.
    /// Returns the path of every file that the export would then write.
    ///
    /// # Errors
    /// If one of those files may not be replaced.
    pub fn plan(
        &self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<PathBuf>, Problem> {
        let mut paths = vec![
            self.folder.path.join(SCENE_FILE),
            self.folder.path.join(MANIFEST_FILE),
        ];
        for name in names {
            let file = mesh_file(name.as_ref());
            self.folder.check(&file)?;
            paths.push(self.folder.path.join(file));
        }
        Ok(paths)
    }

    /// Adds a scene that a generator made, with its origin at `position`. Its solids will be in `name.glb`.
    ///
    /// # Errors
    /// If that file may not be replaced, the disk is full, the name is taken, the world would be too large
    /// to open, or the scene has a kind of gravity that no generator makes. The export is then as it was.
    pub fn add(
        &mut self,
        name: &str,
        position: impl Into<[f32; 3]>,
        scene: &Scene,
    ) -> Result<(), Problem> {
        let file = mesh_file(name);
        self.folder.check(&file)?;
        check_triangles(&self.folder.path.join(&file), scene)?;
        let length_before = self.text.len();
        let tables_before = self.tables.clone();
        let added = self
            .add_tables(name, Vec3::from_array(position.into()), scene)
            .and_then(|()| self.check_fullness())
            .and_then(|()| self.folder.add(&file, &glb(&scene.solids)));
        if added.is_err() {
            self.text.truncate(length_before);
            self.tables = tables_before;
        }
        added
    }

    /// The part of the largest scene file that the scenes so far take up, from zero to one.
    pub fn fullness(&self) -> f64 {
        let tables = self.tables.values().copied().max().unwrap_or(0);
        (tables as f64 / MAX_TABLES as f64).max(self.text.len() as f64 / MAX_SCENE_BYTES as f64)
    }

    fn check_fullness(&self) -> Result<(), Problem> {
        if self.fullness() <= 1.0 {
            return Ok(());
        }
        let cause = format!(
            "the world would be too large to open: a scene has at most {MAX_TABLES} tables of a kind, and {} MiB",
            MAX_SCENE_BYTES >> 20
        );
        Err(Problem::new(
            self.folder.path.join(SCENE_FILE),
            cause,
            "lower the count, the radius or the density",
        ))
    }

    fn add_tables(&mut self, name: &str, origin: Vec3, scene: &Scene) -> Result<(), Problem> {
        let file = mesh_file(name);
        let path = self.folder.path.join(&file);
        let shape = |shape: &Shape| {
            shape_keys(shape).ok_or_else(|| {
                Problem::new(
                    &path,
                    "this scene was not generated",
                    "export only what a generator made",
                )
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
                placed(
                    &marker.placement,
                    json!({ "tag": marker.tag, "text": marker.text }),
                ),
            );
        }
        Ok(())
    }

    /// Makes the folder if it is not there, puts the new world in it, and returns the path of its `scene.toml`.
    /// Unchanged files that only the earlier world had are removed.
    ///
    /// # Errors
    /// If a file cannot be written, or may no longer be replaced. The old world is then still whole.
    pub fn finish(mut self) -> Result<PathBuf, Problem> {
        let path = self.folder.path.join(SCENE_FILE);
        self.folder.add(SCENE_FILE, self.text.as_bytes())?;
        self.folder.commit()?;
        Ok(path)
    }

    fn table(&mut self, name: &'static str, keys: Value) {
        *self.tables.entry(name).or_default() += 1;
        self.text += &format!("\n[[{name}]]\n");
        pairs(&keys).for_each(|pair| self.text += &(pair + "\n"));
    }
}

fn check_triangles(path: &Path, scene: &Scene) -> Result<(), Problem> {
    let count = |solid: &Solid| match &solid.shape {
        Shape::Mesh(mesh) => mesh.triangles().len(),
        _ => 0,
    };
    let triangles: usize = scene.solids.iter().map(count).sum();
    if triangles <= MAX_TRIANGLES {
        return Ok(());
    }
    let cause = format!(
        "the mesh would have {triangles} triangles, and at most {MAX_TRIANGLES} can be opened"
    );
    Err(Problem::new(
        path,
        cause,
        "lower the radius, or the densities in the rules",
    ))
}

fn mesh_file(name: &str) -> String {
    format!("{name}.glb")
}

/// Each key that has a value, as TOML, with those that say what the table is first.
fn pairs(table: &Value) -> impl Iterator<Item = String> {
    let mut entries = Vec::from_iter(
        table
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| !value.is_null()),
    );
    entries.sort_by_key(|(key, _)| {
        (
            !["name", "tag", "type", "rule"].contains(&key.as_str()),
            key.as_str(),
        )
    });
    entries
        .into_iter()
        .map(|(key, value)| format!("{key} = {}", inline(value)))
}

fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", ")),
        Value::Object(_) => format!("{{ {} }}", Vec::from_iter(pairs(value)).join(", ")),
        // JSON's strings are TOML's too, except that TOML forbids a raw delete character.
        _ => value.to_string().replace('\u{7f}', "\\u007f"),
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
