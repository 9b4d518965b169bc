//! A server and its guests on a simulated network with a simulated clock, faster than real time.
//!
//! Everything above UDP is the real code, including QUIC and its encryption. Each packet goes
//! through these steps:
//!
//! 1. The Gilbert model, a Markov chain with a good and a bad state, decides whether it is lost.
//! 2. It is delayed by half of the round trip, plus uniform jitter.
//! 3. A [`Stall`] may hold it back or drop it, and it waits while its receiver is frozen.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::transport::QuicSeed;
use crate::{Client, Direction, Guest, Host, Invite, Node, SeatKey, Server, World};

/// The simulated time of one step.
const STEP: Duration = Duration::from_millis(2);
/// The server's port. Addresses are only labels here, since no socket is opened.
const SERVER_PORT: usize = 1;
/// The first guest's port. Each later guest has the next one.
const FIRST_GUEST_PORT: usize = 2;

/// The latency and loss of a link, which are the same in both directions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkConditions {
    /// The mean round-trip time.
    pub round_trip: Duration,
    /// Each packet is up to this much early or late, so some overtake others.
    pub jitter: Duration,
    /// The fraction of packets that is lost, from 0 to 1.
    pub loss: f64,
    /// The mean number of packets that are lost in a row. At 1 or less, losses are independent.
    pub burst: f64,
}

impl LinkConditions {
    /// Returns the transition probability of the Gilbert model that gives this loss in bursts of
    /// this length.
    fn loss_probability(&self, was_last_packet_lost: bool) -> f64 {
        if self.burst <= 1.0 {
            self.loss
        } else if was_last_packet_lost {
            1.0 - 1.0 / self.burst
        } else {
            self.loss / (self.burst * (1.0 - self.loss))
        }
    }
}

/// A temporary fault in one direction of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stall {
    /// Packets are held, and all arrive in order when the stall ends.
    Hold,
    /// Packets are held, and all arrive newest first when the stall ends.
    Reverse,
    /// Packets are lost.
    Drop,
}

/// One direction of a guest's link.
#[derive(Default)]
struct Channel {
    /// The latest stall, and the time at which it ends.
    stall: Option<(Stall, Duration)>,
    was_last_packet_lost: bool,
}

/// One guest and its link.
pub struct SimulatedGuest {
    /// The guest itself.
    pub node: Guest,
    /// Whether every packet is lost, in both directions.
    pub is_cut_off: bool,
    /// The guest's machine does nothing until this time.
    pub frozen_until: Duration,
    to_host: Channel,
    to_client: Channel,
}

impl SimulatedGuest {
    /// Stalls one direction of the link until the time `end`.
    pub fn stall(&mut self, direction: Direction, stall: Stall, end: Duration) {
        self.channel(direction).stall = Some((stall, end));
    }

    fn channel(&mut self, direction: Direction) -> &mut Channel {
        match direction {
            Direction::ToHost => &mut self.to_host,
            Direction::ToClient => &mut self.to_client,
        }
    }
}

struct Packet {
    guest_index: usize,
    direction: Direction,
    bytes: Vec<u8>,
}

/// A server, its guests, and the packets in flight between them.
pub struct SimulatedNetwork {
    /// The server.
    pub server: Server,
    /// The guests, in the order in which they were added.
    pub guests: Vec<SimulatedGuest>,
    /// The conditions of every link.
    pub conditions: LinkConditions,
    /// The server's machine does nothing until this time.
    pub server_frozen_until: Duration,
    server_update_time: Duration,
    now: Duration,
    rng: Pcg64,
    /// The packets by their time of arrival, and then by a number that orders those that arrive
    /// together.
    in_flight: BTreeMap<(Duration, u64), Packet>,
    packet_count: u64,
}

fn address(port: usize) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port as u16).into()
}

fn quic_seed(port: usize) -> QuicSeed {
    Some(Pcg64::seed_from_u64(port as u64).random())
}

impl SimulatedNetwork {
    /// Serves `host`, with no guests yet. `seed` decides which packets are lost, and how each is
    /// delayed.
    pub fn new(host: Host, conditions: LinkConditions, seed: u64) -> Self {
        Self {
            server: Server::seeded(
                host,
                address(SERVER_PORT).to_string(),
                quic_seed(SERVER_PORT),
            ),
            guests: Vec::new(),
            conditions,
            server_frozen_until: Duration::ZERO,
            server_update_time: Duration::ZERO,
            now: Duration::ZERO,
            rng: Pcg64::seed_from_u64(seed),
            in_flight: BTreeMap::new(),
            packet_count: 0,
        }
    }

    /// Returns the simulated time.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Returns the real time that the server's update took in the last step.
    pub fn server_update_time(&self) -> Duration {
        self.server_update_time
    }

