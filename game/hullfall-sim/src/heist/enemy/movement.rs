//! Enemy movement. An enemy makes an [`Input`] for one of the toolkit's controllers, as a player does.
//!
//! 1. If it can go straight to its destination, it steers there directly.
//! 2. Otherwise it follows a path from the toolkit's pathfinder.
//! 3. The input is slowed for a patrol, and turned to face a target that is in sight.

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::motion::{Button, Flyer, Input, Power, Stance, Walker};
use anydown::nav::Follower;
use serde::{Serialize, Serializer};

use super::{Enemy, EnemyKind, THINK_INTERVAL};
use crate::heist::{Heist, strafe};
use crate::tuning::{DT, enemy_settings};

/// The units of search that an enemy may spend in a tick in which it plans.
const PLANNING_BUDGET: u32 = 250;
/// Metres from its destination within which an enemy has arrived.
const ARRIVAL_RADIUS: f32 = 1.2;
/// The square of the distance in metres within which an enemy avoids another.
const AVOIDANCE_RADIUS_SQUARED: f32 = 6.0;
/// The fraction of its speed at which an enemy patrols on foot.
const PATROL_SPEED_SCALE: f32 = 0.35;
/// The fraction of its speed at which a drone patrols.
const FLYING_PATROL_SPEED_SCALE: f32 = PATROL_SPEED_SCALE * 0.5;

/// The radius of the shape cast that tests a drone's straight flight, as a fraction of its own radius.
const FLIGHT_CAST_RADIUS_SCALE: f32 = 0.9;
/// Metres short of its destination at which a drone aims to stop.
const FLIGHT_STOP_DISTANCE: f32 = ARRIVAL_RADIUS * 0.5;

/// Metres within which a crawler runs straight at a target on its own surface.
const CHARGE_RANGE: f32 = 9.0;
/// Metres above or below a crawler's feet within which a target counts as being on its surface.
const MAX_CHARGE_HEIGHT: f32 = 2.0;
/// Metres short of its target at which a charging crawler stops.
const CHARGE_STOP_DISTANCE: f32 = 1.0;

/// Where an enemy is going, and how.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Steering {
    destination: Option<Vec3>,
    /// The tick from which another destination may be chosen.
    expiry_tick: u64,
    /// Whether a drone can fly straight to the destination, if that has been tested.
    is_flight_clear: Option<bool>,
    #[serde(serialize_with = "serialize_follower")]
    follower: Option<Box<Follower>>,
}

/// Writes what a follower shows of its state, for the game's hash: its goal, its status and its route.
fn serialize_follower<S: Serializer>(
    follower: &Option<Box<Follower>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let state = follower.as_ref().map(|follower| {
        let route = follower.route().map(|(route, step_index)| {
            let waypoints = Vec::from_iter(route.steps.iter().map(|step| step.position));
            (waypoints, step_index)
        });
        (follower.request.to, follower.status() as u8, route)
    });
    state.serialize(serializer)
}

impl Steering {
    pub(super) fn is_following_path(&self) -> bool {
        self.follower.is_some()
    }

    pub(super) fn has_destination_expired(&self, tick: u64) -> bool {
        tick >= self.expiry_tick
    }

    /// Lets the enemy choose another destination the next time that it thinks.
    pub(super) fn expire_destination(&mut self) {
        self.expiry_tick = 0;
    }

    pub(super) fn set_destination(&mut self, destination: Vec3) {
        self.destination = Some(destination);
        self.is_flight_clear = None;
    }

    pub(super) fn set_destination_until(&mut self, destination: Vec3, expiry_tick: u64) {
        self.set_destination(destination);
        self.expiry_tick = expiry_tick;
    }
}

impl Enemy {
    #[cfg(test)]
    pub(crate) fn destination(&self) -> Option<Vec3> {
        self.steering.destination
    }

    /// Steps the enemy's character controller through the tick that ends at `time`.
    pub(crate) fn step_controller(&mut self, input: &Input, level: &Level, time: f64) {
        let surroundings = level.surroundings(time - DT, DT);
        let settings = enemy_settings(self.kind);
        if matches!(self.kind, EnemyKind::Drone | EnemyKind::Emitter) {
            let flyer = Flyer::new(settings).unwrap_or_default();
            flyer.step(&mut self.character, input, &surroundings);
        } else {
            let walker = Walker::new(settings).unwrap_or_default();
            walker.step(&mut self.character, input, &surroundings);
        }
    }

    /// Returns the input that flies a drone straight to `destination`, unless something is in the way.
    fn fly_straight(&mut self, destination: Vec3, level: &Level, time: f64) -> Option<Input> {
        let center = self.center();
        let settings = enemy_settings(self.kind);
        let (direction, distance) = (destination - center).normalize_and_length();
        let is_clear = *self.steering.is_flight_clear.get_or_insert_with(|| {
            let radius = settings.radius * FLIGHT_CAST_RADIUS_SCALE;
            let sweep = Ray::new(center, direction, distance).radius(radius);
            level.world.cast(&sweep, time).is_none()
        });
        if !is_clear {
            return None;
        }
        // The drone arrives without overshooting: it can stop from this speed in half the distance.
        let braking_distance = (distance - FLIGHT_STOP_DISTANCE).max(0.0);
        let speed = (settings.air_acceleration * braking_distance).sqrt();
        let input = Input::default().heading(direction).aiming(direction);
        Some(input.moving([0.0, speed / settings.fly_speed]))
    }

