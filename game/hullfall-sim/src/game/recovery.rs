//! Brings back the loose bodies and the vehicles that have been lost.

use std::collections::BTreeMap;

use anydown::Level;
use anydown::glam::Vec3;
use anydown_rapier::Physics;
use serde::Serialize;

use super::Game;
use super::zones::Zone;
use crate::tuning::{self, DT};
use crate::{PlayerId, black_hole, goals};

/// The ticks at which things return to where the scene puts them.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Recovery {
    /// For each body that has been swallowed, by its index.
    bodies: BTreeMap<usize, u64>,
    /// For each vehicle that nobody is near, by its index.
    vehicles: BTreeMap<usize, u64>,
}

impl Recovery {
    /// Removes the bodies that a black hole has reached, and spawns those that are due.
    fn update_bodies(&mut self, level: &Level, physics: &mut Physics, tick: u64) {
        if black_hole::black_holes(&level.scene).next().is_none() {
            return;
        }
        for (index, body) in level.scene.bodies.iter().enumerate() {
            if let Some(state) = physics.body(index) {
                let position = state.pose.position;
                let earlier = position - state.velocity * DT as f32;
                if black_hole::swallows(&level.scene, earlier, position, tick as f64 * DT) {
                    physics.remove_body(index);
                    self.bodies.insert(index, tick + tuning::BODY_RESPAWN_DELAY);
                }
            } else if self.bodies.get(&index).is_some_and(|&due| tick >= due) {
                self.bodies.remove(&index);
                _ = physics.insert_body(level, index, body);
            }
        }
    }

    /// Returns whether the vehicle at `index` has been left alone for too long.
    fn is_abandoned(&mut self, index: usize, is_alone: bool, tick: u64) -> bool {
        if !is_alone {
            self.vehicles.remove(&index);
            return false;
        }
        let due = self.vehicles.entry(index);
        tick >= *due.or_insert(tick + tuning::VEHICLE_RETURN_DELAY)
    }
}

impl Game {
    /// Applies the rules for the bodies and the vehicles of zone 0, after a tick has moved them.
    pub(super) fn recover_lost_things(&mut self) {
        let time = self.time();
        let players = Vec::from_iter(self.players().map(|(id, actor)| (id, actor.character)));
        let Some(Zone { arena, physics }) = self.zones.get_mut(&0) else {
            return;
        };
        self.recovery
            .update_bodies(arena.level(), physics, self.tick);

        let mut lost_drivers: Vec<PlayerId> = Vec::new();
        for index in 0..physics.fleet().vehicles().len() {
            let vehicle = &physics.fleet().vehicles()[index];
            let position = physics.fleet().states()[index].pose.position;
            let start = vehicle.start(time);
            let is_within =
                |range: f32, point: Vec3| point.distance(position) < range + vehicle.radius();
            let is_attended = (players.iter())
                .any(|(_, player)| is_within(tuning::VEHICLE_ATTENDED_RANGE, player.position));
            let is_alone = !is_attended && !is_within(0.0, start.pose.position);
            if self.recovery.is_abandoned(index, is_alone, self.tick)
                || goals::is_lethal(&arena.level().scene, position, time)
            {
                let drivers = (players.iter())
                    .filter(|(_, player)| player.vehicle() == Some(vehicle.frame()));
                lost_drivers.extend(drivers.map(|(id, _)| id));
                physics.fleet_mut().states_mut()[index] = start;
                arena.place_vehicles(physics, self.tick);
            }
        }
        for id in lost_drivers {
            self.respawn(id);
        }
    }
}
