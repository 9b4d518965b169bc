//! Runs a node in real time on a thread of its own, so that a slow frame delays no packet.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anydown::formats::Problem;

use crate::{Guest, Invite, Node, SeatKey, Solo};

/// The thread sleeps for this long between updates.
const POLL_INTERVAL: Duration = Duration::from_millis(1);
/// The game's time advances by this much for each update while it is fast-forwarded.
const FAST_FORWARD_STEP: Duration = Duration::from_millis(4);
/// The most packets that are read between updates, so that a flood cannot hold up the game.
const MAX_PACKETS_PER_UPDATE: usize = 512;
/// The size of the buffer for one UDP packet.
const MAX_PACKET_BYTES: usize = 2048;
/// A single-player game has no network to keep up with, so its time advances by at most this much
/// after a stall.
const MAX_SOLO_STEP: Duration = Duration::from_millis(250);
/// The number of updates that a single-player client needs to join its host.
const SOLO_HANDSHAKE_UPDATES: usize = 4;
/// A name server is given this long to answer.
const DNS_TIMEOUT: Duration = Duration::from_secs(10);

/// Why a game could not be hosted or joined.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// No socket could be opened at this address.
    #[error(
        "cannot listen on {0}: {1}\n  fix: close the other game, or choose another port with --listen"
    )]
    Listen(SocketAddr, io::Error),
    /// The invite's address could not be resolved.
    #[error(
        "the invite's address, `{0}`, was not found\n  fix: check your connection, or ask for the invite again"
    )]
    Address(String),
    /// The scene cannot be shared, or the recording cannot be created.
    #[error(transparent)]
    File(#[from] Problem),
}

/// The state that the thread shares with its owner.
struct Shared<N> {
    node: N,
    now: Duration,
    /// The node's time does not advance beyond this.
    time_limit: Duration,
}

/// A node that is running on its own thread. Dropping it closes the node's connections and stops
/// the thread.
pub struct NodeThread<N: Node> {
    shared: Arc<Mutex<Shared<N>>>,
    should_stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

fn lock<N>(shared: &Mutex<Shared<N>>) -> MutexGuard<'_, Shared<N>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The body of the thread.
fn run<N: Node>(shared: &Mutex<Shared<N>>, should_stop: &AtomicBool, socket: Option<&UdpSocket>) {
    let mut last_update = Instant::now();
    let mut buffer = [0; MAX_PACKET_BYTES];
    loop {
        std::thread::sleep(POLL_INTERVAL);
        let shared = &mut *lock(shared);
        let is_last_update = should_stop.load(Ordering::Relaxed);

        let this_update = Instant::now();
        let mut elapsed = this_update - last_update;
        last_update = this_update;
        if socket.is_none() {
            elapsed = elapsed.min(MAX_SOLO_STEP);
        }
        let now = (shared.now + elapsed)
            .min(shared.time_limit)
            .max(shared.now);
        shared.now = now;

        if let Some(socket) = socket {
            receive_packets(&mut shared.node, now, socket, &mut buffer);
        }
        shared.node.update(now);
        if is_last_update {
            shared.node.close(now);
        }
        if let Some(socket) = socket {
            send_packets(&mut shared.node, socket);
        }
        if is_last_update {
            return;
        }
    }
}

fn receive_packets(node: &mut impl Node, now: Duration, socket: &UdpSocket, buffer: &mut [u8]) {
    for _ in 0..MAX_PACKETS_PER_UPDATE {
        match socket.recv_from(buffer) {
            Ok((size, from)) => node.receive(now, from, &buffer[..size]),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
            // Some systems report here that an earlier packet could not be delivered.
            Err(_) => {}
        }
    }
}

fn send_packets(node: &mut impl Node, socket: &UdpSocket) {
    while let Some((destination, packet)) = node.transmit() {
        // A packet that cannot be sent counts as lost, and QUIC recovers from loss.
        _ = socket.send_to(&packet, destination);
    }
}

impl<N: Node> NodeThread<N> {
    /// Starts the thread. A node with no socket starts paused.
    pub(crate) fn spawn(node: N, socket: Option<UdpSocket>) -> Self {
        let time_limit = match socket {
            Some(_) => Duration::MAX,
            None => Duration::ZERO,
        };
        let shared = Arc::new(Mutex::new(Shared {
            node,
            now: Duration::ZERO,
            time_limit,
        }));
        let should_stop = Arc::new(AtomicBool::new(false));
        let thread = std::thread::spawn({
            let shared = shared.clone();
            let should_stop = should_stop.clone();
            move || run(&shared, &should_stop, socket.as_ref())
        });
        Self {
            shared,
            should_stop,
            thread: Some(thread),
        }
    }

