//! Hosts and guests on a made-up network. These are inside the crate so that they can send what no honest client would.

mod chain;
mod door;
mod fuzz;
mod heists;
mod judging;
mod seats;
mod sharing;
mod soaks;
mod stalls;

use std::time::Duration;

use anydown::formats::{self, Syntax};
use anydown::glam::Vec3;
use anydown::motion::Character;
use hullfall_sim::PlayerId;

use crate::rehearsal::{Rehearsal, STEP, Weather};
use crate::{Client, Controls, Happening, Host, World};

const FLOOR: &str = "ambient = [0, -10, 0]\nsolid = [{ shape = { type = 'plane' } }]\nspawn = [{ position = [0, 0, 0], facing = [0, 0, -1] }]\n";

fn world(text: &str) -> World {
    World::from_loaded(formats::parse(text, Syntax::Toml).unwrap()).unwrap()
}

fn link(round_trip_ms: u64) -> Weather {
    Weather {
        round_trip: Duration::from_millis(round_trip_ms),
        ..Weather::default()
    }
}

/// A game that these players have joined, in this order, and settled into.
fn game(world: &World, weather: Weather, names: &[&str]) -> Rehearsal {
    let mut game = Rehearsal::new(Host::new(world.clone()), weather, 1);
    for name in names {
        game.add(&game.server.invite(), name, Some(world));
        game.wait(1.5);
    }
    game
}

impl Rehearsal {
    fn wait(&mut self, seconds: f64) {
        (0..(seconds / STEP.as_secs_f64()).round() as u32).for_each(|_| self.step());
    }

    /// For what takes real time, such as opening a scene on another thread.
    #[track_caller]
    fn wait_until(&mut self, is_so: impl Fn(&mut Self) -> bool) {
        for _ in 0..60_000 {
            if is_so(self) {
                return;
            }
            self.step();
            std::thread::sleep(Duration::from_micros(200));
        }
        panic!("it never happened");
    }

    fn client(&mut self, index: usize) -> &mut Client {
        &mut self.seats[index].guest.client
    }

    fn steer(&mut self, index: usize, controls: impl Into<Controls>) {
        self.client(index).steer(controls.into());
    }

    fn truth(&self, seat: u8) -> Character {
        self.server
            .host
            .game()
            .player(PlayerId::try_from(seat).unwrap())
            .unwrap()
            .character
    }

    /// Where the client draws the feet of the player in `seat`.
    fn drawn(&mut self, index: usize, seat: u8) -> Option<Vec3> {
        let moment = self.client(index).frame(Duration::ZERO)?.later;
        moment
            .figures
            .iter()
            .find(|figure| u8::from(figure.id) == seat)
            .map(|figure| figure.actor.character.position)
    }

    fn heard(&mut self, index: usize) -> Vec<String> {
        let line = |happening| {
            if let Happening::Chat(Some(from), text) = happening {
                Some(format!("{from}: {text}"))
            } else {
                None
            }
        };
        self.client(index)
            .take_happenings()
            .into_iter()
            .filter_map(line)
            .collect()
    }
}
