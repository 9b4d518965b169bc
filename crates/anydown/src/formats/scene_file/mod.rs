//! Reads a scene file, in TOML or JSON.
//!
//! 1. Check the format version and the number of tables.
//! 2. Deserialize the document into the structs of `keys`.
//! 3. Build and validate the scene from those structs, in `builder`, reading any files that they name.
//! 4. If a value is invalid, report it at its line.

mod builder;
mod import;
mod keys;
pub(super) mod placement;
pub(super) mod schema;
mod shapes;
pub(crate) mod values;
mod vehicle;

use self::builder::build_scene;
use self::keys::{NodeKeys, SceneKeys};
use self::shapes::ShapeBuilder;
use super::document::{Document, Node, Value};
use super::file_reader::FileReader;
use super::{Problem, limits};
use crate::invalid::{Invalid, Key};
use crate::scene::{Scene, Solid};

/// The latest version of the scene format.
const FORMAT_VERSION: u32 = 1;

pub(super) fn read(document: &Document, files: &mut FileReader) -> Result<Scene, Problem> {
    document.check_format(FORMAT_VERSION)?;
    check_table_counts(document)?;
    let keys: SceneKeys = document.deserialize(&document.root)?;
    warn_of_unused_strength(document, &keys, files);
    let mut shapes = ShapeBuilder::new(&document.path, files);
    build_scene(&keys, &mut shapes).map_err(|invalid| match shapes.referenced_file_error {
        Some(problem) => problem,
        None => locate(document, invalid),
    })
}

/// Applies the keys of a glTF node's `extras.anydown` to the solid that was built from that node.
///
/// The solid keeps its `collides` and `visible` flags unless the keys set them. Its groups are
/// defined in `scene`.
pub(super) fn apply_extras(
    solid: &mut Solid,
    scene: &mut Scene,
    document: &Document,
    extras: &Node,
) -> Result<(), Problem> {
    let keys: NodeKeys = document.deserialize(extras)?;
    solid.look = keys.look();
    solid.placement.motion = placement::build_motion(&keys.motion);
    solid.vert = keys.vert;
    solid.collides = keys.collides.unwrap_or(solid.collides);
    solid.visible = keys.visible.unwrap_or(solid.visible);
    solid.material = keys.surface.material();
    solid.tag = keys.surface.tag;
    let locate = |invalid| document.locate(extras, invalid);
    solid.groups = scene.define_groups(&keys.groups).map_err(locate)?;
    solid.check().map_err(locate)
}

/// Warns of each source that has both `strength` and `spin_gravity`, which replaces it.
fn warn_of_unused_strength(document: &Document, keys: &SceneKeys, files: &mut FileReader) {
    for (index, source) in keys.source.iter().enumerate() {
        if source.strength.is_some() && source.spin_gravity.is_some() {
            let path = [
                Key::Name("source"),
                Key::Index(index),
                Key::Name("strength"),
            ];
            let cause = "`strength` has no effect, because `spin_gravity` sets the pull";
            let offset = document.root.nearest_offset(&path);
            files.warn(document.problem_at(offset, cause, "remove one of them"));
        }
    }
}

/// Refuses a document in which any top-level array is longer than the limit.
fn check_table_counts(document: &Document) -> Result<(), Problem> {
    let Value::Table(entries) = &document.root.value else {
        return Ok(());
    };
    for entry in entries {
        if let Value::Array(tables) = &entry.node.value {
            limits::TABLES.check(&document.path, tables.len() as u64)?;
        }
    }
    Ok(())
}

/// Converts a validation error into an error at the line of the invalid value.
///
/// If the key path runs into a string, that string names a preset under `[layers]`, and the rest of the
/// path is followed there.
fn locate(document: &Document, invalid: Invalid) -> Problem {
    let (mut node, rest) = document.root.descend(&invalid.path);
    if let Value::String(name) = &node.value
        && !rest.is_empty()
        && let Some(presets) = document.root.get("layers")
        && let Some(preset) = presets.get(name)
    {
        node = preset;
    }
    document.problem_at(node.nearest_offset(rest), invalid.cause(), invalid.fix())
}
