//! Models that can be placed in a scene many times.

use glam::Vec3Swizzles;

use super::mesh_builder::MeshBuilder;
use crate::scene::{Look, Pattern, Solid};
use crate::shape::Shape;

/// The distance in metres at which the far level of detail replaces the near one.
const LOD_DISTANCE: f32 = 260.0;
/// The width of a building's panels, in metres.
const PANEL_SIZE: f32 = 2.5;

/// The meshes of a [`Prefab`] that is being modelled. Any of them may stay empty.
#[derive(Clone, Default)]
pub(super) struct PrefabBuilder {
    /// The only mesh that collides.
    pub(super) body: MeshBuilder,
    /// Decoration that is drawn at any distance.
    pub(super) trim: MeshBuilder,
    /// Decoration that is drawn within [`LOD_DISTANCE`].
    pub(super) near_lod: MeshBuilder,
    /// Decoration that is drawn beyond [`LOD_DISTANCE`].
    pub(super) far_lod: MeshBuilder,
}

/// A finished model. All its instances share its triangles.
#[derive(Clone)]
pub(super) struct Prefab {
    pub(super) solids: Vec<Solid>,
    /// The distance from the Y axis to the farthest vertex, in metres.
    pub(super) footprint_radius: f32,
    /// The distance from the origin to the farthest vertex, in metres.
    pub(super) bounding_radius: f32,
    /// The height of the highest vertex, in metres.
    pub(super) height: f32,
}

impl PrefabBuilder {
    /// Starts a prefab with a `body` that is already modelled.
    pub(super) fn with_body(body: MeshBuilder) -> Self {
        Self {
            body,
            ..Self::default()
        }
    }

    /// Finishes the prefab, with a `pattern` on its body that repeats every `pattern_size` metres.
    pub(super) fn build(self, name: &str, pattern: Pattern, pattern_size: f32) -> Prefab {
        let mut prefab = Prefab {
            solids: Vec::new(),
            footprint_radius: 0.0,
            bounding_radius: 0.0,
            height: 0.0,
        };
        for mesh in [&self.body, &self.trim, &self.near_lod] {
            for vertex in mesh.vertices() {
                prefab.footprint_radius = prefab.footprint_radius.max(vertex.xz().length());
                prefab.bounding_radius = prefab.bounding_radius.max(vertex.length());
                prefab.height = prefab.height.max(vertex.y);
            }
        }
        let plain = Look {
            pattern: Pattern::Plain,
            ..Look::default()
        };
        let patterned = Look {
            pattern,
            pattern_size,
            ..plain
        };
        let near = Look {
            draw_to: Some(LOD_DISTANCE),
            ..plain
        };
        let far = Look {
            draw_from: LOD_DISTANCE,
            ..plain
        };
        for (mesh, suffix, look) in [
            (self.body, "", patterned),
            (self.trim, " trim", plain),
            (self.near_lod, " near", near),
            (self.far_lod, " far", far),
        ] {
            let Some(shape) = mesh.build() else { continue };
            prefab.solids.push(Solid {
                name: format!("{name}{suffix}"),
                look,
                collides: suffix.is_empty(),
                ..Solid::new(shape)
            });
        }
        prefab
    }

    /// Finishes the prefab as a man-made structure, with a pattern of panels.
    pub(super) fn build_panelled(self, name: &str) -> Prefab {
        self.build(name, Pattern::Tiles, PANEL_SIZE)
    }
}

impl Prefab {
    /// Returns the prefab's collision shape, if it has one.
    pub(super) fn collider(&self) -> Option<&Shape> {
        let body = self.solids.first()?;
        body.collides.then_some(&body.shape)
    }
}