    /// Returns the client of the guest at `index`.
    ///
    /// # Panics
    /// If there is no such guest.
    pub fn client(&mut self, index: usize) -> &mut Client {
        &mut self.guests[index].node.client
    }

    /// Returns the clients of all the guests.
    pub fn clients(&self) -> impl Iterator<Item = &Client> {
        self.guests.iter().map(|guest| &guest.node.client)
    }

    /// Adds a new player with the server's invite, who may already have a `cached` world. Returns
    /// the guest's index.
    pub fn add_guest(&mut self, name: &str, cached: Option<&World>) -> usize {
        self.add_guest_with(&self.server.invite(), SeatKey::random(), name, cached)
    }

    /// Adds a player with any invite and any key. Returns the guest's index.
    pub fn add_guest_with(
        &mut self,
        invite: &Invite,
        key: SeatKey,
        name: &str,
        cached: Option<&World>,
    ) -> usize {
        let mut node = Guest::seeded(
            invite,
            address(SERVER_PORT),
            name,
            key,
            quic_seed(FIRST_GUEST_PORT + self.guests.len()),
        );
        if let Some(world) = cached {
            node.client.cache_world(world.clone());
        }
        self.guests.push(SimulatedGuest {
            node,
            is_cut_off: false,
            frozen_until: Duration::ZERO,
            to_host: Channel::default(),
            to_client: Channel::default(),
        });
        self.guests.len() - 1
    }

    /// Puts `packet` in flight, unless it is lost.
    fn send(&mut self, packet: Packet) {
        let Some(guest) = self.guests.get_mut(packet.guest_index) else {
            return;
        };
        let channel = guest.channel(packet.direction);
        let loss_probability = self
            .conditions
            .loss_probability(channel.was_last_packet_lost);
        let is_lost = self.rng.random::<f64>() < loss_probability;
        channel.was_last_packet_lost = is_lost;
        let stall = channel.stall.filter(|&(_, end)| self.now < end);
        if is_lost || guest.is_cut_off {
            return;
        }

        let latency = self.conditions.round_trip / 2;
        let jitter = self.conditions.jitter;
        let delay =
            (latency + jitter.mul_f64(self.rng.random_range(0.0..2.0))).saturating_sub(jitter);
        self.packet_count += 1;
        let (arrival, order) = match stall {
            None => (self.now + delay, self.packet_count),
            Some((Stall::Hold, end)) => (end + latency, self.packet_count),
            Some((Stall::Reverse, end)) => (end + latency, u64::MAX - self.packet_count),
            Some((Stall::Drop, _)) => return,
        };
        // A frozen machine's packets wait in its socket.
        let receiver_frozen_until = match packet.direction {
            Direction::ToHost => self.server_frozen_until,
            Direction::ToClient => guest.frozen_until,
        };
        self.in_flight
            .insert((arrival.max(receiver_frozen_until), order), packet);
    }

    fn deliver_due_packets(&mut self) {
        while let Some(entry) = self.in_flight.first_entry() {
            let &(arrival, _) = entry.key();
            if arrival > self.now {
                break;
            }
            let packet = entry.remove();
            match packet.direction {
                Direction::ToHost => {
                    let from = address(FIRST_GUEST_PORT + packet.guest_index);
                    self.server.receive(self.now, from, &packet.bytes);
                }
                Direction::ToClient => {
                    let guest = &mut self.guests[packet.guest_index].node;
                    guest.receive(self.now, address(SERVER_PORT), &packet.bytes);
                }
            }
        }
    }

    /// Advances the clock by 2 ms, delivers the packets that are due, and updates every machine.
    pub fn step(&mut self) {
        self.now += STEP;
        self.deliver_due_packets();

        let start = Instant::now();
        if self.now >= self.server_frozen_until {
            self.server.update(self.now);
        }
        self.server_update_time = start.elapsed();
        while let Some((destination, bytes)) = self.server.transmit() {
            self.send(Packet {
                guest_index: usize::from(destination.port()).wrapping_sub(FIRST_GUEST_PORT),
                direction: Direction::ToClient,
                bytes,
            });
        }

        for guest_index in 0..self.guests.len() {
            let guest = &mut self.guests[guest_index];
            if self.now >= guest.frozen_until {
                guest.node.update(self.now);
            }
            while let Some((_, bytes)) = self.guests[guest_index].node.transmit() {
                self.send(Packet {
                    guest_index,
                    direction: Direction::ToHost,
                    bytes,
                });
            }
        }
    }

    /// Steps until this many simulated seconds have passed, to the nearest step.
    pub fn run_for(&mut self, seconds: f64) {
        let step_count = (seconds / STEP.as_secs_f64()).round() as u32;
        for _ in 0..step_count {
            self.step();
        }
    }
}
