//! A character in a level that is turned, at a tick rate, and the ship that the tests fly.

use anydown::actor::Controller;
use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Character, Event, Input};
use anydown::space::{FrameId, Moving};
use anydown::{Level, Pose};

use crate::support::{moved, scene, world_turns};

/// Returns the scene of a closed cabin whose deck is at y = 0 in the frame `ship`, and pulls at
/// 10 m/s². `frame` and `area` are further keys for those tables.
pub(crate) fn ship(frame: &str, area: &str) -> String {
    format!(
        "[[frame]]\nname = 'ship'\n{frame}\n\
         [[solid]]\nparent = 'ship'\nshape = {{ type = 'box', size = [8, 4, 16] }}\n\
         position = [0, 2, 0]\ninside = true\nthickness = 0.3\n\
         [[source]]\nname = 'deck'\nparent = 'ship'\nshape = {{ type = 'plane' }}\n\
         solid = false\narea_only = true\nstrength = 10\n\
         [[area]]\nparent = 'ship'\nshape = {{ type = 'box', size = [9, 5, 17] }}\n\
         position = [0, 2, 0]\nsources = ['deck']\n{area}\n"
    )
}

pub(crate) fn ship_id() -> FrameId {
    FrameId::named("ship")
}

/// Returns the scene of one planet of this radius, with further keys.
pub(crate) fn planet(radius: f32, keys: &str) -> String {
    format!(
        "[[source]]\nname = 'planet'\nshape = {{ type = 'sphere', radius = {radius} }}\n{keys}\n"
    )
}

pub(crate) struct Flight {
    pub(crate) level: Level,
    pub(crate) turn: Quat,
    pub(crate) dt: f64,
    pub(crate) tick: u32,
    pub(crate) controller: Controller,
    pub(crate) character: Character,
}

/// Returns a flight for each turn of the world and each tick rate. The character starts at `feet`
/// and faces along X, both before the turn.
pub(crate) fn flights(text: &str, feet: [f32; 3]) -> impl Iterator<Item = Flight> + use<> {
    let scene = scene(text);
    let cases = world_turns().flat_map(|turn| [30.0, 60.0, 240.0].map(|rate| (turn, rate)));
    cases.map(move |(turn, rate)| {
        println!("turned by {turn}, at {rate} Hz");
        Flight {
            level: Level::new(moved(scene.clone(), Pose::new(Vec3::ZERO, turn))).unwrap(),
            turn,
            dt: 1.0 / rate,
            tick: 0,
            controller: Controller::default(),
            character: Character::new(turn * Vec3::from(feet), turn * Vec3::X),
        }
    })
}

impl Flight {
    pub(crate) fn time(&self) -> f64 {
        f64::from(self.tick) * self.dt
    }

    pub(crate) fn ticks_in(&self, seconds: f64) -> u32 {
        (seconds / self.dt).round() as u32
    }

    pub(crate) fn step(&mut self, input: &Input) -> Vec<Event> {
        let surroundings = self.level.surroundings(self.time(), self.dt);
        let events = self
            .controller
            .step(&mut self.character, input, &surroundings);
        self.tick += 1;
        events.iter().copied().collect()
    }

    pub(crate) fn run(&mut self, mut input: Input, seconds: f64) {
        for _ in 0..self.ticks_in(seconds) {
            self.step(&input);
            input = input.continued();
        }
    }

    /// Steps until the character lands, and returns the seconds that took.
    pub(crate) fn fall(&mut self, mut input: Input) -> f32 {
        let start = self.time();
        let has_landed = |event: &Event| matches!(event, Event::Landed { .. });
        while !self.step(&input).iter().any(has_landed) {
            input = input.continued();
            assert!(self.time() - start < 20.0, "it never lands");
        }
        (self.time() - start) as f32
    }

    pub(crate) fn jump(&mut self) -> f32 {
        self.fall(Input::default().press(Button::Jump))
    }

    /// Returns the state of the scene's first solid.
    pub(crate) fn ground(&self) -> Moving {
        self.level.scene.solids[0].placement.at_time(self.time())
    }

    /// Returns the feet in the frame of the scene's first solid.
    pub(crate) fn feet(&self) -> Vec3 {
        self.ground().pose.to_local(self.character.position)
    }

    /// Returns a direction in the world, in the frame of the scene's first solid.
    pub(crate) fn local(&self, direction: Vec3) -> Vec3 {
        self.ground().pose.rotation.conjugate() * direction
    }
}
