//! Tells which of a heist's corrections come from characters that touch.

use hullfall_net::simulated::SimulatedNetwork;
use hullfall_sim::PlayerId;
use hullfall_sim::tuning::DT;

use crate::soak::observer::{CONTACT_GRACE_TICKS, is_beside_another};

/// What is known of each client, by its index.
#[derive(Default)]
pub(super) struct ContactWatch(Vec<Watched>);

#[derive(Clone, Copy, Default)]
struct Watched {
    /// The client's count of corrections at the last tick.
    corrections: Option<u64>,
    last_contact_tick: Option<u64>,
}

impl ContactWatch {
    /// Returns the number of corrections since the last call that a contact may have caused.
    pub(super) fn new_corrections(&mut self, network: &SimulatedNetwork) -> u64 {
        let game = network.server.host.game();
        let is_in_contact = |seat: PlayerId| {
            let own = game.characters().find(|&(id, _)| id == seat.into());
            own.is_some_and(|(_, actor)| is_beside_another(game, seat, actor))
        };
        self.0.resize(network.guests.len(), Watched::default());
        let mut count = 0;
        for (client, watched) in network.clients().zip(&mut self.0) {
            if client.seat().is_some_and(is_in_contact) {
                watched.last_contact_tick = Some(game.tick());
            }
            let stats = client.stats();
            let grace_ticks = (stats.round_trip.as_secs_f64() / DT) as u64 + CONTACT_GRACE_TICKS;
            if let Some(before) = watched.corrections.replace(stats.corrections)
                && (watched.last_contact_tick).is_some_and(|tick| tick + grace_ticks >= game.tick())
            {
                count += stats.corrections.saturating_sub(before);
            }
        }
        count
    }
}
