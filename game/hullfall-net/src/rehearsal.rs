//! A server and its guests on a made-up network and a made-up clock, faster than real time.
//! Everything between them is real, QUIC and its encryption included.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::{Guest, Host, Invite, Node, SeatKey, Server, World};

/// How far the clock moves in a step.
pub const STEP: Duration = Duration::from_millis(2);

/// What a link does to packets, each way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weather {
    /// There and back.
    pub round_trip: Duration,
    /// Each packet is up to this much earlier or later, so some overtake others.
    pub jitter: Duration,
    /// The part of all packets that is lost, from 0 to 1.
    pub loss: f64,
    /// How many are lost in a row on average; up to one, each is lost by itself.
    pub burst: f64,
}

/// What goes wrong with a guest's link, in one direction, for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stall {
    /// Packets are held, and all arrive in order when it ends.
    Hold,
    /// Packets are held, and all arrive newest first when it ends.
    Reverse,
    /// Packets are lost.
    Drop,
}

/// One guest and its link.
pub struct Seat {
    /// The guest.
    pub guest: Guest,
    /// Nothing gets through, either way.
    pub is_cut_off: bool,
    /// What befalls its packets to the host, and until when.
    pub stall_up: Option<(Stall, Duration)>,
    /// What befalls the host's packets to it, and until when.
    pub stall_down: Option<(Stall, Duration)>,
    /// Its machine does nothing until this time.
    pub frozen_until: Duration,
    /// Whether the last packet was lost, going up and coming down.
    is_losing: [bool; 2],
}

/// A server and its guests.
pub struct Rehearsal {
    /// The server.
    pub server: Server,
    /// In order of arrival.
    pub seats: Vec<Seat>,
    /// For every link.
    pub weather: Weather,
    /// The server's machine does nothing until this time.
    pub frozen_until: Duration,
    /// The real time that the server took over the last step.
    pub host_time: Duration,
    now: Duration,
    random: Pcg64,
    /// By time of arrival and order of sending: the seat, whether it is going up, and the packet.
    in_flight: BTreeMap<(Duration, u64), (usize, bool, Vec<u8>)>,
    packets: u64,
}

/// Addresses are only labels here. The server has port 1, and seat `n` has port `n + 2`.
fn address(port: usize) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port as u16).into()
}

impl Rehearsal {
    /// `host`, with no guests yet. `seed` decides what is lost and delayed.
    pub fn new(host: Host, weather: Weather, seed: u64) -> Self {
        let (server, random) = (
            Server::new(host, address(1).to_string()),
            Pcg64::seed_from_u64(seed),
        );
        Self {
            server,
            seats: Vec::new(),
            weather,
            frozen_until: Duration::ZERO,
            host_time: Duration::ZERO,
            now: Duration::ZERO,
            random,
            in_flight: BTreeMap::new(),
            packets: 0,
        }
    }

    /// The made-up time.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Adds a guest with this invite, who may have a world at hand already. Returns its index.
    pub fn add(&mut self, invite: &Invite, name: &str, at_hand: Option<&World>) -> usize {
        self.add_with_key(invite, name, SeatKey::random(), at_hand)
    }

    /// As [`Self::add`], for a player who may have been here before.
    pub fn add_with_key(
        &mut self,
        invite: &Invite,
        name: &str,
        key: SeatKey,
        at_hand: Option<&World>,
    ) -> usize {
        let mut guest = Guest::new(invite, address(1), name, key);
        at_hand
            .into_iter()
            .for_each(|world| guest.client.offer(world.clone()));
        self.seats.push(Seat {
            guest,
            is_cut_off: false,
            stall_up: None,
            stall_down: None,
            frozen_until: Duration::ZERO,
            is_losing: [false; 2],
        });
        self.seats.len() - 1
    }

    fn post(&mut self, index: usize, is_up: bool, packet: Vec<u8>) {
        let (
            Weather {
                round_trip,
                jitter,
                loss,
                burst,
            },
            Some(seat),
        ) = (self.weather, self.seats.get_mut(index))
        else {
            return;
        };
        let is_losing = &mut seat.is_losing[usize::from(is_up)];
        // Gilbert's two states, with the chances that give this loss in runs of this length.
        let chance = match *is_losing {
            _ if burst <= 1.0 => loss,
            true => 1.0 - 1.0 / burst,
            false => loss / (burst * (1.0 - loss)),
        };
        *is_losing = self.random.random::<f64>() < chance;
        if !*is_losing && !seat.is_cut_off {
            let delay = (round_trip / 2 + jitter.mul_f64(self.random.random_range(0.0..2.0)))
                .saturating_sub(jitter);
            self.packets += 1;
            let stall = if is_up {
                seat.stall_up
            } else {
                seat.stall_down
            };
            let (arrival, order) = match stall.filter(|&(_, end)| self.now < end) {
                None => (self.now + delay, self.packets),
                Some((Stall::Hold, end)) => (end + round_trip / 2, self.packets),
                Some((Stall::Reverse, end)) => (end + round_trip / 2, u64::MAX - self.packets),
                Some((Stall::Drop, _)) => return,
            };
            // A frozen machine's packets wait in its socket.
            let thaw = if is_up {
                self.frozen_until
            } else {
                seat.frozen_until
            };
            self.in_flight
                .insert((arrival.max(thaw), order), (index, is_up, packet));
        }
    }

    /// Moves the clock on by [`STEP`].
    pub fn step(&mut self) {
        self.now += STEP;
        while let Some(entry) = self
            .in_flight
            .first_entry()
            .filter(|entry| entry.key().0 <= self.now)
        {
            match entry.remove() {
                (index, true, packet) => self.server.receive(self.now, address(index + 2), &packet),
                (index, false, packet) => {
                    self.seats[index]
                        .guest
                        .receive(self.now, address(1), &packet)
                }
            }
        }
        let began = Instant::now();
        if self.now >= self.frozen_until {
            self.server.update(self.now);
        }
        self.host_time = began.elapsed();
        while let Some((to, packet)) = self.server.transmit() {
            self.post(usize::from(to.port()).wrapping_sub(2), false, packet);
        }
        for index in 0..self.seats.len() {
            if self.now >= self.seats[index].frozen_until {
                self.seats[index].guest.update(self.now);
            }
            while let Some((_, packet)) = self.seats[index].guest.transmit() {
                self.post(index, true, packet);
            }
        }
    }
}
