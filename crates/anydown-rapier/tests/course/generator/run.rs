//! The simulation of one case. Everything that goes in and out is in the case's own frame and size.

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, ControllerKind, Event, Input, Stance};
use anydown::{Level, Pose, Scene};
use anydown_rapier::{ActorId, Physics};

use super::case::Case;
use super::invariants::{Invariants, resolution};
use super::layout::Layout;
use super::obstacle::Obstacle;
use super::{Verdict, require};

/// A trip may take this many times as long as it would at full speed.
const TIME_ALLOWANCE: f32 = 1.5;
/// The further time that a trip is given for getting up to speed, in seconds.
const START_SECONDS: f32 = 0.6;
/// The time in which a character brakes from any speed and its springs settle, in seconds.
const SETTLE_SECONDS: f32 = 1.0;
/// The time for which a character that should be still is watched, in seconds.
const STILL_SECONDS: f32 = 0.5;
/// The longest path that a still character's feet may trace in that time, in metres.
const MAX_STILL_PATH: f32 = 0.01;
/// The highest speed that a still character may report, in m/s.
const MAX_STILL_SPEED: f32 = 0.05;
/// The tolerance on the height of a character at rest, in metres.
pub(super) const HEIGHT_TOLERANCE: f32 = 0.02;

/// A character in a level, and what it has done so far.
pub(super) struct Run {
    level: Level,
    physics: Physics,
    actor: ActorId,
    frame: Pose,
    scale: f32,
    rate: f64,
    speed: f32,
    sprints: bool,
    is_traced: bool,
    pub(super) invariants: Invariants,
    /// The state at the start, and after each tick.
    pub(super) states: Vec<Character>,
    /// Every event so far.
    pub(super) events: Vec<Event>,
}

impl Run {
    /// Starts a character with its feet at `feet`, facing the horizontal direction `facing`.
    pub(super) fn new(case: &Case, layout: &Layout, feet: impl Into<Vec3>, facing: Vec3) -> Self {
        if case.is_traced {
            println!("{case}");
            for (index, block) in layout.blocks.iter().enumerate() {
                let Pose { position, rotation } = block.placement.pose;
                let turn = rotation.to_scaled_axis().map(f32::to_degrees);
                println!(
                    "solid {index}: size {:.3} at {position:.3} turned {turn:.1}",
                    block.size
                );
            }
        }
        Self::in_scene(
            case,
            layout.scene(case),
            layout.obstacles(),
            feet.into(),
            facing,
        )
    }

    /// Starts a character in a `scene` that is already in world space.
    pub(super) fn in_scene(
        case: &Case,
        scene: Scene,
        obstacles: Vec<Obstacle>,
        feet: Vec3,
        facing: Vec3,
    ) -> Self {
        let level = Level::new(scene).unwrap();
        let rotation = case.frame.rotation;
        let mut character =
            Character::new(case.frame.to_world(feet * case.scale), rotation * facing);
        character.up = rotation * Vec3::Y;
        let mut physics = Physics::new(&level);
        let actor = physics
            .add_actor(case.controller, case.scaled_settings(), character)
            .unwrap();
        Self {
            level,
            physics,
            actor,
            frame: case.frame,
            scale: case.scale,
            rate: case.rate,
            speed: case.speed,
            sprints: case.sprints,
            is_traced: case.is_traced,
            invariants: Invariants::new(obstacles, case.controller, case.settings),
            states: vec![Character::new(feet, facing)],
            events: Vec::new(),
        }
    }

    pub(super) fn state(&self) -> &Character {
        self.states.last().unwrap()
    }

    pub(super) fn feet(&self) -> Vec3 {
        self.state().position
    }

    pub(super) fn time(&self) -> f64 {
        self.time_of(self.states.len() - 1)
    }

    /// Returns the time of `self.states[tick]`, in seconds.
    pub(super) fn time_of(&self, tick: usize) -> f64 {
        tick as f64 / self.rate
    }

    /// Returns the number of ticks in `seconds`, rounded up.
    pub(super) fn ticks(&self, seconds: f32) -> usize {
        (f64::from(seconds) * self.rate).ceil() as usize
    }

    /// Returns the states of the last `seconds`, and the one before them.
    pub(super) fn recent(&self, seconds: f32) -> &[Character] {
        &self.states[self.states.len().saturating_sub(self.ticks(seconds) + 1)..]
    }

    pub(super) fn set_velocity(&mut self, velocity: Vec3) {
        self.physics[self.actor].character.velocity = self.frame.rotation * velocity * self.scale;
    }

    /// Makes the character a ragdoll for `seconds`, unhurt.
    pub(super) fn knock_down(&mut self, seconds: f32) {
        self.physics[self.actor].character.hit(0.0, seconds);
    }

    /// Returns the input that goes straight ahead at the case's top speed.
    pub(super) fn forward(&self) -> Input {
        let mut input = Input::default().moving([0.0, 1.0]);
        input.held.set(Button::Sprint, self.sprints);
        input
    }

    /// Returns the input that goes along `direction` at the case's top speed.
    pub(super) fn toward(&self, direction: Vec3) -> Input {
        match self.physics[self.actor].controller() {
            // A skater can only carve, so it keeps the direction in which it started.
            ControllerKind::Skater => self.forward(),
            _ => self.forward().heading(direction).aiming(direction),
        }
    }

