//! The render data of a scene, which is built without access to Bevy's `World`.

use std::collections::HashMap;
use std::sync::Arc;

use anydown::scene::{Look, Texture};
use anydown::space::Aabb;
use anydown::{Placement, Scene, Shape, Solid};
use bevy::prelude::*;

use super::pattern;
use crate::{Drawing, ToBevy};

/// A solid that is larger than this along every axis casts no shadow, in metres.
const MAX_SHADOW_CASTER_SIZE: f32 = 300.0;

/// Draws a scene as children of this entity, so its `Transform` places the whole scene.
///
/// Creating one does the slow meshing and needs no `World`, so it can be done on another thread.
/// Solids that share a mesh shape are instances of one mesh, and each is drawn only within the draw
/// distances of its look.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility, Drawing)]
pub struct Scenery {
    /// The surfaces of each distinct shape, in the order in which instances first use them.
    pub(crate) models: Arc<[Vec<Surface>]>,
    pub(crate) instances: Arc<[Instance]>,
    /// About how many entities may be spawned in one frame.
    pub(crate) spawn_budget: usize,
}

/// The part of a model that has one material.
#[derive(Debug)]
pub(crate) struct Surface {
    pub(crate) mesh: Mesh,
    pub(crate) color: Option<Color>,
    pub(crate) texture: Option<Arc<Texture>>,
    pub(crate) glow: f32,
}

/// One solid or loose body to draw.
#[derive(Debug)]
pub(crate) struct Instance {
    /// The index of the instance's model in the scenery.
    pub(crate) model: usize,
    pub(crate) look: Look,
    /// The colour of the surfaces that have none of their own.
    pub(crate) color: Color,
    pub(crate) bounds: Aabb,
    pub(crate) placement: Placement,
    /// The body's index in the scene, if this draws a loose body.
    pub(crate) body: Option<usize>,
}

impl Instance {
    /// Returns whether this is so large that it must be the terrain, or a shell round it whose far
    /// side would put everything else in shadow.
    pub(crate) fn is_huge(&self) -> bool {
        self.bounds.size().min_element() > MAX_SHADOW_CASTER_SIZE
    }
}

impl Scenery {
    /// Builds the visible solids and the loose bodies of `scene`, all to be spawned in one frame.
    pub fn new(scene: &Scene) -> Self {
        let mut builder = SceneryBuilder::default();
        for (index, solid) in scene.solids.iter().enumerate() {
            if solid.visible {
                builder.add(solid, index, None);
            }
        }
        for (index, body) in scene.bodies.iter().enumerate() {
            builder.add(
                &body.visual_solid().placed(body.pose),
                index + 1,
                Some(index),
            );
        }
        builder.finish()
    }

    /// Spreads the spawning over frames, at about this many entities in each, to avoid a hitch.
    #[must_use]
    pub fn paced(self, entities: usize) -> Self {
        Self {
            spawn_budget: entities.max(1),
            ..self
        }
    }
}

#[derive(Default)]
pub(super) struct SceneryBuilder {
    models: Vec<Vec<Surface>>,
    instances: Vec<Instance>,
    /// The index of each mesh shape's model, keyed by the mesh's address.
    models_by_mesh: HashMap<*const anydown::shape::Mesh, usize>,
}

impl SceneryBuilder {
    /// Adds an instance of `solid`. `palette_index` selects its default colour.
    pub(super) fn add(&mut self, solid: &Solid, palette_index: usize, body: Option<usize>) {
        let mut add_model = || {
            self.models.push(surfaces(solid));
            self.models.len() - 1
        };
        let model = match &solid.shape {
            Shape::Mesh(mesh) if solid.shell.is_none() => *self
                .models_by_mesh
                .entry(Arc::as_ptr(mesh))
                .or_insert_with(add_model),
            _ => add_model(),
        };
        self.instances.push(Instance {
            model,
            look: solid.look,
            color: pattern::base_color(&solid.look, palette_index),
            bounds: solid.shape.bounds(),
            placement: solid.placement.clone(),
            body,
        });
    }

    pub(super) fn finish(self) -> Scenery {
        Scenery {
            models: self.models.into(),
            instances: self.instances.into(),
            spawn_budget: usize::MAX,
        }
    }
}

fn surfaces(solid: &Solid) -> Vec<Surface> {
    let convert = |surface: anydown::scene::SurfaceMesh| Surface {
        mesh: surface.to_bevy(),
        color: surface.color.map(|[r, g, b, _]| Color::linear_rgb(r, g, b)),
        texture: surface.texture,
        glow: surface.glow,
    };
    solid.surface().into_iter().map(convert).collect()
}
