//! Mounting a vehicle, riding in its seat, and dismounting.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::{Vehicle, VehicleKind, VehicleState};
use crate::collision::{Capsule, Collision, Filter, Ray};
use crate::motion::{Character, Events, Settings, Stance, Surroundings};
use crate::space::{Moving, Pose};

/// The gap between the hull and a character who has stepped out beside it, in the character's radii.
const EXIT_GAP_RADII: f32 = 0.5;
/// A place to stand is tried at this many heights, half a radius apart, to clear sloping ground.
const EXIT_HEIGHTS: u32 = 7;
/// A character fits where it overlaps nothing by more than this many of its radii.
const MAX_OVERLAP_RADII: f32 = 0.05;

/// The reason why a character cannot mount or dismount.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SeatError {
    /// The fleet has no such vehicle.
    #[error("there is no such vehicle")]
    NoVehicle,
    /// The vehicle already has a driver.
    #[error("the vehicle already has a driver")]
    Occupied,
    /// The character is knocked down, or is already in a seat.
    #[error("the character is knocked down, or is already in a seat")]
    Unable,
    /// The character is not in this vehicle's seat.
    #[error("the character is not in this vehicle's seat")]
    NotSeated,
    /// Every place where the character could stand is blocked.
    #[error("there is no room to get out")]
    NoRoom,
}

impl Vehicle {
    /// Returns the distance from `character` to the seat or the exit, in metres, if it is within
    /// `reach` and no solid is in the way. `collision` includes the vehicle's own solids.
    pub fn distance_to_seat(
        &self,
        state: &VehicleState,
        character: &Character,
        settings: &Settings,
        collision: &dyn Collision,
        time: f64,
    ) -> Option<f32> {
        // A character who has just spawned has not found its up yet.
        let up = if character.has_been_placed() {
            character.up
        } else {
            state.pose.rotation * Vec3::Y
        };
        let chest = character.position + up * (character.height(settings) * 0.5);
        let eyes = character.position + up * character.eye_height(settings);
        let filter = Filter::ignoring(character.ignores);
        let distance_to = |feet: Vec3| {
            let target = state
                .pose
                .to_world(feet + Vec3::Y * (settings.height * 0.5));
            let distance = chest.distance(target);
            // From the chest alone, a car would hide its own seat from whoever touches it.
            let is_seen_from = |origin: Vec3| {
                let ray = Ray::new(origin, target - origin, origin.distance(target));
                collision.cast(&ray.filter(filter), time).is_none()
            };
            (distance <= self.settings.reach && (is_seen_from(chest) || is_seen_from(eyes)))
                .then_some(distance)
        };
        let doors = self.doors(settings);
        let places = doors.into_iter().flatten().chain([self.settings.seat]);
        places.filter_map(distance_to).min_by(f32::total_cmp)
    }

    /// Puts `character` in the seat, from any distance. Its gravity power ends.
    ///
    /// # Errors
    /// Fails, and changes nothing, if the seat is taken or the character cannot mount.
    pub fn mount(
        &self,
        state: &mut VehicleState,
        character: &mut Character,
    ) -> Result<(), SeatError> {
        if matches!(character.stance, Stance::Ragdoll | Stance::Seated) {
            return Err(SeatError::Unable);
        }
        if state.has_driver {
            return Err(SeatError::Occupied);
        }
        state.has_driver = true;
        character.sit(self.frame(), &point_of(state, self.settings.seat));
        Ok(())
    }

    /// Moves a seated character to where the seat is after the tick of `surroundings`. Returns the
    /// triggers that it has entered and left on the way.
    pub fn carry(
        &self,
        state: &VehicleState,
        character: &mut Character,
        settings: &Settings,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        character.ride(&point_of(state, self.settings.seat), settings, surroundings)
    }

