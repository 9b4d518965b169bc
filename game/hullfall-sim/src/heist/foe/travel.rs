//! Getting there: straight where that will do, and otherwise by the planner.

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::motion::{Button, Flyer, Input, Power, Stance, Walker};
use anydown::nav::Follower;
use serde::{Serialize, Serializer};

use super::{Foe, FoeKind, Mind};
use crate::heist::{Heist, strafing};
use crate::tuning::{DT, body};

/// Units of search that a planner's turn is worth.
const PLANNING: u32 = 250;
/// Metres within which a goal has been reached.
const THERE: f32 = 1.2;
/// Metres within which a crawler runs straight at prey that is on its own surface.
const POUNCE: f32 = 9.0;
/// The part of its speed at which an enemy patrols.
const STROLL: f32 = 0.35;

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Travel {
    goal: Option<Vec3>,
    /// The tick until which it keeps to that.
    until: u64,
    /// For a drone: whether it can fly straight there, if it has looked.
    is_in_line: Option<bool>,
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

impl Travel {
    pub(super) fn has_route_to_keep(&self) -> bool {
        self.follower.is_some()
    }

    pub(super) fn is_free_to_choose(&self, tick: u64) -> bool {
        tick >= self.until
    }

    pub(super) fn think_again(&mut self) {
        self.until = 0;
    }

    pub(super) fn head_for(&mut self, goal: Vec3) {
        (self.goal, self.is_in_line) = (Some(goal), None);
    }

    pub(super) fn choose(&mut self, goal: Vec3, until: u64) {
        self.head_for(goal);
        self.until = until;
    }
}

impl Foe {
    #[cfg(test)]
    pub(in crate::heist) fn goal(&self) -> Option<Vec3> {
        self.travel.goal
    }

    pub(in crate::heist) fn step(&mut self, input: &Input, level: &Level, time: f64) {
        let (around, settings) = (level.surroundings(time - DT, DT), body(self.kind));
        match self.kind {
            FoeKind::Drone | FoeKind::Emitter => {
                Flyer::new(settings)
                    .unwrap_or_default()
                    .step(&mut self.character, input, &around)
            }
            _ => {
                Walker::new(settings)
                    .unwrap_or_default()
                    .step(&mut self.character, input, &around)
            }
        };
    }

    /// A drone needs no route to what it can see.
    fn fly_straight(&mut self, goal: Vec3, level: &Level, time: f64) -> Option<Input> {
        let (here, settings) = (self.middle(), body(self.kind));
        let (way, distance) = (goal - here).normalize_and_length();
        let path = Ray::new(here, way, distance).radius(settings.radius * 0.9);
        self.travel
            .is_in_line
            .get_or_insert_with(|| level.world.cast(&path, time).is_none())
            .then_some(())?;
        let speed = (settings.air_acceleration * (distance - THERE * 0.5).max(0.0)).sqrt();
        Some(
            Input::default()
                .heading(way)
                .aiming(way)
                .moving([0.0, speed / settings.fly_speed]),
        )
    }
}

impl Heist {
    /// Returns whether it is still there.
    pub(super) fn lie(&self, level: &Level, foe: &mut Foe, until: u64) -> bool {
        foe.step(&Input::default(), level, self.time());
        self.tick < until
    }

    fn follow_route(
        &self,
        level: &Level,
        foe: &mut Foe,
        goal: Vec3,
        may_plan: bool,
    ) -> Option<Input> {
        let chart = self.chart.ready()?;
        let agent = chart.agent(foe.kind)?;
        let follower = foe
            .travel
            .follower
            .get_or_insert_with(|| Box::new(Follower::new(agent, goal)));
        (follower.request.to, follower.budget) = (goal, if may_plan { PLANNING } else { 0 });
        let here = foe.character.position;
        let others = self
            .foes
            .iter()
            .flatten()
            .filter(|other| !other.is_asleep)
            .map(|other| other.character.position);
        let others = Vec::from_iter(others.filter(|other| other.distance_squared(here) < 6.0));
        Some(follower.input(
            &chart.navigation,
            level,
            &foe.character,
            &level.surroundings(self.time() - DT, DT),
            &others,
        ))
    }

    fn steer(
        &self,
        level: &Level,
        foe: &mut Foe,
        prey: Option<Vec3>,
        may_plan: bool,
    ) -> Option<Input> {
        let (goal, here, is_grounded) = (
            foe.travel.goal?,
            foe.character.position,
            foe.character.ground.is_some(),
        );
        let is_level =
            |toward: Vec3| toward.length() < POUNCE && toward.dot(foe.character.up).abs() < 2.0;
        let direct = match foe.kind {
            FoeKind::Drone => foe.fly_straight(goal, level, self.time()),
            FoeKind::Crawler if is_grounded => (prey.map(|prey| prey - here))
                .filter(|&toward| is_level(toward))
                .map(|toward| {
                    Input::default()
                        .heading(toward)
                        .moving([0.0, (toward.length() - 1.0).clamp(0.0, 1.0)])
                }),
            _ => None,
        };
        if direct.is_some() || (is_grounded && goal.distance(here) < THERE) {
            foe.travel.follower = None;
            return direct;
        }
        self.follow_route(level, foe, goal, may_plan)
    }

    pub(super) fn travel(&self, level: &Level, foe: &mut Foe, may_plan: bool) {
        let prey = match foe.mind {
            Mind::Hunt { player, .. } if foe.sees_prey => {
                self.crew.get(&player).map(|member| member.middle())
            }
            _ => None,
        };
        let is_free = foe.character.stance != Stance::Ragdoll && !foe.attack.roots(foe.kind);
        let mut input = is_free
            .then(|| self.steer(level, foe, prey, may_plan))
            .flatten()
            .unwrap_or_default();
        let (character, is_grounded) = (&foe.character, foe.character.ground.is_some());
        if !foe.is_roused() && (is_grounded || foe.kind == FoeKind::Drone) {
            input.movement =
                input
                    .movement
                    .clamp_length_max(if is_grounded { STROLL } else { STROLL * 0.5 });
        }
        input = match prey.map(|prey| prey - character.position) {
            Some(toward) if foe.kind == FoeKind::Drone => input.heading(toward),
            Some(toward) => strafing(input, toward, character.up),
            None => input,
        };
        if foe.kind == FoeKind::Crawler
            && is_free
            && !is_grounded
            && character.powers.active() != Some(Power::SurfaceRun)
        {
            input = input.press(Button::SurfaceRun);
        }
        let is_idle = is_grounded && input == Input::default() && character.velocity == Vec3::ZERO;
        // One that stands still need only find out now and then whether its ground has gone.
        if !is_idle || (self.tick + u64::from(foe.life)).is_multiple_of(super::THINK_EVERY) {
            foe.step(&input, level, self.time());
        }
    }
}
