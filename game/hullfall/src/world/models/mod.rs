//! The models of figures and props, which are built in code and drawn in immediate mode.
//!
//! A system calls one of [`ModelQueue`]'s methods in every frame for whatever should be visible. Each
//! model is one mesh, and all share one material.

mod builder;
pub(super) mod crawler;
pub(super) mod drone;
pub(super) mod heavy;
pub(super) mod hero;
mod material;
mod pool;
mod primitives;
mod props;
pub(super) mod trooper;
pub(super) mod warden;
pub(super) mod weapons;

use std::collections::BTreeMap;

use bevy::prelude::*;
use hullfall_sim::heist::{LootKind, Weapon};

pub(super) use self::material::Tint;

use self::builder::ModelBuilder;
use super::Submit;

pub(super) fn plugin(app: &mut App) {
    let batches = Model::PREBUILT
        .iter()
        .map(|&model| (model, Batch::default()));
    app.add_plugins(material::plugin)
        .insert_resource(ModelQueue(batches.collect()))
        .init_resource::<pool::Pools>()
        .add_systems(Update, (pool::grow, pool::place).chain().in_set(Submit));
}

/// A model. Unless its variant says otherwise, it stands on the origin with Y up, and faces −Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Model {
    Hero,
    Trooper,
    Heavy,
    Warden,
    Crawler,
    /// A drone, centred on the origin.
    Drone,
    /// A shield emitter, centred on the origin.
    Emitter,
    /// One blade of the Warden's halo, a metre long, with its root at the origin.
    Blade,
    /// A trooper's rifle, with its grip at the origin.
    Rifle,
    /// A weapon, with its grip at the origin.
    Weapon(Weapon),
    /// A gate, centred on the origin.
    Gate,
    /// A piece of loot. A relic is centred on the origin.
    Loot(LootKind),
    /// A black ball of unit radius, centred on the origin.
    BlackHole,
    /// A piece of debris of about unit radius, centred on the origin.
    Shard,
    /// The arrow over a teammate, which is centred on the origin and points along −Y.
    Arrow,
    Skateboard,
    HoverRings,
    Console,
    Breaker,
    Siren,
    Reactor,
}

impl Model {
    /// The models that are built in the first frame. Any other would be built during play, when it is first drawn.
    const PREBUILT: &[Self] = &[
        Self::Hero,
        Self::Trooper,
        Self::Heavy,
        Self::Warden,
        Self::Crawler,
        Self::Drone,
        Self::Emitter,
        Self::Blade,
        Self::Rifle,
        Self::Weapon(Weapon::Carbine),
        Self::Weapon(Weapon::Lobber),
        Self::Weapon(Weapon::Scattergun),
        Self::Weapon(Weapon::Lance),
        Self::Gate,
        Self::Loot(LootKind::Salvage),
        Self::Loot(LootKind::Cache),
        Self::Loot(LootKind::Strongbox),
        Self::Loot(LootKind::Relic),
        Self::BlackHole,
        Self::Shard,
        Self::Arrow,
        Self::Skateboard,
        Self::HoverRings,
        Self::Console,
        Self::Breaker,
        Self::Siren,
        Self::Reactor,
    ];

    fn build(self) -> ModelBuilder {
        let rigid = |add_pieces: &dyn Fn(&mut ModelBuilder)| {
            let mut builder = ModelBuilder::default();
            add_pieces(&mut builder);
            builder
        };
        match self {
            Self::Hero => hero::build(),
            Self::Trooper => trooper::build(),
            Self::Heavy => heavy::build(),
            Self::Warden => warden::build(),
            Self::Crawler => crawler::build(),
            Self::Drone => drone::build(),
            Self::Emitter => rigid(&props::emitter),
            Self::Blade => rigid(&warden::blade),
            Self::Rifle => rigid(&trooper::rifle),
            Self::Weapon(weapon) => rigid(&|model| weapons::weapon(model, weapon)),
            Self::Gate => rigid(&props::gate),
            Self::Loot(kind) => rigid(&|model| props::loot(model, kind)),
            Self::BlackHole => rigid(&props::black_hole),
            Self::Shard => rigid(&props::shard),
            Self::Arrow => rigid(&hero::arrow),
            Self::Skateboard => rigid(&hero::skateboard),
            Self::HoverRings => rigid(&hero::hover_rings),
            Self::Console => rigid(&props::console),
            Self::Breaker => rigid(&props::breaker),
            Self::Siren => rigid(&props::siren),
            Self::Reactor => rigid(&props::reactor),
        }
    }
}

struct Instance {
    transform: Transform,
    tint: Tint,
}

#[derive(Default)]
struct Batch {
    instances: Vec<Instance>,
    /// The joints of all the instances, in order.
    joints: Vec<Transform>,
}

/// The instances of each model to draw in this frame.
#[derive(Resource)]
pub(super) struct ModelQueue(BTreeMap<Model, Batch>);

impl ModelQueue {
    /// Draws a rigid model that has colours of its own.
    pub(super) fn draw(&mut self, model: Model, transform: Transform) {
        self.draw_tinted(model, transform, Tint::new(Color::WHITE, Color::WHITE));
    }

    pub(super) fn draw_tinted(&mut self, model: Model, transform: Transform, tint: Tint) {
        let batch = self.0.entry(model).or_default();
        batch.instances.push(Instance { transform, tint });
    }

    /// Draws a skinned model, given the pose in the world of every one of its joints.
    pub(super) fn draw_figure(&mut self, model: Model, joints: &[Transform], tint: Tint) {
        self.draw_tinted(model, joints[0], tint);
        self.0.entry(model).or_default().joints.extend(joints);
    }
}

/// Returns the pose of a joint that is `offset` from its `parent` at rest, and turned by these degrees about X, Y and Z.
pub(super) fn child_joint(parent: Transform, offset: Vec3, degrees: [f32; 3]) -> Transform {
    let [x, y, z] = degrees.map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::YZX, y, z, x);
    parent * Transform::from_translation(offset).with_rotation(rotation)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn triangle_count(model: Model) -> usize {
        model.build().build().indices().unwrap().len() / 3
    }

    #[test]
    fn a_full_crew_and_a_hundred_of_the_costliest_enemy_leave_half_the_triangle_budget() {
        let enemies = [
            triangle_count(Model::Trooper) + triangle_count(Model::Rifle),
            triangle_count(Model::Heavy),
            triangle_count(Model::Crawler),
            triangle_count(Model::Drone),
        ];
        let total = 100 * enemies.iter().max().unwrap()
            + 8 * triangle_count(Model::Hero)
            + triangle_count(Model::Warden);
        assert!(total < 1_500_000 / 2, "{total}, with {enemies:?}");
    }
}
