//! A bot's progress through a heist: it crosses each bridge, chooses whether to go on, and raids
//! the sphere.

use anydown::glam::Vec3;
use anydown::motion::{Button, Input};
use hullfall_net::{Client, Controls, Frame};
use hullfall_sim::Arena;
use hullfall_sim::heist::{Choice, Condition, Phase, PlayerStatus};

use crate::Temper;
use crate::raid::Raider;
use crate::situation::Situation;

/// The number of ticks from one sending of a choice to the next, until the host has it.
const CHOICE_INTERVAL: u64 = 30;
/// A careful bot goes home after this many spheres.
const CAREFUL_SPHERE_COUNT: usize = 2;
/// A bot runs straight on until it is this many metres inside the entry.
pub(crate) const GATE_MARGIN: f32 = 2.0;

#[derive(Debug)]
pub(crate) struct HeistBot {
    temper: Temper,
    raider: Raider,
}

/// Returns the input that sprints in `direction`, under the bridge's own gravity.
pub(crate) fn sprint(direction: Vec3, situation: &Situation<'_>) -> Input {
    let input = Input::default()
        .heading(direction)
        .moving([0.0, 1.0])
        .hold(Button::Sprint);
    situation.with_gravity_reset(input)
}

impl HeistBot {
    pub(crate) fn new(seed: u64, temper: Temper) -> Self {
        Self {
            temper,
            raider: Raider::new(seed, temper),
        }
    }

    pub(crate) fn look_direction(&self) -> Option<Vec3> {
        self.raider.look_direction
    }

    pub(crate) fn update(&mut self, client: &mut Client, frame: &Frame) {
        if let Some(situation) = Situation::new(client, frame)
            && let Some(seat) = client.seat()
            && let Some(player) = situation.heist.status.player(seat)
        {
            let controls = self.choose_controls(client, &frame.arena, &situation, player);
            client.set_controls(controls);
        }
    }

    fn choose_controls(
        &mut self,
        client: &mut Client,
        arena: &Arena,
        situation: &Situation<'_>,
        player: &PlayerStatus,
    ) -> Controls {
        let status = &situation.heist.status;
        let is_over = matches!(status.phase, Phase::Over(_));
        if is_over || player.condition != Condition::Up || arena.zone() > status.depth {
            return Controls::default();
        }
        if arena.zone() < status.depth || player.is_out {
            let outward = situation.layout.exit.closed_pose.rotation * Vec3::NEG_Y;
            return sprint(outward, situation).into();
        }
        if status.phase == Phase::Muster {
            self.raider.reset();
            if player.choice == Choice::Undecided && situation.tick.is_multiple_of(CHOICE_INTERVAL)
            {
                client.choose(self.choice_before(status.depth));
            }
            return Controls::default();
        }
        let entry = &situation.layout.entry;
        if entry.distance_beyond(situation.character.position) > -GATE_MARGIN {
            let inward = entry.closed_pose.rotation * Vec3::Y;
            return sprint(inward, situation).into();
        }
        self.raider.update(client, arena, situation)
    }

    /// Returns the bot's choice on the bridge before the sphere at `depth`.
    fn choice_before(&self, depth: usize) -> Choice {
        if self.temper == Temper::Greedy || depth < CAREFUL_SPHERE_COUNT {
            Choice::GoOn
        } else {
            Choice::Home
        }
    }
}