    /// Runs one tick, and checks the invariants.
    pub(super) fn step(&mut self, mut input: Input) -> Verdict {
        input.heading = input.heading.map(|heading| self.frame.rotation * heading);
        input.aim = input.aim.map(|aim| self.frame.rotation * aim);
        let start_time = self.time();
        let before = *self.state();
        self.physics[self.actor].input = input;
        self.physics
            .step(&self.level, start_time, self.rate.recip());

        let actor = &self.physics[self.actor];
        let after = self.to_case_frame(actor.character);
        let events: &[Event] = actor.events();
        self.events.extend_from_slice(events);
        self.states.push(after);
        let time = self.time();
        if self.is_traced {
            println!(
                "{time:7.3} feet {:.4} velocity {:.3} up {:.3} {:?} {events:?}",
                after.position, after.velocity, after.up, after.stance
            );
        }
        self.invariants
            .check(&before, &after, [start_time, time])
            .map_err(|fault| format!("{fault} {}", self.place()))
    }

    /// Gives `input` for `seconds`. A press counts only on the first tick.
    pub(super) fn hold(&mut self, seconds: f32, mut input: Input) -> Verdict {
        for _ in 0..self.ticks(seconds) {
            self.step(input)?;
            input = input.continued();
        }
        Ok(())
    }

    /// Returns ample time for a trip of `distance` metres from rest, in seconds.
    pub(super) fn time_for(&self, distance: f32) -> f32 {
        distance / self.speed * TIME_ALLOWANCE + START_SECONDS
    }

    /// Goes along `direction` until the feet have `arrived`, which is at most `distance` away.
    pub(super) fn travel(
        &mut self,
        direction: Vec3,
        distance: f32,
        arrived: impl Fn(Vec3) -> bool,
    ) -> Verdict {
        self.steer(|_| direction, distance, arrived)
    }

    /// Travels in a direction that depends on where the feet are.
    pub(super) fn steer(
        &mut self,
        direction: impl Fn(Vec3) -> Vec3,
        distance: f32,
        arrived: impl Fn(Vec3) -> bool,
    ) -> Verdict {
        for _ in 0..self.ticks(self.time_for(distance)) {
            self.step(self.toward(direction(self.feet())))?;
            if arrived(self.feet()) {
                return Ok(());
            }
        }
        Err(format!("does not arrive: is {}", self.place()))
    }

    /// Gives `input` until the character has settled, and requires that it then keeps still.
    pub(super) fn require_still(&mut self, input: Input) -> Verdict {
        self.hold(SETTLE_SECONDS + STILL_SECONDS, input)?;
        let states = self.recent(STILL_SECONDS);
        let path = path_length(states);
        require!(
            path <= MAX_STILL_PATH,
            "jitters or creeps {path:.3} m {}",
            self.place()
        );
        let speed = top_speed(states);
        require!(
            speed <= MAX_STILL_SPEED + resolution(self.feet()) * self.rate as f32,
            "is still but reports {speed:.2} m/s {}",
            self.place()
        );
        Ok(())
    }

    /// Lets go of the stick, and requires that the character comes to stand at `height`.
    pub(super) fn require_rest_at(&mut self, height: f32) -> Verdict {
        self.require_still(Input::default())?;
        let is_there = (self.feet().y - height).abs() <= HEIGHT_TOLERANCE;
        require!(
            is_there,
            "should rest at y = {height:.3}, but is {}",
            self.place()
        );
        self.require_grounded_since(self.states.len() - 1)
    }

    /// Requires that the character has been on the ground from `first_tick` on.
    pub(super) fn require_grounded_since(&self, first_tick: usize) -> Verdict {
        self.require_since(first_tick, "is off the ground", |state, _| {
            state.stance == Stance::Grounded
        })
    }

    /// Requires that `holds` is true of every state and its time, from `first_tick` on.
    pub(super) fn require_since(
        &self,
        first_tick: usize,
        fault: &str,
        holds: impl Fn(&Character, f64) -> bool,
    ) -> Verdict {
        for (tick, state) in self.states.iter().enumerate().skip(first_tick) {
            let time = self.time_of(tick);
            require!(
                holds(state, time),
                "{fault} at {:.3} after {time:.3} s",
                state.position
            );
        }
        Ok(())
    }

    /// Stands for a moment, so that the character is on its ground. Returns the current tick.
    pub(super) fn settle(&mut self) -> Result<usize, String> {
        self.hold(0.3, Input::default())?;
        Ok(self.states.len() - 1)
    }

    /// Describes where the character is, and when.
    pub(super) fn place(&self) -> String {
        format!("at {:.3} after {:.3} s", self.feet(), self.time())
    }

    fn to_case_frame(&self, mut state: Character) -> Character {
        let rotation = self.frame.rotation.conjugate();
        state.position = self.frame.to_local(state.position) / self.scale;
        state.velocity = rotation * state.velocity / self.scale;
        state.gravity = rotation * state.gravity / self.scale;
        state.up = rotation * state.up;
        state.facing = rotation * state.facing;
        state
    }
}

/// Returns the length of the path that the feet trace through `states`, in metres.
pub(super) fn path_length(states: &[Character]) -> f32 {
    let step_length = |pair: &[Character]| pair[0].position.distance(pair[1].position);
    states.windows(2).map(step_length).sum()
}

/// Returns the highest speed that `states` report, in m/s.
pub(super) fn top_speed(states: &[Character]) -> f32 {
    let speeds = states.iter().map(|state| state.velocity.length());
    speeds.fold(0.0, f32::max)
}
