//! A level with a fleet and some walkers, in a world that may be turned and may orbit.

use anydown::collision::{Capsule, Collision};
use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Character, Event, Input, Walker};
use anydown::space::{FrameId, Moving};
use anydown::vehicle::{Controls, Fleet, VehicleState};
use anydown::{Level, Pose};

use crate::support::{random, rotation, scene};

pub(crate) fn forward() -> Input {
    Input::default().moving([0.0, 1.0])
}

pub(crate) fn holding(button: Button) -> Input {
    Input::default().hold(button)
}

#[derive(Clone)]
pub(crate) struct Rig {
    pub(crate) level: Level,
    pub(crate) fleet: Fleet,
    pub(crate) characters: Vec<Character>,
    /// The events of every character so far.
    pub(crate) events: Vec<Event>,
    pub(crate) rate: u32,
    pub(crate) tick: u32,
}

/// Returns a rig of the scene for each tick rate, each in another rotation.
pub(crate) fn still_rigs(tables: &str) -> Vec<Rig> {
    let turned = |seed| rotation(&mut random(seed));
    vec![
        Rig::new(tables, 60, Quat::IDENTITY, ""),
        Rig::new(tables, 30, turned(1), ""),
        Rig::new(tables, 240, turned(2), ""),
    ]
}

/// Returns the [`still_rigs`], and one whose whole world orbits at 63 m/s and 6.6 m/s².
pub(crate) fn rigs(tables: &str) -> Vec<Rig> {
    let orbit = "motion.orbit = { center = [600, 0, 0], period = 60 }";
    let mut rigs = still_rigs(tables);
    rigs.push(Rig::new(tables, 60, rotation(&mut random(3)), orbit));
    rigs
}

impl Rig {
    /// Builds a scene whose tables may have the frame `world` as their parent.
    pub(crate) fn new(tables: &str, rate: u32, turn: Quat, motion: &str) -> Self {
        let turn = turn.to_array();
        let text = format!("[[frame]]\nname = 'world'\nrotation = {turn:?}\n{motion}\n{tables}");
        Self::of(Level::new(scene(&text)).unwrap(), rate)
    }

    pub(crate) fn of(level: Level, rate: u32) -> Self {
        Self {
            fleet: Fleet::new(&level),
            level,
            characters: Vec::new(),
            events: Vec::new(),
            rate,
            tick: 0,
        }
    }

    pub(crate) fn time(&self) -> f64 {
        f64::from(self.tick) / f64::from(self.rate)
    }

    pub(crate) fn world(&self) -> Moving {
        let world = self.level.frame_at(FrameId::named("world"), self.time());
        world.unwrap_or_default()
    }

    pub(crate) fn state(&self) -> &VehicleState {
        &self.fleet.states()[0]
    }

    /// Returns the pose and velocity of the vehicle at `index`, in the frame `world`.
    pub(crate) fn local_of(&self, index: usize) -> Moving {
        let world = self.world();
        let state = &self.fleet.states()[index];
        let inverse = world.pose.rotation.conjugate();
        Moving {
            pose: Pose::new(
                world.pose.to_local(state.pose.position),
                inverse * state.pose.rotation,
            ),
            velocity: inverse * (state.velocity - world.velocity),
            spin: inverse * state.spin,
        }
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.local_of(0).pose.position
    }

    pub(crate) fn velocity(&self) -> Vec3 {
        self.local_of(0).velocity
    }

    pub(crate) fn up(&self) -> Vec3 {
        self.local_of(0).pose.rotation * Vec3::Y
    }

    pub(crate) fn nose(&self) -> Vec3 {
        self.local_of(0).pose.rotation * Vec3::NEG_Z
    }

    /// Returns the deepest that any vehicle's hull is in a solid other than its own, in metres.
    pub(crate) fn deepest_overlap(&self) -> f32 {
        let mut depth = 0.0_f32;
        for (vehicle, state) in self.fleet.vehicles().iter().zip(self.fleet.states()) {
            let outside = self.level.outside(vehicle.frame());
            for capsule in vehicle.settings().hull.capsules() {
                let capsule = Capsule {
                    a: state.pose.to_world(capsule.a),
                    b: state.pose.to_world(capsule.b),
                    radius: capsule.radius,
                };
                outside.contacts(&capsule, 0.0, self.time(), &mut |hit| {
                    depth = depth.max(-hit.distance);
                });
            }
        }
        depth
    }

    /// Adds a character at rest at a point of the first vehicle's frame.
    pub(crate) fn add_character(&mut self, local: [f32; 3]) {
        let frame = self.state().moving();
        let position = frame.pose.to_world(local.into());
        let mut character = Character::new(position, frame.pose.rotation * Vec3::NEG_Z);
        character.velocity = frame.velocity_at(position);
        self.characters.push(character);
    }

    /// Returns the feet of a character in the first vehicle's frame.
    pub(crate) fn aboard(&self, character: usize) -> Vec3 {
        (self.state().pose).to_local(self.characters[character].position)
    }

    /// Runs one tick, with an input for each of the first characters.
    pub(crate) fn step(&mut self, inputs: &[Input]) {
        let walker = Walker::default();
        let time = self.time();
        let dt = f64::from(self.rate).recip();
        let input_of = |index: usize| inputs.get(index).copied().unwrap_or_default();
        for (index, character) in self.characters.iter_mut().enumerate() {
            let input = input_of(index);
            (self.fleet).drive(character, &input, walker.settings(), &mut self.level, time);
        }
        self.fleet.step(&mut self.level, time, dt);
        let surroundings = self.level.surroundings(time, dt);
        for (index, character) in self.characters.iter_mut().enumerate() {
            let carried = self
                .fleet
                .carry(character, walker.settings(), &surroundings);
            let walked = walker.step(character, &input_of(index), &surroundings);
            self.events.extend(carried.iter().chain(walked.iter()));
        }
        self.tick += 1;
    }

    /// Sets the controls of the first vehicle for the next tick.
    pub(crate) fn control(&mut self, controls: Controls) {
        let frame = self.fleet.vehicles()[0].frame();
        self.fleet.set_controls(frame, controls);
    }

    /// Drives the first vehicle with no character in it, and calls `watch` after each tick.
    pub(crate) fn drive_watching(
        &mut self,
        seconds: f32,
        mut input: Input,
        mut watch: impl FnMut(&Self),
    ) {
        for _ in 0..self.ticks(seconds) {
            self.control(self.fleet.vehicles()[0].controls(&input));
            self.step(&[]);
            input = input.continued();
            watch(self);
        }
    }

    pub(crate) fn drive(&mut self, seconds: f32, input: Input) {
        self.drive_watching(seconds, input, |_| {});
    }

    pub(crate) fn wait(&mut self, seconds: f32) {
        for _ in 0..self.ticks(seconds) {
            self.step(&[]);
        }
    }

    pub(crate) fn ticks(&self, seconds: f32) -> u32 {
        (seconds * self.rate as f32).round() as u32
    }
}
