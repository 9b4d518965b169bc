//! Runs a node in real time, on a thread of its own, so that a slow frame delays no packet.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anydown::formats::Problem;
use hullfall_sim::heist::Contract;

use crate::invite::{DEFAULT_PORT, is_address};
use crate::recording::Recorder;
use crate::{Guest, Host, Invite, Node, SeatKey, Server, Solo, World};

const POLL: Duration = Duration::from_millis(1);
/// Packets taken between updates, so that a flood cannot hold up the game.
const MAX_PACKETS: usize = 512;
/// With no network to keep up with, a longer stall than this is taken out of the game's time.
const LONGEST_STALL: Duration = Duration::from_millis(250);
/// How long a name server is waited for.
const MAX_LOOKUP: Duration = Duration::from_secs(10);

/// Why a game could not be hosted or joined.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// No socket could be opened there.
    #[error(
        "cannot listen on {0}: {1}\n  fix: close the other game, or choose another port with --listen"
    )]
    Listen(SocketAddr, io::Error),
    /// The invite's address names no machine.
    #[error(
        "the invite's address, `{0}`, was not found\n  fix: check your connection, or ask for the invite again"
    )]
    Address(String),
    /// The scene or the recording is at fault.
    #[error(transparent)]
    File(#[from] Problem),
}

struct Shared<N> {
    node: N,
    now: Duration,
    /// Time stops here.
    limit: Duration,
}

/// A node that is being run. Dropping it says goodbye and stops it.
pub struct Running<N: Node> {
    shared: Arc<Mutex<Shared<N>>>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl<N: Node> Running<N> {
    fn start(node: N, socket: Option<UdpSocket>) -> Self {
        let limit = if socket.is_some() {
            Duration::MAX
        } else {
            Duration::ZERO
        };
        let shared = Arc::new(Mutex::new(Shared {
            node,
            now: Duration::ZERO,
            limit,
        }));
        let stop = Arc::new(AtomicBool::new(false));
        let (own, stopped) = (shared.clone(), stop.clone());
        let thread = std::thread::spawn(move || {
            let (mut last, mut buffer) = (Instant::now(), [0; 2048]);
            loop {
                std::thread::sleep(POLL);
                let (mut shared, is_last) = (
                    own.lock().unwrap_or_else(PoisonError::into_inner),
                    stopped.load(Ordering::Relaxed),
                );
                let passed = std::mem::replace(&mut last, Instant::now()).elapsed();
                let passed = if socket.is_some() {
                    passed
                } else {
                    passed.min(LONGEST_STALL)
                };
                shared.now = (shared.now + passed).min(shared.limit).max(shared.now);
                shared.turn(socket.as_ref(), &mut buffer, is_last);
                if is_last {
                    return;
                }
            }
        });
        Self {
            shared,
            stop,
            thread: Some(thread),
        }
    }

    /// Says goodbye, and waits for the thread to end.
    fn halt(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }

    /// Gives `act` the node and its time. The node waits meanwhile.
    pub fn with<T>(&self, act: impl FnOnce(&mut N, Duration) -> T) -> T {
        let shared = &mut *self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        act(&mut shared.node, shared.now)
    }
}

impl<N: Node> Shared<N> {
    fn turn(&mut self, socket: Option<&UdpSocket>, buffer: &mut [u8], is_last: bool) {
        for _ in 0..MAX_PACKETS {
            match socket.map(|socket| socket.recv_from(buffer)) {
                Some(Ok((size, from))) => self.node.receive(self.now, from, &buffer[..size]),
                // Some systems report here that an earlier packet found nobody.
                Some(Err(error)) if error.kind() != io::ErrorKind::WouldBlock => {}
                _ => break,
            }
        }
        self.node.update(self.now);
        if is_last {
            self.node.close(self.now);
        }
        while let Some(((to, packet), socket)) = self.node.transmit().zip(socket) {
            // A packet that cannot be sent is a lost packet, which QUIC makes good.
            _ = socket.send_to(&packet, to);
        }
    }
}

impl<N: Node> Drop for Running<N> {
    fn drop(&mut self) {
        self.halt();
    }
}

fn bind(address: SocketAddr) -> Result<(UdpSocket, SocketAddr), StartError> {
    let open = || {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        socket.local_addr().map(|bound| (socket, bound))
    };
    open().map_err(|error| StartError::Listen(address, error))
}

impl Running<Solo> {
    /// Plays alone. It opens no socket, and its time stands still until it is let run.
    pub fn solo(mut solo: Solo) -> Self {
        // The greetings are over before the thread begins, so that every game begins on the same tick.
        (0..4).for_each(|_| solo.update(Duration::ZERO));
        Self::start(solo, None)
    }

