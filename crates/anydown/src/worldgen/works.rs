//! A scene while it is being built, and the things that are stood in it.

use glam::{Vec3, Vec3Swizzles};

use super::claims::Claims;
use super::dice::Dice;
use super::model::Model;
use super::rules::Rules;
use super::theme::Theme;
use crate::field::{Layer, Merge, Source};
use crate::scene::{Look, Marker, Pattern, Scene, Solid};
use crate::shape::Shape;
use crate::space::Placement;

/// Metres within which fine detail is drawn in place of coarse.
const NEAR: f32 = 260.0;

/// What is modelled of one thing.
#[derive(Clone, Default)]
pub(super) struct Sketch {
    /// What is solid.
    pub(super) body: Model,
    /// What is only seen: from anywhere, from near by, and from afar.
    pub(super) trim: Model,
    pub(super) near: Model,
    pub(super) far: Model,
}

/// A finished [`Sketch`]. However often it is stood somewhere, its triangles are held once.
#[derive(Clone)]
pub(super) struct Thing {
    solids: Vec<Solid>,
    /// Metres from its Y axis to its farthest point, from its origin to that, and to its top.
    pub(super) girth: f32,
    pub(super) radius: f32,
    pub(super) height: f32,
}

impl Sketch {
    pub(super) fn finish(self, name: &str, pattern: Pattern, pattern_size: f32) -> Thing {
        let corners = self
            .body
            .corners()
            .chain(self.trim.corners())
            .chain(self.near.corners());
        let most = corners.fold(Vec3::ZERO, |most, p| {
            most.max(Vec3::new(p.xz().length(), p.length(), p.y))
        });
        let plain = Look {
            pattern: Pattern::Plain,
            ..Look::default()
        };
        let parts = [
            (
                self.body,
                "",
                Look {
                    pattern,
                    pattern_size,
                    ..plain
                },
            ),
            (self.trim, " trim", plain),
            (
                self.near,
                " near",
                Look {
                    draw_to: Some(NEAR),
                    ..plain
                },
            ),
            (
                self.far,
                " far",
                Look {
                    draw_from: NEAR,
                    ..plain
                },
            ),
        ];
        let solids = parts.into_iter().filter_map(|(model, suffix, look)| {
            Some(Solid {
                name: format!("{name}{suffix}"),
                look,
                collides: suffix.is_empty(),
                ..Solid::new(model.finish()?)
            })
        });
        Thing {
            solids: solids.collect(),
            girth: most.x,
            radius: most.y,
            height: most.z,
        }
    }

    /// Finished as something built of panels.
    pub(super) fn built(self, name: &str) -> Thing {
        self.finish(name, Pattern::Tiles, 2.5)
    }
}

impl Thing {
    /// The shape of what is solid in it.
    pub(super) fn body(&self) -> Option<&Shape> {
        self.solids
            .first()
            .filter(|solid| solid.collides)
            .map(|solid| &solid.shape)
    }
}

pub(super) struct Works<'a> {
    pub(super) rules: &'a Rules,
    pub(super) theme: &'a Theme,
    pub(super) dice: Dice,
    pub(super) scene: Scene,
    pub(super) claims: Claims,
    /// Begins the name of each source and area, so that several such scenes can be one.
    prefix: String,
}

impl<'a> Works<'a> {
    pub(super) fn new(rules: &'a Rules, theme: &'a Theme, dice: Dice, prefix: String) -> Self {
        Self {
            rules,
            theme,
            dice,
            scene: Scene::default(),
            claims: Claims::default(),
            prefix,
        }
    }

    /// Returns the index of its first solid.
    pub(super) fn stand(&mut self, thing: &Thing, placement: impl Into<Placement>) -> usize {
        let (placement, first) = (placement.into(), self.scene.solids.len());
        self.scene.solids.extend(
            thing
                .solids
                .iter()
                .map(|solid| solid.clone().placed(placement.clone())),
        );
        first
    }

    /// A name that no other source or area has.
    pub(super) fn name(&self, what: &str) -> String {
        format!(
            "{} {what} {}",
            self.prefix,
            self.scene.sources.len() + self.scene.areas.len()
        )
    }

    /// A source with the world's strength, full for `full` metres and gone at `gone`.
    pub(super) fn source(&self, what: &str, shape: Shape, [full, gone]: [f32; 2]) -> Source {
        let strength = self.rules.gravity;
        let layers = [
            Layer::constant().until(full),
            Layer::linear(strength / (gone - full)),
        ];
        Source::new(self.name(what), shape)
            .strength(strength)
            .above(layers)
    }

    /// Adds a source that takes the place of the world's own gravity as far as it reaches.
    pub(super) fn pull(&mut self, source: Source) {
        self.scene.sources.push(source.tier(
            1,
            Merge::Override {
                within: 180.0,
                feather: 0.0,
            },
        ));
    }

    pub(super) fn mark(&mut self, tag: &str, text: &str, placement: impl Into<Placement>) {
        self.scene.markers.push(Marker {
            text: text.to_owned(),
            ..Marker::new(tag, placement)
        });
    }
}
