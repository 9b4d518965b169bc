//! The heist's models, which are built in code and drawn in immediate mode.
//!
//! A system calls [`ModelQueue::draw`] in every frame for whatever should be visible. Each model's meshes
//! are built when it is first drawn, and its instances come from an object pool of entities.

mod builder;
mod enemies;
mod props;

use std::collections::BTreeMap;

use anydown_rapier::Part;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use hullfall_sim::heist::{EnemyKind, LootKind, Weapon};

use self::builder::ModelBuilder;
use super::visibility_of;
use crate::base::{FramePhase, palette};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ModelQueue>()
        .add_systems(Update, sync_instances.after(FramePhase::DrawWorld));
}

/// A model. Unless its variant says otherwise, it stands on the origin with Y up, and faces −Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Model {
    /// One part of a humanoid enemy, in that part's frame and at the player's height.
    BodyPart {
        kind: EnemyKind,
        /// The part's index in `Part::ALL`.
        part_index: usize,
    },
    /// A drone, centred on the origin.
    Drone,
    /// A shield emitter, centred on the origin.
    Emitter,
    /// A gate, centred on the origin.
    Gate,
    /// A weapon, with its grip at the origin.
    Weapon(Weapon),
    /// A piece of loot. A relic is centred on the origin.
    Loot(LootKind),
    /// A black ball of unit radius, centred on the origin.
    BlackHole,
    Console,
    Breaker,
    Siren,
    Reactor,
}

impl Model {
    fn build(self) -> ModelBuilder {
        let mut builder = ModelBuilder::default();
        match self {
            Self::BodyPart { kind, part_index } => {
                enemies::body_part(&mut builder, kind, Part::ALL[part_index])
            }
            Self::Drone => enemies::drone(&mut builder),
            Self::Emitter => enemies::emitter(&mut builder),
            Self::Gate => props::gate(&mut builder),
            Self::Weapon(weapon) => props::weapon(&mut builder, weapon),
            Self::Loot(kind) => props::loot(&mut builder, kind),
            Self::BlackHole => props::black_hole(&mut builder),
            Self::Console => props::console(&mut builder),
            Self::Breaker => props::breaker(&mut builder),
            Self::Siren => props::siren(&mut builder),
            Self::Reactor => props::reactor(&mut builder),
        }
        builder
    }
}

/// The instances of each model to draw in this frame.
#[derive(Resource, Default)]
pub(super) struct ModelQueue(BTreeMap<Model, Vec<Transform>>);

impl ModelQueue {
    pub(super) fn draw(&mut self, model: Model, transform: Transform) {
        self.0.entry(model).or_default().push(transform);
    }
}

/// The two materials that all models share. Their colours come from the vertices.
struct Materials {
    lit: Handle<StandardMaterial>,
    emissive: Handle<StandardMaterial>,
}

impl Materials {
    fn new(assets: &mut Assets<StandardMaterial>) -> Self {
        Self {
            lit: assets.add(StandardMaterial {
                perceptual_roughness: 0.55,
                emissive: LinearRgba::gray(0.012),
                ..default()
            }),
            emissive: assets.add(palette::unlit(Color::WHITE, 3.0)),
        }
    }
}

/// One model's meshes, and every instance of it that has been spawned.
struct Pool {
    meshes: Vec<(Mesh3d, MeshMaterial3d<StandardMaterial>)>,
    instances: Vec<Entity>,
}

impl Pool {
    fn new(model: Model, materials: &Materials, assets: &mut Assets<Mesh>) -> Self {
        let ModelBuilder { lit, emissive } = model.build();
        let mut meshes = Vec::new();
        for (mesh, material) in [(lit, &materials.lit), (emissive, &materials.emissive)] {
            if let Some(mesh) = mesh {
                meshes.push((Mesh3d(assets.add(mesh)), MeshMaterial3d(material.clone())));
            }
        }
        Self {
            meshes,
            instances: Vec::new(),
        }
    }

    fn spawn_instance(&mut self, transform: Transform, commands: &mut Commands) {
        let root = commands.spawn((transform, Visibility::default())).id();
        for mesh in &self.meshes {
            commands.spawn((mesh.clone(), NotShadowCaster, ChildOf(root)));
        }
        self.instances.push(root);
    }
}

/// Moves pooled entities to the queued transforms, hides the spare ones, and spawns more where there are too few.
fn sync_instances(
    mut queue: ResMut<ModelQueue>,
    mut pools: Local<BTreeMap<Model, Pool>>,
    mut materials: Local<Option<Materials>>,
    mut instances: Query<(&mut Transform, &mut Visibility)>,
    mut mesh_assets: ResMut<Assets<Mesh>>,
    mut material_assets: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let materials = materials.get_or_insert_with(|| Materials::new(&mut material_assets));
    for (&model, queued) in &mut queue.0 {
        let pool = pools
            .entry(model)
            .or_insert_with(|| Pool::new(model, materials, &mut mesh_assets));
        for (index, &entity) in pool.instances.iter().enumerate() {
            let Ok((mut transform, mut visibility)) = instances.get_mut(entity) else {
                continue;
            };
            visibility.set_if_neq(visibility_of(index < queued.len()));
            if let Some(&new_transform) = queued.get(index) {
                transform.set_if_neq(new_transform);
            }
        }
        for transform in queued.drain(..).skip(pool.instances.len()) {
            pool.spawn_instance(transform, &mut commands);
        }
    }
}