    /// Plays on as fast as it can until `is_far_enough`, which is given the time, says so.
    pub fn skip(&self, mut is_far_enough: impl FnMut(&mut Solo, Duration) -> bool) {
        let shared = &mut *self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        while !is_far_enough(&mut shared.node, shared.now) {
            shared.now += POLL * 4;
            shared.node.update(shared.now);
        }
    }

    /// Lets the game's time run until it reads `limit`, and no further.
    pub fn run_until(&self, limit: Duration) {
        self.shared
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .limit = limit;
    }
}

/// The machine that `address` names. The system's own lookup has no time limit.
fn look_up(address: &str) -> Option<SocketAddr> {
    let (sender, answer) = mpsc::channel();
    let address = address.to_owned();
    std::thread::spawn(move || {
        _ = sender.send(
            address
                .to_socket_addrs()
                .ok()
                .and_then(|all| all.min_by_key(SocketAddr::is_ipv6)),
        );
    });
    answer.recv_timeout(MAX_LOOKUP).ok()?
}

impl Running<Guest> {
    /// Joins the game of `invite`, in the seat of `key`. `prepare` has the guest before it connects.
    ///
    /// # Errors
    /// If the address is not found, or no socket can be opened.
    pub fn join(
        invite: &Invite,
        name: &str,
        key: SeatKey,
        prepare: impl FnOnce(&mut Guest),
    ) -> Result<Self, StartError> {
        let host =
            look_up(&invite.address).ok_or_else(|| StartError::Address(invite.address.clone()))?;
        let own: IpAddr = match host.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let (socket, mut guest) = (
            bind((own, 0).into())?.0,
            Guest::new(invite, host, name, key),
        );
        prepare(&mut guest);
        Ok(Self::start(guest, Some(socket)))
    }
}

/// What size of heist to play.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct HeistOptions {
    /// Spheres in a run
    #[arg(long, global = true, value_name = "N", default_value_t = Contract::new(0).spheres, value_parser = clap::value_parser!(u8).range(1..=100))]
    pub spheres: u8,
    /// Their radius. A smaller one is ready sooner
    #[arg(long, global = true, value_name = "METRES", default_value_t = Contract::new(0).radius, value_parser = clap::value_parser!(u16).range(200..=600))]
    pub radius: u16,
}

impl HeistOptions {
    /// With `seed`, or else with any seed of six figures.
    pub fn contract(&self, seed: Option<u64>) -> Contract {
        let seed = seed.unwrap_or_else(|| crate::invite::any_number() % 1_000_000);
        Contract {
            spheres: self.spheres,
            radius: self.radius,
            ..Contract::new(seed)
        }
    }
}

/// How to host, with or without a window.
#[derive(Clone, Debug, clap::Args)]
pub struct HostOptions {
    /// The address and UDP port to listen on
    #[arg(long, global = true, value_name = "IP:PORT", default_value_t = Self::default().listen)]
    listen: SocketAddr,
    /// The name or address that friends reach this machine by, if not its address on its own network
    #[arg(long, global = true, value_name = "HOST[:PORT]", value_parser = parse_address)]
    address: Option<String>,
    /// Record the game in this new file
    #[arg(long, global = true, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let the scene's files in this folder go to guests and into the recording, besides those in its own
    #[arg(long, global = true, value_name = "FOLDER")]
    root: Option<PathBuf>,
}

fn parse_address(text: &str) -> Result<String, &'static str> {
    let has_valid_port = |(_, port): (&str, &str)| port.parse::<u16>().is_ok_and(|port| port > 0);
    let is_valid =
        text.parse::<IpAddr>().is_ok() || text.rsplit_once(':').is_none_or(has_valid_port);
    if is_valid && is_address(text) {
        Ok(text.to_owned())
    } else {
        Err("give a name or an IP address, and perhaps a port, such as den.example:7457")
    }
}