    /// Returns the input that runs a crawler straight at `target`, if that is close and on its surface.
    fn charge(&self, target: Vec3) -> Option<Input> {
        let offset = target - self.character.position;
        let can_charge = self.character.ground.is_some()
            && offset.length() < CHARGE_RANGE
            && offset.dot(self.character.up).abs() < MAX_CHARGE_HEIGHT;
        if !can_charge {
            return None;
        }
        let throttle = (offset.length() - CHARGE_STOP_DISTANCE).clamp(0.0, 1.0);
        Some(Input::default().heading(offset).moving([0.0, throttle]))
    }

    /// Returns `input`, slowed down if the enemy is on patrol.
    fn limit_patrol_speed(&self, mut input: Input) -> Input {
        if self.is_alerted() {
            return input;
        }
        if self.character.ground.is_some() {
            input.movement = input.movement.clamp_length_max(PATROL_SPEED_SCALE);
        } else if self.kind == EnemyKind::Drone {
            input.movement = input.movement.clamp_length_max(FLYING_PATROL_SPEED_SCALE);
        }
        input
    }

    /// Returns `input`, turned so that the enemy faces `target` as it moves.
    fn face(&self, input: Input, target: Vec3) -> Input {
        let offset = target - self.character.position;
        match self.kind {
            EnemyKind::Drone => input.heading(offset),
            _ => strafe(input, offset, self.character.up),
        }
    }
}

impl Heist {
    /// Moves the enemy through one tick. It searches for a path only if it `may_plan`.
    pub(super) fn move_enemy(&self, level: &Level, enemy: &mut Enemy, may_plan: bool) {
        let visible_target = match enemy.target() {
            Some(player) if enemy.sees_target => {
                self.crew.get(player).map(|member| member.center())
            }
            _ => None,
        };
        let can_move = enemy.character.stance != Stance::Ragdoll
            && !enemy.attack.prevents_movement(enemy.kind);
        let mut input = Input::default();
        if can_move {
            input = self
                .steer(level, enemy, visible_target, may_plan)
                .unwrap_or_default();
        }
        input = enemy.limit_patrol_speed(input);
        if let Some(target) = visible_target {
            input = enemy.face(input, target);
        }

        let character = &enemy.character;
        let is_grounded = character.ground.is_some();
        let is_clinging = character.powers.active() == Some(Power::SurfaceRun);
        if enemy.kind == EnemyKind::Crawler && can_move && !is_grounded && !is_clinging {
            input = input.press(Button::SurfaceRun);
        }

        // An enemy that stands still needs to find out only now and then whether its ground has gone.
        let is_idle = is_grounded && input == Input::default() && character.velocity == Vec3::ZERO;
        let is_ground_check_due =
            (self.tick + u64::from(enemy.generation)).is_multiple_of(THINK_INTERVAL);
        if !is_idle || is_ground_check_due {
            enemy.step_controller(&input, level, self.time());
        }
    }

    /// Returns the input that takes the enemy toward its destination, if it has somewhere to go.
    fn steer(
        &self,
        level: &Level,
        enemy: &mut Enemy,
        visible_target: Option<Vec3>,
        may_plan: bool,
    ) -> Option<Input> {
        let destination = enemy.steering.destination?;
        let direct_input = match enemy.kind {
            EnemyKind::Drone => enemy.fly_straight(destination, level, self.time()),
            EnemyKind::Crawler => visible_target.and_then(|target| enemy.charge(target)),
            _ => None,
        };
        let has_arrived = enemy.character.ground.is_some()
            && destination.distance(enemy.character.position) < ARRIVAL_RADIUS;
        if direct_input.is_some() || has_arrived {
            enemy.steering.follower = None;
            return direct_input;
        }
        self.follow_path(level, enemy, destination, may_plan)
    }

    fn follow_path(
        &self,
        level: &Level,
        enemy: &mut Enemy,
        destination: Vec3,
        may_plan: bool,
    ) -> Option<Input> {
        let nav_data = self.nav_data.ready()?;
        let agent = nav_data.agent(enemy.kind)?;
        let follower = enemy
            .steering
            .follower
            .get_or_insert_with(|| Box::new(Follower::new(agent, destination)));
        follower.request.to = destination;
        follower.budget = if may_plan { PLANNING_BUDGET } else { 0 };

        let position = enemy.character.position;
        let neighbours: Vec<Vec3> = self
            .enemies
            .iter()
            .filter(|other| !other.is_asleep)
            .map(|other| other.character.position)
            .filter(|other| other.distance_squared(position) < AVOIDANCE_RADIUS_SQUARED)
            .collect();
        Some(follower.input(
            &nav_data.navigation,
            level,
            &enemy.character,
            &level.surroundings(self.time() - DT, DT),
            &neighbours,
        ))
    }
}
