//! Gives the members the velocities that the collisions have left them with.

use glam::Vec3;

use super::{Crowd, Member, Progress, Resolver, Rider};
use crate::motion::Stance;
use crate::space::turn::Turn;

/// A walker has been struck during the tick if its velocity would have taken it this many radii
/// farther than its controller did.
const MIN_LEAD_RADII: f32 = 0.5;

impl Resolver {
    /// Marks each member that a rider of a rail presses on, directly or through others.
    pub(super) fn mark_driven(&mut self, crowd: &Crowd) {
        let is_on_rail = |rank: usize| super::ranked(crowd, rank).character.stance == Stance::Rail;
        for constraint in &self.constraints {
            if is_on_rail(constraint.first) || constraint.second.is_some_and(is_on_rail) {
                self.progress[constraint.first].is_driven = true;
            }
        }
        self.spread(|progress| &mut progress.is_driven);
    }

    pub(super) fn apply_velocities(&self, crowd: &mut Crowd) {
        let dt = crowd.dt as f32;
        for (&index, progress) in crowd.order.iter().zip(&self.progress) {
            apply_collisions(&mut crowd.members[index], progress, dt);
        }
        for rider in &self.riders {
            follow_carrier(crowd, rider, &self.progress[rider.rank]);
        }
    }
}

/// Adds to the velocity of `member` until its controller next runs.
fn add_push(member: &mut Member, push: Vec3) {
    if push != Vec3::ZERO {
        let character = &mut member.character;
        character.push_velocity = match character.push_velocity {
            Vec3::ZERO => push,
            earlier => earlier + push,
        };
        character.velocity += push;
    }
}

fn apply_collisions(member: &mut Member, progress: &Progress, dt: f32) {
    if let Some(velocity) = progress.crushed_velocity {
        member.character.velocity = velocity;
        return;
    }
    let is_walking = member.has_grip() && !progress.is_sliding;
    if let Some(floor_normal) = member.floor_normal().filter(|_| is_walking) {
        let along_floor = progress.displacement.reject_from_normalized(floor_normal);
        let push = without_lead(member, progress, along_floor, dt) / dt;
        add_push(member, push);
    } else if progress.velocity_change != Vec3::ZERO {
        member.character.velocity += progress.velocity_change;
    }
    // A rail makes up the distance that its rider has been held back by, which no velocity shows.
    if progress.is_driven && member.role == super::Role::Free {
        let true_velocity = member.steady_displacement(dt) / dt;
        add_push(member, true_velocity - member.character.velocity);
    }
}

/// Returns the part of a walker's `displacement` that its velocity does not already account for.
/// One that a fast wall has struck late in the tick has all of the wall's speed.
fn without_lead(member: &Member, progress: &Progress, displacement: Vec3, dt: f32) -> Vec3 {
    let (direction, distance) = displacement.normalize_and_length();
    let own_move = member.steady_displacement(dt) - progress.displacement;
    let lead = (member.character.velocity * dt - own_move).dot(direction);
    if lead > member.settings().radius * MIN_LEAD_RADII {
        direction * (distance - lead).max(0.0)
    } else {
        displacement
    }
}

fn follow_carrier(crowd: &mut Crowd, rider: &Rider, progress: &Progress) {
    let dt = crowd.dt as f32;
    let carrier = &crowd.members[rider.carrier];
    let turning_velocity = carrier.turning_velocity_of(super::ranked(crowd, rider.rank));
    let carrier_velocity = carrier.character.velocity + turning_velocity;
    let carrier_center = carrier.path(dt).end.a;
    let turn = Turn::between(
        carrier.carried_up(dt),
        carrier.character.up,
        carrier.character.facing,
    );

    let member = &mut crowd.members[crowd.order[rider.rank]];
    let character = &mut member.character;
    let was_stopped = rider.was_lifted || progress.velocity_change != Vec3::ZERO;
    if let Some(ground) = character.ground.filter(|_| was_stopped) {
        let normal_speed = (character.velocity - character.ground_velocity).dot(ground.normal);
        character.velocity -= ground.normal * normal_speed.min(0.0);
    }
    character.velocity += carrier_velocity - character.ground_velocity;
    character.ground_velocity = carrier_velocity;

    // Round a planet, the rider is on a wider circle than its carrier.
    let arm = member.path(dt).end.a - carrier_center;
    add_push(member, (turn.axis * (turn.angle / dt)).cross(arm));
}
