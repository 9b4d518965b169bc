//! The heist's models, built in code. Whatever is to be seen is put on the [`Set`] again in each frame.

mod foes;
mod kit;
mod props;

use std::collections::BTreeMap;

use anydown_rapier::Part;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use hullfall_sim::heist::{FoeKind, LootKind, Weapon};

use self::kit::Kit;
use crate::{Phase, palette};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Set>()
        .add_systems(Update, show.after(Phase::Draw));
}

/// Each stands on the origin with Y up and faces −Z, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Model {
    /// By its index in `Part::ALL`, in the part's frame, for a figure of the player's height.
    Limb(FoeKind, usize),
    /// About their middles.
    Drone,
    Emitter,
    Gate,
    /// With its grip at the origin.
    Gun(Weapon),
    /// A relic is about its middle.
    Loot(LootKind),
    Console,
    Breaker,
    Siren,
    Reactor,
}

#[derive(Resource, Default)]
pub(crate) struct Set(BTreeMap<Model, Vec<Transform>>);

impl Set {
    pub(crate) fn put(&mut self, model: Model, at: Transform) {
        self.0.entry(model).or_default().push(at);
    }
}

impl Model {
    fn build(self) -> Kit {
        let mut kit = Kit::default();
        match self {
            Self::Limb(kind, index) => foes::limb(&mut kit, kind, Part::ALL[index]),
            Self::Drone => foes::drone(&mut kit),
            Self::Emitter => foes::emitter(&mut kit),
            Self::Gate => props::gate(&mut kit),
            Self::Gun(weapon) => props::gun(&mut kit, weapon),
            Self::Loot(kind) => props::loot(&mut kit, kind),
            Self::Console => props::console(&mut kit),
            Self::Breaker => props::breaker(&mut kit),
            Self::Siren => props::siren(&mut kit),
            Self::Reactor => props::reactor(&mut kit),
        }
        kit
    }
}

/// A model's lit mesh and its lamps, and the entities that there are of it.
#[derive(Default)]
struct Pool {
    meshes: [Option<Handle<Mesh>>; 2],
    entities: Vec<Entity>,
}

fn show(
    mut set: ResMut<Set>,
    mut pools: Local<BTreeMap<Model, Pool>>,
    mut finishes: Local<Option<[Handle<StandardMaterial>; 2]>>,
    mut placed: Query<(&mut Transform, &mut Visibility)>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    let lit = || StandardMaterial {
        perceptual_roughness: 0.55,
        emissive: LinearRgba::gray(0.012),
        ..default()
    };
    let finishes = finishes.get_or_insert_with(|| {
        [
            materials.add(lit()),
            materials.add(palette::shining(Color::WHITE, 3.0)),
        ]
    });
    for (&model, wanted) in &mut set.0 {
        let pool = pools.entry(model).or_insert_with(|| Pool {
            meshes: model
                .build()
                .meshes()
                .map(|mesh| mesh.map(|mesh| meshes.add(mesh))),
            ..default()
        });
        for (index, &entity) in pool.entities.iter().enumerate() {
            let Ok((mut transform, mut visibility)) = placed.get_mut(entity) else {
                continue;
            };
            visibility.set_if_neq(if index < wanted.len() {
                Visibility::Inherited
            } else {
                Visibility::Hidden
            });
            wanted
                .get(index)
                .into_iter()
                .for_each(|&at| _ = transform.set_if_neq(at));
        }
        for at in wanted.drain(..).skip(pool.entities.len()) {
            let root = commands.spawn((at, Visibility::default())).id();
            for (mesh, finish) in pool
                .meshes
                .iter()
                .zip(&*finishes)
                .filter_map(|(mesh, finish)| Some((mesh.clone()?, finish.clone())))
            {
                commands.spawn((
                    Mesh3d(mesh),
                    MeshMaterial3d(finish),
                    NotShadowCaster,
                    ChildOf(root),
                ));
            }
            pool.entities.push(root);
        }
    }
}
