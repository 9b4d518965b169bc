use std::collections::HashMap;
use std::sync::Arc;

use anydown::scene::{Look, Texture};
use anydown::space::Aabb;
use anydown::{Placement, Scene, Shape, Solid};
use bevy::prelude::*;

use super::pattern;
use crate::{Drawing, ToBevy};

/// Metres across, in every direction, from which a solid casts no shadow.
const VAST: f32 = 300.0;

/// Draws a scene under this entity, and so wherever its `Transform` puts it.
///
/// Making one does the slow work and needs no `World`, so it can be done on another thread. Solids
/// that share a mesh shape are instances of one mesh, and each is drawn only within its look's distances.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility, Drawing)]
pub struct Scenery {
    /// In the order in which items first use them.
    pub(crate) forms: Arc<[Vec<Surface>]>,
    pub(crate) items: Arc<[Item]>,
    pub(crate) pace: usize,
}

#[derive(Debug)]
pub(crate) struct Surface {
    pub(crate) mesh: Mesh,
    pub(crate) color: Option<Color>,
    pub(crate) texture: Option<Arc<Texture>>,
    pub(crate) glow: f32,
}

#[derive(Debug)]
pub(crate) struct Item {
    pub(crate) form: usize,
    pub(crate) look: Look,
    /// For surfaces with no colour of their own.
    pub(crate) color: Color,
    pub(crate) bounds: Aabb,
    pub(crate) placement: Placement,
    /// Its index in the scene, if it is a loose body.
    pub(crate) body: Option<usize>,
}

impl Item {
    /// Such a thing is the land, or a shell round it whose far side would put all the rest in shadow.
    pub(crate) fn is_vast(&self) -> bool {
        self.bounds.size().min_element() > VAST
    }
}

impl Scenery {
    /// The visible solids and the loose bodies of `scene`, all to be spawned in one frame.
    pub fn new(scene: &Scene) -> Self {
        let mut builder = Builder::default();
        for (index, solid) in scene
            .solids
            .iter()
            .enumerate()
            .filter(|(_, solid)| solid.visible)
        {
            builder.add(solid, index, None);
        }
        for (index, body) in scene.bodies.iter().enumerate() {
            builder.add(&body.picture().placed(body.pose), index + 1, Some(index));
        }
        builder.finish()
    }

    /// One item for each solid, which comes with its index in the palette.
    pub(super) fn of_solids(solids: &[(Solid, usize)]) -> Self {
        let mut builder = Builder::default();
        for (solid, palette_index) in solids {
            builder.add(solid, *palette_index, None);
        }
        builder.finish()
    }

    /// Spawning about this many entities a frame, so that no frame is held up.
    #[must_use]
    pub fn paced(self, entities: usize) -> Self {
        Self {
            pace: entities.max(1),
            ..self
        }
    }
}

#[derive(Default)]
struct Builder {
    forms: Vec<Vec<Surface>>,
    items: Vec<Item>,
    /// The form of each mesh so far, by its address.
    known: HashMap<*const anydown::shape::Mesh, usize>,
}

impl Builder {
    fn add(&mut self, solid: &Solid, palette_index: usize, body: Option<usize>) {
        let mut new_form = || {
            self.forms.push(surfaces(solid));
            self.forms.len() - 1
        };
        let form = match &solid.shape {
            Shape::Mesh(mesh) if solid.shell.is_none() => {
                *self.known.entry(Arc::as_ptr(mesh)).or_insert_with(new_form)
            }
            _ => new_form(),
        };
        self.items.push(Item {
            form,
            look: solid.look,
            color: pattern::color_of(&solid.look, palette_index),
            bounds: solid.shape.bounds(),
            placement: solid.placement.clone(),
            body,
        });
    }

    fn finish(self) -> Scenery {
        Scenery {
            forms: self.forms.into(),
            items: self.items.into(),
            pace: usize::MAX,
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
