//! The render data of a scene, which is built without access to Bevy's `World`.

use std::collections::HashMap;
use std::sync::Arc;

use anydown::scene::{Body, Look, Pad, Rail, SurfaceMesh, Texture, Water};
use anydown::space::Aabb;
use anydown::{Placement, Scene, Shape, Solid};
use bevy::prelude::*;

use super::finish::Finish;
use super::pattern;
use crate::{Drawing, ToBevy};

/// A solid that is larger than this along every axis casts no shadow, in metres.
const MAX_SHADOW_CASTER_SIZE: f32 = 300.0;
/// The glow of a launch pad, which must be seen on a planet's night side too.
const PAD_GLOW: f32 = 0.6;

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

/// One solid, loose body, volume of water, rail or pad to draw.
#[derive(Debug)]
pub(crate) struct Instance {
    /// The index of the instance's model in the scenery.
    pub(crate) model: usize,
    pub(crate) look: Look,
    pub(crate) finish: Finish,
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
    /// Builds the visible solids, loose bodies, water, rails and pads of `scene`, to be spawned in one frame.
    pub fn new(scene: &Scene) -> Self {
        let mut builder = SceneryBuilder::default();
        for (index, solid) in scene.solids.iter().enumerate() {
            if solid.visible {
                builder.add(solid, index, None);
            }
        }
        for (index, body) in scene.bodies.iter().enumerate() {
            builder.add(
                &body_solid(body).placed(body.start(0.0).pose),
                index + 1,
                Some(index),
            );
        }
        for water in &scene.waters {
            builder.add_water(water);
        }
        for rail in &scene.rails {
            builder.add_rail(rail);
        }
        for pad in &scene.pads {
            builder.add_pad(pad);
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
            self.models.push(convert(solid.surface()));
            self.models.len() - 1
        };
        let model = match &solid.shape {
            Shape::Mesh(mesh) if solid.shell.is_none() => *self
                .models_by_mesh
                .entry(Arc::as_ptr(mesh))
                .or_insert_with(add_model),
            _ => add_model(),
        };
        let finish = Finish::of(&solid.material);
        self.instances.push(Instance {
            model,
            look: solid.look,
            finish,
            color: pattern::base_color(&solid.look, finish, palette_index),
            bounds: solid.shape.bounds(),
            placement: solid.placement.clone(),
            body,
        });
    }

    pub(super) fn add_water(&mut self, water: &Water) {
        let finish = Finish::Water(water.current.to_bevy());
        self.add_plain(
            water.surface(),
            finish,
            water.color,
            water.shape.bounds(),
            &water.placement,
        );
    }

    pub(super) fn add_rail(&mut self, rail: &Rail) {
        let bounds = Shape::Path(rail.path.clone()).bounds();
        self.add_plain(
            rail.surface(),
            Finish::Rail,
            rail.color,
            bounds,
            &rail.placement,
        );
    }

    pub(super) fn add_pad(&mut self, pad: &Pad) {
        let bounds = pad.shape.bounds();
        self.add_plain(
            pad.surface(),
            Finish::Pad,
            pad.color,
            bounds,
            &pad.placement,
        );
    }

    /// Adds a model that has no look but a colour, and one instance of it.
    fn add_plain(
        &mut self,
        meshes: Vec<SurfaceMesh>,
        finish: Finish,
        color: Option<anydown::scene::Color>,
        bounds: Aabb,
        placement: &Placement,
    ) {
        let mut look = Look::default();
        look.color = color;
        if finish == Finish::Pad {
            look.glow = PAD_GLOW;
        }
        self.instances.push(Instance {
            model: self.models.len(),
            look,
            finish,
            color: pattern::base_color(&look, finish, 0),
            bounds,
            placement: placement.clone(),
            body: None,
        });
        self.models.push(convert(meshes));
    }

    pub(super) fn finish(self) -> Scenery {
        Scenery {
            models: self.models.into(),
            instances: self.instances.into(),
            spawn_budget: usize::MAX,
        }
    }
}

/// Returns the solid that draws `body`, in the body's own frame.
pub(super) fn body_solid(body: &Body) -> Solid {
    let mut solid = body.visual_solid();
    solid.material = body.material;
    solid
}

fn convert(meshes: Vec<SurfaceMesh>) -> Vec<Surface> {
    let convert = |surface: SurfaceMesh| Surface {
        mesh: surface.to_bevy(),
        color: surface.color.map(|[r, g, b, _]| Color::linear_rgb(r, g, b)),
        texture: surface.texture,
        glow: surface.glow,
    };
    meshes.into_iter().map(convert).collect()
}
