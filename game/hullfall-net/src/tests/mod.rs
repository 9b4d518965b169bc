//! Hosts and guests on a simulated network.
//!
//! These tests are inside the crate so that they can send what no real client would. Those that
//! need bots are in `hullfall-bots`.

mod admission;
mod chain;
mod crowds;
mod frames;
mod latency;
mod moves;
mod orrery;
mod recordings;
mod seats;
mod sharing;
mod stalls;
mod vehicles;

use std::sync::Arc;
use std::time::Duration;

use anydown::formats::{self, Syntax};
use anydown::glam::Vec3;
use anydown::motion::Character;
use hullfall_sim::PlayerId;

use crate::simulated::{LinkConditions, SimulatedNetwork};
use crate::{ClientEvent, Controls, Frame, Host, TickView, World};

const FLOOR: &str = "ambient = [0, -10, 0]\nsolid = [{ shape = { type = 'plane' } }]\nspawn = [{ position = [0, 0, 0], facing = [0, 0, -1] }]\n";

fn world(text: &str) -> World {
    World::from_loaded(formats::parse(text, Syntax::Toml).unwrap()).unwrap()
}

fn link(round_trip_ms: u64) -> LinkConditions {
    LinkConditions {
        round_trip: Duration::from_millis(round_trip_ms),
        ..LinkConditions::default()
    }
}

/// Returns a game that these players have joined, in this order, and whose clocks have settled.
fn start_game(world: &World, conditions: LinkConditions, names: &[&str]) -> SimulatedNetwork {
    let mut game = SimulatedNetwork::new(Host::new(world.clone()), conditions, 1);
    for name in names {
        game.add_guest(name, Some(world));
        game.run_for(1.5);
    }
    game
}

impl SimulatedNetwork {
    /// Steps until `condition` holds, slowly enough for a scene to be opened on another thread.
    #[track_caller]
    fn wait_until(&mut self, condition: impl Fn(&mut Self) -> bool) {
        const MAX_STEPS: usize = 60_000;
        for _ in 0..MAX_STEPS {
            if condition(self) {
                return;
            }
            self.step();
            std::thread::sleep(Duration::from_micros(200));
        }
        panic!("the condition never held");
    }

    fn set_controls(&mut self, guest: usize, controls: impl Into<Controls>) {
        self.client(guest).set_controls(controls.into());
    }

    fn frame(&mut self, guest: usize) -> Option<Frame> {
        self.client(guest).frame(Duration::ZERO)
    }

    /// Returns the character in `seat`, as the host has it.
    fn host_character(&self, seat: u8) -> Character {
        let id = PlayerId::try_from(seat).unwrap();
        self.server.host.game().player(id).unwrap().character
    }

    /// Returns a guest's own character, as it is predicted.
    fn predicted_character(&mut self, guest: usize) -> Option<Character> {
        Some(self.client(guest).predicted()?.actor.character)
    }

    /// Returns where a guest draws the feet of the player in `seat`.
    fn drawn_position(&mut self, guest: usize, seat: u8) -> Option<Vec3> {
        let view = self.frame(guest)?.later;
        let player = view
            .players
            .iter()
            .find(|player| u8::from(player.id) == seat)?;
        Some(player.actor.character.position)
    }

    /// Returns the last tick that a guest has drawn.
    fn view(&mut self, guest: usize) -> Arc<TickView> {
        self.frame(guest).unwrap().later
    }

    /// Steps until a guest has run one more tick, and returns that.
    fn next_view(&mut self, guest: usize) -> Arc<TickView> {
        let time = self.view(guest).time;
        while self.view(guest).time == time {
            self.step();
        }
        self.view(guest)
    }

    /// Returns the chat from players that a guest has received since the last call.
    fn take_chat(&mut self, guest: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for event in self.client(guest).take_events() {
            if let ClientEvent::Chat {
                from: Some(from),
                text,
            } = event
            {
                lines.push(format!("{from}: {text}"));
            }
        }
        lines
    }
}
