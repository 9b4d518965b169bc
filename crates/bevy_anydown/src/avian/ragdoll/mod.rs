//! The ragdoll of an actor that has a [`BoundRig`] and has been knocked down.
//!
//! The rig's [`Figure`] decides everything but the dynamics. In each tick:
//!
//! 1. [`switch_figures`] starts and ends falls, and [`sync_limbs`] spawns or despawns their bodies.
//! 2. [`drive_limbs`] gives each body the character's gravity, and the figure's corrections.
//! 3. Avian moves the bodies.
//! 4. [`follow_limbs`] undoes any tunnelling, and moves the character to the pelvis.

mod limbs;

use anydown::Pose;
use anydown::actor::Authority;
use anydown::animation::{Figure, PartState};
use anydown::motion::Stance;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

pub(super) use self::limbs::respawn_limbs;

use self::limbs::{Limbs, sync_limbs};
use super::{FixedGravity, proxy};
use crate::actor::MoveActors;
use crate::actor::step::Outcome;
use crate::animation::BoundRig;
use crate::world::is_time_passing;
use crate::{Actor, ActorSurroundings, AnydownSystems, GravityWorld, ToBevy, to_anydown};

pub(super) fn plugin(app: &mut App) {
    let before_step = (
        switch_figures.run_if(any_with_component::<BoundRig>),
        sync_limbs,
        drive_limbs,
    )
        .chain()
        .after(AnydownSystems::Gather)
        .before(proxy::sync_bodies);
    let after_step = (
        follow_limbs.run_if(any_with_component::<Limbs>),
        advance_blends,
    )
        .in_set(MoveActors);
    app.add_systems(
        FixedPostUpdate,
        (before_step, after_step).run_if(is_time_passing),
    );
}

type Rigs<'w, 's> = Query<'w, 's, (Entity, &'static Actor, &'static BoundRig)>;

/// Makes a ragdoll of each actor that has been knocked down, and starts the blend of each that has
/// got up.
fn switch_figures(mut params: ParamSet<((ActorSurroundings, Rigs), Query<&mut BoundRig>)>) {
    let (surroundings, rigs) = params.p0();
    let mut switched: Vec<(Entity, Figure)> = Vec::new();
    for (entity, actor, rig) in &rigs {
        let character = &actor.character;
        let is_down = character.stance == Stance::Ragdoll
            && actor.authority != Authority::Predicted
            && character.position.is_finite();
        if is_down == rig.figure.fallen().is_some() {
            continue;
        }
        let mut figure = rig.figure.clone();
        if is_down {
            surroundings.with(entity, |around| {
                figure.fall(character, actor.settings(), around.collision, around.time);
            });
        } else {
            figure.get_up(character);
        }
        switched.push((entity, figure));
    }
    for (entity, figure) in switched {
        if let Ok(mut rig) = params.p1().get_mut(entity) {
            rig.figure = figure;
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct LimbBody {
    position: &'static mut Position,
    rotation: &'static mut Rotation,
    velocity: &'static mut LinearVelocity,
    angular_velocity: &'static mut AngularVelocity,
    gravity: &'static mut FixedGravity,
}

fn drive_limbs(mut actors: Query<(&Actor, &mut BoundRig, &Limbs)>, mut bodies: Query<LimbBody>) {
    for (actor, mut rig, limbs) in &mut actors {
        let corrected = rig.figure.before_step(&actor.character);
        for (index, &limb) in limbs.bodies.iter().enumerate() {
            let Ok(mut body) = bodies.get_mut(limb) else {
                continue;
            };
            body.gravity.0 = actor.character.gravity.to_bevy();
            if let Some(state) = corrected.and_then(|states| states.get(index)) {
                body.position.0 = state.pose.position.to_bevy();
                body.rotation.0 = state.pose.rotation.to_bevy();
                body.velocity.0 = state.velocity.to_bevy();
                body.angular_velocity.0 = state.spin.to_bevy();
            }
        }
    }
}

type FollowInputs<'w, 's> = (
    ActorSurroundings<'w, 's>,
    Query<'w, 's, (Entity, &'static Actor, &'static BoundRig, &'static Limbs)>,
    Query<'w, 's, LimbBodyReadOnly>,
);

/// The surroundings read the whole world, so this works on copies, and then writes them.
fn follow_limbs(mut params: ParamSet<(FollowInputs, Query<&mut Actor>, Query<&mut BoundRig>)>) {
    let (surroundings, actors, bodies) = params.p0();
    let mut results = Vec::new();
    for (entity, actor, rig, limbs) in &actors {
        let states = bodies.iter_many(&limbs.bodies).map(|body| PartState {
            pose: Pose::new(body.position.0, body.rotation.0),
            velocity: to_anydown(body.velocity.0),
            spin: to_anydown(body.angular_velocity.0),
        });
        let mut figure = rig.figure.clone();
        let mut outcome = Outcome {
            entity,
            character: actor.character,
            events: default(),
        };
        if actor.authority.is_shown() {
            figure.read_parts(states);
            figure.pin_to(&actor.character, actor.settings());
        } else {
            outcome.events = surroundings.with(entity, |around| {
                let character = &mut outcome.character;
                figure.after_step(states, character, actor.settings(), &actor.input, around)
            });
        }
        results.push((outcome, figure));
    }
    for (outcome, figure) in results {
        outcome.apply(&mut params.p1());
        if let Ok(mut rig) = params.p2().get_mut(outcome.entity) {
            rig.figure = figure;
        }
    }
}

fn advance_blends(world: Res<GravityWorld>, mut rigs: Query<&mut BoundRig>) {
    for mut rig in &mut rigs {
        rig.figure.advance(world.dt as f32);
    }
}