    /// Closes the node's connections, and waits for the thread to end.
    pub(crate) fn stop(&mut self) {
        self.should_stop.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }

    /// Calls `action` with the node and its current time. The thread waits meanwhile.
    pub fn with<T>(&self, action: impl FnOnce(&mut N, Duration) -> T) -> T {
        let shared = &mut *lock(&self.shared);
        action(&mut shared.node, shared.now)
    }
}

impl<N: Node> Drop for NodeThread<N> {
    fn drop(&mut self) {
        self.stop();
    }
}

impl NodeThread<Solo> {
    /// Runs a single-player game, with no socket. It is paused until [`Self::run_until`] is called.
    pub fn solo(mut solo: Solo) -> Self {
        // The handshake ends before the thread starts, so that every game begins on the same tick.
        for _ in 0..SOLO_HANDSHAKE_UPDATES {
            solo.update(Duration::ZERO);
        }
        Self::spawn(solo, None)
    }

    /// Runs the game as fast as possible until `is_done`, which is given the game's time, returns
    /// true.
    pub fn fast_forward(&self, mut is_done: impl FnMut(&mut Solo, Duration) -> bool) {
        let shared = &mut *lock(&self.shared);
        while !is_done(&mut shared.node, shared.now) {
            shared.now += FAST_FORWARD_STEP;
            shared.node.update(shared.now);
        }
    }

    /// Lets the game's time run until it reaches `limit`, and no further.
    pub fn run_until(&self, limit: Duration) {
        lock(&self.shared).time_limit = limit;
    }
}

impl NodeThread<Guest> {
    /// Joins the game of `invite`, in the seat that belongs to `key`. `prepare` is given the guest
    /// before it connects.
    ///
    /// # Errors
    /// If the address cannot be resolved, or no socket can be opened.
    pub fn join(
        invite: &Invite,
        name: &str,
        key: SeatKey,
        prepare: impl FnOnce(&mut Guest),
    ) -> Result<Self, StartError> {
        let server_address =
            resolve(&invite.address).ok_or_else(|| StartError::Address(invite.address.clone()))?;
        let local_ip: IpAddr = match server_address.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let (socket, _) = bind(SocketAddr::new(local_ip, 0))?;
        let mut guest = Guest::new(invite, server_address, name, key);
        prepare(&mut guest);
        Ok(Self::spawn(guest, Some(socket)))
    }
}

/// Opens a non-blocking socket. Also returns its address, which names the port if the system chose
/// it.
pub(crate) fn bind(address: SocketAddr) -> Result<(UdpSocket, SocketAddr), StartError> {
    let listen_error = |error| StartError::Listen(address, error);
    let socket = UdpSocket::bind(address).map_err(listen_error)?;
    socket.set_nonblocking(true).map_err(listen_error)?;
    let bound_address = socket.local_addr().map_err(listen_error)?;
    Ok((socket, bound_address))
}

/// Resolves `HOST:PORT`, preferring IPv4. It uses a thread because the system's resolver has no
/// timeout.
fn resolve(address: &str) -> Option<SocketAddr> {
    let (sender, receiver) = mpsc::channel();
    let address = address.to_owned();
    std::thread::spawn(move || {
        let candidates = address.to_socket_addrs().into_iter().flatten();
        _ = sender.send(candidates.min_by_key(SocketAddr::is_ipv6));
    });
    receiver.recv_timeout(DNS_TIMEOUT).ok()?
}