impl HostOptions {
    /// The file that the game is to be recorded in.
    pub fn record(&self) -> Option<&Path> {
        self.record.as_deref()
    }
}

impl Default for HostOptions {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into(),
            address: None,
            record: None,
            root: None,
        }
    }
}

/// A game that is open to the network.
pub struct Hosting {
    /// The server.
    pub server: Running<Server>,
    bound: SocketAddr,
    root: Option<PathBuf>,
}

impl Hosting {
    /// Serves a game of `world`.
    ///
    /// # Errors
    /// If the world cannot be [shared](World::shared), or the socket or the recording cannot be opened.
    pub fn start(world: World, options: &HostOptions) -> Result<Self, StartError> {
        let root = options.root.clone();
        let world = world.shared(root.as_deref())?;
        // The socket comes first, so that a port that is taken leaves no empty recording behind.
        let (socket, bound) = bind(options.listen)?;
        let host = Host::new(world).recorded(
            options
                .record
                .as_deref()
                .map(Recorder::create)
                .transpose()?,
        );
        let interfaces = || {
            if_addrs::get_if_addrs()
                .unwrap_or_default()
                .iter()
                .map(if_addrs::Interface::ip)
                .collect()
        };
        let address = advertised(bound, options.address.as_deref(), interfaces);
        Ok(Self {
            server: Running::start(Server::new(host, address), Some(socket)),
            bound,
            root,
        })
    }

    /// `world` as this game's guests would get it.
    ///
    /// # Errors
    /// If it cannot be [shared](World::shared).
    pub fn share(&self, world: World) -> Result<World, Problem> {
        world.shared(self.root.as_deref())
    }

    /// Replaces the level for everyone.
    ///
    /// # Errors
    /// If the world cannot be [shared](World::shared). The old one then stays.
    pub fn reload(&self, world: World) -> Result<(), Problem> {
        let world = self.share(world)?;
        self.server.with(|server, _| server.host.reload(world));
        Ok(())
    }

    /// Tells the guests that the game is closed, and finishes the recording.
    ///
    /// # Errors
    /// If any of the recording could not be written.
    pub fn close(&mut self) -> Result<(), Problem> {
        self.server.halt();
        self.server.with(|server, _| server.host.finish_recording())
    }

    /// What to pass to friends.
    pub fn invite(&self) -> Invite {
        self.server.with(|server, _| server.invite())
    }

    /// The invite for the host's own player, who need not go by way of the router.
    pub fn own_invite(&self) -> Invite {
        Invite {
            address: advertised(self.bound, None, Vec::new),
            ..self.invite()
        }
    }
}

fn advertised(
    bound: SocketAddr,
    public: Option<&str>,
    interfaces: impl FnOnce() -> Vec<IpAddr>,
) -> String {
    let at = |ip: IpAddr| SocketAddr::new(ip, bound.port()).to_string();
    match public {
        Some(name) => name.parse().map_or_else(
            |_| {
                if name.contains(':') {
                    name.to_owned()
                } else {
                    format!("{name}:{}", bound.port())
                }
            },
            at,
        ),
        None if bound.ip().is_unspecified() => {
            let loopback = if bound.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            };
            at(interfaces()
                .into_iter()
                .find(|ip| !ip.is_loopback() && ip.is_ipv4() == bound.is_ipv4())
                .unwrap_or(loopback))
        }
        None => at(bound.ip()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_invite_names_an_address_that_others_can_reach() {
        let interfaces = || {
            ["127.0.0.1", "::1", "192.168.1.20"]
                .map(|ip| ip.parse().unwrap())
                .to_vec()
        };
        let cases = [
            ("0.0.0.0:7457", None, "192.168.1.20:7457"),
            ("127.0.0.1:9", None, "127.0.0.1:9"),
            ("0.0.0.0:7457", Some("den.example"), "den.example:7457"),
            ("0.0.0.0:7457", Some("den.example:80"), "den.example:80"),
            ("[::]:7457", Some("2001:db8::1"), "[2001:db8::1]:7457"),
        ];
        for (bound, public, expected) in cases {
            assert_eq!(
                super::advertised(bound.parse().unwrap(), public, interfaces),
                expected
            );
        }
    }
}