    /// Stands the driver at the first exit where it fits, with the vehicle's velocity there.
    ///
    /// `collision` includes the vehicle's own solids. `outside` does not, and the way from the seat
    /// to the exit must be clear in it.
    ///
    /// # Errors
    /// Fails, and changes nothing, if the character is not the driver or there is no room.
    pub fn dismount(
        &self,
        state: &mut VehicleState,
        character: &mut Character,
        settings: &Settings,
        collision: &dyn Collision,
        outside: &dyn Collision,
        time: f64,
    ) -> Result<(), SeatError> {
        if character.vehicle() != Some(self.frame()) {
            return Err(SeatError::NotSeated);
        }
        let filter = Filter::ignoring(character.ignores);
        let center = state.pose.to_world(self.settings.hull.bounds().center());
        let has_room = |feet: &Vec3| {
            let capsule = Capsule {
                a: state.pose.to_world(*feet + Vec3::Y * settings.radius),
                b: state.pose.to_world(*feet + Vec3::Y * settings.eye_height()),
                radius: settings.radius,
            };
            let way = Ray::new(center, capsule.a - center, capsule.a.distance(center));
            fits(&capsule, collision, filter, time)
                && outside.cast(&way.filter(filter), time).is_none()
        };
        let raised = |feet: Vec3| {
            (0..EXIT_HEIGHTS)
                .map(move |step| feet + Vec3::Y * (step as f32 * settings.radius * 0.5))
        };
        let mut places = self.exits(settings).into_iter().flat_map(raised);
        let feet = places.find(has_room).ok_or(SeatError::NoRoom)?;

        let mut exit = point_of(state, feet);
        exit.velocity = point_of(state, feet + Vec3::Y * settings.radius).velocity;
        character.stand(&exit);
        state.has_driver = false;
        Ok(())
    }

    /// Returns the places on the two sides where a driver gets in and out. A ship with no `exit`
    /// has none.
    fn doors(&self, settings: &Settings) -> Option<[Vec3; 2]> {
        let bounds = self.settings.hull.bounds();
        match (self.settings.exit, self.kind()) {
            (Some(exit), _) => Some([exit, exit.with_x(2.0 * bounds.center().x - exit.x)]),
            (None, VehicleKind::Car) => Some(self.sides(settings)),
            (None, VehicleKind::Ship) => None,
        }
    }

    /// Returns the places to the left and the right of the hull, level with its underside.
    fn sides(&self, settings: &Settings) -> [Vec3; 2] {
        let around = self.settings.hull.bounds().grown(clearance(settings));
        let underside = self.settings.hull.bounds().min.y;
        [around.min.x, around.max.x].map(|x| Vec3::new(x, underside, self.settings.seat.z))
    }

    /// Returns the places where a driver may get out, best first.
    fn exits(&self, settings: &Settings) -> ArrayVec<Vec3, 8> {
        let seat = self.settings.seat;
        let mut exits = ArrayVec::from_iter(self.doors(settings).into_iter().flatten());
        exits.push(seat);
        if self.settings.exit.is_none() {
            let bounds = self.settings.hull.bounds();
            let around = bounds.grown(clearance(settings));
            exits.extend(self.sides(settings));
            exits.extend([around.max.z, around.min.z].map(|z| Vec3::new(seat.x, bounds.min.y, z)));
            exits.push(seat.with_y(bounds.max.y));
        }
        exits
    }
}

/// Returns the distance from the hull to the axis of a character who stands beside it, in metres.
fn clearance(settings: &Settings) -> f32 {
    settings.radius * (1.0 + EXIT_GAP_RADII)
}

/// Returns the pose and velocity of a point of the vehicle's frame.
fn point_of(state: &VehicleState, local: Vec3) -> Moving {
    let lever = state.pose.rotation * local;
    Moving {
        pose: Pose {
            position: state.pose.position + lever,
            rotation: state.pose.rotation,
        },
        velocity: state.velocity + state.spin.cross(lever),
        spin: state.spin,
    }
}

fn fits(capsule: &Capsule, collision: &dyn Collision, filter: Filter, time: f64) -> bool {
    let mut overlaps = false;
    collision.contacts(capsule, 0.0, time, &mut |hit| {
        overlaps |= filter.includes(hit.surface, hit.groups)
            && hit.distance < -capsule.radius * MAX_OVERLAP_RADII;
    });
    !overlaps && collision.depenetration(capsule.a, time).is_none()
}
