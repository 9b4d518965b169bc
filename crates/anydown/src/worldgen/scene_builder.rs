//! The scene that a generator is filling.

use super::occupancy::Occupancy;
use super::prefab::Prefab;
use super::rng::Rng;
use super::rules::Rules;
use super::theme::Theme;
use crate::field::{Layer, Merge, Source};
use crate::scene::{Marker, Scene};
use crate::shape::Shape;
use crate::space::Placement;

/// The tier of local gravity. The world's own gravity is in tier 0.
const LOCAL_TIER: i32 = 1;
/// Makes local gravity replace the tier below, whatever the angle between the two.
const ALWAYS_OVERRIDE: Merge = Merge::Override {
    within: 180.0,
    feather: 0.0,
};

/// The heights in metres between which a source fades linearly from full strength to none.
#[derive(Clone, Copy)]
pub(super) struct Fade {
    pub(super) start: f32,
    pub(super) end: f32,
}

/// A scene under construction, and what every stage of its generation shares.
pub(super) struct SceneBuilder<'a> {
    pub(super) rules: &'a Rules,
    pub(super) theme: &'a Theme,
    /// The stream from which a stage forks its own.
    pub(super) rng: Rng,
    pub(super) scene: Scene,
    pub(super) occupancy: Occupancy,
    /// Begins the name of each source and area, so that several scenes can be merged.
    name_prefix: String,
}

impl<'a> SceneBuilder<'a> {
    pub(super) fn new(rules: &'a Rules, theme: &'a Theme, rng: Rng, name_prefix: String) -> Self {
        Self {
            rules,
            theme,
            rng,
            scene: Scene::default(),
            occupancy: Occupancy::default(),
            name_prefix,
        }
    }

    /// Adds an instance of `prefab`, and returns the index of its first solid.
    pub(super) fn instantiate(
        &mut self,
        prefab: &Prefab,
        placement: impl Into<Placement>,
    ) -> usize {
        let placement = placement.into();
        let first = self.scene.solids.len();
        for solid in &prefab.solids {
            let instance = solid.clone().placed(placement.clone());
            self.scene.solids.push(instance);
        }
        first
    }

    /// Returns a name that no source or area in the scene has.
    pub(super) fn unique_name(&self, label: &str) -> String {
        let number = self.scene.sources.len() + self.scene.areas.len();
        format!("{} {label} {number}", self.name_prefix)
    }

    /// Makes a source with the world's strength of gravity, without adding it.
    pub(super) fn new_source(&self, label: &str, shape: Shape, fade: Fade) -> Source {
        let strength = self.rules.gravity;
        let layers = [
            Layer::constant().until(fade.start),
            Layer::linear(strength / (fade.end - fade.start)),
        ];
        Source::new(self.unique_name(label), shape)
            .strength(strength)
            .above(layers)
    }

    /// Adds a source that overrides the world's own gravity as far as it reaches.
    pub(super) fn add_local_gravity(&mut self, source: Source) {
        let source = source.tier(LOCAL_TIER, ALWAYS_OVERRIDE);
        self.scene.sources.push(source);
    }

    pub(super) fn add_marker(&mut self, tag: &str, text: &str, placement: impl Into<Placement>) {
        self.scene.markers.push(Marker {
            text: text.to_owned(),
            ..Marker::new(tag, placement)
        });
    }
}
